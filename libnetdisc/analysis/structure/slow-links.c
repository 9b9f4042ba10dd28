/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Warns of links that are slower than comparable links, their "peers". Each row of circles[] defines one kind
 * of peers. A link is judged once, by the first row that gives it enough of them.
 */
#include "../rate.h"
#include "model.h"

#include <stdlib.h>

enum { N_WIDTHS = 13, N_RATES = N_WIDTHS * (NETDISC_SPEED_XDR + 1) };

struct link {
	const struct netdisc_port *port; /* a switch's, and the lower switch's if there are two */
	const struct host_node *host;
	uint64_t device; /* of the host's adapter */
	uint64_t key;    /* equal among the peers of the circle in hand, and 0 outside it */
	struct rate rate;
	bool is_judged;
};

/* A link that is slower than most of its peers. */
struct laggard {
	struct link link;
	const struct circle *circle;
	struct rate usual;
	unsigned n_peers, n_usual, n_alike; /* n_peers and n_alike count the link itself */
};

struct circle {
	const char *peers; /* in words */
	uint64_t (*get_key)(const Structure *structure, const struct link *link);

	/* Whether a rate that slower hardware could explain is that of a whole class of links. */
	bool (*is_class)(const Structure *structure, const struct laggard *laggard);
};

static unsigned get_rate_index(struct rate rate)
{
	return rate.speed * N_WIDTHS + rate.lanes;
}

static bool runs_at(const struct netdisc_port *port, struct rate rate)
{
	return get_rate_index(link_get_rate(port)) == get_rate_index(rate);
}

/* ---- Classes of slower links ---- */

/* Older hardware and split cables give a half or a quarter. Before XDR, a single lane means a fault. */
static bool may_be_meant(struct rate rate, struct rate usual)
{
	return (rate.lanes > 1 || rate.speed >= NETDISC_SPEED_XDR) &&
	       4 * rate_get_mbps(rate) >= rate_get_mbps(usual);
}

static bool is_common(const struct laggard *laggard)
{
	return laggard->n_alike >= 3 && 8 * laggard->n_alike >= laggard->n_peers;
}

static bool has_link_at(const struct host_node *host, uint64_t device, struct rate rate)
{
	FOR_EACH_HOST_LINK(link, host)
		if (host_link_hash_device(link) == device && runs_at(link->port, rate))
			return true;
	return false;
}

/* Counts the hosts in a row, by name, that share the rate of @link. It stops at @enough. */
static unsigned count_row(const Structure *structure, const struct link *link, unsigned enough)
{
	const struct host_node *first = link->host, *end = link->host + 1;

	while (end - first < enough && first > structure->hosts &&
	       has_link_at(first - 1, link->device, link->rate))
		first--;
	while (end - first < enough && end < structure->hosts + structure->n_hosts &&
	       has_link_at(end, link->device, link->rate))
		end++;
	return (unsigned)(end - first);
}

/* Hosts that were bought together have consecutive names, or fill a leaf. Faults are scattered. */
static bool is_class_of_hosts(const Structure *structure, const struct laggard *laggard)
{
	const struct link *link = &laggard->link;
	unsigned n_on_leaf = 0;

	if (laggard->n_alike < 3)
		return false;
	FOR_EACH_PORT(port, link->port->node)
		n_on_leaf += port_is_host_link(port) && runs_at(port, link->rate);
	return is_common(laggard) || n_on_leaf >= 4 || count_row(structure, link, 3) == 3;
}

/* A host may have a pair of slower adapters for storage. */
static bool is_class_of_adapters(G_GNUC_UNUSED const Structure *structure, const struct laggard *laggard)
{
	return laggard->n_alike >= 2;
}

/* A host that is like no other may well have a slower adapter. */
static bool is_class_of_its_own(G_GNUC_UNUSED const Structure *structure,
				G_GNUC_UNUSED const struct laggard *laggard)
{
	return true;
}

static bool has_faster_link(const struct netdisc_node *node, struct rate rate)
{
	FOR_EACH_PORT(port, node)
		if (port->peer && !node_is_aggregation_node(port->peer->node) &&
		    rate_is_faster(link_get_rate(port), rate))
			return true;
	return false;
}

/*
 * A slower cable between switches is meant if that rate is common, or if one of the switches has no faster
 * link and so may be older.
 */
