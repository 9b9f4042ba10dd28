subdir('common')

command_sources = files('main.c')
command_deps = [cli_dep]
if import('fs').exists('discover.c')
  command_sources += files('discover.c')
endif
subdir('fabric')
subdir('sa')
subdir('monitor')

netdisc_exe = executable(
  'netdisc',
  command_sources,
  include_directories: include_directories('.'),
  dependencies: command_deps,
  install: true,
)

subdir('compat')
subdir('examples')
