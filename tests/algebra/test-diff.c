/* SPDX-License-Identifier: BSD-2-Clause */
/* A diff tells each physical event once, and calls nothing removed that merely went unseen. */
#include "support.h"

#include <errno.h>

#define ROOT "h0:1-s1:1 "
#define TRUNK ROOT "s1:7-s2:7 s1:8-s2:8 "
#define TREE TRUNK "s2:1-h1:1 s2:2-h2:1 "

static const struct story {
	const char *name, *older, *newer, *expected;
} stories[] = {
	{ "nothing", TREE, TREE, "" },
	{ "both-empty", "", "", "" },
	{ "new-host", TREE, TREE "s2:3-h3:1", "node-added h3" },
	{ "removed-host", TREE "s2:3-h3:1", TREE, "node-removed h3" },
	{ "removed-switch-takes-its-links", TREE, ROOT, "node-removed h1; node-removed h2; node-removed s2" },
	{ "new-cable", TREE, TREE "s1:6-s2:6", "link-added s1:6" },
	{ "pulled-cable", TREE "s1:6-s2:6", TREE, "link-removed s1:6" },
	{ "pulled-loopback", TREE "s1:5-s1:6", TREE, "link-removed s1:5" },
	{ "pulled-second-port", TREE "s1:2-h1:2", TREE, "link-removed s1:2" },
	{ "moved-host", TRUNK "s2:1-h1:1", TRUNK "s1:2-h1:1", "link-moved h1:1" },
	{ "moved-to-the-other-port", TRUNK "s2:1-h1:1", TRUNK "s2:1-h1:2", "link-moved s2:1" },
	{ "moved-trunk", ROOT "s1:7-s2:7", ROOT "s1:7-s2:8", "link-moved s1:7" },
	{ "crossed-cables", TRUNK, ROOT "s1:7-s2:8 s1:8-s2:7", "link-moved s1:7; link-moved s1:8" },
	{ "swapped-hosts", TREE, TRUNK "s2:2-h1:1 s2:1-h2:1", "link-moved h1:1; link-moved h2:1" },
	{ "three-cables-rotated", TRUNK "s1:6-s2:6", ROOT "s1:6-s2:8 s1:7-s2:6 s1:8-s2:7",
	  "link-moved s1:6; link-moved s1:7; link-moved s1:8" },
	{ "cables-shifted-by-one-port", TRUNK, ROOT "s1:7-s2:6 s1:8-s2:7",
	  "link-moved s1:7; link-moved s1:8" },
	{ "host-moved-into-a-removed-hosts-port", TREE, TRUNK "s2:1-h2:1",
	  "node-removed h1; link-moved h2:1" },
	{ "host-moved-to-a-new-switch", ROOT "s1:2-h1:1", ROOT "s1:3-s2:1 s2:2-h1:1",
	  "node-added s2; link-moved h1:1" },
	{ "replaced-adapter", TREE "h1:1@5 h1=old s2:1^4", TRUNK "s2:1-h7:1 s2:2-h2:1 h7:1@9 h7=new s2:1^2",
	  "node-replaced h1" },
	{ "replaced-adapter-on-its-other-port", TREE, TRUNK "s2:1-h7:2 s2:2-h2:1", "node-replaced h1" },
	{ "replaced-adapter-that-runs-slower", ROOT "s1:2-h1:1 s1:2/4xHDR", ROOT "s1:2-h2:1 s1:2/1xHDR",
	  "node-replaced h1; link-rate s1:2" },
	{ "replaced-origin", TREE, "h9:1-s1:1 s1:7-s2:7 s1:8-s2:8 s2:1-h1:1 s2:2-h2:1", "node-replaced h0" },
	{ "replaced-switch", TREE, ROOT "s1:7-s3:7 s1:8-s3:8 s3:1-h1:1 s3:2-h2:1", "node-replaced s2" },
	{ "replaced-switch-miscabled", TREE, ROOT "s1:7-s3:7 s1:8-s3:8 s3:1-h1:1 s3:3-h2:1",
	  "node-replaced s2; link-moved h2:1" },
	{ "replaced-switch-and-its-hosts", TREE, ROOT "s1:7-s3:7 s1:8-s3:8 s3:1-h3:1 s3:2-h4:1",
	  "node-replaced h1; node-replaced h2; node-replaced s2" },
	{ "silent-host-behind-a-replaced-switch", TREE, ROOT "s1:7-s3:7 s1:8-s3:8 s3:1-h1:1 s3:2!",
	  "node-replaced s2; unseen h2 (h2)" },
	{ "switch-in-a-hosts-port", ROOT "s1:2-h1:1", ROOT "s1:2-s2:1", "node-added s2; node-removed h1" },
	{ "other-port-count", TREE, "s2*12 " TREE, "node-replaced s2" },
	{ "fewer-ports", TREE, "s2*7 " ROOT "s1:7-s2:7 s2:1-h1:1 s2:2-h2:1",
	  "node-replaced s2; link-removed s1:8" },
	{ "narrower", ROOT "h0:1/4xHDR s1:1/4xHDR", ROOT "h0:1/1xHDR s1:1/1xHDR", "link-rate s1:1" },
	{ "slower", ROOT "h0:1/4xHDR s1:1/4xHDR", ROOT "h0:1/4xEDR s1:1/4xEDR", "link-rate s1:1" },
	{ "narrower-and-slower", ROOT "h0:1/4xHDR s1:1/4xHDR", ROOT "h0:1/1xSDR s1:1/1xSDR",
	  "link-rate s1:1" },
	{ "slower-seen-from-either-end", ROOT "h0:1/4xHDR", ROOT "s1:1/4xEDR", "link-rate s1:1" },
	{ "ends-that-always-disagree", ROOT "h0:1/4xHDR s1:1/4xEDR", ROOT "h0:1/4xHDR", "" },
	{ "state", ROOT "h0:1^4 s1:1^4", ROOT "h0:1^2 s1:1^2", "link-state s1:1" },
	{ "lid-of-a-switch", TREE "s1:0@1", TREE "s1:0@2", "lid s1:0" },
	{ "renamed", TREE "h1=a", TREE "h1=b", "description h1" },
	{ "renamed-after-an-odd-byte", TREE "h1=a\tb", TREE "h1=a\tc", "description h1" },
	{ "lacking-details", TREE "h1=a h1:1@5 h1:1/4xHDR h1:1^4", TREE, "" },
	{ "unvisited-adapter-ports", TREE "h0:2. h1:2. h2:2.", TREE, "" },
	{ "silent-host", TREE "s2:3-h3:1", TREE "s2:3!", "unseen h3 (h3)" },
	{ "silent-hosts-are-causes-of-their-own", TREE, TRUNK "s2:1! s2:2!",
	  "unseen h1 (h1); unseen h2 (h2)" },
	{ "silent-switch", TREE, ROOT "s1:7! s1:8!", "unseen s2 (s2 h1 h2)" },
	{ "switch-that-fell-silent-midway", TREE, TRUNK "s2:1~ s2:2~", "unseen s2 (h1 h2)" },
	{ "silent-switch-less-one-cable", TREE, ROOT "s1:7!", "link-removed s1:8; unseen s2 (s2 h1 h2)" },
	{ "two-silent-switches", TREE "s1:6-s3:6 s2:5-s3:5 s3:1-h3:1", ROOT "s1:6! s1:7! s1:8!",
	  "unseen s2 (s2 h1 h2); unseen s3 (s3 h3)" },
	{ "silent-first-switch", TREE, "h0:1!", "unseen s1 (s1 s2 h1 h2)" },
	{ "unseen-cable", TREE "s1:6-s2:6", TREE "s1:6! s2:6!", "unseen s1 ()" },
	{ "no-way-leads-through-an-adapter", TRUNK "s1:2-h1:1 s2:1-h1:2", ROOT "s1:2-h1:1",
	  "node-removed s2" },
	{ "host-of-a-removed-and-a-silent-switch", TREE "s1:6-s3:6 s3:1-h1:2", ROOT "s1:6!",
	  "node-removed h2; node-removed s2; unseen s3 (s3 h1)" },
	{ "learned", ROOT "s1:7! s1:8!", TREE, "learned s2 (s2 h1 h2)" },
	{ "everything-unseen", TREE, "", "unseen s1 (s1 h0 s2 h1 h2)" },
	{ "one-adapter-cut-out", TREE, "h1", "unseen s2 (s2 h2 s1 h0)" },
};

