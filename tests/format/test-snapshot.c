/* SPDX-License-Identifier: BSD-2-Clause */
/* The two versions of the snapshot, and the sections of the second. */
#include "support.h"

#include <netdisc/algebra.h>
#include <netdisc/counters.h>
#include <netdisc/survey.h>

#include <zlib.h>

enum { VERSION_OFFSET = 8, SIZE_OFFSET = 12, CONTENT_OFFSET = 20, CHECKSUM_BYTES = 4 };

/* The sample of version 1, with a loopback plug, and physical states that no PortInfo gives. */
static Fabric *sectioned_fabric(void)
{
	g_autoptr(Fabric) plain = sample_fabric();
	Builder *builder = netdisc_builder_new(plain);
	struct netdisc_port *port = netdisc_node_edit_port(netdisc_builder_edit_node(builder, 0x100), 2);

	netdisc_port_set_down(port);
	netdisc_port_set_physical_state(port, MADFSM_PHYS_STATE_DISABLED);
	netdisc_port_set_physical_state(netdisc_node_edit_port(netdisc_builder_edit_node(builder, 0xa00), 6),
					0);
	netdisc_builder_add_problem(
		builder, &(struct netdisc_problem){ NETDISC_PROBLEM_LOOPBACK, .port = 5, .guid = 0xa00 });
	return netdisc_builder_finish(builder);
}

static void append_number(GString *bytes, uint64_t number, size_t size)
{
	number = GUINT64_TO_LE(number);
	g_string_append_len(bytes, (char *)&number, (gssize)size);
}

/* Gives a snapshot that lacks its checksum the right size and checksum. */
static void seal(GString *bytes)
{
	const uint64_t size = GUINT64_TO_LE(bytes->len + CHECKSUM_BYTES);

	memcpy(bytes->str + SIZE_OFFSET, &size, sizeof size);
	append_number(bytes, crc32_z(0, (const Bytef *)bytes->str, bytes->len), CHECKSUM_BYTES);
}

static void append_section(GString *bytes, const char *name, const char *content, size_t size)
{
	g_string_truncate(bytes, bytes->len - CHECKSUM_BYTES);
	g_string_append_len(bytes, name, (gssize)strlen(name) + 1);
	append_number(bytes, size, sizeof(uint64_t));
	g_string_append_len(bytes, content, (gssize)size);
	seal(bytes);
}

#define CONTENT(literal) literal, sizeof(literal) - 1

static void assert_reads_as_sample(const GString *bytes)
{
	g_autoptr(Fabric) expected = sectioned_fabric(), read = parse_bytes(bytes);

	g_assert_true(netdisc_fabric_equal(read, expected));
	assert_facts_kept(expected, read, NULL);
	assert_facts_kept(read, expected, NULL);
}

static void test_sample(void)
{
	g_autoptr(Fabric) fabric = sectioned_fabric();
	g_autoptr(GString) written = write_fabric(fabric, NETDISC_FORMAT_SNAPSHOT);
	g_autoptr(GString) sample = read_sample("version-2.snap");

	assert_reads_as_sample(sample);
	g_assert_true(g_string_equal(written, sample));
}

static int get_version(Builder *builder)
{
	g_autoptr(Fabric) fabric = netdisc_builder_finish(builder);
	g_autoptr(GString) bytes = write_fabric(fabric, NETDISC_FORMAT_SNAPSHOT);

	return bytes->str[VERSION_OFFSET];
}

