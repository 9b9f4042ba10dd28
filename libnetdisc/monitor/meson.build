netdisc_sources += files(
  'baseline.c',
  'events.c',
  'knowledge.c',
  'monitor.c',
  'outages.c',
  'pass.c',
  'settling.c',
)
