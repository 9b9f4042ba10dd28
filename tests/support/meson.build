fixture_dep = declare_dependency(
  link_with: static_library('fixture', 'fixture.c', dependencies: [glib_dep, netdisc_sim_dep]),
  dependencies: [glib_dep, netdisc_sim_dep],
)
