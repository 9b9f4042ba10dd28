completions = get_option('datadir') / 'bash-completion' / 'completions'
install_data('netdisc.bash', rename: 'netdisc', install_dir: completions)
install_symlink('netdisc-ibnetdiscover', pointing_to: 'netdisc', install_dir: completions)

configure_file(
  input: 'netdisc-watch.service.in',
  output: 'netdisc-watch.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)
