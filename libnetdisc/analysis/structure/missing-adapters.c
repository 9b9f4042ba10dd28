/* SPDX-License-Identifier: BSD-2-Clause */
/* Warns of hosts that have fewer links than the others of their kind. */
#include "model.h"

/* The hosts of one kind that have the same number of links. */
struct size_class {
	const struct host_node **hosts;
	unsigned n_hosts, n_links;
	bool is_short;
};

struct search {
	const Structure *structure;
	unsigned *fewest_nameless; /* by unit: the fewest nameless adapters on any of its leaves */
	unsigned n_unknown;        /* ports, in the whole fabric */
	unsigned n_unknown_apart;  /* those of them that are on no unit's leaf */
	bool has_nameless_leaf;    /* some leaf has adapters, and none of them names a host */
	GArray *gaps;
};

struct gap {
	const struct host_node *host;
	const struct host_node *mate; /* a complete host on the same leaves, or NULL */
	char *words;                  /* what follows "has" */
	unsigned n_lacking;
};

static void gap_clear(void *data)
{
	g_free(((struct gap *)data)->words);
}

/* ---- Which hosts are short ---- */

/*
 * Nobody builds hosts with 7 adapters beside hosts with 8, so even many of those are short. Hosts with 1, 2
 * or 4 may be another model, and are short only if they are rare.
 */
static bool is_short_of(const struct size_class *size, const struct size_class *full)
{
	const unsigned n_links = size->n_links;
	const bool is_round = !(n_links & (n_links - 1)) || 2 * n_links <= full->n_links;

	if (!is_round)
		return 3 * full->n_hosts >= size->n_hosts && (full->n_hosts > 1 || size->n_hosts == 1);
	if (n_links == 1 && size->hosts[0]->family == NO_FAMILY)
		return false;
	if (size->n_hosts == 1)
		return full->n_hosts >= 2;
	if (n_links == 1)
		return full->n_links == 2 && 3 * size->n_hosts <= full->n_hosts;
	return 8 * size->n_hosts <= full->n_hosts;
}

/* In an irregular fabric, a second link may be there by chance. It takes more to show a rule. */
static bool can_judge(const struct search *search, const struct size_class *size,
		      const struct size_class *full)
{
	return search->structure->n_tiers || (size->n_links > 1 && full->n_hosts >= 4);
}

/* ---- Where the missing link should be ---- */

static unsigned count_links_to(const struct host_node *host, const struct switch_node *leaf)
{
	unsigned number = 0;

	FOR_EACH_HOST_LINK(link, host)
		number += link->leaf == leaf;
	return number;
}

static bool has_leaves_of(const struct host_node *mate, const struct host_node *host)
{
	FOR_EACH_HOST_LINK(link, host)
		if (count_links_to(mate, link->leaf) < count_links_to(host, link->leaf))
			return false;
	return true;
}

/* Finds a complete host on the same leaves. It has the layout that most have, as one may be miswired. */
static const struct host_node *find_mate(const Structure *structure, const struct host_node *host,
					 const struct size_class *full)
{
	const struct host_node *mate = NULL;
	unsigned lead = 0;

	if (!host->links->leaf)
		return NULL;
	FOR_EACH_PORT(port, host->links->leaf->node) {
		const struct host_node *other = port->peer ? structure_get_host(structure, port->peer) : NULL;

		if (!other || other->kind != host->kind || other->n_links != full->n_links ||
		    !has_leaves_of(other, host))
			continue;
		if (majority_vote(&lead, mate && other->layout == mate->layout))
			mate = other;
	}
	return mate;
}

/*
 * Whether @leaf may have the missing adapter after all, behind an unknown port or without a name. A host with
 * no name at all does not count: it shows as @n_each nameless adapters on every leaf of its unit.
 */
