netdisc_sources += files(
  'baseline.c',
  'counter-query.c',
  'events.c',
  'knowledge.c',
  'manager-check.c',
  'monitor.c',
  'outages.c',
  'settling.c',
)
