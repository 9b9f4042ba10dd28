notice_tests = {
  'subscription': [],
  'traps': [declare_dependency(sources: files('../../libmadfsm/sa/notice-decode.c'))],
  'managers': [],
  'chance': [],
  'memory': [allocator_dep, declare_dependency(sources: madfsm_engine_sources + madfsm_notice_sources)],
}
foreach name, deps : notice_tests
  test(
    'notices-' + name,
    executable(
      'test-' + name,
      f'test-@name@.c',
      'listener.c',
      dependencies: [fixture_dep, deps],
      export_dynamic: true,
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'notices',
  )
endforeach

test(
  'notices-reports',
  executable('test-reports', 'test-reports.c', dependencies: mock_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'notices',
)
