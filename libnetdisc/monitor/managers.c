/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows the subnet managers and the subnet prefix, and reports "manager-changed". */
#include "knowledge.h"

#include "../graph/json-words.h"

#include <inttypes.h>

static void manager_free(void *data)
{
	struct manager *manager = data;

	g_free((char *)manager->base.name);
	g_free(manager->place);
	g_free(manager);
}

void managers_init(struct managers *managers)
{
	*managers = (struct managers){ g_ptr_array_new_with_free_func(manager_free) };
}

void managers_clear(struct managers *managers)
{
	g_ptr_array_unref(managers->list);
}

void managers_append(struct managers *managers, const struct netdisc_manager *manager, const char *place)
{
	struct manager *copy = g_new(struct manager, 1);

	*copy = (struct manager){ *manager, g_strdup(place) };
	copy->base.name = g_strdup(manager->name);
	g_ptr_array_add(managers->list, copy);
}

static const struct manager *get_manager(const struct managers *managers, unsigned index)
{
	return index < managers->list->len ? managers->list->pdata[index] : NULL;
}

static const struct manager *find_manager(const struct managers *managers, uint64_t guid, unsigned port)
{
	const struct manager *manager;

	for (unsigned i = 0; (manager = get_manager(managers, i)); i++)
		if (manager->base.guid == guid && manager->base.port == port)
			return manager;
	return NULL;
}

/* ---- Roles ---- */

/* A set of roles is a mask. A manager that is still discovering counts as a standby. */
enum role { MASTER = 1 << 0, SILENT_MASTER = 1 << 1, STANDBY = 1 << 2, SILENT_OTHER = 1 << 3 };

static enum role get_role(const struct manager *manager)
{
	if (manager->base.state == MADFSM_SM_STATE_MASTER)
		return manager->base.is_silent ? SILENT_MASTER : MASTER;
	return manager->base.is_silent ? SILENT_OTHER : STANDBY;
}

static unsigned count_roles(const struct managers *managers, unsigned roles)
{
	const struct manager *manager;
	unsigned count = 0;

	for (unsigned i = 0; (manager = get_manager(managers, i)); i++)
		count += !!(get_role(manager) & roles);
	return count;
}

int managers_count_masters(const struct managers *managers)
{
	const unsigned n_masters = count_roles(managers, MASTER);

	return !n_masters && (!managers->is_known || managers->may_hide_master) ? -1 : (int)n_masters;
}

bool managers_rule_out(const struct managers *managers, const struct manager_states *reading,
		       enum netdisc_finding_kind kind)
{
	if (kind == NETDISC_FINDING_NO_MASTER)
		return count_roles(managers, MASTER) || reading->sa == SA_ANSWERS;
	return count_roles(managers, MASTER | SILENT_MASTER) < 2;
}

/* Whether each manager of @a that has one of @roles has one of them in @b too. */
static bool keep_roles(const struct managers *a, const struct managers *b, unsigned roles)
{
	const struct manager *manager;

	for (unsigned i = 0; (manager = get_manager(a, i)); i++) {
		const struct manager *same = find_manager(b, manager->base.guid, manager->base.port);

		if (get_role(manager) & roles && !(same && get_role(same) & roles))
			return false;
	}
	return true;
}

static bool have_same_masters(const struct managers *a, const struct managers *b)
{
	return keep_roles(a, b, MASTER) && keep_roles(b, a, MASTER);
}

static bool are_equal(const struct managers *first, const struct managers *second)
{
	if (first->is_known != second->is_known || first->prefix != second->prefix ||
	    first->may_hide_master != second->may_hide_master || first->list->len != second->list->len)
		return false;
	for (unsigned i = 0; i < first->list->len; i++) {
		const struct netdisc_manager *a = first->list->pdata[i], *b = second->list->pdata[i];

		if (a->guid != b->guid || a->port != b->port || a->port_guid != b->port_guid ||
		    a->state != b->state || a->is_silent != b->is_silent || strcmp(a->name, b->name) != 0)
			return false;
	}
	return true;
}

/* ---- From a reading ---- */

static void add_read(struct managers *next, const struct managers *before, const struct netdisc_port *port,
		     int state)
{
	const struct manager *old = find_manager(before, port->node->guid, port->number);
	const struct netdisc_manager manager = {
		port->node->guid, netdisc_node_get_name(port->node),          port->number,
		port->guid,       state < 0 && old ? old->base.state : state, state < 0
	};

	/* Describing a port indexes the names of the whole fabric, which a quiet sweep should not pay for. */
	g_autofree char *place = old && strcmp(old->base.name, manager.name) == 0 ? g_strdup(old->place)
										  : place_describe(port);
	managers_append(next, &manager, place);
}

