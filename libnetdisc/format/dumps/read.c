/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Puts the lines of a dump together into tables.
 *
 * Most dumps leave out the LIDs that have no route. A missing line therefore means "no route" where the table
 * is intact, and "unknown" where it was cut short or interrupted.
 */
#include "read.h"

#include "../../tables/tables.h"
#include "line.h"
#include "match.h"

enum { MAX_BYTES_WITHOUT_ENTRY = 16 << 20, N_BLOCKS = N_UNICAST_LIDS / LIDS_PER_BLOCK };

enum mark { UNLISTED, LISTED, LOST };

/* The table that is being read. */
struct table {
	struct dump_line header;
	unsigned line_number;
	unsigned n_lids;     /* one more than the highest LID listed; the arrays are clean from here on */
	bool is_interrupted; /* since the last entry */
	uint8_t ports[N_UNICAST_LIDS], marks[N_UNICAST_LIDS];
};

struct failed_blocks {
	uint64_t guid;
	bool has_failed[N_BLOCKS];
};

struct dump {
	struct reader *reader;
	const struct netdisc_tables_load_options *options;
	struct netdisc_tables_builder *builder;
	struct dump_match match;
	unsigned highest_lid; /* of the fabric */

	unsigned n_tables;
	size_t bytes_without_entry;
	bool has_entry;
	unsigned prefixed_line; /* the first of a table that has other text before what may be an entry, or 0
				 */
	GHashTable *failures;   /* struct failed_blocks by GUID; 0 stands for the open or the next table */
	bool is_open;
	struct table table;
};

static unsigned find_highest_lid(const struct netdisc_fabric *fabric)
{
	unsigned highest = 0;

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port->lid <= MADFSM_MAX_UNICAST_LID)
				highest = MAX(highest, port->lid + (1U << port->lmc) - 1);
	return highest;
}

struct dump *dump_new(struct reader *reader, const struct netdisc_fabric *fabric,
		      const struct netdisc_tables_load_options *options)
{
	struct dump *dump = g_new0(struct dump, 1);

	dump->reader = reader;
	dump->options = options;
	dump->builder = netdisc_tables_builder_new();
	dump->match.fabric = fabric;
	dump->highest_lid = find_highest_lid(fabric);
	dump->failures = g_hash_table_new_full(guid_hash, g_int64_equal, NULL, g_free);
	memset(dump->table.ports, NETDISC_NO_ROUTE, sizeof dump->table.ports);
	return dump;
}

void dump_free(struct dump *dump)
{
	netdisc_tables_builder_free(dump->builder);
	dump_match_clear(&dump->match);
	g_hash_table_unref(dump->failures);
	g_free(dump);
}

/* ---- A table's end ---- */

static void lose_range(struct table *table, unsigned first, unsigned end)
{
	if (first >= end)
		return;
	memset(table->marks + first, LOST, end - first);
	table->n_lids = MAX(table->n_lids, end);
}

/* For a block that they could not read, dump_fts and ibroute print the entries of the block before it. */
static void lose_failed_blocks(struct dump *dump, uint64_t guid)
{
	const struct failed_blocks *failed = g_hash_table_lookup(dump->failures, &guid);

	for (unsigned block = 0; failed && block < N_BLOCKS; block++)
		if (failed->has_failed[block])
			lose_range(&dump->table, block * LIDS_PER_BLOCK, (block + 1) * LIDS_PER_BLOCK);
	g_hash_table_remove(dump->failures, &guid);
}

/* Marks what the table does not tell, and returns its top, or -1 if that is not known. */
static int settle_table(struct dump *dump, bool has_end)
{
	struct table *table = &dump->table;
	const struct dump_line *header = &table->header;
	const unsigned n_listed = table->n_lids;

	lose_failed_blocks(dump, header->guid);
	lose_failed_blocks(dump, 0);
	if (header->last_lid < 0)
		return n_listed > dump->highest_lid ? (int)n_listed - 1 : -1;

	const unsigned last = (unsigned)header->last_lid;
	lose_range(table, 0, header->first_lid);
	if (!has_end || table->is_interrupted)
		lose_range(table, n_listed, last + 1);
	/* dump_fts and ibroute do not read the last block if the top is its first LID. */
	if (header->is_by_diags && last && last % LIDS_PER_BLOCK == 0 && table->marks[last] == UNLISTED)
		lose_range(table, last, last + 1);
	table->n_lids = MAX(table->n_lids, last + 1);
	return header->first_lid ? -1 : header->last_lid;
}

static bool is_known(const struct dump *dump, unsigned lid)
{
	return dump->table.marks[lid] != LOST && !dump->match.is_moved[lid];
}

