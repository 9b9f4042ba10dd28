/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Prunes a store whose disk has no room at all, by way of a copy on another disk.
 *
 * 1. Readers are locked out, and the store and its log are copied to a new folder in $TMPDIR or /var/tmp.
 * 2. The copy is pruned. Up to here, a failure or a kill leaves the store as it was.
 * 3. The first sector of the store is overwritten with a note that names the copy. From here on the copy is
 *    the only whole store, and SQLite no longer takes the original for a database.
 * 4. The rest of the copy is written over the store. That reuses the store's own blocks, so it needs no room.
 * 5. The copy's first sector replaces the note, and the copy is deleted.
 *
 * If the program is killed in step 4 or 5, the next writer finds the note and does those two steps again.
 */
#pragma once

#include "sql.h"

/* Takes all five steps, with @prune as the second. A failure is left in @store. */
typedef void (*rescue_prune_fn)(struct store *copy, void *data);
void rescue_prune(struct store *store, rescue_prune_fn prune, void *data);

/*
 * If the store begins with the note, a writer takes steps 4 and 5, and a reader fails with -EAGAIN. Otherwise
 * this does nothing. It fails as store_open() does.
 */
int rescue_finish(struct store *store);
