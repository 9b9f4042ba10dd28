/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A fabric: nodes, ports and links, and for each of them whether it is known.
 *
 * A fabric is immutable and reference-counted, so any thread may read it. Its nodes, ports, problems and
 * strings last as long as it does. A getter of a detail that is not known returns -ENODATA or NULL.
 */
#pragma once

#include <madfsm/wire.h>
#include <netdisc/version.h>

MADFSM_BEGIN_DECLS

struct netdisc_fabric;
struct netdisc_node;
struct netdisc_port;

enum {
	NETDISC_MAX_NODES = 1 << 18, /* a subnet has 49,151 LIDs */
	NETDISC_MAX_PORTS = 1 << 22, /* of all nodes together */
	NETDISC_MAX_PROBLEMS = 1 << 22,
};

enum netdisc_node_type { NETDISC_NODE_CA = 1, NETDISC_NODE_SWITCH = 2, NETDISC_NODE_ROUTER = 3 };

/* A timeout, a limit or a cut leaves a port unknown, never down. */
enum netdisc_link { NETDISC_LINK_UNKNOWN, NETDISC_LINK_DOWN, NETDISC_LINK_LINKED };

/* Slowest first. Later releases add faster ones. */
enum netdisc_speed {
	NETDISC_SPEED_SDR = 1,
	NETDISC_SPEED_DDR,
	NETDISC_SPEED_QDR,
	NETDISC_SPEED_FDR10,
	NETDISC_SPEED_FDR,
	NETDISC_SPEED_EDR,
	NETDISC_SPEED_HDR,
	NETDISC_SPEED_NDR,
	NETDISC_SPEED_XDR,
};

/* "HDR", or NULL for a number that is no speed. */
const char *netdisc_speed_get_name(enum netdisc_speed speed);

/* One lane's nominal rate, such as 50000 for HDR, or 0 for a number that is no speed. */
unsigned netdisc_speed_get_lane_mbps(enum netdisc_speed speed);

/* ---- The fabric ---- */

/* Returns @fabric, which may be NULL, with one more reference. */
struct netdisc_fabric *netdisc_fabric_ref(const struct netdisc_fabric *fabric);
void netdisc_fabric_unref(struct netdisc_fabric *fabric);

/* Nodes are numbered from 0 in the order of their GUIDs. An index past the end gives NULL. */
size_t netdisc_fabric_count_nodes(const struct netdisc_fabric *fabric);
const struct netdisc_node *netdisc_fabric_get_node(const struct netdisc_fabric *fabric, size_t index);

size_t netdisc_fabric_count_links(const struct netdisc_fabric *fabric);

/* The port that a fabric was seen from. A part of a fabric need not contain it. */
struct netdisc_origin {
	uint64_t node_guid;
	uint64_t port_guid; /* 0 if not known */
	uint8_t port;       /* 0 for a switch, or if not known */
};

const struct netdisc_origin *netdisc_fabric_get_origin(const struct netdisc_fabric *fabric);

/* When it was captured, in microseconds since 1970. */
int64_t netdisc_fabric_get_time_us(const struct netdisc_fabric *fabric);

/* ---- Lookups, which return NULL if there is no match ---- */

const struct netdisc_node *netdisc_fabric_find_node(const struct netdisc_fabric *fabric, uint64_t guid);

/* A port GUID or LID of a switch gives its port 0. Pass NULL as @after, then each match for the next one. */
const struct netdisc_port *netdisc_fabric_find_port(const struct netdisc_fabric *fabric, uint64_t port_guid,
						    const struct netdisc_port *after);
const struct netdisc_port *netdisc_fabric_find_lid(const struct netdisc_fabric *fabric, uint16_t lid,
						   const struct netdisc_port *after);

/* Finds the nodes whose name or description is @name, or has the host name @name as in "gpu041 mlx5_2". */
const struct netdisc_node *netdisc_fabric_find_name(const struct netdisc_fabric *fabric, const char *name,
						    const struct netdisc_node *after);

/* ---- Nodes ---- */

size_t netdisc_node_get_index(const struct netdisc_node *node);
uint64_t netdisc_node_get_guid(const struct netdisc_node *node);
enum netdisc_node_type netdisc_node_get_type(const struct netdisc_node *node);

/* Returns "ca", "switch" or "router", as in a fabric's JSON, or NULL for a number that is not a type. */
const char *netdisc_node_type_get_name(enum netdisc_node_type type);

/* The name from a name map, else the description, else the GUID: never empty, and safe to print. */
const char *netdisc_node_get_name(const struct netdisc_node *node);

/* The node's own words, up to 64 bytes, terminated here. They are untrusted: see madfsm_text_clean(). */
const char *netdisc_node_get_description(const struct netdisc_node *node);

int netdisc_node_get_vendor_id(const struct netdisc_node *node);
int netdisc_node_get_device_id(const struct netdisc_node *node);
int netdisc_node_get_system_guid(const struct netdisc_node *node, uint64_t *ret);

/* Whether a switch's port 0 is an enhanced one: 1 or 0. */
int netdisc_node_get_enhanced_port0(const struct netdisc_node *node);

/*
 * Attributes as they were read, less what depends on the route taken: LocalPortNum and an adapter's PortGUID.
 */
const struct madfsm_node_info *netdisc_node_get_info(const struct netdisc_node *node);
const struct madfsm_switch_info *netdisc_node_get_switch_info(const struct netdisc_node *node);

