/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A scan that shows nothing new is believed at once. Otherwise the pass scans again until two scans agree, so
 * that neither a lost MAD nor a cable that was moved during a scan causes a false event.
 */
#include "pass.h"

#include <netdisc/counter-query.h>
#include <netdisc/scan.h>

#include <errno.h>

/* A fabric that keeps changing must still be reported, so this many scans are believed without agreeing. */
enum { MAX_SCANS = 4 };

static int explain_start(const struct pass *pass, int r, struct madfsm_error *error)
{
	if (r < 0 && !madfsm_engine_get_failure(pass->setup.engine, error))
		madfsm_error_set(error, r, "cannot scan: %s", g_strerror(-r));
	return r;
}

static void scan_again(struct pass *pass)
{
	struct madfsm_error cause;
	int r = pass_start(pass, &cause);

	if (r < 0)
		pass->setup.on_end(pass, r, cause.message);
}

/*
 * A cable that was pulled between the scan and the reading would look like a flap, or like a link with
 * errors. So the fabric is scanned again if the counters suggest that.
 */
static void on_counters(int error, const struct netdisc_counters *counters, const struct madfsm_error *cause,
			void *data)
{
	struct pass *pass = data;
	const struct knowledge *known = pass->setup.known;

	pass->counter_query = NULL;
	pass->sample.counters = netdisc_counters_ref(counters);
	pass->unread = error ? g_strdup(cause->message) : NULL;
	if (error && error != -EHOSTUNREACH)
		pass->setup.on_end(pass, error, cause->message);
	else if (pass->is_stale || view_has_news(pass->view, known) ||
		 baseline_suspects_pull(known, &pass->sample))
		scan_again(pass);
	else
		pass->setup.on_end(pass, 0, NULL);
}

static void read_counters(struct pass *pass)
{
	struct madfsm_error cause;
	int r = netdisc_counter_query_start(pass->setup.engine, pass->view->scan, on_counters, pass,
					    &pass->counter_query);

	pass->sample.fabric = netdisc_fabric_ref(pass->view->scan);
	if (explain_start(pass, r, &cause) < 0)
		pass->setup.on_end(pass, r, cause.message);
}

static void judge_scan(struct pass *pass, const struct netdisc_fabric *scan)
{
	const struct pass_setup *setup = &pass->setup;
	g_autoptr(Fabric) named =
		setup->names ? netdisc_names_apply(setup->names, scan) : netdisc_fabric_ref(scan);
	struct view *view;

	if (view_new(setup->known, named, !setup->is_rescan, &view) < 0) {
		setup->on_end(pass, -E2BIG,
			      "the fabric, with the parts that do not answer, has too many nodes or ports");
		return;
	}

	bool is_believed = !view_has_news(view, setup->known) || ++pass->n_scans >= MAX_SCANS ||
			   (pass->view && views_agree(pass->view, view));
	view_free(pass->view);
	pass->view = view;
	if (setup->reads_counters && !pass->sample.fabric)
		read_counters(pass);
	else if (is_believed)
		setup->on_end(pass, 0, NULL);
	else
		scan_again(pass);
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
		scan_again(pass);
	else
		judge_scan(pass, scan);
}

int pass_start(struct pass *pass, struct madfsm_error *error)
{
	const struct netdisc_scan_options whole = { .flags = pass->setup.scan_flags };
	const struct netdisc_scan_options around = {
		.flags = whole.flags | NETDISC_SCAN_URGENT | NETDISC_SCAN_LIMIT_HOPS,
		.hops = pass->region.hops,
		.from = &pass->region.guid,
		.earlier = pass->setup.known->fabric,
	};

	pass->is_stale = false;

	int r = netdisc_scan_start(pass->setup.engine, pass->setup.is_rescan ? &around : &whole, on_scan,
				   pass, &pass->scan);
	return explain_start(pass, r, error);
}

bool pass_is_running(const struct pass *pass)
{
	return pass->scan || pass->counter_query;
}

void pass_cancel(struct pass *pass)
{
	if (pass->scan)
		netdisc_scan_cancel(pass->scan);
	if (pass->counter_query)
		netdisc_counter_query_cancel(pass->counter_query);
}

void pass_reset(struct pass *pass)
{
	view_free(pass->view);
	netdisc_fabric_unref(pass->sample.fabric);
	netdisc_counters_unref(pass->sample.counters);
	g_free(pass->unread);
	*pass = (struct pass){ pass->setup };
}
