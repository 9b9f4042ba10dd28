netdisc(1)

# NAME

netdisc - discover, compare and watch InfiniBand fabrics

# SYNOPSIS

*netdisc* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

*netdisc help* [_COMMAND_]

*netdisc --version*

# DESCRIPTION

*netdisc* reads an InfiniBand fabric, either by directed routes or from the
subnet administrator (SA). It can save the fabric, compare it with an earlier
one, and say what is wrong with it. If part of the fabric does not answer, that
part is reported as unknown, never as down.

It never changes a fabric, and never clears a counter. The only Set that it
sends is the subscription to traps of *netdisc watch --traps*.

Results go to standard output, in an order that is stable and does not depend on
the locale. Messages go to standard error. If that is a terminal, it also shows
the progress of long work. When a scan meets many problems of one kind, the
first 10 are shown on a terminal and the first 500 elsewhere, and the rest are
counted.

A fabric file is recognised by its content, and the name *-* means standard
input. The file may be one that netdisc or *ibnetdiscover* wrote, ibdiagnet's
_.db\_csv_, _.lst_ or _.net\_dump_, OpenSM's _opensm-subnet.lst_, or the output
of *iblinkinfo*.

# COMMANDS

Each command has a manual page of its own, such as *netdisc-discover*(1).

*discover*
	Scan the fabric, or a part of it.

*show*
	Print a fabric file, or convert it to another format.

*nodes*
	List the switches, adapters or hosts, and their firmware.

*links*
	List each port with its state, rate and peer.

*counters*
	List the ports that have errors, or the rates of traffic and waiting.

*diff*
	Say what changed between two fabrics.

*merge*, *splice*, *cut*
	Join fabric files, fold a partial rescan into one, or keep the part around
	one node.

*route*
	Show a shortest way over the cables, and its directed route.

*trace*, *tables*
	Follow the forwarding tables between two nodes, or print them.

*path*, *query*
	Ask for PathRecords, or for any other attribute or record.

*check*
	Look for missing cables, wrong rails, slow links, routing faults and errors.

*verify*
	Compare the cables with a cabling plan.

*report*
	Write the findings, a map and a search as one HTML file.

*watch*, *history*
	Record changes and faults as they happen, and look back at them.

*doctor*
	List the local ports, and try what works through them.

# OPTIONS

Options may stand before or after a command's arguments, and *--* ends them. A
value is written as in *--hops 1*, *--hops=1* or *-P1*. Long options cannot be
abbreviated. A length of time is a number with one of the units *ms*, *s*, *m*,
*h* and *d*.

*-h*, *--help*
	List the commands. After a command, show its options and an example.

*-V*, *--version*
	Show the version.

*--node-name-map* _FILE_
	Show and accept the names in _FILE_, whose lines have the form *0x*_GUID_
	*"*_name_*"*.

## Commands that use the fabric

*-C*, *--device* _DEVICE_
	The local adapter. With *--sim*, this is the simulated _NODE_ to start from.

*-P*, *--port* _PORT_
	The adapter's port. The default is the first active InfiniBand port or, if
	there is none, the first that has a link. An Omni-Path port is used only if
	*-C* names it.

*--plane* _N_
	The plane of an XDR port, counted from 1. Each plane has switches and cables
	of its own, and a scan by directed routes covers one plane. The default is
	the first that has a link. A plane counts as a port of its adapter, so
	*-P* _N_ chooses it too.

	The option is refused where no directed route is sent. Counters are read
	through the port as a whole, so they may belong to another plane.

*--timeout* _TIME_
	How long a request waits for its answer, including all repeats. A bare
	number counts milliseconds. The default is 4s.

*--window* _N_
	The most requests that may be outstanding at once, from 1 to 1024. By
	default, the number adapts to the fabric.

