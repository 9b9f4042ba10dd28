/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Judges a fabric's forwarding tables: whether each port reaches every other one, whether the paths can
 * deadlock, and how they load the links. The result, a struct netdisc_routing, is called the verdict here. It
 * is immutable, so any thread may read it.
 *
 * The verdict covers the active ports of adapters and routers that have a LID, except those of aggregation
 * nodes. A pair is two such ports that are joined by cables and switches, and each direction counts as a pair
 * of its own. A pair has one path for each LID of its destination.
 */
#pragma once

#include <netdisc/check.h>
#include <netdisc/tables.h>

MADFSM_BEGIN_DECLS

struct netdisc_routing;
struct netdisc_structure;

enum netdisc_routing_flags {
	/* Count switches and aggregation nodes too. Healthy fabrics may lack routes between spines. */
	NETDISC_ROUTING_ALL_LIDS = 1 << 0,
};

/* What the `progress` callback reports on. Later releases may add steps. */
enum netdisc_routing_step {
	NETDISC_ROUTING_STEP_FOLLOWING,      /* following the paths to each destination */
	NETDISC_ROUTING_STEP_READING_TABLES, /* only in a query: reading the forwarding tables */
	NETDISC_ROUTING_STEP_READING_LANES,  /* only in a query: reading SLs and SLtoVL tables */
};

/* Members left zero take their defaults. */
struct netdisc_routing_options {
	unsigned flags;
	const struct netdisc_structure *structure; /* that of the fabric; default: it is inferred anew */

	/*
	 * This is called many times a second with `data`. If it returns false, the work ends with -ECANCELED.
	 */
	bool (*progress)(enum netdisc_routing_step step, size_t done, size_t total, void *data);
	void *data;
	uint64_t reserved[4];
};

/*
 * Judges all pairs. The time that this takes is proportional to switches times LIDs. The verdict holds
 * references to @fabric and @tables, and the caller frees it. @options may be NULL. Fails with -ECANCELED,
 * and with -EINVAL for an unknown flag or if `reserved` is not zero.
 *
 * A cycle of links that wait for each other is a credit loop only if it stays on the same virtual lanes. The
 * tables do not tell that, so here such a cycle stays unchecked unless its links have only one lane.
 */
int netdisc_routing_new(const struct netdisc_fabric *fabric, const struct netdisc_tables *tables,
			const struct netdisc_routing_options *options, struct netdisc_routing **ret);
void netdisc_routing_free(struct netdisc_routing *routing);

/* May gain members at its end. */
struct netdisc_routing_summary {
	uint64_t pairs;
	uint64_t unreachable_pairs; /* pairs with a path that ends on the way, or loops */
	uint64_t unknown_pairs;     /* other pairs with a path that meets an unknown entry or port */
	size_t credit_loops;
	size_t unchecked_cycles; /* cycles whose virtual lanes are not known */
	size_t harmless_cycles;  /* cycles that the virtual lanes break */
};

/* Returns the totals, which belong to the verdict. */
const struct netdisc_routing_summary *netdisc_routing_get_summary(const struct netdisc_routing *routing);

/*
 * Adds findings of the kinds no-route, forwarding-loop, credit-loop, uneven-load and unchecked. @findings
 * must be about the verdict's fabric.
 */
void netdisc_check_routing(struct netdisc_findings *findings, const struct netdisc_routing *routing);

/*
 * Returns a few lines with the summary, the number of paths of each length, and the load on each tier. Each
 * line ends in a newline, and is safe to print. The text is empty if there is no pair, or if the tables kept
 * changing during a query. The caller releases the text with free().
 */
char *netdisc_routing_describe(const struct netdisc_routing *routing);

/*
 * Returns the facts of netdisc_routing_describe() and the cycles, as a JSON object on one line. The caller
 * releases it with free().
 */
char *netdisc_routing_to_json(const struct netdisc_routing *routing);

/*
 * Whether the node is a switch of a model that offers adaptive routing. netdisc cannot see whether that is
 * turned on. If it is, the forwarding table shows only one of several paths.
 */
bool netdisc_node_may_route_adaptively(const struct netdisc_node *node);

MADFSM_END_DECLS
