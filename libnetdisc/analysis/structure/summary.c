/* SPDX-License-Identifier: BSD-2-Clause */
/* Says in a few lines what a fabric is. */
#include "../rate.h"
#include "model.h"

static void append_tier(GString *text, const Structure *structure, unsigned tier)
{
	unsigned number = 0, n_idle = 0;

	FOR_EACH_SWITCH(sw, structure) {
		number += sw->tier == tier;
		n_idle += sw->tier == tier && !sw->n_host_links && !sw->n_unknown;
	}
	g_string_append_printf(text, "%s%u ", tier == 1 ? ": " : ", ", number);
	if (tier == 1)
		g_string_append(text, number == 1 ? "leaf" : "leaves");
	else if (tier <= 3)
		g_string_append_printf(text, "%s%s", tier == 2 ? "spine" : "core", plural(number));
	else
		g_string_append_printf(text, "in tier %u", tier);
	if (tier == 1 && n_idle)
		g_string_append_printf(text, " (%u without hosts)", n_idle);
}

static void append_switches(GString *text, const Structure *structure)
{
	g_string_append_printf(text, "Switches: %u", structure->n_switches);
	if (structure->n_switches > 1 && !structure->n_tiers)
		g_string_append(text, ", with no regular pattern of tiers");
	if (structure->n_switches > 1 && structure->n_tiers)
		g_string_append_printf(text, " in %u tier%s", structure->n_tiers, plural(structure->n_tiers));
	for (unsigned tier = 1; tier <= structure->n_tiers && structure->n_tiers > 1; tier++)
		append_tier(text, structure, tier);
	g_string_append_c(text, '\n');
}

/* Returns the index of the greatest count, and clears that count. The count is 0 once all are cleared. */
static unsigned take_greatest(unsigned *counts, unsigned n_counts, unsigned *ret_count)
{
	unsigned best = 0;

	for (unsigned i = 1; i < n_counts; i++)
		if (counts[i] >= counts[best])
			best = i;
	*ret_count = counts[best];
	counts[best] = 0;
	return best;
}

static void append_host_sizes(GString *text, const Structure *structure)
{
	enum { MAX_SHOWN = 4 };
	g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(unsigned));
	unsigned n_left = structure->n_hosts, n_hosts;

	FOR_EACH_HOST(host, structure) {
		const unsigned size = (unsigned)netdisc_host_count_adapters(host->host);

		g_array_set_size(counts, MAX(counts->len, size + 1));
		g_array_index(counts, unsigned, size)++;
	}
	for (unsigned i = 0; n_left && i < MAX_SHOWN; i++, n_left -= n_hosts) {
		const unsigned size = take_greatest((void *)counts->data, counts->len, &n_hosts);

		if (n_hosts == structure->n_hosts)
			g_string_append_printf(text, " with %u adapter%s%s", size, plural(size),
					       n_hosts > 1 ? " each" : "");
		else if (i == 0)
			g_string_append_printf(text, ": %u with %u adapter%s", n_hosts, size, plural(size));
		else
			g_string_append_printf(text, ", %u with %u", n_hosts, size);
	}
	if (n_left)
		g_string_append_printf(text, ", %u other%s", n_left, plural(n_left));
}

static void append_hosts(GString *text, const Structure *structure)
{
	unsigned n_nameless = 0, n_routers = 0;

	FOR_EACH_NODE(node, structure->fabric) {
		n_routers += node->type == NETDISC_NODE_ROUTER;
		n_nameless += node->type == NETDISC_NODE_CA && !netdisc_node_get_host(node) &&
			      !node_is_aggregation_node(node);
	}
	g_string_append_printf(text, "Hosts: %u", structure->n_hosts);
	append_host_sizes(text, structure);
	if (n_nameless)
		g_string_append_printf(text, "; %u adapter%s of no known host", n_nameless,
				       plural(n_nameless));
	if (n_routers)
		g_string_append_printf(text, "; %u router%s", n_routers, plural(n_routers));
	g_string_append_c(text, '\n');
}

