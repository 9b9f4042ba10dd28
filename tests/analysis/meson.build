test(
  'check',
  executable('test-check', 'test-check.c', dependencies: fixture_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'analysis',
)
