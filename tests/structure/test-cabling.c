/* SPDX-License-Identifier: BSD-2-Clause */
/* The warnings about cables between switches, in particular designs. */
#include "site.h"

static const struct design plain = {
	1, .n_units = 8, .n_rails = 1, .n_hosts = 8, .n_spines = 4, .n_cables = 2
};

/* ---- Uplinks ---- */

static void test_a_spine_that_has_lost_most_leaves(void)
{
	for (unsigned n_cut = 3; n_cut < plain.n_units; n_cut++) {
		struct site site = start_site(plain);
		g_autofree char *line = g_strdup_printf(
			"few-uplinks: pod0-leaf[00-%02u]: each has 6 uplinks, where %u of the 8 siblings %s 8: none to pod0-spine2",
			n_cut - 1, 8 - n_cut, n_cut == 7 ? "has" : "have");

		for (unsigned i = 0; i < 2 * n_cut; i++)
			unplug(find_cable(site.leaves[0][i / 2], site.spines[0][2]));
		assert_site(&site, n_cut, line);
	}
}

static void test_a_spine_that_has_lost_one_of_two_cables_to_most_leaves(void)
{
	struct site site = start_site(plain);

	for (unsigned i = 0; i < 6; i++)
		unplug(find_cable(site.leaves[0][i], site.spines[0][2]));
	assert_site(
		&site, 6,
		"few-uplinks: pod0-leaf[00-05]: each has 7 uplinks, where 2 of the 8 siblings have 8: 1 of 2 to pod0-spine2");
}

static void test_storage_leaves_that_the_same_hosts_use(void)
{
	struct site site = start_site(
		(struct design){ 1, .n_units = 1, .n_rails = 4, .n_hosts = 8, .n_spines = 4, .n_cables = 2 });

	for (unsigned i = 0; i < 2; i++) {
		Node *leaf = site_add_switch(&site, "storage%u", i);

		for (unsigned spine = 0; spine < 4; spine++)
			add_cable(leaf, site.spines[0][spine]);
		for (unsigned host = 0; host < 8; host++)
			site_add_adapter(&site, leaf, "node%03u mlx5_%u", host, 8 + i);
	}
	assert_site(&site, 0, NULL);
}

static void test_a_pod_that_has_lost_a_spine(void)
{
	g_autoptr(GString) changes = g_string_new(NULL);

	for (unsigned port = 1; port <= 8; port++)
		g_string_append_printf(changes, "unplug pod02-spine01:%u;", port);

	g_autoptr(Fabric) fabric = scan_with("fattree:8:3", changes->str);
	assert_warnings(
		fabric, 4,
		"few-uplinks: pod02-leaf[00-03]: each has 3 uplinks, where most of the tier has 4: a switch above "
		"the whole group seems to be gone");
}

static void test_a_silent_spine_is_not_called_gone(void)
{
	g_autoptr(Fabric) fabric = scan_with("fattree:16:3:4", "dead pod02-spine01; unplug pod02-leaf00:9");

	assert_warnings(fabric, 1,
			"few-uplinks: pod02-leaf00: has 6 uplinks, where most of the tier has 8; none to "
			"pod02-spine00 (1 of its ports is unknown)");
}

static Node *add_full_leaf(struct site *site, const char *host, unsigned index)
{
	Node *leaf = site_add_switch(site, "pod0-leaf%u", 50 + index);

	for (unsigned i = 0; i < plain.n_hosts; i++)
		site_add_adapter(site, leaf, "%s%u mlx5_0", host, 1000 + 100 * index + i);
	return leaf;
}

static void test_a_class_of_leaves_with_half_the_uplinks(void)
{
	struct site site = start_site(plain);

	for (unsigned i = 0; i < 3; i++) {
		Node *leaf = add_full_leaf(&site, "node", i);

		for (unsigned spine = i == 2; spine < plain.n_spines; spine++)
			add_cable(leaf, site.spines[0][spine]);
	}
	assert_site(
		&site, 1,
		"few-uplinks: pod0-leaf52: has 3 uplinks, where 2 of its 10 siblings have 4: none to pod0-spine0");
}

