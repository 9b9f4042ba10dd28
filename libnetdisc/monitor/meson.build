netdisc_sources += files(
  'baseline.c',
  'events.c',
  'knowledge.c',
  'managers.c',
  'monitor.c',
  'outages.c',
  'reading.c',
  'settling.c',
)
