/* SPDX-License-Identifier: BSD-2-Clause */
/* The blocking form of a path query. */
#include <madfsm/path.h>

#include "../engine/internal.h"

#include <stdlib.h>
#include <string.h>

struct outcome {
	bool done;
	int result;
	struct madfsm_path_record **ret;
	struct madfsm_error *error;
};

static void on_paths(int error, const struct madfsm_path_record *paths, size_t n_paths,
		     const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;
	struct madfsm_path_record *copy = error < 0 ? NULL : calloc(n_paths, sizeof *paths);

	outcome->done = true;
	if (!copy) {
		outcome->result = madfsm_error_set(outcome->error, error ?: -ENOMEM, "%s",
						   error ? cause->message : "out of memory");
		return;
	}
	*outcome->ret = memcpy(copy, paths, n_paths * sizeof *paths);
	outcome->result = (int)n_paths;
}

int madfsm_path_query_run(struct madfsm_engine *engine, const struct madfsm_path_request *request,
			  struct madfsm_path_record **ret, struct madfsm_error *error)
{
	struct outcome outcome = { .ret = ret, .error = error };

	if (engine->dispatching)
		return madfsm_error_set(error, -EDEADLK, "a blocking path query cannot run from a callback");

	int r = madfsm_path_query_start(engine, request, on_paths, &outcome, NULL, error);
	if (r < 0)
		return r;
	while (!outcome.done)
		madfsm_engine_wait(engine, -1);
	return outcome.result;
}
