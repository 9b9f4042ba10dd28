# The styles are joined in this order, and so are the scripts, which share one scope.
report_page = files('report.html')
report_styles = files('theme.css', 'report.css', 'grids.css', 'print.css')
report_scripts = files(
  'dom.js',
  'fabric.js',
  'addresses.js',
  'marks.js',
  'keyboard.js',
  'sheet.js',
  'gallery.js',
  'map.js',
  'overview.js',
  'hosts.js',
  'entries.js',
  'summary.js',
  'traffic.js',
  'panel.js',
  'search.js',
  'main.js',
)
