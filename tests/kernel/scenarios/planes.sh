# shellcheck shell=sh
# The commands on the planes of an XDR port, which share their adapters and have switches of their own.

adapter add mlx5_0 fattree:4:2 --planes 3 --node node00001
expect 0 netdisc discover --all-ports -o plane.snap
contains err 'subnet 3 of 3 \(plane 3 of mlx5_0\) has 14 nodes, written to plane-3.snap'

expect 0 netdisc diff plane.snap
contains err 'this is plane 1 of the 3 planes of mlx5_0; --plane N'
expect 0 netdisc diff plane-2.snap --plane 2
expect 0 netdisc diff plane-3.snap -P 3
expect 3 netdisc diff plane.snap --plane 2
contains err 'plane.snap shows plane 1 and the scan plane 2'
lacks out 'removed|added|replaced'
expect 0 netdisc merge plane.snap plane-2.snap -o both.snap
contains err 'plane-2.snap shows another XDR plane'
expect 2 netdisc discover --plane 4
contains err 'no plane 4'

expect 0 netdisc check --counters --interval 0.1 --format json
equal "$(jq '.counters | length' out)" 32

expect 0 netdisc watch --store fabric.db --count 1 --plane 2
expect 2 netdisc watch --store fabric.db --count 1
contains err 'kept from plane 2.*add --plane 2'
adapter change mlx5_0:2 'unplug leaf02:3'
expect 1 netdisc watch --store fabric.db --count 1 --plane 2
equal "$(cut -d ' ' -f 2 out | tr -d :)" link-removed

adapter unplug mlx5_0:2
expect 3 netdisc discover --all-ports -o plane.snap
contains err 'only 2 of the 3 planes of mlx5_0 were scanned'
