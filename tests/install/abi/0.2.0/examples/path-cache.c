/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A path cache that stays right through a failover, a dropped local link and a replugged peer.
 *
 * News of a change is only a reason to ask. Notices get lost and overtake each other, and the SA answers from
 * what it knew before until its manager has swept the fabric. So after any news a path is asked for at once,
 * then after 1, 4 and 16 seconds, and every 64 seconds from then on.
 */
#include "path-cache.h"

#include <errno.h>

enum { FIRST_WAIT_MS = 1000, LAST_WAIT_MS = 64000, WAIT_GROWTH = 4, GATHER_MS = 1000 };

struct path_cache {
	GSource *source;
	struct madfsm_engine *engine;
	GHashTable *entries; /* from a peer's GID to its struct entry */
	struct madfsm_subscription *subscription;
	madfsm_handle port_watch, link_timer;
	path_cache_fn changed;
	void *data;
};

struct entry {
	struct madfsm_gid peer;
	PathCache *cache;
	struct madfsm_path_record *path; /* or NULL */
	GCancellable *query;             /* while one is outstanding */
	madfsm_handle timer;
	unsigned wait_ms; /* between the next answer and the query after it */
	bool told;        /* whether the program has heard of this peer */
};

static madfsm_handle add_timer(PathCache *cache, unsigned delay_ms, madfsm_timer_fn callback, void *data)
{
	madfsm_handle timer = 0;

	if (madfsm_engine_add_timer(cache->engine, delay_ms, callback, data, &timer) == -ENOMEM)
		g_error("out of memory");
	return timer;
}

/* ---- One peer ---- */

/* Takes over @path, which may be NULL. */
static void set_path(struct entry *entry, struct madfsm_path_record *path)
{
	g_autofree struct madfsm_path_record *old = entry->path;

	entry->path = path;
	if (!entry->told || (old && path ? memcmp(old, path, sizeof *path) != 0 : old != path))
		entry->cache->changed(&entry->peer, path, entry->cache->data);
	entry->told = true;
}

/* The callbacks still come, but only to say that they were cancelled. The entry may be gone by then. */
static void stop_asking(struct entry *entry)
{
	madfsm_engine_cancel(entry->cache->engine, entry->timer);
	g_cancellable_cancel(entry->query);
	g_clear_object(&entry->query);
}

static void ask(struct entry *entry);

static void on_waited(int error, void *entry)
{
	if (!error)
		ask(entry);
}

