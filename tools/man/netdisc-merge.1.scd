netdisc-merge(1)

# NAME

netdisc-merge - join fabric files into one

# SYNOPSIS

*netdisc merge* _FILE_... [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Writes one fabric that holds everything in the files. Where two files differ,
the later one on the command line wins. Where the later one knows nothing, the
earlier one fills the gap. A link is kept unless a later file contradicts one of
its ends. No node is dropped.

Parts of an unchanged fabric can be merged in any order. If the fabric was
recabled in between, name the oldest file first. A file that is out of order
gets a warning.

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
netdisc merge east.snap west.snap -o both.snap
```

# SEE ALSO

*netdisc*(1), *netdisc-splice*(1)
