/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans of fabrics that are silent, slow or congested, or that lose single MADs. */
#include "support.h"

#include <netdisc/diff.h>

#include <inttypes.h>
#include <stdlib.h>

enum { PATIENCE_US = 4000000 };

static void test_silent_nodes(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:16:2", "dead spine03; dead leaf07; dead node00009");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of(scan, fixture->served);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==,
			 netdisc_fabric_count_nodes(fixture->served) - 2 - 8 - 1);
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_SILENT_PEER), ==, 15 + 7 + 1);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 15 + 7 + 1);
	g_assert_cmpint(netdisc_port_get_link(port_named(scan, "leaf01", 2)), ==, NETDISC_LINK_UNKNOWN);
	assert_message(scan, "leaf01 port 2: link is up, but the far end did not answer (route 0,1,*,2)");
	/* They are all waited for at once, by the simulator's clock. */
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), <, 3 * PATIENCE_US / 2);
}

/* All that was under way is lost at once, and is not asked again while the way is known to be shut. */
static void test_first_switch_dies(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:16:2", "after 400 dead leaf00");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of(scan, fixture->served);
	g_assert_false(netdisc_fabric_is_complete(scan));
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US), <, 4 * PATIENCE_US);
}

/* The switch stops answering within a second try's patience, but it still forwards. */
static void test_switch_turns_slow(const void *changes)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", changes);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_true_of(scan, fixture->served);
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, netdisc_fabric_count_nodes(fixture->served));
}

static void answer_only_the_probe(struct netdisc_sim_exchange *exchange, void *data)
{
	uint64_t *guids = data; /* the node's, and that of the node once it has answered */

	if (exchange->guid == guids[1])
		exchange->size = 0;
	if (exchange->guid == guids[0])
		guids[1] = guids[0];
}

static void test_adapter_falls_silent(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);
	uint64_t guids[] = { guid_named(fixture->served, "node00005"), 1 };

	netdisc_sim_set_filter(fixture->sim, answer_only_the_probe, guids);

	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, netdisc_fabric_count_links(fixture->served));
	g_assert_cmpuint(count_problems(scan, NETDISC_PROBLEM_NO_ANSWER), ==, 2);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 2);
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
	g_autoptr(Fixture) healthy = fixture_new("fattree:4:2", "rate leaf01:3 4xFDR10");
	g_autoptr(Fabric) whole = fixture_scan(healthy, NULL);

	/* The first is the local port's own NodeInfo, without which there is no scan. */
	for (unsigned victim = 1, distinct = 2; victim < distinct; victim++) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", "rate leaf01:3 4xFDR10");
		g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
		struct loss loss = { seen, victim };

		netdisc_sim_set_filter(fixture->sim, lose_for_good, &loss);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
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
		g_autoptr(Fixture) fixture = fixture_new("fattree:4:2", NULL);

		fixture_apply(fixture, "fail-send %u", nth);
		madfsm_engine_set_option(fixture->engine, MADFSM_OPTION_SMP_WINDOW, nth % 2);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, fixture->served);
		sends = (unsigned)fixture_count(fixture, NETDISC_SIM_MADS);
	}
}

static void test_congestion(const void *model)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:36:2", model);
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);

	assert_whole(scan, fixture->served);
	g_assert_cmpuint(netdisc_fabric_count_problems(scan), ==, 0);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_OVERRUNS) * 50, <=,
			 fixture_count(fixture, NETDISC_SIM_MADS));
}

static void test_stopped_process(void)
{
	for (unsigned moment = 1; moment < 300; moment += 3) {
		g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);

		fixture_apply(fixture, "seed %u; loss 0.05; after %u advance 10s", moment, moment);

		g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
		assert_whole(scan, fixture->served);
		g_assert_cmpuint(madfsm_engine_get_counter(fixture->engine, MADFSM_COUNTER_TIMED_OUT), ==, 0);
	}
}

static void test_odd_addresses(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:4:2", "guid node00001 0; lid node00002 0xffff; lid node00003 96 3;"
					   "lid node00004 100");
	g_autoptr(Fabric) scan = fixture_scan(fixture, NULL);
	const struct netdisc_port *first = netdisc_fabric_find_lid(scan, 100, NULL);

	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, netdisc_fabric_count_links(fixture->served));
	g_assert_cmphex(guid_named(scan, "node00001"), ==, 0);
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
	g_test_add_data_func("/scan/congestion/narrow", "queue 2; transit 8", test_congestion);
	g_test_add_data_func("/scan/congestion/narrower-and-slower", "queue 2; transit 4; service-time 1ms",
			     test_congestion);
	g_test_add_data_func("/scan/congestion/slow-leaf", "slow leaf09", test_congestion);
	g_test_add_data_func("/scan/congestion/very-slow-spine", "slow spine03 400ms; queue 2",
			     test_congestion);
	g_test_add_data_func("/scan/congestion/slow-first-switch", "slow leaf00", test_congestion);
	g_test_add_func("/scan/stopped-process-sees-no-timeout", test_stopped_process);
	g_test_add_func("/scan/odd-guids-and-lids", test_odd_addresses);
	g_test_add_data_func("/scan/turns-slow/first-switch", "after 3ms slow leaf00 1100ms",
			     test_switch_turns_slow);
	g_test_add_data_func("/scan/turns-slow/beyond-all-patience", "after 3ms mute leaf00",
			     test_switch_turns_slow);
	g_test_add_data_func("/scan/turns-slow/leaf", "after 3ms slow leaf03 1100ms", test_switch_turns_slow);
	g_test_add_func("/scan/adapter-that-falls-silent-keeps-its-link", test_adapter_falls_silent);
	return g_test_run();
}
