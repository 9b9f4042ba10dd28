netdisc-verify(1)

# NAME

netdisc-verify - compare the cables with a cabling plan

# SYNOPSIS

*netdisc verify* _PLAN_... [*--all*] [*--ignore* _KIND_,...] [*--load* _FILE_]
\[*--format* *text*|*json*|*csv*]

# DESCRIPTION

Scans the fabric and compares its cables with the plan, by name. Several files
make one plan. Each is recognised by its content, and is one of:

- netdisc's cable list, with the heading name,port,peer_name,peer_port,rate.
  *netdisc discover -o plan.csv* writes one.
- UFM's NDT.
- A sheet of NVIDIA's cable validation tool saved as CSV, or that tool's table
  port,hca-name.
- IBDM's .topo.

Each cable that departs from the plan is reported once:

*miswired*
	The cable leads to another port. If two cables are swapped, the line says
	which plugs to exchange.

*missing*
	The cable has no link, or neither of its ends is in the fabric.

*wrong-rate*
	The cable is in place, but does not run at the plan's rate.

*unplanned*
	The plan does not have the cable. Links inside a director, and links to
	aggregation nodes, do not count as cables.

A switch that has no name of its own is matched by its neighbours. Nothing is
concluded from a port that did not answer. Standard error lists its cable as not
checked.

Standard error also gives the file and line of a row that cannot be understood,
of a port that is planned twice, and of a name that fits several nodes. The
other rows are still compared.

# OPTIONS

*--all*
	Give every cable a line of its own. Without this option, five or more cables
	that have one cause, such as a switch that is gone, share a line.

*--ignore* _KIND_,...
	Leave these kinds out of the output and of the exit status. The totals on
	standard error still count them. Ignore *unplanned* if the plan covers only
	part of the fabric. The option may be repeated.

*--load* _FILE_
	Use this fabric file instead of a scan.

*--format* *text*|*json*|*csv*
	The default is *text*. JSON and CSV have an entry for each cable.

*netdisc*(1) describes the options that the commands share.

# EXIT STATUS

*0*
	Every cable is as planned.

*1*
	A cable departs from the plan.

*2*
	The command could not run, or a row of the plan is at fault.

*3*
	Nothing is known to be wrong, but a cable could not be checked, or part of
	the fabric did not answer.

# EXAMPLES

```
netdisc discover -o plan.csv
netdisc verify plan.csv
netdisc verify switches.ndt hosts.ndt --load monday.snap --format csv > work.csv
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *netdisc-diff*(1), *netdisc-show*(1)
