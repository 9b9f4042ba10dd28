scan_test_dep = declare_dependency(
  link_with: static_library('scan-support', 'support.c', 'trial.c', dependencies: fixture_dep),
  dependencies: fixture_dep,
)
foreach name : ['shapes', 'damage', 'losses', 'changes', 'duplicates', 'liars', 'parts', 'routes', 'control', 'property']
  test(
    name,
    executable('test-scan-' + name, 'test-' + name + '.c', dependencies: scan_test_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'scan',
    timeout: 300,
  )
endforeach
