cli_deps = [netdisc_dep, netdisc_sim_dep, madfsm_glib_dep, glib_dep, cc.find_library('rt', required: false)]
cli_library = static_library(
  'cli',
  files(
    'command-line.c',
    'date.c',
    'drive.c',
    'files.c',
    'main-loop.c',
    'message.c',
    'node.c',
    'options.c',
    'port.c',
    'program.c',
    'scan.c',
    'value.c',
  ),
  dependencies: cli_deps,
)
cli_dep = declare_dependency(link_with: cli_library, include_directories: '.', dependencies: cli_deps)
