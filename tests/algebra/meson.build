algebra_support = static_library('algebra-support', 'random.c', 'support.c', dependencies: [netdisc_dep, glib_dep])

foreach name : ['diff', 'laws', 'merge', 'scans']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      link_with: algebra_support,
      dependencies: fixture_dep,
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'algebra',
    timeout: 120,
  )
endforeach

foreach name : ['duplicates', 'ports', 'subnets']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: fixture_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'algebra',
    timeout: 120,
  )
endforeach
