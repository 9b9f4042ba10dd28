/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks for a path to each LID on the command line, all at once, from a plain poll loop.
 *
 *   cc poll-loop.c $(pkg-config --cflags --libs madfsm)
 */
#include <madfsm/path.h>
#include <madfsm/umad.h>

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

static int failures;

static void on_paths(int error, const struct madfsm_path_record *paths, size_t n_paths,
		     const struct madfsm_error *cause, void *data)
{
	const char *lid = data;

	if (error < 0) {
		fprintf(stderr, "LID %s: %s\n", lid, cause->message);
		failures++;
		return;
	}
	printf("LID %s: %zu path(s), the best at %u Mb/s with an MTU of %u\n", lid, n_paths,
	       madfsm_rate_to_mbps(madfsm_path_record_get_rate(paths)),
	       madfsm_mtu_to_bytes(madfsm_path_record_get_mtu(paths)));
}

/* A real program adds its own descriptors and timeouts here. */
static void turn(struct madfsm_engine *engine)
{
	struct pollfd polled[MADFSM_MAX_FDS];
	int fds[MADFSM_MAX_FDS];
	int count = madfsm_engine_get_fds(engine, fds);

	for (int i = 0; i < count; i++)
		polled[i] = (struct pollfd){ .fd = fds[i], .events = POLLIN };
	poll(polled, count, madfsm_engine_get_timeout_ms(engine));
	madfsm_engine_dispatch(engine);
}

int main(int argc, char **argv)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (argc < 2) {
		fprintf(stderr, "usage: %s LID...\n", argv[0]);
		return 2;
	}
	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &engine, &error) < 0) {
		fprintf(stderr, "%s\n", error.message);
		return 2;
	}
	for (int i = 1; i < argc; i++) {
		struct madfsm_endpoint peer = { .lid = (uint16_t)strtoul(argv[i], NULL, 0) };
		struct madfsm_path_request request = { .destinations = &peer, .n_destinations = 1 };
		int r = madfsm_path_query_start(engine, &request, on_paths, argv[i], NULL, &error);

		if (r < 0)
			on_paths(r, NULL, 0, &error, argv[i]);
	}
	while (madfsm_engine_get_counter(engine, MADFSM_COUNTER_PENDING))
		turn(engine);
	madfsm_engine_free(engine);
	return failures > 0;
}