static Node *add_old_leaf(struct site *site, unsigned index, unsigned n_cables)
{
	Node *leaf = add_full_leaf(site, "node", index);

	netdisc_node_set_device_id(leaf, 0xcb20);
	for (unsigned spine = 0; spine < plain.n_spines; spine++)
		add_cables(leaf, site->spines[0][spine], n_cables);
	return leaf;
}

static void test_a_leaf_that_is_left_with_the_uplinks_of_an_older_model(void)
{
	struct site site = start_site(plain);

	for (unsigned i = 0; i < 3; i++)
		add_old_leaf(&site, i, 1);
	for (unsigned spine = 0; spine < plain.n_spines; spine++)
		unplug(find_cable(site.leaves[0][2], site.spines[0][spine]));
	assert_site(
		&site, 1,
		"few-uplinks: pod0-leaf02: has 4 uplinks, where 7 of its 10 siblings have 8: 1 of 2 to pod0-spine0, "
		"pod0-spine1, pod0-spine2, pod0-spine3");
}

static void test_an_older_leaf_that_has_lost_most_uplinks(void)
{
	struct site site = start_site(plain);
	Node *leaf = add_old_leaf(&site, 0, 2);

	add_old_leaf(&site, 1, 2);
	for (unsigned i = 0; i < 6; i++)
		unplug(find_cable(leaf, site.spines[0][i / 2]));
	assert_site(
		&site, 1,
		"few-uplinks: pod0-leaf50: has 2 uplinks, where 9 of its 9 siblings have 8: none to pod0-spine0, "
		"pod0-spine1, pod0-spine2");
}

static void test_leaves_that_have_lost_a_cable_to_each_of_two_spines(void)
{
	struct site site = start_site(
		(struct design){ 1, .n_units = 8, .n_rails = 1, .n_hosts = 8, .n_spines = 2, .n_cables = 6 });

	for (unsigned i = 0; i < 6; i++)
		unplug(find_cable(site.leaves[0][i / 2], site.spines[0][i % 2]));
	assert_site(
		&site, 3,
		"few-uplinks: pod0-leaf[00-02]: each has 10 uplinks, where 5 of the 8 siblings have 12: 5 of 6 to "
		"pod0-spine0, pod0-spine1");
}

static void test_a_rail_of_a_unit_that_is_nearly_empty(void)
{
	g_autoptr(GString) changes = g_string_new(NULL);

	for (unsigned i = 0; i < 2 * 6; i++)
		g_string_append_printf(changes, "unplug unit02-leaf%02u:%u;", i % 2, 3 + i / 2);
	for (unsigned port = 9; port <= 12; port++)
		g_string_append_printf(changes, "unplug unit02-leaf01:%u;", port);

	g_autoptr(Fabric) fabric = scan_with("rails:2:8:3", changes->str);
	assert_warnings(
		fabric, 1,
		"few-uplinks: unit02-leaf01: has 4 uplinks, where 5 of its 5 siblings have 8: none to spine00, spine01");
}

/* Each leaf has three cables to a director, whose line boards take them in turn, @stride in a row. */
static struct site start_director(unsigned n_boards, unsigned n_leaves, unsigned stride)
{
	struct site site = start_site((struct design){ 1, .n_spines = 3 });

	for (unsigned i = 0; i < n_boards; i++) {
		site.cores[i] = site_add_switch(&site, "board%u", i);
		netdisc_node_set_system_guid(site.cores[i], 7);
		for (unsigned spine = 0; spine < 3; spine++) {
			netdisc_node_set_system_guid(site.spines[0][spine], 7);
			add_cable(site.cores[i], site.spines[0][spine]);
		}
	}
	for (unsigned i = 0; i < n_leaves; i++) {
		site.leaves[0][i] = add_full_leaf(&site, "node", i);
		for (unsigned cable = 0; cable < 3; cable++)
			add_cable(site.leaves[0][i], site.cores[(3 * i + cable) / stride % n_boards]);
	}
	return site;
}

