/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes, parses and compares fabrics. */
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

GString *write_fabric(const Fabric *fabric, enum netdisc_format format)
{
	char *bytes;
	size_t size;
	FILE *stream = open_memstream(&bytes, &size);

	g_assert_cmpint(netdisc_fabric_write(fabric, format, stream, NULL), ==, 0);
	fclose(stream);

	GString *written = g_string_new_len(bytes, (gssize)size);
	free(bytes);
	return written;
}

Fabric *parse_bytes(const GString *bytes)
{
	struct madfsm_error error;
	Fabric *fabric = NULL;

	if (netdisc_fabric_parse(bytes->str, bytes->len, "in", &fabric, &error) < 0)
		g_error("%s", error.message);
	return fabric;
}

Fabric *parse_text(const char *text)
{
	g_autoptr(GString) bytes = g_string_new(text);

	return parse_bytes(bytes);
}

void assert_refused(const char *bytes, size_t size, int code, const char *pattern)
{
	g_autofree char *exact = g_memdup2(bytes, size); /* so that reading past the end is caught */
	struct madfsm_error error = { "accepted" };
	Fabric *fabric = NULL;
	int r = netdisc_fabric_parse(exact, size, "in", &fabric, &error);

	if (r != code || !g_pattern_match_simple(pattern, error.message))
		g_error("got %d, '%s', not %d, '%s', for: %.*s", r, error.message, code, pattern, (int)size,
			bytes);
	g_assert_null(fabric);
}

GString *read_sample(const char *name)
{
	g_autofree char *bytes = NULL;
	size_t size;

	g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "format", "samples", name, NULL),
					  &bytes, &size, NULL));
	return g_string_new_len(bytes, (gssize)size);
}

const struct netdisc_port *find_port(const Fabric *fabric, uint64_t guid, unsigned number)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, guid);

	g_assert_nonnull(node);
	g_assert_nonnull(netdisc_node_get_port(node, number));
	return netdisc_node_get_port(node, number);
}

struct facts {
	GHashTable *set;
	char place[64];
};

static void add_text(struct facts *facts, const char *key, const char *text)
{
	g_autofree char *escaped = text ? g_strescape(text, NULL) : NULL;

	if (text)
		g_hash_table_add(facts->set, g_strdup_printf("%s %s '%s'", key, facts->place, escaped));
}

static void add_number(struct facts *facts, const char *key, bool known, uint64_t number)
{
	if (known)
		g_hash_table_add(facts->set, g_strdup_printf("%s %s %" PRIx64, key, facts->place, number));
}

static void add_detail(struct facts *facts, const char *key, int detail)
{
	add_number(facts, key, detail >= 0, (uint64_t)detail);
}

static void add_bytes(struct facts *facts, const char *key, const void *bytes, size_t size)
{
	g_autofree char *text = bytes ? g_base64_encode(bytes, size) : NULL;

	add_text(facts, key, text);
}

static void add_port(struct facts *facts, const struct netdisc_port *port, const char *type)
{
	static const char *const links[] = { "unknown", "down", "linked" };
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	uint64_t guid = netdisc_node_get_guid(netdisc_port_get_node(port));
	unsigned number = netdisc_port_get_number(port);

	/* The link is part of the place, so that a test can except the details of ports with none. */
	snprintf(facts->place, sizeof facts->place, "%s %" PRIx64 ":%u %s", type, guid, number,
		 number ? links[netdisc_port_get_link(port)] : "management");
	add_number(facts, "down", netdisc_port_get_link(port) == NETDISC_LINK_DOWN, 1);
	if (peer) {
		add_number(facts, "peer-node", true, netdisc_node_get_guid(netdisc_port_get_node(peer)));
		add_number(facts, "peer-port", true, netdisc_port_get_number(peer));
	}
	if (!number || strcmp(type, "switch") != 0) {
		bool has_guid = !netdisc_port_get_guid(port, &guid);

		add_number(facts, "port-guid", has_guid, guid);
		add_detail(facts, "lid", netdisc_port_get_lid(port));
		add_detail(facts, "lmc", netdisc_port_get_lmc(port));
	}
	add_detail(facts, "state", netdisc_port_get_state(port));
	add_detail(facts, "physical-state", netdisc_port_get_physical_state(port));
	add_detail(facts, "width", netdisc_port_get_width(port));
	add_text(facts, "speed", netdisc_speed_get_name(netdisc_port_get_speed(port)));
	add_bytes(facts, "raw-port", netdisc_port_get_info(port), sizeof(struct madfsm_port_info));
	add_bytes(facts, "raw-mlnx", netdisc_port_get_mlnx_info(port),
		  sizeof(struct madfsm_mlnx_ext_port_info));
}

