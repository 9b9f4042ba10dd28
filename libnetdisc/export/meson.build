netdisc_sources += files('dot-diff.c', 'dot-fabric.c', 'dot-layout.c', 'dot-scene.c', 'dot-write.c')
