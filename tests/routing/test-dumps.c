/* SPDX-License-Identifier: BSD-2-Clause */
/* The readers of other tools' forwarding tables. */
#include "support.h"

#include <netdisc/tables.h>

#include <glib/gstdio.h>

enum { LEFT = 0xa00, RIGHT = 0xa10, LAST_SHOWN_LID = 7 };

/* The ports of both switches for the LIDs from 1, with - for no route and a dot for unknown. */
#define WHOLE "041-44- 404-12-"

#define LEFT_HEADER(range) "Unicast lids [" range "] of switch Lid 1 guid 0x0000000000000a00 (left):\n"
#define TITLES "  Lid  Out   Destination\n       Port     Info \n"

static const char *const samples[] = { "dump_fts.dump", "opensm-lfts.dump", "opensm-fdbs.dump" };

static char *read_sample(const char *name)
{
	char *text;

	g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "routing", "samples", name, NULL),
					  &text, NULL, NULL));
	return text;
}

static Fabric *load_pair(const char *changes)
{
	g_autofree char *topology = read_sample("pair.topo");
	g_autoptr(Fixture) fixture = fixture_new(topology, changes);

	return netdisc_sim_dup_fabric(fixture->sim);
}

static Tables *parse(const Fabric *fabric, const char *text, size_t size)
{
	struct madfsm_error error;
	Tables *tables;

	if (netdisc_tables_parse(text, size, NULL, fabric, &tables, &error) < 0)
		g_error("%s", error.message);
	return tables;
}

static char *show(const Tables *tables)
{
	GString *text = g_string_new(NULL);

	for (uint64_t guid = LEFT; guid <= RIGHT; guid += RIGHT - LEFT) {
		g_string_append(text, text->len ? " " : "");
		for (unsigned lid = 1; lid <= LAST_SHOWN_LID; lid++) {
			const int port = netdisc_tables_get_port(tables, guid, lid);

			g_string_append_c(text, port < 0                   ? '.'
						: port == NETDISC_NO_ROUTE ? '-'
									   : (char)('0' + port));
		}
	}
	return g_string_free(text, FALSE);
}

static void assert_read(const char *changes, const char *text, const char *expected)
{
	g_autoptr(Fabric) fabric = load_pair(changes);
	g_autoptr(Tables) tables = parse(fabric, text, strlen(text));
	g_autofree char *shown = show(tables);

	g_assert_cmpstr(shown, ==, expected);
}

static void assert_refused(const char *changes, const char *text, int code, const char *words)
{
	g_autoptr(Fabric) fabric = load_pair(changes);
	struct madfsm_error error;
	Tables *tables = NULL;

	g_assert_cmpint(netdisc_tables_parse(text, strlen(text), "in", fabric, &tables, &error), ==, code);
	assert_contains(error.message, words);
	g_assert_null(tables);
}

static char *edit_sample(const char *name, const char *old, const char *new)
{
	g_autofree char *text = read_sample(name);
	GString *edited = g_string_new(text);

	g_assert_cmpuint(g_string_replace(edited, old, new, 0), >, 0);
	return g_string_free(edited, FALSE);
}

static void test_each_kind(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
		g_autofree char *text = read_sample(samples[i]),
				*windows = edit_sample(samples[i], "\n", "\r\n\r\n");
		g_autofree char *logged = g_strconcat("\xef\xbb\xbf$ dump_fts\n", text, "$ exit\n", NULL);
		g_autofree char *from_web_page = edit_sample(samples[i], " ", "\xc2\xa0");
		g_autofree char *twice = g_strconcat(text, text, NULL);

		assert_read(NULL, text, WHOLE);
		assert_read(NULL, from_web_page, WHOLE);
		assert_read(NULL, windows, WHOLE);
		assert_read(NULL, logged, WHOLE);
		assert_read(NULL, twice, WHOLE);
	}
}

