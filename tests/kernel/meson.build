# Only tests/kernel/run starts this, inside its guest.
executable(
  'test-kernel',
  'responder.c',
  'support.c',
  'test-connection.c',
  'test-engine.c',
  dependencies: [madfsm_glib_dep, madfsm_rdma_dep],
)
