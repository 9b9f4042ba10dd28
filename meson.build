project(
  'netdisc',
  'c',
  version: '0.1.0',
  license: 'BSD-2-Clause',
  meson_version: '>= 1.0.0',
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

# Only an incompatible change may alter the first number, which is the soname.
library_version = '0.1.0'

subdir('codegen')
subdir('libmadfsm')
subdir('libnetdisc')
subdir('tools')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
