/* SPDX-License-Identifier: BSD-2-Clause */
/* What a user means by NODE. */
#include "node.h"

#include <netdisc/algebra.h>
#include <netdisc/bfs.h>
#include <netdisc/names.h>

#include <arpa/inet.h>
#include <inttypes.h>

enum { MAX_CANDIDATES = 20 };

/* Reads 0x2c903, 0002c90300001234, the text format's S-0002c90300001234, or 0002:c903:0000:1234. */
static bool parse_guid(const char *text, uint64_t *ret)
{
	static const char forms[] = "^(0[xX][[:xdigit:]]{1,16}|([SHR]-)?[[:xdigit:]]{16}|"
				    "[[:xdigit:]]{4}(:[[:xdigit:]]{4}){3})$";

	if (!g_regex_match_simple(forms, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
		return false;
	for (*ret = 0; *text; text++)
		if (g_ascii_isxdigit(*text))
			*ret = *ret << 4 | g_ascii_xdigit_value(*text);
	return true;
}

struct node_spec cli_parse_node(const char *text)
{
	struct node_spec spec = { .kind = SPEC_NAME };
	guint64 lid;

	if (parse_guid(text, &spec.guid)) {
		spec.kind = SPEC_GUID;
	} else if (inet_pton(AF_INET6, text, spec.gid.raw) == 1) {
		spec.kind = SPEC_GID;
		spec.guid = madfsm_gid_get_guid(&spec.gid);
	} else if (madfsm_route_parse(text, &spec.route) == 0) {
		spec.kind = SPEC_ROUTE;
	} else if (g_ascii_string_to_unsigned(text, 10, 1, MADFSM_MAX_UNICAST_LID, &lid, NULL)) {
		spec.kind = SPEC_LID;
		spec.lid = (uint16_t)lid;
	}
	return spec;
}

static void add(GPtrArray *nodes, const struct netdisc_node *node)
{
	if (node && !g_ptr_array_find(nodes, node, NULL))
		g_ptr_array_add(nodes, (void *)node);
}

static void add_port(GPtrArray *nodes, const struct netdisc_port *port, const struct netdisc_port **first)
{
	*first = *first ?: port;
	add(nodes, netdisc_port_get_node(port));
}

/* Returns the nodes that NODE may mean. *@ret_port is the first port whose address matched, or NULL. */
static GPtrArray *find_candidates(const Fabric *fabric, const struct node_spec *spec, const char *text,
				  const struct netdisc_port **ret_port)
{
	GPtrArray *nodes = g_ptr_array_new();
	const struct netdisc_port *port = NULL;

	*ret_port = NULL;
	if (spec->kind == SPEC_GUID)
		add(nodes, netdisc_fabric_find_node(fabric, spec->guid));
	if ((spec->kind == SPEC_GUID || spec->kind == SPEC_GID) && !nodes->len)
		while ((port = netdisc_fabric_find_port(fabric, spec->guid, port)))
			add_port(nodes, port, ret_port);
	if (spec->kind == SPEC_LID)
		while ((port = netdisc_fabric_find_lid(fabric, spec->lid, port)))
			add_port(nodes, port, ret_port);
	if (spec->kind == SPEC_ROUTE)
		add(nodes, netdisc_fabric_follow_route(fabric, &spec->route));

	/* A name may look like a number. */
	if (!nodes->len)
		for (const struct netdisc_node *node = NULL;
		     (node = netdisc_fabric_find_name(fabric, text, node));)
			g_ptr_array_add(nodes, (void *)node);
	return nodes;
}

static void report_ambiguous(const GPtrArray *nodes, const char *text)
{
	cli_warn("'%s' is ambiguous; name one of these %u nodes by its GUID or whole description:", text,
		 nodes->len);
	for (unsigned i = 0; i < MIN(nodes->len, MAX_CANDIDATES); i++)
		cli_warn("  0x%016" PRIx64 " \"%s\"", netdisc_node_get_guid(nodes->pdata[i]),
			 netdisc_node_get_name(nodes->pdata[i]));
	if (nodes->len > MAX_CANDIDATES)
		cli_warn("  and %u more", nodes->len - MAX_CANDIDATES);
}

static void report_unknown_name(const Fabric *fabric, const char *text)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	const struct netdisc_node *node;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		char *host = netdisc_node_dup_host_name(node);

		if (host)
			g_ptr_array_add(names, host);
		g_ptr_array_add(names, g_strdup(netdisc_node_get_name(node)));
		if (netdisc_node_get_short_name(node) != netdisc_node_get_name(node))
			g_ptr_array_add(names, g_strdup(netdisc_node_get_short_name(node)));
	}
	g_ptr_array_add(names, NULL);

	g_autofree char *host = g_strndup(text, strcspn(text, "."));
	const char *nearest = netdisc_fabric_find_name(fabric, host, NULL)
				      ? host
				      : cli_suggest(text, (const char *const *)names->pdata);
	if (!netdisc_fabric_is_complete(fabric))
		cli_warn(
			"no node is called '%s' among those that answered; it may be in the part that did not%s%s",
			text, nearest ? ", or be " : "", nearest ?: "");
	else if (nearest)
		cli_warn("no node is called '%s'; did you mean '%s'?", text, nearest);
	else
		cli_warn(
			"no node is called '%s'; give a host name, description, GUID, GID, LID or directed route",
			text);
}

