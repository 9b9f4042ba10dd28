/* SPDX-License-Identifier: BSD-2-Clause */
/* Prunes a store by way of a copy on another disk. The steps are numbered in rescue.h. */
#include "rescue.h"

#include "room.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define NOTE_START "netdisc is restoring this store from "
#define COPY_NAME "pruned-store"

enum {
	NOTE_SIZE = 512, /* one sector, which a disk writes whole or not at all */

	/* By SQLite's file format, each connection in WAL mode holds a lock on some of these bytes. */
	SQLITE_LOCKS_START = 1 << 30,
	SQLITE_LOCKS_SIZE = 512,
};

/* ---- Files. A function that returns false has set errno ---- */

static void close_fd(const int *fd)
{
	const int cause = errno;

	if (*fd >= 0)
		close(*fd);
	errno = cause;
}
#define AUTO_CLOSE __attribute__((cleanup(close_fd)))

/* Makes @to the same as @from, from @offset on. */
static bool copy_bytes(int from, int to, off_t offset)
{
	ssize_t size = lseek(to, offset, SEEK_SET);

	while (size >= 0 && (size = sendfile(to, from, &offset, 1 << 30)) > 0)
		;
	return size == 0 && ftruncate(to, offset) == 0 && fsync(to) == 0;
}

static bool copy_file(const char *from_path, const char *to_path, const char *ending)
{
	g_autofree char *from_name = g_strconcat(from_path, ending, NULL);
	g_autofree char *to_name = g_strconcat(to_path, ending, NULL);
	AUTO_CLOSE const int from = open(from_name, O_RDONLY | O_CLOEXEC);

	if (from < 0)
		return errno == ENOENT;

	AUTO_CLOSE const int to = open(to_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	return to >= 0 && copy_bytes(from, to, 0);
}

static void remove_copy(const char *copy_path)
{
	g_autofree char *folder = g_path_get_dirname(copy_path);
	g_autofree char *log = g_strconcat(copy_path, "-wal", NULL),
			*index = g_strconcat(copy_path, "-shm", NULL);

	unlink(log);
	unlink(index);
	unlink(copy_path);
	rmdir(folder);
}

static bool write_first_sector(const struct store *store, const char sector[NOTE_SIZE])
{
	return pwrite(store->fd, sector, NOTE_SIZE, 0) == NOTE_SIZE && fsync(store->fd) == 0;
}

static int64_t count_bytes(const char *path, const char *ending)
{
	g_autofree char *name = g_strconcat(path, ending, NULL);
	struct stat status;

	return stat(name, &status) < 0 ? 0 : status.st_size;
}

/* ---- Steps 1 and 2: making the pruned copy ---- */

/* Until it is written back, the copy is the only whole store. /tmp would not outlast a reboot. */
static const char *get_folder_for_copies(void)
{
	const char *folder = g_getenv("TMPDIR");

	return folder && *folder ? folder : "/var/tmp";
}

/* SQLite syncs the contents of the file at @path. This syncs its name, and that of its new folder. */
static bool sync_names(const char *path)
{
	g_autofree char *folder_path = g_path_get_dirname(path);
	AUTO_CLOSE const int folder = open(folder_path, O_RDONLY | O_CLOEXEC);
	AUTO_CLOSE const int parent = open(get_folder_for_copies(), O_RDONLY | O_CLOEXEC);

	return folder >= 0 && fsync(folder) == 0 && (parent < 0 || fsync(parent) == 0);
}

/* Only the copy's main file is written back, so its log must have been emptied into that. */
static int copy_and_prune(struct store *store, const char *path, rescue_prune_fn prune, void *data)
{
	g_autoptr(Store) copy = NULL;
	const bool is_copied = copy_file(store->real_path, path, "") &&
			       copy_file(store->real_path, path, "-wal") && sync_names(path);
	int r = is_copied ? 0 : -errno;

	if (!r && !(r = store_open(path, STORE_PRUNE, &copy, &store->cause))) {
		if (!copy->error)
			prune(copy, data);
		if (!copy->error && !sql_flush(copy))
			sql_fail(copy, ENOSPC, g_strerror(ENOSPC));
		r = store_get_failure(copy, &store->cause);
	}
	/* A failure inside the copy has its own message, unless the other disk is full too. */
	if (!r || (copy && !room_is_cause(-r)))
		return r;
	return madfsm_error_set(
		&store->cause, r,
		"the disk of the store '%s' is full, and it cannot be pruned in '%s' either: %s; set TMPDIR to a folder that has room for it",
		store->path, get_folder_for_copies(), g_strerror(-r));
}

/* ---- Step 3: the note ---- */

/* Refuses a copy that is larger than the store and its log, because step 4 could not write it back. */
static int write_note(struct store *store, const char *copy_path)
{
	char note[NOTE_SIZE] = "";

	if (count_bytes(copy_path, "") >
	    count_bytes(store->real_path, "") + count_bytes(store->real_path, "-wal"))
		return madfsm_error_set(
			&store->cause, -ENOSPC,
			"the disk of the store '%s' is full, and pruning so little makes no room; prune more, or free some space",
			store->path);
	errno = ENAMETOOLONG; /* for a path that does not fit the note */
	if (g_snprintf(note, sizeof note, NOTE_START "%s", copy_path) >= NOTE_SIZE ||
	    !write_first_sector(store, note))
		return madfsm_error_set(&store->cause, -errno, "cannot write the store '%s': %s", store->path,
					g_strerror(errno));
	return 0;
}

/* ---- Steps 4 and 5: writing the copy back ---- */

static bool empty_side_file(const struct store *store, const char *ending)
{
	g_autofree char *path = g_strconcat(store->real_path, ending, NULL);
	AUTO_CLOSE const int fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);

	return fd < 0 ? errno == ENOENT : ftruncate(fd, 0) == 0 && fsync(fd) == 0;
}