static void test_version_is_the_lowest_possible(void)
{
	g_autoptr(GString) bytes = read_sample("version-1.snap");
	g_autoptr(Fabric) plain = parse_bytes(bytes);
	Builder *builder = netdisc_builder_new(plain);

	g_assert_cmpint(netdisc_port_get_physical_state(find_port(plain, 0xa00, 1)), ==,
			MADFSM_PHYS_STATE_LINK_UP);
	netdisc_port_set_down(netdisc_node_edit_port(netdisc_builder_edit_node(builder, 0xa00), 1));
	g_assert_cmpint(get_version(builder), ==, 1);

	builder = netdisc_builder_new(plain);
	netdisc_port_set_physical_state(netdisc_node_edit_port(netdisc_builder_edit_node(builder, 0xa00), 1),
					MADFSM_PHYS_STATE_PHY_TEST);
	g_assert_cmpint(get_version(builder), ==, 2);

	builder = netdisc_builder_new(plain);
	netdisc_builder_add_problem(builder, &(struct netdisc_problem){ NETDISC_PROBLEM_LOOPBACK });
	g_assert_cmpint(get_version(builder), ==, 2);
}

static void test_unknown_sections_and_fields_are_passed_over(void)
{
	g_autoptr(GString) bytes = read_sample("version-2.snap");

	append_section(bytes, "from-the-future", CONTENT("\xff\0anything"));
	append_section(bytes, "empty", CONTENT(""));
	append_section(bytes, "port-field", CONTENT("from_the_future\0\xff\xff"));
	append_section(bytes, "node-field", CONTENT("from_the_future\0\xff\xff"));
	assert_reads_as_sample(bytes);

	/* A section after those is still read. */
	append_section(bytes, "port-field", CONTENT("physical_state\0\0\0\0\0\2\1\1"));
	g_autoptr(Fabric) read = parse_bytes(bytes);
	g_assert_cmpint(netdisc_port_get_physical_state(find_port(read, 0x100, 2)), ==,
			MADFSM_PHYS_STATE_SLEEP);
}

/* An entry of the counters' section for port 1 of 0xa00, up to its bits of known counters. */
#define COUNTED_PORT "\0\x0a\0\0\0\0\0\0\1"

static void test_counters(void)
{
	g_autoptr(GString) bytes = read_sample("version-2.snap"), with_later = read_sample("version-2.snap");
	struct netdisc_survey survey;
	char *written;
	size_t size;

	/* Counter 2 is saturated at 255. The second file also has counter 31, which this release lacks. */
	append_section(bytes, "counters", CONTENT("\0" COUNTED_PORT "\4\0\0\0\4\0\0\0\xff\0\0\0\0\0\0\0"));
	append_section(with_later, "counters",
		       CONTENT("\0" COUNTED_PORT "\4\0\0\x80\4\0\0\x80\xff\0\0\0\0\0\0\0\7\0\0\0\0\0\0\0"));
	assert_reads_as_sample(bytes);
	g_assert_cmpint(netdisc_survey_parse(with_later->str, with_later->len, "in", &survey, NULL), ==, 0);

	const struct netdisc_port_counters *port = netdisc_counters_find(survey.counters, 0xa00, 1);
	g_assert_cmpuint(port->known, ==, 1 << NETDISC_COUNTER_LINK_DOWNED);
	g_assert_cmpuint(port->saturated, ==, port->known);
	g_assert_cmpuint(port->values[NETDISC_COUNTER_LINK_DOWNED], ==, 255);

	FILE *stream = open_memstream(&written, &size);
	g_assert_cmpint(netdisc_survey_write(&survey, NETDISC_FORMAT_SNAPSHOT, stream, NULL), ==, 0);
	fclose(stream);
	g_assert_cmpmem(written, (int)size, bytes->str, (int)bytes->len);
	free(written);
	netdisc_survey_clear(&survey);

	append_section(bytes, "counters", CONTENT("\0"));
	assert_refused(bytes->str, bytes->len, -EBADMSG, "in: *two sections of counters");
}

