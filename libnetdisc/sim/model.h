/* SPDX-License-Identifier: BSD-2-Clause */
/* The simulator's own model of the fabric. Unlike a netdisc_fabric, it can change. */
#pragma once

#include "firmware.h"

#include <netdisc/sim.h>

#include <errno.h>
#include <glib.h>

enum {
	MELLANOX = 0x2c9,
	DEFAULT_P_KEY = 0xffff,
	FULL_MEMBER = 0x8000,
	SUBNET_TIMEOUT = 18,
	CLOCK_START_US = G_USEC_PER_SEC,
};

#define LINK_LOCAL_PREFIX 0xfe80000000000000U

enum sim_role { ROLE_NONE, ROLE_STANDBY, ROLE_MASTER };

struct sim_rate {
	uint8_t lanes, speed; /* 0 if not known */
};

/* The state that a port keeps when netdisc_sim_set_fabric() replaces the fabric. */
struct port_faults {
	struct sim_count *counters;        /* NULL while all are 0 */
	struct madfsm_p_key_table *p_keys; /* NULL for the default partition alone */
	float loss;
	uint8_t role;
	uint8_t path_sl; /* the SL of all paths to this port, if it has one */
	uint16_t fec_mode;
	bool has_path_sl, has_fec_mode;
	bool hung, removed, no_qp0;
	bool manager_is_frozen;
	bool in_service; /* as the SA's subscribers were last told */
};

struct sim_port {
	struct sim_node *node;
	struct sim_port *peer;      /* the port itself, if it has a loopback plug */
	struct sim_port *last_peer; /* before its cable was pulled */
	struct port_faults faults;
	uint16_t lid; /* on a switch, only port 0 has this and the LMC */
	uint8_t number, lmc, state, physical_state;
	struct sim_rate rate, best;
	bool changed;        /* so that the fabric's raw PortInfo is out of date */
	bool awaits_manager; /* in Initialize, until the manager next activates links */
};

struct node_faults {
	uint64_t guid_shift; /* is added to the node's and its ports' GUIDs in every answer */
	int64_t slow_us, busy_until_us;
	GByteArray *stale_table; /* by LID, or NULL while the manager can write the switch's table */
	GArray *wrong_entries;   /* NULL for none */
	int64_t last_trap_us;
	unsigned like_traps; /* of changed links, since the switch was last quiet */
	bool dead, mute;
};

struct sim_node {
	const struct netdisc_node *source;
	struct sim_port *ports; /* by number; only a switch uses the first */
	char *description;      /* NULL for the source's */
	struct node_faults faults;
	struct sim_firmware firmware;
	uint8_t n_ports;
	bool is_switch;
	bool has_link_news; /* so that it sends trap 128 when the present change is complete */
};

/* Identifies a port by its node's GUID, which stays valid when the fabric is replaced. */
struct sim_place {
	uint64_t guid;
	uint8_t port;
};

/* The switches that one port can reach by directed routes. They are cached until the fabric changes. */
struct sim_tree {
	const struct sim_port *root;
	uint64_t version;
	struct sim_port **arrivals; /* by the index of a switch */
};

enum sim_engine { ENGINE_UPDN, ENGINE_MINHOP };

/* All but the engine is made when a table is first needed, so a scan by directed routes pays nothing. */
struct sim_routing {
	enum sim_engine engine;
	uint64_t version; /* of the simulator, when the graph was made */
	struct switch_graph *graph;
	GPtrArray *distances; /* for each switch of the graph: NULL, or all switches' distances from it */
	size_t n_bytes;       /* of those distances */
	struct netdisc_tables *given; /* by netdisc_sim_set_tables(), until the manager reroutes */
};

struct sim_subnet {
	struct sim_place manager;
	bool has_manager, needs_grh, m_key_per_port;
	bool changed;         /* so that the fabric's raw PortInfos are out of date */
	bool manager_is_down; /* killed or frozen. The ports still have its LID */
	int64_t activation_us, activation_due_us;
	uint8_t sm_sl;
	uint64_t prefix, m_key, sm_key;
};

