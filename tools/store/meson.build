store_deps = [netdisc_dep, glib_dep, dependency('sqlite3', version: '>= 3.25')]
store_library = static_library(
  'store',
  files(
    'age.c',
    'rescue.c',
    'room.c',
    'schema.c',
    'sql.c',
    'store-events.c',
    'store-file.c',
    'store-open.c',
    'store-prune.c',
    'store-read.c',
    'store-write.c',
    'timeline.c',
    'write-fabric.c',
  ),
  dependencies: store_deps,
)
store_dep = declare_dependency(link_with: store_library, include_directories: '.', dependencies: store_deps)