static bool may_hide_adapter(const struct search *search, const struct switch_node *leaf, unsigned n_each)
{
	return leaf->n_unknown || leaf->n_nameless % n_each ||
	       (leaf->unit ? leaf->n_nameless > search->fewest_nameless[leaf->unit]
			   : n_each == 1 && leaf->n_nameless);
}

static bool may_be_hidden(const struct search *search, const struct gap *gap, const struct size_class *full)
{
	const struct host_node *host = gap->host, *example = full->hosts[0];
	const struct switch_node *leaf = host->links->leaf;

	if (gap->mate) {
		FOR_EACH_HOST_LINK(link, gap->mate) {
			const unsigned n_each = count_links_to(gap->mate, link->leaf);

			if (link->leaf && count_links_to(host, link->leaf) < n_each &&
			    may_hide_adapter(search, link->leaf, n_each))
				return true;
		}
		return false;
	}
	if (leaf && count_links_to(example, example->links->leaf) == example->n_links)
		return may_hide_adapter(search, leaf, example->n_links);

	/* No neighbour has the link either, so its whole leaf is missing. */
	FOR_EACH_HOST_LINK(link, host)
		if (link->leaf && link->leaf->n_unknown)
			return true;
	return search->has_nameless_leaf || (host->unit ? search->n_unknown_apart : search->n_unknown);
}

/* ---- Words ---- */

static bool has_device(const struct host_node *host, const struct host_link *wanted)
{
	FOR_EACH_HOST_LINK(link, host)
		if (host_link_hash_device(link) == host_link_hash_device(wanted))
			return true;
	return false;
}

static bool has_devices_of(const struct host_node *example, const struct host_node *host)
{
	FOR_EACH_HOST_LINK(link, host)
		if (!has_device(example, link))
			return false;
	return example->numbering && host->numbering;
}

/* Finds a complete host that names its devices as @gap's host does. */
static const struct host_node *find_example(const struct gap *gap, const struct size_class *full)
{
	enum { MAX_TRIES = 256 };

	if (gap->mate && has_devices_of(gap->mate, gap->host))
		return gap->mate;
	for (unsigned i = 0; i < full->n_hosts; i += 1 + full->n_hosts / MAX_TRIES)
		if (has_devices_of(full->hosts[i], gap->host))
			return full->hosts[i];
	return NULL;
}

static void append_devices(GString *text, const struct host_node *example, const struct host_node *host)
{
	const char *before = ": no ";

	FOR_EACH_HOST_LINK(link, example) {
		if (has_device(host, link))
			continue;
		device_append(text, before, link);
		before = ", ";
	}
}

/* Counts the links that the host lacks to the leaf of its mate's @link. Each leaf counts for one link only.
 */
static unsigned count_missing_at(const struct gap *gap, const struct host_link *link)
{
	const struct host_node earlier = { .links = gap->mate->links,
					   .n_links = (unsigned)(link - gap->mate->links) };
	const unsigned n_present = count_links_to(gap->host, link->leaf);

	if (!link->leaf || count_links_to(&earlier, link->leaf) != n_present)
		return 0;
	return count_links_to(gap->mate, link->leaf) - n_present;
}

static void append_leaves(GString *text, const char *before, const struct gap *gap)
{
	FOR_EACH_HOST_LINK(link, gap->mate) {
		if (count_missing_at(gap, link)) {
			node_append(text, before, link->leaf->node);
			before = ", ";
		}
	}
}

static char *describe_gap(const struct gap *gap, const struct size_class *full)
{
	const struct host_node *host = gap->host, *example = find_example(gap, full);
	const bool has_dual_ports = netdisc_host_count_adapters(full->hosts[0]->host) < full->n_links;
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%u %s%s, where %u like it %s %u", host->n_links,
			has_dual_ports ? "link" : "adapter", plural(host->n_links), full->n_hosts,
			full->n_hosts == 1 ? "has" : "have", full->n_links);
	if (example)
		append_devices(text, example, host);
	if (gap->mate)
		append_leaves(text, "; look at ", gap);
	else if (host->unit)
		node_append(text, "; a whole leaf may be gone from the unit of ",
			    host->links->port->peer->node);
	return g_string_free(text, FALSE);
}

