yajl_dep = dependency('yajl')
netdisc_include = include_directories('include')
subdir('json')
subdir('lines')

netdisc_sources = files('version.c')
netdisc_deps = [madfsm_dep, glib_dep, yajl_dep]
subdir('csv')
subdir('graph')
subdir('tables')
subdir('algebra')
subdir('analysis')
subdir('format')
subdir('export')
subdir('collect')
subdir('scan')
subdir('monitor')

libnetdisc = library(
  'netdisc',
  netdisc_sources,
  include_directories: netdisc_include,
  dependencies: netdisc_deps,
  link_whole: [csv_writer, json_writer, lines],
  kwargs: public_library['netdisc'],
)
netdisc_dep = declare_dependency(link_with: libnetdisc, include_directories: netdisc_include, dependencies: madfsm_dep)
meson.override_dependency('netdisc', netdisc_dep)
pkgconfig.generate(
  libnetdisc,
  name: 'netdisc',
  description: 'Discovery, comparison and storage of InfiniBand fabrics',
  requires: 'madfsm',
)
install_subdir('include/netdisc', install_dir: get_option('includedir'))

subdir('sim')
subdir('glib')
subdir('compat')
subdir('gobject')
