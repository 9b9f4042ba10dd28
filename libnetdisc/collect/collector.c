/* SPDX-License-Identifier: BSD-2-Clause */
/* Takes each agent through the questions of a plan. */
#include "collector.h"

#include "../graph/bfs.h"
#include "../graph/graph.h"
#include "local-error.h"
#include "service-levels.h"

#include <errno.h>

/*
 * The engine's window sets the pace. This number only bounds the memory, and how many silent agents are
 * waited for at once.
 */
enum { MOST_AGENTS_AT_ONCE = 512 };

enum slot_state {
	SLOT_ASKING,
	SLOT_SCOUTING, /* asking, with the scouts' timeout */
	SLOT_PARKED,   /* its scout let that time pass, and is asked again if another one answers */
	SLOT_IDLE,     /* it has found no agent left to ask */
};

/* Works through one agent after another, and has one request outstanding. */
struct slot {
	struct collector *collector;
	struct agent agent;
	struct madfsm_address address;   /* its LID is 0 if the agent cannot be addressed by one */
	const struct question *question; /* the row that is being asked */
	bool is_repeating;               /* whether that is a row of plan->repeated */
	enum slot_state state;
	const struct madfsm_field *port_select;
};

struct collector {
	struct madfsm_group *group;
	const struct collect_plan *plan;
	struct netdisc_fabric *fabric;
	struct netdisc_bfs *bfs; /* NULL if the plan needs no route, or the fabric has no origin */
	struct service_levels levels;
	GPtrArray *ports;
	unsigned next_position;
	bool is_scouting; /* whether the plan has scouts, and none of them has answered yet */
	madfsm_group_fn callback;
	void *data;
	unsigned n_slots;
	struct slot slots[];
};

static const struct question no_questions[] = { { 0 } };

static bool is_directed(const struct question *question)
{
	return question->mgmt_class == MADFSM_CLASS_SMP_DIRECTED;
}

static bool is_lid_routed(const struct question *question)
{
	return !is_directed(question);
}

static bool is_gmp(const struct question *question)
{
	return is_lid_routed(question) && question->mgmt_class != MADFSM_CLASS_SMP;
}

static bool has_question(const struct collect_plan *plan, bool (*matches)(const struct question *question))
{
	const struct question *tables[] = { plan->first, plan->repeated };

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		for (const struct question *row = tables[i]; row && row->layout; row++)
			if (matches(row))
				return true;
	return false;
}

/* Returns 0 also for a LID that two ports have, because the answer could come from either of them. */
static uint16_t get_usable_lid(const struct netdisc_fabric *fabric, const struct netdisc_port *port)
{
	const struct netdisc_port *base = port_get_base(port);

	if (!base->lid || base->lid > MADFSM_MAX_UNICAST_LID)
		return 0;
	if (!node_is_switch(port->node) && port_is_inactive(port))
		return 0;

	bool is_unique = netdisc_fabric_find_lid(fabric, base->lid, NULL) == base &&
			 !netdisc_fabric_find_lid(fabric, base->lid, base);
	return is_unique ? base->lid : 0;
}

static struct madfsm_address get_address(const struct collector *collector, const struct netdisc_port *port)
{
	uint16_t lid = get_usable_lid(collector->fabric, port);

	return (struct madfsm_address){ .lid = lid,
					.sl = collector->levels.by_lid[lid],
					.port_guid = port_get_base(port)->guid };
}

/* Moves on from the end of a table to the first row for the next item. Returns false if no item is left. */
static bool begin_next_item(struct slot *slot)
{
	const struct collect_plan *plan = slot->collector->plan;

	if (!plan->repeated)
		return false;
	if (slot->is_repeating && plan->finish_item)
		plan->finish_item(&slot->agent);

	int item = plan->find_item(&slot->agent, slot->is_repeating ? slot->agent.item + 1 : 0);
	if (item < 0)
		return false;
	slot->agent.item = item;
	slot->question = plan->repeated;
	slot->is_repeating = true;
	return true;
}

/* Skips the rows that do not apply. Returns false if the agent has no question left. */
static bool find_question(struct slot *slot)
{
	for (;;) {
		if (!slot->question->layout) {
			if (!begin_next_item(slot))
				return false;
		} else if (slot->question->applies && !slot->question->applies(&slot->agent)) {
			slot->question++;
		} else {
			return true;
		}
	}
}

