/* SPDX-License-Identifier: BSD-2-Clause */
/* The requests that netdisc doctor tries, from the nearest to the one that needs the most. All are Gets. */
#include "../../libnetdisc/scan/sa/table-timeout.h"
#include "ask.h"
#include "doctor.h"

#include <netdisc/builder.h>

#include <errno.h>
#include <inttypes.h>

enum { N_SAMPLES = 5, REMEDY_INDENT = 11 };

enum verdict { PASSED, FAILED, SKIPPED };

/* The outcome of one trial. */
struct outcome {
	int64_t round_trip_us; /* the median; negative if nothing answered */
	unsigned n_repeats;
	struct madfsm_error words; /* what was seen, or why the trial failed or was skipped */
	const char *remedy;        /* may be NULL */
};

/* What the trials so far have learned. */
struct trials {
	struct cli *cli;
	struct madfsm_engine *engine;
	const struct madfsm_port_report *report;
	bool has_hung; /* the adapter answers nothing, so no further trial could tell anything */
	bool has_local_smp, has_neighbour, has_sa, has_table;
	struct madfsm_node_info neighbour; /* zero unless it has answered */
	struct madfsm_node_record
		counted; /* the node whose counters will be read; its LID is 0 if none is known */
};

/* Sets the words and the remedy of @outcome, and evaluates to @verdict. */
#define CONCLUDE(outcome, verdict, advice, ...)                                                              \
	(madfsm_error_set(&(outcome)->words, 0, __VA_ARGS__), (outcome)->remedy = (advice), verdict)

static int compare_times(const void *a, const void *b)
{
	const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

	return (first > second) - (first < second);
}

