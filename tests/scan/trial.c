/* SPDX-License-Identifier: BSD-2-Clause */
/* A random fabric with random faults, and a record of what each fault may do to a scan. */
#include "trial.h"

#include <inttypes.h>

enum effect { BLOCKS = 1 << 0, LOSES = 1 << 1, BOUNCES = 1 << 2, CHANGES = 1 << 3, N_EFFECTS = 4 };

struct maker {
	Trial *trial;
	struct netdisc_builder *spared[N_EFFECTS]; /* the fabric, less the links that have each effect */
};

static int draw(const Trial *trial, int least, int limit)
{
	return g_rand_int_range(trial->random, least, limit);
}

const struct netdisc_node *trial_pick_node(const Trial *trial)
{
	const Fabric *fabric = trial->fixture->served;

	for (;;) {
		const struct netdisc_node *node = netdisc_fabric_get_node(
			fabric, draw(trial, 0, (int)netdisc_fabric_count_nodes(fabric)));
		bool wanted = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH || draw(trial, 0, 3) == 0;

		if (wanted && netdisc_node_get_guid(node) != netdisc_fabric_get_origin(fabric)->node_guid)
			return node;
	}
}

static const struct netdisc_port *pick_port(const Trial *trial)
{
	const struct netdisc_node *node = trial_pick_node(trial);

	return netdisc_node_get_port(node, draw(trial, 1, (int)netdisc_node_count_ports(node) + 1));
}

static uint64_t node_guid_of(const struct netdisc_port *port)
{
	return netdisc_node_get_guid(netdisc_port_get_node(port));
}

/* The local port's cable is left alone, because its loss is a failure of the port. */
static const struct netdisc_port *pick_cable(const Trial *trial)
{
	for (;;) {
		const struct netdisc_port *port = pick_port(trial), *peer = netdisc_port_get_peer(port);

		if (peer &&
		    node_guid_of(peer) != netdisc_fabric_get_origin(trial->fixture->served)->node_guid)
			return port;
	}
}

G_GNUC_PRINTF(2, 3) static void apply(Trial *trial, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *change = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_string_append_printf(trial->log, "%s; ", change);
	fixture_apply(trial->fixture, "%s", change);
}

#define NODE "0x%" PRIx64
#define PORT "0x%" PRIx64 ":%u"
#define PORT_OF(port) node_guid_of(port), netdisc_port_get_number(port)

static void affect_cable(struct maker *maker, const struct netdisc_port *port, unsigned effects)
{
	for (unsigned i = 0; i < N_EFFECTS; i++)
		if (effects & 1U << i)
			netdisc_port_set_unknown(netdisc_node_edit_port(
				netdisc_builder_edit_node(maker->spared[i], node_guid_of(port)),
				netdisc_port_get_number(port)));
}

static void block_node(struct maker *maker, const struct netdisc_node *node)
{
	for (unsigned number = 1; number <= netdisc_node_count_ports(node); number++)
		affect_cable(maker, netdisc_node_get_port(node, number), BLOCKS);
}

static void add_fault(struct maker *maker)
{
	static const char *const shares[] = { "0.3", "0.7", "0.9", "1" };
	Trial *trial = maker->trial;
	const struct netdisc_node *node = trial_pick_node(trial);
	const struct netdisc_port *cable = pick_cable(trial);
	int kind = draw(trial, 0, 6);

	if (kind <= 1) {
		apply(trial, "%s " NODE, kind ? "mute" : "dead", netdisc_node_get_guid(node));
		block_node(maker, node);
	} else if (kind == 2) {
		apply(trial, "slow " NODE " %s", netdisc_node_get_guid(node),
		      g_rand_boolean(trial->random) ? "30ms" : "300ms");
	} else {
		apply(trial, "lossy " PORT " %s", PORT_OF(cable),
		      shares[draw(trial, 0, G_N_ELEMENTS(shares))]);
		affect_cable(maker, cable, BLOCKS | LOSES);
	}
}

static void add_duplicate(struct maker *maker)
{
	Trial *trial = maker->trial;
	const struct netdisc_node *owner = trial_pick_node(trial), *copy = trial_pick_node(trial);

	if (owner == copy)
		return;
	trial->duplicates[0] = netdisc_node_get_guid(owner);
	trial->duplicates[1] = netdisc_node_get_guid(copy);
	apply(trial, "guid " NODE " " NODE, trial->duplicates[1], trial->duplicates[0]);
	block_node(maker, owner);
	block_node(maker, copy);
}

/* Pulls a cable in mid-scan, or swaps the ends of two, which takes half a second. */
static void add_move(struct maker *maker)
{
	Trial *trial = maker->trial;
	const struct netdisc_port *cables[2];

	cables[0] = pick_cable(trial);
	cables[1] = pick_cable(trial);

	int moment_us = draw(trial, 1, 12000);
	bool swap = cables[0] != cables[1] && netdisc_port_get_peer(cables[0]) != cables[1];
	for (int i = 0; i <= swap; i++) {
		apply(trial, "after %dus unplug " PORT, moment_us, PORT_OF(cables[i]));
		if (swap)
			apply(trial, "after %dus plug " PORT " " PORT, moment_us + 500000, PORT_OF(cables[i]),
			      PORT_OF(netdisc_port_get_peer(cables[!i])));
		affect_cable(maker, cables[i], BLOCKS | LOSES | CHANGES);
	}
	trial->moves = true;
}

