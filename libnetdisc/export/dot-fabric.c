/* SPDX-License-Identifier: BSD-2-Clause */
/* The picture of a fabric, with what is wrong in it and what did not answer. */
#include "dot-scene.h"
#include "dot.h"

#include "../analysis/findings.h"
#include "../analysis/rate.h"
#include "../graph/lookup.h"

void scene_add_fabric(struct scene *scene, const struct netdisc_fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		scene_add_node(scene, node, MARK_NONE);
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port))
				scene_add_link(scene, port, MARK_NONE);
}

static void mark_if_degraded(struct scene *scene, const struct netdisc_port *port)
{
	struct cable *cable = scene_get_cable(scene, port);
	char rate[RATE_TEXT_SIZE], best[RATE_TEXT_SIZE];
	enum netdisc_speed speed;
	unsigned lanes;

	if (cable->mark == MARK_DEGRADED || !link_is_degraded(port, &lanes, &speed))
		return;

	g_autofree char *near = place_describe(port), *far = place_describe(port->peer);
	cable->mark = MARK_DEGRADED;
	cable->note = scene_add_note(scene, MARK_DEGRADED, "link-degraded",
				     g_strdup_printf("%s <-> %s: %s, could be %s", near, far,
						     rate_format(cable->width, cable->speed, rate),
						     rate_format(lanes, speed, best)));
}

static void mark_problem(struct scene *scene, const struct netdisc_problem *problem,
			 const struct netdisc_fabric *fabric, const struct netdisc_fabric *earlier)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, problem->guid);
	const struct netdisc_port *port = fabric_find_node_port(fabric, problem->guid, problem->port);
	const struct netdisc_port *before =
		earlier && problem->port ? problem_get_port(problem, earlier) : NULL;
	struct cable *cable = port ? scene_get_cable(scene, port) : NULL,
		     *old = scene_get_cable(scene, before);
	bool hides_nothing =
		problem->kind == NETDISC_PROBLEM_LOSSY_LINK || problem->kind == NETDISC_PROBLEM_LOOPBACK;
	enum mark mark = hides_nothing ? MARK_DEGRADED : MARK_UNSEEN;

	/* The picture of a diff already shows the cable that used to be there as unseen. */
	if (old && old->mark == MARK_UNSEEN && problem->kind != NETDISC_PROBLEM_DUPLICATE_GUID)
		return;

	scene_place_note(scene, cable, scene_get_vertex(scene, node),
			 scene_add_note(scene, mark, netdisc_problem_kind_get_name(problem->kind),
					netdisc_problem_describe(problem, fabric, earlier)));
}

/* A silent switch gets one note, however many ports lead to it. Returns the set of those ports. */
static GHashTable *mark_silent_switches(struct scene *scene, const struct netdisc_fabric *fabric)
{
	g_autoptr(Findings) findings = netdisc_findings_new(fabric);
	GHashTable *ports = g_hash_table_new(NULL, NULL);
	const struct netdisc_finding *finding;

	netdisc_check_problems_full(findings, NULL);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		if (finding->n_silent_ports)
			scene_add_note(scene, MARK_UNSEEN, "silent switch",
				       g_strdup(finding->summary ?: finding->text));
		for (size_t j = 0; j < finding->n_silent_ports; j++) {
			const struct netdisc_port *port = finding->silent_ports[j];

			vertex_add_note(scene_get_vertex(scene, port->node), scene->notes->len);
			g_hash_table_add(ports, (void *)port);
		}
	}
	return ports;
}

static bool is_silence(const struct netdisc_problem *problem)
{
	return problem->kind == NETDISC_PROBLEM_SILENT_PEER || problem->kind == NETDISC_PROBLEM_NO_ANSWER;
}

void scene_mark_faults(struct scene *scene, const struct netdisc_fabric *fabric,
		       const struct netdisc_fabric *earlier)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port))
				mark_if_degraded(scene, port);

	/* The picture of a diff draws a silent switch itself, from the earlier fabric. */
	g_autoptr(GHashTable) explained =
		earlier ? g_hash_table_new(NULL, NULL) : mark_silent_switches(scene, fabric);
	const struct netdisc_problem *problem;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++)
		if (!is_silence(problem) ||
		    !g_hash_table_contains(explained, problem_get_port(problem, fabric)))
			mark_problem(scene, problem, fabric, earlier);
}

static void draw(const struct netdisc_fabric *fabric, bool only_problems, FILE *stream)
{
	g_autoptr(Scene) scene = scene_new();
	unsigned switches = 0;

	FOR_EACH_NODE(node, fabric)
		switches += node_is_switch(node);

	g_autofree char *title = g_strdup_printf("Switches: %u, other nodes: %u, links: %zu", switches,
						 fabric->nodes->len - switches, fabric->n_links);
	scene->only_problems = only_problems;
	scene_add_fabric(scene, fabric);
	scene_mark_faults(scene, fabric, NULL);
	scene_mark_findings(scene, fabric);
	scene_lay_out(scene);
	scene_write(scene, title, stream);
}

void dot_write_fabric(const struct netdisc_fabric *fabric, FILE *stream)
{
	draw(fabric, false, stream);
}

void dot_write_problems(const struct netdisc_fabric *fabric, FILE *stream)
{
	draw(fabric, true, stream);
}
