/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the rows that a sweep has changed, and prunes old ones. */
#include "sql.h"

/*
 * A row's details, then its raw attributes. Those hold bytes that change all the time, such as violation
 * counts, so a row is written anew only when a detail differs, or an attribute has come or gone.
 */
enum { N_NODE_VALUES = 9, N_PORT_VALUES = 11, N_ATTRIBUTES = 2, MAX_KEYS = 3 };

struct row {
	struct value values[MAX_KEYS + N_PORT_VALUES];
	size_t n_values;
};

struct commit {
	struct store *store;
	struct value time;
};

static struct value detail(int value)
{
	return NUMBER_IF(value >= 0, value);
}

static struct row node_row(const struct commit *commit, const struct netdisc_node *node)
{
	const char *description = netdisc_node_get_description(node);
	uint64_t system_guid = 0;
	bool has_system_guid = !netdisc_node_get_system_guid(node, &system_guid);

	return (struct row){ {
				     NUMBER(netdisc_node_get_guid(node)),
				     commit->time,
				     NUMBER(netdisc_node_get_type(node)),
				     NUMBER(netdisc_node_count_ports(node)),
				     BLOB(description, description ? strlen(description) : 0),
				     detail(netdisc_node_get_vendor_id(node)),
				     detail(netdisc_node_get_device_id(node)),
				     NUMBER_IF(has_system_guid, system_guid),
				     detail(netdisc_node_get_enhanced_port0(node)),
				     WIRE(netdisc_node_get_info(node)),
				     WIRE(netdisc_node_get_switch_info(node)),
			     },
			     2 + N_NODE_VALUES };
}

static uint64_t guid_of(const struct netdisc_port *port)
{
	return netdisc_node_get_guid(netdisc_port_get_node(port));
}

static struct row port_row(const struct commit *commit, const struct netdisc_port *port)
{
	const struct netdisc_port *peer = netdisc_port_get_peer(port);
	unsigned number = netdisc_port_get_number(port);
	bool has_addresses =
		!number || netdisc_node_get_type(netdisc_port_get_node(port)) != NETDISC_NODE_SWITCH;
	uint64_t port_guid = 0;
	bool has_guid = has_addresses && !netdisc_port_get_guid(port, &port_guid);

	return (struct row){ {
				     NUMBER(guid_of(port)),
				     NUMBER(number),
				     commit->time,
				     NUMBER(netdisc_port_get_link(port)),
				     NUMBER_IF(peer, guid_of(peer)),
				     NUMBER_IF(peer, netdisc_port_get_number(peer)),
				     NUMBER_IF(has_guid, port_guid),
				     detail(has_addresses ? netdisc_port_get_lid(port) : -1),
				     detail(has_addresses ? netdisc_port_get_lmc(port) : -1),
				     detail(netdisc_port_get_state(port)),
				     detail(netdisc_port_get_width(port)),
				     detail(netdisc_port_get_speed(port)),
				     WIRE(netdisc_port_get_info(port)),
				     WIRE(netdisc_port_get_mlnx_info(port)),
			     },
			     3 + N_PORT_VALUES };
}

static bool rows_match(const struct row *old, const struct row *new)
{
	if (old->n_values != new->n_values)
		return false;
	for (size_t i = 0; i < old->n_values; i++) {
		const struct value *a = &old->values[i], *b = &new->values[i];

		if (a->type != b->type || a->number != b->number || !a->bytes != !b->bytes)
			return false;
		if (a->bytes && b->bytes && i < old->n_values - N_ATTRIBUTES &&
		    memcmp(a->bytes, b->bytes, (size_t)a->number) != 0)
			return false;
	}
	return true;
}

struct table {
	const char *end, *begin;
	size_t n_keys; /* the time among them */
};

static const struct table node_table = {
	"UPDATE node SET until_ms = ?2 WHERE guid = ?1 AND until_ms IS NULL",
	"INSERT INTO node VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	2,
};

static const struct table port_table = {
	"UPDATE port SET until_ms = ?3 WHERE guid = ?1 AND port = ?2 AND until_ms IS NULL",
	"INSERT INTO port VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	3,
};

/* A row without values is one that is not there. */
static void write_row(struct store *store, const struct table *table, const struct row *old,
		      const struct row *new)
{
	if (rows_match(old, new))
		return;
	if (old->n_values)
		sql_finish(store, sql_bind(store, table->end, old->values, table->n_keys));
	if (new->n_values)
		sql_finish(store, sql_bind(store, table->begin, new->values, new->n_values));
}

