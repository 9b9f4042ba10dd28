/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Replaces a file atomically and durably.
 *
 * GLib has no call that keeps these promises. g_file_set_contents_full() needs the whole content in memory,
 * and replaces a symbolic link or a device. g_file_replace() writes in place if the file is new or has links.
 */
#include "formats.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_SYMLINKS = 40, BUFFER_BYTES = 64 << 10 };

/* Without a `fill`, the steps are only tried, and nothing is written. */
struct content {
	void (*fill)(FILE *stream, void *data);
	void *data;
};

static int write_stream(struct content content, FILE *stream)
{
	errno = 0;
	content.fill(stream, content.data);
	return fflush(stream) || ferror(stream) ? -(errno ?: EIO) : 0;
}

/* Takes the result of a call that opens a descriptor, and closes it. */
static int write_descriptor(struct content content, int fd)
{
	if (fd < 0)
		return -errno;

	g_autofree char *buffer = g_malloc(BUFFER_BYTES);
	FILE *stream = fdopen(fd, "w");
	if (!stream) {
		int r = -errno;

		close(fd);
		return r;
	}
	setvbuf(stream, buffer, _IOFBF, BUFFER_BYTES);

	int r = write_stream(content, stream);
	return fclose(stream) && !r ? -errno : r;
}

/* Some file systems cannot sync, which is no failure of the write. */
static int sync_descriptor(int fd)
{
	return fsync(fd) < 0 && errno != EINVAL && errno != EOPNOTSUPP ? -errno : 0;
}

static int sync_directory(const char *directory)
{
	int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return 0; /* a directory may be writable without being readable */

	int r = sync_descriptor(fd);
	close(fd);
	return r;
}

/* Only root can give a file away, so others keep as much as they may. */
static int keep_access(int fd, const struct stat *old)
{
	bool same_group = !fchown(fd, old->st_uid, old->st_gid) || !fchown(fd, (uid_t)-1, old->st_gid);
	mode_t mode = old->st_mode & ACCESSPERMS;

	if (!same_group)
		mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
	return fchmod(fd, mode) < 0 && errno != EPERM && errno != EOPNOTSUPP ? -errno : 0;
}

/*
 * A file with no name leaves nothing behind if the process is killed. Not every system can make or link one.
 */
static int open_unnamed(const char *directory, mode_t mode)
{
	return access("/proc/self/fd", F_OK) ? -1 : open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
}

static int give_name(int fd, const char *name)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

	return linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) < 0 ? -errno : 0;
}

static int replace_file(struct content content, const char *path, const struct stat *old)
{
	g_autofree char *directory = g_path_get_dirname(path), *unique = g_uuid_string_random();
	g_autofree char *temporary = g_strdup_printf("%s/.netdisc-%s", directory, unique);
	mode_t mode = old ? S_IRUSR | S_IWUSR : DEFFILEMODE;

	if (old && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0)
		return -errno;

	int unnamed = open_unnamed(directory, mode);
	int fd = unnamed >= 0 ? unnamed : open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
	if (fd < 0)
		return -errno;

	int r = old ? keep_access(fd, old) : 0;
	if (!content.fill) {
		unlink(temporary);
		close(fd);
		return r;
	}
	r = r ?: write_descriptor(content, fcntl(fd, F_DUPFD_CLOEXEC, 0));
	r = r ?: sync_descriptor(fd);
	if (!r && unnamed >= 0)
		r = give_name(fd, temporary);
	if (!r && rename(temporary, path) < 0)
		r = -errno;
	if (r < 0)
		unlink(temporary);
	close(fd);
	return r ?: sync_directory(directory);
}

/* The descriptor of ours that @path stands for, as /dev/stdout does in the end, or -1. */
static int find_descriptor(const char *path)
{
	g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
	struct stat named, opened;
	struct statfs system;
	uint64_t fd;

	if (!span_to_number(span_of(name), 10, INT_MAX, &fd) || statfs(directory, &system) < 0 ||
	    system.f_type != PROC_SUPER_MAGIC || stat(path, &named) < 0 || fstat((int)fd, &opened) < 0)
		return -1;
	return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino ? (int)fd : -1;
}

/* Follows symbolic links, also to a file that does not exist yet, so that the link itself stays. */
static char *follow_links(const char *start)
{
	char *path = g_strdup(start);

	for (unsigned i = 0; i < MAX_SYMLINKS && find_descriptor(path) < 0; i++) {
		g_autofree char *target = g_file_read_link(path, NULL);
		g_autofree char *directory = g_path_get_dirname(path);

		if (!target)
			break;
		g_free(path);
		path = g_path_is_absolute(target) ? g_strdup(target)
						  : g_build_filename(directory, target, NULL);
	}
	return path;
}

static int write_own_descriptor(struct content content, int fd)
{
	if (content.fill)
		return write_descriptor(content, fcntl(fd, F_DUPFD_CLOEXEC, 0));
	return (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY ? -EBADF : 0;
}

/* A trial must not open a FIFO, because that would wait for a reader and then show it an end of file. */
static int write_special_file(struct content content, const char *path)
{
	if (content.fill)
		return write_descriptor(content, open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY));
	return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0 ? -errno : 0;
}

static int write_path(struct content content, const char *path)
{
	g_autofree char *target = follow_links(path);
	int fd = find_descriptor(target);
	struct stat old;

	if (fd >= 0)
		return write_own_descriptor(content, fd);
	if (stat(path, &old) < 0)
		return errno == ENOENT && *path ? replace_file(content, target, NULL) : -errno;
	if (S_ISDIR(old.st_mode))
		return -EISDIR;
	if (!S_ISREG(old.st_mode))
		return write_special_file(content, path);
	return replace_file(content, target, &old);
}

static int explain(int code, const char *place, struct madfsm_error *error)
{
	return code < 0 ? madfsm_error_set(error, code, "cannot write %s: %s", place, g_strerror(-code)) : 0;
}

int stream_fill(FILE *stream, void (*fill)(FILE *stream, void *data), void *data, struct madfsm_error *error)
{
	const char *place = stream == stdout ? "to standard output" : "to the stream";

	return explain(write_stream((struct content){ fill, data }, stream), place, error);
}

int netdisc_file_replace(const char *path, void (*fill)(FILE *stream, void *data), void *data,
			 struct madfsm_error *error)
{
	if (!strcmp(path, "-"))
		return stream_fill(stdout, fill, data, error);
	return explain(write_path((struct content){ fill, data }, path), path, error);
}

int netdisc_file_check_replace(const char *path, struct madfsm_error *error)
{
	return strcmp(path, "-") ? explain(write_path((struct content){ 0 }, path), path, error) : 0;
}
