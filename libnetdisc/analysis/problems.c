/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns a scan's problems into findings. */
#include "findings.h"
#include "silence.h"

#include "../graph/host.h"
#include "../graph/lookup.h"

#include <netdisc/host.h>

/* The most characters that a summary spends on a list of hosts or chips. */
enum { MAX_LIST_LENGTH = 120 };

static enum netdisc_finding_kind kind_of(const struct netdisc_problem *problem)
{
	switch (problem->kind) {
	case NETDISC_PROBLEM_SILENT_PEER:
	case NETDISC_PROBLEM_NO_ANSWER:
		return NETDISC_FINDING_NO_ANSWER;
	case NETDISC_PROBLEM_DUPLICATE_GUID:
		return NETDISC_FINDING_DUPLICATE_GUID;
	default:
		return NETDISC_FINDING_SCAN_PROBLEM;
	}
}

static void add_problem(Findings *findings, const struct netdisc_problem *problem, const Fabric *earlier)
{
	g_autofree char *text = netdisc_problem_describe(problem, findings->fabric, earlier);
	struct netdisc_finding *finding = findings_add(findings, kind_of(problem), NULL, NULL, "%s", text);

	finding->port = problem_get_port(problem, findings->fabric);
	finding->other = finding->port ? finding->port->peer : NULL;
}

void netdisc_check_problems(struct netdisc_findings *findings)
{
	for (size_t i = 0; i < netdisc_fabric_count_problems(findings->fabric); i++)
		add_problem(findings, netdisc_fabric_get_problem(findings->fabric, i), NULL);
}

/* ---- Problems that have one cause ---- */

struct cause {
	enum cause_kind {
		SWITCH_SEEN_EARLIER, /* the subject is that node of the earlier fabric, or its director's
					first chip */
		SWITCH_GUESSED,      /* the subject is the array of the ports that lead to it */
		SWITCH_FELL_SILENT,  /* the subject is that node, which answered some requests */
		HOST_SEEN_EARLIER,   /* the subject is that host of the earlier fabric */
		CABLE_SEEN_EARLIER,  /* the subject is one of its ends in the earlier fabric */
	} kind;
	const void *subject;
	GPtrArray *problems;
};

struct causes {
	const Fabric *fabric, *earlier;
	GHashTable *by_subject; /* owns the causes */
	GHashTable *by_problem;
};

static void cause_free(void *data)
{
	struct cause *cause = data;

	g_ptr_array_unref(cause->problems);
	g_free(cause);
}

static void blame(struct causes *causes, const struct netdisc_problem *problem, enum cause_kind kind,
		  const void *subject)
{
	struct cause *cause = g_hash_table_lookup(causes->by_subject, subject);

	if (!cause) {
		cause = g_memdup2(&(struct cause){ kind, subject, g_ptr_array_new() }, sizeof *cause);
		g_hash_table_insert(causes->by_subject, (void *)subject, cause);
	}
	g_ptr_array_add(cause->problems, (void *)problem);
	g_hash_table_insert(causes->by_problem, (void *)problem, cause);
}

static const struct netdisc_port *find_earlier_peer(const Fabric *earlier,
						    const struct netdisc_problem *problem)
{
	const struct netdisc_port *port =
		earlier ? fabric_find_node_port(earlier, problem->guid, problem->port) : NULL;

	return port ? port->peer : NULL;
}

/* The slot of a director's chip, such as "L16/U2". NULL for any other node, and where a name is not unique.
 */
static const char *get_slot(const struct netdisc_node *node)
{
	struct managed_switch parts;

	if (node->mapped_name || netdisc_node_shares_name(node) || !managed_switch_parse(node->name, &parts))
		return NULL;
	return *parts.slot ? parts.slot + 1 : NULL;
}

/* One node that stands for all chips of @node's director. Any other switch stands for itself. */
static const struct netdisc_node *find_first_chip(const struct netdisc_node *node)
{
	g_autofree char *director = get_slot(node) ? netdisc_node_dup_host_name(node) : NULL;
	const struct netdisc_node *chip = NULL;

	while (director && (chip = netdisc_fabric_find_name(node->fabric, director, chip)))
		if (get_slot(chip))
			return chip;
	return node;
}

/* Returns false if the earlier fabric does not say what was there. */
static bool blame_earlier_peer(struct causes *causes, const struct netdisc_problem *problem)
{
	const struct netdisc_port *peer = find_earlier_peer(causes->earlier, problem);

	if (!peer)
		return false;
	if (netdisc_fabric_find_node(causes->fabric, peer->node->guid))
		blame(causes, problem, CABLE_SEEN_EARLIER,
		      peer->node->index < peer->peer->node->index ? peer : peer->peer);
	else if (node_is_switch(peer->node))
		blame(causes, problem, SWITCH_SEEN_EARLIER, find_first_chip(peer->node));
	else if (netdisc_node_get_host(peer->node))
		blame(causes, problem, HOST_SEEN_EARLIER, netdisc_node_get_host(peer->node));
	return true;
}

