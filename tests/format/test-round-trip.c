/* SPDX-License-Identifier: BSD-2-Clause */
/* Writing then reading gives back all that a format holds, and never anything that was not so. */
#include "support.h"

#include <stdlib.h>

/* Regular expressions for the facts that a format loses, and for those that it cannot help making up. */
static const struct law {
	enum netdisc_format format;
	const char *sample, *loses, *invents;
} laws[] = {
	{ NETDISC_FORMAT_SNAPSHOT, "version-1.snap" },
	{ NETDISC_FORMAT_JSON, "version-1-all-keys.json", "raw" },
	{ NETDISC_FORMAT_TEXT, "version-1.topo",
	  "raw|state|physical-state|microseconds|system .* 0$|name (ca|router)|description switch"
	  "|(port-guid|lid|lmc|width|speed) \\S+ \\S+ (down|unknown)" },
	{ NETDISC_FORMAT_CACHE, "fabric.cache",
	  "raw-mlnx|name|problem|time|microseconds|.* 0$|description .* ''$|\\S+ \\S+ \\S+ unknown"
	  "|speed router 300:1 linked 'FDR10'",
	  "origin-guid|speed router 300:1 linked 'QDR'" },
	/* What is shown of a description has blanks for odd bytes, or is the mapped name. */
	{ NETDISC_FORMAT_PORTS, "fabric.ports",
	  "(?!peer|down switch|(width|speed) \\S+ \\S+ linked|(port-guid|lid) \\S+ \\S+ (linked|management) [^0])",
	  "description|name|port-guid" },
};

static unsigned count_seeds(void)
{
	return (unsigned)g_ascii_strtoull(g_getenv("NETDISC_SEEDS") ?: "300", NULL, 10);
}

static void assert_read_back(const struct law *law, const Fabric *fabric, const GString *bytes)
{
	g_autoptr(Fabric) read = parse_bytes(bytes), identified = netdisc_fabric_identify(read, fabric);

	assert_facts_kept(fabric, identified, law->loses);
	assert_facts_kept(identified, fabric, law->invents);
}

static void test_random_fabrics(const void *data)
{
	const struct law *law = data;

	for (unsigned seed = 0; seed < count_seeds(); seed++) {
		g_autoptr(Fabric) fabric = random_fabric(seed);
		g_autoptr(GString) bytes = write_fabric(fabric, law->format);

		assert_read_back(law, fabric, bytes);
	}
}

static void test_sample(const void *data)
{
	const struct law *law = data;
	g_autoptr(Fabric) fabric = sample_fabric();
	g_autoptr(GString) written = write_fabric(fabric, law->format);
	g_autoptr(GString) bytes = read_sample(law->sample);

	assert_read_back(law, fabric, bytes);
	g_assert_true(g_string_equal(written, bytes));
}

static void test_json_of_the_first_release(void)
{
	const struct law law = { NETDISC_FORMAT_JSON, .loses = "raw|physical-state" };
	g_autoptr(Fabric) fabric = sample_fabric();
	g_autoptr(GString) bytes = read_sample("version-1.json");

	assert_read_back(&law, fabric, bytes);
}

/* Only the last line break may go unnoticed, and then nothing is lost. */
static void test_every_cut(const void *data)
{
	const struct law *law = data;
	bool has_lines = law->format != NETDISC_FORMAT_SNAPSHOT && law->format != NETDISC_FORMAT_CACHE;

	for (unsigned seed = 0; seed < count_seeds() / 60; seed++) {
		g_autoptr(Fabric) fabric = seed ? random_fabric(seed) : sample_fabric(), read = NULL;
		g_autoptr(GString) bytes = write_fabric(fabric, law->format);
		size_t step = law->format == NETDISC_FORMAT_JSON && seed ? 97 : 1;

		for (size_t size = 0; size < bytes->len - has_lines; size += step)
			assert_refused(bytes->str, size, -EBADMSG, "in:*");
		if (!netdisc_fabric_parse(bytes->str, bytes->len - 1, "in", &read, NULL))
			assert_read_back(law, fabric, g_string_truncate(bytes, bytes->len - 1));
	}
}

static void test_text_keeps_descriptions(void)
{
	for (unsigned seed = 0; seed < count_seeds(); seed++) {
		g_autoptr(Fabric) fabric = random_fabric(seed);
		g_autoptr(GString) bytes = write_fabric(fabric, NETDISC_FORMAT_TEXT);
		g_autoptr(Fabric) read = parse_bytes(bytes);

		for (size_t i = 0; i < netdisc_fabric_count_nodes(fabric); i++) {
			const struct netdisc_node *node = netdisc_fabric_get_node(fabric, i);
			bool shows_name = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH &&
					  g_str_has_prefix(netdisc_node_get_name(node), "mapped");

			g_assert_cmpstr(netdisc_node_get_description(netdisc_fabric_get_node(read, i)), ==,
					shows_name ? NULL : netdisc_node_get_description(node));
		}
		g_assert_null(strstr(strstr(bytes->str, "\n\n"), "\n#"));
	}
}

static void test_output_is_safe_to_print(void)
{
	for (unsigned seed = 0; seed < count_seeds() / 4; seed++)
		for (enum netdisc_format format = 0; format <= NETDISC_FORMAT_JSON; format++) {
			g_autoptr(Fabric) fabric = random_fabric(seed);
			g_autoptr(GString) bytes = write_fabric(fabric, format);
			g_autofree char *clean = g_malloc(bytes->len + 1);

			g_strdelimit(bytes->str, "\t\n", ' ');
			g_assert_cmpstr(madfsm_text_clean(bytes->str, bytes->len, clean), ==, bytes->str);
		}
}

static void test_empty_fabric(void)
{
	static const enum netdisc_format formats[] = { NETDISC_FORMAT_TEXT, NETDISC_FORMAT_JSON,
						       NETDISC_FORMAT_SNAPSHOT };
	g_autoptr(Fabric) empty = netdisc_builder_finish(netdisc_builder_new(NULL));

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		g_autoptr(GString) bytes = write_fabric(empty, formats[i]);
		g_autoptr(Fabric) read = parse_bytes(bytes);

		assert_facts_kept(read, empty, NULL);
		for (size_t size = 0; size < bytes->len - 1; size++)
			assert_refused(bytes->str, size, -EBADMSG, "in:*");
	}
	g_assert_cmpint(netdisc_fabric_write(empty, NETDISC_FORMAT_CACHE, stdout, NULL), ==, -EINVAL);
}

static void add_test(const struct law *law, const char *name, GTestDataFunc test)
{
	g_autofree char *path = g_strdup_printf("/%s/%s", netdisc_format_get_name(law->format), name);

	g_test_add_data_func(path, law, test);
}

int main(int argc, char **argv)
{
	g_setenv("TZ", "UTC", TRUE);
	g_test_init(&argc, &argv, NULL);
	for (const struct law *law = laws; law < laws + G_N_ELEMENTS(laws); law++) {
		add_test(law, "random-fabrics-read-back", test_random_fabrics);
		add_test(law, "the-sample-is-still-read-and-written", test_sample);
		add_test(law, "every-cut-is-refused", test_every_cut);
	}
	g_test_add_func("/text/keeps-descriptions-and-has-comments-only-on-top",
			test_text_keeps_descriptions);
	g_test_add_func("/json/without-physical-states-is-still-read", test_json_of_the_first_release);
	g_test_add_func("/all/output-is-safe-to-print", test_output_is_safe_to_print);
	g_test_add_func("/all/an-empty-fabric-reads-back", test_empty_fabric);
	return g_test_run();
}
