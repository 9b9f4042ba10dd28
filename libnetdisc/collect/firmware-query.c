/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads GeneralInfo from each of Mellanox's devices. */
#include <netdisc/firmware-query.h>

#include "../graph/field.h"
#include "collector.h"
#include "firmware-reading.h"
#include "manager-states.h"

#include <errno.h>

enum {
	SCOUTS_OF_A_TYPE = 16,
	TIMEOUT_DIVISOR = 4,        /* gives the default timeout from the engine's */
	QUICK_TIMEOUT_DIVISOR = 20, /* gives the scouts' timeout from that, in a quick query */
};

struct netdisc_firmware_query {
	struct collect_plan plan;
	struct madfsm_group *group;
	netdisc_firmware_query_fn callback;
	void *data;
	struct netdisc_builder *builder;
};

/*
 * A device gives a short version, an extended one, or both. The oldest devices have other data in the place
 * of the extended one, so beside a short version that counts only if their major numbers agree.
 */
static void decode_version(struct netdisc_node *node, const struct madfsm_general_info *info)
{
	const uint8_t major = madfsm_general_info_get_major(info),
		      minor = madfsm_general_info_get_minor(info),
		      subminor = madfsm_general_info_get_sub_minor(info);
	const uint32_t extended_major = madfsm_general_info_get_extended_major(info);

	if (extended_major && (!major || major == extended_major))
		netdisc_node_set_firmware_version(node, extended_major,
						  madfsm_general_info_get_extended_minor(info),
						  madfsm_general_info_get_extended_sub_minor(info));
	else
		netdisc_node_set_firmware_version(node, major, minor, subminor);
}

static void decode(const struct agent *agent, const void *info)
{
	const struct netdisc_firmware_query *query = agent->data;
	struct netdisc_node *node = netdisc_builder_edit_node(query->builder, agent->port->node->guid);

	decode_version(node, info);
	netdisc_node_set_psid(node, madfsm_general_info_get_psid(info), MADFSM_GENERAL_INFO_PSID_SIZE);
	netdisc_node_set_uptime_s(node, madfsm_general_info_get_uptime(info));
}

static const struct question questions[] = {
	{ MADFSM_CLASS_MLNX, madfsm_general_info_layout, decode },
	{ 0 },
};

/* A switch is asked at port 0, and an adapter at its first active port, since all of them tell the same. */
const struct netdisc_port *node_get_firmware_port(const struct netdisc_node *node)
{
	if (!netdisc_node_can_report_firmware(node))
		return NULL;
	if (node_is_switch(node))
		return node->ports->lid ? node->ports : NULL;
	FOR_EACH_PORT(port, node)
		if (port->lid && port->link != NETDISC_LINK_DOWN && !port_is_inactive(port))
			return port;
	return NULL;
}

/*
 * Lists the ports to ask, scouts first. Both switches and adapters are scouts, since a key or a partition may
 * silence all of one type.
 *
 * A subnet manager's port is never a scout. ibsim has no agent for the class and hands the request to the
 * manager, which then crashes in ibsim's library. So without any scout, nothing is asked.
 */
static GPtrArray *list_agents(const struct netdisc_fabric *fabric, uint16_t sm_lid, bool is_subscriber,
			      unsigned *ret_n_scouts)
{
	GPtrArray *scouts = g_ptr_array_new();
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	unsigned n_of_type[NETDISC_NODE_ROUTER + 1] = { 0 };

	FOR_EACH_NODE(node, fabric) {
		const struct netdisc_port *port = node_get_firmware_port(node);

		if (!port)
			continue;

		const bool is_scout = port->lid != sm_lid && !port_runs_manager(port) &&
				      !(is_subscriber && node->guid == fabric->origin.node_guid) &&
				      n_of_type[node->type]++ < SCOUTS_OF_A_TYPE;
		g_ptr_array_add(is_scout ? scouts : others, (void *)port);
	}
	*ret_n_scouts = scouts->len;
	if (scouts->len)
		g_ptr_array_extend(scouts, others, NULL, NULL);
	return scouts;
}

static struct netdisc_builder *copy_without_firmware(const struct netdisc_fabric *fabric)
{
	struct netdisc_builder *builder = netdisc_builder_new(fabric);

	FOR_EACH_NODE(node, fabric)
		FOR_EACH_FIELD(field, node_fields,
			       node->known & (NODE_FIRMWARE_VERSION | NODE_PSID | NODE_UPTIME))
			field_forget(field, netdisc_builder_edit_node(builder, node->guid));
	return builder;
}

static void on_collected(int error, const struct madfsm_error *cause, void *data)
{
	struct netdisc_firmware_query *query = data;

	netdisc_builder_set_time_us(query->builder, g_get_real_time());

	g_autoptr(Fabric) fabric = netdisc_builder_finish(query->builder);
	query->callback(error, error ? NULL : fabric, cause, query->data);
	g_free(query);
}

static struct collect_plan make_plan(const struct madfsm_engine *engine,
				     const struct netdisc_firmware_query_options *options)
{
	const unsigned engine_ms = (unsigned)madfsm_engine_get_option(engine, MADFSM_OPTION_TIMEOUT_MS);
	struct collect_plan plan = { .subject = "the firmware", .first = questions };

	plan.timeout_ms = options->timeout_ms ?: MAX(engine_ms / TIMEOUT_DIVISOR, 1);
	if (options->flags & NETDISC_FIRMWARE_QUERY_QUICK)
		plan.scout_timeout_ms = plan.timeout_ms / QUICK_TIMEOUT_DIVISOR;
	return plan;
}

int firmware_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
			 const struct netdisc_firmware_query_options *options, bool is_subscriber,
			 netdisc_firmware_query_fn callback, void *data, struct netdisc_firmware_query **ret)
{
	if (!callback || options->flags & ~NETDISC_FIRMWARE_QUERY_QUICK || !RESERVED_IS_ZERO(options))
		return -EINVAL;

	struct netdisc_firmware_query *query = g_new0(struct netdisc_firmware_query, 1);
	struct madfsm_local_port local;
	const uint16_t sm_lid = madfsm_engine_get_port(engine, &local) == 0 ? local.sm_lid : 0;

	query->plan = make_plan(engine, options);

	g_autoptr(GPtrArray) ports = list_agents(fabric, sm_lid, is_subscriber, &query->plan.n_scouts);
	int r = collect_start(engine, fabric, ports, &query->plan, on_collected, query, &query->group);

	if (r < 0) {
		g_free(query);
		return r;
	}
	query->callback = callback;
	query->data = data;
	query->builder = copy_without_firmware(fabric);
	if (ret)
		*ret = query;
	return 0;
}

int netdisc_firmware_query_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric,
				 const struct netdisc_firmware_query_options *options,
				 netdisc_firmware_query_fn callback, void *data,
				 struct netdisc_firmware_query **ret)
{
	static const struct netdisc_firmware_query_options defaults;

	return firmware_query_start(engine, fabric, options ?: &defaults, false, callback, data, ret);
}

void netdisc_firmware_query_cancel(struct netdisc_firmware_query *query)
{
	madfsm_group_cancel(query->group);
}
