netdisc-splice(1)

# NAME

netdisc-splice - fold a partial rescan into a fabric file

# SYNOPSIS

*netdisc splice* _BASE_ _PART_ [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Merges _PART_ into _BASE_, as *netdisc-merge*(1) does, and then drops the nodes
that _PART_ shows to be gone. A node outside _PART_ is gone if it could be
reached from where _BASE_ was scanned, and now cannot be. A node that merely did
not answer is kept.

If _BASE_ does not record where it was scanned from, or does not contain that
node, nothing is dropped.

*netdisc*(1) describes *--format*, *-o* and *--node-name-map*.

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
netdisc discover --from leaf07 --hops 1 -o leaf07.snap
netdisc splice fabric.snap leaf07.snap -o fabric.snap
```

# SEE ALSO

*netdisc*(1), *netdisc-merge*(1), *netdisc-discover*(1)