static void add_silent(struct managers *next, const struct manager *manager)
{
	struct netdisc_manager silent = manager->base;

	silent.is_silent = true;
	managers_append(next, &silent, manager->place);
}

/* Whether the manager's port is still there, but did not say this time whether it runs a manager. */
static bool is_out_of_sight(const struct manager *manager, const struct view *view)
{
	const struct place place = { manager->base.guid, manager->base.port };
	const struct netdisc_port *known = place_find(view->fabric, place),
				  *seen = place_find(view->seen, place);

	return known && (known->peer || !known->number) && !(seen && seen->known & PORT_INFO);
}

static int compare_managers(const void *first, const void *second)
{
	const struct netdisc_manager *a = *(void *const *)first, *b = *(void *const *)second;

	return COMPARE(a->guid, b->guid) ?: COMPARE(a->port, b->port);
}

/* Until a manager has configured the local port, its prefix is the default of its firmware. */
static uint64_t read_prefix(const struct netdisc_fabric *fabric)
{
	const struct netdisc_port *port =
		place_find(fabric, (struct place){ fabric->origin.node_guid, fabric->origin.port });

	if (!port || !(port->known & PORT_INFO) || port->state != MADFSM_PORT_STATE_ACTIVE)
		return 0;
	return madfsm_port_info_get_gid_prefix(&port->info);
}

static struct managers derive(const struct managers *before, const struct view *view)
{
	const struct manager *manager;
	struct managers next;

	managers_init(&next);
	for (unsigned i = 0; i < view->managers->ports->len; i++)
		add_read(&next, before, view->managers->ports->pdata[i], view->managers->states[i]);
	for (unsigned i = 0; (manager = get_manager(before, i)); i++)
		if (is_out_of_sight(manager, view))
			add_silent(&next, manager);
	g_ptr_array_sort(next.list, compare_managers);
	next.is_known = true;
	next.may_hide_master = !count_roles(&next, MASTER) && !manager_states_lack_master(view->managers);
	next.prefix = read_prefix(view->seen) ?: before->prefix;
	return next;
}

bool managers_have_moved(const struct managers *managers, const struct view *view)
{
	const struct manager *manager;

	if (!managers->is_known || !view->manager_ports)
		return false;
	for (unsigned i = 0; i < view->manager_ports->len; i++) {
		const struct netdisc_port *port = view->manager_ports->pdata[i];

		if (!find_manager(managers, port->node->guid, port->number))
			return true;
	}
	for (unsigned i = 0; (manager = get_manager(managers, i)); i++) {
		const struct netdisc_port *port =
			place_find(view->seen, (struct place){ manager->base.guid, manager->base.port });

		if (!(port && port_runs_manager(port)) && !is_out_of_sight(manager, view))
			return true;
	}
	return false;
}

bool managers_want_reading(const struct knowledge *known, const struct view *view)
{
	if (!view->seen || view->n_manager_readings > 1)
		return false;
	if (!view->managers)
		return view->is_whole || managers_have_moved(&known->managers, view);

	struct managers next = derive(&known->managers, view);
	const bool is_news = known->managers.is_known ? !are_equal(&next, &known->managers)
						      : count_roles(&next, MASTER) != 1;
	managers_clear(&next);
	return is_news;
}

int managers_read(struct madfsm_engine *engine, const struct knowledge *known, struct view *view,
		  madfsm_group_fn callback, void *data, struct madfsm_group **ret)
{
	/* A second reading overwrites the first, so a manager is silent only if it ignores both. */
	if (!view->managers)
		view->managers = manager_states_new(view->seen, view->manager_ports, known->is_via_sa);
	view->n_manager_readings++;
	return manager_states_read(engine, view->managers, callback, data, ret);
}

/* ---- Events ---- */

static void append_roles(GString *text, const char *before, const struct managers *managers, unsigned roles)
{
	const struct manager *manager;

	for (unsigned i = 0; (manager = get_manager(managers, i)); i++)
		if (get_role(manager) & roles) {
			g_string_append_printf(text, "%s%s", before, manager->place);
			before = ", ";
		}
}

static void describe_now(GString *text, const struct managers *now)
{
	const int n_masters = managers_count_masters(now);

	if (n_masters > 1) {
		g_string_append_printf(text, "%d subnet managers act as master", n_masters);
		append_roles(text, ": ", now, MASTER);
	} else if (n_masters == 1) {
		append_roles(text, "the master is ", now, MASTER);
	} else if (count_roles(now, SILENT_MASTER)) {
		append_roles(text, "no master answers; it was ", now, SILENT_MASTER);
	} else {
		g_string_append(text, n_masters ? "no master is in sight" : "no subnet manager is master");
	}
}

