/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc doctor: the local ports, and what works through them. */
#include "doctor.h"

#include <errno.h>
#include <inttypes.h>

enum { LINE_WIDTH = 100 };

typedef struct madfsm_umad_inspection Report;

void doctor_say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strchomp(g_strdup_vprintf(format, arguments));
	va_end(arguments);
	puts(madfsm_text_clean(text, strlen(text), text));
	fflush(stdout);
}

void doctor_explain(int indent, const char *format, ...)
{
	g_autoptr(GString) line = g_string_new(NULL);
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	/* A command between quotes counts as one word, so that it stays on one line and can be copied. */
	g_autofree char *clean = g_utf8_make_valid(text, -1);
	g_auto(GStrv) words =
		g_regex_split_simple("(?<!\\S)(?:'[^']*'|`[^`]*`)(*SKIP)(*FAIL)| ", clean, 0, 0);
	for (char **word = words; *word; word++) {
		if (line->len && indent + line->len + strlen(*word) > LINE_WIDTH) {
			doctor_say("%*s%s", indent, "", line->str);
			g_string_assign(line, g_str_has_prefix(text, "- ") ? "  " : "");
		}
		g_string_append_printf(line, "%s ", *word);
	}
	doctor_say("%*s%s", indent, "", line->str);
}

/* ---- The table of ports ---- */

static char *describe_kind(const struct madfsm_local_port *port)
{
	static const char *const kinds[] = {
		[MADFSM_LOCAL_PORT_INFINIBAND] = "InfiniBand",
		[MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION] = "virtual function",
		[MADFSM_LOCAL_PORT_MULTI_PLANE] = "XDR",
		[MADFSM_LOCAL_PORT_ETHERNET] = "Ethernet",
		[MADFSM_LOCAL_PORT_OMNI_PATH] = "Omni-Path",
	};

	if (port->plane)
		return g_strdup_printf("XDR plane %u of %u", port->plane, port->n_planes);
	return g_strdup(port->kind < G_N_ELEMENTS(kinds) ? kinds[port->kind] : "unknown");
}

static const char *describe_state(const Report *report)
{
	if (report->phys_state == MADFSM_PHYS_STATE_DISABLED)
		return "Disabled";
	return madfsm_port_state_to_label(report->port.state) ?: "?";
}

/* Whether a queue pair exists is not known unless its device could be opened. */
static const char *describe_queue_pair(int error)
{
	if (error == -EPROTONOSUPPORT)
		return "no";
	return error ? "?" : "yes";
}

static const char *describe_grh(const Report *report)
{
	if (report->qp1_result)
		return "?";
	if (report->port.grh_required)
		return "required";
	/* Only a port with a LID is probed for it. */
	return report->port.lid && report->port.lid <= MADFSM_MAX_UNICAST_LID ? "optional" : "?";
}

static const char *describe_access(const Report *report)
{
	if (report->qp0_result == -EACCES || report->qp1_result == -EACCES)
		return "denied";
	return report->qp1_result && report->qp1_result != -EPROTONOSUPPORT ? "no device" : "ok";
}

static void print_table(const Report *reports, int count)
{
#define ROW "%c %-*s  %-4s  %-16s  %-10s  %-5s  %-3s  %-3s  %-8s  %s"
	int width = (int)strlen("DEVICE");

	for (int i = 0; i < count; i++)
		width = MAX(width, (int)strlen(reports[i].port.device));
	doctor_say(ROW, ' ', width, "DEVICE", "PORT", "KIND", "STATE", "LID", "QP0", "QP1", "GRH", "ACCESS");
	for (const Report *report = reports; report < reports + count; report++) {
		g_autofree char *number = g_strdup_printf("%u", report->port.number);
		g_autofree char *lid =
			report->port.lid ? g_strdup_printf("%u", report->port.lid) : g_strdup("-");
		g_autofree char *kind = describe_kind(&report->port);

		doctor_say(ROW, report->is_default ? '*' : ' ', width, report->port.device, number, kind,
			   describe_state(report), lid, describe_queue_pair(report->qp0_result),
			   describe_queue_pair(report->qp1_result), describe_grh(report),
			   describe_access(report));
	}
#undef ROW
}

/* ---- The choice among them ---- */

static bool is_infiniband(const Report *report)
{
	return report->port.kind != MADFSM_LOCAL_PORT_ETHERNET &&
	       report->port.kind != MADFSM_LOCAL_PORT_OMNI_PATH;
}

static const Report *find_default(const Report *reports, int count)
{
	for (int i = 0; i < count; i++)
		if (reports[i].is_default)
			return &reports[i];
	return NULL;
}

/* If no port can be the default, the best InfiniBand port that opens is tried, to show what still works. */
static const Report *choose_for_trials(const Report *reports, int count)
{
	const Report *chosen = find_default(reports, count);

	for (int i = 0; !chosen && i < count; i++)
		if (is_infiniband(&reports[i]) && !reports[i].qp1_result)
			chosen = &reports[i];
	return chosen && is_infiniband(chosen) && (!chosen->qp0_result || !chosen->qp1_result) ? chosen
											       : NULL;
}

