/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a fabric in the format that was asked for, and a diff as a picture. */
#include "../export/dot.h"
#include "formats.h"

static const struct {
	const char *name;
	void (*write)(const struct netdisc_fabric *fabric, FILE *stream);
} formats[] = {
	[NETDISC_FORMAT_TEXT] = { "text", text_write },
	[NETDISC_FORMAT_PORTS] = { "ports", ports_write },
	[NETDISC_FORMAT_JSON] = { "json", json_write },
	[NETDISC_FORMAT_SNAPSHOT] = { "snapshot", snapshot_write },
	[NETDISC_FORMAT_CACHE] = { "cache", cache_write },
	[NETDISC_FORMAT_DOT] = { "dot", dot_write_fabric },
};

struct content {
	const struct netdisc_fabric *fabric;
	enum netdisc_format format;
};

const char *netdisc_format_get_name(enum netdisc_format format)
{
	return (unsigned)format < G_N_ELEMENTS(formats) ? formats[format].name : NULL;
}

static int check_content(struct content content, struct madfsm_error *error)
{
	if (!netdisc_format_get_name(content.format))
		return madfsm_error_set(error, -EINVAL, "there is no format number %d", (int)content.format);
	return content.format == NETDISC_FORMAT_CACHE ? cache_check(content.fabric, error) : 0;
}

static void fill(FILE *stream, void *data)
{
	const struct content *content = data;

	flockfile(stream);
	formats[content->format].write(content->fabric, stream);
	funlockfile(stream);
}

int netdisc_fabric_write(const struct netdisc_fabric *fabric, enum netdisc_format format, FILE *stream,
			 struct madfsm_error *error)
{
	struct content content = { fabric, format };

	return check_content(content, error) ?: stream_fill(stream, fill, &content, error);
}

int netdisc_fabric_save(const struct netdisc_fabric *fabric, enum netdisc_format format, const char *path,
			struct madfsm_error *error)
{
	struct content content = { fabric, format };

	return check_content(content, error) ?: netdisc_file_replace(path, fill, &content, error);
}

static void fill_with_diff(FILE *stream, void *diff)
{
	dot_write_diff(diff, stream);
}

int netdisc_diff_write_dot(const struct netdisc_diff *diff, FILE *stream, struct madfsm_error *error)
{
	return stream_fill(stream, fill_with_diff, (void *)diff, error);
}
