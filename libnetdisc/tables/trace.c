/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows the forwarding tables from one port to another. */
#include "trace.h"

#include "../graph/words.h"

#include <madfsm/transport.h>

#include <errno.h>

/* Ends the trace. The message is the name of @place and then the format. Returns NULL, for "no next port". */
G_GNUC_PRINTF(4, 5)
static const struct netdisc_port *end_at(Trace *trace, enum netdisc_trace_end end,
					 const struct netdisc_port *place, const char *format, ...)
{
	GString *text = g_string_new(NULL);
	va_list arguments;

	place_append(text, "", place);
	g_string_append(text, ": ");
	va_start(arguments, format);
	g_string_append_vprintf(text, format, arguments);
	va_end(arguments);
	trace->end = end;
	trace->place = place;
	trace->message = g_string_free(text, FALSE);
	return NULL;
}

/* The port by which the switch @node sends the packet on, or NULL if the trace ends there. */
static const struct netdisc_port *look_up(Trace *trace, const struct netdisc_tables *tables,
					  const struct netdisc_node *node)
{
	const int entry = netdisc_tables_get_port(tables, node->guid, trace->lid);
	const struct netdisc_port *own = node->ports;

	trace->lacks_entry = entry < 0;
	if (entry < 0)
		return end_at(trace, NETDISC_TRACE_UNKNOWN, own, "its table's entry for LID %u is not known",
			      trace->lid);
	if (entry == NETDISC_NO_ROUTE)
		return end_at(trace, NETDISC_TRACE_LOST, own, "its table has no route to LID %u", trace->lid);
	if (entry > node->n_ports)
		return end_at(trace, NETDISC_TRACE_LOST, own,
			      "its table sends LID %u to port %d, but its last port is %u", trace->lid, entry,
			      node->n_ports);
	if (!entry && own != trace->to)
		return end_at(trace, NETDISC_TRACE_LOST, own, "its table sends LID %u to the switch itself",
			      trace->lid);
	return entry ? &node->ports[entry] : NULL;
}

/* Adds the hop that begins at @exit, and returns its far end, or NULL if the trace ends instead. */
static const struct netdisc_port *cross(Trace *trace, const struct netdisc_port *exit)
{
	if (exit->link == NETDISC_LINK_DOWN)
		return end_at(trace, NETDISC_TRACE_LOST, exit, "LID %u is routed by this port, which is down",
			      trace->lid);
	if (port_is_inactive(exit) || (exit->peer && port_is_inactive(exit->peer)))
		return end_at(trace, NETDISC_TRACE_LOST, exit,
			      "LID %u is routed by this port, whose link is not active", trace->lid);
	if (netdisc_port_has_loopback(exit))
		return end_at(trace, node_is_switch(exit->node) ? NETDISC_TRACE_LOOP : NETDISC_TRACE_LOST,
			      exit, "LID %u is routed by this port, whose loopback plug sends it back",
			      trace->lid);
	if (!exit->peer)
		return end_at(trace, NETDISC_TRACE_UNKNOWN, exit,
			      "LID %u is routed by this port, whose far end is not known", trace->lid);
	g_ptr_array_add(trace->hops, (void *)exit);
	return exit->peer;
}

/* The wrong entry may be on any switch of the loop, so all of them are named. */
static void end_in_loop(Trace *trace, const struct netdisc_port *arrival)
{
	g_autoptr(GString) loop = g_string_new(NULL);

	for (unsigned i = 0; i < trace->hops->len; i++) {
		const struct netdisc_port *exit = trace->hops->pdata[i];

		if (loop->len || exit->node == arrival->node)
			node_append(loop, loop->len ? " -> " : "", exit->node);
	}
	node_append(loop, " -> ", arrival->node);
	end_at(trace, NETDISC_TRACE_LOOP, arrival->peer, "LID %u goes round in a loop: %s", trace->lid,
	       loop->str);
}

static void end_astray(Trace *trace, const struct netdisc_port *arrival)
{
	g_autofree char *name = place_describe(arrival);

	end_at(trace, NETDISC_TRACE_LOST, arrival->peer,
	       "LID %u is routed to %s, which is not its destination", trace->lid, name);
}

static void follow(Trace *trace, const struct netdisc_tables *tables, const struct netdisc_port *from)
{
	g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
	const struct netdisc_port *at = node_is_switch(from->node) ? from : cross(trace, from);

	while (at && node_is_switch(at->node) && g_hash_table_add(passed, at->node)) {
		const struct netdisc_port *exit = look_up(trace, tables, at->node);

		at = exit ? cross(trace, exit) : NULL;
	}
	if (at && node_is_switch(at->node))
		end_in_loop(trace, at);
	else if (at && at != trace->to)
		end_astray(trace, at);
}

int netdisc_trace_new(const struct netdisc_tables *tables, const struct netdisc_port *from,
		      const struct netdisc_port *to, unsigned path_bits, struct netdisc_trace **ret)
{
	if (!from || !to || from->node->fabric != to->node->fabric || path_bits >> port_get_base(to)->lmc)
		return -EINVAL;
	from = port_get_base(from);
	to = port_get_base(to);

	Trace *trace = g_new(Trace, 1);
	const bool has_lid = to->lid && to->lid + path_bits <= MADFSM_MAX_UNICAST_LID;

	*trace = (Trace){ to, has_lid ? to->lid + path_bits : 0, g_ptr_array_new(), .place = to };
	if (!(to->known & PORT_LID))
		end_at(trace, NETDISC_TRACE_UNKNOWN, to, "its LID is not known");
	else if (!has_lid)
		end_at(trace, NETDISC_TRACE_LOST, to, "it has no unicast LID, so nothing is routed to it");
	else if (from != to)
		follow(trace, tables, from);
	*ret = trace;
	return 0;
}

void netdisc_trace_free(struct netdisc_trace *trace)
{
	if (!trace)
		return;
	g_ptr_array_unref(trace->hops);
	g_free(trace->message);
	g_free(trace);
}

unsigned netdisc_trace_get_lid(const struct netdisc_trace *trace)
{
	return trace->lid;
}

size_t netdisc_trace_count_hops(const struct netdisc_trace *trace)
{
	return trace->hops->len;
}

const struct netdisc_port *netdisc_trace_get_hop(const struct netdisc_trace *trace, size_t index)
{
	return index < trace->hops->len ? trace->hops->pdata[index] : NULL;
}

const char *netdisc_trace_end_get_name(enum netdisc_trace_end end)
{
	static const char *const names[] = {
		[NETDISC_TRACE_ARRIVED] = "arrived",
		[NETDISC_TRACE_LOST] = "lost",
		[NETDISC_TRACE_LOOP] = "loop",
		[NETDISC_TRACE_UNKNOWN] = "unknown",
	};

	return (unsigned)end < G_N_ELEMENTS(names) ? names[end] : NULL;
}

enum netdisc_trace_end netdisc_trace_get_end(const struct netdisc_trace *trace)
{
	return trace->end;
}

const struct netdisc_port *netdisc_trace_get_place(const struct netdisc_trace *trace)
{
	return trace->place;
}

const char *netdisc_trace_get_message(const struct netdisc_trace *trace)
{
	return trace->message;
}
