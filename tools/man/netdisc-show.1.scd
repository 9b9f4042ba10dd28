netdisc-show(1)

# NAME

netdisc-show - print a fabric file, or convert it

# SYNOPSIS

*netdisc show* _FILE_ [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Reads _FILE_, whose format is recognised by its content, and writes it in
_FORMAT_. It needs no adapter. Problems that the file records are repeated on
standard error.

The format *dot* is a picture for Graphviz. Switches are ranked by tier, parallel
cables are one line with their count and rate, and beyond 16 hosts those with
nothing to show are counted in their switch. Missing, misplaced and degraded
cables and ports that did not answer are coloured and numbered, and the legend
names their ends. The format *dot-problems* draws only those and their
surroundings.

The format *csv* is the list of cables, which *netdisc-verify*(1) reads as a plan.

The formats *slurm* (topology.conf), *slurm-yaml* (topology.yaml) and
*kubernetes* (a *kubectl label* command for each host) are the fabric's tree for
a scheduler. Each host appears once, and rail leaves that serve the same hosts
are one group. Adapters that belong to no host are counted on standard error.

# EXIT STATUS

0, or 3 if the file records that part of the fabric did not answer. 2 if it could
not be read or written.

# EXAMPLES

```
netdisc show fabric.snap -o fabric.json
netdisc show fabric.snap --format dot | dot -Tsvg > fabric.svg
netdisc show fabric.snap --format slurm -o topology.conf
```

# SEE ALSO

*netdisc*(1), for the shared options and for _NODE_; *netdisc-discover*(1), *dot*(1)
