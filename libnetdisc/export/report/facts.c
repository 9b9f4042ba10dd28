/* SPDX-License-Identifier: BSD-2-Clause */
/* Says in a few labelled lines what the fabric of a report is. */
#include "../../algebra/diff.h"
#include "../../analysis/rate.h"
#include "../../graph/lookup.h"
#include "content.h"

enum { MAX_RATES_NAMED = 5 };

static void add_fact(Content *content, const char *label, const char *text)
{
	if (!text)
		return;

	const struct fact fact = { content_print(content, "%s", label), content_print(content, "%s", text) };
	g_array_append_val(content->facts, fact);
}

/* The time is in UTC, so that the file does not depend on where it was written. */
const char *content_format_time(const Content *content, const Fabric *fabric)
{
	g_autoptr(GDateTime) time =
		fabric->time_us < 0 ? NULL : g_date_time_new_from_unix_utc(fabric->time_us / G_USEC_PER_SEC);
	g_autofree char *text = time ? g_date_time_format(time, "%F %T UTC") : NULL;

	return text ? content_print(content, "%s", text) : NULL;
}

static const struct netdisc_port *find_origin(const Fabric *fabric)
{
	return fabric->has_origin
		       ? fabric_find_node_port(fabric, fabric->origin.node_guid, fabric->origin.port)
		       : NULL;
}

static void add_origin(Content *content)
{
	const struct netdisc_port *origin = find_origin(content->fabric);
	g_autofree char *text = origin ? place_describe(origin) : NULL;

	add_fact(content, "Seen from", text);
}

/* Each port is told where its manager is. Whether that one really is master is a matter for the findings. */
static void add_manager(Content *content)
{
	const struct netdisc_port *origin = find_origin(content->fabric);
	const struct madfsm_port_info *info = origin ? netdisc_port_get_info(origin) : NULL;
	const uint16_t lid = info ? madfsm_port_info_get_master_sm_lid(info) : 0;

	if (!lid)
		return;

	const struct netdisc_port *manager = netdisc_fabric_find_lid(content->fabric, lid, NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text, "LID %u", lid);
	if (manager)
		place_append(text, ", which is ", manager);
	add_fact(content, "Subnet manager", text->str);
}

struct rate_count {
	struct rate rate;
	size_t n_links;
};

static void count_rate(GArray *counts, struct rate rate)
{
	const struct rate_count first = { rate, 1 };

	FOR_EACH_OF(struct rate_count, count, counts) {
		if (count->rate.lanes == rate.lanes && count->rate.speed == rate.speed) {
			count->n_links++;
			return;
		}
	}
	g_array_append_val(counts, first);
}

/* GLib's sort is stable, so rates that are equally common stay in the order of the fabric. */
static int compare_counts(const void *a, const void *b)
{
	return COMPARE(((const struct rate_count *)b)->n_links, ((const struct rate_count *)a)->n_links);
}

static void add_rates(Content *content)
{
	g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(struct rate_count));
	g_autoptr(GString) text = g_string_new(NULL);
	size_t n_left = content->fabric->n_links;
	char rate[RATE_TEXT_SIZE];

	FOR_EACH_NODE(node, content->fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && port_leads_link(port))
				count_rate(counts, link_get_rate(port));
	g_array_sort(counts, compare_counts);
	g_array_set_size(counts, MIN(counts->len, MAX_RATES_NAMED));
	FOR_EACH_OF(const struct rate_count, count, counts) {
		rate_format(count->rate.lanes, count->rate.speed, rate);
		g_string_append_printf(text, "%s%zu at %s", text->len ? ", " : "", count->n_links,
				       *rate ? rate : "an unknown rate");
		n_left -= count->n_links;
	}
	if (n_left)
		g_string_append_printf(text, ", %zu at other rates", n_left);
	add_fact(content, "Rates", text->len ? text->str : NULL);
}

/* These are the lines that begin the text of netdisc check, such as "Hosts: 32 with 1 adapter each". */
static void add_structure(Content *content)
{
	g_autofree char *summary = netdisc_structure_describe(content->structure);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(summary), "\n", 0);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) parts = g_strsplit(*line, ": ", 2);

		add_fact(content, parts[0], parts[1]);
	}
}

/* The reader of a report did not see its command line, and would take a short list for a healthy fabric. */
static void add_ignored(Content *content)
{
	const struct netdisc_report *report = content->report;
	g_autoptr(GString) text = g_string_new(NULL);
	const char *name;

	for (unsigned kind = 1; (name = netdisc_finding_kind_get_name(kind)); kind++)
		if (report->ignored_findings >> kind & 1)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
	for (unsigned kind = 1; report->diff && (name = netdisc_change_kind_get_name(kind)); kind++)
		if (report->diff->ignored >> kind & 1)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
	add_fact(content, "Left out", text->len ? text->str : NULL);
}

void content_add_facts(Content *content)
{
	const size_t n_nodes = content->fabric->nodes->len, n_links = content->fabric->n_links;

	add_fact(content, "Captured", content_format_time(content, content->fabric));
	add_origin(content);
	add_fact(content, "Size",
		 content_print(content, "%zu node%s and %zu link%s", n_nodes, plural(n_nodes), n_links,
			       plural(n_links)));
	add_structure(content);
	add_rates(content);
	add_manager(content);
	add_ignored(content);
}