/* ---- The search ---- */

/* Whether the host has all devices of @example up to some point, and none after it. */
static bool has_first_devices(const struct host_node *host, const struct host_node *example)
{
	FOR_EACH_IN(link, example->links, host->n_links)
		if (!has_device(host, link))
			return false;
	return true;
}

/*
 * Decides whether hosts with the same devices, and with as many as a smaller model might have, are larger
 * hosts that lost adapters. A smaller model has the first devices of the larger one, and its host names come
 * before or after those of the larger one. Faults instead leave gaps among the devices or the names. They hit
 * one or two hosts, or all hosts of a leaf that is gone.
 */
static bool are_remnants(const Structure *structure, const struct size_class *alike,
			 const struct size_class *full)
{
	const struct host_node *first = alike->hosts[0], *last = alike->hosts[alike->n_hosts - 1];
	const struct gap gap = { first, find_mate(structure, first, full) };
	const struct host_node *example = find_example(&gap, full);

	if (!example || 2 * alike->n_links < full->n_links || alike->n_hosts > 3 * full->n_hosts)
		return false;
	if (gap.mate)
		return alike->n_hosts <= 2 && 2 * alike->n_hosts <= full->n_hosts &&
		       !has_first_devices(first, example);
	FOR_EACH_IN(host, alike->hosts, alike->n_hosts)
		if ((*host)->layout != first->layout)
			return false;
	return example->unit && alike->n_hosts > 2 &&
	       (!has_first_devices(first, example) ||
		(full->hosts[0] < first && last < full->hosts[full->n_hosts - 1]));
}

static void find_gaps(const struct search *search, const struct size_class *size,
		      const struct size_class *full)
{
	FOR_EACH_IN(host, size->hosts, size->n_hosts) {
		struct gap gap = { *host, find_mate(search->structure, *host, full),
				   .n_lacking = full->n_links - size->n_links };

		/* A host that is far smaller, and on a switch apart from its namesakes, is a service host. */
		if ((!gap.mate && 2 * size->n_links < full->n_links) || may_be_hidden(search, &gap, full))
			continue;
		gap.words = describe_gap(&gap, full);
		g_array_append_val(search->gaps, gap);
	}
}

static void find_remnants(const struct search *search, const struct size_class *size,
			  const struct size_class *full)
{
	for (unsigned first = 0, end = 0; first < size->n_hosts; first = end) {
		while (end < size->n_hosts && size->hosts[end]->numbering == size->hosts[first]->numbering)
			end++;

		const struct size_class alike = { size->hosts + first, end - first, size->n_links };
		if (are_remnants(search->structure, &alike, full))
			find_gaps(search, &alike, full);
	}
}

/*
 * @classes are of one kind, with the most links first. Each is compared with the next larger class that is
 * complete.
 */
static void judge_kind(const struct search *search, struct size_class *classes, unsigned n_classes)
{
	FOR_EACH_IN(size, classes, n_classes) {
		const struct size_class *commonest = NULL;

		for (const struct size_class *full = size; full > classes && !size->is_short;) {
			if ((--full)->is_short || !can_judge(search, size, full))
				continue;
			commonest = commonest && commonest->n_hosts >= full->n_hosts ? commonest : full;
			size->is_short = is_short_of(size, full);
			if (size->is_short)
				find_gaps(search, size, full);
		}
		if (commonest && !size->is_short)
			find_remnants(search, size, commonest);
	}
}

static int compare_classes(const void *a, const void *b)
{
	const struct host_node *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(first->kind, second->kind) ?: COMPARE(second->n_links, first->n_links);
}

