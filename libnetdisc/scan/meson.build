netdisc_sources += files(
  'assemble.c',
  'frontier.c',
  'link.c',
  'review.c',
  'route.c',
  'scan.c',
  'survey.c',
  'visit.c',
  'walk.c',
)
