# shellcheck shell=sh
# A port that sets IsSMDisabled, as a virtual function does, still scans if it has a QP0 and the M_Key is given.
adapter add mlx5_0 fattree:4:2 --sm-disabled --fault 'm-key 0x1234'

expect 0 netdisc discover --m-key 0x1234 -o scan.snap
adapter save mlx5_0 truth.snap
same_fabric truth.snap scan.snap

expect 0 netdisc doctor --m-key 0x1234
contains out '^\* mlx5_0 +1 +InfiniBand +Active +[0-9]+ +yes +yes'

expect 2 netdisc discover --timeout 1s
contains err 'local port.*M_Key'
