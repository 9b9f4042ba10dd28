/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells the formats apart by their content. */
#include "formats.h"
#include "input.h"
#include "json.h"

#include <netdisc/counters.h>
#include <netdisc/tables.h>

static int refuse_unrecognised(struct reader *reader, struct span input)
{
	static const char json_mark[] = "\"" JSON_FORMAT_NAME "\"";
	struct span line = { 0 };

	if (memmem(input.at, span_length(input), json_mark, strlen(json_mark)))
		return reader_fail(reader,
				   "the JSON must begin with the fabric's '{'; remove what stands before it");
	while (span_is_empty(line) && !span_is_empty(input))
		line = span_take_line(&input);
	if (span_is_empty(line))
		return reader_fail(reader, "the file is empty; did the command that wrote it fail?");
	if (span_take(&line, "graph ") || span_take(&line, "digraph ") || span_take(&line, "strict "))
		return reader_fail(reader, "DOT is a picture, and cannot be read back; "
					   "save the fabric as a snapshot, JSON or text instead");
	return reader_fail(reader,
			   "found no node: the file was cut short, or is not a snapshot, netdisc's JSON, "
			   "ibnetdiscover's topology text, --ports report or cache, iblinkinfo's output, "
			   "or ibdiagnet's .db_csv, .lst or .net_dump");
}

static int read_any(struct reader *reader, struct span input)
{
	const struct format *format = format_recognise(input, true);
	g_autofree char *copy = NULL;

	if (format)
		return format->read(reader, input);

	int r = input_decode(reader, &input, &copy);
	if (r < 0)
		return r;
	format = format_recognise(input, false);
	return format ? format->read(reader, input) : refuse_unrecognised(reader, input);
}

int netdisc_survey_parse(const void *bytes, size_t size, const char *name, struct netdisc_survey *ret,
			 struct madfsm_error *error)
{
	g_auto(Reader) reader = reader_make(name ?: "input", error);
	const char *start = size ? bytes : "";
	int r = input_check_size(&reader, size) ?: read_any(&reader, (struct span){ start, start + size });

	if (r < 0)
		return r;
	*ret = (struct netdisc_survey){
		.fabric = netdisc_builder_finish(g_steal_pointer(&reader.builder)),
		.tables = g_steal_pointer(&reader.tables),
		.counters = g_steal_pointer(&reader.counters),
	};
	return 0;
}

int netdisc_survey_load(const char *path, struct netdisc_survey *ret, struct madfsm_error *error)
{
	g_auto(Reader) reader = reader_make(input_get_name(path), error);
	g_autofree char *bytes = NULL;
	struct span input = { 0 };
	int r = input_read(&reader, path, &bytes, &input);

	return r < 0 ? r : netdisc_survey_parse(input.at, span_length(input), reader.name, ret, error);
}

void netdisc_survey_clear(struct netdisc_survey *survey)
{
	if (!survey)
		return;
	netdisc_fabric_unref(survey->fabric);
	netdisc_tables_unref(survey->tables);
	netdisc_counters_unref(survey->counters);
	*survey = (struct netdisc_survey){ 0 };
}

static int keep_fabric(struct netdisc_survey *survey, struct netdisc_fabric **ret)
{
	*ret = g_steal_pointer(&survey->fabric);
	netdisc_survey_clear(survey);
	return 0;
}

int netdisc_fabric_parse(const void *bytes, size_t size, const char *name, struct netdisc_fabric **ret,
			 struct madfsm_error *error)
{
	struct netdisc_survey survey = { 0 };

	return netdisc_survey_parse(bytes, size, name, &survey, error) ?: keep_fabric(&survey, ret);
}

int netdisc_fabric_load(const char *path, struct netdisc_fabric **ret, struct madfsm_error *error)
{
	struct netdisc_survey survey = { 0 };

	return netdisc_survey_load(path, &survey, error) ?: keep_fabric(&survey, ret);
}