static void find_causes(struct causes *causes)
{
	g_autoptr(GPtrArray) unexplained = g_ptr_array_new();
	g_autoptr(GHashTable) problem_at = g_hash_table_new(NULL, NULL);
	const struct netdisc_problem *problem;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(causes->fabric, i)); i++) {
		const struct netdisc_port *port = problem_get_port(problem, causes->fabric);

		if (!port || !node_is_switch(port->node))
			continue;
		if (problem->kind == NETDISC_PROBLEM_NO_ANSWER && problem->attribute != MADFSM_ATTR_NODE_INFO)
			blame(causes, problem, SWITCH_FELL_SILENT, port->node);
		else if (problem->kind == NETDISC_PROBLEM_SILENT_PEER &&
			 !blame_earlier_peer(causes, problem) &&
			 g_hash_table_insert(problem_at, (void *)port, (void *)problem))
			g_ptr_array_add(unexplained, (void *)port);
	}

	g_autoptr(GPtrArray) switches = silence_guess_switches(causes->fabric, unexplained);
	for (unsigned i = 0; i < switches->len; i++) {
		const GPtrArray *ports = switches->pdata[i];

		for (unsigned j = 0; j < ports->len; j++)
			blame(causes, g_hash_table_lookup(problem_at, ports->pdata[j]), SWITCH_GUESSED,
			      ports);
	}
}

/* ---- Their words ---- */

/* The switches of the earlier fabric that are silent now: one, or some chips of a director. */
static GPtrArray *list_chips(const struct cause *cause, const Fabric *earlier)
{
	GPtrArray *chips = g_ptr_array_new();

	for (unsigned i = 0; i < cause->problems->len; i++) {
		struct netdisc_node *chip = find_earlier_peer(earlier, cause->problems->pdata[i])->node;

		if (!g_ptr_array_find(chips, chip, NULL))
			g_ptr_array_add(chips, chip);
	}
	return chips;
}

static void append_chips(GString *text, const GPtrArray *chips, bool is_brief)
{
	if (chips->len == 1) {
		node_append(text, "", chips->pdata[0]);
		return;
	}

	g_autofree char *director = netdisc_node_dup_host_name(chips->pdata[0]);
	g_autofree const char **slots = g_new(const char *, chips->len);
	for (unsigned i = 0; i < chips->len; i++)
		slots[i] = get_slot(chips->pdata[i]);

	g_autofree char *list = host_list_fold(slots, chips->len);
	g_string_append_printf(text, "%u chips of %s", chips->len, director);
	if (!is_brief || strlen(list) <= MAX_LIST_LENGTH)
		g_string_append_printf(text, " (%s)", list);
}

static void append_hosts(GString *text, const GPtrArray *chips, bool is_brief)
{
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	const char *subject = chips->len > 1 ? "they" : "it";
	unsigned n_names;

	for (unsigned i = 0; i < chips->len; i++)
		FOR_EACH_PORT(port, (const struct netdisc_node *)chips->pdata[i]) {
			const struct netdisc_host *host =
				port->peer ? netdisc_node_get_host(port->peer->node) : NULL;

			if (host)
				g_hash_table_add(names, (char *)netdisc_host_get_name(host));
		}

	g_autofree const char **array = (const char **)g_hash_table_get_keys_as_array(names, &n_names);
	g_autofree char *list = host_list_fold(array, n_names);
	if (is_brief && strlen(list) > MAX_LIST_LENGTH)
		g_string_append_printf(text, "; %s served %u hosts", subject, n_names);
	else if (n_names)
		g_string_append_printf(text, "; %s served %s", subject, list);
}

static char *describe_fallen_switch(const struct cause *cause)
{
	GString *text = g_string_new(NULL);

	node_append(text, "", cause->subject);
	place_append_way_to(text, ", behind ", cause->subject);
	g_string_append_printf(text, ": the switch answered at first, but not to %u requests",
			       cause->problems->len);
	return g_string_free(text, FALSE);
}

