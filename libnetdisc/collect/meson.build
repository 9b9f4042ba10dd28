netdisc_sources += files('counter-query.c', 'manager-check.c')
