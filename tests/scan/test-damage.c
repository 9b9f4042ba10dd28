/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of fabrics that are silent, lossy, slow, congested or changing, or that have duplicate GUIDs. */
#include "support.h"

#include <netdisc/diff.h>

#include <inttypes.h>
#include <stdlib.h>

enum { PATIENCE_US = 4000000 };

static void test_silent_nodes(void)
{
	g_autoptr(Bed) bed = bed_new("fattree:16:2", "dead spine03; dead leaf07; dead node00009");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_true_of(scan, bed->served);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
			 netdisc_fabric_count_nodes(bed->served) - 2 - 8 - 1);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_SILENT_PEER), ==, 15 + 7 + 1);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 15 + 7 + 1);
	g_assert_cmpint(netdisc_port_get_link(port_named(scan, "leaf01", 2)), ==, NETDISC_LINK_UNKNOWN);
	assert_message(scan, "leaf01 port 2: link is up, but the far end did not answer (route 0,1,*,2)");
	/* They are all waited for at once, by the simulator's clock. */
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_TIME_US), <, 3 * PATIENCE_US / 2);
}

/* All that was under way is lost at once, and is not asked again while the way is known to be shut. */
static void test_first_switch_dies(void)
{
	g_autoptr(Bed) bed = bed_new("fattree:16:2", "after 400 dead leaf00");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_true_of(scan, bed->served);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_TIME_US), <, 4 * PATIENCE_US);
}

struct loss {
	GPtrArray *seen; /* the distinct requests, in order */
	unsigned victim;
	uint16_t attribute; /* the victim's */
};

static void lose_for_good(struct netdisc_sim_exchange *exchange, void *data)
{
	struct loss *loss = data;
	char *key = g_strdup_printf("%" PRIx64 " %x %x", exchange->guid,
				    madfsm_mad_header_get_attribute_id(exchange->request),
				    madfsm_mad_header_get_attribute_modifier(exchange->request));
	unsigned index = loss->seen->len;

	if (g_ptr_array_find_with_equal_func(loss->seen, key, g_str_equal, &index))
		g_free(key);
	else
		g_ptr_array_add(loss->seen, key);
	if (index == loss->victim) {
		loss->attribute = madfsm_mad_header_get_attribute_id(exchange->request);
		exchange->size = 0;
	}
}

static void assert_survives(const Fabric *scan, const Fabric *whole, enum netdisc_format format)
{
	g_autoptr(Fabric) loaded = NULL;
	struct netdisc_diff *diff;
	char *bytes;
	size_t size;
	FILE *stream = open_memstream(&bytes, &size);

	g_assert_cmpint(netdisc_fabric_write(scan, format, stream, NULL), ==, 0);
	fclose(stream);
	g_assert_cmpint(netdisc_fabric_parse(bytes, size, "scan", &loaded, NULL), ==, 0);
	free(bytes);
	g_assert_cmpuint(netdisc_fabric_count_links(loaded), ==, netdisc_fabric_count_links(scan));
	g_assert_cmpuint(netdisc_fabric_count_problems(loaded), ==, netdisc_fabric_count_problems(scan));
	diff = netdisc_diff_new(whole, loaded);
	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 0);
	netdisc_diff_free(diff);
}

static void test_each_mad_lost(void)
{
	g_autoptr(Bed) healthy = bed_new("fattree:4:2", "rate leaf01:3 4xFDR10");
	g_autoptr(Fabric) whole = bed_scan(healthy, NULL);

	/* The first is the local port's own NodeInfo, without which there is no scan. */
	for (unsigned victim = 1, distinct = 2; victim < distinct; victim++) {
		g_autoptr(Bed) bed = bed_new("fattree:4:2", "rate leaf01:3 4xFDR10");
		g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
		struct loss loss = { seen, victim };

		netdisc_sim_set_filter(bed->sim, lose_for_good, &loss);

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		g_test_message("lost %s", (char *)seen->pdata[victim]);
		assert_true_of(scan, whole);
		g_assert_false(netdisc_fabric_is_complete(scan));
		if (loss.attribute != MADFSM_ATTR_NODE_INFO)
			g_assert_cmpuint(netdisc_fabric_count_links(scan), ==,
					 netdisc_fabric_count_links(whole));
		assert_survives(scan, whole, NETDISC_FORMAT_TEXT);
		assert_survives(scan, whole, NETDISC_FORMAT_JSON);
		assert_survives(scan, whole, NETDISC_FORMAT_SNAPSHOT);
		distinct = MAX(distinct, seen->len);
	}
}