static void on_reply(const struct madfsm_reply *reply, void *data);

/* Posts the agent's next question. Returns false if there is none, or if the agent cannot be addressed. */
static bool ask_agent(struct slot *slot)
{
	const struct collector *collector = slot->collector;

	if (!find_question(slot))
		return false;

	const struct madfsm_layout *layout = slot->question->layout();
	const bool is_brief = collector->is_scouting && collector->plan->scout_timeout_ms;
	uint8_t selection[MADFSM_MAD_SIZE] = { 0 };
	struct madfsm_route route;
	struct madfsm_request request = {
		.mgmt_class = slot->question->mgmt_class,
		.attribute = madfsm_layout_get_attribute_id(layout),
		.modifier = slot->question->modifier,
		.timeout_ms = is_brief ? collector->plan->scout_timeout_ms : collector->plan->timeout_ms,
	};

	if (!is_directed(slot->question))
		request.to = slot->address;
	else if (collector->bfs &&
		 netdisc_bfs_get_port_route(collector->bfs, port_get_base(slot->agent.port), &route) == 0)
		request.route = &route;
	if (!request.to.lid && !request.route)
		return false;

	slot->port_select = slot->is_repeating ? madfsm_layout_find_field(layout, "PortSelect") : NULL;
	if (slot->port_select) {
		madfsm_field_set_number(slot->port_select, selection, 0, slot->agent.item);
		request.data = selection;
		request.size = madfsm_layout_get_size(layout);
	} else {
		request.modifier |= slot->agent.item;
	}
	slot->state = is_brief ? SLOT_SCOUTING : SLOT_ASKING;
	madfsm_group_post(collector->group, &request, on_reply, slot);
	return true;
}

static void ask_next_agent(struct slot *slot)
{
	struct collector *collector = slot->collector;
	const unsigned end = collector->is_scouting ? collector->plan->n_scouts : collector->ports->len;

	while (collector->next_position < end) {
		slot->agent.position = collector->next_position++;
		slot->agent.port = collector->ports->pdata[slot->agent.position];
		slot->agent.item = 0;
		if (slot->agent.state)
			memset(slot->agent.state, 0, collector->plan->state_size);
		slot->address = get_address(collector, slot->agent.port);
		slot->question = collector->plan->first ?: no_questions;
		slot->is_repeating = false;
		if (ask_agent(slot))
			return;
	}
	slot->state = SLOT_IDLE;
}

static void go_on(struct slot *slot)
{
	if (!ask_agent(slot))
		ask_next_agent(slot);
}

static void follow_scouts(struct collector *collector)
{
	collector->is_scouting = false;
	for (struct slot *slot = collector->slots; slot < collector->slots + collector->n_slots; slot++)
		if (slot->state == SLOT_IDLE)
			ask_next_agent(slot);
		else if (slot->state == SLOT_PARKED)
			go_on(slot);
}

static void fail_locally(const struct collector *collector, const struct madfsm_reply *reply)
{
	struct madfsm_error cause;
	int error = madfsm_reply_check(reply, &cause);

	madfsm_group_fail(collector->group, error, "could not read %s: %s", collector->plan->subject,
			  cause.message);
}

static void on_reply(const struct madfsm_reply *reply, void *data)
{
	struct slot *slot = data;
	struct collector *collector = slot->collector;
	const void *attribute = madfsm_reply_get_data(reply, NULL);
	const int error = madfsm_reply_get_error(reply);

	if (is_local_error(error)) {
		fail_locally(collector, reply);
		return;
	}
	if (error == -ETIMEDOUT && slot->state == SLOT_SCOUTING) {
		slot->state = SLOT_PARKED;
		if (!collector->is_scouting)
			go_on(slot);
		return;
	}
	if (error) {
		if (error == -ETIMEDOUT && is_gmp(slot->question) &&
		    !collector->levels.has_path[slot->address.lid] && collector->plan->note_missing_path)
			collector->plan->note_missing_path(&slot->agent);
		ask_next_agent(slot);
		return;
	}
	if (collector->is_scouting)
		follow_scouts(collector);
	/* An answer about another port than the selected one counts as a refusal. */
	if (!madfsm_reply_get_status(reply) &&
	    (!slot->port_select ||
	     madfsm_field_get_number(slot->port_select, attribute, 0) == slot->agent.item))
		slot->question->decode(&slot->agent, attribute);
	slot->question++;
	go_on(slot);
}

