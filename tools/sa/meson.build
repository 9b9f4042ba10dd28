command_sources += files('ask.c', 'filter.c', 'locate.c', 'path.c', 'query-node.c', 'query-sa.c', 'query.c', 'records.c')
command_deps += yajl_dep
