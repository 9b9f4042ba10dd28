netdisc-doctor(1)

# NAME

netdisc-doctor - list the local InfiniBand ports, and try what works through them

# SYNOPSIS

*netdisc doctor* [*-C* _DEVICE_] [*-P* _PORT_] [*--via* *dr*|*sa*] [_OPTION_...]

# DESCRIPTION

Prints the versions of netdisc and the kernel, lists the local ports, and says
which port is the default and why. It then tries five requests through that
port, and gives a remedy for each failure. If the host has no adapter, it says
what the host shows of cards and drivers.

It sends nothing but Gets and never prints a key, so you can paste its output
into a bug report. The output holds the local port's GUID and the names of up to
two other nodes, but not the host's name. It is meant for people, and its layout
may change.

*netdisc*(1) describes the options. *-C*, *-P* and *--plane* narrow the list,
and so choose the port to try. *--via sa* leaves out the trials that send SMPs.

# THE PORTS

*KIND*
	InfiniBand, virtual function, XDR (with a row for each plane), Ethernet
	(RoCE or iWARP) or Omni-Path. The last two are never tried.

*STATE*
	Active, Initialize, Armed, Down or Disabled. Initialize and Armed mean that
	the link waits for a subnet manager, and Down that there is no link.

*QP0*, *QP1*
	Whether the port can send SMPs, which directed routes need, and GMPs, which
	the subnet administrator (SA) and the counters need. *?* means that its
	device could not be opened to find out.

*GRH*
	Whether each packet requires a global route header. netdisc adds it.

*ACCESS*
	Whether this user can open the port's device in _/dev/infiniband_.

# THE TRIALS

*local SMP*
	Reads NodeInfo of the local adapter, which shows that the driver works. If
	the adapter answers neither this nor a request for its counters, it has hung,
	and nothing more is tried.

*planes*
	On an XDR port, checks that each plane has a link.

*neighbour*
	Reads NodeInfo of the node at the other end of the cable, by directed route.

*SA*
	Reads the subnet administrator's ClassPortInfo.

*table by RMPP*
	Fetches all NodeRecords, which take many packets.

*counter*
	Reads PortCounters of the neighbour, or of another node in that table, or
	else of the local port.

Each round trip is the median of five requests, but the table is fetched only
once. A trial is skipped if it needs something that has failed.

# EXIT STATUS

*0*
	Everything that was tried works.

*1*
	A trial failed. A virtual function has no QP0, so it gives 1 unless you add
	*--via sa*.

*2*
	There is no InfiniBand port that can be opened.

# EXAMPLES

```
sudo netdisc doctor
netdisc doctor --sim fattree:8:2 --fault 'manager none'
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *ibstat*(8), *rdma-dev*(8)
