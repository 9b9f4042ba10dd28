/* SPDX-License-Identifier: BSD-2-Clause */
/* The command line of a netdisc command: the options that commands share, its arguments, and its help. */
#include "state.h"

/* The shared options as they were typed. */
static struct {
	const char *device, *port, *plane, *timeout, *window, *via, *sim, *names, *format, *output;
	char *m_key, *sm_key;
	GPtrArray *faults;
	bool help;
} typed;

static const struct cli_option output_options[] = {
	{ "format", "FORMAT",
	  "text (default), ports, json, snapshot, cache, dot, dot-problems, csv, slurm, slurm-yaml or kubernetes",
	  .text = &typed.format },
	{ "output", "FILE", "Replace FILE; an ending such as .json, .snap or .dot sets the format", 'o',
	  .text = &typed.output },
	{ 0 },
};

static const struct cli_option names_options[] = {
	{ "node-name-map", "FILE", "Names by GUID (default: /etc/rdma/ib-node-name-map)",
	  .text = &typed.names, .is_input = true },
	{ 0 },
};

static const struct cli_option via_options[] = {
	{ "via", "WAY", "dr for directed routes (default), or sa to ask the SA", .text = &typed.via },
	{ 0 },
};

static const struct cli_option live_options[] = {
	{ "device", "DEVICE", "The local adapter; with --sim, the node to start from", 'C',
	  .text = &typed.device },
	{ "port", "PORT", "Its port (default: the first active InfiniBand port)", 'P', .text = &typed.port },
	{ "plane", "N", "The plane of an XDR port (default: the first with a link)", .text = &typed.plane },
	{ "timeout", "TIME", "How long to wait for an answer: 500, 500ms or 4s (default: 4s)",
	  .text = &typed.timeout },
	{ "window", "N", "The most requests outstanding (default: adapts)", .text = &typed.window },
	{ "m-key", "KEY", "The M_Key that nodes ask for", .secret = &typed.m_key },
	{ "sm-key", "KEY", "The SM_Key that the SA asks for", .secret = &typed.sm_key },
	{ "sim", "FABRIC", "Simulate a fabric file, or a shape such as fattree:8:2", .text = &typed.sim,
	  .is_input = true },
	{ "fault", "FAULT", "Break the simulation, as in 'dead leaf01'; repeatable", .list = &typed.faults },
	{ 0 },
};

static const struct cli_option help_options[] = {
	{ "help", NULL, "Show this help", 'h', .flag = &typed.help },
	{ 0 },
};

static void append_options(GArray *all, const struct cli_option *table)
{
	for (; table && table->name; table++)
		g_array_append_vals(all, table, 1);
}

/* A command's own options and the shared ones that it takes, as one table. The caller frees it. */
static struct cli_option *list_options(const struct command *command)
{
	GArray *all = g_array_new(TRUE, TRUE, sizeof(struct cli_option));

	append_options(all, command->options);
	append_options(all, command->groups & CLI_VIA ? via_options : NULL);
	append_options(all, command->groups & CLI_FABRIC_OUTPUT ? output_options : NULL);
	append_options(all, command->groups & CLI_NAMES ? names_options : NULL);
	append_options(all, command->groups & CLI_LIVE ? live_options : NULL);
	append_options(all, help_options);
	return (void *)g_array_free(all, FALSE);
}

static char *format_usage(const struct command *command)
{
	return g_strchomp(
		g_strdup_printf("netdisc %s [OPTION...] %s", command->name, command->arguments ?: ""));
}

void cli_print_help(const struct command *command)
{
	g_autofree struct cli_option *table = list_options(command);
	g_autofree char *usage = format_usage(command);
	g_autofree char *help = g_strchomp(g_strdup(command->help));

	printf("Usage: %s\n\n%s\n\nOptions:\n", usage, command->summary);
	options_print(table, stdout);
	printf("\n%s\n", help);
}

