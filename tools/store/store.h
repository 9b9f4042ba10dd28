/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The history of a fabric in one SQLite file. Times are milliseconds since 1970.
 *
 * Functions that return bool or a pointer have told the user why when they return false or NULL. After that,
 * the store can only be closed.
 */
#pragma once

#include "cli.h"

#include <netdisc/monitor.h>

#include <sys/stat.h>

#define STORE_NOW INT64_MAX

/* A monitor's state, and what owns it. */
struct stored {
	Fabric *fabric; /* NULL if there was no sweep yet */
	struct netdisc_counters *baseline;
	GArray *outages;
};

void stored_clear(struct stored *stored);
struct netdisc_monitor_state stored_get_state(const struct stored *stored);

/* ---- store-open.c ---- */

enum store_access {
	STORE_READ,   /* sees the store as it is at this moment, whatever is written later */
	STORE_WRITE,  /* fails at once if there is another writer */
	STORE_CREATE, /* likewise */
};

/* @path is that of --store, and may be NULL if that was left out. */
struct store *store_open(const char *path, enum store_access access);
void store_close(struct store *store);

/* Whether writing to @path would destroy the store at @store_path, which may be NULL. */
bool store_is_at(const char *store_path, const char *path);

/* Whether all that a reader has read so far is sound. */
bool store_is_sound(struct store *store);

typedef struct store Store;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* ---- store-read.c ---- */

/* The time of the oldest state, or 0 if there is none. */
int64_t store_get_beginning(struct store *store);

/* The fabric and the outages at a time. The caller clears *@ret, also after a failure. */
bool store_read(struct store *store, int64_t time_ms, struct stored *ret);

/*
 * The present state, which a writer needs before its first commit. It is @store's, and lasts
 * until that commit.
 */
const struct stored *store_resume(struct store *store);

/* Every node that the store has known, as it last was, without links. The caller unreferences it. */
Fabric *store_read_all_nodes(struct store *store);

/* ---- store-write.c ---- */

/*
 * Records a sweep's events and what it changed of the state, all or nothing. Writes nothing if
 * there is nothing.
 */
bool store_commit(struct store *store, const struct netdisc_sweep *sweep, int64_t time_ms);

/* Forgets the events before a time, and the states that had ended by then. */
bool store_prune(struct store *store, int64_t time_ms);

/* ---- store-events.c ---- */

struct selection {
	int64_t since_ms, until_ms; /* both included */
	const uint64_t *guid;       /* of a node concerned, or NULL */
};

struct stored_event {
	int64_t id, time_ms;
	const char *kind, *text, *json;
};

struct flaps {
	uint64_t guids[2];
	unsigned ports[2];
	uint64_t times;
	int64_t last_ms;
};

typedef void (*store_event_fn)(const struct stored_event *event, void *data);
typedef void (*store_flaps_fn)(const struct flaps *flaps, void *data);

/* Oldest first. */
bool store_list_events(struct store *store, const struct selection *selection, store_event_fn callback,
		       void *data);

/* The links that went down, most often first. */
bool store_rank_flaps(struct store *store, const struct selection *selection, store_flaps_fn callback,
		      void *data);

/*
 * The events that were committed since the last store_mark_printed(), by this process or one that was killed.
 */
bool store_list_unprinted(struct store *store, store_event_fn callback, void *data);
bool store_mark_printed(struct store *store);
