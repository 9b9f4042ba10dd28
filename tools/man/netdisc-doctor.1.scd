netdisc-doctor(1)

# NAME

netdisc-doctor - list the local InfiniBand ports, and try what works through them

# SYNOPSIS

*netdisc doctor* [*-C* _DEVICE_] [*-P* _PORT_] [*--via* *dr*|*sa*] [_OPTION_...]

# DESCRIPTION

Prints the versions of netdisc and the kernel, lists the local ports, says which
is the default and why, and tries five requests through that port. Each failure
comes with a remedy. Without any adapter, it says what the host shows of cards
and drivers.

It sends nothing but Gets and never prints a key, so its output can go into a bug
report. That output does hold the local port's GUID and the names of up to two
other nodes, but not the host's name. It is meant for people, and its layout may change.

*netdisc*(1) has the options that all commands share. *-C*, *-P* and *--plane*
narrow the list, and so choose the port to try. *--via sa* leaves out the SMPs.

# THE PORTS

*KIND*
	InfiniBand, virtual function, XDR (with a row for each plane), Ethernet
	(RoCE or iWARP) or Omni-Path. The last two are never tried.

*STATE*
	Active; Initialize or Armed while the link waits for a subnet manager; Down
	without a link; or Disabled.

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
	NodeInfo of the local adapter, which shows that the driver works. If it is
	silent, and so are its own counters, it has hung and nothing more is tried.

*planes*
	Only on an XDR port: whether each of its planes has a link.

*neighbour*
	NodeInfo of the node at the other end of the cable, by directed route.

*SA*
	The subnet administrator's ClassPortInfo.

*table by RMPP*
	All NodeRecords, which take many packets.

*counter*
	PortCounters of the neighbour or of another node in that table, or else of
	the local port.

A round trip is the median of five requests. The table is fetched once. A trial
is skipped if it needs something that has failed.

# EXIT STATUS

0 if all that was tried works, 1 if a trial failed, and 2 if there is no
InfiniBand port that can be opened. On a virtual function the status is 1 for
the lack of QP0, and 0 with *--via sa*.

# EXAMPLE

```
sudo netdisc doctor
netdisc doctor --sim fattree:8:2 --fault 'manager none'
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *ibstat*(8), *rdma-dev*(8)
