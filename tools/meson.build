subdir('common')

command_sources = files('discover.c', 'main.c', 'subnets.c')
command_deps = [cli_dep]
subdir('fabric')
subdir('sa')
subdir('monitor')

netdisc_exe = executable(
  'netdisc',
  command_sources,
  include_directories: include_directories('.'),
  dependencies: command_deps,
  install: true,
  install_rpath: tool_rpath,
)

subdir('compat')
executable('netdisc-ibnetdiscover', compat_sources, dependencies: cli_dep, install: true, install_rpath: tool_rpath)

install_data('completion/netdisc', install_dir: get_option('datadir') / 'bash-completion' / 'completions')
install_symlink(
  'netdisc-ibnetdiscover',
  pointing_to: 'netdisc',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)

subdir('examples')
