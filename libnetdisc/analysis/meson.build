netdisc_sources += files(
  'addresses.c',
  'counter-names.c',
  'counter-ranks.c',
  'counter-warnings.c',
  'counters.c',
  'errors.c',
  'findings.c',
  'firmware.c',
  'links.c',
  'lists.c',
  'problems.c',
  'rate.c',
  'silence.c',
)
subdir('structure')
subdir('plan')
subdir('routing')
