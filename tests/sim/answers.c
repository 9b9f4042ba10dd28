/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * usage: sim-answers TOPOLOGY sim|umad
 *
 * Puts the same questions to the simulator or to a port, and prints the answers, one a line, for comparison.
 */
#include <madfsm/layout.h>
#include <madfsm/umad.h>
#include <netdisc/bfs.h>
#include <netdisc/sim.h>

#include <glib.h>
#include <stdio.h>

static void print_record(const char *question, const struct madfsm_layout *layout, const void *record)
{
	const struct madfsm_field *field;
	char text[MADFSM_FIELD_TEXT_SIZE];

	printf("%s\t%s", madfsm_layout_get_name(layout), question);
	for (size_t i = 0; (field = madfsm_layout_get_field(layout, i)); i++)
		printf("\t%s=%s", madfsm_field_get_name(field), madfsm_field_format(field, record, 0, text));
	putchar('\n');
}

static void ask(struct madfsm_engine *engine, const char *question, const struct madfsm_layout *layout,
		struct madfsm_request request)
{
	struct madfsm_reply *reply = NULL;

	request.attribute = request.attribute ?: madfsm_layout_get_attribute_id(layout);
	if (madfsm_engine_call(engine, &request, &reply) < 0)
		g_error("no answer for %s %s", madfsm_layout_get_name(layout), question);

	uint16_t status = madfsm_reply_get_status(reply);
	int count = status ? 0 : madfsm_reply_count_records(reply, madfsm_layout_get_size(layout));
	printf("Outcome\t%s %s\tStatus=%#x\tRecords=%d\n", madfsm_layout_get_name(layout), question, status,
	       count);
	for (int i = 0; i < count; i++)
		print_record(question, layout, madfsm_reply_get_record(reply, i));
	madfsm_reply_free(reply);
}

static void ask_node(struct madfsm_engine *engine, const struct netdisc_node *node,
		     const struct madfsm_route *route)
{
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED, .route = route };
	char text[MADFSM_ROUTE_TEXT_SIZE];

	madfsm_route_format(route, text);
	ask(engine, text, madfsm_node_info_layout(), request);
	ask(engine, text, madfsm_node_description_layout(), request);
	ask(engine, text, madfsm_p_key_table_layout(), request);
	if (netdisc_node_get_type(node) == NETDISC_NODE_SWITCH)
		ask(engine, text, madfsm_switch_info_layout(), request);
	for (unsigned port = 0; port <= netdisc_node_count_ports(node) + 1; port++) {
		bool is_switch = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
		g_autofree char *question =
			g_strdup_printf("%s %s %u", text, is_switch ? "switch" : "adapter", port);

		request.modifier = port | MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS;
		ask(engine, question, madfsm_port_info_layout(), request);
	}
}

/* @fields is like "SLID=1 DLID=2". */
static void ask_sa(struct madfsm_engine *engine, const char *name, const char *fields)
{
	const struct madfsm_layout *layout = madfsm_layout_find(name);
	g_autofree char *get = g_strconcat("Get ", fields, NULL),
			*get_table = g_strconcat("GetTable ", fields, NULL);
	g_auto(GStrv) words = g_strsplit_set(fields, " =", 0);
	uint8_t record[MADFSM_SA_MAD_DATA_SIZE] = { 0 };
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SA,
					  .data = record,
					  .size = sizeof record };

	for (char **word = words; *word; word += 2) {
		const struct madfsm_field *field = madfsm_layout_find_field(layout, word[0]);

		if (!field || madfsm_field_parse(field, record, 0, word[1], NULL) < 0)
			g_error("bad query: %s", fields);
		request.component_mask |= madfsm_field_get_mask(field, 0);
	}
	ask(engine, get, layout, request);
	request.method = MADFSM_METHOD_GET_TABLE;
	ask(engine, get_table, layout, request);
}

