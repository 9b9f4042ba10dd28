netdisc-nodes(1)

# NAME

netdisc-nodes - list the switches, adapters or hosts, and their firmware

# SYNOPSIS

*netdisc nodes* [*--switches* | *--adapters* | *--hosts*] [*--firmware*] [*--load* _FILE_] [*--format* _FORMAT_]

# DESCRIPTION

Prints a row for each node, with the switches first and then in the order of
their names. A row has the node's type, GUID, LID and device ID, its number of
ports, and how many of them are linked. For an adapter it also has the port that
the adapter is cabled to. An adapter with several LIDs shows the first. A value
that is not known is shown as "-" in text, left out of JSON, and empty in CSV.

# OPTIONS

*--switches*, *--adapters*
	List only the switches, or only the adapters. Aggregation nodes count as
	adapters.

*--hosts*
	Print a row for each host, with its adapters. A host is the set of adapters
	whose descriptions begin with one host name. Standard error counts the
	adapters that belong to no host.

*--firmware*
	Add the firmware version, the PSID and the uptime. A host shows each version
	and PSID that its adapters have.

	Only devices with Mellanox's vendor ID are asked. The request is a Get of
	GeneralInfo, which needs a subnet manager. Devices that refuse or do not
	answer are named on standard error, and do not change the exit status.

*--load* _FILE_
	Use this fabric file instead of a scan. A file has the firmware if *netdisc
	discover --with firmware* saved it, or if it is ibdiagnet's db_csv.
	With any other file, the firmware is unknown, and standard error says so. The
	nodes are still listed, and the exit status is 0.

*--format* *text*|*json*|*csv*
	The default is *text*, an aligned table.

*netdisc*(1) describes the options that the commands share.

# EXIT STATUS

*0*
	The list is complete.

*2*
	The command could not run.

*3*
	Part of the fabric did not answer the scan.

# EXAMPLES

```
netdisc nodes --switches --firmware --sim fattree:8:2
netdisc nodes --hosts --format csv --sim fattree:8:2
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *netdisc-diff*(1), *ibnodes*(8), *vendstat*(8)
