/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a store: whether the file is one, the writer's lock, and the schema. */
#include "sql.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define APPLICATION_ID 1313100611 /* "NDSC" */
#define SCHEMA_VERSION 1

/*
 * A row of node, port or outage holds from since_ms until just before until_ms, which is NULL while it still
 * does. Both are times of revisions. NULL elsewhere is "not known".
 */
static const char schema[] =
	"BEGIN;"
	"PRAGMA auto_vacuum = FULL;"
	"PRAGMA application_id = " G_STRINGIFY(
		APPLICATION_ID) ";"
				"PRAGMA user_version = " G_STRINGIFY(
					SCHEMA_VERSION) ";"
							"CREATE TABLE revision (time_ms INTEGER PRIMARY KEY, origin_guid INT, origin_port_guid INT, origin_port INT);"
							"CREATE TABLE node (guid INT, since_ms INT, until_ms INT, type INT NOT NULL, ports INT NOT NULL,"
							" description BLOB, vendor_id INT, device_id INT, system_guid INT, enhanced_port0 INT, node_info BLOB,"
							" switch_info BLOB, PRIMARY KEY (guid, since_ms)) WITHOUT ROWID;"
							"CREATE INDEX ended_node ON node (until_ms) WHERE until_ms NOT NULL;"
							"CREATE TABLE port (guid INT, port INT, since_ms INT, until_ms INT, link INT NOT NULL, peer_guid INT,"
							" peer_port INT, port_guid INT, lid INT, lmc INT, state INT, width INT, speed INT, port_info BLOB,"
							" mlnx_port_info BLOB, PRIMARY KEY (guid, port, since_ms)) WITHOUT ROWID;"
							"CREATE INDEX ended_port ON port (until_ms) WHERE until_ms NOT NULL;"
							"CREATE TABLE outage (kind INT, guid INT, port INT, since_ms INT, until_ms INT,"
							" PRIMARY KEY (kind, guid, port, since_ms)) WITHOUT ROWID;"
							"CREATE TABLE baseline (guid INT, port INT, known INT NOT NULL, saturated INT NOT NULL, counts BLOB,"
							" PRIMARY KEY (guid, port)) WITHOUT ROWID;"
							"CREATE TABLE event (id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INT NOT NULL, kind TEXT NOT NULL,"
							" text TEXT NOT NULL, json TEXT NOT NULL);"
							"CREATE INDEX event_time ON event (time_ms);"
							"CREATE TABLE event_node (event INT, guid INT, PRIMARY KEY (event, guid)) WITHOUT ROWID;"
							"CREATE TABLE flap (time_ms INT, guid INT, port INT, peer_guid INT NOT NULL, peer_port INT NOT NULL,"
							" times INT NOT NULL, PRIMARY KEY (time_ms, guid, port)) WITHOUT ROWID;"
							"CREATE TABLE printed (event INT NOT NULL);"
							"INSERT INTO printed VALUES (0);"
							"COMMIT";

/* With a write-ahead log, readers and the writer never wait for each other. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
				      "PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = 0";

enum { BUSY_TIMEOUT_MS = 10000 };

/* The start of every SQLite file. Numbers are big-endian. */
struct file_header {
	char magic[16];
	uint8_t before_version[44];
	uint32_t user_version, incremental_vacuum, application_id;
};

static bool is_ours(const struct store *store, int64_t application_id, int64_t version)
{
	if (application_id != APPLICATION_ID || version < 1)
		cli_warn("'%s' is not a store of netdisc watch, and was left untouched; name another file",
			 store->path);
	else if (version > SCHEMA_VERSION)
		cli_warn(
			"the store '%s' has schema version %" G_GINT64_FORMAT
			", but this netdisc knows only version %d, and left it untouched; use a newer netdisc",
			store->path, version, SCHEMA_VERSION);
	else
		return true;
	return false;
}

/* Merely opening another program's database could recover its journal, or leave files beside it. */
static bool check_header(const struct store *store)
{
	struct file_header header = { 0 };
	struct stat status;

	if (fstat(store->fd, &status) < 0 || !S_ISREG(status.st_mode))
		return is_ours(store, 0, 0);
	if (!status.st_size)
		return true;
	if (pread(store->fd, &header, sizeof header, 0) < 0 ||
	    memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0)
		return is_ours(store, 0, 0);
	return is_ours(store, GUINT32_FROM_BE(header.application_id), GUINT32_FROM_BE(header.user_version));
}

/*
 * SQLite locks bytes from 1 GiB on, so the first is free. The lock is the descriptor's, and ends
 * with the process.
 */
static bool take_lock(const struct store *store)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1 };

	if (!fcntl(store->fd, F_OFD_SETLK, &lock))
		return true;
	if (errno == EAGAIN || errno == EACCES)
		cli_warn("another netdisc is writing the store '%s'; stop it, or name another file",
			 store->path);
	else
		cli_warn("cannot lock the store '%s': %s", store->path, g_strerror(errno));
	return false;
}

