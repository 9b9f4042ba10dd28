scdoc = find_program('scdoc', required: get_option('man'), native: true)
if not scdoc.found()
  subdir_done()
endif

pages = [
  'madfsm-codegen',
  'netdisc',
  'netdisc-check',
  'netdisc-counters',
  'netdisc-cut',
  'netdisc-diff',
  'netdisc-discover',
  'netdisc-doctor',
  'netdisc-history',
  'netdisc-ibnetdiscover',
  'netdisc-links',
  'netdisc-merge',
  'netdisc-nodes',
  'netdisc-path',
  'netdisc-query',
  'netdisc-report',
  'netdisc-route',
  'netdisc-show',
  'netdisc-splice',
  'netdisc-tables',
  'netdisc-trace',
  'netdisc-verify',
  'netdisc-watch',
]
foreach page : pages
  custom_target(
    input: page + '.1.scd',
    output: page + '.1',
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach
