netdisc-ibnetdiscover(1)

# NAME

netdisc-ibnetdiscover - a drop-in replacement for ibnetdiscover

# SYNOPSIS

*netdisc-ibnetdiscover* [_OPTION_...] [_TOPOLOGY-FILE_]

# DESCRIPTION

Scans the fabric with netdisc's engine, and has the flags, output and exit
statuses of *ibnetdiscover*(8). A link to it named *ibnetdiscover* serves
existing scripts. The result goes to standard output, or replaces
_TOPOLOGY-FILE_ once it is complete. Whatever did not answer is named on
standard error. The page _migrating.md_ of netdisc's manual lists every
difference.

# OPTIONS

If several kinds of output are asked for, *-p* takes precedence over the lists,
and the lists take precedence over *--diff*.

*-l*, *--list*; *-H*, *--Hca_list*; *-S*, *--Switch_list*; *-R*, *--Router_list*
	Print a line for each node, adapter, switch or router. If several of these
	options are given, the last one counts.

*-p*, *--ports*
	Print a line for each port, always on standard output.

*-g*, *--grouping*
	Group the nodes that share a system image GUID into chassis.

*-f*, *--full*
	Add the speed, width and VL codes to port lines.

*-s*, *--show*
	First print, on standard output, the directed route to each link's far end.

*-m*, *--max_hops*
	Add the hops discovered and the MADs used to the header.

*--node-name-map* _FILE_
	Show the names in _FILE_, which has lines of *0x*_GUID_ *"*_name_*"*.

*--cache* _FILE_
	Also write the fabric to a binary cache.

*--load-cache* _FILE_
	Read a cache, or any other format that netdisc reads, instead of scanning.

*--diff* _FILE_
	Print what differs from the fabric in _FILE_: old lines after "< ", and new
	ones after "> ".

*--diffcheck* _KEYS_
	What *--diff* compares, separated by commas: the node types *sw*, *ca* and
	*router*, and of those nodes *port*, *lid* and *nodedesc*. The default is
	*sw,ca,router,port*.

*-C*, *--Ca* _DEVICE_; *-P*, *--Port* _PORT_
	The local adapter and port. With *--sim*, _DEVICE_ is the node to start from.

*-t*, *--timeout* _MS_
	The time for one of ibnetdiscover's four tries, so a request waits up to four
	times this long. The default is 1000.

*-o*, *--outstanding_smps* _N_
	The most SMPs that may be outstanding at once. By default, the number adapts
	to the fabric.

*-y*, *--m_key* _KEY_
	The M_Key. If _KEY_ is not a number, the key is asked for on the terminal.

*-z*, *--config* _FILE_
	Read *CA*, *Port*, *timeout* and *m_key* from _FILE_. Later options win.

*--sim* _FABRIC_, *--fault* _FAULT_
	Use a simulated fabric, as in *netdisc*(1).

*-d*, *--debug*
	Print the engine's counters on standard error.

*-e*, *--errors*; *-v*, *--verbose*
	These options are accepted, but have no effect.

*-h*, *--help*; *-V*, *--version*
	Show the options or the version, on standard error.

# EXIT STATUS

*0*
	The command succeeded, even if there are differences or the scan was partial.

*2*
	The command line is wrong, or *-h* was given.

*255*
	The command failed.

# FILES

_/etc/infiniband-diags/ibdiag.conf_
	If this file exists, it is read before the options.

_/etc/rdma/ib-node-name-map_
	The default name map. It is used if it exists.

# EXAMPLES

```
netdisc-ibnetdiscover --sim fattree:8:2 -S
```

# SEE ALSO

*netdisc*(1), *netdisc-discover*(1), *netdisc-diff*(1)
