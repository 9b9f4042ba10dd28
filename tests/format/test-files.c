/* SPDX-License-Identifier: BSD-2-Clause */
/* Asking whether a file can be replaced. tests/cli/test_formats.py covers the replacing itself. */
#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void fill(FILE *stream, void *text)
{
	fputs(text, stream);
}

static void test_check_agrees_with_the_write(void)
{
	g_autofree char *folder = g_dir_make_tmp("netdisc-XXXXXX", NULL), *kept = NULL;
	int read_only = open("/dev/null", O_RDONLY | O_CLOEXEC);
	g_autofree char *descriptor = g_strdup_printf("/dev/fd/%d", read_only);
	const struct {
		const char *path;
		int code;
	} refused[] = { { "", -ENOENT },          { ".", -EISDIR },      { "no/file", -ENOENT },
			{ "old/file", -ENOTDIR }, { "astray", -ENOENT }, { descriptor, -EBADF } };
	const char *const accepted[] = { "old", "new", "fifo", "-", "/dev/stdout", "/dev/null" };

	g_assert_cmpint(chdir(folder) || mkfifo("fifo", 0600) || symlink("no/file", "astray"), ==, 0);
	g_assert_cmpint(netdisc_file_replace("old", fill, (void *)"old", NULL), ==, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_assert_cmpint(netdisc_file_check_replace(refused[i].path, NULL), ==, refused[i].code);
		g_assert_cmpint(netdisc_file_replace(refused[i].path, fill, (void *)"new", NULL), <, 0);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(accepted); i++)
		g_assert_cmpint(netdisc_file_check_replace(accepted[i], NULL), ==, 0);

	g_assert_true(g_file_get_contents("old", &kept, NULL, NULL));
	g_assert_cmpstr(kept, ==, "old");
	/* The folder can be removed only if nothing else was left in it. */
	g_assert_cmpint(unlink("old") || unlink("fifo") || unlink("astray") || chdir("/") || rmdir(folder),
			==, 0);
	close(read_only);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/files/the-check-agrees-with-the-write-and-changes-nothing",
			test_check_agrees_with_the_write);
	return g_test_run();
}
