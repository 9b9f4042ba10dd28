netdisc-tables(1)

# NAME

netdisc-tables - print the switches' forwarding tables

# SYNOPSIS

*netdisc tables* [_NODE_] [*--load* _FILE_] [*--tables* _FILE_] [*--format* *text*|*json*]

# DESCRIPTION

Scans the fabric, and reads the linear forwarding table of every switch. _NODE_
chooses one switch, or all chips of a director. The tables are read by directed
routes, so the command works even if the routing is broken.

The text is that of *dump_fts*(8), with the switches in the order of their
GUIDs. A LID without a route has no line. OpenSM can load the text with *-R file
\-U* _FILE_, and netdisc with *--tables*.

If a switch did not answer for some entries, they are unknown. The text has a
line "Unknown lids" in their place, and JSON has null. A switch that did not
answer at all is left out of the text. Do not give such output to OpenSM, which
would take the missing entries for "no route".

# OPTIONS

*--load* _FILE_
	Use this fabric file instead of a scan. Without *--tables*, it must be a
	snapshot that *netdisc discover --with tables* saved.

*--tables* _FILE_
	Take the tables from the output of *dump_fts*(8) or *ibroute*(8), or from
	OpenSM's _opensm-lfts.dump_ or _opensm.fdbs_. *--via sa* needs this option.

*--format* *text*|*json*
	JSON is an object with the array *tables*. Each table has its switch under
	*at*, whether it is *complete*, and its highest LID under *top_lid*. Its
	array *ports* holds the port for each LID from 0 on, where 255 means no
	route.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	All tables were read.

*2*
	The command could not run.

*3*
	Part of the fabric or of a table is unknown.

# EXAMPLES

```
netdisc tables leaf01 --sim fattree:8:2
```

# SEE ALSO

*netdisc*(1), *netdisc-trace*(1), *netdisc-check*(1), *dump_fts*(8), *opensm*(8)