/*
 * Returns why the port is passed over, or NULL if it is usable and merely comes later. The caller frees it.
 */
static char *explain_port(const Report *report)
{
	const char *trouble = report->qp1_result ? report->qp1_error.message : report->qp0_error.message;

	if (is_infiniband(report) && *trouble)
		return g_strdup(trouble);
	if (is_infiniband(report) && report->port.state == MADFSM_PORT_STATE_ACTIVE)
		return NULL;
	return g_strdup_printf("%s port %u is passed over: %s", report->port.device, report->port.number,
			       report->reason);
}

static void print_choice(const Report *reports, int count, const Report *tried)
{
	g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Report *chosen = find_default(reports, count);

	if (chosen)
		doctor_explain(0, "The default (*) is %s port %u: %s.", chosen->port.device,
			       chosen->port.number, chosen->reason);
	else if (tried)
		doctor_explain(0, "No port can be the default. The best one is %s port %u, but %s.",
			       tried->port.device, tried->port.number, tried->reason);
	else
		doctor_say("No port can be the default.");

	/* The planes of one port can have the same trouble, which is told once. */
	for (const Report *report = reports; report < reports + count; report++) {
		char *words = report != chosen && report != tried ? explain_port(report) : NULL;

		if (words && g_hash_table_add(said, words))
			doctor_explain(2, "- %s.", words);
	}
}

/* ---- The report ---- */

static enum cli_status try_port(struct cli *cli, const Report *report)
{
	const struct madfsm_local_port *port = &report->port;
	const bool sends_smps = !report->qp0_result && !cli_is_via_sa(cli);
	struct madfsm_engine *engine =
		cli_open_port(cli, port, MADFSM_UMAD_ALLOW_DOWN | (sends_smps ? 0 : MADFSM_UMAD_NO_SMP));

	if (!engine)
		return STATUS_FAILED;
	doctor_say("Trying %s port %u, GUID 0x%016" PRIx64 "%s%s, with a timeout of %" PRIu64 " ms%s%s:",
		   port->device, port->number, port->guid, *report->smi_device ? ", QP0 on " : "",
		   report->smi_device, madfsm_engine_get_option(engine, MADFSM_OPTION_TIMEOUT_MS),
		   madfsm_engine_get_option(engine, MADFSM_OPTION_M_KEY) ? " and an M_Key" : "",
		   madfsm_engine_get_option(engine, MADFSM_OPTION_SM_KEY) ? " and an SM_Key" : "");
	return doctor_try_port(cli, engine, report) ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum cli_status report_ports(struct cli *cli, const Report *reports, int count)
{
	const Report *tried = choose_for_trials(reports, count);
	bool has_infiniband = false;

	print_table(reports, count);
	putchar('\n');
	print_choice(reports, count, tried);
	putchar('\n');
	if (tried)
		return try_port(cli, tried);
	for (int i = 0; i < count; i++)
		has_infiniband |= is_infiniband(&reports[i]);
	if (has_infiniband)
		doctor_say("Nothing was tried, because no InfiniBand port could be opened.");
	else
		doctor_explain(
			0,
			"Nothing was tried, because netdisc reads only InfiniBand fabrics. Run it on a host that is "
			"cabled to one. If a ConnectX card should run InfiniBand, set its LINK_TYPE with mstconfig. For Omni-Path, use opareport.");
	return STATUS_FAILED;
}

static enum cli_status run(struct cli *cli)
{
	g_autofree Report *reports = NULL;
	struct madfsm_error error;
	const int count = cli_inspect_ports(cli, &reports, &error);

	if (count < 0 && !*error.message)
		return STATUS_FAILED;
	doctor_print_versions();
	if (cli_get_sim_source(cli))
		doctor_say("The ports and the times are simulated.");
	putchar('\n');
	if (count > 0)
		return report_ports(cli, reports, count);
	doctor_explain(0, "No port was found: %s.", error.message);

	/* If other ports exist, only -C, -P or --plane was wrong, and the message has said so. */
	if (madfsm_umad_inspect(NULL, 0, 0, &reports, NULL) < 0) {
		putchar('\n');
		doctor_examine_host();
	}
	return STATUS_FAILED;
}

const struct command command_doctor = {
	.name = "doctor",
	.summary = "List the local ports, and try what works through them",
	.help = "It says which port is the default and why. Through that port it tries a local SMP, the\n"
		"neighbour, the SA, a table by RMPP and a counter, and gives a remedy for each failure.\n"
		"It only reads, and prints no key, so its output can go into a bug report. The exit status\n"
		"is 1 if a trial failed, and 2 if there is no InfiniBand port to try.\n"
		"\n"
		"Examples:\n"
		"  netdisc doctor\n"
		"  netdisc doctor -C mlx5_1 --via sa\n"
		"  netdisc doctor --sim fattree:8:2 --fault 'manager none'\n",
	.groups = CLI_LIVE | CLI_VIA | CLI_NAMES,
	.run = run,
};
