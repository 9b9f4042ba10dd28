/* SPDX-License-Identifier: BSD-2-Clause */
/* Serves the new content when a simulator's file has been replaced. */
#include "sim-reload.h"

#include <sys/stat.h>

enum { LOOK_INTERVAL_MS = 20 };

struct feed {
	struct cli *cli;
	struct madfsm_engine *engine;
	struct stat served;
};

static bool is_same_content(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
	       a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void serve_if_replaced(struct feed *feed)
{
	const char *path = cli_get_sim_source(feed->cli);
	g_autoptr(Fabric) fabric = NULL;
	struct madfsm_error error;
	struct stat status;

	if (stat(path, &status) < 0 || is_same_content(&status, &feed->served))
		return;
	feed->served = status;
	if (netdisc_sim_load(path, &fabric, &error) < 0)
		cli_warn("%s; the simulator goes on with what it had", error.message);
	else
		netdisc_sim_set_fabric(cli_get_sim(feed->cli), fabric);
}

static void on_timer(int error, void *data)
{
	struct feed *feed = data;

	if (!error)
		serve_if_replaced(feed);
	if (error || madfsm_engine_add_timer(feed->engine, LOOK_INTERVAL_MS, on_timer, feed, NULL) < 0)
		g_free(feed);
}

struct madfsm_engine *sim_feed_open(struct cli *cli)
{
	struct feed feed = { cli };

	/* Before the file is read, so that no replacement can slip between the two. */
	bool is_file = cli_get_sim_source(cli) && !stat(cli_get_sim_source(cli), &feed.served) &&
		       S_ISREG(feed.served.st_mode);

	feed.engine = cli_open(cli, 0);
	if (feed.engine && cli_get_sim(cli))
		netdisc_sim_apply(cli_get_sim(cli), "clock real", NULL);
	if (feed.engine && is_file)
		on_timer(0, g_memdup2(&feed, sizeof feed));
	return feed.engine;
}
