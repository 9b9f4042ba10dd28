/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps the best path from this port to each of some peers, for a GLib program that runs for months. */
#pragma once

#include <madfsm/glib.h>

typedef struct path_cache PathCache;

/*
 * The path to @peer is now @path, or none is known if that is NULL. This comes when the first query for a
 * peer has ended, and then for each change. It must not change or free the cache.
 */
typedef void (*path_cache_fn)(const struct madfsm_gid *peer, const struct madfsm_path_record *path,
			      void *data);

/* @source is from madfsm_source_new(). The cache references it, and has its engine reopen a failed port. */
PathCache *path_cache_new(GSource *source, path_cache_fn changed, void *data);
void path_cache_free(PathCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathCache, path_cache_free)

void path_cache_add(PathCache *cache, const struct madfsm_gid *peer);
void path_cache_remove(PathCache *cache, const struct madfsm_gid *peer);

/* Returns NULL while no path is known. The path may change at the next turn of the main loop. */
const struct madfsm_path_record *path_cache_find(const PathCache *cache, const struct madfsm_gid *peer);
