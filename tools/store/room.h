/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The spare disk blocks of a store. Even deleting rows needs room, for the write-ahead log. So a store keeps
 * some blocks allocated past the end of its file, and gives them up when it is pruned on a full disk. A store
 * that has none, such as one that was copied, is left to rescue.h.
 */
#pragma once

#include "sql.h"

/* Call this before a commit. It fails the store if the file could grow only by using up its spare blocks. */
void room_keep_spare(struct store *store);

/*
 * Allocates the spare blocks again, if it can. SQLite truncates the file whenever it empties the log into it,
 * and that frees them.
 */
void room_renew_spare(struct store *store);

/* Gives the spare blocks back to the file system, so that the log can use them. */
void room_release_spare(struct store *store);

/* Whether the errno @cause means a lack of room. */
bool room_is_cause(int cause);

/* Whether the store has failed for a lack of room. */
bool room_is_lacking(const struct store *store);