/* A loop over LIDs with ibroute can dump one switch twice, which does no harm if the tables agree. */
static int compare_with_earlier(struct dump *dump, const struct table_row *earlier)
{
	const struct table *table = &dump->table;

	for (unsigned lid = 1; lid < table->n_lids; lid++) {
		const int port = table_row_get_port(earlier, lid);

		if (port < 0 || !is_known(dump, lid) || port == table->ports[lid])
			continue;
		dump->reader->line = table->line_number;
		dump->reader->unterminated = false;
		return reader_fail(dump->reader,
				   "a second table of switch " GUID_FORMAT
				   " differs from the first at LID %u; were two dumps joined?",
				   earlier->guid, lid);
	}
	return 0;
}

/* A dump of some LIDs only, or from before the table grew, says nothing about the LIDs after it. */
static bool falls_short(const struct netdisc_node *node, int top)
{
	const struct madfsm_switch_info *info = netdisc_node_get_switch_info(node);

	return info && top < MIN(madfsm_switch_info_get_linear_fdb_top(info), MADFSM_MAX_UNICAST_LID);
}

static int store_table(struct dump *dump, int top)
{
	const struct table *table = &dump->table;
	const uint64_t guid = table->header.guid;
	const struct table_row *earlier = tables_builder_find_row(dump->builder, guid);
	const struct netdisc_node *node = dump_match_switch(&dump->match, guid);

	if (!node || !dump_match_switch_lid(&dump->match, node, table->ports, table->n_lids))
		return 0;

	int r = earlier ? compare_with_earlier(dump, earlier)
			: netdisc_tables_builder_add_switch(dump->builder, guid,
							    falls_short(node, top) ? -1 : top);
	for (unsigned first = 0, end; r == 0 && first < table->n_lids; first = end + 1) {
		for (end = first; end < table->n_lids && is_known(dump, end); end++)
			;
		r = netdisc_tables_builder_set_ports(dump->builder, guid, first, table->ports + first,
						     end - first);
	}
	return r;
}

static int close_table(struct dump *dump, bool has_end)
{
	const struct netdisc_tables_load_options *options = dump->options;
	struct table *table = &dump->table;

	if (!dump->is_open)
		return 0;

	const int r = store_table(dump, settle_table(dump, has_end));
	memset(table->ports, NETDISC_NO_ROUTE, table->n_lids);
	memset(table->marks, UNLISTED, table->n_lids);
	dump->is_open = false;
	if (r == 0 && options->progress && !options->progress(dump->n_tables, options->data)) {
		reader_explain(dump->reader, "the reading was cancelled");
		return -ECANCELED;
	}
	return r;
}

/* ---- Lines ---- */

static int open_table(struct dump *dump, const struct dump_line *header)
{
	struct table *table = &dump->table;
	const int r = close_table(dump, false);

	if (r < 0)
		return r;
	if (dump->n_tables++ == MADFSM_MAX_UNICAST_LID) {
		reader_explain(dump->reader, "too many tables: the limit is %u", MADFSM_MAX_UNICAST_LID);
		return -E2BIG;
	}
	table->header = *header;
	table->line_number = dump->reader->line;
	table->n_lids = 0;
	table->is_interrupted = false;
	dump->is_open = true;
	return 0;
}

static int add_entry(struct dump *dump, const struct dump_line *entry)
{
	struct table *table = &dump->table;
	const unsigned lid = entry->lid;

	if (lid + 1 == table->n_lids && table->ports[lid] == entry->port)
		return 0;
	/* A LID that comes again shows that the tool lost its place, or that the next header is missing. */
	if (table->marks[lid] == LISTED)
		return close_table(dump, false);
	if (table->is_interrupted)
		lose_range(table, table->n_lids, lid);
	table->is_interrupted = false;
	table->ports[lid] = (uint8_t)entry->port;
	table->marks[lid] = LISTED;
	table->n_lids = MAX(table->n_lids, lid + 1);
	dump->bytes_without_entry = 0;
	dump->has_entry = true;

	const bool may_name_owner = table->header.last_lid >= 0 && !dump->match.has_owner[lid];
	const uint64_t owner = may_name_owner ? dump_line_get_port_guid(entry) : 0;
	if (owner)
		dump_match_port_lid(&dump->match, lid, owner);
	return 0;
}

static void note_failed_block(struct dump *dump, const struct dump_line *line)
{
	struct failed_blocks *failed = g_hash_table_lookup(dump->failures, &line->guid);

	if (line->block >= N_BLOCKS ||
	    (line->guid && !netdisc_fabric_find_node(dump->match.fabric, line->guid)))
		return;
	if (!failed) {
		failed = g_new0(struct failed_blocks, 1);
		failed->guid = line->guid;
		g_hash_table_insert(dump->failures, &failed->guid, failed);
	}
	failed->has_failed[line->block] = true;
}

