store_sources = files('sql.c', 'store-events.c', 'store-open.c', 'store-read.c', 'store-write.c')
store_deps = [dependency('sqlite3', version: '>= 3.24')]