static void test_story(const void *data)
{
	const struct story *story = data;
	g_autoptr(Fabric) older = sketch(story->older), newer = sketch(story->newer);
	g_autofree char *summary = summarise(older, newer);

	g_assert_cmpstr(summary, ==, story->expected);
}

static Fabric *star(const char *centre)
{
	g_autoptr(GString) words = g_string_new(NULL);

	g_string_printf(words, "%s*64", centre);
	for (unsigned port = 1; port <= 60; port++)
		g_string_append_printf(words, " %s:%u-%c%u:1", centre, port, port % 2 ? 'h' : 's', port + 10);
	return sketch(words->str);
}

static void test_replaced_switch_with_60_cables(void)
{
	g_autoptr(Fabric) older = star("s1"), newer = star("s2");
	g_autofree char *summary = summarise(older, newer);

	g_assert_cmpstr(summary, ==, "node-replaced s1");
}

static Fabric *with_port_info(unsigned violations, bool fdr10)
{
	g_autoptr(Fabric) plain = sketch(ROOT);
	struct netdisc_builder *builder = netdisc_builder_new(plain);
	struct madfsm_mlnx_ext_port_info mlnx_info = { 0 };
	struct madfsm_port_info info = { 0 };

	madfsm_port_info_set_port_state(&info, MADFSM_PORT_STATE_ACTIVE);
	madfsm_port_info_set_link_speed_active(&info, MADFSM_LINK_SPEED_QDR);
	madfsm_port_info_set_p_key_violations(&info, (uint16_t)violations);
	madfsm_mlnx_ext_port_info_set_link_speed_active(&mlnx_info, MADFSM_MLNX_SPEED_FDR10);
	netdisc_port_set_info(netdisc_node_edit_port(netdisc_builder_edit_node(builder, guid_of("h0")), 1),
			      &info, fdr10 ? &mlnx_info : NULL);
	return netdisc_builder_finish(builder);
}

