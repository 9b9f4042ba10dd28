/* SPDX-License-Identifier: BSD-2-Clause */
/* Node name maps. */
#include "input.h"

#include <netdisc/format.h>

enum { MAX_NAME_BYTES = 1024 };

struct entry {
	uint64_t guid;
	char name[];
};

struct netdisc_names {
	GHashTable *entries;
};

void netdisc_names_free(struct netdisc_names *names)
{
	if (!names)
		return;
	g_hash_table_unref(names->entries);
	g_free(names);
}

static int parse_name(struct reader *reader, struct span rest, struct span *ret)
{
	span_skip_blanks(&rest);
	if (span_starts_with(rest, "\"")) {
		if (!span_take_between(&rest, '"', '"', ret))
			return reader_fail(reader, "the name lacks its closing quote");
	} else {
		/* Blanks before a comment stay in the name, as in the infiniband-diags tools. */
		*ret = (struct span){ rest.at, memchr(rest.at, '#', span_length(rest)) ?: rest.end };
	}
	if (span_is_empty(*ret))
		return reader_fail(reader, "the GUID has no name; a line is 0xGUID \"name\"");
	if (span_length(*ret) > MAX_NAME_BYTES)
		return reader_fail(reader, "the name is longer than %u bytes", MAX_NAME_BYTES);
	return 0;
}

static int read_entry(struct reader *reader, struct span line, GHashTable *entries)
{
	struct span word = span_take_word(&line), name;
	bool is_bare_hex = span_length(word) == 2 * sizeof(uint64_t);
	uint64_t guid;

	if (!span_to_number(word, is_bare_hex ? 16 : 0, UINT64_MAX, &guid))
		return reader_fail(reader, "'%.*s' is no GUID; a line is 0xGUID \"name\"",
				   SPAN_EXCERPT(word));

	int r = parse_name(reader, line, &name) ?: reader_check_limits(reader, 0, g_hash_table_size(entries));
	/* The first line for a GUID counts, as in the infiniband-diags tools. */
	if (r < 0 || g_hash_table_contains(entries, &guid))
		return r;

	struct entry *entry = g_malloc0(sizeof *entry + span_length(name) + 1);
	entry->guid = guid;
	memcpy(entry->name, name.at, span_length(name));
	g_hash_table_add(entries, entry);
	return 0;
}

int netdisc_names_load(const char *path, struct netdisc_names **ret, struct madfsm_error *error)
{
	g_auto(Reader) reader = reader_make(input_get_name(path), error);
	g_autoptr(GHashTable) entries = g_hash_table_new_full(guid_hash, g_int64_equal, g_free, NULL);
	g_autofree char *bytes = NULL, *copy = NULL;
	struct span rest = { 0 }, line;
	int r = input_read(&reader, path, &bytes, &rest) ?: input_decode(&reader, &rest, &copy);

	while (!r && reader_next_line(&reader, &rest, &line))
		if (!span_is_empty(line) && *line.at != '#')
			r = read_entry(&reader, line, entries);
	if (r < 0)
		return r;
	*ret = g_new(struct netdisc_names, 1);
	(*ret)->entries = g_steal_pointer(&entries);
	return 0;
}

struct netdisc_fabric *netdisc_names_apply(const struct netdisc_names *names,
					   const struct netdisc_fabric *fabric)
{
	struct netdisc_builder *builder = NULL;

	FOR_EACH_NODE(node, fabric) {
		const struct entry *entry = g_hash_table_lookup(names->entries, &node->guid);

		if (!entry)
			continue;
		builder = builder ?: netdisc_builder_new(fabric);
		netdisc_node_set_name(netdisc_builder_edit_node(builder, node->guid), entry->name);
	}
	return builder ? netdisc_builder_finish(builder) : netdisc_fabric_ref(fabric);
}
