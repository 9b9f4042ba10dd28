netdisc-watch(1)

# NAME

netdisc-watch - print and store the changes of an InfiniBand fabric

# SYNOPSIS

*netdisc watch* *--store* _FILE_ [_OPTION_...]

# DESCRIPTION

Sweeps the fabric at an interval, and prints a line for each event. The first
sweep into a new store is the starting point. After a restart, what changed
meanwhile is reported first. *netdisc*(1) has the options that all commands share.
With *--sim* _FILE_, replacing _FILE_ recables the running simulator.

Events have the kinds of *netdisc-diff*(1), and these:

*unreachable*, *reachable*
	A node has stopped answering, or answers again. What it hides stays known.

*local-port-failed*, *local-port-restored*
	The local port has failed, or works again. It is reopened every 5 seconds.

*counter-rising*, *counter-saturated*, *link-flapped*
	With *--counters*. A counter that keeps rising is reported ever less often.

A sweep's state and events are committed together, and then printed. The store
never loses or repeats an event. A kill just after printing makes the next start
print those lines again, with the same *id*. Only one process writes a store at a
time, and readers never wait for it.

# OPTIONS

*--store* _FILE_
	The SQLite file that keeps the history. It is made if it is absent. It holds
	one subnet, or one plane of an XDR fabric. A store
	of an earlier release is migrated, after which that release cannot open it.

*--interval* _SECONDS_
	From the start of one sweep to that of the next, such as *0.5* or *5m*. The
	default is 60.

*--count* _N_
	Stop after _N_ sweeps.

*--via* *dr*|*sa*
	With *sa*, sweep by the subnet administrator's tables, and send no SMP. A
	change shows once the manager has seen it. A sweep that the subnet
	administrator does not answer gives a warning and no event. One store can be
	kept by either way.

*--counters*
	Read the ports' counters in each sweep. They are never cleared.

*--metrics* _FILE_
	Replace _FILE_ with Prometheus text after each sweep.

*--keep* _AGE_
	Prune the history that is older than _AGE_, such as *90d* or *12h*. A bare
	number counts days.

*--format* text|json
	JSON is one object a line, with *time*, *id*, *kind* and *message*.

# EXIT STATUS

0 after SIGTERM or SIGINT, and 2 if it cannot start, or cannot write the store or
its output. After *--count* sweeps it is 2 if the last one failed, 1 if there were
events, 3 if something did not answer, and otherwise 0.

# FILES

_/var/lib/netdisc/history.db_
	The store of the systemd unit *netdisc-watch.service*.

_/etc/default/netdisc-watch_
	May set *NETDISC_WATCH_OPTIONS* for that unit.

# EXAMPLE

```
netdisc watch --store fabric.db --counters --keep 90d --metrics netdisc.prom
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *netdisc-history*(1)
