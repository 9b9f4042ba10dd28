# shellcheck shell=sh
# The examples get their paths through a virtual function. Soft-RoCE supplies the connection manager's device.
adapter add ibp59s0f0v0 fattree:4:2 --virtual --fault 'path-sl node00007 2'
soft-roce add

expect 0 example-glib-connect fe80::2:c903:10:1d 192.0.2.1
equal "$(cat out)" 'path to LID 14 on SL 2 at 200000 Mb/s
RDMA_CM_EVENT_ADDR_RESOLVED
RDMA_CM_EVENT_ROUTE_RESOLVED'

expect 0 example-threads 5 6 7
equal "$(cat out)" 'LID 5: 1 path(s)
LID 6: 1 path(s)
LID 7: 1 path(s)'
