netdisc-counters(1)

# NAME

netdisc-counters - list the ports that have errors, or the rates of traffic and waiting

# SYNOPSIS

*netdisc counters* [_NODE_] [*--interval* _TIME_] [*--top* _N_] [*--sort* _COUNTER_] [*--all*] [*--thresholds* _FILE_] [*--load* _FILE_] [*--format* _FORMAT_]

# DESCRIPTION

Reads the counters of every switch port, and of every adapter port that is up.
This needs a subnet manager. No counter is ever cleared.

It prints the ports that have errors, with both ends of their links. Ports with
damaged data come first, then links that went down, and then ports that dropped
packets. Ports that have only waited to send come last, and the text shows ten
of them.

If a port has them, its row also shows the FEC mode, the FEC counters,
PortRcvErrorDetails and PortXmitDiscardDetails. With *--via sa*, FEC is left
out.

With _NODE_, only that node's ports are read. The node is found as
*netdisc-links*(1) describes.

# OPTIONS

*--interval* _TIME_
	Read the counters twice, this far apart, and show the rates of all linked
	ports. A bare number counts seconds.

*--top* _N_
	Print only the first _N_ ports.

*--sort* _COUNTER_
	Sort the ports by this counter, such as *PortXmitData*, *PortXmitWait* or
	*SymbolErrorCounter*, with the highest first. With *--interval*, they are
	sorted by its rate.

*--all*
	Also print the ports that have no errors.

*--thresholds* _FILE_
	Print only the ports that have a counter above its threshold. The lines of
	_FILE_ are those of *ibqueryerrors*(8), such as *SymbolErrorCounter=10*.

*--load* _FILE_
	Use this fabric file instead of a scan. A file has counters if *netdisc
	discover --with counters* saved it, or if it is ibdiagnet's db_csv.

*--format* *text*|*json*|*csv*
	The default is *text*, an aligned table.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	All linked ports were read, whatever they have counted. To have the errors
	judged, use *netdisc check --counters*.

*2*
	The command could not run.

*3*
	Some ports could not be read.

# EXAMPLES

```
netdisc counters --sim fattree:8:2 --fault 'errors leaf01:5 SymbolErrorCounter 48211'
netdisc counters --interval 5s --sort PortXmitWait --top 10 --sim fattree:8:2
```

# SEE ALSO

*netdisc*(1), *netdisc-check*(1), *netdisc-links*(1), *ibqueryerrors*(8),
*perfquery*(8)
