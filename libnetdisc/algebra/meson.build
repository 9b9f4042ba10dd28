netdisc_sources += files(
  'compare.c',
  'inherit.c',
  'merge.c',
  'problems.c',
  'subgraph.c',
)