/* The note is overwritten last, so this can be done again after a kill at any point. */
static bool restore_from(const struct store *store, int copy)
{
	char sector[NOTE_SIZE];

	errno = EIO; /* for a copy that is too short, since pread() then sets no errno */
	return pread(copy, sector, sizeof sector, 0) == sizeof sector && empty_side_file(store, "-wal") &&
	       empty_side_file(store, "-shm") && copy_bytes(copy, store->fd, NOTE_SIZE) &&
	       write_first_sector(store, sector);
}

/* The path comes from the store's file, so only a file of the store's owner, or of this user, is taken. */
static bool is_own_file(const struct store *store, int fd)
{
	struct stat copy, original;

	if (fstat(fd, &copy) < 0 || fstat(store->fd, &original) < 0)
		return false;
	errno = EPERM; /* for any refusal below */
	return S_ISREG(copy.st_mode) && sql_is_store_file(fd) &&
	       (copy.st_uid == original.st_uid || copy.st_uid == geteuid());
}

int rescue_finish(struct store *store)
{
	char note[NOTE_SIZE + 1] = "";
	const char *copy_path = note + strlen(NOTE_START);

	if (pread(store->fd, note, NOTE_SIZE, 0) < 0 || !g_str_has_prefix(note, NOTE_START))
		return 0;
	if (!store->is_writer)
		return madfsm_error_set(
			&store->cause, -EAGAIN,
			"the pruning of the store '%s' has not ended; if it was interrupted, run it again",
			store->path);

	AUTO_CLOSE const int copy = open(copy_path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (copy < 0 || !is_own_file(store, copy) || !restore_from(store, copy))
		return madfsm_error_set(&store->cause, -EIO,
					"cannot restore the store '%s' from its pruned copy '%s': %s",
					store->path, copy_path, g_strerror(errno));
	if (g_str_has_suffix(copy_path, "/" COPY_NAME))
		remove_copy(copy_path);
	return 0;
}

/* ---- All steps ---- */

static int replace_by_pruned_copy(struct store *store, rescue_prune_fn prune, void *data)
{
	g_autofree char *name = g_build_filename(get_folder_for_copies(), "netdisc-XXXXXX", NULL);
	g_autofree char *folder = g_canonicalize_filename(name, NULL);

	/* If the folder cannot be made, the copy cannot either, and that is reported. */
	g_mkdtemp(folder);

	g_autofree char *copy_path = g_build_filename(folder, COPY_NAME, NULL);
	const int r = copy_and_prune(store, copy_path, prune, data) ?: write_note(store, copy_path);
	if (r < 0)
		remove_copy(copy_path);
	return r ?: rescue_finish(store);
}

/* With F_WRLCK, this fails while any program has the store open, and keeps new ones out until F_UNLCK. */
static bool set_readers_lock(const struct store *store, short type)
{
	struct flock lock = { .l_type = type,
			      .l_whence = SEEK_SET,
			      .l_start = SQLITE_LOCKS_START,
			      .l_len = SQLITE_LOCKS_SIZE };

	return fcntl(store->fd, F_OFD_SETLK, &lock) == 0;
}

void rescue_prune(struct store *store, rescue_prune_fn prune, void *data)
{
	sql_disconnect(store);
	if (!set_readers_lock(store, F_WRLCK)) {
		store->error = madfsm_error_set(
			&store->cause, -EBUSY,
			"the disk of the store '%s' is full, so it can be pruned only while nothing reads it; try again",
			store->path);
		return;
	}
	store->error = replace_by_pruned_copy(store, prune, data);
	set_readers_lock(store, F_UNLCK);
	if (!store->error)
		sql_connect(store);
}
