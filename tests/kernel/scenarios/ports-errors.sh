# shellcheck shell=sh
# A fault of the local port is reported as that, with its remedy.
refused() { # REGEX COMMAND...
	words=$1
	shift
	expect 2 "$@"
	contains err "$words"
	lacks err 'Invalid argument'
}

refused 'this host has no InfiniBand adapter' netdisc discover

# Only netlink tells that this is Omni-Path: udev has renamed it.
adapter add aopa fattree:4:2 --omni-path --node node00001
refused 'aopa port 1 is an Omni-Path port, not an InfiniBand one' netdisc discover

adapter add hdr0 fattree:4:2 --no-qp0 --node node00002
refused 'hdr0 port 1 has no QP0.* may be a virtual function, or an XDR adapter' netdisc discover
lacks err 'rdma dev add'
expect 0 netdisc doctor -C hdr0 --via sa
contains out 'hdr0 +1 +InfiniBand '
adapter remove hdr0

adapter add mlx4_0 fattree:4:2 --ports 2
expect 0 netdisc query NodeInfo 0
equal "$(wc -l <aopa.sent)" 0

refused 'the route leaves by port 1, but the local port is 2: begin the route with 0,2' \
	netdisc query -P 2 NodeInfo 0,1
refused 'there is no port 3 on mlx4_0' netdisc discover -C mlx4_0 -P 3
refused 'no permission to open mlx4_0 port 2: run as root, or get access to /dev/infiniband/umad2$' \
	as_nobody netdisc discover -P 2

mv /dev/infiniband/umad2 /dev/infiniband/hidden
refused '/dev/infiniband/umad2 is missing' netdisc discover -P 2
mv /dev/infiniband/hidden /dev/infiniband/umad2

rdma dev set mlx4_0 name a_name_of_20_letters
refused 'its name is longer than 19 characters' netdisc discover
rdma dev set a_name_of_20_letters name a_name_of_19_letter
expect 0 netdisc query NodeInfo 0
rdma dev set a_name_of_19_letter name mlx4_0

adapter change mlx4_0 'manager none'
refused 'no subnet manager has configured this port' netdisc path 5

adapter unplug mlx4_0
refused 'mlx4_0 port 1 has no link: check its cable' netdisc discover
