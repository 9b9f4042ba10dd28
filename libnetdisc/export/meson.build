netdisc_sources += files(
  'cable-list.c',
  'dot-diff.c',
  'dot-fabric.c',
  'dot-findings.c',
  'dot-layout.c',
  'dot-legend.c',
  'dot-narrow.c',
  'dot-scene.c',
  'dot-write.c',
  'host-tree.c',
  'schedulers.c',
)
subdir('report')
