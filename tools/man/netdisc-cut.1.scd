netdisc-cut(1)

# NAME

netdisc-cut - keep the part of a fabric file around one node

# SYNOPSIS

*netdisc cut* _FILE_ *--from* _NODE_ *--hops* _N_ [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Keeps the nodes that are within _N_ links of _NODE_, and the links among them.
Hops go through switches only. A port whose link is cut becomes unknown, never
down.

# OPTIONS

*--from* _NODE_
	The node in the centre. A host stands for all of its adapters, and a
	director for all of its chips.

*--hops* _N_
	How many links to go from _NODE_. With 0, only _NODE_ is kept.

*netdisc*(1) describes *--format*, *-o* and *--node-name-map*, and the ways to
name a _NODE_.

# EXIT STATUS

*0*
	The result was written.

*2*
	The command could not run. An existing output file is left as it was.

*3*
	The result was written, but part of it is unknown because a node did not
	answer.

# EXAMPLES

```
netdisc cut fabric.snap --from leaf07 --hops 1 -o leaf07.dot
```

# SEE ALSO

*netdisc*(1), *netdisc-splice*(1)
