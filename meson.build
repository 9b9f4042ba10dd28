project(
  'netdisc',
  'c',
  version: '0.2.0',
  license: 'BSD-2-Clause',
  meson_version: '>= 0.61.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

common_args = [
  '-D_GNU_SOURCE',
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wno-sign-conversion',
  '-Wno-missing-field-initializers',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  '-Wwrite-strings',
]
add_project_arguments(common_args, language: 'c')
add_project_arguments(common_args, language: 'c', native: true)
add_project_arguments('-DNETDISC_VERSION="@0@"'.format(meson.project_version()), language: 'c')

umad_dep = dependency('libibumad')
glib_dep = dependency('glib-2.0', version: '>= 2.68')
gio_dep = dependency('gio-2.0', version: '>= 2.68')

# Outside /usr, what is installed finds the libraries relative to itself, so no ldconfig is needed.
library_rpath = ''
tool_rpath = ''
if get_option('prefix') != '/usr'
  library_rpath = '$ORIGIN'
  tool_rpath = get_option('prefix') / get_option('libdir')
  if get_option('bindir') == 'bin'
    tool_rpath = '$ORIGIN/..' / get_option('libdir')
  endif
endif

# The keyword arguments of each family's libraries.
public_library = {}
foreach family : ['madfsm', 'netdisc']
  version_script = meson.current_source_dir() / f'lib@family@/symbols.map'
  public_library += {
    family: {
      # Only an incompatible change may alter the first number, which is the soname.
      'version': '0.2.0',
      'gnu_symbol_visibility': 'hidden',
      # A family's libraries share one script, so it names functions that each of them lacks.
      'link_args': ['-Wl,--version-script=' + version_script] + cc.get_supported_link_arguments('-Wl,--undefined-version'),
      'link_depends': version_script,
      'install': true,
      'install_rpath': library_rpath,
    },
  }
endforeach

subdir('codegen')
subdir('libmadfsm')
subdir('libnetdisc')
subdir('tools')
subdir('tools/man')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
