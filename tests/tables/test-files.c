/* SPDX-License-Identifier: BSD-2-Clause */
/* Forwarding tables in a snapshot, and in the text of dump_fts. */
#include "support.h"

#include <netdisc/survey.h>
#include <netdisc/tables.h>

#include <zlib.h>

enum { SIZE_OFFSET = 12, CHECKSUM_BYTES = 4 };

typedef struct netdisc_survey Survey;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, netdisc_survey_clear)

/* For the fabric "chain:4": a whole table, one with a gap, one without a top, and one with nothing. */
static Tables *make_sample(const Fabric *fabric)
{
	static const int tops[] = { 6, 131, -1, -1 };
	struct netdisc_tables_builder *builder = netdisc_tables_builder_new();

	for (unsigned i = 0; i < G_N_ELEMENTS(tops); i++) {
		const uint64_t guid = netdisc_node_get_guid(netdisc_fabric_get_node(fabric, i));
		uint8_t own[] = { NETDISC_NO_ROUTE, 2, 2, 2, 2, 2, 2 };

		memset(own + 1, 1, i + 1);
		own[i + 2] = 0;
		netdisc_tables_builder_add_switch(builder, guid, tops[i]);
		netdisc_tables_builder_set_ports(builder, guid, 0, own, i < 3 ? sizeof own : 0);
		netdisc_tables_builder_set_ports(builder, guid, 130, own + 5, i == 1 ? 2 : 0);
	}
	return netdisc_tables_builder_finish(builder);
}

static GString *write_survey(const Survey *survey, bool as_text)
{
	g_autofree char *bytes = NULL;
	size_t size;
	FILE *stream = open_memstream(&bytes, &size);

	g_assert_cmpint(as_text ? netdisc_tables_write(survey->tables, survey->fabric, NULL, 0, stream, NULL)
				: netdisc_survey_write(survey, NETDISC_FORMAT_SNAPSHOT, stream, NULL),
			==, 0);
	fclose(stream);
	return g_string_new_len(bytes, (gssize)size);
}

static GString *read_sample(void)
{
	g_autofree char *bytes = NULL;
	size_t size;

	g_assert_true(g_file_get_contents(
		g_test_get_filename(G_TEST_DIST, "format", "samples", "tables.snap", NULL), &bytes, &size,
		NULL));
	return g_string_new_len(bytes, (gssize)size);
}

static void test_sample(void)
{
	g_autoptr(GString) stored = read_sample();
	g_auto(Survey) survey = { 0 };

	g_assert_cmpint(netdisc_survey_parse(stored->str, stored->len, "in", &survey, NULL), ==, 0);

	g_autoptr(Tables) expected = make_sample(survey.fabric);
	g_autoptr(GString) written = write_survey(&survey, false);
	assert_same_tables(survey.tables, expected);
	g_assert_true(g_string_equal(written, stored));
}

static void test_no_switches(void)
{
	g_autoptr(Routed) routed = routed_new("chain:0", NULL);
	g_autoptr(GString) written = write_survey(&(Survey){ routed->fabric, routed->tables }, false);
	g_auto(Survey) survey = { 0 };

	g_assert_cmpint(netdisc_survey_parse(written->str, written->len, "in", &survey, NULL), ==, 0);
	g_assert_nonnull(survey.tables);
}

static void append_number(GString *bytes, uint64_t number, size_t size)
{
	number = GUINT64_TO_LE(number);
	g_string_append_len(bytes, (const char *)&number, (gssize)size);
}

/* The sample, with @n_copies of a section that holds @content in place of its own tables. */
static int parse_with(const char *content, size_t size, unsigned n_copies, struct madfsm_error *error)
{
	g_autoptr(GString) bytes = read_sample();
	g_auto(Survey) survey = { 0 };

	g_string_truncate(bytes,
			  (char *)memmem(bytes->str, bytes->len, "tables", sizeof "tables") - bytes->str);
	while (n_copies--) {
		g_string_append_len(bytes, "tables", sizeof "tables");
		append_number(bytes, size, sizeof(uint64_t));
		g_string_append_len(bytes, content, (gssize)size);
	}

	const uint64_t whole = GUINT64_TO_LE(bytes->len + CHECKSUM_BYTES);
	memcpy(bytes->str + SIZE_OFFSET, &whole, sizeof whole);
	append_number(bytes, crc32_z(0, (const Bytef *)bytes->str, bytes->len), CHECKSUM_BYTES);
	return netdisc_survey_parse(bytes->str, bytes->len, "in", &survey, error);
}

#define GUID "\1\0\0\0\0\0\0\0"
#define ROW                                                                                                  \
	GUID "\3\2\0"                                                                                        \
	     "\377\1"                                                                                        \
	     "\2\0\0\0\0\0\0\0"
#define CONTENT(bytes) bytes, sizeof(bytes) - 1

static void test_damaged_sections(void)
{
	static const struct {
		const char *content;
		size_t size;
	} impossible[] = {
		{ CONTENT(ROW ROW) },
		{ CONTENT(GUID "\1\0\0") },
		{ CONTENT(GUID "\4\0\0") },
		{ CONTENT("\0\0\0\0\0\0\0\0\0\0\0") },
	};
	struct madfsm_error error;

	g_assert_cmpint(parse_with(CONTENT(ROW), 1, &error), ==, 0);
	g_assert_cmpint(parse_with(CONTENT(ROW), 2, &error), ==, -EBADMSG);
	assert_contains(error.message, "two sections");
	for (size_t size = 1; size < sizeof ROW - 1; size++) {
		g_assert_cmpint(parse_with(ROW, size, 1, &error), ==, -EBADMSG);
		assert_contains(error.message, "cut short");
	}
	for (size_t i = 0; i < G_N_ELEMENTS(impossible); i++) {
		g_assert_cmpint(parse_with(impossible[i].content, impossible[i].size, 1, &error), ==,
				-EBADMSG);
		assert_contains(error.message, "impossible");
	}
}

static void test_text_keeps_what_is_unknown(void)
{
	g_auto(Survey) survey = { load_fabric("chain:4") };
	g_autoptr(Tables) read = NULL;

	survey.tables = make_sample(survey.fabric);

	g_autoptr(GString) text = write_survey(&survey, true);
	assert_contains(text->str,
			"\nUnknown lids [0x7-0x81]: they were not read\n0x0082 002 : (node info not");
	g_assert_cmpint(netdisc_tables_parse(text->str, text->len, NULL, survey.fabric, &read, NULL), ==, 0);
	for (size_t i = 0; i < netdisc_tables_count_switches(survey.tables); i++) {
		const uint64_t guid = netdisc_tables_get_guid(survey.tables, i);

		for (unsigned lid = 0; lid <= MADFSM_MAX_UNICAST_LID; lid++)
			g_assert_cmpint(netdisc_tables_get_port(read, guid, lid), ==,
					netdisc_tables_get_port(survey.tables, guid, lid));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/files/the-sample-is-still-read-and-written", test_sample);
	g_test_add_func("/files/a-fabric-without-switches-has-tables-too", test_no_switches);
	g_test_add_func("/files/damaged-sections-are-refused", test_damaged_sections);
	g_test_add_func("/files/text-keeps-what-is-unknown", test_text_keeps_what_is_unknown);
	return g_test_run();
}
