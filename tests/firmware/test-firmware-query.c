/* SPDX-License-Identifier: BSD-2-Clause */
/* The firmware query: what it sends and to whom, how it reads an answer, and how it ends. */
#include "../support/fixture.h"

#include <netdisc/firmware-query.h>

/* fattree:8:2 has 12 switches and 32 adapters. */
enum { NODES = 44, DAY_S = 86400, VENDOR_CLASS = 0x0a, TIMEOUT_MS = 1000 };

static const struct netdisc_firmware_query_options usual_options = { .timeout_ms = TIMEOUT_MS };

struct outcome {
	unsigned calls;
	int error;
	struct madfsm_error cause;
	Fabric *fabric;
};

static void on_firmware(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	g_assert_true(!error == !!fabric);
	outcome->calls++;
	outcome->error = error;
	if (error)
		outcome->cause = *cause;
	else
		outcome->fabric = netdisc_fabric_ref(fabric);
}

static struct outcome query(Fixture *fixture, const Fabric *fabric)
{
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_firmware_query_start(fixture->engine, fabric, &usual_options, on_firmware,
						     &outcome, NULL),
			==, 0);
	fixture_await(fixture, &outcome.calls);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 0);
	return outcome;
}

static Fabric *read_firmware(Fixture *fixture, const Fabric *fabric)
{
	const struct outcome outcome = query(fixture, fabric);

	g_assert_cmpint(outcome.error, ==, 0);
	g_assert_cmpuint(netdisc_fabric_count_problems(outcome.fabric), ==, 0);
	return outcome.fabric;
}

static size_t count_versions(const Fabric *fabric)
{
	size_t count = 0;

	for (size_t i = 0; i < netdisc_fabric_count_nodes(fabric); i++)
		count += netdisc_node_get_firmware_version(netdisc_fabric_get_node(fabric, i)) != NULL;
	return count;
}

static const char *version_of(const Fabric *fabric, const char *name)
{
	return netdisc_node_get_firmware_version(node_named(fabric, name));
}

static bool is_of_vendor_class(const struct netdisc_sim_exchange *exchange)
{
	return madfsm_mad_header_get_mgmt_class(exchange->request) == VENDOR_CLASS;
}

/* Adds the GUID of each node that is asked to the array @asked. Beside the SA's paths, nothing else may be
 * sent. */
static void note_requests(struct netdisc_sim_exchange *exchange, void *asked)
{
	static const uint8_t zeros[MADFSM_GMP_DATA_SIZE];

	g_assert_true(is_of_vendor_class(exchange) ||
		      madfsm_mad_header_get_mgmt_class(exchange->request) == MADFSM_CLASS_SA);
	if (!is_of_vendor_class(exchange))
		return;
	g_assert_cmpuint(madfsm_mad_header_get_method(exchange->request), ==, MADFSM_METHOD_GET);
	g_assert_cmpuint(madfsm_mad_header_get_attribute_id(exchange->request), ==, 0x17);
	g_assert_cmpuint(madfsm_mad_header_get_attribute_modifier(exchange->request), ==, 0);
	g_assert_cmpmem(madfsm_gmp_get_data(exchange->request), sizeof zeros, zeros, sizeof zeros);
	g_array_append_val((GArray *)asked, exchange->guid);
}

static void test_values(void)
{
	g_autoptr(Fixture) fixture = fixture_new(
		"fattree:8:2",
		"firmware leaf01 31.2012.4294967295 0123456789abcdef; restart leaf01 90s; firmware node00005 2.9.100");
	g_autoptr(Fabric) fabric = read_firmware(fixture, fixture->served);

	g_assert_cmpuint(count_versions(fabric), ==, NODES);
	g_assert_cmpstr(version_of(fabric, "leaf01"), ==, "31.2012.4294967295");
	g_assert_cmpstr(netdisc_node_get_psid(node_named(fabric, "leaf01")), ==, "0123456789abcdef");
	g_assert_cmpint(netdisc_node_get_uptime_s(node_named(fabric, "leaf01")), ==, 90);
	g_assert_cmpstr(version_of(fabric, "node00005"), ==, "2.9.100");
	g_assert_cmpstr(netdisc_node_get_psid(node_named(fabric, "node00005")), ==, "MT_0000000223");
	g_assert_cmpint(netdisc_node_get_uptime_s(node_named(fabric, "node00005")), ==, 100 * (int64_t)DAY_S);
	g_assert_false(netdisc_fabric_has_firmware(fixture->served));
}

