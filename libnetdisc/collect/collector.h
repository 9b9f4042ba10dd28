/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks a table of attributes of a list of ports. Whatever is collected from a known fabric, such as counters
 * or the managers' states, is such a table and its decoders.
 *
 * Many agents are asked at once, and each gets one request at a time, in the order of the table. A question
 * can therefore depend on the answers before it. An agent that gives no answer, or cannot be addressed, is
 * asked nothing further, since each question would cost a timeout. A refusal only skips that row's decoder.
 */
#pragma once

#include <madfsm/group.h>
#include <madfsm/layout.h>
#include <netdisc/fabric.h>

#include <glib.h>

/* The management agent that is being asked: a switch's, or that of one port of an adapter or router. */
struct agent {
	const struct netdisc_port *port; /* as in the caller's list; any port stands for its switch */
	unsigned position;               /* of the port in that list */
	unsigned item;                   /* the port number or block that a repeated question is about */
	void *state;                     /* the plan's state_size bytes, zeroed for each agent */
	void *data;                      /* the caller's */
};

/* One attribute. A table of them ends with a row of zeros. */
struct question {
	uint8_t mgmt_class; /* MADFSM_CLASS_SMP_DIRECTED goes by directed route, any other by LID */
	const struct madfsm_layout *(*layout)(void);
	void (*decode)(const struct agent *agent, const void *attribute);
	bool (*applies)(const struct agent *agent); /* NULL if it is always asked */
	uint32_t modifier;
};

struct collect_plan {
	const char *subject; /* for messages, such as "the counters" */
	size_t state_size;
	const struct question *first; /* asked once of each agent; may be NULL */

	/*
	 * Asked next for each item, which is a port or a block; may be NULL. The item goes into the
	 * attribute's PortSelect if it has one, and otherwise into the modifier.
	 */
	const struct question *repeated;

	/* The agent's first item that is not below @from, or -1 if none is left. */
	int (*find_item)(const struct agent *agent, unsigned from);

	/* Called when each repeated question about the item has been answered or refused. May be NULL. */
	void (*finish_item)(const struct agent *agent);

	/*
	 * Called when an agent ignores a GMP that went on SL 0 for lack of a path from the SA. May be NULL.
	 */
	void (*note_missing_path)(const struct agent *agent);

	unsigned timeout_ms; /* for each request; 0 for the engine's */
	bool takes_detours;  /* for a second try: directed routes avoid the links that they otherwise take */

	/*
	 * For a class that a whole fabric may ignore, the number of ports at the head of the list that are
	 * scouts. The others are asked once a scout has answered or refused, and never if none does. 0 asks
	 * all at once.
	 */
	unsigned n_scouts;

	/*
	 * If not 0, a shorter timeout for the scouts. A scout that misses it is asked again if another one
	 * answers.
	 */
	unsigned scout_timeout_ms;
};

/*
 * Collects from @ports, which belong to @fabric, and holds a reference to both until @callback has returned.
 * Directed routes start at the fabric's origin. GMPs go on the SL of the SA's path, or else on SL 0.
 *
 * The work is one request group, which *@ret can cancel. The group fails if the local port cannot send a
 * request, and with -EHOSTUNREACH if the plan needs LIDs and no subnet manager has configured that port.
 * Starting fails as madfsm_group_start() does.
 */
int collect_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric, GPtrArray *ports,
		  const struct collect_plan *plan, madfsm_group_fn callback, void *data,
		  struct madfsm_group **ret);
