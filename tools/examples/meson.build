example_deps = {
  'poll-loop': [madfsm_dep],
  'glib-connect': [madfsm_glib_dep, madfsm_rdma_dep],
  'threads': [madfsm_dep, dependency('threads')],
}
foreach name, deps : example_deps
  executable('example-' + name, name + '.c', dependencies: deps, build_by_default: not meson.is_subproject())
endforeach

path_cache_dep = declare_dependency(sources: files('path-cache.c'), include_directories: '.', dependencies: madfsm_glib_dep)
executable('example-follow-paths', 'follow-paths.c', dependencies: path_cache_dep, build_by_default: not meson.is_subproject())

executable(
  'example-poll-loop-simulated',
  ['poll-loop.c', 'simulated-port.c'],
  dependencies: netdisc_sim_dep,
  build_by_default: not meson.is_subproject(),
)
