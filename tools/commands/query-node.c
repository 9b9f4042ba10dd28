/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc query, for what a node itself answers: subnet management attributes and counters. */
#include "query.h"

#include <netdisc/bfs.h>

#include <errno.h>

static enum cli_status report(const struct query *query, int result, const char *place, uint32_t number,
			      const struct madfsm_error *error)
{
	g_autofree char *where = place ? g_strdup_printf(" %s %u", place, number) : g_strdup("");

	cli_warn("%s%s: %s: %s", query->node ?: "the local node", where,
		 madfsm_layout_get_name(query->filter.layout), error->message);
	return result == -ETIMEDOUT ? STATUS_PARTIAL : STATUS_FAILED;
}

/* Asks about each port or block from @first to @last. One that is refused does not hide the others. */
static enum cli_status ask_each(struct query *query, struct madfsm_engine *engine,
				struct madfsm_request request, uint32_t first, uint32_t last)
{
	const struct madfsm_layout *layout = query->filter.layout;
	const struct madfsm_field *port_select = madfsm_layout_find_field(layout, "PortSelect");
	const uint32_t modifier = request.modifier;
	bool answered = false, refused = false;

	request.attribute = madfsm_layout_get_attribute_id(layout);
	for (uint64_t place = first; place <= last; place++) {
		union attribute question = { 0 }, answer;
		struct madfsm_error error;

		if (port_select) {
			madfsm_field_set_number(port_select, question.wire, 0, place);
			request.data = &question;
			request.size = madfsm_layout_get_size(layout);
		} else {
			request.modifier = modifier | (uint32_t)place;
		}

		const int r = ask_attribute(engine, &request, &answer, &error);
		if (r < 0) {
			enum cli_status status =
				report(query, r, query->found.place, (uint32_t)place, &error);

			if (r != -EREMOTEIO)
				return status;
		} else if (filter_matches(&query->filter, &answer, NULL)) {
			records_add(&query->found, &answer, (uint32_t)place);
		}
		answered |= r == 0;
		refused |= r < 0;
	}
	if (!refused)
		return STATUS_CLEAN;
	return answered ? STATUS_PARTIAL : STATUS_FAILED;
}

/* ---- SMPs, which need no subnet manager unless NODE is a LID ---- */

static bool find_route(struct cli *cli, const char *text, struct madfsm_route *ret)
{
	g_autoptr(Fabric) fabric = cli_scan(cli, NULL);
	const struct netdisc_origin *origin = fabric ? netdisc_fabric_get_origin(fabric) : NULL;
	const struct netdisc_node *node = fabric ? cli_find_node(fabric, text) : NULL;
	struct netdisc_bfs *bfs = NULL;

	if (fabric && !node)
		cli_report_problems(fabric, NULL);
	if (!node)
		return false;

	int r = origin ? netdisc_bfs_new(fabric, netdisc_fabric_find_node(fabric, origin->node_guid),
					 origin->port, &bfs)
		       : -EHOSTUNREACH;
	if (r == 0)
		r = netdisc_bfs_get_route(bfs, node, ret);
	netdisc_bfs_free(bfs);
	if (r < 0)
		cli_warn("no directed route leads to %s; try its LID", netdisc_node_get_name(node));
	return r == 0;
}

static enum cli_status ask_all_ports(struct query *query, struct madfsm_engine *engine,
				     const struct madfsm_request *request)
{
	struct madfsm_request about_node = *request;
	struct madfsm_error error;
	union attribute answer;

	about_node.attribute = MADFSM_ATTR_NODE_INFO;
	about_node.modifier = 0;

	const int r = ask_attribute(engine, &about_node, &answer, &error);
	if (r < 0)
		return report(query, r, NULL, 0, &error);
	return ask_each(query, engine, *request,
			madfsm_node_info_get_node_type(&answer.node_info) != MADFSM_NODE_TYPE_SWITCH,
			madfsm_node_info_get_num_ports(&answer.node_info));
}

enum cli_status query_smp(struct query *query)
{
	struct node_spec spec = cli_parse_node(query->node ?: "0");
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED, .route = &spec.route };
	struct madfsm_engine *engine = cli_open(query->cli, 0);

	if (!engine)
		return STATUS_FAILED;
	if (spec.kind == SPEC_LID)
		request = (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_SMP, .to.lid = spec.lid };
	else if (spec.kind != SPEC_ROUTE && !find_route(query->cli, query->node, &spec.route))
		return STATUS_FAILED;
	if (query->filter.layout == madfsm_port_info_layout())
		request.modifier = MADFSM_PORT_INFO_MODIFIER_EXTENDED_SPEEDS;
	if (madfsm_layout_get_modifier(query->filter.layout) == MADFSM_MODIFIER_PORT && !query->has_place)
		return ask_all_ports(query, engine, &request);
	return ask_each(query, engine, request, query->place, query->place);
}

/* ---- Counters ---- */

static enum cli_status ask_end_port(struct query *query, struct madfsm_engine *engine,
				    const struct end_port *port)
{
	const struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_PERF, .to.lid = port->lid };

	if (query->has_place || !query->found.place)
		return ask_each(query, engine, request, query->place, query->place);
	return ask_each(query, engine, request, port->number ?: 1, port->number ?: port->n_ports);
}

enum cli_status query_perf(struct query *query)
{
	g_auto(Locator) locator = { .cli = query->cli };
	const struct node_spec spec = cli_parse_node(query->node ?: "0");
	const bool needs_lookup = query->node && !(spec.kind == SPEC_LID && query->has_place);
	enum cli_status status = needs_lookup ? locator_find(&locator, query->node) : STATUS_CLEAN;
	struct madfsm_local_port local;

	if (status != STATUS_CLEAN)
		return status;

	struct madfsm_engine *engine = open_gsi(query->cli, &local);
	if (!engine)
		return STATUS_FAILED;
	if (!local.sm_lid)
		return sa_fail(-EHOSTUNREACH, NULL);
	if (!needs_lookup)
		return ask_end_port(query, engine,
				    &(struct end_port){ .lid = spec.lid ?: local.lid,
							.number = local.number,
							.n_ports = 1 });

	/* An adapter's port answers for itself, at its own LID. */
	for (unsigned i = 0; i < locator.ports->len && status != STATUS_FAILED; i++) {
		const struct end_port *port = &g_array_index(locator.ports, struct end_port, i);

		if (!query->has_place || !port->number || port->number == query->place)
			status = ask_end_port(query, engine, port) ?: status;
	}
	return status;
}
