/* SPDX-License-Identifier: BSD-2-Clause */
/* The laws of the algebra, on random fabrics. */
#include "support.h"

#include <errno.h>

static Fabric *random_successor(GRand *rand, const Fabric *fabric)
{
	return g_rand_boolean(rand) ? random_edit(rand, fabric) : random_fabric(rand);
}

static void assert_symmetric(const Fabric *fabric)
{
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, number);
			const struct netdisc_port *peer = netdisc_port_get_peer(port);

			g_assert_true((netdisc_port_get_link(port) == NETDISC_LINK_LINKED) == (peer != NULL));
			g_assert_true(!peer || netdisc_port_get_peer(peer) == port);
			g_assert_true(netdisc_port_get_link(port) != NETDISC_LINK_DOWN ||
				      netdisc_port_get_width(port) == -ENODATA);
		}
}

static void links_stay_symmetric(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_successor(rand, a);
	g_autoptr(Fabric) merged = merge(a, b), spliced = splice_into(a, b), part = random_subgraph(rand, a);

	assert_symmetric(merged);
	assert_symmetric(spliced);
	assert_symmetric(part);
}

static void applying_a_diff_gives_the_new_fabric(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_successor(rand, a), result = NULL;
	g_autoptr(Diff) diff = netdisc_diff_new(a, b);

	g_assert_cmpint(netdisc_diff_apply(diff, a, &result, NULL), ==, 0);
	g_assert_true(netdisc_fabric_equal(result, b));
	assert_symmetric(result);
}

static void applying_elsewhere_is_refused_or_can_be_undone(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_edit(rand, a), c = random_edit(rand, a), result = NULL, undone = NULL;
	g_autoptr(Diff) diff = netdisc_diff_new(a, b), back = netdisc_diff_new(b, a);
	int r = netdisc_diff_apply(diff, c, &result, NULL);

	if (r < 0) {
		g_assert_cmpint(r, ==, -ESTALE);
		g_assert_null(result);
		return;
	}
	assert_symmetric(result);
	g_assert_cmpint(netdisc_diff_apply(back, result, &undone, NULL), ==, 0);
	g_assert_true(netdisc_fabric_equal(undone, c));
}

/* A diff that is not empty has an old value to check, so it does not apply to its own result. */
static void a_diff_is_empty_only_between_equals(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_edit(rand, a), result = NULL;
	g_autoptr(Diff) diff = netdisc_diff_new(a, b);
	g_autofree char *summary = summarise(a, b);

	g_assert_true(netdisc_diff_is_empty(diff) == netdisc_fabric_equal(a, b));
	g_assert_true(netdisc_diff_is_empty(diff) == (netdisc_diff_apply(diff, b, &result, NULL) == 0));
	g_assert_true(!netdisc_diff_is_empty(diff) || !*summary);
}

static void count_node(unsigned *counts, const struct netdisc_node *node)
{
	if (node)
		counts[netdisc_node_get_index(node)]++;
}

static void assert_lacking_nodes_are_told_once(const Diff *diff, enum netdisc_side side)
{
	const Fabric *fabric = netdisc_diff_get_fabric(diff, side),
		     *other = netdisc_diff_get_fabric(diff, !side);
	g_autofree unsigned *counts = g_new0(unsigned, netdisc_fabric_count_nodes(fabric));
	const struct netdisc_change *change;
	const struct netdisc_node *node;
	const struct netdisc_gap *gap;

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++)
		if (netdisc_change_get_kind(change) <= NETDISC_CHANGE_NODE_REPLACED)
			count_node(counts, netdisc_change_get_node(change, side));
	for (size_t i = 0; (gap = (side ? netdisc_diff_get_learned : netdisc_diff_get_unseen)(diff, i)); i++)
		for (size_t j = 0; j < netdisc_gap_count_nodes(gap); j++)
			count_node(counts, netdisc_gap_get_node(gap, j));
	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++)
		if (!netdisc_fabric_find_node(other, netdisc_node_get_guid(node)))
			g_assert_cmpuint(counts[i], ==, 1);
}

static uint64_t place_of(const struct netdisc_port *port)
{
	return port ? netdisc_node_get_guid(netdisc_port_get_node(port)) << 8 | netdisc_port_get_number(port)
		    : 0;
}

static bool is_contradicted(const struct netdisc_port *port, const Fabric *other)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(other, place_of(port) >> 8);
	const struct netdisc_port *counterpart =
		node ? netdisc_node_get_port(node, netdisc_port_get_number(port)) : NULL;

	return counterpart && netdisc_port_get_link(counterpart) != NETDISC_LINK_UNKNOWN &&
	       place_of(netdisc_port_get_peer(counterpart)) != place_of(netdisc_port_get_peer(port));
}

static void assert_link_is_told(const Diff *diff, enum netdisc_side side, const struct netdisc_port *port)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	const struct netdisc_change *change;
	unsigned of_link = 0, of_node = 0;

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++) {
		const enum netdisc_change_kind kind = netdisc_change_get_kind(change);
		const struct netdisc_node *node = netdisc_change_get_node(change, side);
		const struct netdisc_port *at = netdisc_change_get_port(change, side);

		if (kind <= NETDISC_CHANGE_NODE_REPLACED)
			of_node += node == netdisc_port_get_node(port) || node == netdisc_port_get_node(peer);
		if (kind == NETDISC_CHANGE_LINK_MOVED ||
		    kind == (side == NETDISC_OLD ? NETDISC_CHANGE_LINK_REMOVED : NETDISC_CHANGE_LINK_ADDED))
			of_link += at == port || at == peer;
	}
	g_assert_cmpuint(of_link, <=, 1);
	g_assert_cmpuint(of_link + of_node, >, 0);
}