static void test_only_the_vendor_is_asked(void)
{
	g_autoptr(Fixture) fixture = fixture_new("random:6:20:3", NULL);
	g_autoptr(GArray) asked = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	Builder *builder = netdisc_builder_new(fixture->served);
	const uint64_t stranger = guid_named(fixture->served, "switch02"),
		       processor = guid_named(fixture->served, "node00004");
	const char *description = "Mellanox Technologies Aggregation Node";

	netdisc_node_set_vendor_id(netdisc_builder_edit_node(builder, stranger), 0x1175);
	netdisc_node_set_description(netdisc_builder_edit_node(builder, processor), description,
				     strlen(description));

	g_autoptr(Fabric) mixed = netdisc_builder_finish(builder);
	netdisc_sim_set_filter(fixture->sim, note_requests, asked);

	/* Adapters with two ports are among them, and are asked once. */
	g_autoptr(Fabric) fabric = read_firmware(fixture, mixed);
	g_assert_cmpuint(asked->len, ==, netdisc_fabric_count_nodes(mixed) - 2);
	g_assert_cmpuint(count_versions(fabric), ==, asked->len);
	g_assert_null(netdisc_node_get_firmware_version(netdisc_fabric_find_node(fabric, stranger)));
	g_assert_null(netdisc_node_get_firmware_version(netdisc_fabric_find_node(fabric, processor)));
}

static void test_refusal_and_silence(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", NULL);
	g_autoptr(Fabric) earlier = read_firmware(fixture, fixture->served);

	fixture_apply(fixture, "firmware leaf01 none; mute leaf02; dead node00009");

	g_autoptr(Fabric) fabric = read_firmware(fixture, earlier);
	g_assert_cmpuint(count_versions(fabric), ==, NODES - 3);
	g_assert_null(version_of(fabric, "leaf01"));
	g_assert_null(netdisc_node_get_psid(node_named(fabric, "leaf02")));
	g_assert_cmpint(netdisc_node_get_uptime_s(node_named(fabric, "node00009")), ==, -ENODATA);
	g_assert_true(netdisc_fabric_is_complete(fabric));
}

static void test_addressing(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:8:2", "path-sl leaf01 3; grh on; no-qp0; loss 0.05");
	g_autoptr(Fabric) fabric = read_firmware(fixture, fixture->served);

	g_assert_cmpuint(count_versions(fabric), ==, NODES);

	/* An answer from a LID that two nodes have could be either's. */
	fixture_apply(fixture, "lid node00003 %d", netdisc_port_get_lid(port_named(fabric, "node00004", 1)));

	g_autoptr(Fabric) clashing = netdisc_sim_dup_fabric(fixture->sim);
	g_autoptr(Fabric) rest = read_firmware(fixture, clashing);
	g_assert_cmpuint(count_versions(rest), ==, NODES - 2);
}

static void drop_all(struct netdisc_sim_exchange *exchange, void *guids)
{
	if (!is_of_vendor_class(exchange))
		return;
	g_hash_table_add(guids, g_memdup2(&exchange->guid, sizeof exchange->guid));
	exchange->size = 0;
}

static void drop_at_adapters(struct netdisc_sim_exchange *exchange, void *fabric)
{
	if (is_of_vendor_class(exchange) &&
	    netdisc_node_get_type(netdisc_fabric_find_node(fabric, exchange->guid)) == NETDISC_NODE_CA)
		exchange->size = 0;
}

