/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Warns of adapters that are on another leaf than the same adapter of the other hosts. Hosts are peers only
 * if they are of one kind and unit, and their devices have the same names.
 */
#include "model.h"

struct peers {
	const struct host_node **hosts;
	unsigned n_hosts;
};

/* Where the peers have one of their devices. */
struct rail {
	const struct host_link *usual; /* the link of one of them; NULL if no leaf has more than half */
	unsigned n_usual;
};

struct move {
	const struct host_node *host;
	const struct host_link *link;
	struct rail rail;
	unsigned n_others; /* the peers, less this host */
};

struct search {
	GArray *moves;
	size_t n_links, n_irregular; /* of the links that were compared, those that are off the usual leaf */
};

static unsigned count_on_leaf(const struct peers *peers, unsigned device, const struct switch_node *leaf)
{
	unsigned number = 0;

	FOR_EACH_IN(host, peers->hosts, peers->n_hosts)
		number += (*host)->links[device].leaf == leaf;
	return number;
}

static struct rail find_rail(const struct peers *peers, unsigned device)
{
	const struct host_link *usual = &peers->hosts[0]->links[device];
	unsigned lead = 0;

	FOR_EACH_IN(host, peers->hosts, peers->n_hosts) {
		const struct host_link *link = &(*host)->links[device];

		if (majority_vote(&lead, link->leaf == usual->leaf))
			usual = link;
	}

	const unsigned n_usual = count_on_leaf(peers, device, usual->leaf);
	return (struct rail){ usual->leaf && 2 * n_usual > peers->n_hosts ? usual : NULL, n_usual };
}

static bool is_off_rail(const struct host_link *link, const struct rail *rail)
{
	return rail->usual && link->leaf != rail->usual->leaf;
}

/*
 * Crossed cables put two or three adapters on other leaves. If most of a host's adapters are elsewhere, it
 * merely numbers its devices differently.
 */
static bool is_numbered_differently(const struct host_node *host, const struct rail *rails)
{
	unsigned n_moved = 0;

	for (unsigned device = 0; device < host->n_links; device++)
		n_moved += is_off_rail(&host->links[device], &rails[device]);
	return n_moved > 3 && 2 * n_moved > host->n_links;
}

/*
 * Lists the links of @host that are off their rails. If many peers have a device on the same other leaf, that
 * is taken as a second convention and not as a fault.
 */
static void judge_host(struct search *search, const struct peers *peers, const struct host_node *host,
		       const struct rail *rails)
{
	for (unsigned device = 0; device < host->n_links; device++) {
		const struct move move = { host, &host->links[device], rails[device], peers->n_hosts - 1 };

		search->n_links++;
		search->n_irregular += !move.rail.usual || is_off_rail(move.link, &move.rail);
		if (!is_off_rail(move.link, &move.rail))
			continue;

		const unsigned n_alike = count_on_leaf(peers, device, move.link->leaf);
		if (n_alike == 1 || 3 * n_alike <= move.rail.n_usual)
			g_array_append_val(search->moves, move);
	}
}

static void judge_peers(struct search *search, const struct peers *peers)
{
	const unsigned n_devices = peers->hosts[0]->n_links;
	g_autofree struct rail *rails = g_new0(struct rail, n_devices);

	for (unsigned device = 0; device < n_devices; device++)
		rails[device] = find_rail(peers, device);
	FOR_EACH_IN(host, peers->hosts, peers->n_hosts)
		if (!is_numbered_differently(*host, rails))
			judge_host(search, peers, *host, rails);
}

static void report(Findings *findings, const struct move *moves, unsigned n_moves)
{
	const size_t first = netdisc_findings_count(findings);
	const bool is_swap = n_moves == 2 && moves[0].link->leaf == moves[1].rail.usual->leaf &&
			     moves[1].link->leaf == moves[0].rail.usual->leaf;
	g_autoptr(GString) all = g_string_new(is_swap ? "two cables are crossed: " : "");

	FOR_EACH_IN(move, moves, n_moves) {
		g_autoptr(GString) words = g_string_new(NULL);

		share_append(words, move->rail.n_usual, move->n_others, "hosts like it");
		device_append(words, " have ", move->link);
		node_append(words, " on ", move->rail.usual->leaf->node);
		findings_add(findings, NETDISC_FINDING_WRONG_RAIL, move->link->port, move->link->port->peer,
			     "%s", words->str);

		device_append(all, move == moves ? "" : ", and ", move->link);
		place_append(all, " is on ", move->link->port->peer);
		node_append(all, " instead of ", move->rail.usual->leaf->node);
	}
	g_string_append(all, ", unlike ");
	share_append(all, moves->rail.n_usual, moves->n_others, "hosts like it");
	findings_fold(findings, first, "%s: %s", netdisc_host_get_name(moves->host->host), all->str);
}

static int compare_hosts(const void *a, const void *b)
{
	const struct host_node *first = *(void *const *)a, *second = *(void *const *)b;

	return COMPARE(first->unit, second->unit) ?: COMPARE(first->kind, second->kind) ?:
		       COMPARE(first->numbering, second->numbering) ?: COMPARE(first->n_links, second->n_links);
}

static void find_moves(struct search *search, const Structure *structure)
{
	g_autoptr(GPtrArray) array = g_ptr_array_new();

	FOR_EACH_HOST(host, structure)
		if (host->unit && host->numbering)
			g_ptr_array_add(array, host);
	g_ptr_array_sort(array, compare_hosts);

	const struct host_node **hosts = (const struct host_node **)array->pdata;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && compare_hosts(&hosts[first], &hosts[end]) == 0)
			end++;
		if (end - first > 2)
			judge_peers(search, &(struct peers){ hosts + first, end - first });
	}
}

/* Links are stored in the order of their hosts' names. */
static int compare_moves(const void *a, const void *b)
{
	return COMPARE(((const struct move *)a)->link, ((const struct move *)b)->link);
}

/* Where the installers kept to no order, some units follow one by chance, and so do a few links. */
static bool may_be_chance(const struct search *search)
{
	enum { MIN_REGULAR = 6 };

	return 3 * search->n_irregular > search->n_links ||
	       (search->n_irregular && search->n_links - search->n_irregular < MIN_REGULAR);
}

void warn_of_wrong_rails(Findings *findings, const Structure *structure)
{
	g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(struct move));
	struct search search = { array };

	find_moves(&search, structure);

	if (may_be_chance(&search)) {
		findings_add(
			findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			"the hosts' adapters are on the leaves in no regular order, so their rails were not judged");
		return;
	}
	g_array_sort(array, compare_moves);

	const struct move *moves = (void *)array->data;
	for (unsigned first = 0, end = 0; first < array->len; first = end) {
		while (end < array->len && moves[end].host == moves[first].host)
			end++;
		report(findings, moves + first, end - first);
	}
}
