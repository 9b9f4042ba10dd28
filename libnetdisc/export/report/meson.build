netdisc_sources += files(
  'changes.c',
  'content.c',
  'data-counters.c',
  'data-fabric.c',
  'data-structure.c',
  'data.c',
  'facts.c',
  'findings.c',
  'html.c',
  'marks.c',
  'summary.c',
  'work-list.c',
)

# glib-compile-resources would make libnetdisc need GIO. Meson itself needs Python, so every build has that.
subdir('page')
netdisc_sources += custom_target(
  'report-page',
  input: files('embed.py') + report_page + report_styles + report_scripts,
  output: 'page.c',
  command: [find_program('python3', native: true), '@INPUT@', '@OUTPUT@'],
)
