/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs the trials of netdisc doctor, from the nearest to the one that needs the most, and prints them. */
#include "doctor-trials.h"

#include <netdisc/builder.h>

enum { N_SAMPLES = 5, REMEDY_INDENT = 11 };

static int compare_times(const void *a, const void *b)
{
	const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

	return (first > second) - (first < second);
}

int trial_measure(const struct trials *trials, const struct madfsm_request *request, union attribute *ret,
		  struct outcome *outcome)
{
	int64_t times_us[N_SAMPLES];

	for (unsigned i = 0; i < N_SAMPLES; i++) {
		g_autoptr(Reply) reply = NULL;
		const int r = ask_and_wait(trials->engine, request, &reply, &outcome->words)
				      ?: read_attribute(reply, ret, &outcome->words);

		if (r < 0)
			return r;
		times_us[i] = madfsm_reply_get_latency_us(reply);
		outcome->n_repeats += madfsm_reply_get_attempts(reply) - 1;
	}
	qsort(times_us, N_SAMPLES, sizeof *times_us, compare_times);
	outcome->round_trip_us = times_us[N_SAMPLES / 2];
	return 0;
}

enum verdict trial_fail(struct outcome *outcome, const char *remedy)
{
	outcome->remedy = remedy;
	return FAILED;
}

char *trial_name_node(const struct trials *trials, const struct madfsm_node_info *info,
		      const void *description)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *node;

	if (netdisc_builder_add_node(builder, madfsm_node_info_get_node_guid(info), NETDISC_NODE_CA, 1,
				     &node) < 0)
		g_assert_not_reached();
	if (description)
		netdisc_node_set_description(node, description, sizeof(struct madfsm_node_description));

	g_autoptr(Fabric) bare = netdisc_builder_finish(builder), named = cli_apply_names(trials->cli, bare);
	return g_strdup(netdisc_node_get_name(netdisc_fabric_get_node(named, 0)));
}

bool port_is_configured(const struct madfsm_local_port *port)
{
	return port->state == MADFSM_PORT_STATE_ACTIVE && port->sm_lid;
}

struct madfsm_request make_counter_request(struct madfsm_port_counters *selection, uint8_t number)
{
	*selection = (struct madfsm_port_counters){ 0 };
	madfsm_port_counters_set_port_select(selection, number);
	return (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_PERF,
					.attribute = MADFSM_ATTR_PORT_COUNTERS,
					.data = selection,
					.size = sizeof *selection };
}

static void print_outcome(const char *name, enum verdict verdict, const struct outcome *outcome)
{
	static const char *const verdicts[] = { [PASSED] = "ok", [FAILED] = "FAILED", [SKIPPED] = "skipped" };
	g_autofree char *time = outcome->round_trip_us < 0
					? g_strdup("-")
					: g_strdup_printf("%.3f ms", (double)outcome->round_trip_us / 1000);

	doctor_say("  %-7s  %-13s  %10s  %s", verdicts[verdict], name, time, outcome->words.message);
	if (outcome->remedy)
		doctor_explain(REMEDY_INDENT, "%s", outcome->remedy);
	if (verdict == PASSED && outcome->n_repeats)
		doctor_explain(
			REMEDY_INDENT,
			"Requests were lost or late, and were repeated %u time%s. 'netdisc check --counters' looks for a bad link.",
			outcome->n_repeats, cli_plural(outcome->n_repeats));
}

static void print_summary(const struct trials *trials, unsigned n_failed)
{
	const char *advice = "";

	if (trials->has_table && !trials->has_neighbour)
		advice = " The fabric can be read through this port with --via sa.";
	else if (trials->has_neighbour && !trials->has_table)
		advice = " A scan by directed routes, which is the default, still works.";
	if (n_failed)
		doctor_explain(0, "%u trial%s failed.%s", n_failed, cli_plural(n_failed), advice);
	else
		doctor_explain(0, "Everything that was tried works.%s", advice);
}

unsigned doctor_try_port(struct cli *cli, struct madfsm_engine *engine,
			 const struct madfsm_umad_inspection *report)
{
	static const struct {
		const char *name;
		enum verdict (*run)(struct trials *trials, struct outcome *outcome);
		bool needs_planes;
	} steps[] = {
		{ "local SMP", try_local_smp }, { "planes", try_planes, true },
		{ "neighbour", try_neighbour }, { "SA", try_sa },
		{ "table by RMPP", try_table }, { "counter", try_counter },
	};
	struct trials trials = { cli, engine, report };
	unsigned n_failed = 0;

	madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 0);
	doctor_say("  %-7s  %-13s  %10s  %s", "RESULT", "TRIAL", "ROUND TRIP", "DETAIL");
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		struct outcome outcome = { .round_trip_us = -1 };

		if (steps[i].needs_planes && report->port.n_planes < 2)
			continue;

		const enum verdict verdict =
			trials.has_hung ? CONCLUDE(&outcome, SKIPPED, NULL, "it needs the adapter")
					: steps[i].run(&trials, &outcome);
		print_outcome(steps[i].name, verdict, &outcome);
		n_failed += verdict == FAILED;
	}
	putchar('\n');
	print_summary(&trials, n_failed);
	return n_failed;
}
