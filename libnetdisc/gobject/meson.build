# g-ir-scanner runs a program of its own, whose leaks would fail a build with a sanitizer.
is_sanitized = get_option('b_sanitize') != 'none'
introspection = get_option('introspection').disable_auto_if(
  meson.is_subproject() or meson.is_cross_build() or is_sanitized,
).require(
  get_option('default_library') != 'static',
  error_message: 'a typelib needs shared libraries',
)
if not dependency('gobject-introspection-1.0', required: introspection).found()
  subdir_done()
elif not find_program('g-ir-scanner', required: introspection).found()
  subdir_done()
endif
python = import('python').find_installation('python3', required: introspection)
if not python.found()
  subdir_done()
endif

# Only the typelib uses this library, so it has no installed header.
gobject_headers = files('analysis.h', 'graph.h', 'live.h')
libnetdisc_gobject = shared_library(
  'netdisc-gobject',
  'algebra.c',
  'call.c',
  'check.c',
  'collect.c',
  'engine.c',
  'error.c',
  'fabric.c',
  'files.c',
  'guard.c',
  'monitor.c',
  'node.c',
  'paths.c',
  'port.c',
  'relay.c',
  'scan.c',
  'search.c',
  'simulator.c',
  'sweep.c',
  'trace.c',
  dependencies: [netdisc_glib_dep, netdisc_sim_dep],
  version: public_library['netdisc']['version'],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_rpath: library_rpath,
)

import('gnome').generate_gir(
  libnetdisc_gobject,
  sources: [gobject_headers, 'monitor.c'],
  namespace: 'Netdisc',
  nsversion: '1.0',
  identifier_prefix: 'Ndg',
  symbol_prefix: 'ndg',
  includes: 'Gio-2.0',
  fatal_warnings: get_option('werror'),
  install: true,
)

# PyGObject looks for a typelib's overrides in gi/overrides, under each folder of Python's path.
overrides = 'python/gi/overrides/Netdisc'
python.install_sources(
  overrides / '__init__.py',
  overrides / 'analysis.py',
  overrides / 'base.py',
  overrides / 'graph.py',
  overrides / 'live.py',
  subdir: 'gi/overrides/Netdisc',
  pure: true,
)
python_path = environment()
python_path.prepend('PYTHONPATH', meson.current_source_dir() / 'python')
meson.add_devenv(python_path)
