netdisc(1)

# NAME

netdisc - discover, compare and watch InfiniBand fabrics

# SYNOPSIS

*netdisc* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

*netdisc help* [_COMMAND_]

*netdisc --version*

# DESCRIPTION

*netdisc* reads a fabric by directed routes or from the subnet administrator,
and works on what it has read. It never changes a fabric. The only Set that it
sends is the subscription to traps of *netdisc watch --traps*. A part that did
not answer is reported as unknown, never as down.

Results go to standard output in a stable order, whatever the locale. Messages
go to standard error, and so does progress if that is a terminal. Of each kind
of problem, 10 are shown on a terminal and 500 elsewhere, and the rest are
counted.

A fabric file is known by its content. It may be one that netdisc or
*ibnetdiscover* wrote, ibdiagnet's _.db\_csv_, _.lst_ or _.net\_dump_, OpenSM's
_opensm-subnet.lst_, or the output of *iblinkinfo*.

# COMMANDS

Each has a page of its own, such as *netdisc-discover*(1).

*discover*
	Scan the fabric, or a part of it.

*show*
	Print a saved fabric, or convert it.

*nodes*
	List the switches, adapters or hosts, and their firmware.

*links*
	List each port with its state, rate and peer.

*counters*
	List the ports that have errors, or the rates of traffic and waiting.

*diff*
	Name what has changed between two fabrics.

*merge*, *splice*, *cut*
	Join fabrics, fold in a partial rescan, or keep one node's surroundings.

*route*
	Find a shortest directed route.

*trace*, *tables*
	Follow the forwarding tables between two nodes, or print them.

*path*, *query*
	Ask for PathRecords, or for any attribute or record.

*check*
	Look for degraded links and other faults.

*verify*
	Compare the cables with a cabling plan.

*watch*, *history*
	Record changes as they happen, and look back at them.

*doctor*
	List the local ports, and try what works through them.

# OPTIONS

Options may stand before or after a command's arguments, and *--* ends them. A
value follows as *--hops 1*, *--hops=1* or *-P1*. Long options cannot be
abbreviated.

*-h*, *--help*
	Show the commands, or after a command its options and an example.

*-V*, *--version*
	Show the version.

*--node-name-map* _FILE_
	Show and accept the names in _FILE_, which has lines of *0x*_GUID_ *"*_name_*"*.

## Commands that use the fabric

*-C*, *--device* _DEVICE_
	The local adapter. With *--sim*, the _NODE_ to start from.

*-P*, *--port* _PORT_
	Its port. The default is the first active InfiniBand port, or else the
	first that has a link. An Omni-Path port is used only if *-C* names it.

*--plane* _N_
	The plane of an XDR port, from 1. Each plane has switches and cables of its
	own, and a scan by directed routes covers one: by default the first with a
	link. A plane counts as a port of its adapter, so *-P* _N_ chooses it too.
	The option is refused where no directed route is sent. Counters are read
	through the port as a whole, and may belong to another plane.

*--timeout* _TIME_
	How long a request waits for its answer, all repeats together: a number
	of milliseconds, or a time such as *500ms* or *4s*. The default is 4s.

*--window* _N_
	The most requests outstanding, from 1 to 1024. By default it adapts.

*--m-key* _KEY_, *--sm-key* _KEY_
	The M_Key for SMPs and the SM_Key for the subnet administrator, in decimal
	or after *0x*. Keys are never printed, and are wiped from the process's
	arguments once they have been read.

	On a subnet with M_Keys, nodes ignore an SMP with the wrong key and count it
	as a violation, so a scan sees only silence. If each port has its own M_Key,
	no one key will do: use *--via sa*.

*--via* *dr*|*sa*
	How *discover*, *diff*, *route*, *check* and *watch* read the fabric: by
	directed routes, the default, or from the subnet administrator's tables.
	With *sa* no SMP is sent, so it needs neither QP0 nor an M_Key, and works on a
	virtual function. It shows the manager's last sweep, shows FDR10 as QDR, and
	leaves out what is outside the local port's partitions.

*--sim* _FABRIC_
	Use a simulated fabric: a file in any format that can be read, or one of
	*fattree:*_RADIX_*:*_LEVELS_[*:*_PODS_], *rails:*_RAILS_*:*_HOSTS_[*:*_UNITS_],
	*chain:*_N_, *ring:*_N_, *torus:*_X_*:*_Y_[*:*_Z_], *dragonfly:*_SWITCHES_*:*_GROUPS_ and
	*random:*_SWITCHES_*:*_HOSTS_*:*_SEED_. Without this, a missing adapter is
	an error.

*--fault* _FAULT_
	Change the simulated fabric, as in *'dead leaf01'*, *'unplug leaf01:1'* or
	*'loss 0.01'*. May be repeated.

## Commands that write a fabric

*--format* _FORMAT_
	*text* (that of ibnetdiscover, and the default), *ports*, *json*,
	*snapshot*, *cache*, *dot*, *dot-problems*, *csv*,
	*slurm*, *slurm-yaml* or *kubernetes*;
	see *netdisc-show*(1). The binary *snapshot* and *cache* are not
	written to a terminal. Input is recognised by its content, and *-* is
	standard input.

*-o*, *--output* _FILE_
	Replace _FILE_ once the result is complete. Without *--format*, the endings
	*.json*, *.snap*, *.snapshot*, *.cache*, *.dot*, *.csv* and *.ports*
	choose the format.

# NODES

Wherever a _NODE_ is asked for, any of these will do.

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

A host's name stands for all of its adapters, and between two hosts they are
paired by rail. Where a command can take several switches, a director's name
stands for all of its chips. *query* takes one node. Any other name that fits
several nodes is refused with a list of them.

Messages use short names: _leaf07_ for _MF0;leaf07:MQM9700/U1_, and _core1/L16/U2_
for a director's chip. These will do as a _NODE_ too. A message adds the GUID if
another node has the same name, and a port's label on the front panel if the
model makes that certain.

# EXIT STATUS

*0*
	Complete, with nothing to report.

*1*
	Changes, findings or no path.

*2*
	Could not run: usage, input, device, or a write that failed.

*3*
	Nothing to report, but part of the fabric did not answer.

SIGINT and SIGTERM end a command by that signal, and leave an existing output
file as it was. For *watch* they are the normal end.

# FILES

_/etc/rdma/ib-node-name-map_
	The default name map, used if it exists.

# EXAMPLE

This needs no hardware.

```
netdisc discover --sim fattree:8:2 -o before.snap
netdisc diff before.snap --sim fattree:8:2 --fault 'unplug leaf01:1'
```

# SEE ALSO

*netdisc-ibnetdiscover*(1), *opensm*(8)
