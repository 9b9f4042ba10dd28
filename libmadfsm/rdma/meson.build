verbs_deps = [dependency('libibverbs'), dependency('librdmacm')]

madfsm_rdma_include = include_directories('include')
libmadfsm_rdma = library(
  'madfsm-rdma',
  'cm.c',
  'verbs.c',
  include_directories: madfsm_rdma_include,
  dependencies: [madfsm_dep, verbs_deps],
  kwargs: public_library['madfsm'],
)
madfsm_rdma_dep = declare_dependency(
  link_with: libmadfsm_rdma,
  include_directories: madfsm_rdma_include,
  dependencies: [madfsm_dep, verbs_deps],
)
meson.override_dependency('madfsm-rdma', madfsm_rdma_dep)
pkgconfig.generate(
  libmadfsm_rdma,
  name: 'madfsm-rdma',
  description: 'PathRecords handed to librdmacm and libibverbs',
  requires: ['madfsm', 'libibverbs', 'librdmacm'],
)
install_headers('include/madfsm/rdma.h', subdir: 'madfsm')
