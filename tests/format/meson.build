format_support = static_library('format-support', 'fabrics.c', 'support.c', dependencies: [netdisc_dep, glib_dep])

foreach name : ['dialects', 'refusals', 'round-trip']
  test(
    'format-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: format_support, dependencies: [netdisc_dep, glib_dep]),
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