static void on_done(int error, const struct madfsm_error *cause, void *data)
{
	struct collector *collector = data;
	struct madfsm_error cancelled;

	if (error == -ECANCELED) {
		madfsm_error_set(&cancelled, error, "reading %s was cancelled", collector->plan->subject);
		cause = &cancelled;
	}
	collector->callback(error, cause, collector->data);
	for (unsigned i = 0; i < collector->n_slots; i++)
		g_free(collector->slots[i].agent.state);
	netdisc_bfs_free(collector->bfs);
	g_ptr_array_unref(collector->ports);
	netdisc_fabric_unref(collector->fabric);
	g_free(collector);
}

static void fill_slots(void *data)
{
	struct collector *collector = data;

	for (struct slot *slot = collector->slots; slot < collector->slots + collector->n_slots; slot++) {
		*slot = (struct slot){
			collector, { .state = g_malloc(collector->plan->state_size), .data = collector->data }
		};
		ask_next_agent(slot);
	}
}

/* SMPs travel on VL15 whatever their SL, so only GMPs need the SA's paths. */
static bool needs_service_levels(const struct collector *collector)
{
	for (unsigned i = 0; i < collector->ports->len; i++)
		if (get_usable_lid(collector->fabric, collector->ports->pdata[i]))
			return has_question(collector->plan, is_gmp);
	return false;
}

/* Returns 0 unless just one agent is asked. */
static uint16_t get_only_lid(const struct collector *collector)
{
	return collector->ports->len == 1 ? get_usable_lid(collector->fabric, collector->ports->pdata[0]) : 0;
}

/* Questions by LID need a configured subnet, and GMPs wait until the SA has told their SLs. */
static void prepare_lid_routing(struct collector *collector, struct madfsm_engine *engine)
{
	const char *subject = collector->plan->subject;
	struct madfsm_local_port local;

	/* If the port cannot be read, the first request fails the group with the port's error. */
	const bool is_read = madfsm_engine_get_port(engine, &local) == 0;

	if (is_read && local.state == MADFSM_PORT_STATE_DOWN)
		madfsm_group_fail(collector->group, -ENOLINK,
				  "could not read %s: the local port has no link; check this host's cable",
				  subject);
	else if (is_read && (!local.sm_lid || local.state != MADFSM_PORT_STATE_ACTIVE))
		madfsm_group_fail(collector->group, -EHOSTUNREACH,
				  "could not read %s: no subnet manager has configured %s port %u", subject,
				  local.device, local.number);
	else if (is_read && needs_service_levels(collector))
		service_levels_fetch(&collector->levels, engine, collector->group, &local,
				     get_only_lid(collector), fill_slots, collector);
	else
		fill_slots(collector);
}

int collect_start(struct madfsm_engine *engine, const struct netdisc_fabric *fabric, GPtrArray *ports,
		  const struct collect_plan *plan, madfsm_group_fn callback, void *data,
		  struct madfsm_group **ret)
{
	unsigned n_slots = MIN(ports->len, MOST_AGENTS_AT_ONCE);
	struct collector *collector = g_malloc0(sizeof *collector + n_slots * sizeof(struct slot));
	int r = madfsm_group_start(engine, on_done, collector, &collector->group);

	if (r < 0) {
		g_free(collector);
		return r;
	}
	collector->plan = plan;
	collector->fabric = netdisc_fabric_ref(fabric);
	collector->ports = g_ptr_array_ref(ports);
	collector->callback = callback;
	collector->data = data;
	collector->n_slots = n_slots;
	collector->is_scouting = plan->n_scouts;
	if (has_question(plan, is_directed))
		bfs_new_for_requests(fabric, plan->takes_detours ? ports : NULL, &collector->bfs);
	if (has_question(plan, is_lid_routed))
		prepare_lid_routing(collector, engine);
	else
		fill_slots(collector);
	*ret = collector->group;
	return 0;
}
