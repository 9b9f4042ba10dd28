netdisc-trace(1)

# NAME

netdisc-trace - follow the forwarding tables from one node to another, and back

# SYNOPSIS

*netdisc trace* _FROM_ _TO_ [*--counters*] [*--interval* _TIME_] [*--load* _FILE_]
\[*--tables* _FILE_] [*--format* *text*|*json*]

# DESCRIPTION

Prints each cable that traffic crosses from _FROM_ to _TO_, with its ports and
rate. It then prints the way back, which often differs. It scans the fabric
first, and reads only those blocks of the forwarding tables that the paths need.

_FROM_ and _TO_ are each a _NODE_. Between two hosts, every rail is traced. A
LID, GID or port GUID picks that port of an adapter. With an LMC, each LID of a
port has a path of its own. All of them are traced, unless you named the port by
one of its LIDs.

If a path ends early or loops, its last line names the switch and the cause.
Before it reports that, the command reads the fabric and the tables again,
because a link may have just changed or the subnet manager may have been
rerouting.

Under the hops it prints what *netdisc-check*(1) finds about the links and
addresses on the path, such as a degraded link or a LID that two ports have.
These findings do not change the exit status.

A switch with adaptive routing may send traffic through other ports than its
table says. If the path crosses such a model, a last line says that the trace
may be one of several paths.

# OPTIONS

*--counters*
	Read the counters at both ends of each hop twice. Under each hop, show its
	errors and its sender's PortXmitWait, both as the increase between the
	readings and as the total. With *--load*, the totals are those in the
	snapshot.

	The worst hop of each path is marked. A counter that rises weighs more than
	an old total, and errors weigh more than waiting. An error counter that is
	stuck at its maximum ranks just below those that rise.

*--interval* _TIME_
	The time between the two readings. A bare number counts seconds, and the
	default is 1s.

*--load* _FILE_
	Use this fabric file instead of a scan. Without *--tables*, it must be a
	snapshot that *netdisc discover --with tables* saved.

*--tables* _FILE_
	Take the tables from the output of *dump_fts*(8) or *ibroute*(8), or from
	OpenSM's _opensm-lfts.dump_ or _opensm.fdbs_. *--via sa* needs this option.

*--format* *text*|*json*
	JSON is an object with the array *paths*, in which each way out comes before
	its way back. A path has *hops* and *findings*, and a hop has the ports *at*
	and *other* and the *rate*.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	Every path arrives.

*1*
	A path ends early or loops.

*2*
	The command could not run.

*3*
	No path is known to be broken, but an entry, a link, a counter or another
	part of the fabric could not be read.

# EXAMPLES

```
netdisc trace node00000 node00020 --sim fattree:8:2
```

# SEE ALSO

*netdisc*(1), *netdisc-tables*(1), *netdisc-check*(1), *netdisc-route*(1),
*ibtracert*(8)
