/* SPDX-License-Identifier: BSD-2-Clause */
/* Node name maps. */
#include "input.h"

#include <netdisc/format.h>

enum { MAX_NAME_BYTES = 1024, MAX_NAMES = 1 << 22, MAX_WARNINGS = 100 };

struct entry {
	uint64_t guid;
	char name[];
};

struct netdisc_names {
	GHashTable *entries;
	GPtrArray *warnings;
};

void netdisc_names_free(struct netdisc_names *names)
{
	if (!names)
		return;
	g_hash_table_unref(names->entries);
	g_ptr_array_unref(names->warnings);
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

	int r = parse_name(reader, line, &name);
	/* The first line for a GUID counts, as in the infiniband-diags tools. */
	if (r < 0 || g_hash_table_contains(entries, &guid))
		return r;
	if (g_hash_table_size(entries) == MAX_NAMES) {
		reader_explain(reader, "too large: the limit is %u names", MAX_NAMES);
		return -E2BIG;
	}

	struct entry *entry = g_malloc0(sizeof *entry + span_length(name) + 1);
	entry->guid = guid;
	memcpy(entry->name, name.at, span_length(name));
	g_hash_table_add(entries, entry);
	return 0;
}

/* A bad line is only a warning, unless there is no good one: then the file is hardly a name map. */
static int read_entries(struct reader *reader, struct span rest, struct netdisc_names *names)
{
	struct span line;

	while (reader_next_line(reader, &rest, &line)) {
		const int r =
			span_is_empty(line) || *line.at == '#' ? 0 : read_entry(reader, line, names->entries);

		if (r == -E2BIG)
			return r;
		if (r < 0 && names->warnings->len < MAX_WARNINGS)
			g_ptr_array_add(names->warnings, g_strdup(reader->error->message));
	}
	if (g_hash_table_size(names->entries) || !names->warnings->len)
		return 0;
	return madfsm_error_set(reader->error, -EBADMSG, "%s", (const char *)names->warnings->pdata[0]);
}

int netdisc_names_load(const char *path, struct netdisc_names **ret, struct madfsm_error *error)
{
	struct madfsm_error last = { "" };
	g_auto(Reader) reader = reader_make(input_get_name(path), &last);
	struct netdisc_names *names = g_new(struct netdisc_names, 1);
	g_autofree char *bytes = NULL, *copy = NULL;
	struct span input = { 0 };

	names->entries = g_hash_table_new_full(guid_hash, g_int64_equal, g_free, NULL);
	names->warnings = g_ptr_array_new_with_free_func(g_free);

	int r = input_read(&reader, path, &bytes, &input) ?: input_decode(&reader, &input, &copy);
	r = r ?: read_entries(&reader, input, names);
	if (r < 0) {
		netdisc_names_free(names);
		return madfsm_error_set(error, r, "%s", last.message);
	}
	*ret = names;
	return 0;
}

const char *netdisc_names_get_note(const struct netdisc_names *names, size_t index)
{
	return index < names->warnings->len ? names->warnings->pdata[index] : NULL;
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
