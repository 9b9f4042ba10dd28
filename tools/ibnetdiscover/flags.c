/* SPDX-License-Identifier: BSD-2-Clause */
/* ibnetdiscover's command line. */
#include "compat.h"

#include <unistd.h>

#define SYSTEM_CONFIG "/etc/infiniband-diags/ibdiag.conf"

static enum compat_status print_usage(const struct cli_option *table)
{
	fprintf(stderr, "Usage: %s [OPTION...] [TOPOLOGY-FILE]\n\n", g_get_prgname());
	fputs("Discover the fabric, with the flags, output and exit statuses of ibnetdiscover\n\nOptions:\n",
	      stderr);
	options_print(table, stderr);
	fprintf(stderr, "\nExample, which needs no hardware:\n  %s --sim fattree:8:2 -S\n", g_get_prgname());
	return COMPAT_USAGE;
}

static bool parse_diff_checks(const char *text, unsigned *ret)
{
	static const char *const keys[] = { "ca", "sw", "router", "port", "lid", "nodedesc", NULL };
	g_autofree char *lower = g_ascii_strdown(text, -1);
	g_auto(GStrv) words = g_strsplit(lower, ",", -1);

	*ret = 0;
	for (char **word = words; *word; word++) {
		unsigned index;

		if (!**word)
			continue;
		if (!cli_parse_choice("--diffcheck", *word, keys, &index))
			return false;
		*ret |= SELECT_CA << index;
	}
	return true;
}

static bool parse_key(char *text, uint64_t *ret)
{
	bool valid = config_set_number(ret, text);

	memset(text, '*', strlen(text));
	if (valid)
		return true;
	text = getpass("M_Key: ");
	return text && *text && config_set_number(ret, text);
}

/* A bad number is only a warning, because ibnetdiscover goes on after one, and scripts may rely on that. */
static void parse_leniently(int code, const char *text, uint64_t *setting)
{
	if (!config_set_number(setting, text))
		cli_warn("-%c takes a number, not '%s'; going on without it", code, text);
}

/* Acts on an option whose row in the table names no place to store it. */
static enum compat_status apply_letter(char letter, char *value, struct cli_state *state, struct flags *flags)
{
	switch (letter) {
	case 'l':
		flags->list = SELECT_NODES;
		break;
	case 'H':
		flags->list = SELECT_CA;
		break;
	case 'S':
		flags->list = SELECT_SWITCH;
		break;
	case 'R':
		flags->list = SELECT_ROUTER;
		break;
	case 'g':
		flags->text |= NETDISC_TEXT_GROUPED;
		break;
	case 'f':
		flags->text |= NETDISC_TEXT_FULL;
		break;
	case 'C':
		config_set_device(state, value);
		break;
	case 'P':
		parse_leniently(letter, value, &state->port);
		break;
	case 'o':
		parse_leniently(letter, value, &state->window);
		break;
	case 'z':
		config_read(value, state);
		break;
	case 't':
		if (config_set_timeout(state, value))
			break;
		cli_warn("-t takes a positive number of milliseconds, not '%s'", value);
		return compat_fail(flags, "Invalid timeout");
	case 'y':
		return parse_key(value, &state->m_key) ? COMPAT_SUCCESS : compat_fail(flags, "Bad M_Key");
	default:
		break;
	}
	return COMPAT_SUCCESS;
}

/*
 * Options act in the order given, so that a later one overrides an earlier one, or a file that -z has read.
 */
