/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A group of requests that ends with one callback, and can be cancelled as a whole.
 *
 * Start a group, and post its first requests before the next dispatch. Their callbacks may post more. When no
 * request is left, the group calls back once and frees itself. That last callback follows the rules of
 * <madfsm/engine.h>. It also comes if the group stayed empty, if it was cancelled, if the port failed or if
 * the engine is freed. None of these functions may be called on a group once its last callback has begun.
 */
#pragma once

#include <madfsm/engine.h>

MADFSM_BEGIN_DECLS

struct madfsm_group;

/*
 * @error is 0 if every request had its callback, even if some timed out or were refused. Otherwise the group
 * has failed, @cause describes why until the callback returns, and @error is -ECANCELED, an error of
 * madfsm_engine_get_failure(), that of a post that failed, or the one given to madfsm_group_fail().
 */
typedef void (*madfsm_group_fn)(int error, const struct madfsm_error *cause, void *data);

/*
 * Starts an empty group, which belongs to the engine. Fails as madfsm_engine_add_timer() does, and then there
 * is no callback.
 */
int madfsm_group_start(struct madfsm_engine *engine, madfsm_group_fn callback, void *data,
		       struct madfsm_group **ret);

/*
 * Posts a request as madfsm_engine_post() does. If that fails, the group fails with the same error, so the
 * result may be ignored. Posting to a group that has failed returns the group's error.
 *
 * Once the group has failed, the callbacks of its requests no longer run. So @callback never sees a
 * cancellation or a failure of the port, and @data should be freed in the group's last callback.
 */
int madfsm_group_post(struct madfsm_group *group, const struct madfsm_request *request,
		      madfsm_reply_fn callback, void *data);

/* Cancels the requests, and has the last callback report the negative @error. The first failure is kept. */
void madfsm_group_fail(struct madfsm_group *group, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Cancels the requests, and has the last callback report -ECANCELED, even after another failure. */
void madfsm_group_cancel(struct madfsm_group *group);

/*
 * Frees the group and its requests at once, and no callback of theirs runs after that. This lets a function
 * that has started a group still fail without a callback. Accepts NULL.
 */
void madfsm_group_discard(struct madfsm_group *group);

MADFSM_END_DECLS
