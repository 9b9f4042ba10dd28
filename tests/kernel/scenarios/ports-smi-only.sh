# shellcheck shell=sh
# A user who may open only the SMI device of an XDR adapter can scan its planes.
adapter add mlx5_0 fattree:4:2 --planes 2
equal "$(cat /sys/class/infiniband_mad/umad[012]/ibdev | xargs)" 'mlx5_0 smi0 smi0'
chmod 666 /dev/infiniband/umad[12]

expect 0 as_nobody netdisc discover -C smi0 -P 2 -o scan.snap
adapter save mlx5_0:2 truth.snap
same_fabric truth.snap scan.snap
expect 0 as_nobody netdisc discover

expect 2 as_nobody netdisc discover --via sa
contains err 'no permission to open mlx5_0 port 1'
