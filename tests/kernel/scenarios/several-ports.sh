# shellcheck shell=sh
# Each port of an adapter leads to its own subnet, and the default is the first that is active.
adapter add mlx5_0 fattree:4:2 --ports 2
adapter save mlx5_0:1 first.snap
adapter save mlx5_0:2 truth.snap

expect 0 netdisc discover -P 2 -o second.snap
expect 0 netdisc discover --all-ports -o all.snap
same_fabric first.snap all.snap

adapter unplug mlx5_0:1
expect 0 netdisc discover -o default.snap
expect 0 netdisc discover --via sa -o sa.snap
same_fabric truth.snap second.snap all-2.snap default.snap sa.snap