static bool comes_first(const struct netdisc_port *port, const struct netdisc_port *peer)
{
	if (guid_of(port) != guid_of(peer))
		return guid_of(port) < guid_of(peer);
	return netdisc_port_get_number(port) < netdisc_port_get_number(peer);
}

static void write_flap(const struct commit *commit, const struct netdisc_port *end, uint64_t times)
{
	const struct netdisc_port *port =
		comes_first(end, netdisc_port_get_peer(end)) ? end : netdisc_port_get_peer(end);
	const struct netdisc_port *peer = netdisc_port_get_peer(port);

	SQL(commit->store, "INSERT OR IGNORE INTO flap VALUES (?, ?, ?, ?, ?, ?)", commit->time,
	    NUMBER(guid_of(port)), NUMBER(netdisc_port_get_number(port)), NUMBER(guid_of(peer)),
	    NUMBER(netdisc_port_get_number(peer)), NUMBER(times));
}

static bool has_lost_peer(const struct netdisc_port *old, const struct netdisc_port *new)
{
	const struct netdisc_port *before = old ? netdisc_port_get_peer(old) : NULL;
	const struct netdisc_port *after = new ? netdisc_port_get_peer(new) : NULL;

	return before && (!after || guid_of(before) != guid_of(after) ||
			  netdisc_port_get_number(before) != netdisc_port_get_number(after));
}

/* Either node may be NULL. */
static void write_node(const struct commit *commit, const struct netdisc_node *old,
		       const struct netdisc_node *new)
{
	static const struct row none;
	struct row before = old ? node_row(commit, old) : none, after = new ? node_row(commit, new) : none;
	unsigned n_ports =
		MAX(old ? netdisc_node_count_ports(old) : 0, new ? netdisc_node_count_ports(new) : 0);

	write_row(commit->store, &node_table, &before, &after);
	for (unsigned number = 0; number <= n_ports; number++) {
		const struct netdisc_port *old_port = old ? netdisc_node_get_port(old, number) : NULL;
		const struct netdisc_port *new_port = new ? netdisc_node_get_port(new, number) : NULL;

		before = old_port ? port_row(commit, old_port) : none;
		after = new_port ? port_row(commit, new_port) : none;
		write_row(commit->store, &port_table, &before, &after);
		if (has_lost_peer(old_port, new_port))
			write_flap(commit, old_port, 1);
	}
}

static void write_fabric(const struct commit *commit, const struct netdisc_fabric *old,
			 const struct netdisc_fabric *new)
{
	for (size_t i = 0, j = 0; new &&old != new;) {
		const struct netdisc_node *before = old ? netdisc_fabric_get_node(old, i) : NULL;
		const struct netdisc_node *after = netdisc_fabric_get_node(new, j);

		if (!before && !after)
			return;
		if (before && after && netdisc_node_get_guid(before) < netdisc_node_get_guid(after))
			after = NULL;
		else if (before && after && netdisc_node_get_guid(before) > netdisc_node_get_guid(after))
			before = NULL;
		write_node(commit, before, after);
		i += before != NULL;
		j += after != NULL;
	}
}

/* Runs @sql for each of @these outages that @others lacks. */
static void write_outages(const struct commit *commit, const char *sql,
			  const struct netdisc_monitor_state *these,
			  const struct netdisc_monitor_state *others)
{
	for (size_t i = 0, j = 0; i < these->n_outages; i++) {
		const struct netdisc_outage *outage = &these->outages[i];

		while (j < others->n_outages && netdisc_outage_compare(&others->outages[j], outage) < 0)
			j++;
		if (j == others->n_outages || netdisc_outage_compare(&others->outages[j], outage))
			SQL(commit->store, sql, NUMBER(outage->kind), NUMBER(outage->guid),
			    NUMBER(outage->port), commit->time);
	}
}

static void write_event(const struct commit *commit, const struct netdisc_event *event)
{
	struct store *store = commit->store;

	SQL(store, "INSERT INTO event VALUES (NULL, ?, ?, ?, ?)", commit->time, STRING(event->kind),
	    STRING(event->text), STRING(event->json));

	int64_t id = sqlite3_last_insert_rowid(store->db);
	for (size_t i = 0; i < event->n_guids; i++)
		SQL(store, "INSERT INTO event_node VALUES (?, ?)", NUMBER(id), NUMBER(event->guids[i]));
	if (event->finding && event->finding->kind == NETDISC_FINDING_LINK_FLAPPED)
		write_flap(commit, event->finding->port, event->finding->increase);
}