static void test_variants(void)
{
	g_autofree char *ibdiagnet =
		edit_sample("opensm-fdbs.dump", "dump_ucast_routes: Switch 0x0000000000000a10\n",
			    "PLFT_NUM: 1\n0x0001 : 002  : 00   : yes\n"
			    "osm_ucast_mgr_dump_ucast_routes: Switch 0x0000000000000a10\nPLFT_NUM: 0\n");
	g_autofree char *multicast =
		edit_sample("dump_fts.dump", "dumped \n",
			    "dumped \nMulticast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0xa00 (left):\n"
			    "0xc000      x x\n1 valid mlids dumped \n");

	assert_read(NULL, ibdiagnet, WHOLE);
	assert_read(NULL, multicast, WHOLE);
	assert_read(NULL,
		    LEFT_HEADER("0x0-0x6") TITLES
		    "0x0001 000 \n0x0002 255 : (illegal port)\n0x0005 004 \n7 lids dumped \n",
		    "0---4-- .......");
	assert_read(NULL, LEFT_HEADER("0x3-0x5") TITLES "0x0003 001\n0x0005 004\n2 valid lids dumped \n",
		    "..1-4.. .......");
	assert_read(NULL, LEFT_HEADER("0-6") "0x0005 4\n0x0003 1\n6 lids dumped\n", "--1-4-- .......");
}

/* Wherever a dump is cut, each entry is either right or unknown. */
static void test_cut_anywhere(void)
{
	g_autoptr(Fabric) fabric = load_pair(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
		g_autofree char *text = read_sample(samples[i]);

		for (size_t size = strcspn(text, "\n"); size < strlen(text); size++) {
			g_autoptr(Tables) tables = parse(fabric, text, size);
			g_autofree char *shown = show(tables);

			for (size_t j = 0; shown[j]; j++)
				g_assert_true(shown[j] == '.' || shown[j] == WHOLE[j]);
		}
	}
}

static void test_damage(void)
{
	static const char *const cases[][2] = {
		{ "0x0001 000\n0x0003 001\n", "0-1...-" },
		{ "0x0001 000\n0x0006 004\nibroute: iberror: failed: dump tables\n", "0----4-" },
		{ "0x0001 000\n0x0003 001\n0x0003 004\n0x0005 002\n4 valid lids dumped \n", "0-1...-" },
		{ "0x0001 000\n0x00ibwarn: [7] mad_rpc: recv failed\n03 001\n0x0005 004\n3 valid lids dumped \n",
		  "0...4--" },
		{ "Unknown lids [0x0-0x3]\n0x0005 004\n1 valid lids dumped \n", "....4--" },
		{ "0x0001 000\n[...]\n2 valid lids dumped \n", "0.....-" },
		{ "SubnGet() failed; MAD status 0x1c AM 0x0\n0x0001 000\n1 valid lids dumped \n", "......-" },
		{ "SubnGet() failed; MAD status 0x1c AM 0x1\n0x0001 000\n1 valid lids dumped \n", "0------" },
	};
	g_autofree char *sample = read_sample("dump_fts.dump");
	g_autofree char *warned =
		g_strconcat("SubnGet(LFT) failed on switch 'right' DR path slid 0; dlid 0; 0,1,4 "
			    "Node GUID 0xa10 SMA LID 2; MAD status 0x0 AM 0x0\n",
			    sample, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = g_strconcat(LEFT_HEADER("0x0-0x6") TITLES, cases[i][0], NULL);
		g_autofree char *expected = g_strconcat(cases[i][1], " .......", NULL);

		assert_read(NULL, text, expected);
	}
	assert_read(NULL, warned, "041-44- ......-");
}

static void test_top_that_begins_a_block(void)
{
	static const char by_ibroute[] = LEFT_HEADER("0x0-0x40") "0x0001 000\n1 valid lids dumped \n";
	static const char by_opensm[] = LEFT_HEADER("0-64") "0x0001 000\n64 lids dumped\n";
	g_autoptr(Fabric) fabric = load_pair(NULL);
	g_autoptr(Tables) short_of_one = parse(fabric, by_ibroute, strlen(by_ibroute)),
			  whole = parse(fabric, by_opensm, strlen(by_opensm));

	g_assert_cmpint(netdisc_tables_get_port(short_of_one, LEFT, 63), ==, NETDISC_NO_ROUTE);
	g_assert_cmpint(netdisc_tables_get_port(short_of_one, LEFT, 64), ==, -ENODATA);
	g_assert_true(netdisc_tables_is_complete(whole, LEFT));
}

static void test_another_fabric(void)
{
	g_autofree char *lfts = read_sample("opensm-lfts.dump");

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
		g_autofree char *text = read_sample(samples[i]),
				*other = edit_sample(samples[i], "0000a", "0000c");

		assert_refused(NULL, other, -EXDEV, "another fabric: this one lacks 2 of their 2 switches");
		assert_refused("lid left 11; lid right 12; lid beta 15", text, -EXDEV,
			       "left has LID 1 there and 11 here");
	}
	assert_read("lid beta 4", lfts, "041..4- 404..2-");
}

