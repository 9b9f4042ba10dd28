/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Raises and clears findings. A finding is identified by its kind and its two ports, and never by its words.
 * One that the checks no longer give is cleared, unless it may be hidden in what was not seen.
 */
#include "knowledge.h"

#include "../graph/json-words.h"

#include <netdisc/structure.h>

enum { MAX_GRACE_US = 10 * G_USEC_PER_SEC };

struct waiting_link {
	struct place place;
	int64_t since_us;
};

/* One run of the checks. */
struct round {
	struct knowledge *known;
	const struct view *view;
	int64_t now_us;
	GPtrArray *events;
	GHashTable *waiting;  /* the next checks->waiting */
	GHashTable *as_known; /* the keys of what the known fabric gives; NULL until it is needed */
};

static void standing_clear(void *data)
{
	Standing *finding = data;

	g_free((char *)finding->name);
	g_free((char *)finding->text);
	g_free((char *)finding->json);
}

Standing *standing_new(const Standing *finding)
{
	Standing *copy = g_rc_box_dup(sizeof *finding, (Standing *)finding);

	copy->name = g_strdup(finding->name);
	copy->text = g_strdup(finding->text);
	copy->json = g_strdup(finding->json);
	return copy;
}

void standing_unref(const Standing *finding)
{
	if (finding)
		g_rc_box_release_full((void *)finding, standing_clear);
}

static GPtrArray *standing_list_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)standing_unref);
}

void checks_init(struct checks *checks, uint64_t ignored, uint64_t interval_ms)
{
	*checks = (struct checks){ standing_list_new(), .ignored = ignored, .lossy = place_table_new(),
				   .waiting = place_table_new(),
				   .grace_us = MIN((int64_t)interval_ms * 1000 / 2, MAX_GRACE_US) };
	versions_init(&checks->versions);
}

void checks_clear(struct checks *checks)
{
	g_ptr_array_unref(checks->standing);
	versions_clear(&checks->versions);
	g_hash_table_unref(checks->lossy);
	g_hash_table_unref(checks->waiting);
}

int64_t checks_get_due_us(const struct checks *checks, int64_t after_us)
{
	int64_t due_us = INT64_MAX;
	GHashTableIter iter;
	void *key;

	for (g_hash_table_iter_init(&iter, checks->waiting); g_hash_table_iter_next(&iter, &key, NULL);) {
		const struct waiting_link *link = key;

		if (link->since_us + MAX_GRACE_US > after_us)
			due_us = MIN(due_us, link->since_us + MAX_GRACE_US);
	}
	return due_us;
}

/* ---- Identity ---- */

static Standing get_key(const struct netdisc_finding *finding)
{
	const struct netdisc_port *port = finding->port, *other = finding->other;

	return (Standing){ .kind = finding->kind,
			   .guid = port ? port->node->guid : 0,
			   .name = port ? netdisc_node_get_name(port->node) : NULL,
			   .port = port ? port->number : 0,
			   .other_guid = other ? other->node->guid : 0,
			   .other_port = other ? other->number : 0 };
}

static guint key_hash(const void *data)
{
	const Standing *key = data;

	return guid_hash(&key->guid) + key->port * 64 + key->kind;
}

static gboolean key_equal(const void *first, const void *second)
{
	const Standing *a = first, *b = second;

	return a->kind == b->kind && a->guid == b->guid && a->port == b->port &&
	       a->other_guid == b->other_guid && a->other_port == b->other_port;
}

static void queue_free(void *queue)
{
	g_queue_free(queue);
}

/* Maps each key to a queue of its findings. There can be several, as when a node ignores two attributes. */
static GHashTable *index_findings(const Findings *findings)
{
	GHashTable *index = g_hash_table_new_full(key_hash, key_equal, g_free, queue_free);
	const struct netdisc_finding *finding;

	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		const Standing key = get_key(finding);
		GQueue *queue = g_hash_table_lookup(index, &key);

		if (!queue) {
			queue = g_queue_new();
			g_hash_table_insert(index, g_memdup2(&key, sizeof key), queue);
		}
		g_queue_push_tail(queue, (void *)finding);
	}
	return index;
}

/* ---- What is not cleared ---- */

static void check_fabric(const struct checks *checks, Findings *findings)
{
	struct netdisc_structure *structure = netdisc_structure_new(findings->fabric);

	netdisc_check_addresses(findings);
	netdisc_check_links(findings);
	netdisc_check_structure(findings, structure);
	versions_check(&checks->versions, findings);
	netdisc_structure_free(structure);
}

static bool is_unseen(const struct view *view, struct place place)
{
	const struct netdisc_port *known = place_find(view->fabric, place),
				  *seen = place_find(view->seen, place);

	if (!known || !seen)
		return known;
	return seen->number && seen->link == NETDISC_LINK_UNKNOWN && !port_is_down(seen) &&
	       (known->peer || node_is_switch(seen->node)) && !netdisc_port_has_loopback(seen);
}

/*
 * Whether the checks still give @finding on the known fabric, which includes the parts that do not answer. A
 * warning compares its place with others, so a gap elsewhere can hide it.
 */
