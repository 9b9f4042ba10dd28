netdisc_sources += files('assembly.c', 'sa-scan.c')
