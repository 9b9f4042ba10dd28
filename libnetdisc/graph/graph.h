/* SPDX-License-Identifier: BSD-2-Clause */
/* How a fabric is held. Private to libnetdisc. */
#pragma once

#include <netdisc/builder.h>

#include <glib.h>

#include "field-table.h"

/* Each row gives an index such as PORT_LID_INDEX, a bit of `known` such as PORT_LID, and a member. */
#define FIELD_INDEX(name, ...) name##_INDEX,
#define FIELD_BIT(name, ...) name = 1 << name##_INDEX,
#define FIELD_MEMBER(name, c_type, member, ...) __typeof__(c_type) member;

enum { NODE_FIELDS(FIELD_INDEX) N_NODE_FIELDS };
enum { PORT_FIELDS(FIELD_INDEX) N_PORT_FIELDS };
enum { NODE_FIELDS(FIELD_BIT) PORT_FIELDS(FIELD_BIT) };
_Static_assert(N_NODE_FIELDS < 32 && N_PORT_FIELDS < 32, "each field needs a bit of `known`");

/* In a port and in a node, a member whose bit of `known` is clear is zero. */
struct netdisc_port {
	struct netdisc_node *node;
	struct netdisc_port *peer;
	PORT_FIELDS(FIELD_MEMBER)
	uint8_t number;
	uint8_t link; /* enum netdisc_link */
	uint32_t known;
};

struct netdisc_node {
	uint64_t guid;
	char *name; /* the description itself if that is safe to print; else an owned safe copy, or the GUID
		     */
	char *mapped_name;                   /* owned, or NULL */
	const struct netdisc_fabric *fabric; /* NULL while a builder holds the node */
	uint32_t index, known;
	uint8_t type, n_ports;
	struct __attribute__((packed)) { /* the order of the rows would otherwise cost padding */
		NODE_FIELDS(FIELD_MEMBER)
	};
	struct netdisc_port ports[]; /* port 0 first, for a switch */
};

struct netdisc_fabric {
	gatomicrefcount references;
	GPtrArray *nodes; /* in order of GUID */
	GArray *problems;
	size_t n_links;
	bool has_origin;
	struct netdisc_origin origin;
	int64_t time_us; /* negative if not known */

	/* Each of these is made at its first use. */
	struct lookups *lookups;
	struct short_names *short_names;
	struct hosts *hosts;
};

static inline bool node_is_switch(const struct netdisc_node *node)
{
	return node->type == NETDISC_NODE_SWITCH;
}

/* The length of node->ports. */
static inline unsigned node_count_slots(const struct netdisc_node *node)
{
	return node->n_ports + node_is_switch(node);
}

/* The port that holds this one's GUID, LID, LMC and capabilities. */
static inline const struct netdisc_port *port_get_base(const struct netdisc_port *port)
{
	return node_is_switch(port->node) ? port->node->ports : port;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */

/* This includes port 0 of a switch. */
#define FOR_EACH_PORT(port, node)                                                                            \
	for (__typeof__(&(node)->ports[0]) port = (node)->ports;                                             \
	     (port) < (node)->ports + node_count_slots(node); (port)++)

#define FOR_EACH_NODE(node, fabric)                                                                          \
	for (const struct netdisc_node *node = netdisc_fabric_get_node(fabric, 0); (node) != NULL;           \
	     (node) = netdisc_fabric_get_node(fabric, (size_t)(node)->index + 1))

/* NOLINTEND(bugprone-macro-parentheses) */

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For sorting an array of uint64_t. */
static inline int compare_uint64(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Reserved members must be zero, or a caller would break once a later release gave them a meaning. */
#define RESERVED_IS_ZERO(object)                                                                             \
	(!memcmp((object)->reserved, &(__typeof__((object)->reserved)){ 0 }, sizeof(object)->reserved))

/* For a GHashTable keyed by a uint64_t. g_int64_hash() would ignore a GUID's upper half. */
static inline guint guid_hash(const void *guid)
{
	return (guint)(*(const uint64_t *)guid * 0x9e3779b97f4a7c15U >> 32);
}

typedef struct netdisc_fabric Fabric;
typedef struct netdisc_builder Builder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fabric, netdisc_fabric_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, netdisc_builder_free)

/* Adds a node with all of @from's details and down ports. Its linked ports are left unknown. */
int builder_copy_node(struct netdisc_builder *builder, const struct netdisc_node *from,
		      struct netdisc_node **ret);

/* Replaces all details of @port, but not its link. */
void port_copy_details(struct netdisc_port *port, const struct netdisc_port *from);

/* These read the active rate from the port's attributes, and give 0 for a code that they do not know. */
unsigned port_decode_width(const struct netdisc_port *port);
enum netdisc_speed port_decode_speed(const struct netdisc_port *port);

/* Sets the three fields of the active speed. 0 clears them. */
void port_info_encode_speed(struct madfsm_port_info *info, enum netdisc_speed speed);

/* Whether the port's state is known, and is not Active. */
static inline bool port_is_inactive(const struct netdisc_port *port)
{
	return port->state && port->state != MADFSM_PORT_STATE_ACTIVE;
}

/* The node's first port that has a peer, or NULL. */
static inline const struct netdisc_port *node_find_linked_port(const struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node)
		if (port->peer)
			return port;
	return NULL;
}

/* Whether the node calls itself the processor inside a switch, which is no host and has no cable. */
static inline bool node_is_aggregation_node(const struct netdisc_node *node)
{
	return !node_is_switch(node) && strstr(node->description, "Aggregation Node");
}

/* The order in which a fabric holds its problems. Routes do not count. */
int problem_compare(const struct netdisc_problem *a, const struct netdisc_problem *b);

/* The first problem at this port, or NULL. */
const struct netdisc_problem *fabric_find_problem(const struct netdisc_fabric *fabric, uint64_t guid,
						  uint8_t port);

/* Whether @fabric has a problem that differs from this one at most in its route. */
bool fabric_has_problem(const struct netdisc_fabric *fabric, const struct netdisc_problem *problem);

/* The port at which a problem was met, or NULL. For a whole node, its first. */
const struct netdisc_port *problem_get_port(const struct netdisc_problem *problem,
					    const struct netdisc_fabric *fabric);

struct netdisc_node *node_new(uint64_t guid, enum netdisc_node_type type, unsigned n_ports);
void node_update_name(struct netdisc_node *node);
void node_release_name(struct netdisc_node *node);
void node_free(struct netdisc_node *node);
void lookups_free(struct lookups *lookups);
void short_names_free(struct short_names *names);
void hosts_free(struct hosts *hosts);
