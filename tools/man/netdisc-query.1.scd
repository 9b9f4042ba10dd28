netdisc-query(1)

# NAME

netdisc-query - read any attribute of a node, or any table of the subnet manager

# SYNOPSIS

*netdisc query* [_OPTION_...] _ATTRIBUTE_ [_NODE_] [_FIELD_=_VALUE_...]

# DESCRIPTION

Reads _ATTRIBUTE_, and prints the records that match every _FIELD_=_VALUE_. It
never writes to the fabric. Attributes and fields have their names from the
InfiniBand specification. Their JSON keys work too, and letter case does not
matter. If a name resembles no known name, the message lists them all.

Records, such as NodeRecord and LinkRecord
	These come from the subnet manager. With _NODE_ only that node's records are
	read. PathRecords lead to _NODE_, and start at the local port unless SGID or
	SLID is given. A MultiPathRecord is answered with PathRecords. Some tables
	need *--sm-key*.

Subnet management attributes, such as NodeInfo and PortInfo
	These come from _NODE_, or from the local node. A LID or a directed route is
	asked directly. Any other _NODE_ is first found by a scan.

PortCounters and PortCountersExtended
	These come from _NODE_, or from the local port. They need a subnet manager.

GeneralInfo
	This is Mellanox's attribute for a device's firmware. It is read in the same
	way as the counters. Name only a node of that vendor.

ClassPortInfo
	This comes from the subnet administrator. With _NODE_, it describes that
	node's counters instead.

A host's name stands for all of its adapters. If the host has several, each
record names its adapter, in its heading or under the JSON key *adapter*.

An attribute of a port is read for every port, unless *port=*_N_ chooses one. Of
a table that comes in blocks, block 0 is read, unless *block=*_N_ chooses
another.

For three tables, *block=*_N_ is the whole attribute modifier. For a switch's
SLtoVLMappingTable, _N_ is 256 times the input port plus the output port. For its
VLArbitrationTable, _N_ is 65536 times the block, from 1 to 4, plus the port. For its
MulticastForwardingTable, the top 4 bits of _N_ choose a group of 16 ports.

Write a _VALUE_ as it is printed, or as a number. An MTU is in bytes, and a rate
in Gb/s. Where these have a selector, the value may begin with *>* or *<*, or be
*best*. A field of flags matches if it includes the flags given. An element of
an array is written as _FIELD_[_INDEX_].

# AN ATTRIBUTE BY NUMBER

An _ATTRIBUTE_ that is a number, such as 0xff90, is read with one Get, and its
bytes are printed with their offsets. In JSON each record has its "bytes" in
hexadecimal. These settings take the place of _FIELD_=_VALUE_:

*class=*_CLASS_
	The management class: *smp* (the default), *perf*, *mlnx*, *sa* or any number.
	An SMP needs no subnet manager. The class *sa* asks the manager, with no _NODE_
	and no component mask. Any other class goes to the LID of _NODE_.

*modifier=*_N_, *port=*_N_, *block=*_N_
	The attribute modifier, which is 0 by default. In the class *perf*, *port* sets
	PortSelect instead. The rest of the request is zero.

*oui=*_N_
	The vendor's OUI, which the classes 0x30 to 0x4f need.

*version=*_N_
	The class version. The default is 2 for *sa*, and 1 for any other class.

A key in an attribute that netdisc knows is printed as *xx*, unless
*--show-keys* is given. Any other attribute is printed whole. The same number may
mean something else to another vendor, so name only nodes that you know to have it.
The method cannot be chosen, but what a device does on a Get of its vendor's
attribute, with a given modifier, is up to that vendor.

# OPTIONS

*--format* *text*|*json*
	JSON is an object with the array *records*. GUIDs and keys are strings in
	it, and flags are arrays.

*--show-keys*
	Print M_Key, SM_Key and ServiceKey, which are otherwise left out.

*netdisc*(1) describes the options that the commands share, and the ways to name
a _NODE_.

# EXIT STATUS

*0*
	At least one record matches.

*1*
	No record matches.

*2*
	The query was refused, there is no subnet manager that answers, or a table
	was cut short. No part of such a table is printed.

*3*
	The node did not answer, or refused for some of its ports.

# EXAMPLES

```
netdisc query --sim fattree:8:2 NodeRecord NodeType=switch
netdisc query --sim fattree:8:2 PortInfoRecord CapabilityMask=IsSM
netdisc query --sim fattree:8:2 PortCounters leaf03 port=2
netdisc query --sim fattree:8:2 0x15 leaf03 port=2
```

# SEE ALSO

*netdisc*(1), *netdisc-path*(1), *madfsm-codegen*(1), *saquery*(8),
*smpquery*(8), *perfquery*(8)
