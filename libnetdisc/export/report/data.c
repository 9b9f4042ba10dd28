/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the data of a report's page, which data.h describes. */
#include "data.h"

#include "../../analysis/results.h"

static const char *const section_names[N_SECTIONS] = {
	[SECTION_FINDING] = "finding", [SECTION_WARNING] = "warning", [SECTION_UNCHECKED] = "unchecked",
	[SECTION_CHANGE] = "change",   [SECTION_PLAN] = "plan",
};

static const char *const mark_names[] = {
	[MARK_FAULT] = "fault",   [MARK_MISSING] = "missing", [MARK_SLOW] = "slow",
	[MARK_WRONG] = "wrong",   [MARK_CHANGED] = "changed", [MARK_UNSEEN] = "unseen",
	[MARK_ERRORS] = "errors", [MARK_HOT] = "hot",
};

void data_put_signed(struct json_writer *json, const char *key, int64_t number)
{
	/* Only -1 and -2 occur, perhaps millions of times, so they are written without formatting. */
	g_assert(number >= -2);
	if (number < 0)
		json_put_ready(json, key, number == -1 ? "-1" : "-2");
	else
		json_put_number(json, key, number);
}

void data_put_place(struct json_writer *json, const char *key, const Content *content, struct place place)
{
	if (place.node)
		json_put_number(json, key, content->first_places[place.node->index] + place.number);
}

void data_put_port_column(struct json_writer *json, const char *key, const Content *content,
			  int64_t (*get)(const struct netdisc_port *port, void *data), void *data,
			  int64_t otherwise)
{
	json_open_array(json, key);
	FOR_EACH_NODE(node, content->fabric) {
		if (!node_is_switch(node))
			data_put_signed(json, NULL, otherwise);
		FOR_EACH_PORT(port, node)
			data_put_signed(json, NULL, get(port, data));
	}
	json_close_array(json);
}

static void put_overview(struct json_writer *json, const Content *content)
{
	json_put_string(json, "title", content->title);
	json_put_string(json, "version", NETDISC_VERSION);
	json_open_array(json, "facts");
	FOR_EACH_OF(const struct fact, fact, content->facts) {
		json_open_array(json, NULL);
		json_put_string(json, NULL, fact->label);
		json_put_string(json, NULL, fact->text);
		json_close_array(json);
	}
	json_close_array(json);
	json_open_object(json, "counts");
	for (enum section section = 0; section < N_SECTIONS; section++)
		if (content_has_section(content, section))
			json_put_number(json, section_names[section], content->counts[section]);
	json_close_object(json);
	json_put_number(json, "n_tiers", content->structure->n_tiers);
}

static void put_entry(struct json_writer *json, const Content *content, const struct entry *entry)
{
	json_open_object(json, NULL);
	json_put_string(json, "kind", entry->kind);
	json_put_string(json, "text", entry->text);
	data_put_place(json, "at", content, place_of(entry->at));
	data_put_place(json, "other", content, place_of(entry->other));
	if (entry->n_places) {
		json_open_array(json, "places");
		for (unsigned i = 0; i < entry->n_places; i++)
			data_put_place(json, NULL, content,
				       place_of(content->places->pdata[entry->first_place + i]));
		json_close_array(json);
	}
	json_close_object(json);
}

static void put_line(struct json_writer *json, const Content *content, const struct line *line)
{
	json_open_object(json, NULL);
	json_put_string(json, "section", section_names[line->section]);
	json_put_string(json, "kind", line_get_entry(content, line)->kind);
	json_put_string(json, "text", line->text);
	json_put_number(json, "first", line->first);
	json_put_number(json, "count", line->count);
	json_close_object(json);
}

static void put_mark(struct json_writer *json, const Content *content, const struct mark *mark)
{
	json_open_object(json, NULL);
	json_put_string(json, "mark", mark_names[mark->kind]);
	data_put_place(json, "at", content, mark->at);
	data_put_place(json, "other", content, mark->other);
	json_put_string(json, "absent", mark->absent);
	if (mark->is_absent_adapter)
		json_put_bool(json, "is_absent_adapter", true);
	if (mark->count > 1)
		json_put_number(json, "count", mark->count);
	if (mark->host)
		json_put_number(json, "host", netdisc_host_get_index(mark->host));
	if (mark->entry != NO_ENTRY)
		json_put_number(json, "entry", mark->entry);
	if (mark->n_also) {
		json_open_array(json, "also");
		for (unsigned i = 0; i < mark->n_also; i++)
			json_put_number(json, NULL, mark->also[i]);
		json_close_array(json);
	}
	json_close_object(json);
}

static void put_judgements(struct json_writer *json, const Content *content)
{
	json_open_array(json, "entries");
	FOR_EACH_OF(const struct entry, entry, content->entries)
		put_entry(json, content, entry);
	json_close_array(json);
	json_open_array(json, "lines");
	FOR_EACH_OF(const struct line, line, content->lines)
		put_line(json, content, line);
	json_close_array(json);
	json_open_array(json, "marks");
	FOR_EACH_OF(const struct mark, mark, content->marks)
		if (!mark->is_repeat)
			put_mark(json, content, mark);
	json_close_array(json);
}

static void put_since(struct json_writer *json, const Content *content)
{
	json_open_object(json, "since");
	json_put_string(json, "title",
			content_print(content, "%s", content->report->earlier_title ?: "an earlier fabric"));
	json_put_string(json, "text", content_describe_earlier(content));
	json_close_object(json);
}

static void put_plan(struct json_writer *json, const Content *content)
{
	json_open_object(json, "plan");
	json_put_string(json, "text", content_describe_plan(content));
	json_close_object(json);
}

static int64_t get_load(const struct netdisc_port *port, void *routing)
{
	return routing_get_load(routing, port);
}

static void put_routing(struct json_writer *json, const Content *content)
{
	const struct netdisc_routing *routing = content->report->routing;
	g_autofree char *text = netdisc_routing_describe(routing);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);

	json_open_object(json, "routing");
	json_open_array(json, "lines");
	for (char **line = lines; *line; line++)
		json_put_string(json, NULL, *line);
	json_close_array(json);
	data_put_port_column(json, "load", content, get_load, (void *)routing, -1);
	json_close_object(json);
}

char *data_to_json(const Content *content)
{
	const struct netdisc_report *report = content->report;
	struct json_writer *json = json_begin(NULL, JSON_ONE_LINE);

	put_overview(json, content);
	data_put_nodes(json, content);
	data_put_ports(json, content);
	data_put_switches(json, content);
	data_put_hosts(json, content);
	put_judgements(json, content);
	if (report->diff)
		put_since(json, content);
	if (report->verification)
		put_plan(json, content);
	if (report->routing)
		put_routing(json, content);
	if (report->counters)
		data_put_counters(json, content);
	return json_end(json);
}