static void write_revision(const struct commit *commit, const struct netdisc_fabric *fabric)
{
	const struct netdisc_origin *origin = fabric ? netdisc_fabric_get_origin(fabric) : NULL;

	SQL(commit->store, "INSERT INTO revision VALUES (?, ?, ?, ?)", commit->time,
	    NUMBER_IF(origin, origin->node_guid), NUMBER_IF(origin, origin->port_guid),
	    NUMBER_IF(origin, origin->port));
}

/* The counts are big-endian, and end with the last that is not zero. */
static void write_counts(struct store *store, const struct netdisc_port_counters *port)
{
	uint64_t counts[NETDISC_MAX_COUNTERS];
	size_t size = 0;

	for (size_t i = 0; i < NETDISC_MAX_COUNTERS; i++) {
		counts[i] = GUINT64_TO_BE(port->values[i]);
		size = counts[i] ? (i + 1) * sizeof counts[0] : size;
	}
	SQL(store, "REPLACE INTO baseline VALUES (?, ?, ?, ?, ?)", NUMBER(port->guid), NUMBER(port->port),
	    NUMBER(port->known), NUMBER(port->saturated), BLOB(counts, size));
}

static void write_baseline(struct store *store, const struct netdisc_counters *old,
			   const struct netdisc_counters *new)
{
	const struct netdisc_port_counters *port;

	for (size_t i = 0; old != new && (port = netdisc_counters_get(old, i)); i++)
		if (!netdisc_counters_find(new, port->guid, port->port))
			SQL(store, "DELETE FROM baseline WHERE guid = ? AND port = ?", NUMBER(port->guid),
			    NUMBER(port->port));
	for (size_t i = 0; old != new && (port = netdisc_counters_get(new, i)); i++) {
		const struct netdisc_port_counters *before =
			netdisc_counters_find(old, port->guid, port->port);

		if (!before || before->known != port->known || before->saturated != port->saturated ||
		    memcmp(before->values, port->values, sizeof port->values) != 0)
			write_counts(store, port);
	}
}

static void remember(struct stored *stored, const struct netdisc_monitor_state *state)
{
	struct stored next = { netdisc_fabric_ref(state->fabric), netdisc_counters_ref(state->baseline),
			       g_array_new(FALSE, FALSE, sizeof *state->outages) };

	g_array_append_vals(next.outages, state->outages, (guint)state->n_outages);
	stored_clear(stored);
	*stored = next;
}

int store_commit(struct store *store, const struct netdisc_sweep *sweep, int64_t time_ms)
{
	const struct netdisc_monitor_state old = stored_get_state(&store->stored), *new = sweep->state;

	sql_script(store, "BEGIN IMMEDIATE");

	/* History stays in order when the clock is set back. */
	const struct commit commit = {
		store, NUMBER(SQL(store, "SELECT max(?, ifnull(max(time_ms) + 1, 0)) FROM revision",
				  NUMBER(time_ms)))
	};
	int changes_before = sqlite3_total_changes(store->db);
	write_fabric(&commit, old.fabric, new->fabric);
	write_outages(
		&commit,
		"UPDATE outage SET until_ms = ?4 WHERE (kind, guid, port) = (?1, ?2, ?3) AND until_ms IS NULL",
		&old, new);
	write_outages(&commit, "INSERT INTO outage VALUES (?, ?, ?, ?, NULL)", new, &old);
	for (size_t i = 0; i < sweep->n_events; i++)
		write_event(&commit, sweep->events[i]);
	if (sqlite3_total_changes(store->db) != changes_before)
		write_revision(&commit, new->fabric);
	write_baseline(store, old.baseline, new->baseline);
	sql_script(store, "COMMIT");
	remember(&store->stored, new);
	return store->error;
}

int store_prune(struct store *store, int64_t time_ms)
{
	static const char *const deletions[] = {
		"DELETE FROM event_node WHERE event <= (SELECT max(id) FROM event INDEXED BY event_time WHERE time_ms < ?)",
		"DELETE FROM event WHERE time_ms < ?",
		"DELETE FROM flap WHERE time_ms < ?",
		"DELETE FROM node WHERE until_ms < ?",
		"DELETE FROM port WHERE until_ms < ?",
		"DELETE FROM outage WHERE until_ms < ?",
		"DELETE FROM revision WHERE time_ms < (SELECT max(time_ms) FROM revision WHERE time_ms < ?)",
	};

	sql_script(store, "BEGIN IMMEDIATE");
	for (size_t i = 0; i < G_N_ELEMENTS(deletions); i++)
		SQL(store, deletions[i], NUMBER(time_ms));
	sql_script(store, "COMMIT");
	return store->error;
}
