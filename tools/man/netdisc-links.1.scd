netdisc-links(1)

# NAME

netdisc-links - list each port with its state, rate and peer

# SYNOPSIS

*netdisc links* [_NODE_] [*--down*] [*--load* _FILE_] [*--format* _FORMAT_]

# DESCRIPTION

Prints a row for each port, with the switches first and then in the order of
their names. A row has the port's number and panel label, its state and physical
state, its rate, and the port that it is cabled to. A note marks a link that is
slower than both ends support, or a problem that the scan met there. A value
that is not known is shown as "-" in text, left out of JSON, and empty in CSV.

With _NODE_, only that node's ports are listed. A host name stands for all of
the host's adapters. If _NODE_ is a directed route, a LID, a GUID or a GID, only
the node and its neighbours are scanned. The whole fabric is scanned for a name,
and for an address to which the forwarding tables do not lead.

# OPTIONS

*--down*
	List only the ports that are down. A port whose far end does not answer is
	still up.

*--load* _FILE_
	Use this fabric file instead of a scan.

*--format* *text*|*json*|*csv*
	The default is *text*, an aligned table.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	The list is complete.

*2*
	The command could not run.

*3*
	Something did not answer at the listed nodes, or the file does not know one
	of their ports.

# EXAMPLES

```
netdisc links leaf01 --sim fattree:8:2
netdisc links --down --sim fattree:8:2 --fault 'unplug leaf01:5'
```

# SEE ALSO

*netdisc*(1), *netdisc-counters*(1), *netdisc-nodes*(1), *iblinkinfo*(8)