struct sim_sa {
	uint64_t busy, redirects;
	bool cuts_tables, silent;
	GArray *services, *subscriptions;
	uint32_t last_report; /* its transaction ID */
	double trap_loss;
	bool report_is_taken; /* by some other program, on every port */
	struct sim_tree seen;
};

struct sim_timing {
	int64_t host_us, hop_us, service_us, jitter_us;
	uint64_t queue, transit;
	double loss, duplicate;
};

struct netdisc_sim {
	grefcount references;
	struct netdisc_fabric *fabric;
	struct sim_node *nodes; /* in the fabric's order */
	size_t n_nodes;
	uint64_t version; /* rises with each change */

	struct sim_port **by_lid;
	uint64_t lids_version;
	uint16_t top_lid;
	struct sim_routing routing;
	uint8_t max_hops;    /* longer directed routes are dropped */
	bool looping_routes; /* whether a directed route may pass through a switch twice */

	struct sim_subnet subnet;
	struct sim_sa sa;
	bool wide_errors;
	bool withholds_speeds; /* whether PortInfo has extended speeds only if its modifier asks for them */

	struct sim_timing timing;
	GRand *chance;
	int64_t now_us, real_offset_us;
	bool real_time;
	GSequence *messages;
	GQueue delayed;
	uint64_t activity, in_transit, sends_to_failure;

	GPtrArray *locals;
	uint32_t last_agent;
	GByteArray *reply;
	netdisc_sim_filter_fn filter;
	void *filter_data;
	uint64_t counters[NETDISC_SIM_TIME_US];
};

/* This includes port 0 of a switch. */
#define FOR_EACH_PORT(port, node)                                                                            \
	for (struct sim_port * (port) = (node)->ports + !(node)->is_switch;                                  \
	     (port) <= (node)->ports + (node)->n_ports; (port)++)

/* The port, and the other end of its cable if it has one. */
#define FOR_EACH_END(end, port)                                                                              \
	for (struct sim_port * (end) = (port); end; (end) = (end) == (port) ? port_get_far_end(end) : NULL)

#define FOR_EACH_NODE(node, sim)                                                                             \
	for (struct sim_node * (node) = (sim)->nodes; (node) != (sim)->nodes + (sim)->n_nodes; (node)++)

static inline unsigned known_or(int detail, unsigned otherwise)
{
	return detail < 0 ? otherwise : (unsigned)detail;
}

static inline uint64_t node_get_guid(const struct sim_node *node)
{
	return netdisc_node_get_guid(node->source);
}

static inline const struct netdisc_port *port_get_source(const struct sim_port *port)
{
	return netdisc_node_get_port(port->node->source, port->number);
}

/* The port that holds this one's GUID, LID and capabilities. */
static inline struct sim_port *port_get_base(const struct sim_port *port)
{
	return &port->node->ports[port->node->is_switch ? 0 : port->number];
}

static inline struct sim_place port_get_place(const struct sim_port *port)
{
	return (struct sim_place){ node_get_guid(port->node), port->number };
}

static inline bool port_is_up(const struct sim_port *port)
{
	return port->state != MADFSM_PORT_STATE_DOWN;
}

/* The other end of the port's cable. A loopback plug has none. */
static inline struct sim_port *port_get_far_end(const struct sim_port *port)
{
	return port->peer == port ? NULL : port->peer;
}

/* Whether the port's cable joins two living nodes, so that an SMP can cross it by directed route. */
static inline bool port_leads_on(const struct sim_port *port)
{
	return port_get_far_end(port) && !port->node->faults.dead && !port->peer->node->faults.dead;
}

/* Whether a packet that is routed by LID can cross it too. */
static inline bool port_carries(const struct sim_port *port)
{
	return port_leads_on(port) && port->state == MADFSM_PORT_STATE_ACTIVE &&
	       port->peer->state == MADFSM_PORT_STATE_ACTIVE;
}

/* Whether the port exists, and its device has not been removed. */
static inline bool port_is_present(const struct sim_port *port)
{
	return port && !port->faults.removed;
}