static void test_uplinks_that_are_dealt_out_over_line_boards(void)
{
	for (unsigned n_boards = 4; n_boards <= 9; n_boards++) {
		for (unsigned n_leaves = 4; n_leaves <= 12; n_leaves++) {
			struct site site = start_director(n_boards, n_leaves, 1);

			assert_site(&site, 0, NULL);
		}
	}
}

static void test_a_leaf_with_a_line_board_of_its_own(void)
{
	struct site site = start_director(5, 5, 3);

	unplug(find_cable(site.leaves[0][2], site.cores[2]));
	assert_site(&site, 1, "few-uplinks: pod0-leaf52: has 2 uplinks, where most of the tier has 3");
}

/* Each spine has a cable to its counterpart in each other group. */
static struct site start_dragonfly_plus(void)
{
	struct site site = start_site((struct design){ 0 });

	for (unsigned group = 0; group < MAX_PODS; group++) {
		for (unsigned i = 0; i < 3; i++)
			site.leaves[group][i] = add_full_leaf(&site, "node", 10 * group + i);
		for (unsigned i = 0; i < 3; i++) {
			site.spines[group][i] = site_add_switch(&site, "group%u-spine%u", group, i);
			for (unsigned leaf = 0; leaf < 3; leaf++)
				add_cables(site.leaves[group][leaf], site.spines[group][i], 2);
			for (unsigned other = 0; other < group; other++)
				add_cables(site.spines[other][i], site.spines[group][i], 2 - (i > 0));
		}
	}
	return site;
}

static void test_a_dragonfly_plus(void)
{
	struct site healthy = start_dragonfly_plus(), cut = start_dragonfly_plus(),
		    joined = start_dragonfly_plus();

	assert_site(&healthy, 0, NULL);
	unplug(find_cable(cut.leaves[1][0], cut.spines[1][2]));
	assert_site(
		&cut, 1,
		"few-uplinks: pod0-leaf60: has 5 uplinks, where 2 of its 2 siblings have 6: 1 of 2 to group1-spine2");
	add_cable(joined.leaves[0][0], joined.leaves[1][0]);

	g_autoptr(Fabric) fabric = netdisc_builder_finish(joined.builder);
	g_autofree char *found = list_warnings(fabric, format_line);
	g_assert_true(g_pattern_match_simple("odd-link: *: joins two leaves, *", found));
	g_rand_free(joined.chance);
}

static void test_a_few_switches_that_all_have_hosts(void)
{
	static const char *const graphs[] = { "01 01 02 12 12", "01 02 13 23 04", "01 02 03 12 13" };

	for (size_t i = 0; i < G_N_ELEMENTS(graphs); i++) {
		struct site site = start_site((struct design){ 0 });
		g_auto(GStrv) cables = g_strsplit(graphs[i], " ", 0);
		Node *switches[5] = { 0 };

		for (unsigned at = 0; strchr(graphs[i], (int)('0' + at)); at++)
			switches[at] = add_full_leaf(&site, "node", at);
		for (char **cable = cables; *cable; cable++)
			add_cable(switches[(*cable)[0] - '0'], switches[(*cable)[1] - '0']);
		assert_site(&site, 0, NULL);
	}
}

static void test_a_full_leaf_of_another_name(void)
{
	static const char name[] = "spare";
	struct site site = start_site(plain);

	netdisc_node_set_description(site.leaves[0][2], name, strlen(name));
	for (unsigned i = 0; i < 5; i++)
		unplug(find_cable(site.leaves[0][2], site.spines[0][i / 2]));
	assert_site(
		&site, 1,
		"few-uplinks: spare: has 3 uplinks, where 7 of its 7 siblings have 8: none to pod0-spine0, pod0-spine1; 1 of 2 to pod0-spine2");
}