static bool read_options(char **argv, struct cli_state *state, struct flags *flags, GPtrArray *arguments,
			 enum compat_status *status)
{
	const char *diff_checks = NULL;
	const struct cli_option table[] = {
		{ "list", NULL, "One line for each node", 'l' },
		{ "Hca_list", NULL, "One line for each adapter", 'H' },
		{ "Switch_list", NULL, "One line for each switch", 'S' },
		{ "Router_list", NULL, "One line for each router", 'R' },
		{ "ports", NULL, "One line for each port, always on standard output", 'p',
		  .flag = &flags->ports },
		{ "grouping", NULL, "Group the nodes that share a system image GUID", 'g' },
		{ "full", NULL, "Add the speed, width and VL codes to port lines", 'f' },
		{ "show", NULL, "First print the directed route to each link's far end", 's',
		  .flag = &flags->show },
		{ "max_hops", NULL, "Add the hops and the MADs used to the header", 'm',
		  .flag = &flags->max_hops },
		{ "node-name-map", "FILE", "Names by GUID (default: /etc/rdma/ib-node-name-map)",
		  .text = &state->names_path },
		{ "cache", "FILE", "Also write the binary cache", .text = &flags->cache },
		{ "load-cache", "FILE", "Read a fabric instead of scanning", .text = &flags->load_cache },
		{ "diff", "FILE", "Print what has changed since FILE", .text = &flags->diff },
		{ "diffcheck", "KEYS", "Of sw,ca,router,port (the default), lid and nodedesc",
		  .text = &diff_checks },
		{ "Ca", "DEVICE", "The local adapter; with --sim, the node to start from", 'C' },
		{ "Port", "PORT", "Its port", 'P' },
		{ "timeout", "MS", "Wait up to four times this long for an answer (default: 1000)", 't' },
		{ "outstanding_smps", "N", "The most SMPs outstanding (default: adapts)", 'o' },
		{ "m_key", "KEY", "The M_Key; anything but a number asks for it", 'y' },
		{ "config", "FILE", "Read FILE after " SYSTEM_CONFIG, 'z' },
		{ "sim", "FABRIC", "Simulate a fabric file, or a shape such as fattree:8:2",
		  .text = &state->sim_source },
		{ "fault", "FAULT", "Break the simulation, as in 'dead leaf01'; repeatable",
		  .list = &state->faults },
		{ "errors", NULL, "Accepted; problems are always shown", 'e' },
		{ "verbose", NULL, "Accepted", 'v' },
		{ "debug", NULL, "Print the engine's counters on standard error", 'd',
		  .flag = &flags->debug },
		{ "help", NULL, "Show this help", 'h' },
		{ "version", NULL, "Show the version", 'V' },
		/*
		 * ibnetdiscover takes these two abbreviations, which --sim and --fault would make ambiguous.
		 */
		{ "s", .flag = &flags->show },
		{ "f", .letter = 'f' },
		{ 0 },
	};
	g_autofree char *help_command = g_strconcat(g_get_prgname(), " -h", NULL);
	struct option_reader reader = { table, argv, help_command, .is_traditional = true,
					.arguments = arguments };

	for (const struct cli_option *option;
	     *status == COMPAT_SUCCESS && (option = options_read_next(&reader));) {
		if (option->letter == 'V') {
			fprintf(stderr, "%s BUILD VERSION: %s (netdisc)\n", argv[0], NETDISC_VERSION);
			return false;
		}
		if (option->letter == 'h')
			*status = print_usage(table);
		else if (option->text == &diff_checks)
			*status = parse_diff_checks(reader.value, &flags->diff_checks) ? COMPAT_SUCCESS
										       : COMPAT_USAGE;
		else
			*status = apply_letter(option->letter, reader.value, state, flags);
	}
	if (reader.has_failed)
		*status = COMPAT_USAGE;
	return *status == COMPAT_SUCCESS;
}

bool flags_parse(char **argv, struct cli_state *state, struct flags *ret, enum compat_status *status)
{
	g_autoptr(GPtrArray) arguments = g_ptr_array_new();

	*ret = (struct flags){ .invoked_as = argv[0], .diff_checks = SELECT_NODES | SELECT_PORT };
	*status = COMPAT_SUCCESS;
	if (access(SYSTEM_CONFIG, R_OK) == 0)
		config_read(SYSTEM_CONFIG, state);
	if (!read_options(argv, state, ret, arguments, status))
		return false;

	if (arguments->len > 1)
		cli_warn("only one file is written; ignoring '%s'", (const char *)arguments->pdata[1]);
	state->output = arguments->len && !ret->ports ? arguments->pdata[0] : NULL;
	state->window = MIN(state->window, CLI_MAX_WINDOW);
	state->port = MIN(state->port, UINT_MAX);
	if (!cli_check_faults(state))
		*status = COMPAT_USAGE;
	return *status == COMPAT_SUCCESS;
}
