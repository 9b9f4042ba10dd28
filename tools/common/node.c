/* SPDX-License-Identifier: BSD-2-Clause */
/* What a user means by NODE. */
#include "cli.h"

#include <netdisc/bfs.h>
#include <netdisc/host.h>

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

const struct netdisc_node *cli_find_node(const Fabric *fabric, const char *text)
{
	const struct netdisc_port *port;

	return cli_find_node_and_port(fabric, text, &port);
}

const struct netdisc_node *cli_find_node_and_port(const Fabric *fabric, const char *text,
						  const struct netdisc_port **ret_port)
{
	static const char *const lacking[] = {
		[SPEC_GUID] = "no node or port has the GUID",
		[SPEC_GID] = "no port has the GID",
		[SPEC_LID] = "no port has the LID",
		[SPEC_ROUTE] = "no known node is at the end of the directed route",
	};
	const struct node_spec spec = cli_parse_node(text);
	const struct netdisc_port *port;
	g_autoptr(GPtrArray) nodes = find_candidates(fabric, &spec, text, &port);

	if (nodes->len == 1) {
		*ret_port = port && netdisc_port_get_number(port) ? port : NULL;
		return nodes->pdata[0];
	}
	if (nodes->len)
		report_ambiguous(nodes, text);
	else if (spec.kind == SPEC_NAME)
		report_unknown_name(fabric, text);
	else if (spec.kind == SPEC_GUID && spec.guid <= MADFSM_MAX_UNICAST_LID)
		cli_warn("%s %s; write a LID in decimal, as %" PRIu64, lacking[spec.kind], text, spec.guid);
	else
		cli_warn("%s %s; 'netdisc discover' and 'netdisc show' list what there is",
			 lacking[spec.kind], text);
	return NULL;
}