static bool read_words(struct cli *cli, char **words)
{
	g_autofree struct cli_option *table = list_options(cli->command);
	g_autofree char *help_command = g_strdup_printf("netdisc %s --help", cli->command->name);
	struct option_reader reader = { table, words, help_command, .arguments = g_ptr_array_new() };

	while (options_read_next(&reader))
		continue;
	cli->n_arguments = reader.arguments->len;
	g_ptr_array_add(reader.arguments, NULL);
	cli->arguments = (char **)g_ptr_array_free(reader.arguments, FALSE);
	return !reader.has_failed;
}

GPtrArray *cli_list_inputs(const struct cli *cli)
{
	g_autofree struct cli_option *table = list_options(cli->command);
	GPtrArray *inputs = g_ptr_array_new();

	for (char **argument = cli->arguments; *argument; argument++)
		g_ptr_array_add(inputs, *argument);
	for (const struct cli_option *option = table; option->name; option++) {
		if (option->is_input && option->text && *option->text)
			g_ptr_array_add(inputs, (char *)*option->text);
		if (option->is_input && option->list && *option->list)
			g_ptr_array_extend(inputs, *option->list, NULL, NULL);
	}
	return inputs;
}

static unsigned count_standard_inputs(const struct cli *cli)
{
	g_autoptr(GPtrArray) inputs = cli_list_inputs(cli);
	unsigned count = 0;

	for (unsigned i = 0; i < inputs->len; i++)
		count += !strcmp(inputs->pdata[i], "-");
	return count;
}

/* Whether the command takes --load, and that was not given. */
static bool lacks_load(const struct command *command)
{
	for (const struct cli_option *option = command->options; option && option->name; option++)
		if (!strcmp(option->name, "load"))
			return !*option->text && !strcmp(option->value, "FILE");
	return false;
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
	else if (cli->n_arguments > command->max_arguments && lacks_load(command))
		cli_warn("unexpected argument '%s'; usage: %s; to read a fabric file, use --load FILE",
			 cli->arguments[command->max_arguments], usage);
	else if (count_standard_inputs(cli) > 1)
		cli_warn("standard input can be read only once; name a file in place of one '-'");
	else if (cli->n_arguments > command->max_arguments)
		cli_warn("unexpected argument '%s'; usage: %s", cli->arguments[command->max_arguments],
			 usage);
	else
		return true;
	return false;
}

bool cli_check_faults(const struct cli_state *state)
{
	if (state->faults && !state->sim_source) {
		cli_warn("--fault breaks only a simulated fabric; add --sim FABRIC");
		return false;
	}
	return true;
}

static bool read_via(struct cli_state *state)
{
	static const char *const ways[] = { "dr", "sa", NULL };
	unsigned way;

	if (!cli_parse_choice("--via", typed.via, ways, &way))
		return false;
	state->is_via_sa = way == 1;
	return true;
}

static bool read_plane(struct cli_state *state)
{
	if (typed.port)
		cli_warn(
			"each plane counts as a port of its adapter, so --plane and -P choose the same thing; drop one");
	else if (state->is_via_sa)
		cli_warn("only directed routes keep to one plane, so --plane does not go with --via sa");
	else if (state->sim_source)
		cli_warn("a simulated port has no planes; drop --plane");
	else
		return cli_parse_number("--plane", typed.plane, 1, CLI_MAX_PORT, &state->plane);
	return false;
}

static bool read_live_options(struct cli_state *state)
{
	return cli_check_faults(state) && read_via(state) && (!typed.plane || read_plane(state)) &&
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
	state->device = typed.device;
	state->sim_source = typed.sim;
	state->faults = g_steal_pointer(&typed.faults);
	state->names_path = typed.names;
	state->output = typed.output;

	*helped = typed.help;
	if (typed.help) {
		cli_print_help(cli->command);
		return true;
	}
	return check_arguments(cli) && read_live_options(state) &&
	       (!(groups & CLI_FABRIC_OUTPUT) || cli_choose_format(cli, typed.format)) &&
	       (!(groups & CLI_NAMES) || cli_load_names(cli));
}
