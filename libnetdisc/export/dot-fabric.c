/* SPDX-License-Identifier: BSD-2-Clause */
/* The picture of a fabric, with what is wrong in it and what did not answer. */
#include "dot-scene.h"
#include "dot.h"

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
	cable->note = scene_add_note(scene, MARK_DEGRADED,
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

	unsigned note = scene_add_note(scene, mark, netdisc_problem_describe(problem, fabric, earlier));
	struct vertex *vertex = scene_get_vertex(scene, node);
	if (cable && !cable->mark) {
		cable->mark = mark;
		cable->note = note;
	} else if (!cable && vertex && !vertex->note) {
		vertex->note = note;
	}
}

void scene_mark_faults(struct scene *scene, const struct netdisc_fabric *fabric,
		       const struct netdisc_fabric *earlier)
{
	FOR_EACH_NODE(node, fabric)
		FOR_EACH_PORT(port, node)
			if (port_leads_link(port))
				mark_if_degraded(scene, port);
	for (unsigned i = 0; i < fabric->problems->len; i++)
		mark_problem(scene, netdisc_fabric_get_problem(fabric, i), fabric, earlier);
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
