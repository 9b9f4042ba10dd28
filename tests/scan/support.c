/* SPDX-License-Identifier: BSD-2-Clause */
/* Ways to hold a scan against the truth. */
#include "support.h"

#include <stdlib.h>

size_t count_problems(const Fabric *fabric, enum netdisc_problem_kind kind)
{
	size_t count = 0;

	for (size_t i = 0; i < netdisc_fabric_count_problems(fabric); i++)
		count += netdisc_fabric_get_problem(fabric, i)->kind == kind;
	return count;
}

static char *describe_problems(const Fabric *fabric)
{
	GString *all = g_string_new("");

	for (size_t i = 0; i < netdisc_fabric_count_problems(fabric); i++) {
		char *message = netdisc_problem_describe(netdisc_fabric_get_problem(fabric, i), fabric, NULL);

		g_string_append_printf(all, "%s\n", message);
		free(message);
	}
	return g_string_free(all, FALSE);
}

void assert_message(const Fabric *fabric, const char *pattern)
{
	g_autofree char *all = describe_problems(fabric);
	g_auto(GStrv) messages = g_strsplit(all, "\n", -1);

	for (char **message = messages; *message; message++)
		if (g_pattern_match_simple(pattern, *message))
			return;
	g_error("no message is like \"%s\" in:\n%s", pattern, all);
}

void assert_problems_at(const Fabric *scan, const Fabric *whole, const struct netdisc_port *cable)
{
	for (size_t i = 0; i < netdisc_fabric_count_problems(scan); i++) {
		const struct netdisc_problem *problem = netdisc_fabric_get_problem(scan, i);
		const struct netdisc_port *port =
			netdisc_node_get_port(netdisc_fabric_find_node(whole, problem->guid), problem->port);

		if (port != cable && port != netdisc_port_get_peer(cable))
			g_error("another cable is blamed:\n%s", describe_problems(scan));
	}
}

static uint64_t true_guid(const struct netdisc_node *node, const struct truth *truth)
{
	uint64_t guid = netdisc_node_get_guid(node);

	return truth->impostor && guid == truth->shared_guid ? truth->impostor : guid;
}

static bool agrees(int claimed, int real)
{
	return claimed == -ENODATA || real == -ENODATA || claimed == real;
}

static bool port_is_true(const struct netdisc_port *port, const Fabric *fabric, const struct truth *truth,
			 bool link)
{
	const struct netdisc_node *node =
		netdisc_fabric_find_node(fabric, true_guid(netdisc_port_get_node(port), truth));
	const struct netdisc_port *real = netdisc_node_get_port(node, netdisc_port_get_number(port));
	const struct netdisc_port *peer = netdisc_port_get_peer(port),
				  *real_peer = netdisc_port_get_peer(real);

	if (!link)
		return agrees(netdisc_port_get_lid(port), netdisc_port_get_lid(real)) &&
		       agrees(netdisc_port_get_width(port), netdisc_port_get_width(real)) &&
		       agrees(netdisc_port_get_speed(port), netdisc_port_get_speed(real));
	if (!peer)
		return netdisc_port_get_link(port) == NETDISC_LINK_UNKNOWN || !real_peer;
	return real_peer && netdisc_port_get_number(peer) == netdisc_port_get_number(real_peer) &&
	       true_guid(netdisc_port_get_node(peer), truth) ==
		       netdisc_node_get_guid(netdisc_port_get_node(real_peer));
}

static bool was_down_in_between(const struct netdisc_port *port, const struct truth *truth)
{
	const struct netdisc_node *node =
		netdisc_fabric_find_node(truth->before, true_guid(netdisc_port_get_node(port), truth));
	const struct netdisc_node *steady =
		truth->steady ? netdisc_fabric_find_node(truth->steady, netdisc_node_get_guid(node)) : NULL;

	if (steady && netdisc_port_get_link(port) == NETDISC_LINK_DOWN &&
	    netdisc_port_get_link(netdisc_node_get_port(steady, netdisc_port_get_number(port))) ==
		    NETDISC_LINK_UNKNOWN)
		return true;
	return truth->ports_were_down && netdisc_port_get_link(port) == NETDISC_LINK_DOWN &&
	       !port_is_true(netdisc_node_get_port(node, netdisc_port_get_number(port)), truth->after, truth,
			     true);
}

static char *find_untruth_in(const struct netdisc_node *node, const struct truth *truth)
{
	const struct netdisc_node *real = netdisc_fabric_find_node(truth->before, true_guid(node, truth));
	const char *name = netdisc_node_get_name(node), *description = netdisc_node_get_description(node);

	if (!real || netdisc_node_get_type(node) != netdisc_node_get_type(real) ||
	    netdisc_node_count_ports(node) != netdisc_node_count_ports(real))
		return g_strdup_printf("there is no node like %s", name);
	if (description && netdisc_node_get_description(real) &&
	    strcmp(description, netdisc_node_get_description(real)) != 0)
		return g_strdup_printf("%s is really %s", name, netdisc_node_get_name(real));
	for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++) {
		const struct netdisc_port *port = netdisc_node_get_port(node, number);

		for (int link = 0; link < 2; link++)
			if (!port_is_true(port, truth->before, truth, link) &&
			    !was_down_in_between(port, truth) &&
			    !(truth->after && port_is_true(port, truth->after, truth, link)))
				return g_strdup_printf("%s port %u has a wrong %s", name, number,
						       link ? "link" : "detail");
	}
	return NULL;
}

char *find_untruth(const Fabric *scan, const struct truth *truth)
{
	char *untruth = NULL;

	for (size_t i = 0; i < netdisc_fabric_count_nodes(scan) && !untruth; i++)
		untruth = find_untruth_in(netdisc_fabric_get_node(scan, i), truth);
	return untruth;
}

void assert_true_of(const Fabric *scan, const Fabric *truth)
{
	g_autofree char *untruth = find_untruth(scan, &(struct truth){ .before = truth });

	g_assert_cmpstr(untruth, ==, NULL);
}

void assert_whole(const Fabric *scan, const Fabric *truth)
{
	assert_true_of(scan, truth);
	if (!netdisc_fabric_is_complete(scan))
		g_error("incomplete:\n%s", describe_problems(scan));
	g_assert_cmpuint(netdisc_fabric_count_nodes(scan), ==, netdisc_fabric_count_nodes(truth));
	g_assert_cmpuint(netdisc_fabric_count_links(scan), ==, netdisc_fabric_count_links(truth));
	for (size_t i = 0; i < netdisc_fabric_count_nodes(scan); i++)
		g_assert_nonnull(netdisc_node_get_description(netdisc_fabric_get_node(scan, i)));
}

bool exchange_is(const struct netdisc_sim_exchange *exchange, uint16_t attribute)
{
	return madfsm_mad_header_get_attribute_id(exchange->request) == attribute;
}

void *exchange_get_data(struct netdisc_sim_exchange *exchange)
{
	return (uint8_t *)exchange->reply + MADFSM_SMP_DATA_OFFSET;
}

static unsigned number_from(const char *variable, unsigned usual)
{
	const char *text = g_getenv(variable);

	return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

unsigned first_seed(void)
{
	return number_from("NETDISC_FIRST_SEED", 1);
}

unsigned count_seeds(unsigned usual)
{
	return number_from("NETDISC_SEEDS", usual);
}
