/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes events of changes, findings and outages. */
#include "knowledge.h"

static void event_free(void *data)
{
	struct netdisc_event *event = data;

	g_free((char *)event->text);
	g_free((char *)event->json);
	g_free((uint64_t *)event->guids);
	g_free(event);
}

GPtrArray *events_new(void)
{
	return g_ptr_array_new_with_free_func(event_free);
}

static int compare_guids(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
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

/* The new event takes ownership of @guids and of the strings in @event. */
static void add(GPtrArray *events, struct netdisc_event event, GArray *guids)
{
	g_array_sort(guids, compare_guids);

	unsigned n_listed = guids->len;
	uint64_t *unique = (void *)g_array_free(guids, FALSE);
	for (unsigned i = 0; i < n_listed; i++)
		if (!i || unique[i] != unique[event.n_guids - 1])
			unique[event.n_guids++] = unique[i];
	event.guids = unique;
	g_ptr_array_add(events, g_memdup2(&event, sizeof event));
}

void events_add_change(GPtrArray *events, const struct netdisc_change *change)
{
	enum netdisc_change_kind kind = netdisc_change_get_kind(change);
	GArray *guids = guids_new();

	for (enum netdisc_side side = NETDISC_OLD; side <= NETDISC_NEW; side++) {
		const struct netdisc_node *node = netdisc_change_get_node(change, side);

		if (!node)
			continue;
		g_array_append_val(guids, node->guid);
		if (kind <= NETDISC_CHANGE_NODE_REPLACED)
			FOR_EACH_PORT(port, node)
				add_link_guids(guids, port);
		else if (kind != NETDISC_CHANGE_LID)
			add_link_guids(guids, netdisc_change_get_port(change, side));
	}
	add(events,
	    (struct netdisc_event){ netdisc_change_kind_get_name(kind), netdisc_change_describe(change),
				    netdisc_change_to_json(change), .change = change },
	    guids);
}

void events_add_finding(GPtrArray *events, const struct netdisc_finding *finding)
{
	GArray *guids = guids_new();

	add_link_guids(guids, finding->port);
	add(events,
	    (struct netdisc_event){ netdisc_finding_kind_get_name(finding->kind), g_strdup(finding->text),
				    netdisc_finding_to_json(finding), .finding = finding },
	    guids);
}

void events_add(GPtrArray *events, const char *kind, const struct netdisc_port *port, const GPtrArray *behind,
		const char *text)
{
	const struct netdisc_finding details = { .text = text,
						 .port = port,
						 .other = port ? port->peer : NULL };
	GArray *guids = guids_new();

	add_link_guids(guids, port);
	for (unsigned i = 0; behind && i < behind->len; i++)
		g_array_append_val(guids, ((const struct netdisc_node *)behind->pdata[i])->guid);
	add(events, (struct netdisc_event){ kind, g_strdup(text), details_to_json(kind, &details) }, guids);
}