static void test_a_storage_leaf_with_few_uplinks(void)
{
	struct site site = start_site(plain);

	add_cables(add_full_leaf(&site, "storage", 0), site.spines[0][0], 2);
	assert_site(&site, 0, NULL);
}

static void test_uplinks_that_do_not_divide_among_the_spines(void)
{
	struct site site = start_site((struct design){ 1, .n_spines = 4 });

	for (unsigned i = 0; i < 8; i++) {
		Node *leaf = add_full_leaf(&site, "node", i);

		for (unsigned cable = i == 5; cable < 7; cable++)
			add_cable(leaf, site.spines[0][(7 * i + cable) % 4]);
	}

	g_autoptr(Fabric) fabric = netdisc_builder_finish(site.builder);
	g_autofree char *found = list_warnings(fabric, format_line);
	g_assert_true(g_pattern_match_simple(
		"few-uplinks: pod0-leaf55: has 6 uplinks, where 7 of its 7 siblings have 7: "
		"1 of 2 to pod0-spine?\n",
		found));
	g_rand_free(site.chance);
}

static void test_numbers_of_uplinks_that_scatter(void)
{
	struct site site = start_site((struct design){ 1, .n_spines = 4 });

	for (unsigned i = 0; i < 12; i++) {
		Node *leaf = add_full_leaf(&site, "node", i);

		for (unsigned cable = 0; cable < 13 + i % 3; cable++)
			add_cable(leaf, site.spines[0][(i + cable) % 4]);
	}
	assert_site(&site, 0, NULL);
}

/* Some line boards have hosts, and the others have edge switches. */
static void test_a_director_with_hosts_and_edge_switches(void)
{
	struct site site = start_site(plain);
	Node *boards[3];

	for (size_t i = 0; i < G_N_ELEMENTS(boards); i++) {
		boards[i] = site_add_switch(&site, "board%zu", i);
		for (unsigned spine = 0; spine < plain.n_spines; spine++)
			add_cables(boards[i], site.spines[0][spine], plain.n_cables);
	}
	for (unsigned i = 0; i < 4; i++) {
		Node *edge = add_full_leaf(&site, "node", i);

		for (size_t board = 0; board < G_N_ELEMENTS(boards); board++)
			add_cables(edge, boards[board], i == 1 && board == 2 ? 1 : 2);
	}
	assert_site(
		&site, 1,
		"few-uplinks: pod0-leaf51: has 5 uplinks, where 3 of its 3 siblings have 6: 1 of 2 to board2");
}

/* ---- Odd links ---- */

static void test_a_switch_that_hangs_on_a_leaf(void)
{
	struct site site = start_site(plain);

	add_cables(add_full_leaf(&site, "desk", 0), site.leaves[0][3], 2);
	assert_site(&site, 0, NULL);
}

static void test_islands_that_are_joined_at_their_spines(void)
{
	struct site site = start_site(plain);
	Node *spines[] = { site_add_switch(&site, "far0"), site_add_switch(&site, "far1") };

	for (unsigned i = 0; i < 4; i++) {
		Node *leaf = add_full_leaf(&site, "node", i);

		add_cables(leaf, spines[0], 4);
		add_cables(leaf, spines[1], 4);
	}
	add_cable(spines[0], site.spines[0][0]);
	add_cable(spines[1], site.spines[0][1]);
	assert_site(&site, 0, NULL);
}

static void test_chips_of_one_chassis_that_are_linked(void)
{
	struct site site = start_site(plain);

	netdisc_node_set_system_guid(site.spines[0][0], 7);
	netdisc_node_set_system_guid(site.spines[0][1], 7);
	add_cable(site.spines[0][0], site.spines[0][1]);
	assert_site(&site, 0, NULL);
}

static void test_a_cable_between_two_line_boards(void)
{
	struct site site = start_site(plain);

	for (unsigned i = 0; i < plain.n_spines; i++)
		netdisc_node_set_system_guid(site.spines[0][i], 7);
	for (unsigned i = 0; i < plain.n_units; i++)
		netdisc_node_set_system_guid(site.leaves[0][i], 7);
	add_cable(site.leaves[0][1], site.leaves[0][2]);

	g_autoptr(Fabric) fabric = netdisc_builder_finish(site.builder);
	g_autofree char *found = list_warnings(fabric, format_line);
	g_assert_true(g_pattern_match_simple("odd-link: *: joins two leaves, *", found));
	g_rand_free(site.chance);
}

