netdisc-discover(1)

# NAME

netdisc-discover - scan an InfiniBand fabric and print it

# SYNOPSIS

*netdisc discover* [*--via* *dr*|*sa*] [*--from* _NODE_] [*--hops* _N_] [*--load* _FILE_]
\[*--all-ports*] [*--with* _WHAT_,...] [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Finds the switches, adapters, routers and links of the subnet at the local port,
and prints them. The default format is the text of *ibnetdiscover*(8). The scan
sends nothing but Gets, and by directed routes it needs no subnet manager.

Whatever did not answer is unknown, never down. Standard error names the switch
and port of each such problem, and the output records it too. There are also
messages for LIDs that overlap or are not unicast LIDs, for GUID 0, and for a
link that loses packets. These hide nothing, so they do not change the exit
status.

# OPTIONS

*--via* *dr*|*sa*
	Scan by directed routes, which is the default, or read the subnet
	administrator's tables. The tables show what the subnet manager saw in its
	last sweep, and reading them sends no SMP. Use *sa* on a virtual function,
	and on a fabric that has an M_Key for each port.

*--from* _NODE_
	Scan only around _NODE_. The whole fabric is first scanned to find the node,
	unless _NODE_ is a directed route or *--load* is given. A host with several
	adapters, or a director, always takes a whole scan.

*--hops* _N_
	How many links to go from _NODE_, or from the local node. With *--from*, the
	default is 1. Ports beyond the limit are unknown, and do not change the exit
	status.

*--load* _FILE_
	An earlier fabric. _NODE_ is looked up in this file and sought where it was,
	so that only the part around it is scanned. Messages also use the file to
	say what was last seen behind a silent port.

*--with* _WHAT_,...
	Read more after the scan, and keep it in the output. This option cannot be
	combined with *--all-ports*.

	*tables* reads the switches' forwarding tables, which only a snapshot can
	keep. They are read by directed routes from this host, so they cannot be
	combined with *--via sa* or *--from*.

	*firmware* reads the version, PSID and uptime of each Mellanox or NVIDIA
	device, which a snapshot or JSON can keep. It needs a subnet manager. If a
	node does not answer, its firmware is unknown, and the exit status does not
	change.

	*counters* reads the ports' counters once. It needs a subnet manager, and
	only a snapshot can keep them.

*--all-ports*
	Scan from all InfiniBand ports of this host at once. Ports on one subnet
	give one fabric, whose origin is the first of them. Separate subnets are
	printed one after another. With *-o a.snap*, they are written to _a.snap_,
	_a-2.snap_ and so on.

	Each plane of an XDR port is a fabric of its own. A plane that has no link
	or no SMI device makes the exit status 3.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	The whole fabric, or the part that was asked for, was seen.

*2*
	The command could not run, or the local port failed. An existing output file
	is left as it was.

*3*
	Part of the fabric did not answer. The rest is still written.

# EXAMPLES

```
netdisc discover -o monday.snap
netdisc discover --load monday.snap --from leaf07 --hops 1 -o leaf07.snap
```

# SEE ALSO

*netdisc*(1), *netdisc-diff*(1), *netdisc-doctor*(1), *netdisc-splice*(1),
*netdisc-ibnetdiscover*(1)