static void test_each_send_failed(void)
{
	for (unsigned nth = 1, sends = 1; nth <= sends; nth++) {
		g_autoptr(Bed) bed = bed_new("fattree:4:2", NULL);

		sim_apply(bed->sim, "fail-send %u", nth);
		madfsm_engine_set_option(bed->engine, MADFSM_OPTION_SMP_WINDOW, nth % 2);

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		assert_whole(scan, bed->served);
		sends = (unsigned)bed_count(bed, NETDISC_SIM_MADS);
	}
}

/* Whichever uplink the leaf is first reached by, and whenever that one fails. */
static void test_failing_uplink(void)
{
	unsigned rerouted = 0;

	for (unsigned uplink = 5; uplink <= 8; uplink++) {
		for (unsigned moment = 1; moment < 260; moment += 7) {
			g_autoptr(Bed) bed = bed_new("fattree:8:2", NULL);

			sim_apply(bed->sim, "after %u lossy leaf05:%u 1", moment, uplink);

			g_autoptr(Fabric) scan = bed_scan(bed, NULL);
			assert_true_of(scan, bed->served);
			g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
					 netdisc_fabric_count_nodes(bed->served));
			g_assert_cmpuint(netdisc_fabric_count_links(scan) + 1, >=,
					 netdisc_fabric_count_links(bed->served));
			g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_NO_ANSWER), ==, 0);
			for (size_t i = 0; i < netdisc_fabric_count_problems(scan); i++) {
				const struct netdisc_problem *problem = netdisc_fabric_get_problem(scan, i);
				const struct netdisc_port *port = netdisc_node_get_port(
					netdisc_fabric_find_node(bed->served, problem->guid), problem->port);
				const struct netdisc_port *bad = port_named(bed->served, "leaf05", uplink);

				g_assert_true(port == bad || port == netdisc_port_get_peer(bad));
			}
			rerouted += netdisc_fabric_is_complete(scan) &&
				    count_problems(scan, NETDISC_PROBLEM_LOSSY_LINK);
		}
	}
	g_assert_cmpuint(rerouted, >, 0);
}

static void test_lossy_link_to_slow_switch(void)
{
	for (unsigned seed = 1; seed <= 40; seed++) {
		g_autoptr(Bed) bed = bed_new("random:12:36:597", "lossy switch02:13 0.7; slow switch02 30ms");

		sim_apply(bed->sim, "seed %u; jitter 100us", seed);

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		assert_true_of(scan, bed->served);
		g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
				 netdisc_fabric_count_nodes(bed->served));
	}
}

static void test_lossy_only_link(void)
{
	g_autoptr(Bed) bed = bed_new("fattree:16:2", "lossy node00000:1 0.4");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_whole(scan, bed->served);
	assert_message(
		scan, "node00000 mlx5_0 port 1, cabled to leaf00 port 1: the link loses management packets*");
}

static void test_congestion(const void *model)
{
	g_autoptr(Bed) bed = bed_new("fattree:36:2", model);
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_whole(scan, bed->served);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	g_assert_cmpuint(bed_count(bed, NETDISC_SIM_OVERRUNS) * 50, <=, bed_count(bed, NETDISC_SIM_MADS));
}

static void test_stopped_process(void)
{
	for (unsigned moment = 1; moment < 300; moment += 3) {
		g_autoptr(Bed) bed = bed_new("fattree:8:2", NULL);

		sim_apply(bed->sim, "seed %u; loss 0.05; after %u advance 10s", moment, moment);

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		assert_whole(scan, bed->served);
		g_assert_cmpuint(madfsm_engine_get_counter(bed->engine, MADFSM_COUNTER_TIMED_OUT), ==, 0);
	}
}

