/* SPDX-License-Identifier: BSD-2-Clause */
/* A command's options: those that commands share, reading them, and its help. */
#include "state.h"

#define TEXT(name, letter, place, value, help)                                                               \
	{                                                                                                    \
		name, letter, 0, G_OPTION_ARG_STRING, place, help, value                                     \
	}

/* The shared options as they were typed. */
static struct {
	char *device, *port, *timeout, *window, *m_key, *sm_key, *sim, *names, *format, *output;
	char **faults;
	gboolean help;
} typed;

static const GOptionEntry output_entries[] = {
	TEXT("format", 0, &typed.format, "FORMAT", "text (default), ports, json, snapshot, cache or dot"),
	TEXT("output", 'o', &typed.output, "FILE",
	     "Replace FILE; .json, .snap, .cache and .dot set the format"),
	{ 0 },
};

static const GOptionEntry names_entries[] = {
	TEXT("node-name-map", 0, &typed.names, "FILE", "Names by GUID (default: /etc/rdma/ib-node-name-map)"),
	{ 0 },
};

static const GOptionEntry live_entries[] = {
	TEXT("device", 'C', &typed.device, "DEVICE", "The local adapter; with --sim, the node to start from"),
	TEXT("port", 'P', &typed.port, "PORT", "Its port (default: the first active InfiniBand port)"),
	TEXT("timeout", 0, &typed.timeout, "TIME", "Patience for an answer: 500, 500ms or 4s (default: 4s)"),
	TEXT("window", 0, &typed.window, "N", "The most requests outstanding (default: adapts)"),
	TEXT("m-key", 0, &typed.m_key, "KEY", "The M_Key that nodes ask for"),
	TEXT("sm-key", 0, &typed.sm_key, "KEY", "The SM_Key that the SA asks for"),
	TEXT("sim", 0, &typed.sim, "FABRIC", "Simulate a fabric file, or a shape such as fattree:8:2"),
	{ "fault", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&typed.faults,
	  "Break the simulation, as in 'dead leaf01'; repeatable", "FAULT" },
	{ 0 },
};

static const GOptionEntry help_entries[] = {
	{ "help", 'h', 0, G_OPTION_ARG_NONE, &typed.help, "Show this help", NULL },
	{ 0 },
};

/*
 * GLib would convert a string from the locale's encoding, and refuse in the C locale all that is not ASCII.
 */
static void add_entries(GArray *all, const GOptionEntry *entries)
{
	for (; entries && entries->long_name; entries++) {
		GOptionEntry entry = *entries;

		if (entry.arg == G_OPTION_ARG_STRING)
			entry.arg = G_OPTION_ARG_FILENAME;
		else if (entry.arg == G_OPTION_ARG_STRING_ARRAY)
			entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
		else if (entry.arg == G_OPTION_ARG_CALLBACK && !(entry.flags & G_OPTION_FLAG_NO_ARG))
			entry.flags |= G_OPTION_FLAG_FILENAME;
		g_array_append_val(all, entry);
	}
}

static GArray *list_entries(const struct command *command)
{
	GArray *all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));

	add_entries(all, command->options);
	add_entries(all, command->groups & CLI_FABRIC_OUTPUT ? output_entries : NULL);
	add_entries(all, command->groups & CLI_NAMES ? names_entries : NULL);
	add_entries(all, command->groups & CLI_LIVE ? live_entries : NULL);
	add_entries(all, help_entries);
	return all;
}

static char *format_usage(const struct command *command)
{
	return g_strchomp(
		g_strdup_printf("netdisc %s [OPTION...] %s", command->name, command->arguments ?: ""));
}

void cli_print_option(FILE *stream, char letter, const char *name, const char *value, const char *help)
{
	const char short_form[] = { '-', letter, ',', '\0' };
	g_autofree char *long_form = g_strjoin(" ", name, value, NULL);

	fprintf(stream, "  %3s --%-19s %s\n", letter ? short_form : "", long_form, help);
}

void cli_print_help(const struct command *command)
{
	g_autoptr(GArray) entries = list_entries(command);
	g_autofree char *usage = format_usage(command);
	g_autofree char *help = g_strchomp(g_strdup(command->help));

	printf("Usage: %s\n\n%s\n\nOptions:\n", usage, command->summary);
	for (const GOptionEntry *entry = (void *)entries->data; entry->long_name; entry++)
		if (!(entry->flags & G_OPTION_FLAG_HIDDEN))
			cli_print_option(stdout, entry->short_name, entry->long_name, entry->arg_description,
					 entry->description);
	printf("\n%s\n", help);
}

/* GLib's message ends in the whole word, whose value may be a key. */
static void report_unknown(const struct command *command, const GOptionEntry *entries, const char *message)
{
	const char *word = strchr(message, '-') ?: message;
	g_autofree char *option = g_strndup(word, strcspn(word, "="));
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	const char *bare = option + strspn(option, "-");

	for (; entries->long_name; entries++)
		g_ptr_array_add(names, (void *)entries->long_name);
	g_ptr_array_add(names, NULL);

	const char *nearest = cli_suggest(bare, (const char *const *)names->pdata);
	if (nearest)
		cli_warn("unknown option %s; did you mean --%s?", option, nearest);
	else
		cli_warn("unknown option %s; 'netdisc %s --help' lists the options", option, command->name);
}