static bool is_found_as_known(struct round *round, const Standing *finding)
{
	if (!round->as_known) {
		g_autoptr(Findings) findings = netdisc_findings_new(round->view->fabric);

		check_fabric(&round->known->checks, findings);
		round->as_known = index_findings(findings);
	}
	return g_hash_table_contains(round->as_known, finding);
}

static bool is_of_managers(const Standing *finding)
{
	return finding->kind == NETDISC_FINDING_NO_MASTER ||
	       finding->kind == NETDISC_FINDING_MULTIPLE_MASTERS;
}

static bool may_still_lose(const struct round *round, const Standing *finding)
{
	const struct place place = { finding->guid, finding->port };
	const struct netdisc_port *port = place_find(round->view->fabric, place);

	return finding->kind == NETDISC_FINDING_SCAN_PROBLEM && port && !port_is_down(port) &&
	       lossy_links_suspect(round->known->checks.lossy, place);
}

static bool has_unread_firmware(const struct round *round, const Standing *finding)
{
	return finding->kind == NETDISC_FINDING_FIRMWARE_MISMATCH &&
	       netdisc_fabric_find_node(round->view->fabric, finding->guid) &&
	       !versions_know(&round->known->checks.versions, finding->guid);
}

static bool may_be_hidden(struct round *round, const Standing *finding)
{
	const struct view *view = round->view;

	if (is_of_managers(finding))
		return !managers_rule_out(&round->known->managers, view->managers, finding->kind);
	if (may_still_lose(round, finding) || has_unread_firmware(round, finding))
		return true;
	if (view->seen == view->fabric && netdisc_fabric_is_complete(view->seen))
		return false;
	return (finding->name && is_unseen(view, (struct place){ finding->guid, finding->port })) ||
	       (finding->other_guid &&
		is_unseen(view, (struct place){ finding->other_guid, finding->other_port })) ||
	       is_found_as_known(round, finding);
}

/* ---- What is not raised yet ---- */

/*
 * Every link comes up in state Initialize, and a host's adapters come up one by one, so a link that has just
 * appeared is given a moment. In the first sweep nobody knows how long it has been there.
 */
static bool must_wait(struct round *round, const struct netdisc_finding *finding)
{
	const struct knowledge *known = round->known;
	const bool is_part_of_boot = finding->kind == NETDISC_FINDING_LINK_NOT_ACTIVE ||
				     finding->kind == NETDISC_FINDING_MISSING_ADAPTER;

	if (!is_part_of_boot || !finding->port || !known->seen)
		return false;

	struct waiting_link link = { port_get_place(finding->port), round->now_us };
	const struct waiting_link *earlier = g_hash_table_lookup(known->checks.waiting, &link.place);
	if (earlier)
		link = *earlier;
	if (earlier ? round->now_us - link.since_us >= known->checks.grace_us
		    : fabric_find_link(known->fabric, finding->port) != NULL)
		return false;
	g_hash_table_add(round->waiting, g_memdup2(&link, sizeof link));
	return true;
}

/* ---- Events ---- */

static void add_event(struct round *round, const char *kind, Standing *finding, const char *words,
		      const char *remark)
{
	const struct place place = { finding->guid, finding->port };
	const char *name = netdisc_finding_kind_get_name(finding->kind);
	g_autofree char *message = g_strconcat(name, ": ", finding->text, remark, NULL);
	struct json_writer *json = json_begin_entry(kind);

	json_put_number(json, "finding_id", finding->id);
	json_put_string(json, "level",
			netdisc_finding_kind_is_warning(finding->kind) ? "warning" : "finding");
	if (finding->name)
		json_put_place(json, "at", finding->guid, finding->name, finding->port);
	json_put_ready(json, "finding", finding->json);

	struct event *event =
		events_add_ready(round->events, kind, g_strconcat(name, ": ", words, remark, NULL),
				 json_end_entry(json, message));
	event->remark = remark;
	event->base.standing = g_rc_box_acquire(finding);
	event_add_guids(event, &finding->guid, finding->name != NULL);
	event_add_guids(event, &finding->other_guid, finding->other_guid != 0);
	if (finding->name)
		event->at = place_find(round->view->fabric, place) ?: place_find(round->known->fabric, place);

	/* A silent port's finding has no far end, but it concerns the node that was last seen there. */
	if (event->at && event->at->peer && !finding->other_guid && node_is_switch(event->at->node))
		event_add_guids(event, &event->at->peer->node->guid, 1);
	round->known->has_changed = true;
}

/* A finding that goes with its cable has not been repaired, and must not read as if it had. */
static void clear_finding(struct round *round, Standing *finding)
{
	const struct netdisc_port *port =
		place_find(round->view->fabric, (struct place){ finding->guid, finding->port });
	const char *remark = checks_ignore(&round->known->checks, finding->kind)
				     ? " (this kind is now ignored)"
			     : finding->name && !port                              ? " (the node is gone)"
			     : finding->name && port->number && port_is_down(port) ? " (the link is gone)"
										   : "";

	add_event(round, "finding-cleared", finding, finding->text, remark);
}

