/* SPDX-License-Identifier: BSD-2-Clause */
/* The registry of formats. A new format is a row here, with its reader and its writer. */
#include "formats.h"

#include "../export/dot.h"
#include "../export/lists.h"

/* An input is of the first format that recognises it, so those with the surest signs come first. */
static const struct format formats[] = {
	{ NETDISC_FORMAT_SNAPSHOT, "snapshot", snapshot_recognise, snapshot_read,
	  .write_survey = snapshot_write, .is_binary = true },
	{ NETDISC_FORMAT_CACHE, "cache", cache_recognise, cache_read, cache_write, cache_check,
	  .is_binary = true },
	{ .name = "db_csv", db_csv_recognise, db_csv_read },
	{ .name = "net_dump", net_dump_recognise, net_dump_read },
	{ .name = "lst", lst_recognise, lst_read },
	{ NETDISC_FORMAT_JSON, "json", json_recognise, json_read, json_write },
	{ NETDISC_FORMAT_TEXT, "text", text_recognise, text_read, text_write },
	{ NETDISC_FORMAT_PORTS, "ports", ports_recognise, ports_read, ports_write },
	{ .name = "iblinkinfo", linkinfo_recognise, linkinfo_read },
	{ NETDISC_FORMAT_DOT, "dot", .write = dot_write_fabric },
	{ NETDISC_FORMAT_DOT_PROBLEMS, "dot-problems", .write = dot_write_problems },
	{ NETDISC_FORMAT_CSV, "csv", .write = cable_list_write },
	{ NETDISC_FORMAT_SLURM, "slurm", .write = slurm_write, .check = scheduler_check },
	{ NETDISC_FORMAT_SLURM_YAML, "slurm-yaml", .write = slurm_yaml_write, .check = scheduler_check },
	{ NETDISC_FORMAT_KUBERNETES, "kubernetes", .write = kubernetes_write, .check = scheduler_check },
};

const struct format *format_get(enum netdisc_format number)
{
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if ((formats[i].write || formats[i].write_survey) && formats[i].number == number)
			return &formats[i];
	return NULL;
}

const struct format *format_recognise(struct span input, bool is_binary)
{
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (formats[i].read && formats[i].is_binary == is_binary && formats[i].recognise(input))
			return &formats[i];
	return NULL;
}

const char *netdisc_format_get_name(enum netdisc_format format)
{
	const struct format *found = format_get(format);

	return found ? found->name : NULL;
}

int netdisc_format_from_path(const char *path)
{
	static const struct {
		const char *ending;
		int result;
	} endings[] = {
		{ ".json", NETDISC_FORMAT_JSON },
		{ ".snap", NETDISC_FORMAT_SNAPSHOT },
		{ ".snapshot", NETDISC_FORMAT_SNAPSHOT },
		{ ".cache", NETDISC_FORMAT_CACHE },
		{ ".dot", NETDISC_FORMAT_DOT },
		{ ".ports", NETDISC_FORMAT_PORTS },
		{ ".csv", NETDISC_FORMAT_CSV },
		{ ".svg", -ENOTSUP },
		{ ".png", -ENOTSUP },
		{ ".pdf", -ENOTSUP },
	};
	const char *ending = strrchr(path, '.') ?: "";

	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		if (!g_ascii_strcasecmp(ending, endings[i].ending))
			return endings[i].result;
	return NETDISC_FORMAT_TEXT;
}
