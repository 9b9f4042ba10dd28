/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One engine in each thread: a thread for each LID on the command line, each with a blocking path query.
 * Engines share nothing, so there is no lock.
 *
 *   cc threads.c -pthread $(pkg-config --cflags --libs madfsm)
 */
#include <madfsm/path.h>
#include <madfsm/umad.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_WORKERS = 16 };

struct worker {
	pthread_t thread;
	struct madfsm_endpoint peer;
	int result;
	struct madfsm_error error;
};

static void *work(void *data)
{
	struct worker *worker = data;
	struct madfsm_path_request request = { .destinations = &worker->peer, .n_destinations = 1 };
	struct madfsm_path_record *paths = NULL;
	struct madfsm_engine *engine = NULL;

	worker->result = madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &engine, &worker->error);
	if (worker->result == 0)
		worker->result = madfsm_path_query_run(engine, &request, &paths, &worker->error);
	free(paths);
	madfsm_engine_free(engine);
	return NULL;
}

int main(int argc, char **argv)
{
	static struct worker workers[MAX_WORKERS];
	int count = argc - 1, status = 0;

	if (count < 1 || count > MAX_WORKERS) {
		fprintf(stderr, "usage: %s LID..., up to %d of them\n", argv[0], MAX_WORKERS);
		return 2;
	}
	for (int i = 0; i < count; i++) {
		workers[i].peer.lid = (uint16_t)strtoul(argv[i + 1], NULL, 0);
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
			return 2;
	}
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		pthread_join(worker->thread, NULL);
		if (worker->result < 0)
			fprintf(stderr, "LID %u: %s\n", worker->peer.lid, worker->error.message);
		else
			printf("LID %u: %d path(s)\n", worker->peer.lid, worker->result);
		status |= worker->result < 0;
	}
	return status;
}
