/* SPDX-License-Identifier: BSD-2-Clause */
/* The files of a run: fabrics in and out, and the name map. */
#include "state.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

#include <unistd.h>

#define SYSTEM_NAME_MAP "/etc/rdma/ib-node-name-map"

bool cli_load_names(struct cli *cli)
{
	const char *path = cli->state->names_path;
	struct madfsm_error error;

	if (!path && access(SYSTEM_NAME_MAP, R_OK) < 0)
		return true;
	if (netdisc_names_load(path ?: SYSTEM_NAME_MAP, &cli->state->names, &error) == 0) {
		for (size_t i = 0; netdisc_names_get_note(cli->state->names, i); i++)
			cli_warn("%s; this line is ignored", netdisc_names_get_note(cli->state->names, i));
		return true;
	}

	/* A fault in a file that the user did not ask for must not stop every command. */
	cli_warn("%s%s", error.message, path ? "" : "; going on without this name map");
	return !path;
}

const struct netdisc_names *cli_get_names(const struct cli *cli)
{
	return cli->state->names;
}

Fabric *cli_apply_names(struct cli *cli, const Fabric *fabric)
{
	return cli->state->names ? netdisc_names_apply(cli->state->names, fabric)
				 : netdisc_fabric_ref(fabric);
}

bool cli_load_survey(struct cli *cli, const char *path, Survey *ret)
{
	struct madfsm_error error;

	if (!*path) {
		cli_warn("a file's name is empty; is a variable in the command not set?");
		return false;
	}
	if (netdisc_survey_load(path, ret, &error) < 0) {
		cli_warn("%s", error.message);
		return false;
	}

	g_autoptr(Fabric) as_stored = ret->fabric;
	ret->fabric = cli_apply_names(cli, as_stored);
	return true;
}

Fabric *cli_load(struct cli *cli, const char *path)
{
	g_auto(Survey) survey = { 0 };

	return cli_load_survey(cli, path, &survey) ? g_steal_pointer(&survey.fabric) : NULL;
}

Fabric *cli_load_to_change(struct cli *cli, const char *path)
{
	g_auto(Survey) survey = { 0 };

	if (!cli_load_survey(cli, path, &survey))
		return NULL;
	if (cli->state->format == NETDISC_FORMAT_SNAPSHOT && (survey.tables || survey.counters))
		cli_warn("the %s of %s are left out, since they belong to that fabric as it was read",
			 !survey.counters ? "forwarding tables"
			 : survey.tables  ? "forwarding tables and counters"
					  : "counters",
			 path);
	return g_steal_pointer(&survey.fabric);
}

static bool is_database(const char *path)
{
	static const char magic[] = "SQLite format 3";
	char start[sizeof magic];
	FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
	bool found = file && fread(start, sizeof start, 1, file) && !memcmp(start, magic, sizeof magic);

	if (file)
		fclose(file);
	return found;
}

bool cli_check_writable(const char *path)
{
	const int result = netdisc_file_check_replace(path, NULL);

	if (result < 0)
		cli_warn("cannot write '%s': %s", path, strerror(-result));
	else if (strcmp(path, "-") != 0 && is_database(path))
		cli_warn("writing '%s' would replace the store or other database there; name another file",
			 path);
	else
		return true;
	return false;
}

const char *cli_get_output(const struct cli *cli)
{
	return cli->state->output ?: "-";
}

static bool is_named_html(const char *path)
{
	const char *ending = strrchr(path, '.') ?: "";

	return !g_ascii_strcasecmp(ending, ".html") || !g_ascii_strcasecmp(ending, ".htm");
}

bool cli_choose_format(struct cli *cli, const char *name)
{
	const char *path = cli_get_output(cli);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	const int by_ending = netdisc_format_from_path(path);
	unsigned format;

	if (by_ending < 0) {
		g_autofree char *type = g_ascii_strdown(strrchr(path, '.') + 1, -1);

		cli_warn("Graphviz draws the pictures: use --format dot | dot -T%s > %s", type, path);
		return false;
	}
	do
		g_ptr_array_add(names, (void *)netdisc_format_get_name(names->len));
	while (names->pdata[names->len - 1]);
	if (!cli_parse_choice("--format", name ?: netdisc_format_get_name(by_ending),
			      (const char *const *)names->pdata, &format))
		return false;

	const bool binary = format == NETDISC_FORMAT_SNAPSHOT || format == NETDISC_FORMAT_CACHE;
	if (binary && !strcmp(path, "-") && isatty(STDOUT_FILENO)) {
		cli_warn("a %s is binary and would garble the terminal; add -o FILE", name);
		return false;
	}
	if (!name && is_named_html(path))
		cli_warn(
			"%s will hold ibnetdiscover's text, and not HTML; for a web page, use 'netdisc report'",
			path);
	cli->state->format = format;
	return cli_check_writable(path);
}

enum netdisc_format cli_get_format(const struct cli *cli)
{
	return cli->state->format;
}

bool cli_writes_for_scheduler(const struct cli *cli)
{
	return cli->state->format >= NETDISC_FORMAT_SLURM && cli->state->format <= NETDISC_FORMAT_KUBERNETES;
}

void cli_mention_hostless(const struct cli *cli, const Fabric *fabric)
{
	const struct netdisc_node *node;
	size_t number = 0;

	for (size_t i = 0; cli_writes_for_scheduler(cli) && (node = netdisc_fabric_get_node(fabric, i)); i++)
		number += netdisc_node_get_type(node) == NETDISC_NODE_CA && !netdisc_node_get_host(node) &&
			  !netdisc_node_is_aggregation_node(node);
	if (number)
		cli_warn(
			"%zu %s to no host and %s left out; an adapter's description must begin with its host's name",
			number, number == 1 ? "adapter belongs" : "adapters belong",
			number == 1 ? "is" : "are");
}

bool cli_write_survey(struct cli *cli, const Survey *survey)
{
	struct madfsm_error error;

	cli_mention_hostless(cli, survey->fabric);
	if (netdisc_survey_save(survey, cli->state->format, cli_get_output(cli), &error) == 0)
		return true;
	cli_report_unwritten(&error);
	return false;
}

bool cli_write(struct cli *cli, const Fabric *fabric)
{
	return cli_write_survey(cli, &(Survey){ (Fabric *)fabric });
}

enum cli_status cli_finish(struct cli *cli, const Fabric *fabric)
{
	return cli_write(cli, fabric) ? cli_report_problems(fabric, NULL) : STATUS_FAILED;
}
