sim_test_dep = declare_dependency(
  link_with: static_library('sim-requests', 'requests.c', dependencies: fixture_dep),
  dependencies: fixture_dep,
)
foreach name : ['shapes', 'smp', 'port', 'changes', 'sa', 'paths', 'counters']
  test(
    name,
    executable('test-sim-' + name, 'test-' + name + '.c', dependencies: sim_test_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'sim',
  )
endforeach

# For tests/cli/test_sim.py.
executable('sim-answers', 'answers.c', dependencies: [glib_dep, netdisc_sim_dep])