static Standing *describe_finding(const struct netdisc_finding *finding, uint64_t id)
{
	g_autofree char *json = netdisc_finding_to_json_full(finding);
	Standing standing = get_key(finding);

	standing.id = id;
	standing.text = finding->text;
	standing.json = json;
	return standing_new(&standing);
}

static bool shares_summary(const Findings *findings, size_t index, const char *summary)
{
	const struct netdisc_finding *finding = netdisc_findings_get(findings, index);

	return summary && finding && finding->summary == summary;
}

/*
 * Raises the new findings among those from @first to before @end, which share a summary. The summary is used
 * only if all of them are new, because it describes them all.
 */
static void raise_group(struct round *round, const Findings *findings, size_t first, size_t end,
			GHashTable *matched)
{
	struct checks *checks = &round->known->checks;
	const char *summary = netdisc_findings_get(findings, first)->summary;
	const unsigned first_event = round->events->len;

	for (size_t i = first; i < end; i++) {
		const struct netdisc_finding *finding = netdisc_findings_get(findings, i);

		if (finding->kind == NETDISC_FINDING_UNCHECKED || checks_ignore(checks, finding->kind) ||
		    g_hash_table_contains(matched, finding) || must_wait(round, finding))
			continue;

		Standing *standing = describe_finding(finding, ++checks->last_id);
		g_ptr_array_add(checks->standing, standing);
		add_event(round, "finding-raised", standing,
			  summary && end == first + 1 ? summary : finding->text, "");
	}
	if (end > first + 1 && round->events->len - first_event == end - first)
		for (unsigned i = first_event; i < round->events->len; i++)
			((struct event *)round->events->pdata[i])->summary = g_strdup(summary);
}

static void raise_findings(struct round *round, const Findings *findings, GHashTable *matched)
{
	for (size_t first = 0, end; first < netdisc_findings_count(findings); first = end) {
		const char *summary = netdisc_findings_get(findings, first)->summary;

		for (end = first + 1; shares_summary(findings, end, summary);)
			end++;
		raise_group(round, findings, first, end, matched);
	}
}

/* Returns a reference to the updated @finding, or NULL if it has been cleared. */
static Standing *review(struct round *round, Standing *finding, GHashTable *index, GHashTable *matched)
{
	GQueue *queue = g_hash_table_lookup(index, finding);
	const struct netdisc_finding *found = queue ? g_queue_pop_head(queue) : NULL;
	const bool is_ignored = checks_ignore(&round->known->checks, finding->kind);

	if (found && !is_ignored) {
		Standing *next = describe_finding(found, finding->id);

		g_hash_table_add(matched, (void *)found);
		round->known->has_changed |= finding->is_held || strcmp(next->json, finding->json) != 0;
		return next;
	}
	if (is_of_managers(finding) && !round->view->managers && !is_ignored)
		return g_rc_box_acquire(finding);
	if (is_ignored || !may_be_hidden(round, finding)) {
		clear_finding(round, finding);
		return NULL;
	}
	round->known->has_changed |= !finding->is_held;
	finding->is_held = true;
	return g_rc_box_acquire(finding);
}

static void compare_findings(struct round *round, const Findings *findings)
{
	struct checks *checks = &round->known->checks;
	g_autoptr(GHashTable) index = index_findings(findings), matched = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) before = g_steal_pointer(&checks->standing);

	checks->standing = standing_list_new();
	for (unsigned i = 0; i < before->len; i++) {
		Standing *next = review(round, before->pdata[i], index, matched);

		if (next)
			g_ptr_array_add(checks->standing, next);
	}
	raise_findings(round, findings, matched);
}

void checks_advance(struct knowledge *known, const struct view *view, bool have_managers_changed,
		    int64_t now_us, GPtrArray *events)
{
	known->has_changed |= g_hash_table_size(known->checks.lossy) > 0;

	const bool has_mended = view->is_whole && lossy_links_advance(known->checks.lossy, view->seen);
	const bool has_firmware = versions_advance(&known->checks.versions, view, now_us);
	if (known->seen && !have_managers_changed && !has_firmware && !has_mended &&
	    !view_has_changes(view) && !g_hash_table_size(known->checks.waiting) &&
	    fabrics_are_judged_alike(known->seen, view->seen))
		return;

	g_autoptr(Findings) findings = netdisc_findings_new(view->seen);
	struct round round = { known, view, now_us, events, place_table_new() };

	/* The SA hides the nodes of other partitions, so a gap in its tables is no proof of a fault. */
	if (!known->is_via_sa)
		netdisc_check_problems_full(findings, view->fabric);
	if (view->managers)
		manager_states_judge(view->managers, findings);
	versions_prune(&known->checks.versions, view->seen);
	check_fabric(&known->checks, findings);
	compare_findings(&round, findings);
	g_clear_pointer(&round.as_known, g_hash_table_unref);
	g_hash_table_unref(known->checks.waiting);
	known->checks.waiting = round.waiting;
}
