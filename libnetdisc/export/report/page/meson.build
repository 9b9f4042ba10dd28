report_page = files('report.html')
report_styles = files('report.css')
report_scripts = files('dom.js')