/* A brief description counts what it has no room to name. */
static char *describe_switch(const struct cause *cause, const struct netdisc_port *const *ports,
			     const Fabric *earlier, bool is_brief)
{
	if (cause->kind == SWITCH_FELL_SILENT)
		return describe_fallen_switch(cause);

	g_autoptr(GPtrArray) chips = cause->kind == SWITCH_SEEN_EARLIER ? list_chips(cause, earlier) : NULL;
	const unsigned n_ports = cause->problems->len;
	GString *text = g_string_new(chips ? NULL : "what seems to be one switch");

	if (chips)
		append_chips(text, chips, is_brief);
	g_string_append_printf(text, " did not answer on %u %s up", n_ports,
			       n_ports > 1 ? "links that are" : "link that is");
	(is_brief ? places_append : places_append_all)(text, ": ", ports, n_ports);
	if (chips)
		append_hosts(text, chips, is_brief);
	return g_string_free(text, FALSE);
}

static const struct netdisc_port **list_ports(const struct cause *cause, const Fabric *fabric)
{
	const struct netdisc_port **ports = g_new(const struct netdisc_port *, cause->problems->len);

	for (unsigned i = 0; i < cause->problems->len; i++)
		ports[i] = problem_get_port(cause->problems->pdata[i], fabric);
	return ports;
}

static void add_switch(Findings *findings, const struct cause *cause, const Fabric *earlier)
{
	const struct netdisc_port **ports = list_ports(cause, findings->fabric);
	g_autofree char *text = describe_switch(cause, ports, earlier, false);
	g_autofree char *brief = describe_switch(cause, ports, earlier, true);
	struct netdisc_finding *finding =
		findings_add(findings, NETDISC_FINDING_NO_ANSWER, NULL, NULL, "%s", text);

	finding->port = ports[0];
	finding->silent_ports = ports;
	finding->n_silent_ports = cause->problems->len;
	if (strcmp(brief, text) != 0) {
		finding->summary = brief;
		g_ptr_array_add(findings->summaries, g_steal_pointer(&brief));
	}
}

/* A host has a finding for each adapter, and a cable for each end. They share a summary. */
static void add_each_port(Findings *findings, const struct cause *cause, const Fabric *earlier)
{
	g_autofree const struct netdisc_port **ports = list_ports(cause, findings->fabric);
	g_autoptr(GString) places = g_string_new(NULL);
	const size_t first = netdisc_findings_count(findings);
	const unsigned n_ports = cause->problems->len;

	for (unsigned i = 0; i < n_ports; i++)
		add_problem(findings, cause->problems->pdata[i], earlier);
	if (cause->kind == HOST_SEEN_EARLIER) {
		places_append(places, "", ports, n_ports);
		findings_fold(findings, first, "%s did not answer on %u links that are up: %s",
			      netdisc_host_get_name(cause->subject), n_ports, places->str);
	} else {
		place_append(places, "", ports[0]);
		place_append(places, ", last seen cabled to ", ports[1]);
		findings_fold(
			findings, first,
			"%s: link is up, but neither end answers through it, though both do by other ways",
			places->str);
	}
}

/*
 * A cause with a single problem needs no finding of its own, unless the earlier fabric can add the hosts that
 * a switch served.
 */
static bool adds_nothing(const struct cause *cause)
{
	return !cause || (cause->problems->len == 1 && cause->kind != SWITCH_SEEN_EARLIER);
}

void netdisc_check_problems_full(struct netdisc_findings *findings, const struct netdisc_fabric *earlier)
{
	g_autoptr(GHashTable) by_subject = g_hash_table_new_full(NULL, NULL, NULL, cause_free);
	g_autoptr(GHashTable) by_problem = g_hash_table_new(NULL, NULL);
	const struct netdisc_problem *problem;

	find_causes(&(struct causes){ findings->fabric, earlier, by_subject, by_problem });
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(findings->fabric, i)); i++) {
		const struct cause *cause = g_hash_table_lookup(by_problem, problem);

		if (adds_nothing(cause))
			add_problem(findings, problem, earlier);
		else if (problem != cause->problems->pdata[0])
			continue;
		else if (cause->kind == HOST_SEEN_EARLIER || cause->kind == CABLE_SEEN_EARLIER)
			add_each_port(findings, cause, earlier);
		else
			add_switch(findings, cause, earlier);
	}
}

size_t netdisc_fabric_count_unknown_ports(const struct netdisc_fabric *fabric,
					  const struct netdisc_port **ret_first)
{
	const struct netdisc_node *node;
	size_t number = 0;

	for (size_t i = 0; (node = netdisc_fabric_get_node(fabric, i)); i++) {
		if (netdisc_node_get_type(node) != NETDISC_NODE_SWITCH && netdisc_fabric_count_links(fabric))
			continue;
		for (unsigned at = 1; at <= netdisc_node_count_ports(node); at++) {
			const struct netdisc_port *port = netdisc_node_get_port(node, at);

			if (netdisc_port_get_link(port) == NETDISC_LINK_UNKNOWN &&
			    !netdisc_port_has_loopback(port) && !number++ && ret_first)
				*ret_first = port;
		}
	}
	return number;
}
