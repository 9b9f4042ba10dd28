netdisc_sources += files('bfs.c', 'builder.c', 'fabric.c', 'lookup.c', 'node.c', 'port.c', 'problem.c', 'rate.c')
