# The order of findings is no public API, so libnetdisc and the tools each link their own copy.
lines_deps = [madfsm_dep, glib_dep]
lines = static_library(
  'lines',
  'lines.c',
  include_directories: netdisc_include,
  dependencies: lines_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
lines_dep = declare_dependency(link_with: lines, include_directories: '.', dependencies: lines_deps)