static bool is_class_of_cables(G_GNUC_UNUSED const Structure *structure, const struct laggard *laggard)
{
	const struct link *link = &laggard->link;

	return is_common(laggard) || !has_faster_link(link->port->node, link->rate) ||
	       !has_faster_link(link->port->peer->node, link->rate);
}

/* ---- Circles of peers ---- */

static uint64_t hash_models(const struct netdisc_port *port)
{
	return hash_mix(node_hash_model(port->node), node_hash_model(port->peer->node));
}

static uint64_t get_key_of_kind(G_GNUC_UNUSED const Structure *structure, const struct link *link)
{
	return link->host ? hash_mix(hash_mix(link->host->family, link->device), hash_models(link->port)) : 0;
}

static uint64_t get_key_of_host(const Structure *structure, const struct link *link)
{
	return link->host ? hash_mix(hash_models(link->port), link->host - structure->hosts) : 0;
}

static uint64_t get_key_of_nameless(const Structure *structure, const struct link *link)
{
	return link->host || switch_behind(structure, link->port) ? 0 : hash_models(link->port);
}

static uint64_t get_key_of_leaf(const Structure *structure, const struct link *link)
{
	return switch_behind(structure, link->port) ? 0 : hash_mix(0, link->port->node->index);
}

static uint64_t get_key_of_tiers(const Structure *structure, const struct link *link)
{
	const struct switch_node *lower = structure->by_node[link->port->node->index];
	const struct switch_node *upper = switch_behind(structure, link->port);

	return upper ? hash_mix(hash_mix(hash_models(link->port), lower->tier), upper->tier) : 0;
}

static bool is_class_of_nameless(G_GNUC_UNUSED const Structure *structure, const struct laggard *laggard)
{
	return laggard->n_alike >= 3;
}

static const struct circle circles[] = {
	{ "hosts like it", get_key_of_kind, is_class_of_hosts },
	{ "other links of that host", get_key_of_host, is_class_of_adapters },
	{ "other nameless adapters of that model", get_key_of_nameless, is_class_of_nameless },
	{ "other host links of that switch", get_key_of_leaf, is_class_of_its_own },
	{ "other links between such switches", get_key_of_tiers, is_class_of_cables },
};

/* ---- Judging ---- */

static bool is_slow(const Structure *structure, const struct laggard *laggard)
{
	const struct link *link = &laggard->link;
	enum netdisc_speed speed;
	unsigned lanes;

	if (!rate_is_faster(laggard->usual, link->rate) || laggard->n_usual < (structure->n_tiers ? 2 : 4) ||
	    (laggard->n_alike > 1 && 3 * laggard->n_alike > laggard->n_usual))
		return false;
	if (may_be_meant(link->rate, laggard->usual) && laggard->circle->is_class(structure, laggard))
		return false;
	return !link_is_degraded(link->port, &lanes, &speed); /* which is a finding already */
}

static void judge_peers(GArray *laggards, const Structure *structure, const struct circle *circle,
			struct link **peers, unsigned n_peers)
{
	struct laggard laggard = { .circle = circle, .n_peers = n_peers };
	unsigned counts[N_RATES] = { 0 };

	FOR_EACH_IN(peer, peers, n_peers) {
		const unsigned count = ++counts[get_rate_index((*peer)->rate)];

		if (count > laggard.n_usual) {
			laggard.n_usual = count;
			laggard.usual = (*peer)->rate;
		}
	}
	if (laggard.n_usual < 2)
		return;
	FOR_EACH_IN(peer, peers, n_peers) {
		laggard.link = **peer;
		laggard.n_alike = counts[get_rate_index((*peer)->rate)];
		if (!(*peer)->is_judged && is_slow(structure, &laggard))
			g_array_append_val(laggards, laggard);
		(*peer)->is_judged = true;
	}
}

static int compare_keys(const void *a, const void *b)
{
	const struct link *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(first->key, second->key);
}