static bool is_letter_with_value(const char *word, const GOptionEntry *entries)
{
	for (; word[0] == '-' && word[1] && word[2] && entries->long_name; entries++)
		if (entries->short_name == word[1])
			return entries->arg != G_OPTION_ARG_NONE;
	return false;
}

/* GOption does not know -P1, which users of the other InfiniBand tools are used to. */
static char **split_letters(char **words, const GOptionEntry *entries)
{
	GPtrArray *split = g_ptr_array_new();

	for (bool in_options = true; *words; words++) {
		const bool joined = in_options && is_letter_with_value(*words, entries);

		if (joined)
			g_ptr_array_add(split, g_strndup(*words, 2));
		g_ptr_array_add(split, g_strdup(joined ? *words + 2 : *words));
		in_options &= strcmp(*words, "--") != 0;
	}
	g_ptr_array_add(split, NULL);
	return (char **)g_ptr_array_free(split, FALSE);
}

static bool read_words(struct cli *cli, char **words)
{
	const GOptionEntry rest = { G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
				    .arg_data = (void *)&cli->arguments };
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_autoptr(GArray) entries = list_entries(cli->command);
	g_auto(GStrv) copy = split_letters(words, (void *)entries->data);
	g_autoptr(GError) error = NULL;

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_add_main_entries(context, (void *)entries->data, NULL);
	g_option_context_add_main_entries(context, (GOptionEntry[]){ rest, { 0 } }, NULL);
	if (g_option_context_parse_strv(context, &copy, &error))
		return true;
	if (g_error_matches(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
		report_unknown(cli->command, (void *)entries->data, error->message);
	else
		cli_warn("%s; see 'netdisc %s --help'", error->message, cli->command->name);
	return false;
}

static unsigned count_standard_inputs(const struct cli *cli)
{
	unsigned count = 0;

	for (char **argument = cli->arguments; *argument; argument++)
		count += !strcmp(*argument, "-");
	return count;
}

static bool check_arguments(const struct cli *cli)
{
	const struct command *command = cli->command;
	g_autofree char *usage = format_usage(command);

	if (cli->n_arguments < command->min_arguments)
		cli_warn("too few arguments; usage: %s", usage);
	else if (cli->n_arguments && !command->max_arguments && command->groups & CLI_LIVE &&
		 command->groups & CLI_FABRIC_OUTPUT)
		cli_warn("unexpected argument '%s'; usage: %s; to write a file, use -o FILE",
			 cli->arguments[0], usage);
	else if (count_standard_inputs(cli) > 1)
		cli_warn("standard input can be read only once; name a file in place of one '-'");
	else if (cli->n_arguments > command->max_arguments)
		cli_warn("unexpected argument '%s'; usage: %s", cli->arguments[command->max_arguments],
			 usage);
	else
		return true;
	return false;
}

/* Other users can read a process's arguments. */
static void wipe_keys(char **words)
{
	for (; *words; words++) {
		if (!g_str_has_prefix(*words, "--m-key") && !g_str_has_prefix(*words, "--sm-key"))
			continue;

		char *key = strchr(*words, '=') ?: words[1];
		if (key)
			memset(key, '*', strlen(key));
	}
}

bool cli_check_faults(const struct cli_state *state)
{
	if (state->faults && !state->sim_source) {
		cli_warn("--fault breaks only a simulated fabric; add --sim FABRIC");
		return false;
	}
	return true;
}

static bool read_live_options(struct cli_state *state)
{
	return cli_check_faults(state) &&
	       (!typed.port || cli_parse_number("-P", typed.port, 0, CLI_MAX_PORT, &state->port)) &&
	       (!typed.timeout ||
		cli_parse_duration("--timeout", typed.timeout, 1, CLI_MAX_TIMEOUT_MS, &state->timeout_ms)) &&
	       (!typed.window ||
		cli_parse_number("--window", typed.window, 1, CLI_MAX_WINDOW, &state->window)) &&
	       (!typed.m_key || cli_parse_key("--m-key", typed.m_key, &state->m_key)) &&
	       (!typed.sm_key || cli_parse_key("--sm-key", typed.sm_key, &state->sm_key));
}

bool cli_parse_options(struct cli *cli, char **words, bool *helped)
{
	struct cli_state *state = cli->state;
	const unsigned groups = cli->command->groups;

	if (!read_words(cli, words))
		return false;
	wipe_keys(words);
	cli->arguments = cli->arguments ?: g_new0(char *, 1);
	cli->n_arguments = g_strv_length(cli->arguments);
	state->device = g_steal_pointer(&typed.device);
	state->sim_source = g_steal_pointer(&typed.sim);
	state->faults = g_steal_pointer(&typed.faults);
	state->names_path = g_steal_pointer(&typed.names);
	state->output = g_steal_pointer(&typed.output);

	*helped = typed.help;
	if (typed.help) {
		cli_print_help(cli->command);
		return true;
	}
	return check_arguments(cli) && read_live_options(state) &&
	       (!(groups & CLI_FABRIC_OUTPUT) || cli_choose_format(cli, typed.format)) &&
	       (!(groups & CLI_NAMES) || cli_load_names(cli));
}
