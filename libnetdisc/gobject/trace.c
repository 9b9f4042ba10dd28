/* SPDX-License-Identifier: BSD-2-Clause */
/* The paths that packets take, by the forwarding tables. */
#include "private.h"

#include <netdisc/names.h>

struct NdgTrace {
	NdgFabric *owner;
	struct netdisc_port_pair ends;
	struct netdisc_trace *trace;
};

static void clear_trace(NdgTrace *self)
{
	netdisc_trace_free(self->trace);
	ndg_fabric_unref(self->owner);
}

NDG_DEFINE_BOX(NdgTrace, ndg_trace, clear_trace)

/* A binding lets None into a list, so @port may be NULL. */
static const struct netdisc_port *match_port(NdgFabric *fabric, const NdgPort *port, GError **error)
{
	if (!port)
		return ndg_fail(error, -EINVAL, "an end of the trace is no port");

	const NdgNode theirs = { port->owner, netdisc_port_get_node(port->port) };
	const struct netdisc_node *node = ndg_fabric_match_node(fabric, &theirs, error);
	const unsigned number = netdisc_port_get_number(port->port);

	if (!node)
		return NULL;
	return netdisc_node_get_port(node, number)
		       ?: ndg_fail(error, -ENOENT, "%s has no port %u in this fabric",
				   netdisc_node_get_short_name(node), number);
}

static GPtrArray *match_ports(NdgFabric *fabric, GList *ports, GError **error)
{
	g_autoptr(GPtrArray) matches = g_ptr_array_new();

	for (; ports; ports = ports->next) {
		const struct netdisc_port *port = match_port(fabric, ports->data, error);

		if (!port)
			return NULL;
		g_ptr_array_add(matches, (void *)port);
	}
	return g_steal_pointer(&matches);
}

GArray *ndg_pair_ports(NdgFabric *fabric, GList *sources, GList *destinations, GError **error)
{
	g_autoptr(GPtrArray) from = match_ports(fabric, sources, error);
	g_autoptr(GPtrArray) to = from ? match_ports(fabric, destinations, error) : NULL;
	g_autofree struct netdisc_port_pair *pairs = NULL;

	if (!to)
		return NULL;

	const int n_pairs = netdisc_fabric_pair_ports(fabric->fabric, (const void *)from->pdata, from->len,
						      (const void *)to->pdata, to->len, &pairs);
	if (n_pairs < 0)
		return ndg_fail(error, n_pairs, "each end of a trace needs from 1 to %d ports",
				NETDISC_MAX_PAIRED_PORTS);
	return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *pairs), pairs, (unsigned)n_pairs);
}

GList *ndg_trace_pairs(NdgFabric *fabric, const struct netdisc_tables *tables, const GArray *pairs)
{
	GList *list = NULL;

	for (unsigned i = 0; i < pairs->len; i++) {
		const struct netdisc_port_pair ends = g_array_index(pairs, struct netdisc_port_pair, i);
		struct netdisc_trace *trace;

		/* The first failure comes after the destination's last LID. */
		for (unsigned bits = 0; netdisc_trace_new(tables, ends.from, ends.to, bits, &trace) == 0;
		     bits++)
			list = g_list_prepend(list, NDG_BOX(NdgTrace, ndg_fabric_ref(fabric), ends, trace));
	}
	return g_list_reverse(list);
}

GList *ndg_fabric_trace(NdgFabric *self, GList *sources, GList *destinations, GError **error)
{
	g_autoptr(GArray) pairs = ndg_pair_ports(self, sources, destinations, error);

	return pairs && ndg_fabric_need_tables(self, error) ? ndg_trace_pairs(self, self->tables, pairs)
							    : NULL;
}

NdgPort *ndg_trace_get_source(NdgTrace *self)
{
	return ndg_port_wrap(self->owner, self->ends.from);
}

NdgPort *ndg_trace_get_destination(NdgTrace *self)
{
	return ndg_port_wrap(self->owner, self->ends.to);
}

NdgPort *ndg_trace_get_place(NdgTrace *self)
{
	return ndg_port_wrap(self->owner, netdisc_trace_get_place(self->trace));
}

guint ndg_trace_get_lid(NdgTrace *self)
{
	return netdisc_trace_get_lid(self->trace);
}

const char *ndg_trace_get_end(NdgTrace *self)
{
	return netdisc_trace_end_get_name(netdisc_trace_get_end(self->trace));
}

const char *ndg_trace_get_message(NdgTrace *self)
{
	return netdisc_trace_get_message(self->trace);
}

GList *ndg_trace_get_hops(NdgTrace *self)
{
	GList *list = NULL;

	for (size_t i = netdisc_trace_count_hops(self->trace); i-- > 0;)
		list = g_list_prepend(list,
				      ndg_port_wrap(self->owner, netdisc_trace_get_hop(self->trace, i)));
	return list;
}
