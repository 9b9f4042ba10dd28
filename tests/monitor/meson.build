monitor_deps = [netdisc_dep, netdisc_sim_dep, glib_dep]
monitor_rig = static_library('monitor-rig', 'rig.c', dependencies: monitor_deps)

foreach name : ['check', 'counters', 'monitor', 'soak']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', link_with: monitor_rig, dependencies: monitor_deps),
    env: test_env,
    protocol: 'tap',
    suite: 'monitor',
    timeout: 300,
  )
endforeach
