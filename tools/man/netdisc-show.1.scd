netdisc-show(1)

# NAME

netdisc-show - print a fabric file, or convert it

# SYNOPSIS

*netdisc show* _FILE_ [*--format* _FORMAT_] [*-o* _FILE_]

# DESCRIPTION

Reads _FILE_, whose format is recognised by its content, and writes it in
_FORMAT_. It needs no adapter. Problems that the file records are repeated on
standard error.

*netdisc*(1) describes *--format*, *-o* and *--node-name-map*.

# FORMATS

*text*
	The topology file of *ibnetdiscover*(8). This is the default.

*ports*
	A line for each port, as *ibnetdiscover -p* prints it.

*json*
	The nodes, their ports and the scan's problems, for scripts.

*snapshot*
	netdisc's own binary format. It is the only one that keeps forwarding tables
	and counters.

*cache*
	The binary format of *ibnetdiscover --cache*.

*dot*
	A picture for Graphviz. Switches are ranked by tier, and parallel cables are
	one line with their count and rate. If there are more than 16 hosts, those
	with nothing to show are only counted in their switch. Missing, misplaced
	and degraded cables and ports that did not answer are coloured and numbered,
	and the legend names their ends.

*dot-problems*
	The same picture, with only the problems and their surroundings.

*csv*
	The list of cables, which *netdisc-verify*(1) reads as a plan.

*slurm*, *slurm-yaml*, *kubernetes*
	The fabric's tree for a scheduler: Slurm's topology.conf or topology.yaml,
	or a *kubectl label* command for each host. Each host appears once, and rail
	leaves that serve the same hosts form one group. Standard error counts the
	adapters that belong to no host.

# EXIT STATUS

*0*
	The fabric was written.

*2*
	The file could not be read, or the output could not be written.

*3*
	The fabric was written, but the file records that part of it did not answer.

# EXAMPLES

```
netdisc show fabric.snap -o fabric.json
netdisc show fabric.snap --format dot | dot -Tsvg > fabric.svg
netdisc show fabric.snap --format slurm -o topology.conf
```

# SEE ALSO

*netdisc*(1), *netdisc-discover*(1), *dot*(1)
