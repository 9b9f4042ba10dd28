/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a store: checks that the file is one, takes the writer's lock, and connects SQLite. */
#include "rescue.h"
#include "room.h"
#include "schema.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* With a write-ahead log, readers and the writer never wait for each other. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
				      "PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = 0";

/* The start of every SQLite file. Numbers are big-endian. */
struct file_header {
	char magic[16];
	uint8_t before_version[44];
	uint32_t user_version, incremental_vacuum, application_id;
};

static int check_identity(struct store *store, int64_t application_id, int64_t version)
{
	if (application_id != APPLICATION_ID || version < 1)
		return madfsm_error_set(
			&store->cause, -EINVAL,
			"'%s' is not a store of netdisc watch, and was left untouched; name another file",
			store->path);
	if (version > SCHEMA_VERSION)
		return madfsm_error_set(
			&store->cause, -ENOTSUP,
			"the store '%s' has schema version %" G_GINT64_FORMAT
			", but this netdisc knows only versions up to %d, and left it untouched; use a newer netdisc",
			store->path, version, SCHEMA_VERSION);
	return 0;
}

static bool read_header(int fd, struct file_header *ret)
{
	*ret = (struct file_header){ 0 };
	return pread(fd, ret, sizeof *ret, 0) > 0 &&
	       !memcmp(ret->magic, "SQLite format 3", sizeof ret->magic);
}

bool sql_is_store_file(int fd)
{
	struct file_header header;

	return read_header(fd, &header) && GUINT32_FROM_BE(header.application_id) == APPLICATION_ID;
}

/*
 * The header is read without SQLite, because merely opening another program's database could recover its
 * journal, or leave files beside it.
 */
static int check_header(struct store *store)
{
	struct file_header header;
	struct stat status;

	if (fstat(store->fd, &status) < 0 || !S_ISREG(status.st_mode))
		return check_identity(store, 0, 0);
	if (!status.st_size)
		return 0;
	if (!read_header(store->fd, &header))
		return check_identity(store, 0, 0);
	return check_identity(store, GUINT32_FROM_BE(header.application_id),
			      GUINT32_FROM_BE(header.user_version));
}

/*
 * The writer locks the file's first byte, which SQLite never locks. The lock belongs to the descriptor, so it
 * ends with the process.
 */
static int take_lock(struct store *store)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1 };
	const int cause = fcntl(store->fd, F_OFD_SETLK, &lock) < 0 ? errno : 0;

	if (cause == EAGAIN || cause == EACCES)
		return madfsm_error_set(
			&store->cause, -EBUSY,
			"another netdisc is writing the store '%s'; stop it, or name another file",
			store->path);
	if (cause)
		return madfsm_error_set(&store->cause, -cause, "cannot lock the store '%s': %s", store->path,
					g_strerror(cause));
	return 0;
}

static int open_file(struct store *store, enum store_access access)
{
	static const int flags[] = {
		[STORE_READ] = O_RDONLY, [STORE_PRUNE] = O_RDWR, [STORE_CREATE] = O_RDWR | O_CREAT
	};

	store->fd = open(store->path, flags[access] | O_CLOEXEC | O_NONBLOCK, 0644);
	if (store->fd < 0)
		return madfsm_error_set(&store->cause, -errno, "cannot open the store '%s': %s", store->path,
					g_strerror(errno));
	store->real_path = realpath(store->path, NULL) ?: g_strdup(store->path);
	return (store->is_writer ? take_lock(store) : 0) ?: rescue_finish(store) ?: check_header(store);
}

/*
 * SQLite's locking needs the files of the write-ahead log, which a user without write access cannot make. A
 * writer always leaves them in place, so a store without them is a copy that no writer has open.
 */
static bool must_read_unlocked(const char *real_path)
{
	g_autofree char *log = g_strconcat(real_path, "-wal", NULL), *folder = g_path_get_dirname(real_path);

	return access(log, F_OK) < 0 && (access(real_path, W_OK) < 0 || access(folder, W_OK) < 0);
}

static int connect_database(struct store *store, bool is_unlocked)
{
	g_autofree char *escaped = g_uri_escape_string(store->real_path, "/", FALSE);
	g_autofree char *uri = g_strconcat("file:", escaped, is_unlocked ? "?immutable=1" : "", NULL);
	int keep_log = 1;

	if (is_unlocked)
		fstat(store->fd, &store->unlocked);
	/* Even a reader asks to write, so that it can undo the creation of a store that a kill cut short. */
	if (sqlite3_open_v2(uri, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
			    NULL) != SQLITE_OK)
		return madfsm_error_set(&store->cause, -EIO, "cannot open the store '%s': %s", store->path,
					sqlite3_errmsg(store->db));
	sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
	sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &keep_log);
	sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	return 0;
}

void sql_disconnect(struct store *store)
{
	g_hash_table_remove_all(store->statements);
	g_clear_pointer(&store->db, sqlite3_close);
}

/* The store's identity is checked again here, because the write-ahead log may hold a newer header. */
static int prepare_database(struct store *store)
{
	sql_script(store, "PRAGMA temp_store = MEMORY");
	if (!store->is_writer)
		sql_script(store, "BEGIN");

	bool is_empty = !SQL(store, "PRAGMA page_count");
	int64_t application_id = SQL(store, "PRAGMA application_id"),
		version = SQL(store, "PRAGMA user_version");
	if (!store->error && !is_empty)
		store->error = check_identity(store, application_id, version);
	if (store->error)
		return store->error;

	if (!is_empty)
		schema_adapt(store, version);
	if (store->is_writer) {
		if (is_empty)
			schema_create(store);
		sql_script(store, writer_settings);
		sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
	} else if (is_empty) {
		sql_disconnect(store);
	} else {
		sql_script(store, "PRAGMA query_only = ON");
	}
	return store->error;
}

static int connect_and_prepare(struct store *store, bool is_unlocked)
{
	sql_disconnect(store);
	store->has_current_schema = false;
	store->error = 0;
	return store->error = connect_database(store, is_unlocked) ?: prepare_database(store);
}

/* On a full disk the log's index cannot be made. While the log is empty, a reader can do without both. */
int sql_connect(struct store *store)
{
	g_autofree char *log_path = g_strconcat(store->real_path, "-wal", NULL);
	struct stat log;

	connect_and_prepare(store, !store->is_writer && must_read_unlocked(store->real_path));
	if (!store->is_writer && room_is_lacking(store) && (stat(log_path, &log) < 0 || !log.st_size))
		connect_and_prepare(store, true);
	return store->error;
}

static void statement_free(void *statement)
{
	sqlite3_finalize(statement);
}

int store_open(const char *path, enum store_access access, struct store **ret, struct madfsm_error *error)
{
	g_autoptr(Store) store = g_new0(struct store, 1);
	store->path = g_strdup(path);
	store->is_writer = access != STORE_READ;
	store->statements = g_hash_table_new_full(NULL, NULL, NULL, statement_free);
	store->error = open_file(store, access) ?: sql_connect(store);
	if (store->error && !(access == STORE_PRUNE && store->db && room_is_lacking(store)))
		return store_get_failure(store, error);
	*ret = g_steal_pointer(&store);
	return 0;
}

/*
 * Our descriptor is closed after the database, because closing any descriptor of a file drops SQLite's locks
 * on it.
 */
void store_close(struct store *store)
{
	if (!store)
		return;
	sql_disconnect(store);
	if (store->fd >= 0)
		close(store->fd);
	g_hash_table_unref(store->statements);
	stored_clear(&store->stored);
	g_free(store->path);
	g_free(store->real_path);
	g_free(store);
}
