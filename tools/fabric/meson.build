command_sources += files('cut.c', 'diff.c', 'files.c', 'merge.c', 'route.c', 'show.c', 'splice.c')