static inline bool sim_happens(struct netdisc_sim *sim, double share)
{
	return share > 0 && g_rand_double(sim->chance) < share;
}

/* lookup.c. These return NULL if there is no match, and what they find lasts until the fabric is replaced. */
struct sim_node *sim_find_node(const struct netdisc_sim *sim, uint64_t guid);
struct sim_port *sim_find_port(const struct netdisc_sim *sim, struct sim_place place);
struct sim_port *sim_get_default_port(const struct netdisc_sim *sim);
struct sim_port *sim_node_get_first_port(const struct sim_node *node);
struct sim_port *sim_get_manager(const struct netdisc_sim *sim);
uint16_t sim_get_sm_lid(const struct netdisc_sim *sim);

/* local-ports.c: finds the port that netdisc_sim_open() opens, or fails as that does. */
int sim_choose_port(const struct netdisc_sim *sim, uint64_t guid, unsigned port, const struct sim_port **ret,
		    struct madfsm_error *error);

/* A host's adapters are the devices sim0, sim1 and so on, in the order of their GUIDs. */
unsigned sim_node_get_device_number(const struct netdisc_sim *sim, const struct sim_node *node);

/* Says that the device with @guid has been removed, and returns -ENODEV. */
int sim_refuse_removed(uint64_t guid, struct madfsm_error *error);

/* model.c */
void sim_node_heal(struct sim_node *node);

/* route.c */
struct sim_port *sim_find_lid(struct netdisc_sim *sim, uint16_t lid);
uint16_t sim_get_top_lid(struct netdisc_sim *sim);
void sim_tree_update(struct netdisc_sim *sim, struct sim_tree *tree, const struct sim_port *root);

/*
 * Returns the port by which the path from the root enters the node of @port, or NULL if there is no path.
 * @port must be a base port.
 */
struct sim_port *sim_tree_reach(const struct sim_tree *tree, const struct sim_port *port);

/* attributes.c */
uint64_t sim_port_get_guid(const struct sim_port *port);
uint64_t sim_port_get_m_key(const struct netdisc_sim *sim, const struct sim_port *port);
struct madfsm_node_description sim_node_get_description(const struct sim_node *node);
struct madfsm_node_info sim_port_get_node_info(const struct sim_port *arrival);
struct madfsm_switch_info sim_node_get_switch_info(struct netdisc_sim *sim, const struct sim_node *node);
struct madfsm_port_info sim_port_get_info(const struct netdisc_sim *sim, const struct sim_port *port);
struct madfsm_mlnx_ext_port_info sim_port_get_mlnx_info(const struct sim_port *port);
struct madfsm_sm_info sim_port_get_sm_info(const struct netdisc_sim *sim, const struct sim_port *port);
struct madfsm_guid_info sim_port_get_guid_info(const struct sim_port *port);
struct madfsm_p_key_table sim_port_get_p_keys(const struct sim_port *port);
struct madfsm_sl_to_vl_mapping_table sim_get_sl_to_vl(void);

/* The port's entry for the partition of @p_key, or 0. */
uint16_t sim_port_find_p_key(const struct sim_port *port, uint16_t p_key);

/* tables.c */
struct madfsm_linear_forwarding_table sim_node_get_lft(struct netdisc_sim *sim, const struct sim_node *node,
						       unsigned block);

/* perf.c. A counter is known by its field, which sim_find_counter() gives for a name, or else NULL. */
struct madfsm_field;
const struct madfsm_field *sim_find_counter(const char *name);
uint64_t sim_port_get_count(const struct sim_port *port, const struct madfsm_field *counter);
void sim_port_set_count(struct sim_port *port, const struct madfsm_field *counter, uint64_t value);
bool sim_node_has_fec(const struct sim_node *node);
void sim_port_count_link_down(struct sim_port *port);

/* language.c: makes the delayed changes that are due. */
void sim_apply_delayed(struct netdisc_sim *sim);

/* When the next change is due whose traps a subscriber may be waiting for, or MADFSM_NEVER. */
int64_t sim_get_next_change_us(const struct netdisc_sim *sim);