static void describe_masters(GString *text, const struct managers *before, const struct managers *now)
{
	const bool has_master = count_roles(now, MASTER);
	const unsigned n_before = count_roles(before, MASTER);

	describe_now(text, now);
	if (!n_before && has_master)
		g_string_append(text, managers_count_masters(before) ? "; before, none answered"
								     : "; before, there was none");
	else if (has_master || !count_roles(now, SILENT_MASTER))
		append_roles(text, n_before > 1 ? "; before, they were " : "; before, it was ", before,
			     MASTER);
	if (has_master)
		return;
	append_roles(text, "; on standby: ", now, STANDBY);
	append_roles(text, "; silent: ", now, SILENT_OTHER);
}

static void put_side(struct json_writer *json, const char *key, const struct managers *managers)
{
	static const char *const keys[] = { "masters", "standby", "silent" };
	static const unsigned roles[] = { MASTER, STANDBY, SILENT_MASTER | SILENT_OTHER };
	const struct manager *manager;

	json_open_object(json, key);
	for (size_t list = 0; list < G_N_ELEMENTS(keys); list++) {
		json_open_array(json, keys[list]);
		for (unsigned i = 0; (manager = get_manager(managers, i)); i++)
			if (get_role(manager) & roles[list])
				json_put_place(json, NULL, manager->base.guid, manager->base.name,
					       manager->base.port);
		json_close_array(json);
	}
	if (managers->prefix)
		json_put_guid(json, "prefix", managers->prefix);
	json_close_object(json);
}

static void add_event(GPtrArray *events, const struct managers *before, const struct managers *now,
		      const char *text)
{
	struct json_writer *json = json_begin_entry("manager-changed");
	const struct manager *manager;

	put_side(json, "old", before);
	put_side(json, "new", now);

	struct event *event =
		events_add_ready(events, "manager-changed", g_strdup(text), json_end_entry(json, text));
	for (int side = 0; side < 2; side++)
		for (unsigned i = 0; (manager = get_manager(side ? now : before, i)); i++)
			event_add_guids(event, &manager->base.guid, 1);
}

/*
 * Whether a master may be silent or unseen. The check gives no finding then, so the first sweep reports it as
 * an event.
 */
static bool is_doubtful(const struct managers *now, const struct manager_states *reading)
{
	return managers_count_masters(now) < 0 && !reading->is_via_sa && reading->sa != SA_ANSWERS;
}

static void report(const struct managers *before, const struct managers *now, const struct view *view,
		   GPtrArray *events)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (!before->is_known) {
		if (is_doubtful(now, view->managers))
			describe_masters(text, before, now);
	} else if (!have_same_masters(before, now)) {
		describe_masters(text, before, now);
	} else if (count_roles(before, STANDBY) && !count_roles(now, STANDBY)) {
		append_roles(text, "no subnet manager is on standby any more; before: ", before, STANDBY);
	}
	if (before->prefix && before->prefix != now->prefix)
		g_string_append_printf(
			text, "%sthe subnet prefix has changed from 0x%016" PRIx64 " to 0x%016" PRIx64,
			text->len ? "; " : "", before->prefix, now->prefix);
	if (text->len)
		add_event(events, before, now, text->str);
}

static void replace(struct knowledge *known, struct managers next)
{
	known->has_changed |= !are_equal(&known->managers, &next);
	managers_clear(&known->managers);
	known->managers = next;
}

bool managers_advance(struct knowledge *known, const struct view *view, GPtrArray *events)
{
	if (!view->managers)
		return false;

	const struct managers next = derive(&known->managers, view);
	const bool has_changed = !are_equal(&known->managers, &next);

	if (known->flags & NETDISC_MONITOR_MANAGERS)
		report(&known->managers, &next, view, events);
	replace(known, next);
	return has_changed;
}

void managers_fail_sa(struct knowledge *known, const char *cause, GPtrArray *events)
{
	const struct managers *before = &known->managers;
	g_autoptr(GString) text = g_string_new(NULL);
	struct managers next;

	if (!knowledge_judges(known) || !count_roles(before, MASTER))
		return;
	managers_init(&next);
	next.is_known = next.may_hide_master = true;
	next.prefix = before->prefix;
	for (unsigned i = 0; i < before->list->len; i++)
		add_silent(&next, before->list->pdata[i]);
	append_roles(text, "the SA of the master, ", before, MASTER);
	g_string_append_printf(text, ", cannot be read: %s", cause);
	if (known->flags & NETDISC_MONITOR_MANAGERS)
		add_event(events, before, &next, text->str);
	replace(known, next);
}