bool cli_has_node(const Fabric *fabric, const char *text)
{
	const struct node_spec spec = cli_parse_node(text);
	const struct netdisc_port *port;
	g_autoptr(GPtrArray) nodes = find_candidates(fabric, &spec, text, &port);

	return nodes->len > 0;
}

static void report_unknown(const Fabric *fabric, const struct node_spec *spec, const char *text)
{
	static const char *const lacking[] = {
		[SPEC_GUID] = "no node or port has the GUID",
		[SPEC_GID] = "no port has the GID",
		[SPEC_LID] = "no port has the LID",
		[SPEC_ROUTE] = "no known node is at the end of the directed route",
	};

	if (spec->kind == SPEC_NAME)
		report_unknown_name(fabric, text);
	else if (spec->kind == SPEC_GUID && spec->guid <= MADFSM_MAX_UNICAST_LID)
		cli_warn("%s %s; write a LID in decimal, as %" PRIu64, lacking[spec->kind], text, spec->guid);
	else
		cli_warn("%s %s; 'netdisc discover' and 'netdisc show' list what there is",
			 lacking[spec->kind], text);
}

/* The chips of a director differ in their slots, unlike two switches that were given one name. */
static bool is_part_of(const struct netdisc_node *node, const char *name, enum several whole)
{
	g_autofree char *host = netdisc_node_dup_host_name(node);

	if (g_strcmp0(host, name) != 0)
		return false;
	if (netdisc_node_get_host(node))
		return whole == SEVERAL_ADAPTERS;
	return whole == SEVERAL_CHIPS && !netdisc_node_shares_name(node);
}

static bool are_parts_of(const GPtrArray *nodes, const char *name, enum several whole)
{
	for (unsigned i = 0; whole && i < nodes->len; i++)
		if (!is_part_of(nodes->pdata[i], name, whole))
			return false;
	return whole;
}

static int compare_names(const void *a, const void *b)
{
	const struct netdisc_node *const *first = a, *const *second = b;

	return strverscmp(netdisc_node_get_name(*first), netdisc_node_get_name(*second));
}

GPtrArray *cli_find_several(const Fabric *fabric, const char *text, unsigned allowed,
			    const struct netdisc_port **ret_port)
{
	const struct node_spec spec = cli_parse_node(text);
	const struct netdisc_port *port;
	g_autoptr(GPtrArray) nodes = find_candidates(fabric, &spec, text, &port);

	g_ptr_array_sort(nodes, compare_names);
	if (!nodes->len) {
		report_unknown(fabric, &spec, text);
		return NULL;
	}
	if (nodes->len > 1 && !are_parts_of(nodes, text, allowed & SEVERAL_ADAPTERS) &&
	    !are_parts_of(nodes, text, allowed & SEVERAL_CHIPS)) {
		report_ambiguous(nodes, text);
		return NULL;
	}
	if (ret_port)
		*ret_port = port && netdisc_port_get_number(port) ? port : NULL;
	return g_steal_pointer(&nodes);
}

