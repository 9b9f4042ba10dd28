netdisc-merge(1)

# NAME

netdisc-merge - join fabric files into one

# SYNOPSIS

*netdisc merge* _FILE_... [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Writes the union of the files. A later one wins wherever it knows, and an earlier
one fills in the rest. A link lives on unless a later file contradicts one of its
ends. No node is dropped.

Parts of an unchanged fabric merge in any order. Across recabling the order
matters, so name the oldest first; a file that is out of order gets a warning.

# EXIT STATUS

0, or 3 if a failure to answer still hides part of the result. 2 if it could not
run, and then the output file is as it was.

# EXAMPLE

```
netdisc merge east.snap west.snap -o both.snap
```

# SEE ALSO

*netdisc*(1), for the shared options and for _NODE_; *netdisc-splice*(1)