static void test_leaves_that_are_all_paired(void)
{
	struct site site = start_site(plain);

	for (unsigned i = 0; i < plain.n_units; i += 2)
		add_cable(site.leaves[0][i], site.leaves[0][i + 1]);
	assert_site(&site, 0, NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/structure/a-spine-that-has-lost-most-leaves",
			test_a_spine_that_has_lost_most_leaves);
	g_test_add_func("/structure/a-pod-that-has-lost-a-spine", test_a_pod_that_has_lost_a_spine);
	g_test_add_func("/structure/a-silent-spine-is-not-called-gone",
			test_a_silent_spine_is_not_called_gone);
	g_test_add_func("/structure/a-class-of-leaves-with-half-the-uplinks",
			test_a_class_of_leaves_with_half_the_uplinks);
	g_test_add_func("/structure/a-leaf-that-is-left-with-the-uplinks-of-an-older-model",
			test_a_leaf_that_is_left_with_the_uplinks_of_an_older_model);
	g_test_add_func("/structure/an-older-leaf-that-has-lost-most-uplinks",
			test_an_older_leaf_that_has_lost_most_uplinks);
	g_test_add_func("/structure/leaves-that-have-lost-a-cable-to-each-of-two-spines",
			test_leaves_that_have_lost_a_cable_to_each_of_two_spines);
	g_test_add_func("/structure/a-rail-of-a-unit-that-is-nearly-empty",
			test_a_rail_of_a_unit_that_is_nearly_empty);
	g_test_add_func("/structure/uplinks-that-are-dealt-out-over-line-boards",
			test_uplinks_that_are_dealt_out_over_line_boards);
	g_test_add_func("/structure/a-leaf-with-a-line-board-of-its-own",
			test_a_leaf_with_a_line_board_of_its_own);
	g_test_add_func("/structure/a-dragonfly-plus", test_a_dragonfly_plus);
	g_test_add_func("/structure/a-few-switches-that-all-have-hosts",
			test_a_few_switches_that_all_have_hosts);
	g_test_add_func("/structure/a-full-leaf-of-another-name", test_a_full_leaf_of_another_name);
	g_test_add_func("/structure/a-storage-leaf-with-few-uplinks", test_a_storage_leaf_with_few_uplinks);
	g_test_add_func("/structure/uplinks-that-do-not-divide-among-the-spines",
			test_uplinks_that_do_not_divide_among_the_spines);
	g_test_add_func("/structure/numbers-of-uplinks-that-scatter", test_numbers_of_uplinks_that_scatter);
	g_test_add_func("/structure/a-director-with-hosts-and-edge-switches",
			test_a_director_with_hosts_and_edge_switches);
	g_test_add_func("/structure/a-switch-that-hangs-on-a-leaf", test_a_switch_that_hangs_on_a_leaf);
	g_test_add_func("/structure/islands-that-are-joined-at-their-spines",
			test_islands_that_are_joined_at_their_spines);
	g_test_add_func("/structure/chips-of-one-chassis-that-are-linked",
			test_chips_of_one_chassis_that_are_linked);
	g_test_add_func("/structure/leaves-that-are-all-paired", test_leaves_that_are_all_paired);
	g_test_add_func("/structure/a-spine-that-has-lost-one-of-two-cables-to-most-leaves",
			test_a_spine_that_has_lost_one_of_two_cables_to_most_leaves);
	g_test_add_func("/structure/storage-leaves-that-the-same-hosts-use",
			test_storage_leaves_that_the_same_hosts_use);
	g_test_add_func("/structure/a-cable-between-two-line-boards", test_a_cable_between_two_line_boards);
	return g_test_run();
}