const struct netdisc_node *cli_find_node(const Fabric *fabric, const char *text)
{
	g_autoptr(GPtrArray) nodes = cli_find_several(fabric, text, 0, NULL);

	return nodes ? nodes->pdata[0] : NULL;
}

GPtrArray *cli_find_nodes(const Fabric *fabric, const char *text)
{
	return cli_find_nodes_and_port(fabric, text, NULL);
}

GPtrArray *cli_find_nodes_and_port(const Fabric *fabric, const char *text,
				   const struct netdisc_port **ret_port)
{
	return cli_find_several(fabric, text, SEVERAL_ADAPTERS | SEVERAL_CHIPS, ret_port);
}

/* An adapter without a known cable is given its first port, so that the lack of a way gets reported. */
static void add_ends(GPtrArray *ends, const struct netdisc_node *node)
{
	const bool is_switch = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;
	const unsigned n_before = ends->len;

	for (unsigned number = 1; !is_switch && number <= netdisc_node_count_ports(node); number++)
		if (netdisc_port_get_peer(netdisc_node_get_port(node, number)))
			g_ptr_array_add(ends, (void *)netdisc_node_get_port(node, number));
	if (ends->len == n_before)
		g_ptr_array_add(ends, (void *)netdisc_node_get_port(node, !is_switch));
}

static GPtrArray *find_ends(const Fabric *fabric, const char *text)
{
	const struct netdisc_port *port;
	g_autoptr(GPtrArray) nodes = cli_find_several(fabric, text, SEVERAL_ADAPTERS, &port);

	if (!nodes)
		return NULL;

	GPtrArray *ends = g_ptr_array_new();
	if (port)
		g_ptr_array_add(ends, (void *)port);
	for (unsigned i = 0; !port && i < nodes->len; i++)
		add_ends(ends, nodes->pdata[i]);
	return ends;
}

GArray *cli_find_pairs(const Fabric *fabric, const char *from_text, const char *to_text)
{
	g_autoptr(GPtrArray) from = find_ends(fabric, from_text);
	g_autoptr(GPtrArray) to = from ? find_ends(fabric, to_text) : NULL;
	g_autofree struct netdisc_port_pair *pairs = NULL;

	if (!to)
		return NULL;

	const int n_pairs = netdisc_fabric_pair_ports(fabric, (const void *)from->pdata, from->len,
						      (const void *)to->pdata, to->len, &pairs);
	if (n_pairs < 0) {
		cli_warn("'%s' has more than %d ports; name one of its adapters",
			 from->len > to->len ? from_text : to_text, NETDISC_MAX_PAIRED_PORTS);
		return NULL;
	}
	/*
	 * A host that has lost an adapter is still paired on every rail. Without a warning, it would look
	 * healthy.
	 */
	if (from->len != to->len && netdisc_fabric_find_host(fabric, from_text) &&
	    netdisc_fabric_find_host(fabric, to_text))
		cli_warn("%s has %u port%s in this fabric and %s has %u, so some ways share an end",
			 from_text, from->len, cli_plural(from->len), to_text, to->len);
	return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *pairs), pairs, (unsigned)n_pairs);
}

Fabric *cli_cut(const Fabric *fabric, const char *text, unsigned hops)
{
	g_autoptr(GPtrArray) nodes = cli_find_nodes(fabric, text);
	Fabric *part = NULL;

	if (!nodes)
		return NULL;

	g_autofree uint64_t *guids = g_new(uint64_t, nodes->len);
	for (unsigned i = 0; i < nodes->len; i++)
		guids[i] = netdisc_node_get_guid(nodes->pdata[i]);
	netdisc_fabric_cut_around(fabric, guids, nodes->len, hops, &part);
	return part;
}
