netdisc_sources += files('collector.c', 'counter-query.c', 'manager-check.c', 'service-levels.c')
