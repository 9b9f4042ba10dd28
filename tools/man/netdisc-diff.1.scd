netdisc-diff(1)

# NAME

netdisc-diff - say what changed between two fabrics

# SYNOPSIS

*netdisc diff* _OLD_ [_NEW_] [*--via* *dr*|*sa*] [*--format* *text*|*json*|*dot*|*dot-problems*] [*--ignore* _KIND_,...]

# DESCRIPTION

Compares two fabric files of any format. Without _NEW_, it compares _OLD_ with a
scan of the live fabric. Each physical event is reported as one change. A detail
that only one side knows is not a change.

Whatever lies behind a port that did not answer, or that a partial scan left
out, is reported as *unseen*. Such entries are grouped by their cause, so a
silent switch is one entry that includes its hosts. Nodes that were unseen in
_OLD_ are not compared, and standard error counts them.

A link that was added or moved, or that belongs to an added or replaced node,
has no *link-state* change. If such a link is not active, standard error says so.

Two whole fabrics that have no GUID in common are refused. If one of the two is
partial, there is a warning instead, and all of _OLD_ is unseen. To compare
cables by name, use *netdisc-verify*(1).

# CHANGES

*node-added*, *node-removed*
	A node came or went, with its links. A node counts as removed only if every
	link that led to it is now down or leads elsewhere.

*node-replaced*
	A node of the same type has a new GUID in the same place, or one GUID now
	has another type or number of ports.

*link-added*, *link-removed*
	A cable came or went between two nodes that are on both sides.

*link-moved*
	One end of a cable was moved. Two crossed cables give two of these.

*link-rate*, *link-state*
	A link's width or speed changed, or its state did.

*lid*, *description*
	A port's LID or LMC changed, or a node's description did.

*firmware*, *restarted*
	A node's firmware version or PSID changed, or a switch restarted in between.
	Both sides must hold the firmware, which *netdisc discover --with firmware*
	saves. If _OLD_ holds it and there is no _NEW_, the live fabric is asked for
	its firmware.

# OPTIONS

*--format* _FORMAT_
	The default, *text*, has a line for each entry. *json* is an object with the
	arrays *changes* and *unseen*. *dot* is a picture for Graphviz, and
	*dot-problems* draws only the changes and their surroundings.

*--ignore* _KIND_,...
	Leave these kinds out of the output and of the exit status. The option may
	be repeated.

*--via* *dr*|*sa*
	With *sa*, take the live fabric from the subnet administrator, and send no
	SMP. Whatever its tables lack is unseen. It shows FDR10 as QDR, which does
	not count as a change.

*netdisc*(1) describes the options that the commands share.

# ENVIRONMENT

*NO_COLOR*
	If this is set and not empty, text is not coloured on a terminal.

# EXIT STATUS

*0*
	Nothing has changed.

*1*
	Something has changed.

*2*
	The command could not run, or the two fabrics have no GUID in common.

*3*
	Nothing is known to have changed, but something is unseen, or part of the
	new fabric did not answer.

# EXAMPLES

```
netdisc diff monday.snap tuesday.snap --ignore lid,description
netdisc diff monday.snap --format json | jq -r '.changes[].kind'
```

# SEE ALSO

*netdisc*(1), *netdisc-watch*(1), *netdisc-check*(1)
