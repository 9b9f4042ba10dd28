netdisc-splice(1)

# NAME

netdisc-splice - fold a partial rescan into a fabric file

# SYNOPSIS

*netdisc splice* _BASE_ _PART_ [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Merges _PART_ into _BASE_, and drops the nodes outside _PART_ that could be reached
from where _BASE_ was scanned and now cannot. A node that merely did not answer
is kept. If _BASE_ does not record where it was scanned from, or does not contain
that node, nothing is dropped.

# EXIT STATUS

0, or 3 if a failure to answer still hides part of the result. 2 if it could not
run, and then the output file is as it was.

# EXAMPLE

```
netdisc discover --from leaf07 --hops 1 -o leaf07.snap
netdisc splice fabric.snap leaf07.snap -o fabric.snap
```

# SEE ALSO

*netdisc*(1), for the shared options and for _NODE_; *netdisc-merge*(1), *netdisc-discover*(1)
