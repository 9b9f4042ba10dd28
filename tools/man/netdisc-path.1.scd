netdisc-path(1)

# NAME

netdisc-path - ask the subnet manager for the paths between two nodes

# SYNOPSIS

*netdisc path* [_OPTION_...] [_FROM_] _TO_

# DESCRIPTION

Prints the PathRecords from _FROM_ to _TO_. Each is a _NODE_ as in *netdisc*(1),
and _FROM_ is the local port by default. A name or a node GUID stands for all of
that node's ports. A port GUID or a GID stands for all of that port's LIDs, and
a LID only for itself.

The best path comes first. Paths are ranked by the subnet manager's preference,
then by rate, and then by MTU. Among equal paths, the pairs of ports take turns,
beginning with pairs that have no port in common.

A host stands for all of its adapters. If both hosts have several, the adapters
are paired by rail. Each pair is then a query of its own, and the ranking and
*--max-paths* apply to each pair separately.

The command sends SMPs in only two cases: when a _NODE_ is a directed route, and
when a name must be looked up but the subnet manager cannot give its whole table
of nodes.

# OPTIONS

*--format* *text*|*json*
	The default is *text*, a table. JSON is an object with the array *paths*,
	whose elements have every field of the record.

*--service-id* _ID_, *--qos-class* _N_
	Ask for the paths for this service, or of this QoS class.

*--p-key* _KEY_, *--sl* _N_
	Ask for the paths in this partition, or on this service level.

*--mtu* _BYTES_, *--rate* _GBPS_, *--lifetime* _N_
	Ask for exactly this value. Write *>* or *<* before it to ask for a greater
	or a smaller one, or write *best*. A lifetime of _N_ is 4.096 microseconds
	times 2 to the power of _N_.

*--reversible*
	Ask only for paths that also work backwards, as a connection needs.

*--max-paths* _N_
	Print only the best _N_ paths, where _N_ is from 1 to 127.

*--get-multi*
	Ask with one MultiPathRecord, so that the subnet manager can choose paths
	that have as little as possible in common.

*netdisc*(1) describes the options that the commands share.

# EXIT STATUS

*0*
	There is a path.

*1*
	There is no such path, or the subnet manager does not know that address.

*2*
	There is no subnet manager, it did not answer, its answer was cut short, or a
	name is unknown or ambiguous.

# EXAMPLES

```
netdisc path --sim fattree:8:2 node00017 --mtu '>1024'
```

# SEE ALSO

*netdisc*(1), *netdisc-query*(1), *saquery*(8)
