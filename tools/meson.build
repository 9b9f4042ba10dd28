subdir('common')
subdir('store')
subdir('metrics')
subdir('commands')
netdisc_exe = executable(
  'netdisc',
  command_sources,
  dependencies: [cli_dep, store_dep, metrics_dep, csv_writer_dep, json_writer_dep, lines_dep],
  install: true,
  install_rpath: tool_rpath,
)

subdir('ibnetdiscover')
executable(
  'netdisc-ibnetdiscover',
  dropin_sources,
  dependencies: [cli_dep, stock_walk_dep],
  install: true,
  install_rpath: tool_rpath,
)

subdir('examples')
subdir('packaging')