static void test_a_counter_differs_without_a_change(void)
{
	g_autoptr(Fabric) older = with_port_info(0, false), newer = with_port_info(7, false), result = NULL;
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);

	g_assert_false(netdisc_diff_is_empty(diff));
	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 0);
	g_assert_cmpint(netdisc_diff_apply(diff, older, &result, NULL), ==, 0);
	g_assert_cmpuint(
		madfsm_port_info_get_p_key_violations(netdisc_port_get_info(port_of(result, "h0", 1))), ==,
		7);
}

static void test_fdr10_needs_its_attribute(void)
{
	g_autoptr(Fabric) fdr10 = with_port_info(0, true), blind = with_port_info(0, false);
	g_autoptr(Fabric) qdr = sketch(ROOT "h0:1/4xQDR"), merged = merge(fdr10, blind);
	g_autofree char *against_blind = summarise(fdr10, blind), *against_qdr = summarise(fdr10, qdr);

	g_assert_cmpstr(against_blind, ==, "");
	g_assert_cmpstr(against_qdr, ==, "link-rate s1:1");
	g_assert_cmpint(netdisc_port_get_speed(port_of(merged, "h0", 1)), ==, NETDISC_SPEED_FDR10);
}

static void test_a_move_has_both_far_ends(void)
{
	g_autoptr(Fabric) older = sketch(TRUNK "s2:1-h1:1"), newer = sketch(TRUNK "s1:2-h1:1");
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);
	const struct netdisc_change *change = netdisc_diff_get_change(diff, 0);
	g_autofree char *text = netdisc_change_describe(change);

	g_assert_true(netdisc_port_get_peer(netdisc_change_get_port(change, NETDISC_OLD)) ==
		      port_of(older, "s2", 1));
	g_assert_true(netdisc_port_get_peer(netdisc_change_get_port(change, NETDISC_NEW)) ==
		      port_of(newer, "s1", 2));
	g_assert_cmpstr(text, ==, "h1 port 1: from s2 port 1 to s1 port 2");
	g_assert_null(netdisc_diff_get_change(diff, 1));
}

static void test_a_gap_names_its_ways_in(void)
{
	g_autoptr(Fabric) older = sketch(TREE), newer = sketch(ROOT "s1:7! s1:8!");
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);
	const struct netdisc_gap *gap = netdisc_diff_get_unseen(diff, 0);
	g_autofree char *text = netdisc_gap_describe(gap);

	g_assert_cmpuint(netdisc_gap_count_ports(gap), ==, 2);
	g_assert_true(netdisc_gap_get_port(gap, 1) == port_of(older, "s1", 8));
	g_assert_cmpstr(text, ==,
			"s2 (switch 0x0000000000730002) did not answer at s1 port 7, s1 port 8; "
			"2 nodes behind it: h1, h2");
}

static void test_apply_checks_old_values(void)
{
	g_autoptr(Fabric) older = sketch(TREE), newer = sketch(TREE "s2:3-h3:1 h1=new"), result = NULL;
	g_autoptr(Fabric) taken = sketch(TREE "s2:3-h4:1"), elsewhere = sketch(TREE "s2:4-h4:1");
	g_autoptr(Fabric) expected = sketch(TREE "s2:3-h3:1 h1=new s2:4-h4:1");
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);
	struct madfsm_error error;

	g_assert_cmpint(netdisc_diff_apply(diff, taken, &result, &error), ==, -ESTALE);
	g_assert_null(result);
	g_assert_cmpstr(error.message, ==,
			"s2 (0x0000000000730002) has changed at port 3, so the diff does not apply");
	g_assert_cmpint(netdisc_diff_apply(diff, elsewhere, &result, &error), ==, 0);
	g_assert_true(netdisc_fabric_equal(result, expected));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(stories); i++) {
		g_autofree char *path = g_strconcat("/diff/", stories[i].name, NULL);

		g_test_add_data_func(path, &stories[i], test_story);
	}
	g_test_add_func("/diff/replaced-switch-with-60-cables", test_replaced_switch_with_60_cables);
	g_test_add_func("/diff/a-counter-differs-without-a-change", test_a_counter_differs_without_a_change);
	g_test_add_func("/diff/fdr10-needs-its-attribute", test_fdr10_needs_its_attribute);
	g_test_add_func("/diff/a-move-has-both-far-ends", test_a_move_has_both_far_ends);
	g_test_add_func("/diff/a-gap-names-its-ways-in", test_a_gap_names_its_ways_in);
	g_test_add_func("/diff/apply-checks-old-values", test_apply_checks_old_values);
	return g_test_run();
}