/* From @least_us to 2^@doublings times that, with each order of magnitude as likely as the next. */
static int draw_span_us(const Trial *trial, int least_us, int doublings)
{
	int span_us = least_us << draw(trial, 0, doublings);

	return draw(trial, span_us, 2 * span_us);
}

/* The cable goes down and comes back, once or many times, by the clock or by the count of MADs. */
static void add_bounce(struct maker *maker)
{
	Trial *trial = maker->trial;
	const struct netdisc_port *cable = pick_cable(trial);
	int times = g_rand_boolean(trial->random) ? 1 : draw(trial, 2, 9);
	bool by_count = draw(trial, 0, 3) == 0;
	const char *unit = by_count ? "" : "us";
	int moment = draw(trial, 1, by_count ? 400 : 12000);

	for (int i = 0; i < times; i++) {
		apply(trial, "after %d%s unplug " PORT, moment, unit, PORT_OF(cable));
		moment += by_count ? draw(trial, 1, 120) : draw_span_us(trial, 1000, 13);
		apply(trial, "after %d%s plug " PORT, moment, unit, PORT_OF(cable));
		moment += by_count ? draw(trial, 1, 120) : draw_span_us(trial, 1000, 12);
	}
	affect_cable(maker, cable, BLOCKS | LOSES | BOUNCES | CHANGES);
	trial->bounces = true;
}

static void add_loopback_plug(Trial *trial)
{
	const struct netdisc_port *port = pick_port(trial);

	if (netdisc_port_get_peer(port) ||
	    netdisc_node_get_type(netdisc_port_get_node(port)) != NETDISC_NODE_SWITCH)
		return;
	apply(trial, "plug " PORT " " PORT, PORT_OF(port), PORT_OF(port));
	trial->loopback = port;
}

/* A subnet manager that takes two switches for one may give them one LID. */
static void copy_lid(Trial *trial)
{
	const struct netdisc_port *ports[2];

	for (int i = 0; i < 2; i++)
		ports[i] = netdisc_node_get_port(
			netdisc_fabric_find_node(trial->fixture->served, trial->duplicates[i]), 0);
	if (ports[0] && ports[1])
		apply(trial, "lid " PORT " %d", PORT_OF(ports[1]), netdisc_port_get_lid(ports[0]));
}

static void add_extras(struct maker *maker, int switches)
{
	Trial *trial = maker->trial;

	if (draw(trial, 0, 8) == 0)
		apply(trial, "looping-routes off");
	if (draw(trial, 0, 8) == 0)
		apply(trial, "max-hops %d", switches + 3);
	if (draw(trial, 0, 4) == 0)
		add_loopback_plug(trial);
	if (trial->duplicates[0] && draw(trial, 0, 2) == 0)
		copy_lid(trial);
	if (trial->moves || draw(trial, 0, trial->duplicates[0] ? 4 : 3) > (trial->duplicates[0] ? 0 : 1))
		return;
	for (int cables = draw(trial, 0, 4) ? 1 : 2; cables > 0; cables--)
		add_bounce(maker);
}

Trial *trial_new(unsigned seed, enum trial_scope scope)
{
	Trial *trial = g_new0(Trial, 1);
	struct maker maker = { trial };

	trial->random = g_rand_new_with_seed(seed);

	int switches = draw(trial, 2, 16);
	g_autofree char *shape = seed % 5 ? g_strdup_printf("random:%d:%d:%u", switches, 3 * switches, seed)
					  : g_strdup(seed % 2 ? "fattree:8:2" : "fattree:6:3:3");
	int transit = draw(trial, 4, 40), queue = draw(trial, 2, 6);
	int jitter_us = draw(trial, 0, 500), loss_percent = draw(trial, 0, 4);

	trial->fixture = fixture_new(shape, NULL);
	trial->log = g_string_new(NULL);
	g_string_printf(trial->log, "seed %u: --sim %s --fault '", seed, shape);
	apply(trial, "seed %u; loss 0.0%d; jitter %dus; queue %d; transit %d", seed, loss_percent, jitter_us,
	      queue, transit);
	for (int i = 0; i < N_EFFECTS; i++)
		maker.spared[i] = netdisc_builder_new(trial->fixture->served);
	for (int faults = draw(trial, 0, 4); faults > 0; faults--)
		add_fault(&maker);
	if (seed % 3 == 1)
		add_duplicate(&maker);
	if (seed % 3 == 2)
		add_move(&maker);
	if (scope == TRIAL_FULL)
		add_extras(&maker, seed % 5 ? switches : 27);
	g_string_append_c(trial->log, '\'');

	Fabric **spared[N_EFFECTS] = { &trial->reachable, &trial->lossless, &trial->steady,
				       &trial->unchanged };
	for (int i = 0; i < N_EFFECTS; i++)
		*spared[i] = netdisc_builder_finish(maker.spared[i]);
	trial->before = netdisc_sim_dup_fabric(trial->fixture->sim);
	return trial;
}

void trial_free(Trial *trial)
{
	Fabric *fabrics[] = { trial->reachable, trial->lossless, trial->steady, trial->unchanged,
			      trial->before };

	for (size_t i = 0; i < G_N_ELEMENTS(fabrics); i++)
		netdisc_fabric_unref(fabrics[i]);
	g_string_free(trial->log, TRUE);
	fixture_free(trial->fixture);
	g_rand_free(trial->random);
	g_free(trial);
}
