/* SPDX-License-Identifier: BSD-2-Clause */
/* Forwarding tables from another tool's dump. */
#include "dump.h"

#include <netdisc/tables.h>

#include <errno.h>
#include <unistd.h>

static bool check_dump(const char *path)
{
	if (!strcmp(path, "-"))
		return true;
	if (!*path)
		cli_warn("the name after --tables is empty; is a variable in the command not set?");
	else if (access(path, R_OK) < 0)
		cli_warn("%s: cannot read it: %s", path, g_strerror(errno));
	else if (g_file_test(path, G_FILE_TEST_IS_DIR))
		cli_warn("%s is a folder; name the dump in it, or pipe several through cat into --tables -",
			 path);
	else
		return true;
	return false;
}

bool cli_check_source_of_tables(const struct cli *cli, const char *path, const char *fabric_path)
{
	if (path)
		return check_dump(path);
	if (fabric_path || !cli_is_via_sa(cli))
		return true;
	cli_warn(
		"the forwarding tables are read by SMPs, so --via sa needs a dump of them: add --tables FILE");
	return false;
}

static bool show_progress(size_t n_tables, void *data G_GNUC_UNUSED)
{
	cli_show_step("reading the dump: %zu tables", n_tables);
	return true;
}

Tables *cli_load_dump(const char *path, const Fabric *fabric)
{
	const struct netdisc_tables_load_options options = { .progress = show_progress };
	struct madfsm_error error;
	Tables *tables = NULL;

	cli_end_on_signal();

	const int result = netdisc_tables_load(path, fabric, &options, &tables, &error);
	cli_clear_progress();
	if (result < 0)
		cli_warn("%s", error.message);
	return tables;
}
