/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A scan that shows nothing new is believed at once. News must be seen twice, so that neither a lost MAD nor
 * a cable that was moved during a scan causes a false event. A sweep therefore reads again the switches that
 * its news concerns, and scans everything again only if they now say something else.
 */
#include "pass.h"

#include "../collect/refusal.h"

#include <netdisc/counter-query.h>
#include <netdisc/scan.h>

#include <errno.h>

/* A fabric that keeps changing must still be reported, so this many scans are believed without agreeing. */
enum { MAX_SCANS = 4 };

static int explain_start(const struct pass *pass, int r, struct madfsm_error *error)
{
	if (r < 0)
		explain_refusal(pass->setup.engine, r, "cannot scan", error);
	return r;
}

/* Ends the pass if @r says that its next step did not start. */
static void end_unless_started(struct pass *pass, int r)
{
	struct madfsm_error cause;

	if (explain_start(pass, r, &cause) < 0)
		pass->setup.on_end(pass, r, cause.message);
}

static int start_scan(struct pass *pass);

void pass_scan_again(struct pass *pass)
{
	pass->n_restarts += pass->is_stale;
	end_unless_started(pass, start_scan(pass));
}

static void on_reading(int error, const struct madfsm_error *cause, void *data)
{
	struct pass *pass = data;

	pass->manager_query = NULL;
	if (error)
		pass->setup.on_end(pass, error, cause->message);
	else if (pass->is_stale)
		pass_scan_again(pass);
	else
		pass_believe(pass);
}

/* Without a subnet manager the firmware stays unread, and the sweep goes on. */
static void on_firmware(int error, const struct netdisc_fabric *firmware, const struct madfsm_error *cause,
			void *data)
{
	struct pass *pass = data;

	pass->firmware_query = NULL;
	pass->view->firmware = netdisc_fabric_ref(firmware);
	on_reading(error == -EHOSTUNREACH ? 0 : error, cause, pass);
}

void pass_believe(struct pass *pass)
{
	const struct pass_setup *setup = &pass->setup;

	if (managers_want_reading(setup->known, pass->view))
		end_unless_started(pass, managers_read(setup->engine, setup->known, pass->view, on_reading,
						       pass, &pass->manager_query));
	else if (versions_want_reading(setup->known, pass->view, madfsm_engine_get_time_us(setup->engine)))
		end_unless_started(pass, versions_read(setup->engine, setup->known, pass->view, on_firmware,
						       pass, &pass->firmware_query));
	else
		setup->on_end(pass, 0, NULL);
}

/* ---- Confirming a sweep's news ---- */

static void on_second_look(int error, const GPtrArray *parts, const struct madfsm_error *cause, void *data)
{
	struct pass *pass = data;
	bool agrees = !error && !pass->is_stale;

	pass->look = NULL;
	for (unsigned i = 0; agrees && i < parts->len; i++)
		agrees = part_confirms(parts->pdata[i], pass->view->scan);
	if (agrees)
		pass_believe(pass);
	else if (!error || error == -ESTALE)
		pass_scan_again(pass);
	else
		pass->setup.on_end(pass, error, cause->message);
}

/*
 * If a cable is moved from a port that the scan has yet to read to one that it has read, the scan sees both
 * ports down. A switch would be asked where its own end of that cable now leads, but a host cannot be
 * reached.
 */
static bool may_have_moved_unseen(const struct view *view)
{
	for (size_t i = 0; view->diff && i < netdisc_diff_count_changes(view->diff); i++) {
		const struct netdisc_change *change = netdisc_diff_get_change(view->diff, i);
		const struct netdisc_port *port = netdisc_change_get_port(change, NETDISC_OLD);
		enum netdisc_change_kind kind = netdisc_change_get_kind(change);

		if (kind == NETDISC_CHANGE_NODE_REMOVED ||
		    (kind == NETDISC_CHANGE_LINK_REMOVED &&
		     !(node_is_switch(port->node) && node_is_switch(port->peer->node))))
			return true;
	}
	return false;
}

/*
 * Whether the scan met a new problem other than the silence of an outage. Reading a few switches again
 * confirms only such silence, so any other problem needs a whole scan.
 */
static bool has_problem_of_its_own(const struct knowledge *known, const struct view *view)
{
	const struct netdisc_problem *problem;

	if (!(known->flags & NETDISC_MONITOR_CHECKS))
		return false;
	for (size_t i = 0; (problem = netdisc_fabric_get_problem(view->scan, i)); i++) {
		const struct netdisc_port *port = problem_get_port(problem, view->fabric);
		const bool is_of_outage =
			problem->kind == NETDISC_PROBLEM_SILENT_PEER && port &&
			!(port->peer && netdisc_fabric_find_node(view->scan, port->peer->node->guid));

		if (!(known->seen && (is_of_outage || fabric_has_problem(known->seen, problem))))
			return true;
	}
	return false;
}

/*
 * Confirms the news of a view by reading its switches again, together with those in @regions. It scans
 * everything again if that is cheaper, or by way of the SA, whose tables come only whole.
 */
static void confirm(struct pass *pass, GArray *regions)
{
	const struct knowledge *known = pass->setup.known;
	const struct view *view = pass->view;
	const struct look_plan plan = { view->scan, &view->scan->origin, view->outages, regions,
					.checks_down_ports = may_have_moved_unseen(view) };
	int r = -ESTALE;

	if (view->is_whole && !known->is_via_sa && !has_problem_of_its_own(known, view) &&
	    regions_add_changes(regions, view) && regions_add_outages(regions, known, view) && regions->len &&
	    regions_are_cheaper(regions, view->scan))
		r = look_start(pass->setup.engine, &plan, on_second_look, pass, &pass->look);
	if (r == -ESTALE)
		pass_scan_again(pass);
	else
		end_unless_started(pass, r);
}