static void on_paths(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer data)
{
	g_autoptr(GError) error = NULL;
	struct madfsm_path_record *paths = madfsm_source_query_paths_finish(result, NULL, &error);
	struct entry *entry = data;

	if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
		return;
	g_clear_object(&entry->query);
	entry->timer = add_timer(entry->cache, entry->wait_ms, on_waited, entry);
	entry->wait_ms = MIN(entry->wait_ms * WAIT_GROWTH, LAST_WAIT_MS);

	/* Switches keep forwarding without a manager, so a path is not given up for the SA's silence. */
	if (paths || !entry->path || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
		set_path(entry, paths);
}

static void ask(struct entry *entry)
{
	const struct madfsm_endpoint peer = { .gid = entry->peer };
	struct madfsm_path_request request = { .destinations = &peer, .n_destinations = 1 };

	stop_asking(entry);
	entry->query = g_cancellable_new();
	madfsm_path_record_query_set_reversible(&request.match, true);
	madfsm_path_record_query_set_numb_path(&request.match, 1);
	madfsm_source_query_paths_async(entry->cache->source, &request, entry->query, on_paths, entry);
}

/*
 * An answer that is on its way must not bring back a void path. After other news it is waited for, or a busy
 * SA would never get to the end of the queries while a link flaps.
 */
static void doubt(struct entry *entry, bool is_void)
{
	if (is_void)
		set_path(entry, NULL);
	entry->wait_ms = FIRST_WAIT_MS;
	if (is_void || !entry->query)
		ask(entry);
}

static void entry_free(gpointer data)
{
	struct entry *entry = data;

	stop_asking(entry);
	g_free(entry->path);
	g_free(entry);
}

/* ---- News ---- */

static void doubt_all(PathCache *cache, bool are_void)
{
	GHashTableIter iterator;
	gpointer entry;

	g_hash_table_iter_init(&iterator, cache->entries);
	while (g_hash_table_iter_next(&iterator, NULL, &entry))
		doubt(entry, are_void);
}

static void on_link_timer(int error, void *data)
{
	PathCache *cache = data;

	if (error)
		return;
	cache->link_timer = 0;
	doubt_all(cache, false);
}

static void on_trap(PathCache *cache, const struct madfsm_trap *trap)
{
	struct entry *entry = g_hash_table_lookup(cache->entries, &trap->gid);

	switch (trap->number) {
	case MADFSM_TRAP_NUMBER_GID_IN_SERVICE:
	case MADFSM_TRAP_NUMBER_GID_OUT_OF_SERVICE:
		if (entry)
			doubt(entry, trap->number == MADFSM_TRAP_NUMBER_GID_OUT_OF_SERVICE);
		break;
	case MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED:
		/* Any path's rate or SL may change with its route. These traps come in bursts. */
		if (!cache->link_timer)
			cache->link_timer = add_timer(cache, GATHER_MS, on_link_timer, cache);
		break;
	default:
		break;
	}
}

static void on_subscription(const struct madfsm_subscription_event *event, void *cache)
{
	if (event->kind == MADFSM_SUBSCRIPTION_NOTICE)
		on_trap(cache, event->trap);
	else if (event->kind == MADFSM_SUBSCRIPTION_STARTED || event->kind == MADFSM_SUBSCRIPTION_RENEWED)
		doubt_all(cache, false); /* Notices may be missing. */
	else if (event->kind == MADFSM_SUBSCRIPTION_INTERRUPTED)
		g_message("%s", event->cause->message);
}

/* This fails if the port has failed, or another program has its notices. Once made, it renews itself. */
static void subscribe(PathCache *cache)
{
	struct madfsm_error error;

	if (!cache->subscription && madfsm_subscription_new(cache->engine, NULL, on_subscription, cache,
							    &cache->subscription, &error) < 0)
		g_message("%s; a change may go unnoticed for a minute", error.message);
}

static void on_port_change(const struct madfsm_port_change *change, void *cache)
{
	if (!change)
		return;
	if (change->what & MADFSM_PORT_CHANGE_RECOVERED)
		subscribe(cache);
	doubt_all(cache, change->what & (MADFSM_PORT_CHANGE_FAILED | MADFSM_PORT_CHANGE_ADDRESS) ||
				 change->port.state != MADFSM_PORT_STATE_ACTIVE);
}

/* ---- The cache ---- */

static guint hash_gid(gconstpointer gid)
{
	const uint64_t guid = madfsm_gid_get_guid(gid);

	return g_int64_hash(&guid);
}

static gboolean equal_gids(gconstpointer a, gconstpointer b)
{
	return memcmp(a, b, sizeof(struct madfsm_gid)) == 0;
}

PathCache *path_cache_new(GSource *source, path_cache_fn changed, void *data)
{
	PathCache *cache = g_new(PathCache, 1);

	*cache = (PathCache){
		.source = g_source_ref(source),
		.engine = madfsm_source_get_engine(source),
		.entries = g_hash_table_new_full(hash_gid, equal_gids, NULL, entry_free),
		.changed = changed,
		.data = data,
	};
	madfsm_engine_set_option(cache->engine, MADFSM_OPTION_REOPEN, 1);
	if (madfsm_engine_watch_port(cache->engine, on_port_change, cache, &cache->port_watch) < 0)
		g_error("out of memory");
	subscribe(cache);
	return cache;
}

void path_cache_free(PathCache *cache)
{
	if (!cache)
		return;
	g_hash_table_unref(cache->entries);
	madfsm_subscription_free(cache->subscription);
	madfsm_engine_cancel(cache->engine, cache->port_watch);
	madfsm_engine_cancel(cache->engine, cache->link_timer);
	g_source_unref(cache->source);
	g_free(cache);
}

void path_cache_add(PathCache *cache, const struct madfsm_gid *peer)
{
	if (g_hash_table_contains(cache->entries, peer))
		return;

	struct entry *entry = g_new(struct entry, 1);

	*entry = (struct entry){ .peer = *peer, .cache = cache, .wait_ms = FIRST_WAIT_MS };
	g_hash_table_insert(cache->entries, &entry->peer, entry);
	ask(entry);
}

void path_cache_remove(PathCache *cache, const struct madfsm_gid *peer)
{
	g_hash_table_remove(cache->entries, peer);
}

const struct madfsm_path_record *path_cache_find(const PathCache *cache, const struct madfsm_gid *peer)
{
	const struct entry *entry = g_hash_table_lookup(cache->entries, peer);

	return entry ? entry->path : NULL;
}
