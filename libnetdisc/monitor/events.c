/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes events of changes, findings and outages. */
#include "events.h"

#include "standing.h"

static void event_free(struct event *event)
{
	if (!event)
		return;
	g_free((char *)event->base.text);
	g_free((char *)event->base.json);
	g_free((uint64_t *)event->base.guids);
	standing_unref(event->base.standing);
	g_free(event->summary);
	g_clear_pointer(&event->folded, g_ptr_array_unref);
	g_free(event);
}

GPtrArray *events_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
}

void event_add_guids(struct event *event, const uint64_t *guids, size_t n_guids)
{
	if (!n_guids)
		return;

	const size_t n_listed = event->base.n_guids + n_guids;
	uint64_t *all = g_renew(uint64_t, (uint64_t *)event->base.guids, n_listed);
	size_t n_unique = 0;

	memcpy(all + event->base.n_guids, guids, n_guids * sizeof *guids);
	qsort(all, n_listed, sizeof *all, compare_uint64);
	for (size_t i = 0; i < n_listed; i++)
		if (!i || all[i] != all[n_unique - 1])
			all[n_unique++] = all[i];
	event->base.guids = all;
	event->base.n_guids = n_unique;
}

void event_reword(struct event *event, char *text, char *json)
{
	g_free((char *)event->base.text);
	event->base.text = text;
	if (json) {
		g_free((char *)event->base.json);
		event->base.json = json;
	}
}

struct event *events_add_ready(GPtrArray *events, const char *kind, char *text, char *json)
{
	struct event *event = g_new0(struct event, 1);

	event->base.kind = kind;
	event_reword(event, text, json);
	g_ptr_array_add(events, event);
	return event;
}

static GArray *guids_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

static void add_link_guids(GArray *guids, const struct netdisc_port *port)
{
	if (port)
		g_array_append_val(guids, port->node->guid);
	if (port && port->peer)
		g_array_append_val(guids, port->peer->node->guid);
}

struct event *events_add_change(GPtrArray *events, const struct netdisc_change *change)
{
	struct event *event =
		events_add_ready(events, netdisc_change_kind_get_name(change->kind),
				 netdisc_change_describe(change), netdisc_change_to_json(change));
	g_autoptr(GArray) guids = guids_new();

	for (enum netdisc_side side = NETDISC_OLD; side <= NETDISC_NEW; side++) {
		const struct netdisc_node *node = change->node[side];

		if (!node)
			continue;
		g_array_append_val(guids, node->guid);
		if (change->kind <= NETDISC_CHANGE_NODE_REPLACED)
			FOR_EACH_PORT(port, node)
				add_link_guids(guids, port);
		else if (change->kind != NETDISC_CHANGE_LID)
			add_link_guids(guids, change->port[side]);
	}
	event_add_guids(event, (void *)guids->data, guids->len);
	event->base.change = change;
	event->at = change->port[change_get_side(change)];
	return event;
}

struct event *events_add_own_change(GPtrArray *events, struct netdisc_change change)
{
	struct event *event = events_add_change(events, &change);

	event->own_change = change;
	event->base.change = &event->own_change;
	return event;
}

static void set_place(struct event *event, const struct netdisc_port *port, const GPtrArray *behind)
{
	g_autoptr(GArray) guids = guids_new();

	add_link_guids(guids, port);
	for (unsigned i = 0; behind && i < behind->len; i++)
		g_array_append_val(guids, ((const struct netdisc_node *)behind->pdata[i])->guid);
	event_add_guids(event, (void *)guids->data, guids->len);
	event->at = port;
}

struct event *events_add_finding(GPtrArray *events, const struct netdisc_finding *finding)
{
	struct event *event = events_add_ready(events, netdisc_finding_kind_get_name(finding->kind),
					       g_strdup(finding->text), netdisc_finding_to_json(finding));

	event->base.finding = finding;
	set_place(event, finding->port, NULL);
	return event;
}

struct event *events_add(GPtrArray *events, const char *kind, const struct netdisc_port *port,
			 const GPtrArray *behind, const char *text)
{
	const struct netdisc_finding details = { .text = text,
						 .port = port,
						 .other = port ? port->peer : NULL };
	struct event *event = events_add_ready(events, kind, g_strdup(text), details_to_json(kind, &details));

	set_place(event, port, behind);
	return event;
}
