/* SPDX-License-Identifier: BSD-2-Clause */
/* Reloads the simulator's fabric when its file has been replaced. */
#include "sim-reload.h"

#include <sys/stat.h>

enum { LOOK_INTERVAL_MS = 20 };

struct sim_file {
	struct cli *cli;
	struct stat loaded;
};

static bool is_same_content(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
	       a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static gboolean reload_if_replaced(void *data)
{
	struct sim_file *file = data;
	const char *path = cli_get_sim_source(file->cli);
	g_autoptr(Fabric) fabric = NULL;
	struct madfsm_error error;
	struct stat status;

	if (stat(path, &status) < 0 || is_same_content(&status, &file->loaded))
		return G_SOURCE_CONTINUE;
	file->loaded = status;
	if (netdisc_sim_load(path, &fabric, &error) < 0)
		cli_warn("%s; the simulator goes on with what it had", error.message);
	else
		netdisc_sim_set_fabric(cli_get_sim(file->cli), fabric);
	return G_SOURCE_CONTINUE;
}

struct madfsm_engine *sim_reload_open(struct cli *cli)
{
	const char *path = cli_get_sim_source(cli);
	struct sim_file file = { cli };

	/* The file's status is taken before the file is read, so that no replacement can go unnoticed. */
	const bool is_file = path && stat(path, &file.loaded) == 0 && S_ISREG(file.loaded.st_mode);
	struct madfsm_engine *engine = cli_open_for_scan(cli);

	if (engine && path)
		netdisc_sim_apply(cli_get_sim(cli), "clock real", NULL);
	if (engine && is_file)
		g_timeout_add_full(G_PRIORITY_DEFAULT, LOOK_INTERVAL_MS, reload_if_replaced,
				   g_memdup2(&file, sizeof file), g_free);
	return engine;
}
