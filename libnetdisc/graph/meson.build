netdisc_sources += files(
  'bfs.c',
  'builder.c',
  'fabric.c',
  'json-line.c',
  'link.c',
  'lookup.c',
  'node.c',
  'port.c',
  'problem.c',
  'problem-order.c',
  'rate.c',
  'words.c',
)