static void assert_contradicted_links_are_told(const Diff *diff, enum netdisc_side side)
{
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(netdisc_diff_get_fabric(diff, side), i)); i++)
		for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, number);

			if (netdisc_port_get_peer(port) &&
			    is_contradicted(port, netdisc_diff_get_fabric(diff, !side)))
				assert_link_is_told(diff, side, port);
		}
}

static void each_lacking_node_and_link_is_told_once(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_successor(rand, a);
	g_autoptr(Diff) diff = netdisc_diff_new(a, b);

	for (enum netdisc_side side = NETDISC_OLD; side <= NETDISC_NEW; side++) {
		assert_lacking_nodes_are_told_once(diff, side);
		assert_contradicted_links_are_told(diff, side);
	}
}

static void assert_safe_line(char *line)
{
	g_autofree char *clean = g_strdup(line);

	g_assert_cmpstr(madfsm_text_clean(line, strlen(line), clean), ==, line);
	g_assert_cmpstr(line, !=, "");
	free(line);
}

static void every_diff_can_be_told_and_drawn(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_successor(rand, a);
	g_autoptr(Diff) diff = netdisc_diff_new(a, b);
	g_autofree char *dot = NULL;
	size_t size;

	for (size_t i = 0; i < netdisc_diff_count_changes(diff); i++) {
		assert_safe_line(netdisc_change_describe(netdisc_diff_get_change(diff, i)));
		assert_safe_line(netdisc_change_to_json(netdisc_diff_get_change(diff, i)));
	}
	for (size_t i = 0; i < netdisc_diff_count_unseen(diff); i++) {
		assert_safe_line(netdisc_gap_describe(netdisc_diff_get_unseen(diff, i)));
		assert_safe_line(netdisc_gap_to_json(netdisc_diff_get_unseen(diff, i)));
	}
	netdisc_diff_ignore(diff, g_rand_int_range(rand, 0, NETDISC_CHANGE_DESCRIPTION + 1));

	FILE *stream = open_memstream(&dot, &size);
	g_assert_cmpint(netdisc_diff_write_dot(diff, stream, NULL), ==, 0);
	fclose(stream);
	g_assert_true(g_utf8_validate(dot, -1, NULL) && g_str_has_suffix(dot, "}\n"));
}

static void assert_same_with_problems(Fabric *result, const Fabric *expected)
{
	g_assert_true(netdisc_fabric_equal(result, expected));
	g_assert_cmpuint(netdisc_fabric_count_problems(result), ==, netdisc_fabric_count_problems(expected));
	netdisc_fabric_unref(result);
}

static void merging_with_itself_or_nothing_changes_nothing(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand), empty = sketch("");

	assert_same_with_problems(merge(a, a), a);
	assert_same_with_problems(merge(a, empty), a);
	assert_same_with_problems(merge(empty, a), a);
}

static void merging_or_splicing_twice_equals_once(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) b = random_successor(rand, a);
	g_autoptr(Fabric) merged = merge(a, b), spliced = splice_into(a, b);
	g_autoptr(Fabric) merged_twice = merge(merged, b), spliced_twice = splice_into(spliced, b);

	g_assert_true(netdisc_fabric_equal(merged, merged_twice));
	g_assert_true(netdisc_fabric_equal(spliced, spliced_twice));
}

static void assert_no_change(const Fabric *a, const Fabric *b)
{
	g_autoptr(Diff) diff = netdisc_diff_new(a, b);

	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 0);
}

static void partial_views_merge_in_any_order_and_show_no_change(GRand *rand)
{
	g_autoptr(Fabric) whole = random_fabric(rand);
	g_autoptr(Fabric) a = random_subgraph(rand, whole), b = random_subgraph(rand, whole);
	g_autoptr(Fabric) c = random_subgraph(rand, whole), ab = merge(a, b), cb = merge(c, b);
	g_autoptr(Fabric) abc = merge(ab, c), cba = merge(cb, a), acb = merge(a, cb);

	g_assert_true(netdisc_fabric_equal(abc, cba));
	g_assert_true(netdisc_fabric_equal(abc, acb));
	assert_no_change(a, b);
	assert_no_change(whole, abc);
	assert_no_change(c, whole);
}

static void splicing_a_subgraph_changes_nothing(GRand *rand)
{
	g_autoptr(Fabric) a = random_fabric(rand);
	g_autoptr(Fabric) part = random_subgraph(rand, a);
	g_autoptr(Fabric) spliced = splice_into(a, part);

	g_assert_true(netdisc_fabric_equal(spliced, a));
}

static const struct law {
	const char *path;
	void (*check)(GRand *rand);
} laws[] = {
#define LAW(name)                                                                                            \
	{                                                                                                    \
		"/laws/" #name, name                                                                         \
	}
	LAW(links_stay_symmetric),
	LAW(applying_a_diff_gives_the_new_fabric),
	LAW(applying_elsewhere_is_refused_or_can_be_undone),
	LAW(a_diff_is_empty_only_between_equals),
	LAW(each_lacking_node_and_link_is_told_once),
	LAW(every_diff_can_be_told_and_drawn),
	LAW(merging_with_itself_or_nothing_changes_nothing),
	LAW(merging_or_splicing_twice_equals_once),
	LAW(partial_views_merge_in_any_order_and_show_no_change),
	LAW(splicing_a_subgraph_changes_nothing),
};

static void test_law(const void *data)
{
	for_each_seed(1000, ((const struct law *)data)->check);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(laws); i++)
		g_test_add_data_func(laws[i].path, &laws[i], test_law);
	return g_test_run();
}
