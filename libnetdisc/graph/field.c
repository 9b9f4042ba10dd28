/* SPDX-License-Identifier: BSD-2-Clause */
/* Gets, sets and compares the value of any field. */
#include "field.h"

#include <errno.h>

enum { VALID_WIDTHS = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8 | 1 << 12 };

static uint32_t *get_known(const struct netdisc_field *field, const void *owner)
{
	return (void *)((char *)owner + field->known_offset);
}

/* A node's members are packed, so every access goes through memcpy(). */
static void *get_member(const struct netdisc_field *field, const void *owner)
{
	return (char *)owner + field->offset;
}

static void *get_bytes(const struct netdisc_field *field, const void *owner)
{
	void *bytes = get_member(field, owner);

	if (field->heap_size)
		memcpy(&bytes, bytes, sizeof bytes);
	return bytes;
}

static uint64_t load_number(const void *member, size_t size)
{
	uint16_t two;
	uint32_t four;
	uint64_t eight;

	if (size == sizeof(uint8_t))
		return *(const uint8_t *)member;
	if (size == sizeof two)
		return *(uint16_t *)memcpy(&two, member, sizeof two);
	if (size == sizeof four)
		return *(uint32_t *)memcpy(&four, member, sizeof four);
	return *(uint64_t *)memcpy(&eight, member, sizeof eight);
}

static void store_number(void *member, size_t size, uint64_t number)
{
	if (size == sizeof(uint8_t))
		*(uint8_t *)member = (uint8_t)number;
	else if (size == sizeof(uint16_t))
		memcpy(member, &(uint16_t){ (uint16_t)number }, sizeof(uint16_t));
	else if (size == sizeof(uint32_t))
		memcpy(member, &(uint32_t){ (uint32_t)number }, sizeof(uint32_t));
	else
		memcpy(member, &number, sizeof number);
}

bool field_get(const struct netdisc_field *field, const void *owner, struct netdisc_value *ret)
{
	if (!(*get_known(field, owner) & field->bit))
		return false;
	if (field_is_number(field)) {
		*ret = (struct netdisc_value){ load_number(get_member(field, owner), field->size) };
		return true;
	}

	const void *bytes = get_bytes(field, owner);
	*ret = (struct netdisc_value){ 0, bytes,
				       field->type == FIELD_TEXT ? strlen(bytes) : field_get_size(field) };
	return true;
}

static bool is_possible_number(const struct netdisc_field *field, uint64_t number)
{
	switch (field->type) {
	case FIELD_WORD:
		return number <= field->max && field->words[number];
	case FIELD_WIDTH:
		return number < 16 && VALID_WIDTHS >> number & 1;
	case FIELD_SPEED:
		return number <= UINT8_MAX && netdisc_speed_get_name((unsigned)number);
	default:
		return number <= field_get_max(field);
	}
}

static bool has_place(const struct netdisc_field *field, const void *owner)
{
	return !field->is_address || owner == port_get_base(owner);
}

static bool is_possible(const struct netdisc_field *field, const void *owner,
			const struct netdisc_value *value)
{
	if (!has_place(field, owner) || field_is_number(field) != !value->bytes)
		return false;
	if (field_is_number(field))
		return is_possible_number(field, value->number);
	if (field->type == FIELD_TEXT)
		return value->size < field_get_size(field) && !memchr(value->bytes, '\0', value->size);
	return value->size == field_get_size(field);
}

/* Keeps what depends on a member in step with it, and keeps keys and routes out of the attributes. */
static void follow_change(const struct netdisc_field *field, void *owner)
{
	if (field == &node_fields[NODE_DESCRIPTION_INDEX]) {
		node_update_name(owner);
	} else if (field == &node_fields[NODE_INFO_INDEX]) {
		struct netdisc_node *node = owner;

		madfsm_node_info_set_local_port_num(&node->info, 0);
		if (!node_is_switch(node))
			madfsm_node_info_set_port_guid(&node->info, 0);
	} else if (field == &port_fields[PORT_INFO_INDEX]) {
		struct netdisc_port *port = owner;

		madfsm_port_info_set_m_key(&port->info, 0);
		madfsm_port_info_set_local_port_num(&port->info, 0);
	}
}

void field_forget(const struct netdisc_field *field, void *owner)
{
	if (!(*get_known(field, owner) & field->bit))
		return;
	if (field->heap_size)
		g_free(get_bytes(field, owner));
	memset(get_member(field, owner), 0, field->size);
	*get_known(field, owner) &= ~field->bit;
	follow_change(field, owner);
}

bool field_set_number(const struct netdisc_field *field, void *owner, uint64_t number)
{
	if (!is_possible_number(field, number) || !has_place(field, owner)) {
		field_forget(field, owner);
		return false;
	}
	store_number(get_member(field, owner), field->size, number);
	*get_known(field, owner) |= field->bit;
	return true;
}

