/* SPDX-License-Identifier: BSD-2-Clause */
/* Plans of several shapes, collected from the simulator. */
#include "../support/fixture.h"

#include "../../libnetdisc/collect/collector.h"

enum { LIDS_PER_BLOCK = 64 };

struct run {
	Fixture *fixture;
	GString *log;
	uint64_t most_pending;
	unsigned decoded, calls;
	int error;
};

static void on_done(int error, const struct madfsm_error *cause, void *data)
{
	struct run *run = data;

	run->calls++;
	run->error = error;
	if (error)
		g_string_append(run->log, cause->message);
}

/* Collects from the first port of each node in @names, or of every node. Checks what the decoders logged. */
static struct run expect(Fixture *fixture, const struct collect_plan *plan, const char *names,
			 const char *log)
{
	g_autoptr(Fabric) fabric = netdisc_sim_dup_fabric(fixture->sim);
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	g_auto(GStrv) each = g_strsplit(names ?: "", " ", 0);
	g_autoptr(GString) text = g_string_new(NULL);
	struct run run = { fixture, text };
	struct madfsm_group *group;

	for (char **name = each; *name; name++)
		g_ptr_array_add(ports, (void *)port_named(fabric, *name, 1));
	for (size_t i = 0; !names && i < netdisc_fabric_count_nodes(fabric); i++)
		g_ptr_array_add(ports, (void *)netdisc_node_get_port(netdisc_fabric_get_node(fabric, i), 1));
	g_assert_cmpint(collect_start(fixture->engine, fabric, ports, plan, on_done, &run, &group), ==, 0);
	g_assert_cmpuint(run.calls, ==, 0);
	g_assert_cmpint(madfsm_engine_run(fixture->engine), ==, 0);
	g_assert_cmpuint(run.calls, ==, 1);
	g_assert_cmpstr(text->str, ==, log);
	run.log = NULL;
	return run;
}

#define LOG(agent, ...) g_string_append_printf(((struct run *)(agent)->data)->log, __VA_ARGS__)

/* ---- As many blocks as an earlier answer says, by directed route ---- */

static void decode_top(const struct agent *agent, const void *info)
{
	*(unsigned *)agent->state = madfsm_switch_info_get_linear_fdb_top(info) / LIDS_PER_BLOCK + 1;
}

static int find_block(const struct agent *agent, unsigned from)
{
	return from < *(unsigned *)agent->state ? (int)from : -1;
}

static void decode_block(const struct agent *agent, const void *block)
{
	LOG(agent, "%u:%u ", agent->item, madfsm_linear_forwarding_table_get_port(block, 2));
}

static const struct question blocks_first_questions[] = {
	{ MADFSM_CLASS_SMP_DIRECTED, madfsm_switch_info_layout, decode_top },
	{ 0 },
};

static const struct question blocks_repeated_questions[] = {
	{ MADFSM_CLASS_SMP_DIRECTED, madfsm_linear_forwarding_table_layout, decode_block },
	{ 0 },
};

static const struct collect_plan blocks = {
	.state_size = sizeof(unsigned),
	.first = blocks_first_questions,
	.repeated = blocks_repeated_questions,
	.find_item = find_block,
};

static void test_blocks(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", "lid node00001 130");

	/* Entry 2 of the blocks is for LID 2, the switch's own, for the unused 66, and for 130. */
	expect(fixture, &blocks, "switch00 node00001", "0:0 1:255 2:2 ");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 1 + 3 + 1);
}

/* ---- A second attribute for some agents only ---- */

static void decode_type(const struct agent *agent, const void *info)
{
	struct run *run = agent->data;
	uint64_t pending = madfsm_engine_get_counter(run->fixture->engine, MADFSM_COUNTER_PENDING);

	g_assert_false(*(bool *)agent->state);
	g_assert_cmphex(madfsm_node_info_get_node_guid(info), ==,
			netdisc_node_get_guid(netdisc_port_get_node(agent->port)));
	*(bool *)agent->state = madfsm_node_info_get_node_type(info) == MADFSM_NODE_TYPE_SWITCH;
	run->most_pending = MAX(run->most_pending, pending);
	run->decoded++;
}

static bool is_switch(const struct agent *agent)
{
	return *(bool *)agent->state;
}