/* ---- Counters ---- */

/*
 * A cable that was pulled between the scan and the reading would look like a flap, or like a link with
 * errors. So the switches whose counters suggest that are read again.
 */
static void on_counters(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
			void *data)
{
	struct pass *pass = data;
	const struct knowledge *known = pass->setup.known;
	g_autoptr(GArray) suspects = regions_new();

	pass->counter_query = NULL;
	pass->sample.counters = netdisc_counters_ref(counters);
	pass->unread = error ? g_strdup(cause->message) : NULL;
	if (error && error != -EHOSTUNREACH)
		pass->setup.on_end(pass, error, cause->message);
	else if (pass->is_stale || !regions_add_suspects(suspects, known, &pass->sample))
		pass_scan_again(pass);
	else if (suspects->len || view_has_news(pass->view, known))
		confirm(pass, suspects);
	else
		pass_believe(pass);
}

static void read_counters(struct pass *pass)
{
	pass->sample.fabric = netdisc_fabric_ref(pass->view->scan);
	end_unless_started(pass, netdisc_counter_query_start(pass->setup.engine, pass->view->scan,
							     on_counters, pass, &pass->counter_query));
}

/* ---- Scans ---- */

int pass_take_scan(struct pass *pass, const struct netdisc_fabric *scan)
{
	const struct pass_setup *setup = &pass->setup;
	g_autoptr(Fabric) named =
		setup->names ? netdisc_names_apply(setup->names, scan) : netdisc_fabric_ref(scan);
	struct view *view;

	if (view_new(setup->known, named, setup->kind == PASS_SWEEP, &view) < 0) {
		setup->on_end(pass, -E2BIG,
			      "the fabric, with the parts that do not answer, has too many nodes or ports");
		return -E2BIG;
	}

	bool is_sure = !view_has_news(view, setup->known) || (pass->view && views_agree(pass->view, view));
	view_free(pass->view);
	pass->view = view;
	return is_sure;
}

static void judge_scan(struct pass *pass, const struct netdisc_fabric *scan)
{
	g_autoptr(GArray) regions = regions_new();
	int is_sure = pass_take_scan(pass, scan);

	if (is_sure < 0)
		return;
	pass->n_scans += !is_sure;
	if (pass->view->is_whole && pass->setup.known->flags & NETDISC_MONITOR_COUNTERS &&
	    !pass->sample.fabric)
		read_counters(pass);
	else if (is_sure || pass->n_scans >= MAX_SCANS)
		pass_believe(pass);
	else
		confirm(pass, regions);
}

static bool has_lost_link(const struct netdisc_fabric *scan)
{
	const struct netdisc_port *port =
		fabric_find_node_port(scan, scan->origin.node_guid, scan->origin.port);

	return port && port->link == NETDISC_LINK_DOWN;
}

static void on_scan(int error, const struct netdisc_fabric *scan, const struct madfsm_error *cause,
		    void *data)
{
	struct pass *pass = data;

	pass->scan = NULL;
	if (error)
		pass->setup.on_end(pass, error, cause->message);
	else if (has_lost_link(scan))
		pass->setup.on_end(pass, -ENOLINK, "the local port has no link; check this host's cable");
	else if (pass->is_stale)
		pass_scan_again(pass);
	else
		judge_scan(pass, scan);
}

static int start_scan(struct pass *pass)
{
	const struct knowledge *known = pass->setup.known;
	struct netdisc_scan_options options = { .flags = known->is_via_sa ? NETDISC_SCAN_VIA_SA : 0 };

	pass->is_stale = false;
	if (pass->setup.kind == PASS_NOTICED)
		return noticed_start(pass);
	if (pass->setup.kind == PASS_REQUESTED) {
		const struct region *region = &g_array_index(pass->regions, struct region, 0);

		options.flags |= NETDISC_SCAN_URGENT | NETDISC_SCAN_LIMIT_HOPS;
		options.hops = region->hops;
		options.from = &region->guid;
		options.earlier = known->fabric;
	}
	return netdisc_scan_start(pass->setup.engine, &options, on_scan, pass, &pass->scan);
}

int pass_start(struct pass *pass, struct madfsm_error *error)
{
	return explain_start(pass, start_scan(pass), error);
}

bool pass_is_running(const struct pass *pass)
{
	return pass->scan || pass->look || pass->counter_query || pass->manager_query || pass->firmware_query;
}

void pass_cancel(struct pass *pass)
{
	if (pass->scan)
		netdisc_scan_cancel(pass->scan);
	if (pass->look)
		look_cancel(pass->look);
	if (pass->counter_query)
		netdisc_counter_query_cancel(pass->counter_query);
	if (pass->manager_query)
		madfsm_group_cancel(pass->manager_query);
	if (pass->firmware_query)
		netdisc_firmware_query_cancel(pass->firmware_query);
}

void pass_reset(struct pass *pass)
{
	g_clear_pointer(&pass->regions, g_array_unref);
	netdisc_fabric_unref(pass->last_sweep);
	view_free(pass->view);
	netdisc_fabric_unref(pass->sample.fabric);
	netdisc_counters_unref(pass->sample.counters);
	g_free(pass->unread);
	*pass = (struct pass){ pass->setup };
}
