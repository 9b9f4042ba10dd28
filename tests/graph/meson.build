test(
  'fabric',
  executable('test-graph', 'test-graph.c', dependencies: [glib_dep, netdisc_sim_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'graph',
)
