/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * How a structure is held. The inference fills it in this order: switches.c, tiers.c, siblings.c, kinds.c,
 * tree.c and units.c. Each other file reads it, for one kind of warning or for the summary.
 */
#pragma once

#include "../findings.h"
#include "../lists.h"
#include "../vote.h"

#include <netdisc/host.h>
#include <netdisc/structure.h>

enum { MAX_TIERS = 5 };

/* All cables from one switch to another. */
struct trunk {
	struct switch_node *to;
	unsigned n_cables;
};

struct switch_node {
	const struct netdisc_node *node;
	struct trunk *trunks; /* in the order of the switches at their far ends */
	unsigned n_trunks;
	unsigned n_cables;     /* to other switches */
	unsigned n_loops;      /* cables between two of its own ports */
	unsigned n_host_links; /* to adapters and routers, but not to its aggregation node */
	unsigned n_nameless;   /* those of them whose adapter belongs to no host */
	unsigned n_unknown;    /* ports that may have any of these */

	unsigned tier;
	/* An annex is a switch with hosts that hangs on a leaf or a core instead of on spines. */
	bool is_annex;
	/* Another switch has the same switches above it, or two others have those and a few more. */
	bool is_regular;
	unsigned group, unit, rail;
};

struct host_link {
	const struct netdisc_port *port; /* the adapter's */
	struct switch_node *leaf;        /* NULL if the cable goes straight to another adapter */
	const char *device;              /* "mlx5_2", the rest of the description */
};

/* The hashes are equal for hosts that are alike in that respect. */
struct host_node {
	const struct netdisc_host *host;
	struct host_link *links; /* in the order of their devices */
	unsigned n_links;
	unsigned unit;
	uint64_t family;    /* of the name without its numbers, or NO_FAMILY */
	uint64_t kind;      /* of the family and the adapters' model */
	uint64_t numbering; /* of the devices' names; 0 if these do not tell the adapters apart */
	uint64_t layout;    /* of the switch of each device */
};

/* Where most hosts have names that resemble no other, they all count as this one family. */
enum { NO_FAMILY = 1 };

struct netdisc_structure {
	struct netdisc_fabric *fabric;
	struct switch_node *switches, **by_node; /* by_node is indexed by a node's index */
	struct trunk *trunks;
	struct host_node *hosts; /* indexed by a host's index */
	struct host_link *host_links;
	unsigned n_switches, n_hosts;
	unsigned n_tiers, n_groups, n_units;
};

typedef struct netdisc_structure Structure;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_IN(item, array, length)                                                                     \
	for (__typeof__((array)[0]) *item = (array), *item##_end = (length) ? item + (length) : item;        \
	     item != item##_end; item++)
#define FOR_EACH_SWITCH(sw, structure) FOR_EACH_IN(sw, (structure)->switches, (structure)->n_switches)
#define FOR_EACH_HOST(host, structure) FOR_EACH_IN(host, (structure)->hosts, (structure)->n_hosts)
#define FOR_EACH_TRUNK(trunk, sw) FOR_EACH_IN(trunk, (sw)->trunks, (sw)->n_trunks)
#define FOR_EACH_HOST_LINK(link, host) FOR_EACH_IN(link, (host)->links, (host)->n_links)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash + value + 1) * 0x9e3779b97f4a7c15U;
	return hash ^ hash >> 29;
}

/* Appends "all 7 hosts" or "6 of the 7 hosts". */
static inline void share_append(GString *text, unsigned n_part, unsigned n_all, const char *things)
{
	if (n_part == n_all)
		g_string_append_printf(text, "%s %u %s", n_all == 2 ? "the" : "all", n_all, things);
	else
		g_string_append_printf(text, "%u of the %u %s", n_part, n_all, things);
}

/* The switch at the far end of @port, or NULL. */
static inline struct switch_node *switch_behind(const Structure *structure, const struct netdisc_port *port)
{
	return port->peer ? structure->by_node[port->peer->node->index] : NULL;
}

/* An annex has uplinks only to switches without hosts, such as cores and a director's line boards. */
static inline bool switch_is_above(const struct switch_node *upper, const struct switch_node *lower)
{
	if (lower->is_annex)
		return !upper->is_annex && !upper->n_host_links;
	return upper->tier == lower->tier + 1;
}

/*
 * Two switches are "askew" if cables between them have no place in a tree, because they are not in adjacent
 * tiers. That includes a switch and itself.
 */
static inline bool switches_are_askew(const struct switch_node *a, const struct switch_node *b)
{
	return !a->is_annex && !b->is_annex && !switch_is_above(a, b) && !switch_is_above(b, a);
}

/* ---- switches.c ---- */

void structure_list_switches(Structure *structure);
unsigned switch_count_cables_to(const struct switch_node *from, const struct switch_node *to);
bool switches_share_chassis(const struct switch_node *a, const struct switch_node *b);

/* Whether a switch's port has a cable to an adapter or a router. */
bool port_is_host_link(const struct netdisc_port *port);

/* Equal for nodes of one model, as far as the fabric tells. */
uint64_t node_hash_model(const struct netdisc_node *node);

/* ---- tiers.c, siblings.c, tree.c, kinds.c and units.c ---- */

void structure_find_tiers(Structure *structure);
void structure_find_siblings(Structure *structure);
void structure_confirm_tree(Structure *structure);
void structure_list_hosts(Structure *structure);
void structure_find_units(Structure *structure);

/* Equal for names that differ only in their numbers, such as "gpu7" and "gpu041". */
uint64_t name_hash_family(const char *name);

/* Equal for links of the same device and port number. */
uint64_t host_link_hash_device(const struct host_link *link);

/* Appends @before and "mlx5_2", or "mlx4_0 port 2". */
void device_append(GString *text, const char *before, const struct host_link *link);

/* The host of the adapter that has @port, or NULL. */
const struct host_node *structure_get_host(const Structure *structure, const struct netdisc_port *port);

/* ---- The warnings ---- */

void warn_of_few_uplinks(Findings *findings, const Structure *structure);
void warn_of_odd_links(Findings *findings, const Structure *structure);
void warn_of_missing_adapters(Findings *findings, const Structure *structure);
void warn_of_wrong_rails(Findings *findings, const Structure *structure);
void warn_of_slow_links(Findings *findings, const Structure *structure);
void warn_of_no_descriptions(Findings *findings, const Structure *structure);
