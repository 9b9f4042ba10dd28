format_deps = [netdisc_dep, glib_dep, dependency('zlib')]
format_support = static_library('format-support', 'fabrics.c', 'support.c', dependencies: format_deps)

foreach name : ['dialects', 'fields', 'files', 'refusals', 'round-trip', 'snapshot']
  test(
    'format-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: format_support, dependencies: format_deps),
    env: test_env,
    protocol: 'tap',
    suite: 'format',
    timeout: 120,
  )
endforeach

test(
  'format-json-writer',
  executable('test-json-writer', 'test-json-writer.c', dependencies: [json_writer_dep, netdisc_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'format',
)
