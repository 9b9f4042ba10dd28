/* SPDX-License-Identifier: BSD-2-Clause */
/* ibnetdiscover's command line. Scripts rely on getopt's ways, such as -P1 and --Sw, which GOption lacks. */
#include "compat.h"

#include <getopt.h>
#include <unistd.h>

#define SYSTEM_CONFIG "/etc/infiniband-diags/ibdiag.conf"

enum { NAME_MAP = 256, CACHE, LOAD_CACHE, DIFF, DIFF_CHECK, SIM, FAULT };

static const struct {
	const char *name;
	int code;
	const char *value, *help;
} table[] = {
	{ "list", 'l', NULL, "One line for each node" },
	{ "Hca_list", 'H', NULL, "One line for each adapter" },
	{ "Switch_list", 'S', NULL, "One line for each switch" },
	{ "Router_list", 'R', NULL, "One line for each router" },
	{ "ports", 'p', NULL, "One line for each port, always on standard output" },
	{ "grouping", 'g', NULL, "Group the nodes that share a system image GUID" },
	{ "full", 'f', NULL, "Add the speed, width and VL codes to port lines" },
	{ "show", 's', NULL, "First print the directed route to each link's far end" },
	{ "max_hops", 'm', NULL, "Add the hops and the MADs used to the header" },
	{ "node-name-map", NAME_MAP, "FILE", "Names by GUID (default: /etc/rdma/ib-node-name-map)" },
	{ "cache", CACHE, "FILE", "Also write the binary cache" },
	{ "load-cache", LOAD_CACHE, "FILE", "Read a fabric instead of scanning" },
	{ "diff", DIFF, "FILE", "Print what has changed since FILE" },
	{ "diffcheck", DIFF_CHECK, "KEYS", "Of sw,ca,router,port (the default), lid and nodedesc" },
	{ "Ca", 'C', "DEVICE", "The local adapter; with --sim, the node to start from" },
	{ "Port", 'P', "PORT", "Its port" },
	{ "timeout", 't', "MS", "Wait up to four times this long for an answer (default: 1000)" },
	{ "outstanding_smps", 'o', "N", "The most SMPs outstanding (default: adapts)" },
	{ "m_key", 'y', "KEY", "The M_Key; anything but a number asks for it" },
	{ "config", 'z', "FILE", "Read FILE after " SYSTEM_CONFIG },
	{ "sim", SIM, "FABRIC", "Simulate a fabric file, or a shape such as fattree:8:2" },
	{ "fault", FAULT, "FAULT", "Break the simulation, as in 'dead leaf01'; repeatable" },
	{ "errors", 'e', NULL, "Accepted; problems are always shown" },
	{ "verbose", 'v', NULL, "Accepted" },
	{ "debug", 'd', NULL, "Print the engine's counters on standard error" },
	{ "help", 'h', NULL, "Show this help" },
	{ "version", 'V', NULL, "Show the version" },
};

static enum compat_status print_usage(void)
{
	fprintf(stderr, "Usage: %s [OPTION...] [TOPOLOGY-FILE]\n\n", g_get_prgname());
	fputs("Discover the fabric, with the flags, output and exit statuses of ibnetdiscover\n\nOptions:\n",
	      stderr);
	for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
		cli_print_option(stderr, table[i].code < NAME_MAP ? (char)table[i].code : '\0', table[i].name,
				 table[i].value, table[i].help);
	fprintf(stderr, "\nExample, which needs no hardware:\n  %s --sim fattree:8:2 -S\n", g_get_prgname());
	return COMPAT_USAGE;
}

static int next_option(int argc, char **argv)
{
	/* --sim and --fault would make these two abbreviations ambiguous. */
	struct option options[G_N_ELEMENTS(table) + 3] = { { "s", .val = 's' }, { "f", .val = 'f' } };
	g_autoptr(GString) letters = g_string_new(":");

	for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
		options[i + 2] =
			(struct option){ table[i].name, table[i].value != NULL, NULL, table[i].code };
		if (table[i].code < NAME_MAP)
			g_string_append_printf(letters, "%c%s", table[i].code, table[i].value ? ":" : "");
	}
	return getopt_long(argc, argv, letters->str, options, NULL);
}

static enum compat_status report_misuse(int code, const char *word)
{
	const char *names[G_N_ELEMENTS(table) + 1] = { 0 };
	g_autofree char *option = g_strndup(word, strcspn(word, "=")); /* what follows may be a key */
	bool is_known = false;