/* A step that begins with '+' comes later, as a link takes its time to come up. */
static void test_moved_cable(const void *changes)
{
	g_auto(GStrv) steps = g_strsplit(changes, ";", -1);

	for (unsigned moment = 1; moment < 6000; moment += 20) {
		g_autoptr(Bed) bed = bed_new("fattree:8:2", NULL);

		for (char **step = steps; *step; step++)
			sim_apply(bed->sim, "after %uus %s", moment + (**step == '+' ? 150000 : 0),
				  *step + (**step == '+'));

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		sim_apply(bed->sim, "advance 1s");

		g_autoptr(Fabric) after = netdisc_sim_dup_fabric(bed->sim);
		g_autofree char *untruth =
			find_untruth(scan, &(struct truth){ bed->served, after, .ports_were_down = true });
		g_test_message("after %u us", moment);
		g_assert_cmpstr(untruth, ==, NULL);
		g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	}
}

/* The route to switch03 comes to lead to a switch that forwards probes, but never says who it is. */
static void test_cable_moved_to_mute_switch(void)
{
	g_autoptr(Bed) bed =
		bed_new("random:4:12:94451",
			"seed 94451; loss 0.01; jitter 240us; queue 2; transit 19; slow node00011 300ms;"
			"mute switch02; lossy router00009:1 0.7;"
			"after 8617us unplug switch00:8; after 508617us plug switch00:8 switch02:6;"
			"after 8617us unplug node00002:1; after 508617us plug node00002:1 switch03:8");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_UNSTABLE), ==, 0);
	g_assert_true(netdisc_port_get_peer(port_named(scan, "switch00", 9)) ==
		      port_named(scan, "switch03", 3));
}

static void assert_true_of_either_twin(const Fabric *scan, const Bed *bed, const char *first,
				       const char *second)
{
	struct truth truth = { bed->served, .shared_guid = guid_of(bed->served, first) };
	g_autofree char *as_first = find_untruth(scan, &truth);

	truth.impostor = guid_of(bed->served, second);

	g_autofree char *as_second = as_first ? find_untruth(scan, &truth) : NULL;
	g_assert_cmpstr(as_second, ==, NULL);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_DUPLICATE_GUID), ==,
			 netdisc_fabric_count_problems(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, netdisc_fabric_count_nodes(bed->served) - 1);
}

static void test_twin_switches(void)
{
	g_autoptr(Bed) bed = bed_new("fattree:8:2", "guid leaf05 leaf00");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_true_of_either_twin(scan, bed, "leaf00", "leaf05");
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 8);
	assert_message(scan,
		       "spine02 port 6: leads to a second node with the duplicate GUID 0x0002c90200100008; "
		       "the first is leaf00, behind spine00 port 1 *");
	assert_message(scan, "node00020 mlx5_0 port 1: leads to a second node with the duplicate GUID*");
}

/* The twin's one cable comes in at a port where the first has a host, so no two probes ever collide. */
static void test_hidden_twin(void)
{
	g_autoptr(Bed) bed = bed_new("Hca 1 \"me\"\n[1] \"a\"[1]\n\n"
				     "Switch 4 \"a\"\n[1] \"me\"[1]\n[2] \"x\"[1]\n[3] \"b\"[1]\n\n"
				     "Switch 4 \"b\"\n[1] \"a\"[3]\n[2] \"y\"[2]\n\n"
				     "Switch 4 \"x\"\n[1] \"a\"[2]\n[2] \"h\"[1]\n\n"
				     "Switch 4 \"y\"\n[2] \"b\"[2]\n[3] \"i\"[1]\n\n"
				     "Hca 1 \"h\"\n[1] \"x\"[2]\n\nHca 1 \"i\"\n[1] \"y\"[3]\n",
				     "guid y x");

	for (unsigned seed = 1; seed <= 50; seed++) {
		sim_apply(bed->sim, "seed %u; jitter 1ms", seed);

		g_autoptr(Fabric) scan = bed_scan(bed, NULL);
		assert_true_of_either_twin(scan, bed, "x", "y");
	}
}

