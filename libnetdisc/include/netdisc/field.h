/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lists the details of a node or port as named fields. With these a program can store a fabric and read it
 * back without knowing any single detail, so it also keeps those that later releases add. The fields leave
 * out a node's GUID, type, port count and mapped name, and a port's link.
 */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/* A field lasts as long as the library is loaded. */
struct netdisc_field;

/*
 * The value of a field, which is either a number or bytes. Bytes are untrusted text without its NUL, or an
 * attribute as it is on the wire. This struct will never gain a member.
 */
struct netdisc_field_value {
	uint64_t number;
	const void *bytes; /* NULL for a number */
	size_t size;
};

/* Fields are numbered from 0, and later releases add theirs at the end. An index past the end gives NULL. */
const struct netdisc_field *netdisc_node_field_at(size_t index);
const struct netdisc_field *netdisc_port_field_at(size_t index);

/*
 * Returns a static name such as "vendor_id". It has only lower-case letters, digits and '_', and never
 * changes.
 */
const char *netdisc_field_get_name(const struct netdisc_field *field);

/* Whether the values of the field are numbers, and not bytes. */
bool netdisc_field_is_number(const struct netdisc_field *field);

/*
 * Whether the change from @before to @after is worth keeping in a history. NULL stands for a value that is
 * not known. Values that change all the time do not count: the bytes of an attribute, which include error
 * counts, a node's uptime, and a down port's cycle between Polling and training.
 */
bool netdisc_field_has_lasting_change(const struct netdisc_field *field,
				      const struct netdisc_field_value *before,
				      const struct netdisc_field_value *after);

/*
 * These read a field. Its bytes belong to the node or port. They fail with -ENODATA if the value is not
 * known, and with -EINVAL if a node's field is asked of a port or the reverse. Of a switch's ports, only port
 * 0 has the GUID, LID and LMC.
 */
int netdisc_node_get_field(const struct netdisc_node *node, const struct netdisc_field *field,
			   struct netdisc_field_value *ret);
int netdisc_port_get_field(const struct netdisc_port *port, const struct netdisc_field *field,
			   struct netdisc_field_value *ret);

/*
 * These copy a value into a builder's node or port, or make it unknown if @value is NULL. They fail with
 * -EINVAL for a value that the field cannot have, and for an address on a switch's port other than 0.
 *
 * To restore a port, call netdisc_port_set_down() first if it is down, and then set the fields that were
 * stored, in their order. An attribute also sets the later fields that it holds, so a PortInfo that an
 * earlier release stored gives the physical state.
 */
int netdisc_node_set_field(struct netdisc_node *node, const struct netdisc_field *field,
			   const struct netdisc_field_value *value);
int netdisc_port_set_field(struct netdisc_port *port, const struct netdisc_field *field,
			   const struct netdisc_field_value *value);

MADFSM_END_DECLS