	for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
		names[i] = table[i].name;
		is_known |= table[i].code == optopt;
	}

	const char *nearest = cli_suggest(option + strspn(option, "-"), names);
	if (is_known)
		cli_warn("%s takes %s value; -h lists the options", option, code == ':' ? "a" : "no");
	else if (optopt)
		cli_warn("unknown option -%c; -h lists the options", optopt);
	else if (nearest)
		cli_warn("unknown option %s; did you mean --%s?", option, nearest);
	else
		cli_warn("unknown option %s; -h lists the options", option);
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

/* ibnetdiscover goes on after such a value, and a script may pass one. */
static void parse_leniently(int code, const char *text, uint64_t *setting)
{
	if (!config_set_number(setting, text))
		cli_warn("-%c takes a number, not '%s'; going on without it", code, text);
}

static void replace(char **setting, const char *text)
{
	g_free(*setting);
	*setting = g_strdup(text);
}

static void append(char ***list, const char *text)
{
	const unsigned length = *list ? g_strv_length(*list) : 0;

	*list = g_renew(char *, *list, length + 2);
	(*list)[length] = g_strdup(text);
	(*list)[length + 1] = NULL;
}

static void apply_output_flag(int code, struct flags *flags)
{
	switch (code) {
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
	case CACHE:
		flags->cache = optarg;
		break;
	case LOAD_CACHE:
		flags->load_cache = optarg;
		break;
	case DIFF:
		flags->diff = optarg;
		break;
	default:
		flags->ports |= code == 'p';
		flags->show |= code == 's';
		flags->max_hops |= code == 'm';
		flags->debug |= code == 'd';
	}
}

static enum compat_status apply_flag(int code, struct cli_state *state, struct flags *flags)
{
	switch (code) {
	case 'C':
		config_set_device(state, optarg);
		break;
	case 'P':
		parse_leniently(code, optarg, &state->port);
		break;
	case 'o':
		parse_leniently(code, optarg, &state->window);
		break;
	case 'z':
		config_read(optarg, state);
		break;
	case NAME_MAP:
		replace(&state->names_path, optarg);
		break;
	case SIM:
		replace(&state->sim_source, optarg);
		break;
	case FAULT:
		append(&state->faults, optarg);
		break;
	case 't':
		if (config_set_timeout(state, optarg))
			break;
		cli_warn("-t takes a positive number of milliseconds, not '%s'", optarg);
		return compat_fail(flags, "Invalid timeout");
	case 'y':
		return parse_key(optarg, &state->m_key) ? COMPAT_SUCCESS : compat_fail(flags, "Bad M_Key");
	case DIFF_CHECK:
		return parse_diff_checks(optarg, &flags->diff_checks) ? COMPAT_SUCCESS : COMPAT_USAGE;
	case 'h':
		return print_usage();
	default:
		apply_output_flag(code, flags);
	}
	return COMPAT_SUCCESS;
}

bool flags_parse(int argc, char **argv, struct cli_state *state, struct flags *ret,
		 enum compat_status *status)
{
	*ret = (struct flags){ .invoked_as = argv[0], .diff_checks = SELECT_NODES | SELECT_PORT };
	*status = COMPAT_SUCCESS;
	if (access(SYSTEM_CONFIG, R_OK) == 0)
		config_read(SYSTEM_CONFIG, state);

	for (int code; (code = next_option(argc, argv)) != -1;) {
		if (code == 'V') {
			fprintf(stderr, "%s BUILD VERSION: %s (netdisc)\n", argv[0], NETDISC_VERSION);
			return false;
		}
		*status = code == '?' || code == ':' ? report_misuse(code, argv[optind - 1])
						     : apply_flag(code, state, ret);
		if (*status != COMPAT_SUCCESS)
			return false;
	}
	if (optind + 1 < argc)
		cli_warn("only one file is written; ignoring '%s'", argv[optind + 1]);
	state->output = optind < argc && !ret->ports ? g_strdup(argv[optind]) : NULL;
	state->window = MIN(state->window, CLI_MAX_WINDOW);
	state->port = MIN(state->port, UINT_MAX);
	if (!cli_check_faults(state))
		*status = COMPAT_USAGE;
	return *status == COMPAT_SUCCESS;
}
