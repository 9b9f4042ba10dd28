madfsm-codegen(1)

# NAME

madfsm-codegen - make C accessors for InfiniBand attributes from XML

# SYNOPSIS

*madfsm-codegen* *--prefix* _NAME_ *header*|*source* _OUTPUT_ _SPEC.xml_...

# DESCRIPTION

Reads the attributes that each _SPEC.xml_ describes, and writes a C header or a C
source for them. An _OUTPUT_ of *-* is the standard output.

Each struct gets a type that holds its bytes, a getter and a setter for each
field, and a layout. With the layout, *<madfsm/layout.h>* finds, prints and parses
the fields by name. _NAME_\_layout_find() and _NAME_\_layout_at() give the layouts of
all the attributes, so give all the files of one prefix to one run.

The source does not include the header, so both can have any name. Compile it
as C or as C++20, with the flags of the pkg-config module *madfsm*. It uses only that
library's public API, so it keeps working with later releases. The output is yours, under the
licence of your XML.

The pkg-config variable *codegen* of *madfsm* is the path of this program.

# OPTIONS

*-p*, *--prefix* _NAME_
	Begin each name in C with _NAME_ and an underscore. _NAME_ must be in lower case.
	Names that begin with *madfsm_* or *netdisc_* are reserved for the libraries.

*--help*, *--version*
	Print a summary, or the version.

# THE LANGUAGE

A file holds one *<spec>* of *<enum>* and *<struct>* elements:

```
<spec>
  <enum name="fan" bits="2">
    <value name="slow" number="1" label="Slow"/>
    <value name="fast" number="2" label="Fast"/>
  </enum>
  <struct name="Sensors" bytes="4" class="0x0b" id="0x0050">
    <field name="Fan" at="0" bits="2" enum="fan"/>
    <reserved at="2" bits="14"/>
    <field name="Celsius" at="16" bits="8" count="2"/>
  </struct>
</spec>
```

Offsets and widths are in bits, counted from the top bit of the attribute's first
byte. The fields must cover their struct exactly and in order, and the struct must
fit in a MAD of its class. A *class* is a number,
or a name such as *smp*, *sa*, *perf* or *mlnx*. A field can also use an enum or a struct
of *<madfsm/wire.h>*, as in *enum="mtu"* or *struct="NodeDescription"*. If your
own files define the same name, your definition is used.

The page _attributes.md_ of netdisc's manual has all of the language, and a whole program.

# EXIT STATUS

*0*
	_OUTPUT_ was written.

*1*
	A spec is wrong, and the message gives its file and line; _OUTPUT_ is then
	untouched. The status is also 1 if a file could not be read or written.

*2*
	The command line is wrong.

# EXAMPLES

```
madfsm-codegen --prefix acme header acme-wire.h acme.xml
madfsm-codegen --prefix acme source acme-wire.c acme.xml
cc main.c acme-wire.c $(pkg-config --cflags --libs madfsm)
```

With the file above, that gives *struct acme_sensors*, *ACME_ATTR_SENSORS*,
*acme_sensors_get_celsius()*, *acme_sensors_layout()* and *ACME_FAN_FAST*.

# SEE ALSO

*netdisc-query*(1), which prints the bytes of any attribute by its number
