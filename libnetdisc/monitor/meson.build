netdisc_sources += files(
  'baseline.c',
  'events.c',
  'knowledge.c',
  'monitor.c',
  'outages.c',
  'settling.c',
)
