/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the snapshot's reader and writer share. docs/reference/snapshot-format.md gives the layout, which
 * never changes within a version.
 */
#pragma once

#include "../graph/field.h"
#include "bytes.h"
#include "formats.h"

#include <zlib.h>

#define SNAPSHOT_MAGIC "\x89NDSNAP\n"

enum {
	SNAPSHOT_PLAIN = 1,     /* the version that holds the core alone */
	SNAPSHOT_SECTIONED = 2, /* the version in which the core is the first of its sections */
	SNAPSHOT_SIZE_OFFSET = 12,
	SNAPSHOT_NODE_NAME = 1 << 7, /* this bit stands beside those of a node's fields */
	SNAPSHOT_SAME_INFO =
		1 << 7, /* this bit stands beside the link: the PortInfo is the one stored last */

	/* The core holds these fields. All later ones are in sections. */
	SNAPSHOT_CORE_NODE_FIELDS = 0x7f,
	SNAPSHOT_CORE_PORT_FIELDS = 0xff,

	/* A reader of version 1 refuses later kinds of problem. */
	SNAPSHOT_LAST_PLAIN_PROBLEM = NETDISC_PROBLEM_SA_INCOMPLETE,
};

#define SNAPSHOT_CORE_SECTION "fabric"
#define SNAPSHOT_NODE_FIELD_SECTION "node-field"
#define SNAPSHOT_PORT_FIELD_SECTION "port-field"
#define SNAPSHOT_COUNTERS_SECTION "counters"
#define SNAPSHOT_TABLES_SECTION "tables"
#define SNAPSHOT_COUNTER_DETAILS_SECTION "counter-details"

/* A file holds these values as they are. */
_Static_assert(NODE_DESCRIPTION == 1 && NODE_VENDOR_ID == 2 && NODE_DEVICE_ID == 4 && NODE_SYSTEM_GUID == 8 &&
		       NODE_ENHANCED_PORT0 == 16 && NODE_INFO == 32 && NODE_SWITCH_INFO == 64,
	       "a node's details");
_Static_assert(PORT_GUID == 1 && PORT_LID == 2 && PORT_LMC == 4 && PORT_STATE == 8 && PORT_WIDTH == 16 &&
		       PORT_SPEED == 32 && PORT_INFO == 64 && PORT_MLNX_INFO == 128,
	       "a port's details");
_Static_assert(sizeof(struct madfsm_node_info) == 40 && sizeof(struct madfsm_switch_info) == 20 &&
		       sizeof(struct madfsm_port_info) == 64 &&
		       sizeof(struct madfsm_mlnx_ext_port_info) == 64,
	       "the attributes' sizes");

static inline uint32_t snapshot_checksum(const char *bytes, size_t size)
{
	return (uint32_t)crc32_z(0, (const Bytef *)bytes, size);
}

/* Writes a section's name and leaves room for its size. snapshot_end_section() takes the result. */
static inline size_t snapshot_begin_section(GString *out, const char *name)
{
	bytes_put_string(out, name);
	bytes_put64(out, 0);
	return out->len;
}

static inline void snapshot_end_section(GString *out, size_t start)
{
	bytes_patch64(out, start - sizeof(uint64_t), out->len - start);
}

static inline int snapshot_refuse(struct reader *reader, const char *why)
{
	return reader_fail(reader, "the snapshot is damaged: %s", why);
}

/* Writes a value that is known. */
FIELD_INLINE void snapshot_put_value(GString *out, const struct netdisc_field *field,
				     const struct netdisc_field_value *value)
{
	if (field_is_number(field))
		bytes_put_number(out, value->number, field->size);
	else
		bytes_put(out, value->bytes, value->size + (field->type == FIELD_TEXT));
}

/* Reads such a value into @owner, and returns false if it is impossible or cut short. */
FIELD_INLINE bool snapshot_take_value(struct bytes *in, const struct netdisc_field *field, void *owner)
{
	if (field_is_number(field))
		return field_set_number(field, owner, bytes_take_number(in, field->size)) && !in->overrun;

	struct span bytes = field->type == FIELD_TEXT ? span_of(bytes_take_string(in))
						      : bytes_take_span(in, field_get_size(field));
	if (in->overrun ||
	    !field_set(field, owner, &(struct netdisc_field_value){ 0, bytes.at, span_length(bytes) }))
		return false;
	if (field->type == FIELD_ATTRIBUTE)
		field_decode_later(field, owner);
	return true;
}

/* Writes a section for each later field that has a value which does not follow from the core. */
void snapshot_put_field_sections(GString *out, const struct netdisc_fabric *fabric);

void snapshot_put_counters(GString *out, const struct netdisc_counters *counters);
void snapshot_put_tables(GString *out, const struct netdisc_tables *tables);

/* These read the content of a section. @nodes are those of the core, in its order. */
int snapshot_read_node_field(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
int snapshot_read_port_field(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
int snapshot_read_counter_details(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
int snapshot_read_counters(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
int snapshot_read_tables(struct reader *reader, const GPtrArray *nodes, struct bytes *in);
