test(
  'generator',
  executable(
    'test-generator',
    'test-generator.c',
    c_args: [
      '-DGENERATOR="@0@"'.format(codegen.full_path()),
      '-DGOLDEN="@0@"'.format(meson.current_source_dir() / 'golden'),
    ],
    dependencies: glib_dep,
  ),
  depends: codegen,
  protocol: 'tap',
  suite: 'codegen',
)

project = {}
foreach what, output : {'header': 'acme-wire.h', 'source': 'acme-wire.c'}
  project += {
    what: custom_target(
      input: 'project.xml',
      output: output,
      command: [codegen, '--prefix=acme', what, '@OUTPUT@', '@INPUT@'],
    ),
  }
endforeach

# Other projects keep generated code, so what the first generator made of project.xml must go on working.
# Never generate that file again.
kept_source = configure_file(input: 'kept/project.source', output: 'kept-wire.c', copy: true)

foreach name, source : {'project': project['source'], 'kept-project': kept_source}
  test(
    name,
    executable('test-' + name, 'test-project.c', project['header'], source, dependencies: [glib_dep, madfsm_dep]),
    protocol: 'tap',
    suite: 'codegen',
  )
endforeach

# The tests below call every exported accessor by name, which takes a shared library.
if get_option('default_library') == 'static'
  subdir_done()
endif

wire_test_dep = declare_dependency(
  link_with: static_library(
    'wire-support',
    'support.c',
    c_args: '-DWIRE_HEADER="@0@"'.format(madfsm_generated_headers[0].full_path()),
    dependencies: [glib_dep, madfsm_dep],
  ),
  dependencies: [glib_dep, madfsm_dep, cc.find_library('dl', required: false)],
)
wire_tests = {'accessors': [], 'layout': []}

if ibmad_dep.found()
  has_xdr = cc.has_header_symbol('infiniband/mad.h', 'IB_PORT_LINK_SPEED_EXT_ACTIVE_2_F', dependencies: ibmad_dep)
  wire_tests += {
    'libibmad': declare_dependency(
      sources: 'libibmad-names.c',
      compile_args: has_xdr ? ['-DIBMAD_HAS_XDR'] : [],
      dependencies: ibmad_dep,
    ),
  }
else
  warning('The wire formats are not compared with libibmad: install libibmad-dev')
endif

# OpenSM has no pkg-config file, and its headers include each other from this folder.
opensm_include = '/usr/include/infiniband'
if import('fs').is_file(opensm_include / 'iba/ib_types.h')
  opensm_dep = declare_dependency(compile_args: ['-idirafter', opensm_include])
  wire_tests += {'opensm': opensm_dep, 'constants': opensm_dep}
else
  warning('The SA records are not compared with OpenSM: install libopensm-dev')
endif

foreach name, peer : wire_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [wire_test_dep, peer]),
    protocol: 'tap',
    suite: 'codegen',
  )
endforeach