*--m-key* _KEY_, *--sm-key* _KEY_
	The M_Key for SMPs and the SM_Key for the SA, in decimal or after *0x*. Keys
	are never printed, and are wiped from the process's arguments once they have
	been read.

	On a subnet with M_Keys, a node ignores an SMP that has the wrong key, and
	counts it as a violation. A scan then sees only silence. If each port has
	its own M_Key, use *--via sa*.

*--via* *dr*|*sa*
	Read the fabric by directed routes, which is the default, or from the SA's
	tables. Every command that uses the fabric takes this option, except *path*
	and *query*.

	With *sa* no SMP is sent, so the command needs neither QP0 nor an M_Key, and
	works on a virtual function. The SA shows what the subnet manager saw in its
	last sweep. It shows FDR10 as QDR, and it leaves out nodes that are outside
	the local port's partitions.

*--sim* _FABRIC_
	Use a simulated fabric instead of an adapter. _FABRIC_ is a fabric file, or
	one of these shapes: *fattree:*_RADIX_*:*_LEVELS_[*:*_PODS_],
	*rails:*_RAILS_*:*_HOSTS_[*:*_UNITS_], *chain:*_N_, *ring:*_N_,
	*torus:*_X_*:*_Y_[*:*_Z_], *dragonfly:*_SWITCHES_*:*_GROUPS_ or
	*random:*_SWITCHES_*:*_HOSTS_*:*_SEED_. The simulator is never used without
	this option, so a missing adapter is an error.

*--fault* _FAULT_
	Break the simulated fabric, as in *'dead leaf01'*, *'unplug leaf01:1'* or
	*'loss 0.01'*. The option may be repeated.

## Commands that write a fabric

*--format* _FORMAT_
	One of *text*, *ports*, *json*, *snapshot*, *cache*, *dot*, *dot-problems*,
	*csv*, *slurm*, *slurm-yaml* and *kubernetes*, which *netdisc-show*(1)
	describes. The default is *text*. The binary formats *snapshot* and *cache*
	are not written to a terminal.

*-o*, *--output* _FILE_
	Write to _FILE_. An existing file is replaced only when the result is
	complete. Without *--format*, the endings *.json*, *.snap*, *.snapshot*,
	*.cache*, *.dot*, *.csv* and *.ports* choose the format.

# NODES

Wherever a command takes a _NODE_, you can write any of these.

[[ GUID of a node or port
:[ 0x2c90300001234, 0002c90300001234, H-0002c90300001234, 0002:c903:0000:1234
|  GID
:  fe80::2:c903:0:1235
|  LID, in decimal
:  17
|  Directed route
:  0,1,19
|  Description or mapped name
:  "gpu041 mlx5_2"
|  Host name
:  gpu041

A host's name stands for all of its adapters. Between two hosts, the adapters
are paired by rail. Where a command can take several switches, a director's name
stands for all of its chips. Any other name that fits several nodes is refused,
with a list of them.

Messages use short names, such as _leaf07_ for _MF0;leaf07:MQM9700/U1_, and
_core1/L16/U2_ for a director's chip. You can give a short name as a _NODE_ too.
A message adds the GUID if another node has the same name. It adds a port's
label on the front panel if the switch's model makes that label certain.

# EXIT STATUS

*0*
	The command saw everything, and has nothing to report.

*1*
	There are changes or findings, or there is no path.

*2*
	The command could not run, because of its command line, its input, the local
	adapter, or a write that failed.

*3*
	There is nothing to report, but part of the fabric did not answer.

SIGINT and SIGTERM end a command by that signal, and leave an existing output
file as it was. For *watch* they are the normal way to end.

# FILES

_/etc/rdma/ib-node-name-map_
	The default name map. It is used if it exists.

# EXAMPLES

These commands need no hardware.

```
netdisc discover --sim fattree:8:2 -o before.snap
netdisc diff before.snap --sim fattree:8:2 --fault 'unplug leaf01:1'
```

# SEE ALSO

*netdisc-ibnetdiscover*(1), *opensm*(8)
