/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps the paths to some GIDs in a path cache, and prints each change until SIGINT or SIGTERM.
 *
 *   cc follow-paths.c path-cache.c $(pkg-config --cflags --libs madfsm-glib)
 */
#include "path-cache.h"

#include <madfsm/umad.h>

#include <arpa/inet.h>
#include <err.h>
#include <glib-unix.h>

static void print_path(const struct madfsm_gid *peer, const struct madfsm_path_record *path,
		       G_GNUC_UNUSED void *data)
{
	char name[INET6_ADDRSTRLEN];

	inet_ntop(AF_INET6, peer->raw, name, sizeof name);
	if (path)
		g_print("%s: from LID %u to LID %u on SL %u at %u Mb/s\n", name,
			madfsm_path_record_get_slid(path), madfsm_path_record_get_dlid(path),
			madfsm_path_record_get_sl(path),
			madfsm_rate_to_mbps(madfsm_path_record_get_rate(path)));
	else
		g_print("%s: no path\n", name);
}

static gboolean quit(gpointer loop)
{
	g_main_loop_quit(loop);
	return G_SOURCE_CONTINUE;
}

static void follow(GSource *source, char **names)
{
	g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
	g_autoptr(PathCache) cache = path_cache_new(source, print_path, NULL);
	struct madfsm_gid peer;

	for (; *names; names++) {
		if (inet_pton(AF_INET6, *names, peer.raw) != 1)
			errx(2, "%s is no GID; one looks like fe80::2:c903:10:45", *names);
		path_cache_add(cache, &peer);
	}
	g_unix_signal_add(SIGINT, quit, loop);
	g_unix_signal_add(SIGTERM, quit, loop);
	g_main_loop_run(loop);
}

int main(int argc, char **argv)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (argc < 2)
		errx(2, "usage: follow-paths GID...");
	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &engine, &error) < 0)
		errx(2, "%s", error.message);

	g_autoptr(GSource) source = madfsm_source_new(engine);

	g_source_attach(source, NULL);
	follow(source, argv + 1);
	g_source_destroy(source);
	return 0;
}
