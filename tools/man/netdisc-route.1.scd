netdisc-route(1)

# NAME

netdisc-route - show a shortest way between two nodes

# SYNOPSIS

*netdisc route* _FROM_ _TO_ [*--load* _FILE_] [*--format* *text*|*json*]

# DESCRIPTION

Prints a shortest way over the cables between two nodes. Each hop is shown with
its ports and rate, and the last line has the directed route as _FROM_ would
send it. If the two ends of a link give different rates, the lower one is shown.
Of several shortest ways, the first in the order of the ports is taken.

Traffic follows the forwarding tables, and may go another way. The first line of
the text says so. *netdisc-trace*(1) shows the path that traffic takes.

_FROM_ and _TO_ are each a _NODE_. A LID, GID or port GUID picks that port of an
adapter. A host with several adapters gets a way for each. Between two such
hosts, the adapters are paired by rail.

# OPTIONS

*--load* _FILE_
	Use this fabric file instead of a scan.

*--format* *text*|*json*
	JSON is an object with the array *paths*. Each path has the nodes *from* and
	*to*, its *hops* as in *netdisc-trace*(1), and the directed *route*. A way
	that is too long for a directed route has no *route*.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	There is a way.

*1*
	There is no way, for at least one pair of adapters.

*2*
	The command could not run.

*3*
	There is a way, but part of the fabric did not answer.

# EXAMPLES

```
netdisc route node00000 node00020 --sim fattree:8:2
```

# SEE ALSO

*netdisc*(1), *netdisc-trace*(1), *netdisc-path*(1), *smpquery*(8)
