/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps spare disk blocks for a store, so that it can still be pruned when its disk is full. */
#include "room.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { SPARE_SIZE = 256 << 10 };

bool room_is_cause(int cause)
{
	return cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
}

bool room_is_lacking(const struct store *store)
{
	return room_is_cause(-store->error);
}

/* Allocates the spare blocks after @size bytes of contents. On failure it returns false and sets errno. */
static bool reserve(const struct store *store, int64_t size)
{
	const int64_t wanted = size + MIN(size, SPARE_SIZE);
	struct stat status;

	return (!fstat(store->fd, &status) && status.st_blocks * S_BLKSIZE >= wanted) ||
	       !fallocate(store->fd, FALLOC_FL_KEEP_SIZE, 0, wanted);
}

/* A store's first sweep is recorded even without spare blocks, because there is nothing to prune yet. */
void room_keep_spare(struct store *store)
{
	const int64_t size = SQL(store, "PRAGMA page_count") * SQL(store, "PRAGMA page_size");
	struct stat status;

	if (store->error || reserve(store, size))
		return;

	const int cause = errno;
	if (room_is_cause(cause) && store->stored.fabric && !fstat(store->fd, &status) &&
	    size > status.st_size)
		sql_fail(store, cause, g_strerror(cause));
}

void room_renew_spare(struct store *store)
{
	struct stat status;

	if (!store->error && !fstat(store->fd, &status))
		reserve(store, status.st_size);
}

/* Truncating a file frees the blocks past its end, even if its size stays. */
void room_release_spare(struct store *store)
{
	struct stat status;

	if (fstat(store->fd, &status) < 0 || ftruncate(store->fd, status.st_size) < 0)
		sql_fail(store, errno, g_strerror(errno));
}
