/* SPDX-License-Identifier: BSD-2-Clause */
/* What merge, splice, subgraph and cut keep. */
#include "support.h"

#include <errno.h>

#define ROOT "h0:1-s1:1 "
#define TREE ROOT "s1:8-s2:8 s2:1-h1:1 "

static const struct fold {
	const char *name;
	Fabric *(*operation)(const Fabric *, const Fabric *);
	const char *older, *newer, *expected;
} folds[] = {
	{ "merge/unseen-link-survives", merge, TREE, ROOT "s1:8?", TREE },
	{ "merge/newer-wins-and-older-fills", merge, TREE "h0=a h0:1@5 s1:1/4xHDR", ROOT "s1:8? h0:1@6",
	  TREE "h0=a h0:1@6 s1:1/4xHDR" },
	{ "merge/end-that-lost-its-peer-is-unknown", merge, TREE "s2:8/4xHDR s2:8^4", ROOT,
	  ROOT "s2:8? s2:1-h1:1" },
	{ "merge/adapter-outside-keeps-its-lid", merge, ROOT "s1:2-h1:1 h1:1@5 h1:1/4xHDR", ROOT,
	  ROOT "h1:1@5" },
	{ "merge/moved-cable-forgets-its-rate", merge, ROOT "h0:1/4xHDR h0:1@5", "h0:1-s1:2",
	  "h0:1-s1:2 h0:1@5" },
	{ "merge/down-stays-until-the-far-end-is-seen", merge, ROOT, ROOT "s1:2!", ROOT },
	{ "merge/reshaped-node-starts-afresh", merge, TREE "s2=old", "s2*1 s2:1?",
	  ROOT "s1:8? s2*1 s2:1? h1" },
	{ "splice/drops-what-is-cut-off", splice_into, TREE, ROOT, ROOT },
	{ "splice/keeps-what-is-silent", splice_into, TREE, ROOT "s1:8?", TREE },
	{ "splice/keeps-what-is-reached-another-way", splice_into, TREE "s1:7-s2:7", ROOT "s1:7?",
	  ROOT "s1:7-s2:7 s2:8? s2:1-h1:1" },
	{ "splice/keeps-what-was-never-reached", splice_into, TREE "s5:1-h5:1", ROOT, ROOT "s5:1-h5:1" },
	{ "splice/keeps-what-the-part-has", splice_into, TREE, ROOT "s2:1?", ROOT "s2:1?" },
	{ "splice/needs-an-origin-to-drop", splice_into, "s1:8-s2:8", "s1", "s1 s2:8?" },
	{ "splice/clears-a-port-to-a-dropped-switch", splice_into, TREE "s1:2-h1:2 h1:1@5", ROOT "s1:2-h1:2",
	  ROOT "s1:2-h1:2" },
	{ "splice/goes-by-the-origins-port-only", splice_into, TREE "h0:2-s2:2", ROOT, ROOT },
};

static void test_fold(const void *data)
{
	const struct fold *fold = data;
	g_autoptr(Fabric) older = sketch(fold->older), newer = sketch(fold->newer),
			  expected = sketch(fold->expected);
	g_autoptr(Fabric) result = fold->operation(older, newer);
	g_autofree char *summary = summarise(expected, result);

	g_assert_cmpstr(summary, ==, "");
	g_assert_true(netdisc_fabric_equal(result, expected));
}

static size_t count_problems_after_merge(const char *older_words, const char *newer_words)
{
	g_autoptr(Fabric) older = sketch(older_words), newer = sketch(newer_words);
	g_autoptr(Fabric) result = merge(older, newer);

	return netdisc_fabric_count_problems(result);
}

static void test_problems_last_while_they_hide_something(void)
{
	g_assert_cmpuint(count_problems_after_merge(ROOT "s1:8!", TREE), ==, 0);
	g_assert_cmpuint(count_problems_after_merge(ROOT "s1:8!", ROOT), ==, 0);
	g_assert_cmpuint(count_problems_after_merge(TREE, ROOT "s1:8!"), ==, 0);
	g_assert_cmpuint(count_problems_after_merge(ROOT "s1:8!", ROOT "s1:8?"), ==, 1);
	g_assert_cmpuint(count_problems_after_merge(ROOT "s1:8!", ROOT "s1:8!"), ==, 1);
	g_assert_cmpuint(count_problems_after_merge(ROOT, ROOT "s1:8!"), ==, 1);
}

