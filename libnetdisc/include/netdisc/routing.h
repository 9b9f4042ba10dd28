/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The verdict on a fabric's forwarding tables: whether each port reaches each other one, whether the paths
 * can deadlock, and how they load the links.
 *
 * The ports that count are the active ones of adapters and routers that have a LID, less the aggregation
 * nodes inside switches. A pair is two of them that cables and switches join, in either order. A pair has a
 * path for each LID of its destination. A verdict is immutable, so any thread may read it.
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

enum netdisc_routing_step {
	NETDISC_ROUTING_STEP_FOLLOWING,      /* the paths to each destination */
	NETDISC_ROUTING_STEP_READING_TABLES, /* this and the next only in <netdisc/routing-query.h> */
	NETDISC_ROUTING_STEP_READING_LANES,
};

/* Members left zero take their defaults. */
struct netdisc_routing_options {
	unsigned flags;
	const struct netdisc_structure *structure; /* of the fabric; default: it is inferred */

	/* Called many times a second. Returning false ends the work with -ECANCELED. */
	bool (*progress)(enum netdisc_routing_step step, size_t done, size_t total, void *data);
	void *data;
	uint64_t reserved[4];
};

/*
 * Judges all pairs, in a time that follows switches times LIDs. The verdict holds references to @fabric and
 * @tables, and the caller frees it. @options may be NULL. Fails with -ECANCELED, and with -EINVAL for an
 * unknown flag or if `reserved` is not zero.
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
	uint64_t unreachable_pairs; /* one of whose paths ends on the way, or loops */
	uint64_t unknown_pairs;     /* any other with a path that meets an unknown entry or port */
	size_t credit_loops;
	size_t unchecked_cycles;
	size_t harmless_cycles; /* which the virtual lanes break */
};

/* It lasts as long as the verdict. */
const struct netdisc_routing_summary *netdisc_routing_get_summary(const struct netdisc_routing *routing);

/*
 * Adds no-route, forwarding-loop, credit-loop and uneven-load, and what could not be judged. @findings must
 * be about the verdict's fabric.
 */
void netdisc_check_routing(struct netdisc_findings *findings, const struct netdisc_routing *routing);

/*
 * A few lines with the summary, the paths by their hops and the load on each tier. Each ends in a newline,
 * and is safe to print. The caller releases the text with free().
 */
char *netdisc_routing_describe(const struct netdisc_routing *routing);

/* The same and the cycles, as an object on one line. The caller releases it with free(). */
char *netdisc_routing_to_json(const struct netdisc_routing *routing);

/*
 * Whether the node is a switch of a model that offers adaptive routing. If that is on, which netdisc cannot
 * see, its table shows one of several paths.
 */
bool netdisc_node_may_route_adaptively(const struct netdisc_node *node);

MADFSM_END_DECLS