/* Asks a few times, one after the other, and keeps the last answer. Fails as ask_attribute() does. */
static int measure(const struct trials *trials, const struct madfsm_request *request, union attribute *ret,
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

static enum verdict fail(struct outcome *outcome, const char *remedy)
{
	outcome->remedy = remedy;
	return FAILED;
}

/* The name that other commands would give the node. @description may be NULL. The caller frees the name. */
static char *name_node(const struct trials *trials, const struct madfsm_node_info *info,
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

/* The local node is not named, because its description is usually the host's name. */
static const char local_name[] = "this adapter";

static bool is_configured(const struct madfsm_local_port *port)
{
	return port->state == MADFSM_PORT_STATE_ACTIVE && port->sm_lid;
}

static struct madfsm_request make_counter_request(struct madfsm_port_counters *selection, uint8_t number)
{
	*selection = (struct madfsm_port_counters){ 0 };
	madfsm_port_counters_set_port_select(selection, number);
	return (struct madfsm_request){ .mgmt_class = MADFSM_CLASS_PERF,
					.attribute = MADFSM_ATTR_PORT_COUNTERS,
					.data = selection,
					.size = sizeof *selection };
}

/* ---- SMPs ---- */

/* A wrong M_Key silences only SMPs. An adapter that has hung also ignores a request for its own counters. */
static bool are_gmps_silent(const struct trials *trials)
{
	const struct madfsm_local_port *port = &trials->report->port;
	struct madfsm_port_counters selection;
	struct madfsm_request request = make_counter_request(&selection, MAX(port->number, 1));
	g_autoptr(Reply) reply = NULL;

	return is_configured(port) &&
	       !find_address_of_lid(trials->engine, port->lid, port->guid, &request.to) &&
	       ask_and_wait(trials->engine, &request, &reply, NULL) == -ETIMEDOUT;
}

static int ask_node(struct trials *trials, struct madfsm_route route, union attribute *ret,
		    struct outcome *outcome)
{
	struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SMP_DIRECTED,
					  .attribute = MADFSM_ATTR_NODE_INFO,
					  .route = &route };
	const struct madfsm_node_info *info = &ret->node_info;
	union attribute description;
	const int r = measure(trials, &request, ret, outcome);

	if (r < 0)
		return r;
	request.attribute = MADFSM_ATTR_NODE_DESCRIPTION;

	const bool has_description =
		route.hops && ask_attribute(trials->engine, &request, &description, NULL) == 0;
	g_autofree char *name = route.hops ? name_node(trials, info, has_description ? &description : NULL)
					   : g_strdup(local_name);
	return madfsm_error_set(&outcome->words, 0, "%s port %u (vendor 0x%x, device 0x%x)", name,
				madfsm_node_info_get_local_port_num(info),
				madfsm_node_info_get_vendor_id(info), madfsm_node_info_get_device_id(info));
}

static enum verdict try_local_smp(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_port_report *report = trials->report;
	union attribute answer;

	if (cli_is_via_sa(trials->cli))
		return CONCLUDE(outcome, SKIPPED, NULL, "--via sa sends no SMP");
	if (report->qp0_result)
		return CONCLUDE(outcome, FAILED, report->qp0_error.message, "the port's QP0 cannot be used");

	const int r = ask_node(trials, (struct madfsm_route){ 0 }, &answer, outcome);
	if (r == -EPROTONOSUPPORT || r == -EINVAL)
		return fail(
			outcome,
			"A virtual function refuses SMPs: use --via sa there. On another port, check --m-key.");
	if (r < 0) {
		/* The engine has given up on the port, which may still carry GMPs. */
		madfsm_engine_reopen(trials->engine, NULL);
		trials->has_hung = are_gmps_silent(trials);
		if (trials->has_hung)
			return CONCLUDE(
				outcome, FAILED,
				"The adapter or its driver has hung: look in dmesg, and reload the driver.",
				"this adapter answers neither an SMP nor a request for its own counters");
		return fail(
			outcome,
			"If the subnet uses an M_Key, give it with --m-key. Otherwise the adapter or its driver has hung: look in dmesg, and reload the driver.");
	}
	trials->has_local_smp = true;
	return PASSED;
}

static enum verdict try_planes(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	g_autofree char *down = cli_describe_down_planes(port);

	if (down)
		return CONCLUDE(
			outcome, FAILED,
			"Check this host's cable, and that each plane's switch is on and its port is enabled.",
			"%s", down);
	return CONCLUDE(outcome, PASSED, NULL, "all %u have a link", port->n_planes);
}

static enum verdict try_neighbour(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	union attribute answer;

	if (trials->report->phys_state == MADFSM_PHYS_STATE_DISABLED)
		return CONCLUDE(outcome, FAILED,
				"Enable it with ibportstate, or choose another port with -C and -P.",
				"the port is disabled");
	if (port->state == MADFSM_PORT_STATE_DOWN)
		return CONCLUDE(outcome, FAILED,
				"Check this host's cable, and that the switch is on and its port is enabled.",
				"the port has no link");
	if (!trials->has_local_smp)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs SMPs");
	if (!port->number)
		return CONCLUDE(outcome, SKIPPED, NULL, "this is a switch's own port 0, which has no cable");
	if (ask_node(trials, (struct madfsm_route){ 1, { 0, port->number } }, &answer, outcome) < 0)
		return fail(
			outcome,
			"A node ignores SMPs with the wrong M_Key, and counts them as violations. Give the subnet's key with --m-key, or use --via sa if each port has its own. If there is no M_Key, the switch may have hung.");
	trials->has_neighbour = true;
	trials->neighbour = answer.node_info;
	return PASSED;
}

/* ---- GMPs ---- */

static enum verdict try_sa(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_request request = { .mgmt_class = MADFSM_CLASS_SA,
						.attribute = MADFSM_ATTR_CLASS_PORT_INFO };
	const struct madfsm_local_port *port = &trials->report->port;
	union attribute answer;

	if (trials->report->qp1_result)
		return CONCLUDE(outcome, FAILED, trials->report->qp1_error.message,
				"the port's QP1 cannot be used");
	if (port->state == MADFSM_PORT_STATE_DOWN)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs a link");
	if (!is_configured(port))
		return CONCLUDE(
			outcome, FAILED,
			"Start a subnet manager, such as opensm, on one host or switch of the fabric.",
			"no subnet manager has configured the port");

	const int r = measure(trials, &request, &answer, outcome);
	if (r == -ETIMEDOUT)
		return CONCLUDE(
			outcome, FAILED,
			"The subnet manager may have stopped, be on standby or be too busy: look in its log, or raise --timeout. It also ignores a wrong --sm-key.",
			"no answer from LID %u, where the port expects the subnet manager", port->sm_lid);
	if (r < 0)
		return fail(outcome, is_local_error(r) ? "The request did not leave this host: look in dmesg."
						       : "Look in the subnet manager's log.");
	trials->has_sa = true;
	return CONCLUDE(outcome, PASSED, NULL, "at LID %u, on SL %u", port->sm_lid, port->sm_sl);
}

static bool is_neighbour(const struct trials *trials, const struct madfsm_node_info *info)
{
	return trials->has_neighbour &&
	       madfsm_node_info_get_port_guid(info) == madfsm_node_info_get_port_guid(&trials->neighbour);
}

/*
 * A request to the local port never crosses the cable, so the neighbour is the best choice, then any switch.
 */
static int rank_for_counters(const struct trials *trials, const struct madfsm_node_record *record)
{
	const struct madfsm_node_info *info = madfsm_node_record_get_node_info(record);
	const uint16_t lid = madfsm_node_record_get_lid(record);

	if (!lid || lid == trials->report->port.lid)
		return lid != 0;
	if (is_neighbour(trials, info))
		return 4;
	return madfsm_node_info_get_node_type(info) == MADFSM_NODE_TYPE_SWITCH ? 3 : 2;
}

static enum verdict try_table(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = MADFSM_ATTR_NODE_RECORD,
		.timeout_ms = sa_get_table_timeout_ms(trials->engine),
	};
	g_autoptr(Reply) reply = NULL;
	size_t size;

	if (!trials->has_sa)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs the SA");
	if (ask_and_wait(trials->engine, &request, &reply, &outcome->words) < 0)
		return fail(
			outcome,
			"A busy manager or a lossy link can keep a long answer from arriving: raise --timeout, and look in the manager's log.");
	if (madfsm_reply_check(reply, &outcome->words) < 0)
		return fail(
			outcome,
			"The manager may give whole tables only to those who know its SM_Key: add --sm-key.");

	const int count = madfsm_reply_count_records(reply, sizeof(struct madfsm_node_record));
	if (count < 0)
		return CONCLUDE(
			outcome, FAILED,
			"Long answers need RMPP, which ibsim lacks. Scan by directed routes; counters are then read on SL 0.",
			"the table of NodeRecords was cut short");
	for (int i = 0; i < count; i++) {
		const struct madfsm_node_record *record = madfsm_reply_get_record(reply, i);

		if (rank_for_counters(trials, record) > rank_for_counters(trials, &trials->counted))
			trials->counted = *record;
	}
	madfsm_reply_get_data(reply, &size);
	outcome->round_trip_us = madfsm_reply_get_latency_us(reply);
	outcome->n_repeats = madfsm_reply_get_attempts(reply) - 1;
	trials->has_table = true;
	return CONCLUDE(outcome, PASSED, NULL, "%d NodeRecord%s in %zu bytes", count, cli_plural(count),
			size);
}