static void test_deaf_fabric(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:36:2", "standby node00002; standby spine01");
	g_autoptr(Fabric) fabric = fixture_scan(fixture, NULL);
	const uint64_t start_us = fixture_count(fixture, NETDISC_SIM_TIME_US);
	g_autoptr(GHashTable) asked = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

	netdisc_sim_set_filter(fixture->sim, drop_all, asked);

	g_autoptr(Fabric) none = read_firmware(fixture, fabric);
	g_assert_cmpuint(count_versions(none), ==, 0);
	g_assert_cmpuint(g_hash_table_size(asked), ==, 32);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US) - start_us, <,
			 1100 * G_TIME_SPAN_MILLISECOND);
	for (const char *const *manager = (const char *const[]){ "node00000", "node00002", "spine01", NULL };
	     *manager; manager++)
		g_assert_false(g_hash_table_contains(asked, &(uint64_t){ guid_named(fabric, *manager) }));

	netdisc_sim_set_filter(fixture->sim, drop_at_adapters, fixture->served);

	g_autoptr(Fabric) switches = read_firmware(fixture, fabric);
	g_assert_cmpuint(count_versions(switches), ==, 36 + 18);
}

static void test_first_timeout(void)
{
	enum { FIRST_TIMEOUT_MS = TIMEOUT_MS / 20 };
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "slow leaf01 100ms; slow node00031 100ms");
	g_autoptr(GHashTable) asked = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

	for (unsigned is_deaf = 0; is_deaf <= 1; is_deaf++) {
		const uint64_t start_us = fixture_count(fixture, NETDISC_SIM_TIME_US);
		struct outcome outcome = { 0 };

		netdisc_sim_set_filter(fixture->sim, is_deaf ? drop_all : NULL, asked);
		g_assert_cmpint(
			netdisc_firmware_query_start(fixture->engine, fixture->served,
						     &(struct netdisc_firmware_query_options){
							     NETDISC_FIRMWARE_QUERY_QUICK, TIMEOUT_MS },
						     on_firmware, &outcome, NULL),
			==, 0);
		fixture_await(fixture, &outcome.calls);
		g_assert_cmpuint(count_versions(outcome.fabric), ==, is_deaf ? 0 : NODES);
		g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_TIME_US) - start_us, <,
				 (is_deaf ? 2 * FIRST_TIMEOUT_MS : TIMEOUT_MS) * G_TIME_SPAN_MILLISECOND);
		netdisc_fabric_unref(outcome.fabric);
	}
}

/* Bytes 0 to 3 and 36 to 47 of the firmware block, which starts 64 bytes into the MAD. */
struct answer {
	uint8_t short_form[4], extended[12];
	const char *version;
};

static void put_answer(struct netdisc_sim_exchange *exchange, void *data)
{
	const struct answer *answer = data;
	uint8_t *block = (uint8_t *)exchange->reply + 64;

	if (!is_of_vendor_class(exchange))
		return;
	memcpy(block, answer->short_form, sizeof answer->short_form);
	memcpy(block + 36, answer->extended, sizeof answer->extended);
}

static void test_forms_of_version(void)
{
	static const struct answer answers[] = {
		{ { 0 }, { 0, 0, 0, 31, 0, 0, 0x07, 0xdc, 0, 0, 0x04, 0x00 }, "31.2012.1024" },
		{ { 0, 2, 42, 0x88 }, { 0, 0, 0, 2, 0, 0, 0, 42, 0, 0, 0x13, 0x88 }, "2.42.5000" },
		{ { 0, 4, 8, 200 }, { 0 }, "4.8.200" },
		{ { 0, 1, 0, 5 }, { 0, 2, 9, 1 }, "1.0.5" }, /* the software's version follows */
		{ { 0 }, { 0 }, NULL },
	};
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
		netdisc_sim_set_filter(fixture->sim, put_answer, (void *)&answers[i]);

		g_autoptr(Fabric) fabric = read_firmware(fixture, fixture->served);
		g_assert_cmpstr(version_of(fabric, "switch00"), ==, answers[i].version);
	}
}

static void test_without_manager(void)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "manager none");
	const struct outcome outcome = query(fixture, fixture->served);

	g_assert_cmpint(outcome.error, ==, -EHOSTUNREACH);
	assert_contains(outcome.cause.message, "could not read the firmware: no subnet manager");
	g_assert_cmpint(netdisc_firmware_query_start(fixture->engine, fixture->served, &usual_options, NULL,
						     NULL, NULL),
			==, -EINVAL);
}

