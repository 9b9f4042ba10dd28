/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a store's files are: on which file system, and whether they are still in their place. */
#include "sql.h"

#include <errno.h>
#include <sys/vfs.h>

/* What statfs() calls the file systems that several machines share. Most are not in <linux/magic.h>. */
static const struct {
	uint32_t magic;
	const char *name;
} shared_systems[] = {
	{ 0x00006969, "NFS" },    { 0x0bd00bd0, "Lustre" },
	{ 0x47504653, "GPFS" },   { 0x19830326, "BeeGFS" },
	{ 0x00c36400, "CephFS" }, { 0xaad7aaea, "PanFS" },
	{ 0x18031977, "WekaFS" }, { 0x20030528, "OrangeFS" },
	{ 0x0000517b, "SMB" },    { 0xfe534d42, "SMB" },
	{ 0xff534d42, "CIFS" },   { 0x5346414f, "AFS" },
	{ 0x6b414653, "AFS" },    { 0x01161970, "GFS2" },
	{ 0x7461636f, "OCFS2" },  { 0xbeefdead, "StorNext" },
	{ 0x01021997, "9P" },     { 0x65735546, "FUSE" }, /* as GlusterFS, DAOS and sshfs are */
};

const char *store_find_shared_system(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	struct statfs system;

	if (statfs(path, &system) < 0 && statfs(folder, &system) < 0)
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(shared_systems); i++)
		if (shared_systems[i].magic == (uint32_t)system.f_type)
			return shared_systems[i].name;
	return NULL;
}

static bool is_file_at(const struct stat *file, const char *path)
{
	struct stat there;

	return !stat(path, &there) && there.st_dev == file->st_dev && there.st_ino == file->st_ino;
}

bool store_is_at(const char *store_path, const char *path)
{
	struct stat store;

	return store_path && !stat(store_path, &store) && is_file_at(&store, path);
}

static int lose_file(struct store *store, const char *what, const char *advice)
{
	store->error = madfsm_error_set(&store->cause, -ESTALE, "the store '%s' %s while in use; %s",
					store->path, what, advice);
	return store->error;
}

/*
 * A store that was moved is still whole, unless a reader keeps the write-ahead log from being emptied into
 * it.
 */
static int report_move(struct store *store)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", store->fd);
	g_autofree char *target = g_file_read_link(link, NULL);
	g_autofree char *what = target && strcmp(target, store->real_path) != 0
					? g_strdup_printf("was moved to '%s'", target)
					: g_strdup("was moved");

	return lose_file(
		store, what,
		sql_flush(store)
			? "a start on that file reports what has changed since"
			: "its last sweeps are in its file -wal, so move that too before the next start");
}

static int report_deletion(struct store *store)
{
	return lose_file(store,
			 g_file_test(store->path, G_FILE_TEST_EXISTS)
				 ? "was replaced"
				 : "was deleted, or moved to another disk,",
			 "nothing more is recorded until the next start");
}

/* A deleted log can still be read through its open descriptor, so its contents are saved into the store. */
static int report_lost_log(struct store *store)
{
	return lose_file(
		store, "lost its file -wal or -shm",
		sql_flush(store)
			? "its history is intact, and the next start reports what has changed since"
			: "its last sweeps may be lost, and the next start reports what has changed since the rest");
}

/* SQLite makes these files at their first use, so each is noted when it is first seen. */
static bool has_side_file(const struct store *store, const char *ending, struct stat *file)
{
	g_autofree char *path = g_strconcat(store->real_path, ending, NULL);

	if (file->st_ino)
		return is_file_at(file, path);
	stat(path, file);
	return true;
}

/* SQLite's cache would hide that the file was written over, so it is emptied first. */
static bool has_last_revision(struct store *store)
{
	sqlite3_db_release_memory(store->db);
	return !store->last.sequence ||
	       SQL(store, "SELECT count(*) FROM revision WHERE time_ms = ?", NUMBER(store->last.time_ms));
}

int store_check_file(struct store *store)
{
	struct stat file;

	if (store->error || fstat(store->fd, &file) < 0)
		return store->error;
	if (!is_file_at(&file, store->path))
		return file.st_nlink ? report_move(store) : report_deletion(store);
	if (!has_side_file(store, "-wal", &store->log) || !has_side_file(store, "-shm", &store->log_index))
		return report_lost_log(store);
	if (!sql_is_store_file(store->fd) || !has_last_revision(store))
		return lose_file(store, "was emptied or written over",
				 "nothing more is recorded until the next start");
	return store->error;
}