static void test_twin_adapters(void)
{
	g_autoptr(Bed) bed = bed_new("fattree:8:2", "guid node00021 node00002");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_true_of_either_twin(scan, bed, "node00002", "node00021");
	assert_message(scan,
		       "leaf05 port 2: leads to a second node with the duplicate GUID 0x0002c90300100008; "
		       "the first is node00002 mlx5_0, behind leaf00 port 3 *");
}

static void test_twins_like_one_adapter(void)
{
	g_autoptr(Bed) bed = bed_new("Hca 1 \"me\"\n[1] \"s\"[1]\n\n"
				     "Switch 4 \"s\"\n[1] \"me\"[1]\n[2] \"a\"[1]\n[3] \"b\"[2]\n\n"
				     "Hca 2 \"a\"\n[1] \"s\"[2]\n\nHca 2 \"b\"\n[2] \"s\"[3]\n",
				     "guid b a");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);

	assert_true_of_either_twin(scan, bed, "a", "b");
}

static void test_odd_addresses(void)
{
	g_autoptr(Bed) bed =
		bed_new("fattree:4:2", "guid node00001 0; lid node00002 0xffff; lid node00003 96 3;"
				       "lid node00004 100");
	g_autoptr(Fabric) scan = bed_scan(bed, NULL);
	const struct netdisc_port *first = netdisc_fabric_find_lid(scan, 100, NULL);

	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, netdisc_fabric_count_links(bed->served));
	g_assert_cmphex(guid_of(scan, "node00001"), ==, 0);
	g_assert_true(netdisc_fabric_find_lid(scan, 0xffff, NULL) == port_named(scan, "node00002", 1));
	g_assert_true(first == port_named(scan, "node00003", 1));
	g_assert_true(netdisc_fabric_find_lid(scan, 100, first) == port_named(scan, "node00004", 1));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scan/silent-nodes-are-named-and-awaited-together", test_silent_nodes);
	g_test_add_func("/scan/first-switch-dies-in-mid-scan", test_first_switch_dies);
	g_test_add_func("/scan/each-mad-lost-for-good", test_each_mad_lost);
	g_test_add_func("/scan/each-send-failed", test_each_send_failed);
	g_test_add_func("/scan/failing-uplink-hides-nothing", test_failing_uplink);
	g_test_add_func("/scan/lossy-link-to-a-slow-switch-hides-nothing", test_lossy_link_to_slow_switch);
	g_test_add_func("/scan/lossy-link-is-named", test_lossy_only_link);
	g_test_add_data_func("/scan/congestion/narrow", "queue 2; transit 8", test_congestion);
	g_test_add_data_func("/scan/congestion/narrower-and-slower", "queue 2; transit 4; service-time 1ms",
			     test_congestion);
	g_test_add_data_func("/scan/congestion/slow-leaf", "slow leaf09", test_congestion);
	g_test_add_data_func("/scan/congestion/very-slow-spine", "slow spine03 400ms; queue 2",
			     test_congestion);
	g_test_add_data_func("/scan/congestion/slow-first-switch", "slow leaf00", test_congestion);
	g_test_add_func("/scan/stopped-process-sees-no-timeout", test_stopped_process);
	g_test_add_data_func("/scan/moved/host", "unplug leaf06:1;unplug leaf01:2;+plug leaf01:2 node00024:1",
			     test_moved_cable);
	g_test_add_data_func(
		"/scan/moved/crossed-uplinks",
		"unplug leaf02:5;unplug leaf03:5;plug leaf02:5 spine00:4;plug leaf03:5 spine00:3",
		test_moved_cable);
	g_test_add_data_func("/scan/moved/pulled-uplink", "unplug leaf00:6", test_moved_cable);
	g_test_add_func("/scan/moved/to-a-mute-switch", test_cable_moved_to_mute_switch);
	g_test_add_func("/scan/duplicates/switches", test_twin_switches);
	g_test_add_func("/scan/duplicates/switches-that-never-collide", test_hidden_twin);
	g_test_add_func("/scan/duplicates/adapters", test_twin_adapters);
	g_test_add_func("/scan/duplicates/adapters-on-different-ports", test_twins_like_one_adapter);
	g_test_add_func("/scan/odd-guids-and-lids", test_odd_addresses);
	return g_test_run();
}