static void count_answer(const struct agent *agent, G_GNUC_UNUSED const void *attribute)
{
	((struct run *)agent->data)->decoded++;
}

static const struct question switches_only_first_questions[] = {
	{ MADFSM_CLASS_SMP_DIRECTED, madfsm_node_info_layout, decode_type },
	{ MADFSM_CLASS_SMP, madfsm_switch_info_layout, count_answer, is_switch },
	{ 0 },
};

static const struct collect_plan switches_only = {
	.state_size = sizeof(bool),
	.first = switches_only_first_questions,
};

static void test_many_agents(void)
{
	enum { SWITCHES = 96, NODES = 2144 };
	g_autoptr(Fixture) fixture = fixture_new("fattree:64:2", NULL);
	struct run run = expect(fixture, &switches_only, NULL, "");

	g_assert_cmpuint(run.decoded, ==, NODES + SWITCHES);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, NODES + SWITCHES);
	g_assert_cmpuint(run.most_pending, <=, 512);
}

/* ---- Ports chosen by PortSelect, by LID ---- */

static int find_three_ports(G_GNUC_UNUSED const struct agent *agent, unsigned from)
{
	return from <= 3 ? (int)MAX(from, 1) : -1;
}

static void decode_port(const struct agent *agent, const void *counters)
{
	LOG(agent, "%u", madfsm_port_counters_get_port_select(counters));
}

static void end_port(const struct agent *agent)
{
	LOG(agent, ";");
}

static const struct question three_ports_repeated_questions[] = {
	{ MADFSM_CLASS_PERF, madfsm_port_counters_layout, decode_port },
	{ 0 },
};

static const struct collect_plan three_ports = {
	.subject = "three ports",
	.repeated = three_ports_repeated_questions,
	.find_item = find_three_ports,
	.finish_item = end_port,
};

enum fault { REFUSE, MIX_UP, IGNORE };

static void spoil_port_2(struct netdisc_sim_exchange *exchange, void *fault)
{
	struct madfsm_port_counters *counters =
		(void *)((char *)exchange->reply + MADFSM_PERF_MAD_DATA_OFFSET);

	if (madfsm_port_counters_get_port_select(counters) != 2)
		return;
	if (*(enum fault *)fault == REFUSE)
		madfsm_mad_header_set_status(exchange->reply, MADFSM_STATUS_INVALID_FIELD);
	else if (*(enum fault *)fault == MIX_UP)
		madfsm_port_counters_set_port_select(counters, 4);
	else
		exchange->size = 0;
}

static void test_bad_answers(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", NULL);
	enum fault fault = REFUSE;

	expect(fixture, &three_ports, "switch00", "1;2;3;");
	netdisc_sim_set_filter(fixture->sim, spoil_port_2, &fault);
	expect(fixture, &three_ports, "switch00", "1;;3;");
	fault = MIX_UP;
	expect(fixture, &three_ports, "switch00", "1;;3;");
	fault = IGNORE;
	g_assert_cmpint(expect(fixture, &three_ports, "switch00", "1;").error, ==, 0);
}

static void test_nothing_to_ask(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:2", "lid node00001 2");

	expect(fixture, &three_ports, "", "");
	expect(fixture, &three_ports, "switch00 node00001", "");
	fixture_apply(fixture, "unplug switch00:2");
	expect(fixture, &blocks, "switch01", "");
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 0);
}

static void test_no_manager(void)
{
	g_autoptr(Fixture) fixture = fixture_new("chain:1", "lid node00001 66; manager none");
	struct run run = expect(fixture, &three_ports, "switch00",
				"could not read three ports: no subnet manager has configured sim0 port 1");

	g_assert_cmpint(run.error, ==, -EHOSTUNREACH);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_MADS), ==, 0);
	expect(fixture, &blocks, "switch00", "0:255 1:255 "); /* no manager has filled the table */
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/collector/asks-as-many-blocks-as-an-answer-says", test_blocks);
	g_test_add_func("/collector/skips-rows-and-bounds-the-queue", test_many_agents);
	g_test_add_func("/collector/a-refusal-skips-one-row-and-silence-the-rest", test_bad_answers);
	g_test_add_func("/collector/sends-nothing-to-a-shared-lid-or-without-a-route", test_nothing_to_ask);
	g_test_add_func("/collector/only-lids-need-a-subnet-manager", test_no_manager);
	return g_test_run();
}
