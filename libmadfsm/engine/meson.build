madfsm_engine_sources = files(
  'address.c',
  'answer.c',
  'engine.c',
  'frame.c',
  'group.c',
  'heap.c',
  'local-fault.c',
  'loop.c',
  'operation.c',
  'pacer.c',
  'reply.c',
  'request.c',
  'server.c',
  'table.c',
  'watchdog.c',
  'window.c',
)
madfsm_sources += madfsm_engine_sources
