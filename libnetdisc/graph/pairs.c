/* SPDX-License-Identifier: BSD-2-Clause */
/* Pairs the ports of two hosts by rail. */
#include "host.h"

#include <netdisc/bfs.h>
#include <netdisc/host.h>

#include <errno.h>
#include <stdlib.h>

/* A possible pair. Candidates are ranked by `hops`, then by `is_other_device`, and then by `offset`. */
struct candidate {
	unsigned from, to; /* indexes of the two ports */
	unsigned hops;     /* UINT_MAX if no way leads there */
	bool is_other_device;
	unsigned offset; /* between the ports' places in their lists */
};

static int compare_ends(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return COMPARE(a->from, b->from) ?: COMPARE(a->to, b->to);
}

static int compare_merits(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return COMPARE(a->hops, b->hops)                       ?:
	       COMPARE(a->is_other_device, b->is_other_device) ?:
	       COMPARE(a->offset, b->offset)                   ?:
								 compare_ends(a, b);
}

/* What follows the host name, such as " mlx5_2". */
static const char *get_device(const struct netdisc_port *port)
{
	return port->node->name + strcspn(port->node->name, " ");
}

static unsigned count_hops(const struct netdisc_bfs *bfs, const struct netdisc_port *port)
{
	g_autofree const struct netdisc_port **exits = NULL;
	const int hops = netdisc_bfs_dup_path(bfs, port->node, port->number, &exits);

	return hops < 0 ? UINT_MAX : (unsigned)hops;
}

static void add_candidates(GArray *candidates, const struct netdisc_port *port, unsigned index,
			   const struct netdisc_port *const *to, size_t n_to)
{
	struct netdisc_bfs *bfs;

	if (netdisc_bfs_new(port->node->fabric, port->node, port->number, &bfs) < 0)
		g_assert_not_reached();
	for (unsigned i = 0; i < n_to; i++) {
		const struct candidate candidate = {
			.from = index,
			.to = i,
			.hops = count_hops(bfs, to[i]),
			.is_other_device = port->number != to[i]->number ||
					   strcmp(get_device(port), get_device(to[i])) != 0,
			.offset = MAX(index, i) - MIN(index, i),
		};

		g_array_append_val(candidates, candidate);
	}
	netdisc_bfs_free(bfs);
}

/*
 * Takes the best pairs in rounds, which ask for less each time: two free ports that reach each other, then
 * one free port that reaches the other, and then the same for ports that reach none.
 */
static GArray *choose(GArray *candidates, size_t n_from, size_t n_to)
{
	static const struct {
		int n_free;
		bool needs_way;
	} rounds[] = { { 2, true }, { 1, true }, { 2, false }, { 1, false } };
	g_autofree bool *has_from = g_new0(bool, n_from), *has_to = g_new0(bool, n_to);
	GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct candidate));

	g_array_sort(candidates, compare_merits);
	for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++)
		for (unsigned i = 0; i < candidates->len; i++) {
			const struct candidate *pair = &g_array_index(candidates, struct candidate, i);

			if (!has_from[pair->from] + !has_to[pair->to] < rounds[round].n_free ||
			    (rounds[round].needs_way && pair->hops == UINT_MAX))
				continue;
			has_from[pair->from] = has_to[pair->to] = true;
			g_array_append_val(chosen, *pair);
		}
	g_array_sort(chosen, compare_ends);
	return chosen;
}

static bool are_of_fabric(const struct netdisc_port *const *ports, size_t n_ports, const Fabric *fabric)
{
	for (size_t i = 0; i < n_ports; i++)
		if (ports[i]->node->fabric != fabric)
			return false;
	return n_ports > 0 && n_ports <= NETDISC_MAX_PAIRED_PORTS;
}

int netdisc_fabric_pair_ports(const struct netdisc_fabric *fabric, const struct netdisc_port *const *from,
			      size_t n_from, const struct netdisc_port *const *to, size_t n_to,
			      struct netdisc_port_pair **ret)
{
	if (!are_of_fabric(from, n_from, fabric) || !are_of_fabric(to, n_to, fabric))
		return -EINVAL;

	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	for (unsigned i = 0; i < n_from; i++)
		add_candidates(candidates, from[i], i, to, n_to);

	g_autoptr(GArray) chosen = choose(candidates, n_from, n_to);
	*ret = g_new(struct netdisc_port_pair, chosen->len);
	for (unsigned i = 0; i < chosen->len; i++) {
		const struct candidate *pair = &g_array_index(chosen, struct candidate, i);

		(*ret)[i] = (struct netdisc_port_pair){ from[pair->from], to[pair->to] };
	}
	return (int)chosen->len;
}
