madfsm_sources += files('path-order.c', 'path-query.c', 'path-request.c', 'path-run.c')
