# shellcheck shell=sh
# netdisc doctor on an ordinary adapter, as one thing after another breaks.

expect 2 netdisc doctor
contains out "^netdisc [0-9.]+ on Linux $(uname -r | cut -d + -f 1)"
contains out 'no InfiniBand adapter'
contains out 'ib_umad is loaded +yes'

adapter add mlx5_0 fattree:4:2 --node node00001 --fault 'path-sl leaf00 3'
expect 0 netdisc doctor --sm-key 1 --timeout 60s
contains out '^\* mlx5_0 +1 +InfiniBand +Active +[0-9]+ +yes +yes +optional +ok$'
contains out '^The default \(\*\) is mlx5_0 port 1: it is'
equal "$(grep -Ec '^  ok .* [0-9]+\.[0-9]{3} ms ' out)" 5
contains out 'neighbour .* leaf00 port 2 '
contains out 'counter .* leaf00 port 2, at LID [0-9]+ on SL 3'
lacks mlx5_0.sent 'method=0x02'

expect 2 as_nobody netdisc doctor
contains out 'mlx5_0 .* denied$'
contains out 'run as root'

expect 2 netdisc doctor -C mlx5_9
contains out 'no adapter mlx5_9; this host has mlx5_0'
lacks out 'PCI'

adapter change mlx5_0 'm-key-per-port on'
expect 1 netdisc doctor --timeout 1s --m-key 0xfeedface
contains out 'FAILED +neighbour'
contains out 'can be read through this port with --via sa'
lacks out 'feedface|4277009102'

adapter change mlx5_0 'm-key-per-port off; manager none'
expect 1 netdisc doctor
contains out 'ok +neighbour'
contains out 'FAILED +SA .* no subnet manager'
contains out 'opensm'

adapter change mlx5_0 'lid node00001:1 0; state node00001:1 init'
expect 1 netdisc doctor
contains out 'mlx5_0 .* yes +yes +\? +ok$'

adapter unplug mlx5_0
expect 1 netdisc doctor
contains out 'mlx5_0 +1 +InfiniBand +Down'
contains out 'ok +local SMP'
contains out 'FAILED +neighbour .* no link'
contains out 'cable'
