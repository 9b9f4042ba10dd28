/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the paths of netdisc trace. */
#include "hops.h"
#include "json-writer.h"
#include "trace.h"

#include <netdisc/names.h>
#include <netdisc/routing.h>

#include <inttypes.h>

/* The words are those of check's findings. */
static const char *name_end(const struct netdisc_trace *trace)
{
	static const enum netdisc_finding_kind kinds[] = {
		[NETDISC_TRACE_LOST] = NETDISC_FINDING_NO_ROUTE,
		[NETDISC_TRACE_LOOP] = NETDISC_FINDING_FORWARDING_LOOP,
		[NETDISC_TRACE_UNKNOWN] = NETDISC_FINDING_UNCHECKED,
	};

	return netdisc_finding_kind_get_name(kinds[netdisc_trace_get_end(trace)]);
}

static const struct netdisc_port_counters *find_counters(const Counters *counters,
							 const struct netdisc_port *port)
{
	return netdisc_counters_find(counters, netdisc_node_get_guid(netdisc_port_get_node(port)),
				     netdisc_port_get_number(port));
}

/* A switch has a choice of ports only on the way to another switch. */
static bool may_be_adaptive(const GArray *paths)
{
	const struct netdisc_port *exit;

	FOR_EACH_PATH(path, paths)
		for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++)
			if (netdisc_node_may_route_adaptively(netdisc_port_get_node(exit)) &&
			    netdisc_node_get_type(netdisc_port_get_node(netdisc_port_get_peer(exit))) ==
				    NETDISC_NODE_SWITCH)
				return true;
	return false;
}

static bool is_on_path(const struct path *path, const struct netdisc_port *port)
{
	const struct netdisc_port *exit;

	for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++)
		if (port == exit || port == netdisc_port_get_peer(exit))
			return true;
	return port == path->ends.from || port == path->ends.to;
}

/* The next finding about a port of @path, from the index *@next on, or NULL. */
static const struct netdisc_finding *next_finding(const struct tracing *tracing, const struct path *path,
						  size_t *next)
{
	const struct netdisc_finding *finding;

	while ((finding = netdisc_findings_get(tracing->findings, (*next)++)))
		if (is_on_path(path, finding->port) || is_on_path(path, finding->other))
			break;
	return finding;
}

/* ---- Text ---- */

/* Words for what a port has counted, or NULL for nothing. Only the sender's waiting belongs to a hop. */
static char *describe_counts(const Counters *counters, const struct netdisc_port *port, bool is_sender)
{
	const struct netdisc_port_counters *counts = find_counters(counters, port);
	g_autofree char *errors = counts ? readings_describe_errors(counters, port, 0) : NULL;
	const uint64_t wait = counts && is_sender ? counts->values[NETDISC_COUNTER_XMIT_WAIT] : 0;

	if (!wait)
		return g_steal_pointer(&errors);
	return g_strdup_printf("%s%s%s %s%" PRIu64, errors ?: "", errors ? ", " : "",
			       netdisc_counter_get_name(NETDISC_COUNTER_XMIT_WAIT),
			       counts->saturated >> NETDISC_COUNTER_XMIT_WAIT & 1 ? "stuck at " : "", wait);
}

/* A counter is stuck at its total and not at its rise, so the rises are described without that mark. */
static char *describe_rises(const Counters *rises, const struct netdisc_port *port, bool is_sender)
{
	const struct netdisc_port_counters *found = find_counters(rises, port);

	if (!found)
		return NULL;

	const struct netdisc_port_counters *found_details =
		netdisc_counters_find_details(rises, found->guid, found->port);
	struct netdisc_port_counters counts = *found, details = *(found_details ?: found);

	counts.saturated = details.saturated = 0;

	g_autoptr(Counters) plain = netdisc_counters_new_full(&counts, 1, &details, found_details ? 1 : 0);
	return describe_counts(plain, port, is_sender);
}

static void print_counts(const struct tracing *tracing, const struct netdisc_port *port, bool is_sender)
{
	g_autofree char *place = netdisc_port_describe(port);
	g_autofree char *rises = describe_rises(tracing->rises, port, is_sender);
	g_autofree char *totals = describe_counts(tracing->totals, port, is_sender);

	if (!find_counters(tracing->totals, port))
		printf("      %s: its counters were not read\n", place);
	if (rises)
		printf("      %s, in %.3g s: %s\n", place, (double)tracing->elapsed_us / G_USEC_PER_SEC,
		       rises);
	if (totals)
		printf("      %s, in all: %s\n", place, totals);
}

static void print_heading(const struct path *path)
{
	g_autofree char *from = netdisc_port_describe(path->ends.from),
			*to = netdisc_port_describe(path->ends.to);
	const unsigned lid = netdisc_trace_get_lid(path->trace);

	printf("%s %s to %s", path->is_way_back ? "back from" : "from", from, to);
	if (lid)
		printf(", LID %u", lid);
	putchar('\n');
}

/* Whether every port of the path was read, and none has counted errors or waiting. */
static bool is_quiet(const struct tracing *tracing, const struct path *path)
{
	const struct netdisc_port *exit;

	for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++)
		if (!find_counters(tracing->totals, exit) ||
		    !find_counters(tracing->totals, netdisc_port_get_peer(exit)))
			return false;
	return tracing->totals && path->worst_hop < 0;
}

