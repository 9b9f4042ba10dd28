command_sources += files(
  'check.c',
  'clock.c',
  'history.c',
  'lines.c',
  'metrics.c',
  'sim-feed.c',
  'sql.c',
  'store-events.c',
  'store-open.c',
  'store-read.c',
  'store-write.c',
  'watch.c',
)
command_deps += [dependency('sqlite3', version: '>= 3.24'), yajl_dep]

configure_file(
  input: 'netdisc-watch.service.in',
  output: 'netdisc-watch.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)
