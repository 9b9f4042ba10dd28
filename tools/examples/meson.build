example_deps = {
  'poll-loop': [madfsm_dep],
  'glib-connect': [madfsm_glib_dep, madfsm_rdma_dep],
  'threads': [madfsm_dep, dependency('threads')],
}
foreach name, deps : example_deps
  executable('example-' + name, name + '.c', dependencies: deps, build_by_default: not meson.is_subproject())
endforeach
