/* SPDX-License-Identifier: BSD-2-Clause */
/* Feeds a dump to its reader. A dump takes up to 80 times the room of its tables, so it is not held whole. */
#include "../input.h"
#include "read.h"

#include <stdio.h>

enum { PIECE_BYTES = 2 * DUMP_MAX_LINE_BYTES };

struct source {
	struct reader *reader;
	FILE *file;
	char *buffer;     /* of PIECE_BYTES */
	struct span text; /* what is unread in it */
};

static int fail_to_read(struct reader *reader)
{
	const int code = errno;

	reader->line = 0;
	reader_explain(reader, "cannot read it: %s", g_strerror(code));
	return -code;
}

static int refill(struct source *source)
{
	size_t size = span_length(source->text);

	memmove(source->buffer, source->text.at, size);
	size += fread(source->buffer + size, 1, PIECE_BYTES - size, source->file);
	source->text = (struct span){ source->buffer, source->buffer + size };
	return ferror(source->file) ? fail_to_read(source->reader) : 0;
}

static int read_whole(struct reader *reader, struct dump *dump, struct span input,
		      struct netdisc_tables **ret)
{
	g_autofree char *copy = NULL;

	return input_decode(reader, &input, &copy) ?: dump_finish(dump, input, ret);
}

/* Text that must be converted, such as UTF-16, is converted at once. */
static int gather_and_read(struct source *source, struct dump *dump, struct netdisc_tables **ret)
{
	g_autoptr(GString) whole = g_string_new(NULL);

	while (!span_is_empty(source->text)) {
		g_string_append_len(whole, source->text.at, (gssize)span_length(source->text));
		source->text.at = source->text.end;

		const int r = input_check_size(source->reader, whole->len) ?: refill(source);
		if (r < 0)
			return r;
	}
	return read_whole(source->reader, dump, (struct span){ whole->str, whole->str + whole->len }, ret);
}

static int read_in_pieces(struct source *source, struct dump *dump, struct netdisc_tables **ret)
{
	g_autofree char *converted = NULL;
	int r = refill(source);
	struct span start = source->text;

	r = r ?: input_decode(source->reader, &start, &converted);
	if (r < 0)
		return r;
	if (converted)
		return gather_and_read(source, dump, ret);

	source->text = start;
	while (r == 0 && !feof(source->file))
		r = dump_take_lines(dump, &source->text) ?: refill(source);
	return r ?: dump_finish(dump, source->text, ret);
}

int netdisc_tables_load(const char *path, const struct netdisc_fabric *fabric,
			const struct netdisc_tables_load_options *options, struct netdisc_tables **ret,
			struct madfsm_error *error)
{
	static const struct netdisc_tables_load_options defaults;
	g_auto(Reader) reader = reader_make(input_get_name(path), error);

	if (options && !RESERVED_IS_ZERO(options))
		return madfsm_error_set(error, -EINVAL, "the reserved members of the options must be zero");

	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	if (!file)
		return fail_to_read(&reader);

	g_autoptr(Dump) dump = dump_new(&reader, fabric, options ?: &defaults);
	g_autofree char *buffer = g_malloc(PIECE_BYTES);
	const int r =
		read_in_pieces(&(struct source){ &reader, file, buffer, { buffer, buffer } }, dump, ret);

	if (file != stdin)
		fclose(file);
	return r;
}

int netdisc_tables_parse(const void *bytes, size_t size, const char *name,
			 const struct netdisc_fabric *fabric, struct netdisc_tables **ret,
			 struct madfsm_error *error)
{
	static const struct netdisc_tables_load_options defaults;
	g_auto(Reader) reader = reader_make(name ?: "input", error);
	g_autoptr(Dump) dump = dump_new(&reader, fabric, &defaults);
	const char *start = size ? bytes : "";

	return read_whole(&reader, dump, (struct span){ start, start + size }, ret);
}
