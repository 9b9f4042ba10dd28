# The JSON writer is no public API, so libnetdisc and the tools each link their own copy.
json_writer_deps = [madfsm_dep, glib_dep, yajl_dep]
json_writer = static_library(
  'json-writer',
  'json-writer.c',
  include_directories: netdisc_include,
  dependencies: json_writer_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
json_writer_dep = declare_dependency(link_with: json_writer, include_directories: '.', dependencies: json_writer_deps)