static enum verdict try_counter(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	const struct madfsm_node_info *info = madfsm_node_record_get_node_info(&trials->counted);
	const uint16_t far_lid = madfsm_node_record_get_lid(&trials->counted);
	const uint8_t far_number =
		madfsm_node_info_get_local_port_num(is_neighbour(trials, info) ? &trials->neighbour : info);
	const uint8_t number = MAX(far_lid ? far_number : port->number, 1);
	const bool is_far = far_lid && far_lid != port->lid;
	struct madfsm_port_counters selection;
	struct madfsm_request request = make_counter_request(&selection, number);
	union attribute answer;

	if (trials->report->qp1_result)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs QP1");
	if (!is_configured(port))
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs a subnet manager's routes");
	request.to = (struct madfsm_address){ .lid = is_far ? far_lid : port->lid,
					      .port_guid = is_far ? madfsm_node_info_get_port_guid(info)
								  : port->guid };

	const bool has_path = trials->has_sa && find_address_of_lid(trials->engine, request.to.lid,
								    request.to.port_guid, &request.to);
	g_autofree char *name =
		is_far ? name_node(trials, info, madfsm_node_record_get_node_description(&trials->counted))
		       : g_strdup(local_name);
	g_autofree char *place = g_strdup_printf("%s port %u, at LID %u on SL %u", name, number,
						 request.to.lid, request.to.sl);
	const int r = measure(trials, &request, &answer, outcome);
	const struct madfsm_error cause = outcome->words;

	if (is_local_error(r))
		return fail(outcome, "The request did not leave this host: look in dmesg.");
	if (r == -ETIMEDOUT && !trials->has_sa && !trials->has_local_smp)
		return CONCLUDE(
			outcome, FAILED,
			"Not even this adapter answers, so it or its driver may have hung, which would also explain the SA's silence: look in dmesg.",
			"%s: %s", place, cause.message);
	if (r == -ETIMEDOUT && !has_path)
		return CONCLUDE(
			outcome, FAILED,
			"The SA gave no path to this LID, so SL 0 may be the wrong one. Look in the subnet manager's log.",
			"%s: %s", place, cause.message);
	if (r < 0)
		return CONCLUDE(
			outcome, FAILED,
			"Counters need the manager's routes, and full membership of the default partition (P_Key 0xffff). Ask the fabric's administrator.",
			"%s: %s", place, cause.message);
	return CONCLUDE(outcome, PASSED, NULL, "PortCounters of %s", place);
}

/* ---- The report ---- */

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
			 const struct madfsm_port_report *report)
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
