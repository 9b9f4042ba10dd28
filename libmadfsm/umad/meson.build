# The unit tests replace these two, which are all that asks the kernel about the host's ports.
madfsm_sources += files('netlink.c', 'sysfs.c')

madfsm_umad_sources = files(
  'agents.c',
  'choice.c',
  'explain.c',
  'ibsim.c',
  'inspect.c',
  'open.c',
  'p-keys.c',
  'probe.c',
  'survey.c',
  'transport.c',
)
madfsm_sources += madfsm_umad_sources
