/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulated fabric with an engine on one of its ports. */
#include "fixture.h"

#include <netdisc/format.h>

Fabric *load_fabric(const char *source)
{
	struct madfsm_error error;
	Fabric *fabric = NULL;
	int r = strchr(source, '\n')
			? netdisc_fabric_parse(source, strlen(source), "topology", &fabric, &error)
			: netdisc_sim_load(source, &fabric, &error);

	if (r < 0)
		g_error("%s", error.message);
	return fabric;
}

Fixture *fixture_new(const char *source, const char *changes)
{
	Fixture *fixture = g_new0(Fixture, 1);

	fixture->served = load_fabric(source);
	fixture->sim = netdisc_sim_new(fixture->served);
	fixture_open(fixture, 0, 0);
	if (changes)
		fixture_apply(fixture, "%s", changes);
	return fixture;
}

void fixture_free(Fixture *fixture)
{
	madfsm_reply_free(fixture->reply);
	madfsm_engine_free(fixture->engine);
	netdisc_sim_free(fixture->sim);
	netdisc_fabric_unref(fixture->served);
	g_free(fixture);
}

void fixture_open(Fixture *fixture, uint64_t guid, unsigned port)
{
	madfsm_engine_free(fixture->engine);
	g_assert_cmpint(netdisc_sim_open(fixture->sim, guid, port, &fixture->engine, NULL), ==, 0);
}

uint64_t fixture_count(const Fixture *fixture, enum netdisc_sim_counter counter)
{
	return netdisc_sim_get_counter(fixture->sim, counter);
}

int fixture_call(Fixture *fixture, struct madfsm_request request)
{
	g_clear_pointer(&fixture->reply, madfsm_reply_free);
	return madfsm_engine_call(fixture->engine, &request, &fixture->reply)
		       ?: madfsm_reply_get_status(fixture->reply);
}

void fixture_await(Fixture *fixture, const unsigned *count)
{
	for (unsigned before = *count; *count == before;)
		g_assert_cmpint(madfsm_engine_wait(fixture->engine, -1), ==, 0);
}

Fabric *fixture_scan(Fixture *fixture, const struct netdisc_scan_options *options)
{
	struct madfsm_error error;
	Fabric *fabric = NULL;

	if (netdisc_scan_run(fixture->engine, options, NULL, &fabric, &error) < 0)
		g_error("%s", error.message);
	g_assert_cmpuint(fixture_count(fixture, NETDISC_SIM_SETS), ==, 0);
	/* The engine's watchdog may have a probe of its own under way. */
	g_assert_cmpuint(madfsm_engine_get_counter(fixture->engine, MADFSM_COUNTER_PENDING), <=, 1);
	return fabric;
}

const struct netdisc_node *node_named(const Fabric *fabric, const char *name)
{
	const struct netdisc_node *node = netdisc_fabric_find_name(fabric, name, NULL);

	if (!node)
		g_error("there is no node %s", name);
	return node;
}

const struct netdisc_port *port_named(const Fabric *fabric, const char *name, unsigned number)
{
	return netdisc_node_get_port(node_named(fabric, name), number);
}

uint64_t guid_named(const Fabric *fabric, const char *name)
{
	return netdisc_node_get_guid(node_named(fabric, name));
}
