/* SPDX-License-Identifier: BSD-2-Clause */
/* The trials of netdisc doctor that need GMPs: the SA, one of its tables, and a counter. */
#include "../../libnetdisc/scan/sa/table-timeout.h"
#include "doctor-trials.h"

#include <errno.h>

enum verdict try_sa(struct trials *trials, struct outcome *outcome)
{
	const struct madfsm_local_port *port = &trials->report->port;
	union attribute answer;

	if (trials->report->qp1_result)
		return CONCLUDE(outcome, FAILED, trials->report->qp1_error.message,
				"the port's QP1 cannot be used");
	if (port->state == MADFSM_PORT_STATE_DOWN)
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs a link");
	if (!port_is_configured(port))
		return CONCLUDE(
			outcome, FAILED,
			"Start a subnet manager, such as opensm, on one host or switch of the fabric.",
			"no subnet manager has configured the port");

	const int r = trial_measure(trials, &sa_ping, &answer, outcome);
	if (r == -ETIMEDOUT)
		return CONCLUDE(
			outcome, FAILED,
			"The subnet manager may have stopped, be on standby or be too busy: look in its log, or raise --timeout. It also ignores a wrong --sm-key.",
			"no answer from LID %u, where the port expects the subnet manager", port->sm_lid);
	if (r < 0)
		return trial_fail(outcome, is_local_error(r)
						   ? "The request did not leave this host: look in dmesg."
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

enum verdict try_table(struct trials *trials, struct outcome *outcome)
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
		return trial_fail(
			outcome,
			"A busy manager or a lossy link can keep a long answer from arriving: raise --timeout, and look in the manager's log.");
	if (madfsm_reply_check(reply, &outcome->words) < 0)
		return trial_fail(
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

enum verdict try_counter(struct trials *trials, struct outcome *outcome)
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
	if (!port_is_configured(port))
		return CONCLUDE(outcome, SKIPPED, NULL, "it needs a subnet manager's routes");
	request.to = (struct madfsm_address){ .lid = is_far ? far_lid : port->lid,
					      .port_guid = is_far ? madfsm_node_info_get_port_guid(info)
								  : port->guid };

	const bool has_path = trials->has_sa && find_address_of_lid(trials->engine, request.to.lid,
								    request.to.port_guid, &request.to);
	g_autofree char *name =
		is_far ? trial_name_node(trials, info,
					 madfsm_node_record_get_node_description(&trials->counted))
		       : g_strdup(LOCAL_NAME);
	g_autofree char *place = g_strdup_printf("%s port %u, at LID %u on SL %u", name, number,
						 request.to.lid, request.to.sl);
	const int r = trial_measure(trials, &request, &answer, outcome);
	const struct madfsm_error cause = outcome->words;

	if (is_local_error(r))
		return trial_fail(outcome, "The request did not leave this host: look in dmesg.");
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