static void test_bad_input(void)
{
	g_autofree char *sample = read_sample("opensm-lfts.dump");
	g_autofree char *joined = g_strconcat(sample, LEFT_HEADER("0-6") "0x0001 000\n0x0002 003\n", NULL);

	assert_refused(NULL, "", -EBADMSG, "in: the file is empty");
	assert_refused(NULL, "Switch\t4 \"S-0000000000000a00\"\n", -EBADMSG,
		       "in: found no unicast forwarding table");
	assert_refused(NULL, "Unicast lids [0-6] of switch Lid 1\n", -EBADMSG, "in:1: this header lacks");
	assert_refused(NULL, LEFT_HEADER("0-6") "0x0001 256\n", -EBADMSG, "in:2: expected a LID");
	assert_refused(NULL, LEFT_HEADER("0-6") "0xc000 001\n", -EBADMSG, "but found '0xc000 001'");
	assert_refused(NULL, LEFT_HEADER("0-6") "0x0001 0x10\n", -EBADMSG, "in:2: expected a LID");
	assert_refused(NULL, "head: " LEFT_HEADER("0-6") "head: 0x0001 000\nhead: 0x0002 003\n", -EBADMSG,
		       "in:2: the entries do not begin with their LID");
	assert_refused(NULL, joined, -EBADMSG, "in:15: a second table of switch 0x0000000000000a00 differs");
}

static char *repeat(const char *line, unsigned times)
{
	GString *text = g_string_new(NULL);

	while (times--)
		g_string_append(text, line);
	return g_string_free(text, FALSE);
}

static void test_limits(void)
{
	g_autofree char *long_line = repeat("word ", 14000), *line = g_strdup_printf("%.1000s\n", long_line);
	g_autofree char *prose = repeat(line, 17000), *headers = repeat(LEFT_HEADER("0-6"), 49152);

	assert_refused(NULL, long_line, -E2BIG,
		       "in:1: this is no dump of forwarding tables: the line is longer than 64 KiB");
	assert_refused(NULL, prose, -E2BIG, "16 MiB have gone by without an entry");
	assert_refused(NULL, headers, -E2BIG, "in:49152: too many tables: the limit is 49151");
}

static bool stop_at(size_t n_tables, void *data)
{
	return n_tables < *(size_t *)data;
}

/* The file is many times as long as a piece, so lines lie across the ends of pieces. */
static void test_long_file(void)
{
	static const char *const encodings[] = { "UTF-8", "UTF-16" };
	g_autoptr(Fabric) fabric = load_pair(NULL);
	g_autofree char *sample = read_sample("dump_fts.dump"), *text = repeat(sample, 1000);
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "dump", NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
		size_t size, limit = 2001;
		const struct netdisc_tables_load_options options = { stop_at, &limit };
		g_autofree char *bytes = g_convert(text, -1, encodings[i], "UTF-8", NULL, &size, NULL);
		g_autoptr(Tables) tables = NULL;

		g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
		g_assert_cmpint(netdisc_tables_load(path, fabric, &options, &tables, NULL), ==, 0);

		g_autofree char *shown = show(tables);
		g_assert_cmpstr(shown, ==, WHOLE);
		limit = 2000;
		g_assert_cmpint(netdisc_tables_load(path, fabric, &options, &tables, NULL), ==, -ECANCELED);
	}
	g_unlink(path);
	g_assert_cmpint(netdisc_tables_load(path, fabric, NULL, NULL, NULL), ==, -ENOENT);
	g_rmdir(folder);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/dumps/each-kind", test_each_kind);
	g_test_add_func("/dumps/variants", test_variants);
	g_test_add_func("/dumps/cut-anywhere", test_cut_anywhere);
	g_test_add_func("/dumps/damage", test_damage);
	g_test_add_func("/dumps/top-that-begins-a-block", test_top_that_begins_a_block);
	g_test_add_func("/dumps/another-fabric", test_another_fabric);
	g_test_add_func("/dumps/bad-input", test_bad_input);
	g_test_add_func("/dumps/limits", test_limits);
	g_test_add_func("/dumps/long-file", test_long_file);
	return g_test_run();
}
