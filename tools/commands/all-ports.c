/* SPDX-License-Identifier: BSD-2-Clause */
/* Scans from all local ports at once, and sorts the results into subnets. */
#include "all-ports.h"

#include <madfsm/umad.h>
#include <netdisc/algebra.h>

struct port_scan {
	struct madfsm_local_port port;
	Fabric *fabric;
	struct madfsm_error cause;
	unsigned *running;
	bool *done;
};

static void on_scan(int error, const Fabric *fabric, const struct madfsm_error *cause, void *data)
{
	struct port_scan *one = data;

	one->fabric = netdisc_fabric_ref(fabric);
	if (error)
		one->cause = *cause;
	*one->done = --*one->running == 0;
}

/* A signal ends the program. */
static void run_scans(struct cli *cli, GPtrArray *engines, struct netdisc_scan_options options,
		      struct port_scan *scans)
{
	unsigned running = 0;
	bool done = false;

	options.progress = cli_show_progress;
	for (unsigned i = 0; i < engines->len; i++) {
		scans[i] = (struct port_scan){ .running = &running, .done = &done };

		int r = madfsm_engine_get_port(engines->pdata[i], &scans[i].port)
				?: netdisc_scan_start(engines->pdata[i], &options, on_scan, &scans[i], NULL);
		if (r < 0)
			madfsm_error_set(&scans[i].cause, r, "%s", g_strerror(-r));
		running += r == 0;
	}

	if (running)
		cli_drive(cli, &done);
	cli_clear_progress();
	cli_release_signals();
}

static bool is_linked(const struct netdisc_node *node, unsigned number)
{
	const struct netdisc_port *port = node ? netdisc_node_get_port(node, number) : NULL;

	return port && netdisc_port_get_peer(port);
}

/* An adapter may have a port on each of two subnets, so only a switch or a linked port in common counts. */
static bool is_one_subnet(const Fabric *a, const Fabric *b)
{
	for (size_t i = 0; i < netdisc_fabric_count_nodes(a); i++) {
		const struct netdisc_node *node = netdisc_fabric_get_node(a, i);
		const struct netdisc_node *other = netdisc_fabric_find_node(b, netdisc_node_get_guid(node));

		if (other && netdisc_node_get_type(node) == NETDISC_NODE_SWITCH)
			return true;
		for (unsigned number = 1; other && number <= netdisc_node_count_ports(node); number++)
			if (is_linked(node, number) && is_linked(other, number))
				return true;
	}
	return false;
}

/* One view may join several that damage had kept apart. The first keeps its place and its origin. */
static void fold(GPtrArray *subnets)
{
	for (unsigned i = 0; i < subnets->len; i++) {
		for (unsigned j = i + 1; j < subnets->len; j++) {
			Fabric *merged;

			if (!is_one_subnet(subnets->pdata[i], subnets->pdata[j]) ||
			    netdisc_fabric_merge(subnets->pdata[j], subnets->pdata[i], &merged) < 0)
				continue;
			netdisc_fabric_unref(subnets->pdata[i]);
			subnets->pdata[i] = merged;
			g_ptr_array_remove_index(subnets, j);
			j = i;
		}
	}
}

GPtrArray *all_ports_scan(struct cli *cli, const struct netdisc_scan_options *options,
			  enum cli_status *status)
{
	GPtrArray *engines = cli_open_all(cli, options->flags & NETDISC_SCAN_VIA_SA ? MADFSM_UMAD_NO_SMP : 0);

	if (!engines)
		return NULL;

	g_autofree struct port_scan *scans = g_new(struct port_scan, engines->len);
	g_autoptr(GPtrArray) subnets = g_ptr_array_new_with_free_func((GDestroyNotify)netdisc_fabric_unref);

	run_scans(cli, engines, *options, scans);
	for (unsigned i = 0; i < engines->len; i++) {
		if (scans[i].fabric) {
			g_ptr_array_add(subnets, cli_apply_names(cli, scans[i].fabric));
		} else {
			cli_warn("cannot scan from %s port %u: %s", scans[i].port.device,
				 scans[i].port.number, scans[i].cause.message);
			*status = STATUS_PARTIAL;
		}
		netdisc_fabric_unref(scans[i].fabric);
	}
	fold(subnets);
	return subnets->len ? g_steal_pointer(&subnets) : NULL;
}

/* Standard output, a pipe or a device, which has no numbered siblings. */
static bool is_stream(const char *path)
{
	return !strcmp(path, "-") ||
	       (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

/* "a.snap" for the first, then "a-2.snap". */
static char *number_path(const char *path, unsigned index)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
	int stem = (int)(dot && dot != name ? (size_t)(dot - path) : strlen(path));

	if (!index || is_stream(path))
		return g_strdup(path);
	return g_strdup_printf("%.*s-%u%s", stem, path, index + 1, path + stem);
}

bool all_ports_write(struct cli *cli, const GPtrArray *subnets)
{
	enum netdisc_format format = cli_get_format(cli);
	struct madfsm_error error;

	if (subnets->len == 1)
		return cli_write(cli, subnets->pdata[0]);
	if (is_stream(cli_get_output(cli)) &&
	    (format == NETDISC_FORMAT_SNAPSHOT || format == NETDISC_FORMAT_CACHE)) {
		cli_fail("there are %u subnets, and each needs a file of its own; name the first with -o",
			 subnets->len);
		return false;
	}
	for (unsigned i = 0; i < subnets->len; i++) {
		g_autofree char *path = number_path(cli_get_output(cli), i);

		if (netdisc_fabric_save(subnets->pdata[i], format, path, &error) < 0) {
			cli_fail("%s", error.message);
			return false;
		}
		cli_warn("subnet %u of %u has %zu nodes%s%s", i + 1, subnets->len,
			 netdisc_fabric_count_nodes(subnets->pdata[i]),
			 strcmp(path, "-") ? ", written to " : "", strcmp(path, "-") ? path : "");
	}
	return true;
}