static void print_end(const struct tracing *tracing, const struct path *path)
{
	const size_t n_hops = netdisc_trace_count_hops(path->trace);

	if (netdisc_trace_get_end(path->trace) == NETDISC_TRACE_ARRIVED)
		printf("arrives after %zu hop%s%s\n", n_hops, cli_plural(n_hops),
		       is_quiet(tracing, path) ? ", with no errors and no waiting counted" : "");
	else
		printf("%s: %s\n", name_end(path->trace), netdisc_trace_get_message(path->trace));
}

static void print_path(const struct tracing *tracing, const struct path *path, int width)
{
	const struct netdisc_finding *finding;
	const struct netdisc_port *exit;

	print_heading(path);
	for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++) {
		hop_print(i + 1, exit, width);
		puts(path->worst_hop == (int)i ? "  <- worst" : "");
		if (tracing->totals) {
			print_counts(tracing, exit, true);
			print_counts(tracing, netdisc_port_get_peer(exit), false);
		}
	}
	for (size_t next = 0; (finding = next_finding(tracing, path, &next));)
		printf("%s: %s\n", netdisc_finding_kind_get_name(finding->kind), finding->text);
	print_end(tracing, path);
}

void trace_print_text(const struct tracing *tracing)
{
	const struct netdisc_port *exit;
	const char *separator = "";
	int width = 0;

	FOR_EACH_PATH(path, tracing->paths)
		for (size_t i = 0; (exit = netdisc_trace_get_hop(path->trace, i)); i++)
			width = MAX(width, hop_get_width(exit));
	FOR_EACH_PATH(path, tracing->paths) {
		fputs(separator, stdout);
		print_path(tracing, path, width);
		separator = "\n";
	}
	if (may_be_adaptive(tracing->paths))
		puts("\nThese switches may use adaptive routing; if so, the tables show one of several paths.");
}

/* ---- JSON ---- */

static void put_port_counts(struct json_writer *json, const char *key,
			    const struct netdisc_port_counters *counts)
{
	if (!counts)
		return;
	json_open_object(json, key);
	readings_put_json(json, counts);
	json_close_object(json);
}

static void put_counts(struct json_writer *json, const char *key, const Counters *counters,
		       const struct netdisc_port *exit)
{
	if (!counters)
		return;
	json_open_object(json, key);
	put_port_counts(json, "at", find_counters(counters, exit));
	put_port_counts(json, "other", find_counters(counters, netdisc_port_get_peer(exit)));
	json_close_object(json);
}

static void put_hop(struct json_writer *json, const struct tracing *tracing, const struct path *path,
		    size_t index)
{
	const struct netdisc_port *exit = netdisc_trace_get_hop(path->trace, index);

	json_open_object(json, NULL);
	hop_put_json(json, exit);
	put_counts(json, "counters", tracing->totals, exit);
	put_counts(json, "increase", tracing->rises, exit);
	if (tracing->totals)
		json_put_bool(json, "worst", path->worst_hop == (int)index);
	json_close_object(json);
}

static void put_findings(struct json_writer *json, const struct tracing *tracing, const struct path *path)
{
	const struct netdisc_finding *finding;

	json_open_array(json, "findings");
	for (size_t next = 0; (finding = next_finding(tracing, path, &next));) {
		g_autofree char *object = netdisc_finding_to_json(finding);

		json_put_ready(json, NULL, object);
	}
	json_close_array(json);
}

static void put_path(struct json_writer *json, const struct tracing *tracing, const struct path *path)
{
	const bool arrives = netdisc_trace_get_end(path->trace) == NETDISC_TRACE_ARRIVED;

	json_open_object(json, NULL);
	json_put_string(json, "direction", path->is_way_back ? "back" : "out");
	json_put_port(json, "from", path->ends.from);
	json_put_port(json, "to", path->ends.to);
	if (netdisc_trace_get_lid(path->trace))
		json_put_number(json, "lid", netdisc_trace_get_lid(path->trace));
	json_put_bool(json, "arrives", arrives);
	json_open_array(json, "hops");
	for (size_t i = 0; i < netdisc_trace_count_hops(path->trace); i++)
		put_hop(json, tracing, path, i);
	json_close_array(json);
	put_findings(json, tracing, path);
	if (!arrives) {
		json_open_object(json, "end");
		json_put_string(json, "kind", name_end(path->trace));
		json_put_port(json, "at", netdisc_trace_get_place(path->trace));
		json_put_string(json, "message", netdisc_trace_get_message(path->trace));
		json_close_object(json);
	}
	json_close_object(json);
}

void trace_print_json(const struct tracing *tracing)
{
	struct json_writer *json = json_begin(stdout, JSON_INDENTED);

	json_open_array(json, "paths");
	FOR_EACH_PATH(path, tracing->paths)
		put_path(json, tracing, path);
	json_close_array(json);
	json_put_bool(json, "may_be_adaptive", may_be_adaptive(tracing->paths));
	if (tracing->rises)
		readings_put_interval(json, (double)tracing->elapsed_us / G_USEC_PER_SEC);
	json_end(json);
}
