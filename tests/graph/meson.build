test(
  'fabric',
  executable('test-graph', 'test-graph.c', dependencies: [glib_dep, netdisc_sim_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'graph',
)

# Each test, and the library's sources whose private functions it calls.
graph_tests = {
  'conventions': [],
  'hosts': [],
  'links': [],
  'names': files('../../libnetdisc/graph/host-list.c', '../../libnetdisc/graph/host.c'),
  'routes': [],
}
foreach name, sources : graph_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', sources, dependencies: fixture_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'graph',
    timeout: 120,
  )
endforeach