static void judge_circle(GArray *laggards, const Structure *structure, const struct circle *circle,
			 GArray *links)
{
	g_autoptr(GPtrArray) array = g_ptr_array_new();
	bool has_work = false;

	FOR_EACH_IN(link, (struct link *)(void *)links->data, links->len) {
		link->key = circle->get_key(structure, link);
		has_work |= link->key && !link->is_judged;
		if (link->key)
			g_ptr_array_add(array, link);
	}
	if (!has_work)
		return;
	g_ptr_array_sort(array, compare_keys);

	struct link **sorted = (struct link **)array->pdata;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && sorted[end]->key == sorted[first]->key)
			end++;
		judge_peers(laggards, structure, circle, sorted + first, end - first);
	}
}

static void add_link(GArray *links, const struct netdisc_port *port, const struct host_node *host,
		     uint64_t device)
{
	const struct link link = { port, host, device, .rate = link_get_rate(port) };

	if (link.rate.lanes && link.rate.speed)
		g_array_append_val(links, link);
}

static GArray *list_links(const Structure *structure)
{
	GArray *links =
		g_array_sized_new(FALSE, FALSE, sizeof(struct link), (guint)structure->fabric->n_links);

	FOR_EACH_HOST(host, structure)
		FOR_EACH_HOST_LINK(link, host)
			if (link->leaf)
				add_link(links, link->port->peer, host, host_link_hash_device(link));
	FOR_EACH_SWITCH(sw, structure) {
		FOR_EACH_PORT(port, sw->node) {
			const struct switch_node *far = switch_behind(structure, port);

			if (far ? far != sw && (far->tier == sw->tier ? port_leads_link(port)
								      : far->tier > sw->tier)
				: sw->n_nameless && port_is_host_link(port) &&
					    !structure_get_host(structure, port->peer))
				add_link(links, port, NULL, 0);
		}
	}
	return links;
}

/* Whether there are many rates, and many links that run at neither of the two commonest. */
static bool has_no_usual_rates(const Structure *structure, const GArray *links)
{
	unsigned counts[N_RATES] = { 0 }, most = 0, second_most = 0, n_rates = 0;

	FOR_EACH_IN(link, (const struct link *)(void *)links->data, links->len)
		counts[get_rate_index(link->rate)]++;
	FOR_EACH_IN(count, counts, N_RATES) {
		second_most = MAX(second_most, MIN(most, *count));
		most = MAX(most, *count);
		n_rates += *count > 0;
	}
	const unsigned n_others = links->len - most - second_most;
	return structure->n_tiers ? n_rates >= 6 && 10 * n_others > links->len
				  : n_rates >= 4 && 20 * n_others > links->len;
}

/* The links that have lost the greatest share of their rate come first. */
static int compare_laggards(const void *first, const void *second)
{
	const struct laggard *a = first, *b = second;

	return COMPARE((uint64_t)rate_get_mbps(a->link.rate) * rate_get_mbps(b->usual),
		       (uint64_t)rate_get_mbps(b->link.rate) * rate_get_mbps(a->usual)) ?:
		       nodes_compare_names(a->link.port->node, b->link.port->node) ?:
		       COMPARE(a->link.port->number, b->link.port->number);
}

static void report(Findings *findings, const struct laggard *laggard)
{
	const struct link *link = &laggard->link;
	g_autoptr(GString) peers = g_string_new(NULL);
	char rate[RATE_TEXT_SIZE], usual[RATE_TEXT_SIZE];

	share_append(peers, laggard->n_usual, laggard->n_peers - 1, laggard->circle->peers);
	findings_add(findings, NETDISC_FINDING_SLOW_LINK, link->port, link->port->peer,
		     "runs at %s, where %s run at %s", rate_format(link->rate.lanes, link->rate.speed, rate),
		     peers->str, rate_format(laggard->usual.lanes, laggard->usual.speed, usual));
}

void warn_of_slow_links(Findings *findings, const Structure *structure)
{
	g_autoptr(GArray) links = list_links(structure);
	g_autoptr(GArray) laggards = g_array_new(FALSE, FALSE, sizeof(struct laggard));

	if (has_no_usual_rates(structure, links)) {
		findings_add(findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			     "the links' rates show no regular pattern, so none was compared with its peers");
		return;
	}
	FOR_EACH_IN(circle, circles, G_N_ELEMENTS(circles))
		judge_circle(laggards, structure, circle, links);
	g_array_sort(laggards, compare_laggards);
	FOR_EACH_IN(laggard, (struct laggard *)(void *)laggards->data, laggards->len)
		report(findings, laggard);
}
