/* SPDX-License-Identifier: BSD-2-Clause */
/* Input that is damaged, newer, too large or something else. */
#include "support.h"

static GString *write_sample(enum netdisc_format format)
{
	g_autoptr(Fabric) fabric = sample_fabric();

	return write_fabric(fabric, format);
}

static void assert_edit_refused(enum netdisc_format format, const char *from, const char *to, int code,
				const char *pattern)
{
	g_autoptr(GString) bytes = write_sample(format);

	g_assert_cmpuint(g_string_replace(bytes, from, to, 1), ==, 1);
	assert_refused(bytes->str, bytes->len, code, pattern);
}

static void test_snapshot_bits(void)
{
	g_autoptr(GString) bytes = write_sample(NETDISC_FORMAT_SNAPSHOT);

	for (size_t bit = 0; bit < 8 * bytes->len; bit++) {
		Fabric *fabric = NULL;

		((uint8_t *)bytes->str)[bit / 8] ^= (uint8_t)(1 << bit % 8);
		g_assert_cmpint(netdisc_fabric_parse(bytes->str, bytes->len, "in", &fabric, NULL), <, 0);
		((uint8_t *)bytes->str)[bit / 8] ^= (uint8_t)(1 << bit % 8);
	}
	assert_refused(bytes->str, 100, -EBADMSG, "in: the snapshot is truncated*after 100 of*");
	bytes->str[100] ^= 1;
	assert_refused(bytes->str, bytes->len, -EBADMSG, "in: the snapshot is damaged*checksum*");
}

static void test_newer(void)
{
	g_autoptr(GString) snapshot = write_sample(NETDISC_FORMAT_SNAPSHOT);
	g_autoptr(GString) cache = write_sample(NETDISC_FORMAT_CACHE);
	const char *pattern = "in:*version 2, newer than version 1*";

	snapshot->str[8] = 3;
	cache->str[4] = 2;
	assert_refused(snapshot->str, snapshot->len, -EPROTONOSUPPORT,
		       "in:*version 3, newer than version 2*");
	assert_refused(cache->str, cache->len, -EPROTONOSUPPORT, pattern);
	assert_edit_refused(NETDISC_FORMAT_JSON, "\"version\": 1", "\"version\": 2", -EPROTONOSUPPORT,
			    pattern);
	assert_edit_refused(NETDISC_FORMAT_TEXT, "format 1", "format 2", -EPROTONOSUPPORT, pattern);
}

static void test_json_faults(void)
{
	static const char *const edits[][3] = {
		{ "\"guid\": \"0x0000000000000100\"", "\"guid\": 256",
		  "in:23: the \"guid\" of a node must be a GUID*" },
		{ "\"type\": \"ca\",", "", "in:22: a node needs the key \"type\"" },
		{ "\"ca\"", "\"hub\"", "in:24: *must be \"ca\" or \"switch\" or \"router\"" },
		{ "\"ca\"", "\"ca\", \"type\": \"ca\"", "in:24: a node has two keys \"type\"" },
		{ "\"ca\"", "ca", "in:24: not valid JSON*" },
		{ "\"lid\": 1,", "\"lid\": -1,",
		  "in:*\"lid\" of a port must be a whole number from 0 to 65535" },
		{ "\"width\": 4", "\"width\": 3", "in:*\"width\" of a port*" },
		{ "\"link-up\"", "\"up\"",
		  "in:*\"physical_state\" of a port must be \"sleep\" or \"polling\"*" },
		{ "\"QDR\"", "\"fast\"", "in:*\"fast\" is no speed*" },
		{ "\"linked\"", "\"down\"", "in:*\"peer\" if, and only if*" },
		{ "\"number\": 2", "\"number\": 1", "in:*port 1 is listed twice" },
		{ "\"number\": 2", "\"number\": 3", "in:*has no port 3*" },
		{ "\"ports\": [", "\"ports\": [7,", "in:*must be an array of objects" },
		{ "netdisc-fabric", "other", "in:2: the \"format\" of a fabric must be \"netdisc-fabric\"" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
		assert_edit_refused(NETDISC_FORMAT_JSON, edits[i][0], edits[i][1], -EBADMSG, edits[i][2]);
}

static void test_too_large(void)
{
	g_autoptr(GString) cache = write_sample(NETDISC_FORMAT_CACHE);
	g_autoptr(GString) text = g_string_new(NULL), ports = g_string_new(NULL);
	g_autoptr(GString) json = g_string_new("{\"new\":");

	cache->str[11] = 1;
	assert_refused(cache->str, cache->len, -E2BIG, "in: too large*");
	for (unsigned i = 0; i <= NETDISC_MAX_PORTS / UINT8_MAX; i++) {
		g_string_append_printf(text, "Switch 255 \"s%u\"\n", i);
		g_string_append_printf(ports, "SW 1 255 0x%x 4x SDR 's'\n", i);
		g_string_append_c(json, '[');
	}
	assert_refused(text->str, text->len, -E2BIG, "in:16449: too large*");
	assert_refused(ports->str, ports->len, -E2BIG, "in:16449: too large*");
	assert_refused(json->str, json->len, -EBADMSG, "in:1: nested more than*");
}

static void test_other_content(void)
{
	g_autoptr(GString) dot = write_sample(NETDISC_FORMAT_DOT);

	assert_refused(dot->str, dot->len, -EBADMSG, "in: DOT is a picture*");
	assert_edit_refused(NETDISC_FORMAT_JSON, "{", "a warning\n{", -EBADMSG, "in: the JSON must begin*");
	assert_refused(" \n", 2, -EBADMSG, "in: the file is empty*");
	assert_refused("hello\n", 6, -EBADMSG, "in: found no node*");
	assert_refused("\x1f\x8b\x08\0", 4, -EBADMSG, "in: *zcat*");
	assert_refused("Ca 1 \"a\"\n\0\0\0", 12, -EBADMSG, "in: damaged*byte 9 is NUL;*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/snapshot/any-flipped-bit-is-refused", test_snapshot_bits);
	g_test_add_func("/json/a-fault-names-its-line", test_json_faults);
	g_test_add_func("/all/a-newer-version-is-refused", test_newer);
	g_test_add_func("/all/too-large-an-input-is-refused", test_too_large);
	g_test_add_func("/all/other-content-is-named", test_other_content);
	return g_test_run();
}
