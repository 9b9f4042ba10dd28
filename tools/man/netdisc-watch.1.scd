netdisc-watch(1)

# NAME

netdisc-watch - print and store the changes and faults of an InfiniBand fabric

# SYNOPSIS

*netdisc watch* *--store* _FILE_ [_OPTION_...]

# DESCRIPTION

Sweeps the fabric at an interval, checks it, and prints a line for each event.
The first sweep into a new store is the starting point, and it lists what is
wrong already. After a restart, whatever changed meanwhile is reported first,
and findings that still stand are not raised again.

A sweep's fabric and events are stored in one transaction, and printed
afterwards. The store therefore never loses or repeats an event. If *watch* is
killed just after printing, the next start prints those lines again, with the
same *id*. Only one process can write a store at a time, and readers never wait
for it.

If the store cannot be written, or is moved or deleted, *watch* says so and
ends. It prints the events that it could not store on standard error. A store on
a network file system, such as NFS or Lustre, gets a warning. A wrong clock
gives events wrong dates, but it neither hides nor prunes any.

With *--sim* _FILE_, you can recable the running simulator by replacing _FILE_.

# EVENTS

Each kind of change in *netdisc-diff*(1) is an event. These are the others:

*finding-raised*, *finding-cleared*
	A finding or warning of *netdisc-check*(1) has appeared, or has gone.

*manager-changed*
	The master subnet managers or the subnet prefix have changed.

*unreachable*, *reachable*
	A node has stopped answering, or answers again. Meanwhile, the nodes behind
	it stay in the fabric as they were last seen.

*local-port-failed*, *local-port-restored*
	The local port has failed, or works again. After a failure, *watch* tries to
	reopen it every 5 seconds.

*counter-rising*, *counter-saturated*, *link-flapped*
	An error counter rose or is stuck at its maximum, or a link went down and up
	between two sweeps. These need *--counters*. A counter that keeps rising is
	reported less and less often.

# OPTIONS

*--store* _FILE_
	The SQLite file that keeps the history. It is created if it does not exist.
	It holds one subnet, or one plane of an XDR fabric. A store of an earlier
	release is migrated, after which that release cannot open it.

*--interval* _TIME_
	The time from the start of one sweep to the start of the next. A bare number
	counts seconds, and the default is 60s. With 0, the sweeps follow each other
	without a pause.

*--count* _N_
	Stop after _N_ sweeps. A rescan that a trap causes does not count.

*--traps*
	Subscribe to the subnet manager's notices, and rescan a switch as soon as it
	reports a change. The subscription is the only Set that netdisc sends, and
	it is undone on exit. Traps can get lost, so the periodic sweeps go on. If
	another program receives the notices on this port, *watch* says so and goes
	on without them.

*--ignore* _KIND_,...
	Report no findings or warnings of these kinds, which *netdisc-check*(1)
	lists.

*--all*
	Give every event a line of its own. Without this option, many events that
	have one cause share a line.

*--via* *dr*|*sa*
	With *sa*, sweep by reading the subnet administrator's tables, and send no
	SMP. A change then shows once the subnet manager has seen it. If the subnet
	administrator does not answer, the sweep gives a warning, and its only
	possible event is *manager-changed*. You can switch between *dr* and *sa* on
	one store.

*--counters*
	Read the ports' counters in each sweep. They are never cleared.

*--metrics* _FILE_
	Replace _FILE_ with metrics in Prometheus's text format after each sweep.

*--listen* _ADDRESS_:_PORT_
	Serve the last sweep's metrics as */metrics* by HTTP, without TLS or
	authentication. The address is numeric or *localhost*, and an IPv6 address
	stands in brackets. Port 0 takes any free port.

*--compact-metrics*
	Keep the metrics of a large fabric small. Most ports then get only their
	transmitted bytes. Up to 500 ports that have errors, findings or recent
	events get all series.

*--keep* _AGE_
	Prune the history that is older than _AGE_, such as *90d* or *12h*. A bare
	number counts days.

	To guard against a wrong clock, the age must have passed by the machine's
	uptime as well as by its clock. Up to 8 days during which the machine was
	off count too, from the following reboot on. If this rule spares events that
	are dated earlier, a warning says so.

*--format* *text*|*json*
	JSON has one object on each line, with *time*, *id*, *kind* and *message*.
	It lists every event. An event that the text would fold into another has
	*folded_into*, which is the *id* of that other event.

*netdisc*(1) describes the options that the commands share.

# EXIT STATUS

*0*
	SIGTERM, SIGINT or SIGHUP ended the command, or the sweeps of *--count*
	found nothing to report.

*1*
	There were events during the sweeps of *--count*. The findings that a
	store's first successful sweep lists do not count. The same holds for the
	first sweep on a store of an earlier release.

*2*
	The command could not start, or could not write the store or its output, or
	the last sweep of *--count* failed.

*3*
	There were no events during the sweeps of *--count*, but something did not
	answer.

# ENVIRONMENT

*TMPDIR*
	The folder in which *--keep* works if the store's disk is full. See
	*netdisc-history*(1).

# FILES

_/var/lib/netdisc/history.db_
	The store of the systemd unit *netdisc-watch.service*.

_/etc/default/netdisc-watch_
	This file may set *NETDISC_WATCH_OPTIONS* for that unit.

_/usr/share/netdisc/alerts.yml_
	Alert rules for Prometheus.

# EXAMPLES

```
netdisc watch --store fabric.db --traps --counters --keep 90d --listen 127.0.0.1:9316
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *netdisc-history*(1)