bool field_set(const struct netdisc_field *field, void *owner, const struct netdisc_value *value)
{
	if (field_is_number(field) && !value->bytes)
		return field_set_number(field, owner, value->number);
	if (!value->bytes || !is_possible(field, owner, value)) {
		field_forget(field, owner);
		return false;
	}
	if (field->heap_size && !(*get_known(field, owner) & field->bit))
		memcpy(get_member(field, owner), &(void *){ g_malloc(field->heap_size) }, sizeof(void *));

	/* The value may be the owner's own. */
	char *bytes = memmove(get_bytes(field, owner), value->bytes, value->size);
	if (field->type == FIELD_TEXT)
		memset(bytes + value->size, 0, field_get_size(field) - value->size);
	*get_known(field, owner) |= field->bit;
	follow_change(field, owner);
	return true;
}

void fields_decode(const struct netdisc_field *table, uint32_t bits, void *owner)
{
	FOR_EACH_FIELD(field, table, bits) {
		const struct netdisc_value value = field->decode(owner);

		field_set(field, owner, &value);
	}
}

static bool is_of_port(const struct netdisc_field *field)
{
	return field == &port_fields[MIN(__builtin_ctz(field->bit), N_PORT_FIELDS - 1)];
}

bool field_restore(const struct netdisc_field *field, void *owner, const struct netdisc_value *value)
{
	const uint32_t later = ~(field->bit - 1);

	if (!field_set(field, owner, value))
		return false;
	if (field->type == FIELD_ATTRIBUTE && is_of_port(field))
		fields_decode(port_fields, port_get_fields_held_by(field->bit) & later, owner);
	else if (field->type == FIELD_ATTRIBUTE)
		fields_decode(node_fields, node_get_fields_held_by(field->bit) & later, owner);
	return true;
}

void fields_copy(const struct netdisc_field *table, uint32_t bits, void *owner, const void *from)
{
	struct netdisc_value value;

	FOR_EACH_FIELD(field, table, bits)
		if (field_get(field, from, &value))
			field_set(field, owner, &value);
		else
			field_forget(field, owner);
}

void fields_unshare(const struct netdisc_field *table, uint32_t bits, void *copy)
{
	FOR_EACH_FIELD(field, table, bits) {
		void *bytes = g_memdup2(get_bytes(field, copy), field->heap_size);

		memcpy(get_member(field, copy), &bytes, sizeof bytes);
	}
}

/* NULL is a value that is not known. */
static bool values_equal(const struct netdisc_value *a, const struct netdisc_value *b)
{
	if (!a || !b)
		return a == b;
	if (!a->bytes || !b->bytes)
		return a->bytes == b->bytes && a->number == b->number;
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

bool field_equal(const struct netdisc_field *field, const void *a, const void *b)
{
	struct netdisc_value first, second;

	return values_equal(field_get(field, a, &first) ? &first : NULL,
			    field_get(field, b, &second) ? &second : NULL);
}

bool field_follows_from_source(const struct netdisc_field *field, const void *owner)
{
	struct netdisc_value own;

	if (!(*get_known(field, owner) & field->source))
		return !(*get_known(field, owner) & field->bit);

	const struct netdisc_value decoded = field->decode(owner);
	return field_get(field, owner, &own) ? values_equal(&own, &decoded)
					     : !is_possible(field, owner, &decoded);
}

/* ---- The public interface ---- */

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

bool netdisc_field_has_changed(const struct netdisc_field *field, const struct netdisc_value *before,
			       const struct netdisc_value *after)
{
	if (before && after && field->settle)
		return field->settle(before->number) != field->settle(after->number);
	if (before && after && field->type == FIELD_ATTRIBUTE)
		return false;
	return !values_equal(before, after);
}

int netdisc_node_get_field(const struct netdisc_node *node, const struct netdisc_field *field,
			   struct netdisc_value *ret)
{
	return is_of_port(field) ? -EINVAL : field_get(field, node, ret) ? 0 : -ENODATA;
}

int netdisc_port_get_field(const struct netdisc_port *port, const struct netdisc_field *field,
			   struct netdisc_value *ret)
{
	return !is_of_port(field) ? -EINVAL : field_get(field, port, ret) ? 0 : -ENODATA;
}

static int set_checked(const struct netdisc_field *field, void *owner, const struct netdisc_value *value)
{
	if (!value)
		field_forget(field, owner);
	else if (!is_possible(field, owner, value) || !field_restore(field, owner, value))
		return -EINVAL;
	return 0;
}

int netdisc_node_set_field(struct netdisc_node *node, const struct netdisc_field *field,
			   const struct netdisc_value *value)
{
	return is_of_port(field) ? -EINVAL : set_checked(field, node, value);
}

int netdisc_port_set_field(struct netdisc_port *port, const struct netdisc_field *field,
			   const struct netdisc_value *value)
{
	return is_of_port(field) ? set_checked(field, port, value) : -EINVAL;
}
