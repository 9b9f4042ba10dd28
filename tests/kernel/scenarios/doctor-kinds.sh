# shellcheck shell=sh
# netdisc doctor on each kind of port, from the least to the most useful.

soft-roce add
adapter add hfi1_0 fattree:4:2 --omni-path --node node00003
expect 2 netdisc doctor
contains out 'rxe0 +1 +Ethernet +Active'
contains out 'hfi1_0 +1 +Omni-Path'
contains out '^Nothing was tried'
expect 2 netdisc doctor -C hfi1_0
contains out 'opareport'
netdisc query NodeInfo -C hfi1_0 >out 2>err
contains err 'hfi1_0 port 1 is an Omni-Path port'

adapter add ibp59s0f0v0 fattree:4:2 --virtual --node node00002
expect 1 netdisc doctor
contains out 'ibp59s0f0v0 +1 +virtual function +Active +[0-9]+ +no +yes +required +ok$'
contains out 'FAILED +local SMP'
contains out 'ok +counter'
contains out 'with --via sa'
expect 0 netdisc doctor --via sa
contains out '^\* ibp59s0f0v0 '

adapter add mlx5_0 fattree:4:2 --planes 2 --no-smi --node node00001
expect 1 netdisc doctor -C mlx5_0
contains out 'mlx5_0 +1 +XDR +Active +[0-9]+ +no +yes'
contains out 'rdma dev add .* type SMI parent mlx5_0'

adapter create-smi mlx5_0
expect 0 netdisc doctor
contains out '^\* mlx5_0 +1 +XDR plane 1 of 2 '
contains out '^  mlx5_0 +2 +XDR plane 2 of 2 '
contains out 'ibp59s0f0v0 port 1 has no QP0'
expect 2 as_nobody netdisc doctor -C mlx5_0
equal "$(grep -c 'run as root' out)" 1
expect 0 netdisc doctor --plane 2
contains out '^Trying mlx5_0 port 2, .* QP0 on smi0'
contains out 'ok +planes .* all 2 have a link'

for device in /sys/class/infiniband_mad/umad*; do
	[ "$(cat "$device/ibdev")" != smi0 ] || chmod 666 "/dev/infiniband/${device##*/}"
done
expect 1 as_nobody netdisc doctor -C mlx5_0
contains out 'ok +neighbour'
contains out 'FAILED +SA .* QP1'

adapter unplug mlx5_0:2
expect 1 netdisc doctor
contains out 'FAILED +planes .* plane 2 of mlx5_0 has no link'
contains out 'ok +neighbour'
