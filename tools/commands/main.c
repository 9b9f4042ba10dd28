/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc: finds the command and runs it. */
#include "state.h"

extern const struct command command_discover, command_show, command_diff, command_merge, command_splice,
	command_cut, command_route, command_trace, command_tables, command_path, command_query, command_check,
	command_verify, command_watch, command_history, command_doctor, command_nodes, command_links,
	command_counters, command_report;

static const struct command *const commands[] = {
	&command_discover, &command_show,   &command_nodes,  &command_links,   &command_counters,
	&command_diff,     &command_merge,  &command_splice, &command_cut,     &command_route,
	&command_trace,    &command_tables, &command_path,   &command_query,   &command_check,
	&command_verify,   &command_report, &command_watch,  &command_history, &command_doctor,
};

static void print_overview(FILE *stream)
{
	fputs("Usage: netdisc COMMAND [OPTION...] [ARGUMENT...]\n"
	      "\n"
	      "Discover, compare and watch InfiniBand fabrics\n"
	      "\n"
	      "Commands:\n",
	      stream);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	fputs("  help      Show a command's options, with an example\n"
	      "\n"
	      "Options:\n"
	      "  -h, --help     Show this help\n"
	      "  -V, --version  Show the version\n"
	      "\n"
	      "Exit status: 0 nothing to report; 1 changes, findings or no path; 2 could not run;\n"
	      "3 nothing to report, but part of the fabric did not answer.\n"
	      "\n"
	      "Example, which needs no hardware:\n"
	      "  netdisc discover --sim fattree:8:2 -o before.snap\n"
	      "  netdisc diff before.snap --sim fattree:8:2 --fault 'unplug leaf01:1'\n",
	      stream);
}

static const struct command *find_command(const char *name)
{
	const char *names[G_N_ELEMENTS(commands) + 4] = { "help", "--help", "--version" };
	size_t n_names = g_strv_length((char **)names);

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (!strcmp(name, commands[i]->name))
			return commands[i];
		names[n_names++] = commands[i]->name;
	}

	g_autofree char *word = g_strndup(name, strcspn(name, "=")); /* what follows may be a key */
	const char *nearest = cli_suggest(word, names);
	if (nearest)
		cli_warn("unknown command '%s'; did you mean '%s'?", word, nearest);
	else if (*word == '-')
		cli_warn("the command comes before its options, as in 'netdisc discover %s'", word);
	else
		cli_warn("unknown command '%s'; 'netdisc --help' lists the commands", word);
	return NULL;
}

static bool asks_for_help(const char *word)
{
	return !strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h");
}

static enum cli_status help(const char *topic)
{
	if (!topic || asks_for_help(topic)) {
		print_overview(stdout);
		return STATUS_CLEAN;
	}

	const struct command *command = find_command(topic);
	if (command)
		cli_print_help(command);
	return command ? STATUS_CLEAN : STATUS_FAILED;
}

static enum cli_status run(struct cli *cli, char **words)
{
	bool helped = false;

	if (!words[0]) {
		print_overview(stderr);
		return STATUS_FAILED;
	}
	if (asks_for_help(words[0]))
		return help(words[1]);
	if (!strcmp(words[0], "--version") || !strcmp(words[0], "-V")) {
		puts("netdisc " NETDISC_VERSION);
		return STATUS_CLEAN;
	}
	cli->command = find_command(words[0]);
	if (!cli->command || !cli_parse_options(cli, words, &helped))
		return STATUS_FAILED;
	return helped ? STATUS_CLEAN : cli->command->run(cli);
}

int main(int argc, char **argv)
{
	struct cli cli = { .state = &(struct cli_state){ 0 } };

	cli_begin("netdisc");

	enum cli_status status = run(&cli, argv + MIN(argc, 1));
	return cli_end(&cli) ? (int)status : STATUS_FAILED;
}
