/* SPDX-License-Identifier: BSD-2-Clause */
/* The public interface to the field table. */
#include "field.h"

#include <errno.h>

const struct netdisc_field *netdisc_node_field_at(size_t index)
{
	return index < N_NODE_FIELDS ? &node_fields[index] : NULL;
}

const struct netdisc_field *netdisc_port_field_at(size_t index)
{
	return index < N_PORT_FIELDS ? &port_fields[index] : NULL;
}

const char *netdisc_field_get_name(const struct netdisc_field *field)
{
	return field->stored_as ?: field->key;
}

bool netdisc_field_is_number(const struct netdisc_field *field)
{
	return field_is_number(field);
}

bool netdisc_field_has_lasting_change(const struct netdisc_field *field,
				      const struct netdisc_field_value *before,
				      const struct netdisc_field_value *after)
{
	if (before && after && field->settle)
		return field->settle(before->number) != field->settle(after->number);
	if (before && after && (field->type == FIELD_ATTRIBUTE || field->is_momentary))
		return false;
	return !field_values_equal(before, after);
}

int netdisc_node_get_field(const struct netdisc_node *node, const struct netdisc_field *field,
			   struct netdisc_field_value *ret)
{
	return field->is_of_port ? -EINVAL : field_get(field, node, ret) ? 0 : -ENODATA;
}

int netdisc_port_get_field(const struct netdisc_port *port, const struct netdisc_field *field,
			   struct netdisc_field_value *ret)
{
	return !field->is_of_port ? -EINVAL : field_get(field, port, ret) ? 0 : -ENODATA;
}

static int set_checked(const struct netdisc_field *field, void *owner,
		       const struct netdisc_field_value *value)
{
	if (!value) {
		field_forget(field, owner);
		return 0;
	}
	if (!field_is_possible(field, owner, value))
		return -EINVAL;
	field_set(field, owner, value);
	if (field->type == FIELD_ATTRIBUTE)
		field_decode_later(field, owner);
	return 0;
}

int netdisc_node_set_field(struct netdisc_node *node, const struct netdisc_field *field,
			   const struct netdisc_field_value *value)
{
	return field->is_of_port ? -EINVAL : set_checked(field, node, value);
}

int netdisc_port_set_field(struct netdisc_port *port, const struct netdisc_field *field,
			   const struct netdisc_field_value *value)
{
	return field->is_of_port ? set_checked(field, port, value) : -EINVAL;
}