static bool open_file(struct store *store, enum store_access access)
{
	static const int flags[] = {
		[STORE_READ] = O_RDONLY, [STORE_WRITE] = O_RDWR, [STORE_CREATE] = O_RDWR | O_CREAT
	};

	store->fd = open(store->path, flags[access] | O_CLOEXEC | O_NONBLOCK, 0644);
	if (store->fd < 0)
		cli_warn("cannot open the store '%s': %s%s", store->path, g_strerror(errno),
			 errno == ENOENT && access != STORE_CREATE
				 ? "; 'netdisc watch --store FILE' makes one"
				 : "");
	return store->fd >= 0 && (!store->is_writer || take_lock(store)) && check_header(store);
}

/*
 * A reader needs the log's files, and one who may not write the store must not make them. We leave them in
 * place, but a copy of the store lacks them. It is then complete in itself, and no writer has it open.
 */
static bool must_read_unguarded(const char *real_path)
{
	g_autofree char *log = g_strconcat(real_path, "-wal", NULL), *folder = g_path_get_dirname(real_path);

	return access(log, F_OK) < 0 && (access(real_path, W_OK) < 0 || access(folder, W_OK) < 0);
}

static bool connect_database(struct store *store)
{
	g_autofree char *real_path = realpath(store->path, NULL);
	g_autofree char *escaped = g_uri_escape_string(real_path ?: store->path, "/", FALSE);
	bool is_unguarded = real_path && !store->is_writer && must_read_unguarded(real_path);
	g_autofree char *uri = g_strconcat("file:", escaped, is_unguarded ? "?immutable=1" : "", NULL);
	int keep_log = 1;

	if (is_unguarded)
		fstat(store->fd, &store->unguarded);
	/* Even a reader asks to write, so that it can undo the creation of a store that a kill cut short. */
	if (sqlite3_open_v2(uri, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, NULL) != SQLITE_OK) {
		cli_warn("cannot open the store '%s': %s", store->path, sqlite3_errmsg(store->db));
		return false;
	}
	sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
	sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &keep_log);
	sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	return true;
}

static void disconnect_database(struct store *store)
{
	g_hash_table_remove_all(store->statements);
	g_clear_pointer(&store->db, sqlite3_close);
}

/* The header was not the last word: a newer one may be in the log. */
static bool prepare_database(struct store *store)
{
	if (!store->is_writer)
		sql_script(store, "PRAGMA query_only = ON; BEGIN");

	bool is_empty = !SQL(store, "PRAGMA page_count");
	int64_t application_id = SQL(store, "PRAGMA application_id"),
		version = SQL(store, "PRAGMA user_version");
	if (store->has_failed || (!is_empty && !is_ours(store, application_id, version)))
		return false;

	if (store->is_writer) {
		sql_script(store, is_empty ? schema : "");
		sql_script(store, writer_settings);
		sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
	} else if (is_empty) {
		disconnect_database(store);
	}
	return !store->has_failed;
}

static void statement_free(void *statement)
{
	sqlite3_finalize(statement);
}

struct store *store_open(const char *path, enum store_access access)
{
	if (!path) {
		cli_warn("name the file that keeps the history, as in --store fabric.db");
		return NULL;
	}

	g_autoptr(Store) store = g_new0(struct store, 1);
	store->path = g_strdup(path);
	store->is_writer = access != STORE_READ;
	store->statements = g_hash_table_new_full(NULL, NULL, NULL, statement_free);
	if (!open_file(store, access) || !connect_database(store) || !prepare_database(store))
		return NULL;
	return g_steal_pointer(&store);
}

bool store_is_at(const char *store_path, const char *path)
{
	struct stat store, other;

	return store_path && !stat(store_path, &store) && !stat(path, &other) &&
	       store.st_dev == other.st_dev && store.st_ino == other.st_ino;
}

bool store_is_sound(struct store *store)
{
	const struct stat *before = &store->unguarded;
	struct stat now;

	if (before->st_ino && !store->has_failed && !fstat(store->fd, &now) &&
	    (now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
	     now.st_mtim.tv_nsec != before->st_mtim.tv_nsec)) {
		cli_warn("a writer opened the store '%s' while it was being read; try again", store->path);
		store->has_failed = true;
	}
	return !store->has_failed;
}

/* Closing any descriptor of the file would drop SQLite's locks, so ours goes last. */
void store_close(struct store *store)
{
	if (!store)
		return;
	disconnect_database(store);
	if (store->fd >= 0)
		close(store->fd);
	g_hash_table_unref(store->statements);
	stored_clear(&store->stored);
	g_free(store->path);
	g_free(store);
}
