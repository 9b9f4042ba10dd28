sa_tests = {
  'paths': [],
  'manager': [],
  'glib': [madfsm_glib_dep],
  'rdma': [madfsm_rdma_dep],
  'scan': [],
  'memory': [allocator_dep, declare_dependency(sources: madfsm_engine_sources + madfsm_sa_sources)],
}
foreach name, deps : sa_tests
  test(
    'sa-' + name,
    executable(
      'test-' + name,
      f'test-@name@.c',
      'support.c',
      dependencies: [fixture_dep, deps],
      export_dynamic: true,
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'sa',
  )
endforeach

executable('glib-on-ibsim', 'glib-on-ibsim.c', dependencies: [madfsm_glib_dep, netdisc_dep])
