# shellcheck shell=sh
# Counters are read on the SL of each LID's PathRecord. leaf01 has LID 5, and answers only on SL 3.

adapter add mlx5_0 fattree:4:2 --node node00001 --fault 'path-sl leaf01 3'
expect 0 netdisc check --counters --interval 0.1 --format json --timeout 60s
equal "$(jq '.counters | length' out)" 32
contains mlx5_0.sent 'class=0x04 .* lid=5 sl=3 '
lacks mlx5_0.sent 'class=0x04 .* lid=5 sl=0 '
lacks mlx5_0.sent 'class=0x04 .* lid=[^5][0-9]* sl=[1-9]'
# The log has the tables' acknowledgements too, but a query for each of the 14 LIDs would make 28 in two readings.
[ "$(grep -c 'attribute=0x0035' mlx5_0.sent)" -lt 14 ] || fail "the paths did not come from one table a reading"

expect 0 netdisc query PortCounters leaf01 --timeout 60s
expect 0 netdisc query PortCounters 5 --timeout 60s

adapter change mlx5_0 'path-sl leaf01 0; sa-silent on'
: >mlx5_0.sent
expect 0 netdisc check --counters --interval 0.1
lacks mlx5_0.sent 'class=0x04 .* sl=[1-9]'

adapter change mlx5_0 'sa-silent off; manager node00007; path-sl leaf01 3; slow node00007 400ms'
: >mlx5_0.sent
expect 0 netdisc check --counters --interval 0.1 --timeout 10s
contains mlx5_0.sent 'class=0x04 .* sl=3 '