/*
 * Ports are numbered from 1 to this count. A switch also has port 0, which is never linked. Others give NULL.
 */
unsigned netdisc_node_count_ports(const struct netdisc_node *node);
const struct netdisc_port *netdisc_node_get_port(const struct netdisc_node *node, unsigned number);

/* ---- Ports ---- */

const struct netdisc_node *netdisc_port_get_node(const struct netdisc_port *port);
unsigned netdisc_port_get_number(const struct netdisc_port *port);
enum netdisc_link netdisc_port_get_link(const struct netdisc_port *port);

/* The other end of a linked port, whose peer is this one. */
const struct netdisc_port *netdisc_port_get_peer(const struct netdisc_port *port);

/* All ports of a switch have the GUID, LID and LMC of its port 0. */
int netdisc_port_get_guid(const struct netdisc_port *port, uint64_t *ret);
int netdisc_port_get_lid(const struct netdisc_port *port);
int netdisc_port_get_lmc(const struct netdisc_port *port);

/* MADFSM_PORT_STATE_*. An unknown port may be known to be up, with only its far end unseen. */
int netdisc_port_get_state(const struct netdisc_port *port);

/* Returns MADFSM_PHYS_STATE_*, which tells a disabled port from one that is polling for a cable. */
int netdisc_port_get_physical_state(const struct netdisc_port *port);

/*
 * These give the static words of a fabric's JSON, such as "linked", "active" and "polling". They return NULL
 * for any other number, including the -ENODATA of the getters above.
 */
const char *netdisc_link_get_name(enum netdisc_link link);
const char *netdisc_port_state_get_name(int state);
const char *netdisc_physical_state_get_name(int state);

/*
 * These return the active lanes and the enum netdisc_speed. They give -ENODATA for a port that is down, and
 * for a code that this release does not know.
 */
int netdisc_port_get_width(const struct netdisc_port *port);
int netdisc_port_get_speed(const struct netdisc_port *port);

/* What a port supports, as a set: bit N stands for N lanes, or for enum netdisc_speed N. */
int netdisc_port_get_supported_widths(const struct netdisc_port *port);
int netdisc_port_get_supported_speeds(const struct netdisc_port *port);

/* Attributes as they were read, less LocalPortNum and the M_Key. */
const struct madfsm_port_info *netdisc_port_get_info(const struct netdisc_port *port);
const struct madfsm_mlnx_ext_port_info *netdisc_port_get_mlnx_info(const struct netdisc_port *port);

/* ---- Problems that a scan met ---- */

enum netdisc_problem_kind {
	NETDISC_PROBLEM_SILENT_PEER = 1, /* the port is up, but its far end did not answer */
	NETDISC_PROBLEM_NO_ANSWER,       /* the node did not answer for one attribute */
	NETDISC_PROBLEM_BAD_REPLY,       /* a refusal or nonsense; to NodeInfo, from the port's far end */
	NETDISC_PROBLEM_LOSSY_LINK,      /* the port's link loses SMPs, and was avoided if possible */
	NETDISC_PROBLEM_DUPLICATE_GUID,  /* the port leads to a second node with other_guid */
	NETDISC_PROBLEM_UNSTABLE,        /* the port or node kept changing during the scan */
	NETDISC_PROBLEM_TOO_FAR,         /* the port's far end is more than MADFSM_MAX_HOPS away */
	NETDISC_PROBLEM_TOO_LARGE,       /* the port's far end would exceed the limit of nodes or ports */
	NETDISC_PROBLEM_SA_INCOMPLETE,   /* the SA's tables lack or contradict something here */
	NETDISC_PROBLEM_LOOPBACK,        /* the port has a loopback plug: it answers as its own peer */
};

/* May gain members in `reserved`, so start from a zeroed one. */
struct netdisc_problem {
	enum netdisc_problem_kind kind;
	uint16_t attribute; /* what was asked, or 0 */
	uint8_t port;       /* 0 for the node as a whole */
	uint64_t guid;      /* of the node where it was met */
	uint64_t other_guid;
	struct madfsm_route route; /* of the request that met it */
	uint64_t reserved[2];
};

/* Problems are in the order of their GUIDs and ports. An index past the end gives NULL. */
size_t netdisc_fabric_count_problems(const struct netdisc_fabric *fabric);
const struct netdisc_problem *netdisc_fabric_get_problem(const struct netdisc_fabric *fabric, size_t index);

/*
 * Whether no problem hid anything. What a user left out on purpose, by a hop limit or a cut, is no problem.
 */
bool netdisc_fabric_is_complete(const struct netdisc_fabric *fabric);

/*
 * Whether a problem of the fabric says that the port has a loopback plug. Its link is then unknown, although
 * no cable can be there.
 */
bool netdisc_port_has_loopback(const struct netdisc_port *port);

/* "silent-peer", or NULL for a number that is no kind. Kinds are numbered from 1 without gaps. */
const char *netdisc_problem_kind_get_name(enum netdisc_problem_kind kind);

/*
 * One line, safe to print, that names the switch and port. If @earlier is not NULL, it adds what that fabric
 * had there. The caller releases it with free().
 */
char *netdisc_problem_describe(const struct netdisc_problem *problem, const struct netdisc_fabric *fabric,
			       const struct netdisc_fabric *earlier);

MADFSM_END_DECLS
