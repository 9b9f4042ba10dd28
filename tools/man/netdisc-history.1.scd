netdisc-history(1)

# NAME

netdisc-history - look back at what netdisc watch recorded

# SYNOPSIS

*netdisc history* *--store* _FILE_ [*--since* _TIME_] [*--until* _TIME_] [*--node* _NODE_] [*--all*] [*--flaps*]

*netdisc history* *--store* _FILE_ *--at* _TIME_ [*--format* _FORMAT_] [*-o* _FILE_]

*netdisc history* *--store* _FILE_ *--prune* _TIME_

# DESCRIPTION

Lists the events in a store, oldest first, as *netdisc-watch*(1) printed them.
It needs no adapter, and it may run while the store is being written.

Events are listed in the order in which they were stored, whatever the clock
showed. If a wrong clock has dated an event, a range of time selects it both by
that date and by its place among the other events.

# TIMES

*2026-03-01T14:05:09Z*
	A time in UTC.

*'2026-03-01 14:05'*, *2026-03-01*, *14:05*
	A time in the local time zone.

*@1772373909*
	Seconds since 1970.

*90s*, *15m*, *2h*, *7d*
	That long ago.

*now*
	The present, which always counts as later than the last sweep.

# OPTIONS

*--store* _FILE_
	The store that *netdisc watch* keeps.

*--since* _TIME_, *--until* _TIME_
	Leave out what happened before, or after, this time.

*--node* _NODE_
	List only the events that concern _NODE_ or its cables. The node may have
	left the fabric since.

	A name stands for every node that has or had it, by its description or by
	the name map of *netdisc watch*. It therefore follows a switch through its
	replacements, and a host through its adapters. A GUID stands for one node.

*--all*
	Give every event a line of its own, as JSON does.

*--flaps*
	Rank the links by how often they went down. A link that ended because one of
	its nodes was replaced does not count.

*--at* _TIME_
	Write the fabric as it was known at that time. If part of it was not
	answering, the file is marked as incomplete.

*--format* _FORMAT_
	A list is *text*, or *json* with one object on each line. With *--at*, any
	format of *netdisc-show*(1) can be written.

*--prune* _TIME_
	Delete the history before _TIME_. This works on a full disk too. It migrates
	a store of an earlier release, as *netdisc watch* does. While *netdisc
	watch* is writing the store, use its option *--keep* instead.

	If _TIME_ is an age, events are spared that may be younger than their dates
	say, because the clock was set or the machine was off. A date spares
	nothing.

*netdisc*(1) describes *-o* and *--node-name-map*, and the ways to name a
_NODE_.

# ENVIRONMENT

*TMPDIR*
	The folder in which *--prune* works on a copy, if the store's disk has no
	room at all. The default is _/var/tmp_. Choose a folder that survives a
	power failure, because for a while the copy is the only whole store.

# EXIT STATUS

*0*
	The command succeeded.

*2*
	The command could not run.

*3*
	Part of the fabric was not answering at the time given by *--at*.

# EXAMPLES

```
netdisc history --store fabric.db --at 2h -o then.snap
netdisc diff then.snap
```

# SEE ALSO

*netdisc*(1), *netdisc-watch*(1)