static void add_node(struct facts *facts, const struct netdisc_node *node)
{
	static const char *const types[] = { NULL, "ca", "switch", "router" };
	const char *type = types[netdisc_node_get_type(node)], *name = netdisc_node_get_name(node);
	uint64_t system_guid = 0;
	bool has_system_guid = !netdisc_node_get_system_guid(node, &system_guid);
	bool is_mapped = g_str_has_prefix(name, "mapped");

	snprintf(facts->place, sizeof facts->place, "%s %" PRIx64, type, netdisc_node_get_guid(node));
	add_number(facts, "ports", true, netdisc_node_count_ports(node));
	add_text(facts, "name", is_mapped ? name : NULL);
	add_text(facts, "description", netdisc_node_get_description(node));
	add_detail(facts, "vendor", netdisc_node_get_vendor_id(node));
	add_detail(facts, "device", netdisc_node_get_device_id(node));
	add_number(facts, "system", has_system_guid, system_guid);
	add_detail(facts, "enhanced", netdisc_node_get_enhanced_port0(node));
	add_bytes(facts, "raw-node", netdisc_node_get_info(node), sizeof(struct madfsm_node_info));
	add_bytes(facts, "raw-switch", netdisc_node_get_switch_info(node), sizeof(struct madfsm_switch_info));
	for (unsigned number = 0; number <= netdisc_node_count_ports(node); number++)
		if (netdisc_node_get_port(node, number))
			add_port(facts, netdisc_node_get_port(node, number), type);
}

static void add_problem(struct facts *facts, const struct netdisc_problem *problem)
{
	char route[MADFSM_ROUTE_TEXT_SIZE];

	snprintf(facts->place, sizeof facts->place, "%d %" PRIx64 ":%u %x %" PRIx64, problem->kind,
		 problem->guid, problem->port, problem->attribute, problem->other_guid);
	add_text(facts, "problem", madfsm_route_format(&problem->route, route));
}

GHashTable *list_facts(const Fabric *fabric)
{
	struct facts facts = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), "fabric" };
	const struct netdisc_origin *origin = netdisc_fabric_get_origin(fabric);
	int64_t time_us = netdisc_fabric_get_time_us(fabric);

	add_number(&facts, "time", time_us >= 0, time_us / G_USEC_PER_SEC);
	add_number(&facts, "microseconds", time_us > 0 && time_us % G_USEC_PER_SEC, time_us % G_USEC_PER_SEC);
	if (origin) {
		add_number(&facts, "origin-node", true, origin->node_guid);
		add_number(&facts, "origin-guid", origin->port_guid, origin->port_guid);
		add_number(&facts, "origin-port", origin->port, origin->port);
	}
	for (size_t i = 0; i < netdisc_fabric_count_nodes(fabric); i++)
		add_node(&facts, netdisc_fabric_get_node(fabric, i));
	for (size_t i = 0; i < netdisc_fabric_count_problems(fabric); i++)
		add_problem(&facts, netdisc_fabric_get_problem(fabric, i));
	return facts.set;
}

void assert_facts_kept(const Fabric *a, const Fabric *b, const char *except)
{
	g_autoptr(GHashTable) wanted = list_facts(a), found = list_facts(b);
	g_autoptr(GRegex) excepted = except ? g_regex_new(except, 0, G_REGEX_MATCH_ANCHORED, NULL) : NULL;
	GHashTableIter iterator;
	void *fact;

	g_hash_table_iter_init(&iterator, wanted);
	while (g_hash_table_iter_next(&iterator, &fact, NULL))
		if (!g_hash_table_contains(found, fact) &&
		    !(excepted && g_regex_match(excepted, fact, 0, NULL)))
			g_error("only one of the fabrics has: %s", (char *)fact);
}
