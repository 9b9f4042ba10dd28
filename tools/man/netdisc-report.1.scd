netdisc-report(1)

# NAME

netdisc-report - write the findings, a map and a search as one HTML file

# SYNOPSIS

*netdisc report* [_FILE_] [*--since* _OLD_] [*--plan* _PLAN_]... [*--counters*] [*--routing*] *-o* _FILE.html_

# DESCRIPTION

Checks the fabric in _FILE_, or the live fabric, as *netdisc-check*(1) does, and
writes the result as one HTML file. The report holds the findings, warnings and
unchecked parts, a map of the switches with the cables that are missing, a grid
of the hosts by rails, and a search that leads to every port.

The file loads nothing from elsewhere, so it can be opened from disk or sent by
mail. A viewer that runs no scripts shows the summary and the first findings.

Standard error gets the totals, and says if a part could not be checked.

# OPTIONS

*-o*, *--output* _FILE_
	Write the report to this file, or to standard output for *-*. This option is
	required. An existing file is replaced only by a complete report.

*--title* _TEXT_
	The report's heading. The default is the name of _FILE_.

*--since* _OLD_
	Also show the changes since this fabric file, as *netdisc-diff*(1) finds them.
	_OLD_ also supplies the names of nodes that no longer answer.

*--plan* _PLAN_
	Also compare the cables with this plan, as *netdisc-verify*(1) does. Repeat the
	option if the plan has several files.

*--counters*
	Also judge the counters, and show each port's errors and the busiest links. The
	live fabric is read twice. A file must have been saved with its counters.

*--interval* _TIME_
	The time between those two readings. The default is 2 seconds.

*--thresholds* _FILE_
	Judge the counters by this file of *ibqueryerrors*(8). Implies *--counters*.

*--routing*
	Also follow the forwarding tables between all adapters, and show the load on
	each link. A file must have been saved with its tables.

*--tables* _FILE_
	Take the forwarding tables from another tool's dump. Implies *--routing*.

*--all-lids*
	Follow the tables between switches too. Implies *--routing*.

*--strict*
	Exit with 1 for warnings too.

*--ignore* _KIND_,...
	Leave out these kinds of finding, warning, change or wrong cable, such as
	*slow-link*, *lid* or *unplanned*. They then do not affect the exit status.

# EXIT STATUS

*0*
	There is nothing to report.

*1*
	There are findings, changes since _OLD_, or cables that differ from the plan.

*2*
	The command could not run, and wrote nothing. The status is also 2 if a row of
	the plan is at fault; the report is then written, and lists that row.

*3*
	Nothing is wrong, but a part of the fabric did not answer or could not be
	checked.

# EXAMPLES

```
netdisc report --counters --routing -o today.html
netdisc discover --with tables,counters -o tuesday.snap
netdisc report tuesday.snap --since monday.snap --counters --routing -o tuesday.html
netdisc report --plan switches.ndt --plan hosts.ndt -o acceptance.html
```

# SEE ALSO

*netdisc*(1), for the shared options; *netdisc-check*(1), *netdisc-counters*(1), *netdisc-diff*(1), *netdisc-verify*(1)
