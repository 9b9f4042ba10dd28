/* SPDX-License-Identifier: BSD-2-Clause */
/* The JSON writer that libnetdisc and the tools share. */
#include "json-writer.h"

#include <glib.h>

static void assert_ends_as(struct json_writer *json, const char *expected)
{
	g_autofree char *text = json_end(json);

	g_assert_cmpstr(text, ==, expected);
}

static struct json_writer *begin_lists(FILE *stream, enum json_layout layout)
{
	struct json_writer *json = json_begin(stream, layout);

	json_open_array(json, "some");
	json_put_place(json, NULL, 0x2c9, "leaf", 7);
	json_put_ready(json, NULL, "{\"a\":[]}");
	json_close_array(json);
	json_open_array(json, "none");
	json_close_array(json);
	return json;
}

#define PLACE "{\"guid\":\"0x00000000000002c9\",\"name\":\"leaf\",\"port\":7}"

static void test_layouts(void)
{
	assert_ends_as(begin_lists(NULL, JSON_ONE_LINE), "{\"some\":[" PLACE ",{\"a\":[]}],\"none\":[]}");
	assert_ends_as(begin_lists(NULL, JSON_ROWS),
		       "{\n  \"some\": [\n    " PLACE ",\n    {\"a\":[]}\n  ],\n  \"none\": []\n}\n");

	g_autofree char *indented = json_end(begin_lists(NULL, JSON_INDENTED));
	g_assert_nonnull(strstr(indented, "\n    {\n      \"guid\": \"0x00000000000002c9\",\n"));
}

static void test_stream_ends_in_one_newline(void)
{
	for (enum json_layout layout = JSON_ONE_LINE; layout <= JSON_ROWS; layout++) {
		g_autofree char *text = NULL;
		size_t size;
		FILE *stream = open_memstream(&text, &size);

		g_assert_null(json_end(begin_lists(stream, layout)));
		fclose(stream);
		g_assert_true(g_str_has_suffix(text, "}\n"));
	}
}

static void test_values(void)
{
	struct json_writer *json = json_begin(NULL, JSON_ONE_LINE);

	json_put_number(json, "n", UINT64_MAX);
	json_put_hex(json, "h", 0x2c9);
	json_put_bool(json, "b", false);
	json_put_string(json, "absent", NULL);
	json_put_string(json, "s", "\"\n\xff");
	assert_ends_as(
		json,
		"{\"n\":18446744073709551615,\"h\":\"0x2c9\",\"b\":false,\"s\":\"\\\"\\n\xef\xbf\xbd\"}");
}

static void test_untrusted_bytes_are_kept(void)
{
	struct json_writer *json = json_begin(NULL, JSON_ONE_LINE);

	json_put_untrusted(json, "a", "x\ty");
	json_put_untrusted(json, "b", "x\xff");
	assert_ends_as(json, "{\"a\":\"x\\ty\",\"b\":\"x?\",\"b_hex\":\"78ff\"}");
}

#define MEMBERS "\"s\":\"\\\"\",\"n\":18446744073709551615,\"l\":[{\"t\":true},false,null,-1.5]"

static void test_members(void)
{
	struct json_writer *json = json_begin(NULL, JSON_ONE_LINE);

	json_put_number(json, "id", 1);
	g_assert_true(json_put_members(json, " {}"));
	g_assert_true(json_put_members(json, "{" MEMBERS "}"));
	g_assert_false(json_put_members(json, ""));
	g_assert_false(json_put_members(json, "[1]"));
	g_assert_false(json_put_members(json, "{\"cut\":1,"));
	assert_ends_as(json, "{\"id\":1," MEMBERS "}");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/json-writer/layouts", test_layouts);
	g_test_add_func("/json-writer/stream-ends-in-one-newline", test_stream_ends_in_one_newline);
	g_test_add_func("/json-writer/values", test_values);
	g_test_add_func("/json-writer/untrusted-bytes-are-kept", test_untrusted_bytes_are_kept);
	g_test_add_func("/json-writer/members", test_members);
	return g_test_run();
}
