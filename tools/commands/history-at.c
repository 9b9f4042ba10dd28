/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc history --at: the fabric as it was, and what of it could not be seen then. */
#include "date.h"
#include "history.h"

#include <netdisc/algebra.h>
#include <netdisc/bfs.h>
#include <netdisc/builder.h>
#include <netdisc/names.h>

static const struct netdisc_outage *get_outage(const GArray *outages, unsigned index)
{
	return index < outages->len ? &g_array_index(outages, struct netdisc_outage, index) : NULL;
}

static void forget_links(struct netdisc_node *node)
{
	for (unsigned number = 1; node && number <= netdisc_node_count_ports(node); number++)
		netdisc_port_set_unknown(netdisc_node_edit_port(node, number));
}

/* The node that did not answer, or the local node if its port had failed. NULL for an unknown far end. */
static struct netdisc_node *find_silent_node(struct netdisc_builder *builder, const Fabric *known,
					     const struct netdisc_outage *outage)
{
	if (outage->kind == NETDISC_OUTAGE_LOCAL_PORT)
		return netdisc_builder_edit_node(builder, netdisc_fabric_get_origin(known)->node_guid);
	return outage->kind == NETDISC_OUTAGE_NODE ? netdisc_builder_edit_node(builder, outage->guid) : NULL;
}

static Fabric *cut_to_reach(const Fabric *fabric)
{
	g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	const struct netdisc_node *node;
	struct netdisc_bfs *bfs;
	Fabric *part = NULL;

	if (netdisc_bfs_new_from_origin(fabric, &bfs) < 0)
		return netdisc_fabric_ref(fabric);
	for (size_t i = 0; (node = netdisc_bfs_get_node(bfs, i)); i++)
		g_array_append_vals(guids, &(uint64_t){ netdisc_node_get_guid(node) }, 1);
	netdisc_bfs_free(bfs);
	netdisc_fabric_subgraph(fabric, (const void *)guids->data, guids->len, &part);
	return part;
}

/* What a scan could reach during the outages. The ports that lead to the rest are unknown. */
static Fabric *cut_to_seen(const Fabric *known, const GArray *outages)
{
	struct netdisc_builder *builder = netdisc_builder_new(known);
	const struct netdisc_outage *outage;

	for (unsigned i = 0; (outage = get_outage(outages, i)); i++)
		forget_links(find_silent_node(builder, known, outage));

	g_autoptr(Fabric) parted = netdisc_builder_finish(builder);
	return cut_to_reach(parted);
}

static void add_problem(struct netdisc_builder *builder, enum netdisc_problem_kind kind, uint64_t guid,
			unsigned port)
{
	netdisc_builder_add_problem(builder, &(struct netdisc_problem){ .kind = kind,
									.attribute = MADFSM_ATTR_NODE_INFO,
									.port = (uint8_t)port,
									.guid = guid });
}

/* Each link from what was seen to a silent node gets the problem that a scan has there. */
static void mark_silent_node(struct netdisc_builder *builder, const struct netdisc_node *node,
			     const Fabric *seen)
{
	bool is_marked = false;

	for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
		const struct netdisc_port *peer = netdisc_port_get_peer(netdisc_node_get_port(node, number));
		const uint64_t guid = peer ? netdisc_node_get_guid(netdisc_port_get_node(peer)) : 0;

		if (peer && netdisc_fabric_find_node(seen, guid)) {
			add_problem(builder, NETDISC_PROBLEM_SILENT_PEER, guid,
				    netdisc_port_get_number(peer));
			is_marked = true;
		}
	}
	if (!is_marked)
		add_problem(builder, NETDISC_PROBLEM_NO_ANSWER, netdisc_node_get_guid(node), 0);
}

static Fabric *mark_unseen(const Fabric *known, const Fabric *seen, const GArray *outages)
{
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(known);
	struct netdisc_builder *builder = netdisc_builder_new(known);
	const struct netdisc_outage *outage;

	for (unsigned i = 0; (outage = get_outage(outages, i)); i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(known, outage->guid);

		if (outage->kind == NETDISC_OUTAGE_LOCAL_PORT)
			add_problem(builder, NETDISC_PROBLEM_NO_ANSWER, origin->node_guid, origin->port);
		else if (node && outage->kind == NETDISC_OUTAGE_NODE)
			mark_silent_node(builder, node, seen);
		else if (node)
			add_problem(builder, NETDISC_PROBLEM_SILENT_PEER, outage->guid, outage->port);
	}
	return netdisc_builder_finish(builder);
}

/*
 * These formats can be read back as fabrics, but cannot record problems. They can show a gap only as an
 * unknown port.
 */
static bool must_cut_unseen(enum netdisc_format format)
{
	return format == NETDISC_FORMAT_PORTS || format == NETDISC_FORMAT_CACHE;
}

static void report_outages(const Fabric *known, const GArray *outages, bool is_marked)
{
	const char *fate =
		is_marked ? "as last seen" : "left out, because this format cannot mark what was not seen";
	const struct netdisc_outage *outage;

	for (unsigned i = 0; (outage = get_outage(outages, i)); i++) {
		const struct netdisc_node *node = netdisc_fabric_find_node(known, outage->guid);
		g_autofree char *name = node ? netdisc_node_describe(node) : NULL;
		g_autofree char *place = history_describe_place(known, outage->guid, outage->port);

		if (outage->kind == NETDISC_OUTAGE_LOCAL_PORT)
			cli_warn("the local port had failed then; the fabric is %s", fate);
		else if (node && outage->kind == NETDISC_OUTAGE_NODE)
			cli_warn("%s did not answer then; it and what lies behind it are %s", name, fate);
		else if (node)
			cli_warn("%s was up then, but its far end is not known", place);
	}
}

static enum cli_status write_state(struct cli *cli, const struct stored *then)
{
	g_autoptr(Fabric) known = cli_apply_names(cli, then->fabric);

	if (!then->outages->len)
		return cli_write(cli, known) ? STATUS_CLEAN : STATUS_FAILED;

	const bool is_marked = !must_cut_unseen(cli_get_format(cli));
	g_autoptr(Fabric) seen = cut_to_seen(known, then->outages);
	g_autoptr(Fabric) marked = is_marked ? mark_unseen(known, seen, then->outages) : NULL;

	report_outages(known, then->outages, is_marked);
	return cli_write(cli, marked ?: seen) ? STATUS_PARTIAL : STATUS_FAILED;
}

enum cli_status history_write_fabric(struct cli *cli, struct store *store, const char *path, int64_t time_ms)
{
	const int64_t beginning_ms = store_get_beginning(store);
	g_autofree char *beginning = date_format(beginning_ms);
	enum cli_status status = STATUS_FAILED;
	struct stored then;

	if (store_read(store, time_ms, &then) < 0) {
		/* The caller reports the store's failure. */
	} else if (then.fabric && netdisc_fabric_get_origin(then.fabric)) {
		status = write_state(cli, &then);
	} else if (beginning_ms < 0) {
		cli_warn("the store '%s' holds no sweep yet", path);
	} else {
		cli_warn("the history in '%s' begins at %s; ask for that time or a later one", path,
			 beginning);
	}
	stored_clear(&then);
	return status;
}
