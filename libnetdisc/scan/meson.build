netdisc_sources += files(
  'answer.c',
  'assemble.c',
  'failure.c',
  'frontier.c',
  'link.c',
  'query.c',
  'review.c',
  'root.c',
  'route.c',
  'scan.c',
  'site.c',
  'survey.c',
  'visit.c',
  'walk.c',
)
subdir('sa')
