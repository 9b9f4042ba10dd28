netdisc_sources += files('diff.c', 'fabric.c', 'layout.c', 'scene.c', 'write.c')