static void test_a_change_behind_a_timeout_shows_later(void)
{
	g_autoptr(Fabric) known = sketch(ROOT), silent = sketch(ROOT "s1:2!"),
			  seen = sketch(ROOT "s1:2-h1:1");
	g_autoptr(Fabric) meanwhile = splice_into(known, silent);
	g_autoptr(Fabric) next = splice_into(meanwhile, seen);
	g_autofree char *first = summarise(known, meanwhile), *second = summarise(meanwhile, next);

	g_assert_cmpstr(first, ==, "");
	g_assert_cmpstr(second, ==, "node-added h1");
}

static Fabric *edited(const char *words, const char *origin, int64_t time_us, const char *name_of_s1)
{
	g_autoptr(Fabric) plain = sketch(words);
	struct netdisc_builder *builder = netdisc_builder_new(plain);

	netdisc_builder_set_origin(builder,
				   &(struct netdisc_origin){ .node_guid = guid_of(origin), .port = 1 });
	netdisc_builder_set_time_us(builder, time_us);
	netdisc_node_set_name(netdisc_builder_edit_node(builder, guid_of("s1")), name_of_s1);
	return netdisc_builder_finish(builder);
}

static void test_origin_time_and_names_are_carried(void)
{
	g_autoptr(Fabric) base = edited(TREE, "h0", 1, "rack 7"), part = edited(TREE, "h1", 2, NULL);
	g_autoptr(Fabric) result = splice_into(base, part);

	g_assert_cmpuint(netdisc_fabric_get_origin(result)->node_guid, ==, guid_of("h0"));
	g_assert_cmpint(netdisc_fabric_get_time_us(result), ==, 2);
	g_assert_cmpstr(netdisc_node_get_name(netdisc_fabric_find_node(result, guid_of("s1"))), ==, "rack 7");
}

static void test_a_replaced_origin_hands_over(void)
{
	g_autoptr(Fabric) base = sketch(TREE), part = edited("h9:1-s1:1 s1:8-s2:8 s2:1-h1:1", "h9", 2, "s1");
	g_autoptr(Fabric) result = splice_into(base, part);

	g_assert_cmpuint(netdisc_fabric_get_origin(result)->node_guid, ==, guid_of("h9"));
}

static void test_cut_makes_links_unknown(void)
{
	static const char *const parts[] = { "s1:1? s1:8?", ROOT "s1:8-s2:8 s2:1?", TREE };
	g_autoptr(Fabric) fabric = sketch(TREE);

	for (unsigned hops = 0; hops < G_N_ELEMENTS(parts); hops++) {
		g_autoptr(Fabric) expected = sketch(parts[hops]), part = NULL;

		g_assert_cmpint(netdisc_fabric_cut(fabric, guid_of("s1"), hops, &part), ==, 0);
		g_assert_true(netdisc_fabric_equal(part, expected));
		g_assert_true(netdisc_fabric_is_complete(part));
		g_assert_cmpuint(netdisc_fabric_get_origin(part)->node_guid, ==, guid_of("h0"));
	}
}

static void test_a_part_needs_its_nodes(void)
{
	g_autoptr(Fabric) fabric = sketch(TREE), part = NULL;
	const uint64_t guids[] = { guid_of("s1"), guid_of("s9") };

	g_assert_cmpint(netdisc_fabric_cut(fabric, guids[1], 1, &part), ==, -ENOENT);
	g_assert_cmpint(netdisc_fabric_subgraph(fabric, guids, 2, &part), ==, -ENOENT);
	g_assert_null(part);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(folds); i++) {
		g_autofree char *path = g_strconcat("/", folds[i].name, NULL);

		g_test_add_data_func(path, &folds[i], test_fold);
	}
	g_test_add_func("/merge/problems-last-while-they-hide-something",
			test_problems_last_while_they_hide_something);
	g_test_add_func("/splice/a-change-behind-a-timeout-shows-later",
			test_a_change_behind_a_timeout_shows_later);
	g_test_add_func("/splice/origin-time-and-names-are-carried", test_origin_time_and_names_are_carried);
	g_test_add_func("/splice/a-replaced-origin-hands-over", test_a_replaced_origin_hands_over);
	g_test_add_func("/cut/makes-links-unknown", test_cut_makes_links_unknown);
	g_test_add_func("/cut/a-part-needs-its-nodes", test_a_part_needs_its_nodes);
	return g_test_run();
}
