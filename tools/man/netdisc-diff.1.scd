netdisc-diff(1)

# NAME

netdisc-diff - say what changed between two fabrics

# SYNOPSIS

*netdisc diff* _OLD_ [_NEW_] [*--via* *dr*|*sa*] [*--format* *text*|*json*|*dot*|*dot-problems*] [*--ignore* _KIND_,...]

# DESCRIPTION

Compares two fabric files of any format, or _OLD_ with a scan of the live fabric.
Each physical event is one change. A detail that one side lacks is no change.

*node-added*, *node-removed*
	A node, with its links. It is removed only if each way to it is now down
	or leads elsewhere.

*node-replaced*
	A new GUID of the same type in the same place, or another type or port
	count under one GUID.

*link-added*, *link-removed*
	A cable between nodes that stay.

*link-moved*
	A cable that kept one end. Two crossed cables are two of these.

*link-rate*, *link-state*
	The width or speed of a link, or its state.

*lid*, *description*
	A port's LID or LMC, or a node's description.

*firmware*, *restarted*
	A node's firmware version or PSID, or a switch that started anew in between.
	Both sides must have firmware, as *netdisc discover --with firmware* saves
	it. If _OLD_ has, the live fabric is asked for its own.

What lies behind a port that did not answer, or that was left out, is *unseen*,
and is grouped under its cause: a silent switch is one entry with its hosts.
Nodes that _OLD_ did not see are not compared, and are counted on standard error.

Two whole fabrics that have no GUID in common are refused, with the exit status 2.
If one of them is partial, that is a warning, and all of _OLD_ is unseen.
*netdisc-verify*(1) compares cables by name.

# OPTIONS

*--format* _FORMAT_
	*text* has one line an entry. *json* is an object with the arrays *changes*
	and *unseen*. *dot* is a picture for Graphviz, and *dot-problems* is one of
	only the changes and their surroundings.

*--via* *dr*|*sa*
	With *sa*, take the live fabric from the subnet administrator, and send no
	SMP. What its tables lack is unseen, and its QDR is no change from FDR10.

*--ignore* _KIND_,...
	Leave out these kinds, from the exit status too. May be repeated.

# ENVIRONMENT

*NO_COLOR*
	If this is set and not empty, text is not coloured on a terminal.

# EXIT STATUS

0 for no change, 1 for changes, 2 if it could not run, and 3 for no change but
with something unseen, or with part of the new fabric not answering.

# EXAMPLES

```
netdisc diff monday.snap tuesday.snap --ignore lid,description
netdisc diff monday.snap --format json | jq -r '.changes[].kind'
```

# SEE ALSO

*netdisc*(1), for the shared options and for _NODE_; *netdisc-watch*(1), *netdisc-check*(1)
