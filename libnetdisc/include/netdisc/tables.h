/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The switches' linear forwarding tables, which give the port by which a packet for a LID leaves.
 *
 * A set of tables is immutable and reference-counted, so any thread may read it. It stands beside a fabric,
 * and knows a switch by its node GUID. An entry that was not read is unknown, which is not "no route".
 * Wherever a function takes a set of tables, NULL stands for an empty one.
 */
#pragma once

#include <netdisc/fabric.h>

#include <stdio.h>

MADFSM_BEGIN_DECLS

struct netdisc_tables;
struct netdisc_tables_builder;

/* The entry of a LID whose packets the switch discards. */
enum { NETDISC_NO_ROUTE = 255 };

/* Returns @tables, which may be NULL, with one more reference. */
struct netdisc_tables *netdisc_tables_ref(const struct netdisc_tables *tables);
void netdisc_tables_unref(struct netdisc_tables *tables);

/* Switches are numbered from 0 in the order of their GUIDs. An index past the end gives 0. */
size_t netdisc_tables_count_switches(const struct netdisc_tables *tables);
uint64_t netdisc_tables_get_guid(const struct netdisc_tables *tables, size_t index);

/* Returns the switch's LinearFDBTop, above which no LID has a route, or -ENODATA if that is not known. */
int netdisc_tables_get_top(const struct netdisc_tables *tables, uint64_t guid);

/*
 * Returns the entry for @lid as the switch holds it: a port number, NETDISC_NO_ROUTE, or -ENODATA if it is
 * not known. Port 0 is the switch itself. The number may also be that of a port that the switch does not
 * have, and then there is no route.
 */
int netdisc_tables_get_port(const struct netdisc_tables *tables, uint64_t guid, unsigned lid);

/* Whether every entry of the switch is known. */
bool netdisc_tables_is_complete(const struct netdisc_tables *tables, uint64_t guid);

/* ---- Files: the dumps of dump_fts, ibroute, OpenSM and ibdiagnet ---- */

/* Members left zero take their defaults. */
struct netdisc_tables_load_options {
	/*
	 * This is called with `data` after each switch's table. If it returns false, reading ends with
	 * -ECANCELED.
	 */
	bool (*progress)(size_t n_tables, void *data);
	void *data;
	uint64_t reserved[4];
};

/*
 * Reads the tables of @fabric's switches from @path, or from standard input if that is "-". The file is read
 * piece by piece, and may be larger than memory. @options may be NULL. The caller unreferences *@ret.
 *
 * A table that was cut short is unknown from there on. If the dump shows that a switch or a LID had another
 * address than it has in @fabric, its entries are unknown too. Fails with the error of opening or reading, or
 * with
 *
 *   -EBADMSG  the file is not a dump, or has a line that makes no sense
 *   -EXDEV    the file belongs to another fabric
 *   -E2BIG    the file has a line of over 64 KiB, 16 MiB in a row without a unicast entry, or over 49,151
 *             tables
 *   -EINVAL   `reserved` is not zero
 */
int netdisc_tables_load(const char *path, const struct netdisc_fabric *fabric,
			const struct netdisc_tables_load_options *options, struct netdisc_tables **ret,
			struct madfsm_error *error);

/* Like netdisc_tables_load(), from memory. @name is what messages call the input, and may be NULL. */
int netdisc_tables_parse(const void *bytes, size_t size, const char *name,
			 const struct netdisc_fabric *fabric, struct netdisc_tables **ret,
			 struct madfsm_error *error);

/*
 * Writes tables in the format of dump_fts, which OpenSM's file engine loads, and flushes @stream. @switches
 * lists the GUIDs of the switches to write, or is NULL for all. A switch that @tables or @fabric lacks is
 * skipped. Each run of unknown entries is one line that begins with "Unknown lids". Fails with the error of
 * the write.
 */
int netdisc_tables_write(const struct netdisc_tables *tables, const struct netdisc_fabric *fabric,
			 const uint64_t *switches, size_t n_switches, FILE *stream,
			 struct madfsm_error *error);

/* ---- Building ---- */

/* Returns an empty builder, which the caller either frees or finishes. */
struct netdisc_tables_builder *netdisc_tables_builder_new(void);
void netdisc_tables_builder_free(struct netdisc_tables_builder *builder);

/*
 * Adds a switch whose LinearFDBTop is @top. Its entries up to that LID are unknown until they are set. If the
 * top is not known, pass a negative @top, and every entry is unknown until it is set.
 *
 * Fails with -EEXIST if the switch was added before, with -EINVAL if @guid is 0 or @top is above the unicast
 * LIDs, and with -E2BIG if there would be more switches than a subnet has LIDs.
 */
int netdisc_tables_builder_add_switch(struct netdisc_tables_builder *builder, uint64_t guid, int top);

/*
 * Copies the entries of @n_lids LIDs from @first_lid on. Entries above the switch's top, or above the unicast
 * LIDs, are ignored. Fails with -ENOENT if the switch was not added.
 */
int netdisc_tables_builder_set_ports(struct netdisc_tables_builder *builder, uint64_t guid,
				     unsigned first_lid, const uint8_t *ports, size_t n_lids);

/* Frees @builder and returns its tables, which the caller unreferences. */
struct netdisc_tables *netdisc_tables_builder_finish(struct netdisc_tables_builder *builder);

MADFSM_END_DECLS