enum ending { CANCEL, REMOVE_DEVICE, FREE_ENGINE };

/* The query is ended after @turns dispatches. A dead node keeps it from finishing first. */
static void end_early(enum ending ending, unsigned turns)
{
	g_autoptr(Fixture) fixture = fixture_new("fattree:8:2", "dead node00005");
	struct netdisc_firmware_query *running;
	struct outcome outcome = { 0 };

	g_assert_cmpint(netdisc_firmware_query_start(fixture->engine, fixture->served, &usual_options,
						     on_firmware, &outcome, &running),
			==, 0);
	for (unsigned i = 0; i < turns; i++)
		g_assert_cmpint(madfsm_engine_dispatch(fixture->engine), ==, 0);
	if (ending == CANCEL)
		netdisc_firmware_query_cancel(running);
	else if (ending == REMOVE_DEVICE)
		fixture_apply(fixture, "remove");
	g_assert_cmpuint(outcome.calls, ==, 0);
	if (ending == FREE_ENGINE)
		g_clear_pointer(&fixture->engine, madfsm_engine_free);
	else
		g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	g_assert_cmpuint(outcome.calls, ==, 1);
	g_assert_cmpint(outcome.error, ==, ending == REMOVE_DEVICE ? -ENODEV : -ECANCELED);
}

static void test_endings(void)
{
	for (enum ending ending = CANCEL; ending <= FREE_ENGINE; ending++)
		for (unsigned turns = 0; turns < 10; turns++)
			end_early(ending, turns);
}

static void test_served_firmware(void)
{
	g_autoptr(Fixture) fixture =
		fixture_new("fattree:8:2", "firmware leaf01 none; firmware leaf02 1.2.3 OTHER");
	g_autoptr(Fabric) first = read_firmware(fixture, fixture->served);
	Builder *builder = netdisc_builder_new(first);

	netdisc_builder_set_time_us(builder, netdisc_fabric_get_time_us(first) - 400 * G_TIME_SPAN_DAY);

	g_autoptr(Fabric) old = netdisc_builder_finish(builder);
	netdisc_sim_set_fabric(fixture->sim, old);

	g_autoptr(Fabric) again = read_firmware(fixture, fixture->served);
	g_assert_null(version_of(again, "leaf01"));
	g_assert_cmpstr(version_of(again, "leaf02"), ==, "1.2.3");
	g_assert_cmpstr(netdisc_node_get_psid(node_named(again, "leaf02")), ==, "OTHER");
	g_assert_cmpint(netdisc_node_get_uptime_s(node_named(again, "leaf02")) / DAY_S, ==, 500);

	fixture_apply(fixture, "firmware leaf02 1.2.4");

	g_autoptr(Fabric) truth = netdisc_sim_dup_fabric(fixture->sim);
	g_assert_cmpstr(version_of(truth, "leaf02"), ==, "1.2.4");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/firmware/is-read-as-the-nodes-have-it", test_values);
	g_test_add_func("/firmware/takes-one-get-of-each-of-the-vendors-devices",
			test_only_the_vendor_is_asked);
	g_test_add_func("/firmware/is-unknown-after-refusal-or-silence", test_refusal_and_silence);
	g_test_add_func("/firmware/is-read-on-each-paths-sl-and-by-unique-lids", test_addressing);
	g_test_add_func("/firmware/is-not-awaited-from-a-fabric-that-ignores-it", test_deaf_fabric);
	g_test_add_func("/firmware/first-timeout-cuts-short-only-a-deaf-fabric", test_first_timeout);
	g_test_add_func("/firmware/has-the-extended-version-or-the-short-one", test_forms_of_version);
	g_test_add_func("/firmware/needs-a-subnet-manager", test_without_manager);
	g_test_add_func("/firmware/query-ends-once-on-cancel-port-failure-and-teardown", test_endings);
	g_test_add_func("/firmware/of-a-fabric-is-served-by-the-simulator", test_served_firmware);
	return g_test_run();
}
