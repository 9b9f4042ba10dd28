netdisc-check(1)

# NAME

netdisc-check - look for faults in an InfiniBand fabric

# SYNOPSIS

*netdisc check* [_FILE_] [*--strict*] [*--all*] [*--ignore* _KIND_,...] [*--load* _EARLIER_]
\[*--counters*] [*--interval* _TIME_] [*--thresholds* _FILE_] [*--routing*]
\[*--tables* _FILE_] [*--all-lids*] [*--format* *text*|*json*]

# DESCRIPTION

Checks the live fabric, or the fabric in _FILE_. It needs no cabling plan. The
output begins with a summary of the tiers, hosts, rails and oversubscription,
and then lists the findings and the warnings. Standard error says what could not
be checked.

A finding is certainly wrong. A warning departs from the fabric's own pattern or
from a threshold, so the fabric's owner may have meant it. Nothing is concluded
from a port whose state is unknown.

# FINDINGS

*link-degraded*
	A link runs below the rate that both of its ends support. If _FILE_ does not
	say what they support, the link is compared with those parallel to it.

*link-not-active*
	A link is up, but no subnet manager has made it active.

*duplicate-guid*, *lid-overlap*
	Two nodes or ports have the same address.

*invalid-guid*, *invalid-lid*
	A GUID is 0, or a LID is not a unicast LID. LID 0 is invalid only after a
	subnet manager has configured the fabric.

*no-answer*, *scan-problem*
	A node did not answer, or the scan met another problem. A silent switch is
	one finding, which names the switch if the fabric after *--load* has it.

*no-master*, *multiple-masters*
	The live fabric has no master subnet manager, or more than one.

*counter-rising*, *counter-saturated*
	An error counter rose between the two readings, or is stuck at its maximum.

*link-flapped*
	LinkDownedCounter rose between the two readings.

*no-route*, *forwarding-loop*
	A switch drops the packets for some LIDs, or sends them round in a loop. On
	a live fabric, the switches involved are read again before this is reported.

*credit-loop*
	Links wait for each other's credits in a cycle, on the same virtual lanes.
	If the SLs cannot be read, as when the fabric comes from a file, the cycle
	is listed as unchecked.

# WARNINGS

*few-uplinks*
	A switch has fewer uplinks than its siblings. Siblings are switches that are
	cabled to the same switches in the tier above.

*missing-adapter*
	A host has fewer links than similar hosts. Hosts are similar if they have
	the same model of adapter, and their names differ only in their numbers.

*wrong-rail*
	An adapter is on one leaf, while the other hosts on those leaves have the
	same adapter on another.

*odd-link*
	In an otherwise clean tree, a cable stays within a tier, skips a tier, or
	goes up to the wrong switch.

*slow-link*
	A link is slower than its peers, and is not one of a whole class of slower
	links.

*no-description*
	An adapter's description names no host, while other adapters' descriptions
	do.

*firmware-mismatch*
	A device has another firmware version than most of those with the same
	device ID and PSID. The live fabric is asked for its firmware unless you
	ignore this kind. A file has the firmware if *netdisc discover --with
	firmware* saved it.

*counter-history*
	Error counters are above their thresholds but did not rise, or the only one
	that rose is PortRcvSwitchRelayErrors.

*congestion*
	PortXmitWait is above its threshold. Without a threshold, the warning means
	that the counter rose by more than 10 million a second, or is stuck at its
	maximum. In a file, it means that the counter is above a billion and also
	above PortXmitData.

*uneven-load*
	A link carries at least twice as many destinations as the other uplinks of
	its switch, or as the links parallel to it.

A fabric that has no regular pattern of tiers, such as a torus, gets no
*few-uplinks*, *odd-link* or *wrong-rail*.

# OPTIONS

*--strict*
	Exit with 1 for warnings too.

*--all*
	Give each finding and warning a line of its own. Without this option, those
	with one cause share a line, and long lists are cut so that the text fits 32
	lines.

*--ignore* _KIND_,...
	Leave these kinds out of the output and of the exit status. The option may
	be repeated.

*--load* _EARLIER_
	Use this earlier fabric to name the nodes that do not answer now.

*--counters*
	Read the counters at both ends of each link twice, and judge them. This
	needs a subnet manager. Each request uses the SL that the subnet
	administrator gives for its LID, or else SL 0. With _FILE_, the one reading
	that the file holds is judged.

*--interval* _TIME_
	The time between the two readings. A bare number counts seconds, and the
	default is 2s.

*--thresholds* _FILE_
	Read the highest totals that give no warning from _FILE_. Its lines are
	those of *ibqueryerrors*(8), such as *SymbolErrorCounter=10*. The default is
	0 for each error counter. This option implies *--counters*.

*--routing*
	Follow the forwarding tables between all adapters. The summary then adds the
	lengths of the paths and each tier's load. With _FILE_, the file must have
	been saved by *netdisc discover --with tables*.

*--tables* _FILE_
	Take the tables from the output of *dump_fts*(8) or *ibroute*(8), or from
	OpenSM's _opensm-lfts.dump_ or _opensm.fdbs_. This option implies
	*--routing*.

*--all-lids*
	Also judge the paths from and to switches and aggregation nodes. This option
	implies *--routing*.

*--via* *dr*|*sa*
	With *sa*, take the fabric and the managers' states from the subnet
	administrator, and send no SMP. That cannot show whether nodes answer now,
	lossy links, duplicate node GUIDs or FDR10. A port that is up but has no far
	end in the tables is unchecked, and makes the exit status 3.

*--format* *text*|*json*
	JSON is one object with the arrays *findings*, *warnings* and *unchecked*,
	which have an entry for each place. The options *--counters* and *--routing*
	add the members *counters* and *routing*.

*netdisc*(1) describes the options that the commands share.

# EXIT STATUS

*0*
	There are no findings.

*1*
	There are findings, or there are warnings and *--strict* was given.

*2*
	The command could not run.

*3*
	There are no findings, but something is unknown: a subnet manager or a
	counter could not be read, a file does not say what is behind a switch's
	port, or part of the routing is unchecked.

# EXAMPLES

```
netdisc check --sim fattree:8:2 --fault 'rate leaf01:5 1xHDR'
netdisc check --sim rails:8:16:2 --fault 'unplug unit01-leaf05:2' --strict
```

# SEE ALSO

*netdisc*(1), *netdisc-report*(1), *netdisc-verify*(1), *netdisc-watch*(1)