static void test_bad_sections_are_refused(void)
{
	static const struct {
		const char *name, *content;
		size_t size;
		const char *pattern;
	} sections[] = {
		{ "fabric", CONTENT(""), "in: *first section, and no other*" },
		{ "counters", CONTENT(""), "in: *counters are cut short" },
		{ "counters", CONTENT("\0" COUNTED_PORT "\1\0\0\0\0\0\0\0\1"),
		  "in: *counters are cut short" },
		{ "counters", CONTENT("\0" COUNTED_PORT "\0\0\0\0\0\0\0\0" COUNTED_PORT "\0\0\0\0\0\0\0\0"),
		  "in: *counters are out of order" },
		{ "port-field", CONTENT("unended"), "in: *does not name its field" },
		{ "port-field", CONTENT("physical_state\0\3\0\0\0\1\1\1"),
		  "in: *entry for physical_state*" }, /* node */
		{ "port-field", CONTENT("physical_state\0\0\0\0\0\3\1\1"),
		  "in: *entry for physical_state*" }, /* port */
		{ "port-field", CONTENT("physical_state\0\0\0\0\0\1\2\1"),
		  "in: *entry for physical_state*" }, /* flag */
		{ "port-field", CONTENT("physical_state\0\0\0\0\0\1\1\77"),
		  "in: *entry for physical_state*" }, /* value */
		{ "port-field", CONTENT("physical_state\0\0\0\0\0\1\1"),
		  "in: *entry for physical_state*" }, /* cut */
	};

	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
		g_autoptr(GString) bytes = read_sample("version-2.snap");

		append_section(bytes, sections[i].name, sections[i].content, sections[i].size);
		assert_refused(bytes->str, bytes->len, -EBADMSG, sections[i].pattern);
	}
}

/* With its size and checksum made right, a cut file is whole only if the cut is just after the first section.
 */
static void test_cuts(void)
{
	g_autoptr(GString) whole = read_sample("version-2.snap");
	unsigned n_accepted = 0;

	for (size_t size = 0; size < whole->len; size++)
		assert_refused(whole->str, size, -EBADMSG, "in:*");
	for (size_t size = CONTENT_OFFSET; size < whole->len - CHECKSUM_BYTES; size++) {
		g_autoptr(GString) bytes = g_string_new_len(whole->str, (gssize)size);
		g_autoptr(Fabric) read = NULL;

		seal(bytes);
		n_accepted += !netdisc_fabric_parse(bytes->str, bytes->len, "in", &read, NULL);
	}
	g_assert_cmpuint(n_accepted, ==, 1);
}

static void test_flipped_bits(void)
{
	g_autoptr(GString) bytes = read_sample("version-2.snap");

	for (size_t bit = 0; bit < 8 * bytes->len; bit++) {
		Fabric *fabric = NULL;

		((uint8_t *)bytes->str)[bit / 8] ^= (uint8_t)(1 << bit % 8);
		g_assert_cmpint(netdisc_fabric_parse(bytes->str, bytes->len, "in", &fabric, NULL), <, 0);
		((uint8_t *)bytes->str)[bit / 8] ^= (uint8_t)(1 << bit % 8);
	}
}

static void test_survey_without_fabric(void)
{
	const struct netdisc_survey survey = { 0 };
	struct madfsm_error error;

	g_assert_cmpint(netdisc_survey_write(&survey, NETDISC_FORMAT_SNAPSHOT, stdout, &error), ==, -EINVAL);
	g_assert_cmpstr(error.message, ==, "there is no fabric to write");
	g_assert_cmpint(netdisc_survey_save(&survey, NETDISC_FORMAT_SLURM, "-", NULL), ==, -EINVAL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/snapshot/the-sample-of-version-2-is-still-read-and-written", test_sample);
	g_test_add_func("/snapshot/the-version-is-the-lowest-possible", test_version_is_the_lowest_possible);
	g_test_add_func("/snapshot/unknown-sections-and-fields-are-passed-over",
			test_unknown_sections_and_fields_are_passed_over);
	g_test_add_func("/snapshot/counters-are-kept", test_counters);
	g_test_add_func("/snapshot/a-survey-without-a-fabric-is-refused", test_survey_without_fabric);
	g_test_add_func("/snapshot/bad-sections-are-refused", test_bad_sections_are_refused);
	g_test_add_func("/snapshot/every-cut-of-version-2-is-refused", test_cuts);
	g_test_add_func("/snapshot/any-flipped-bit-of-version-2-is-refused", test_flipped_bits);
	return g_test_run();
}