static const char *const queries[][2] = {
	{ "NodeRecord", "" },
	{ "NodeRecord", "NodeType=2" },
	{ "NodeRecord", "LID=8" },
	{ "NodeRecord", "LID=999" },
	{ "PortInfoRecord", "" },
	{ "PortInfoRecord", "EndportLID=4 PortNum=3 Options=0x80" },
	{ "LinkRecord", "" },
	{ "LinkRecord", "ToLID=2" },
	{ "SwitchInfoRecord", "" },
	{ "SMInfoRecord", "" },
	{ "LFTRecord", "LID=4" },
	{ "MCMemberRecord", "" },
	{ "ServiceRecord", "" },
	{ "P_KeyTableRecord", "LID=1" },
	{ "PathRecord", "" },
	{ "PathRecord", "SLID=1 DLID=1" },
	{ "PathRecord", "SLID=1 DLID=999" },
	{ "PathRecord", "SGID=fe80::2:c903:10:1 DGID=fe80::2:c903:10:1d" },
	{ "PathRecord", "SGID=fe80::2:c903:10:1 DGID=fe80::dead" },
	{ "PathRecord", "SGID=fe80::dead DGID=fe80::2:c903:10:1d" },
	{ "PathRecord", "SGID=fe80::2:c903:10:1 DGID=fec0::2:c903:10:1d" },
	{ "PathRecord", "SLID=1 DLID=14 ServiceID=0x1234 NumbPath=5 Reversible=1" },
	{ "PathRecord", "SLID=1 DLID=14 SL=3" },
	{ "PathRecord", "SLID=1 DLID=14 P_Key=0x7fff" },
	{ "PathRecord", "SLID=1 DLID=14 P_Key=0x8005" },
	{ "PathRecord", "SLID=1 DLID=14 RateSelector=greater Rate=200_gbps" },
	{ "PathRecord", "SLID=1 DLID=14 RateSelector=less Rate=10_gbps" },
	{ "PathRecord", "SLID=1 DLID=14 RateSelector=exactly Rate=20_gbps" },
	{ "PathRecord", "SLID=1 DLID=14 RateSelector=exactly Rate=200_gbps" },
	{ "PathRecord", "SLID=1 DLID=14 MTUSelector=exactly MTU=1024" },
	{ "PathRecord", "SLID=1 DLID=14 PacketLifeTimeSelector=exactly PacketLifeTime=10" },
	{ "PathRecord", "SLID=1 DLID=14 Rate=400_gbps" },
	{ "PathRecord", "SLID=1 DLID=14 MTUSelector=less MTU=256" },
	{ "PathRecord", "SLID=1 DLID=14 PacketLifeTimeSelector=less PacketLifeTime=10" },
	{ "PathRecord", "SLID=1 DLID=14 PacketLifeTimeSelector=greater PacketLifeTime=18" },
};

static void ask_all(struct madfsm_engine *engine, const struct netdisc_fabric *fabric)
{
	const struct netdisc_node *node = netdisc_fabric_find_name(fabric, "node00000", NULL);
	struct netdisc_bfs *bfs = NULL;
	struct madfsm_route route;

	if (netdisc_bfs_new(fabric, node, 0, &bfs) < 0)
		g_error("the fabric has no node00000");
	for (size_t i = 0; (node = netdisc_bfs_get_node(bfs, i)); i++)
		if (netdisc_bfs_get_route(bfs, node, &route) == 0)
			ask_node(engine, node, &route);
	netdisc_bfs_free(bfs);
	for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
		ask_sa(engine, queries[i][0], queries[i][1]);
}

int main(int argc, char **argv)
{
	struct madfsm_error error = { "usage: sim-answers TOPOLOGY sim|umad" };
	struct netdisc_fabric *fabric = NULL;
	struct madfsm_engine *engine = NULL;

	if (argc != 3 || netdisc_sim_load(argv[1], &fabric, &error) < 0)
		g_error("%s", error.message);

	struct netdisc_sim *sim = netdisc_sim_new(fabric);
	if (strcmp(argv[2], "sim") ? madfsm_umad_open(NULL, 0, 0, &engine, &error)
				   : netdisc_sim_open(sim, 0, 0, &engine, &error))
		g_error("%s", error.message);
	ask_all(engine, fabric);
	madfsm_engine_free(engine);
	netdisc_sim_free(sim);
	netdisc_fabric_unref(fabric);
	return 0;
}
