test(
  'report',
  executable('test-report', 'test-report.c', dependencies: fixture_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'report',
)