/* The tools write a port with three digits, so a shorter one at the very end of the file was cut. */
static bool is_cut_off(const struct dump_line *line)
{
	const char *end = line->text.end;

	if (line->kind != DUMP_LINE_ENTRY)
		return line->kind == DUMP_LINE_BAD_ENTRY || line->kind == DUMP_LINE_BAD_HEADER;
	return span_is_empty(line->remark) && !(g_ascii_isalnum(end[-3]) && g_ascii_isalnum(end[-2]));
}

static int read_line(struct dump *dump, const struct dump_line *line)
{
	if (dump->reader->unterminated && is_cut_off(line))
		return 0;
	switch (line->kind) {
	case DUMP_LINE_ENTRY:
		return dump->is_open ? add_entry(dump, line) : 0;
	case DUMP_LINE_HEADER:
		return open_table(dump, line);
	case DUMP_LINE_END:
	case DUMP_LINE_OTHER_TABLE:
		return close_table(dump, line->kind == DUMP_LINE_END);
	case DUMP_LINE_FAILED_BLOCK:
		note_failed_block(dump, line);
		dump->table.is_interrupted = true;
		break;
	case DUMP_LINE_FOREIGN:
		if (dump->is_open && !dump->prefixed_line && dump_line_hides_entry(line))
			dump->prefixed_line = dump->reader->line;
		dump->table.is_interrupted = true;
		break;
	case DUMP_LINE_BAD_HEADER:
		return reader_fail(dump->reader, "this header lacks its LIDs or its switch's GUID: '%.*s'",
				   SPAN_EXCERPT(line->text));
	case DUMP_LINE_BAD_ENTRY:
		if (dump->is_open)
			return reader_fail(
				dump->reader,
				"expected a LID up to 0xbfff and a port up to 255, as in '0x001e 006', but found '%.*s'",
				SPAN_EXCERPT(line->text));
		break;
	case DUMP_LINE_NOTHING:
		break;
	}
	return 0;
}

static int refuse_long_line(struct dump *dump)
{
	reader_explain(dump->reader, "this is no dump of forwarding tables: the line is longer than %u KiB",
		       DUMP_MAX_LINE_BYTES >> 10);
	return -E2BIG;
}

static int read_lines(struct dump *dump, struct span text)
{
	int r = 0;

	while (r == 0 && !span_is_empty(text)) {
		const char *start = text.at;
		struct dump_line line;

		dump_line_take(&text, &line);
		dump->reader->line++;
		if (span_length(line.text) > DUMP_MAX_LINE_BYTES)
			return refuse_long_line(dump);
		dump->bytes_without_entry += (size_t)(text.at - start);
		if (dump->bytes_without_entry > MAX_BYTES_WITHOUT_ENTRY) {
			reader_explain(dump->reader,
				       "%u MiB have gone by without an entry of a unicast table",
				       MAX_BYTES_WITHOUT_ENTRY >> 20);
			return -E2BIG;
		}
		r = read_line(dump, &line);
	}
	return r;
}

int dump_take_lines(struct dump *dump, struct span *text)
{
	const char *newline = memrchr(text->at, '\n', span_length(*text));
	const struct span lines = { text->at, newline ? newline + 1 : text->at };
	const int r = read_lines(dump, lines);

	text->at = lines.end;
	if (r < 0 || span_length(*text) <= DUMP_MAX_LINE_BYTES)
		return r;
	dump->reader->line++;
	return refuse_long_line(dump);
}

int dump_finish(struct dump *dump, struct span rest, struct netdisc_tables **ret)
{
	struct reader *reader = dump->reader;
	int r = dump_take_lines(dump, &rest);

	reader->unterminated = true;
	r = r ?: read_lines(dump, rest) ?: close_table(dump, false);
	if (r < 0)
		return r;

	const bool is_empty = !reader->line;
	reader->line = 0;
	if (is_empty)
		return reader_fail(reader, "the file is empty; did the command that wrote it fail?");
	if (!dump->n_tables)
		return reader_fail(reader,
				   "found no unicast forwarding table: expected the output of dump_fts or "
				   "ibroute, opensm-lfts.dump, or a .fdbs file");
	if (!dump->has_entry && dump->prefixed_line) {
		reader->line = dump->prefixed_line;
		reader->unterminated = false;
		return reader_fail(reader,
				   "the entries do not begin with their LID; remove what stands before it, "
				   "such as a host's name or a time");
	}
	r = dump_match_judge(&dump->match, reader);
	if (r == 0)
		*ret = netdisc_tables_builder_finish(g_steal_pointer(&dump->builder));
	return r;
}
