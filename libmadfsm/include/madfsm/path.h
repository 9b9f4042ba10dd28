/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks the SA for the paths between ports. A query runs on an engine's loop, by the rules of
 * <madfsm/engine.h>.
 */
#pragma once

#include <madfsm/engine.h>

MADFSM_BEGIN_DECLS

struct madfsm_path_query;

/* A port, by exactly one of these. A GUID or GID stands for all of its LIDs, and a LID for itself alone. */
struct madfsm_endpoint {
	struct madfsm_gid gid;
	uint64_t guid; /* a port GUID, under the local port's subnet prefix */
	uint16_t lid;
};

enum { MADFSM_MAX_ENDPOINTS = 64 }; /* at either end of a query */

enum madfsm_path_flags {
	/* Overtake the engine's other requests. */
	MADFSM_PATH_URGENT = 1 << 0,
	/*
	 * Send one MultiPathRecord instead of a PathRecord for each pair of ports, so that the SA can choose
	 * paths that share the least. It holds 11 endpoints in all, and no LID. Not every SA supports it.
	 */
	MADFSM_PATH_GET_MULTI = 1 << 1,
};

/* Members left zero take their defaults. */
struct madfsm_path_request {
	const struct madfsm_endpoint *destinations;
	size_t n_destinations;
	const struct madfsm_endpoint *sources; /* default: the local port */
	size_t n_sources;
	/*
	 * What else the paths must satisfy, from madfsm_path_record_query_set_*(), other than their GIDs and
	 * LIDs. An MTU, rate or lifetime without a selector is meant exactly. NumbPath, from 1 to 127, limits
	 * the whole result, which is otherwise every path.
	 */
	struct madfsm_path_record_query match;
	unsigned flags;
	unsigned timeout_ms; /* default: MADFSM_OPTION_TIMEOUT_MS */
	uint64_t reserved[4];
};

/*
 * On success @error is 0 and there is at least one path, lasting until the callback returns. The best comes
 * first: by the SA's Preference, then the higher rate, then the larger MTU. Equal paths take the pairs of
 * ports in turn, those that share no port first, so the second path is the one to use as an alternate.
 *
 * Otherwise there are none, @cause has the words, and @error is
 *
 *   -ENOENT        the SA has no such path between any of the ports, or does not know them
 *   -EHOSTUNREACH  the local port knows no subnet manager
 *   -ETIMEDOUT     it knows one, which did not answer
 *   -EREMOTEIO     the SA refused the query
 *   -EOPNOTSUPP    the SA does not support MADFSM_PATH_GET_MULTI
 *   -EBADMSG       the answer was cut short, or is about other ports
 *
 * or -ENOMEM, or another error of madfsm_reply_get_error(), such as -ECANCELED.
 */
typedef void (*madfsm_path_fn)(int error, const struct madfsm_path_record *paths, size_t n_paths,
			       const struct madfsm_error *cause, void *data);

/*
 * Starts a query, which copies @request and frees itself after its one callback. @ret may be NULL. Fails with
 * -EINVAL, or as madfsm_engine_post() does.
 */
int madfsm_path_query_start(struct madfsm_engine *engine, const struct madfsm_path_request *request,
			    madfsm_path_fn callback, void *data, struct madfsm_path_query **ret,
			    struct madfsm_error *error);

/*
 * Makes the callback report -ECANCELED from a later dispatch. Do not call this once the callback has begun.
 */
void madfsm_path_query_cancel(struct madfsm_path_query *query);

/*
 * Queries, drives the engine until that is done, and returns the number of paths. The caller releases *@ret
 * with free(). Fails as starting, dispatching and the callback do.
 */
int madfsm_path_query_run(struct madfsm_engine *engine, const struct madfsm_path_request *request,
			  struct madfsm_path_record **ret, struct madfsm_error *error);

MADFSM_END_DECLS