/* Gives the number of rails that most hosts have. Rails that only a few service hosts have are left out. */
static void append_rails(GString *text, const Structure *structure)
{
	g_autofree unsigned *n_rails = g_new0(unsigned, structure->n_units + 1);
	g_autofree unsigned *hosts_by_rails = g_new0(unsigned, structure->n_switches + 1);
	unsigned n_hosts, n_alike = 0;

	FOR_EACH_SWITCH(sw, structure)
		n_rails[sw->unit] = MAX(n_rails[sw->unit], sw->rail);
	FOR_EACH_HOST(host, structure)
		hosts_by_rails[n_rails[host->unit]] += host->unit > 0;

	const unsigned usual = take_greatest(hosts_by_rails, structure->n_switches + 1, &n_hosts);
	if (!n_hosts || 8 * n_hosts < structure->n_hosts)
		return;
	for (unsigned unit = 1; unit <= structure->n_units; unit++)
		n_alike += n_rails[unit] == usual;
	g_string_append_printf(text, "Rails: %u, in %u unit%s of %u leaves", usual, n_alike, plural(n_alike),
			       usual);
	if (n_alike < structure->n_units)
		g_string_append_printf(text, ", and %u unit%s of another size", structure->n_units - n_alike,
				       plural(structure->n_units - n_alike));
	g_string_append_c(text, '\n');
}

/*
 * The rate of a switch's links downwards over that of its uplinks. It is 0 if either is none, or not known.
 */
static double measure_oversubscription(const Structure *structure, const struct switch_node *sw)
{
	double down = 0, up = 0;

	FOR_EACH_PORT(port, sw->node) {
		const struct switch_node *far = switch_behind(structure, port);
		const unsigned mbps = rate_get_mbps(link_get_rate(port));

		if (port->peer && !mbps)
			return 0;
		if (far && switch_is_above(far, sw))
			up += mbps;
		else if (far ? switch_is_above(sw, far) : port_is_host_link(port))
			down += mbps;
	}
	return up > 0 && !sw->n_unknown ? down / up : 0;
}

static int compare_ratios(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

/* Two decimals at most, and a point in any locale. */
static void append_ratio(GString *text, const char *before, double ratio)
{
	const unsigned long hundredths = (unsigned long)(ratio * 1000 + 5) / 10, fraction = hundredths % 100;

	g_string_append_printf(text, "%s%lu", before, hundredths / 100);
	if (fraction % 10)
		g_string_append_printf(text, ".%02lu", fraction);
	else if (fraction)
		g_string_append_printf(text, ".%lu", fraction / 10);
	g_string_append(text, ":1");
}

static void append_oversubscription(GString *text, const Structure *structure)
{
	static const char *const tiers[MAX_TIERS] = { NULL, "leaf", "spine", "core", "switch of tier 4" };
	const size_t start = text->len;

	for (unsigned tier = 1; tier < structure->n_tiers; tier++) {
		g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));

		FOR_EACH_SWITCH(sw, structure) {
			const double ratio = sw->tier == tier ? measure_oversubscription(structure, sw) : 0;

			if (ratio > 0)
				g_array_append_val(ratios, ratio);
		}
		if (!ratios->len)
			continue;
		g_array_sort(ratios, compare_ratios);

		const double median = g_array_index(ratios, double, (ratios->len - 1) / 2);
		const double worst = g_array_index(ratios, double, ratios->len - 1);
		append_ratio(text, text->len == start ? "Oversubscription: " : "; ", median);
		g_string_append_printf(text, " at a typical %s", tiers[tier]);
		if (worst > median + 0.01)
			append_ratio(text, ", and at worst ", worst);
	}
	if (text->len > start)
		g_string_append_c(text, '\n');
}

char *netdisc_structure_describe(const struct netdisc_structure *structure)
{
	GString *text = g_string_new(NULL);

	append_switches(text, structure);
	append_hosts(text, structure);
	append_rails(text, structure);
	append_oversubscription(text, structure);
	return g_string_free(text, FALSE);
}