/* Hosts are stored in the order of their names. */
static int compare_hosts(const void *a, const void *b)
{
	const struct host_node *first = *(void *const *)a, *second = *(void *const *)b;

	return compare_classes(a, b) ?: COMPARE(first->numbering, second->numbering) ?: COMPARE(first, second);
}

static void judge_kinds(const struct search *search)
{
	g_autoptr(GPtrArray) array = g_ptr_array_new();
	g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(struct size_class));

	FOR_EACH_HOST(host, search->structure)
		if (host->n_links)
			g_ptr_array_add(array, host);
	g_ptr_array_sort(array, compare_hosts);

	const struct host_node **hosts = (const struct host_node **)array->pdata;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && compare_classes(&hosts[first], &hosts[end]) == 0)
			end++;

		const struct size_class size = { hosts + first, end - first, hosts[first]->n_links };
		g_array_append_val(classes, size);
		if (end == array->len || hosts[end]->kind != hosts[first]->kind) {
			judge_kind(search, (void *)classes->data, classes->len);
			g_array_set_size(classes, 0);
		}
	}
}

static void survey_leaves(struct search *search)
{
	for (unsigned unit = 0; unit <= search->structure->n_units; unit++)
		search->fewest_nameless[unit] = G_MAXUINT;
	FOR_EACH_SWITCH(sw, search->structure) {
		search->fewest_nameless[sw->unit] = MIN(search->fewest_nameless[sw->unit], sw->n_nameless);
		search->n_unknown += sw->n_unknown;
		search->n_unknown_apart += sw->unit ? 0 : sw->n_unknown;
		search->has_nameless_leaf |=
			sw->tier <= 1 && sw->n_nameless && sw->n_nameless == sw->n_host_links;
	}
}

static int compare_gaps(const void *a, const void *b)
{
	const struct gap *first = a, *second = b;

	return COMPARE(second->n_lacking, first->n_lacking) ?: strverscmp(first->words, second->words) ?:
		       COMPARE(first->host, second->host);
}

static void note_missing_links(struct netdisc_finding *finding, const struct gap *gap)
{
	unsigned n_left = gap->n_lacking;

	for (unsigned i = 0; gap->mate && i < gap->mate->n_links; i++) {
		const struct host_link *link = &gap->mate->links[i];
		const unsigned number = count_missing_at(gap, link);

		if (number)
			finding_add_missing(finding, link->leaf->node, number);
		n_left -= number;
	}
	finding_add_missing(finding, NULL, n_left);
}

static void report(Findings *findings, const struct gap *gaps, unsigned n_gaps)
{
	g_autoptr(GPtrArray) adapters = g_ptr_array_new();
	const size_t first = netdisc_findings_count(findings);

	FOR_EACH_IN(gap, gaps, n_gaps) {
		struct netdisc_finding *finding =
			findings_add(findings, NETDISC_FINDING_MISSING_ADAPTER, NULL, NULL, "%s: has %s",
				     netdisc_host_get_name(gap->host->host), gap->words);

		finding->port = gap->host->links->port;
		note_missing_links(finding, gap);
		g_ptr_array_add(adapters, gap->host->links->port->node);
	}

	g_autofree char *names = nodes_fold(adapters);
	findings_fold(findings, first, "%s: each of these %u hosts has %s", names, n_gaps, gaps->words);
}

void warn_of_missing_adapters(Findings *findings, const Structure *structure)
{
	g_autofree unsigned *fewest_nameless = g_new(unsigned, structure->n_units + 1);
	g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct gap));
	struct search search = { structure, fewest_nameless, .gaps = array };

	g_array_set_clear_func(array, gap_clear);
	survey_leaves(&search);
	judge_kinds(&search);
	g_array_sort(array, compare_gaps);

	const struct gap *gaps = (void *)array->data;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && !strcmp(gaps[first].words, gaps[end].words))
			end++;
		report(findings, gaps + first, end - first);
	}
}
