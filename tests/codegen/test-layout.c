/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding, formatting and parsing fields by name. */
#include "support.h"

#include <errno.h>
#include <string.h>

static const struct madfsm_field *find(const char *attribute, const char *field)
{
	return field_of(madfsm_layout_find(attribute), field);
}

static void test_attributes_are_found_by_any_spelling(void)
{
	const struct madfsm_layout *layout = madfsm_layout_find("portinfo");

	g_assert_true(layout == madfsm_port_info_layout());
	g_assert_true(layout == madfsm_layout_find("PORT_INFO"));
	g_assert_true(madfsm_p_key_table_layout() == madfsm_layout_find("pkey-table"));
	g_assert_true(field_of(layout, "MasterSMLID") == field_of(layout, "master_sm_lid"));
	g_assert_null(madfsm_layout_find("Port"));
	g_assert_null(madfsm_layout_find(""));
	g_assert_null(madfsm_layout_find_field(layout, "LIDs"));
}

static void test_only_attributes_are_listed(void)
{
	const struct madfsm_layout *layout;

	g_assert_nonnull(madfsm_layout_at(0));
	for (size_t i = 0; (layout = madfsm_layout_at(i)); i++) {
		g_assert_cmpuint(madfsm_layout_get_attribute_id(layout), !=, 0);
		g_assert_true(madfsm_layout_find(madfsm_layout_get_name(layout)) == layout);
	}
	g_assert_null(madfsm_layout_at(SIZE_MAX));
	g_assert_null(madfsm_layout_find("MADHeader"));
}

static void test_an_attribute_says_how_to_ask_for_it(void)
{
	const struct madfsm_layout *layout = madfsm_port_info_layout();

	g_assert_cmpuint(madfsm_layout_get_class(layout), ==, MADFSM_CLASS_SMP);
	g_assert_cmpuint(madfsm_layout_get_attribute_id(layout), ==, MADFSM_ATTR_PORT_INFO);
	g_assert_cmpuint(madfsm_layout_get_size(layout), ==, sizeof(struct madfsm_port_info));
	g_assert_cmpint(madfsm_layout_get_modifier(layout), ==, MADFSM_MODIFIER_PORT);
	g_assert_cmpint(madfsm_layout_get_modifier(madfsm_guid_info_layout()), ==, MADFSM_MODIFIER_BLOCK);
	g_assert_cmpint(madfsm_layout_get_modifier(madfsm_node_info_layout()), ==, MADFSM_MODIFIER_NONE);
	g_assert_cmpuint(madfsm_layout_get_class(madfsm_class_port_info_layout()), ==, 0);
}

static void test_keys_are_secret_wherever_they_are_nested(void)
{
	g_assert_true(madfsm_field_is_secret(find("PortInfoRecord", "M_Key")));
	g_assert_true(madfsm_field_is_secret(find("SMInfoRecord", "SM_Key")));
	g_assert_true(madfsm_field_is_secret(find("ServiceRecord", "ServiceKey")));
	g_assert_false(madfsm_field_is_secret(find("PortInfoRecord", "M_KeyViolations")));
}

static void test_labels_are_listed_with_their_numbers(void)
{
	uint64_t number = 0;

	g_assert_cmpstr(madfsm_field_get_label(find("PathRecord", "MTU"), 4, &number), ==, "4096 bytes");
	g_assert_cmpuint(number, ==, MADFSM_MTU_4096);
	g_assert_null(madfsm_field_get_label(find("PathRecord", "MTU"), 5, NULL));
	g_assert_null(madfsm_field_get_label(find("PathRecord", "DLID"), 0, NULL));
}

static void test_values_are_written_for_people(void)
{
	static const char *const cases[][4] = {
		{ "NodeInfo", "NodeGUID", "0X2C90300001491", "0x0002c90300001491" },
		{ "NodeInfo", "NodeType", "ca", "Channel Adapter" },
		{ "NodeInfo", "NumPorts", "010", "10" },
		{ "PathRecord", "DGID", "fe80:0:0:0:2:c903:0:1491", "fe80::2:c903:0:1491" },
		{ "PathRecord", "MTU", "4096", "4096 bytes" },
		{ "PathRecord", "MTU", "4", "2048 bytes" },
		{ "PathRecord", "Rate", "200gb/s", "200 Gb/s" },
		{ "PathRecord", "Rate", "0x38", "0x38" },
		{ "PathRecord", "Reversible", "yes", "1" },
		{ "PortInfo", "PortPhysicalState", "link_up", "LinkUp" },
		{ "PortInfo", "LinkWidthSupported", "4X|1x", "1x, 4x" },
		{ "PortInfo", "LinkWidthSupported", "0x82", "4x, 0x80" },
		{ "PortInfo", "LinkSpeedExtActive", "0", "0" },
		{ "NodeRecord", "NodeDescription", "leaf\033[2J\xff", "leaf?[2J?" },
		{ "ServiceRecord", "ServiceKey", "0xAB01", "ab010000000000000000000000000000" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct madfsm_field *field = find(cases[i][0], cases[i][1]);
		struct image image = random_image();
		char text[MADFSM_FIELD_TEXT_SIZE];

		g_assert_cmpint(madfsm_field_parse(field, &image, 0, cases[i][2], NULL), ==, 0);
		g_assert_cmpstr(madfsm_field_format(field, &image, 0, text), ==, cases[i][3]);
	}
}

static void test_bad_text_is_explained_and_changes_nothing(void)
{
	static const struct {
		const char *attribute, *field, *text;
		int code;
		const char *message;
	} cases[] = {
		{ "PathRecord", "SL", "16", -ERANGE, "SL cannot be '16': it takes a number from 0 to 15" },
		{ "PathRecord", "SL", "-1", -EINVAL, "SL cannot be '-1'" },
		{ "PathRecord", "SL", "", -EINVAL, "SL cannot be ''" },
		{ "PathRecord", "SL", "0x", -EINVAL, "SL cannot be '0x'" },
		{ "PathRecord", "SL", "1\033x", -EINVAL, "SL cannot be '1?x'" },
		{ "PathRecord", "ServiceID", "0x10000000000000000", -ERANGE, "0x0 to 0xffffffffffffffff" },
		{ "PathRecord", "MTU", "1500", -EINVAL, "one of 256 bytes, 512 bytes, " },
		{ "PathRecord", "MTU", "-256", -EINVAL, "one of 256 bytes, 512 bytes, " },
		{ "PathRecord", "Rate", "56", -EINVAL, "56 Gb/s" },
		{ "PathRecord", "DGID", "10.0.0.1", -EINVAL, "a GID such as" },
		{ "PortInfo", "LinkWidthEnabled", "4x,3x", -EINVAL, "any of 1x, 2x, 4x" },
		{ "PortInfo", "LinkWidthEnabled", "4x,", -EINVAL, "any of 1x, 2x, 4x" },
		{ "NodeRecord", "NodeDescription",
		  "12345678901234567890123456789012345678901234567890123456789012345", -ERANGE,
		  "text of at most 64 bytes" },
		{ "ServiceRecord", "ServiceKey", "abc", -EINVAL, "ServiceKey takes at most 16 pairs" },
		{ "ServiceRecord", "ServiceKey", "0011223344556677889900112233445566", -ERANGE, "16 pairs" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct madfsm_field *field = find(cases[i].attribute, cases[i].field);
		struct image image = random_image();
		struct image before = image;
		struct madfsm_error error;

		g_assert_cmpint(madfsm_field_parse(field, &image, 0, cases[i].text, &error), ==,
				cases[i].code);
		if (!strstr(error.message, cases[i].message))
			g_error("\"%s\" lacks \"%s\"", error.message, cases[i].message);
		assert_same_image(&image, &before, cases[i].field);
	}
}

static void test_an_index_beyond_the_array_touches_nothing(void)
{
	const struct madfsm_field *field = find("GUIDInfoRecord", "GUIDInfo");
	char text[MADFSM_FIELD_TEXT_SIZE];
	struct madfsm_error error;

	g_assert_cmpint(madfsm_field_parse(field, NULL, 8, "1", &error), ==, -EINVAL);
	g_assert_cmpstr(error.message, ==, "GUIDInfo has no element 8: the last is 7");
	g_assert_cmpint(madfsm_field_set_number(field, NULL, 8, 1), ==, -EINVAL);
	g_assert_cmpuint(madfsm_field_get_number(field, NULL, 8), ==, 0);
	g_assert_cmpuint(madfsm_field_get_mask(field, 8), ==, 0);
	g_assert_cmpstr(madfsm_field_format(field, NULL, 8, text), ==, "");
	g_assert_false(madfsm_field_equal(field, NULL, NULL, 8));
}

static void test_equality_looks_at_one_field(void)
{
	const struct madfsm_field *text = find("NodeRecord", "NodeDescription");
	struct madfsm_node_record_query a = { 0 };
	struct madfsm_node_record_query b = { 0 };

	madfsm_node_record_query_set_node_description(&a, "leaf\0junk", 9);
	madfsm_node_record_query_set_node_description(&b, "leaf", 4);
	madfsm_node_record_query_set_lid(&b, 7);
	g_assert_true(madfsm_field_equal(text, &a.record, &b.record, 0));
	g_assert_false(madfsm_field_equal(find("NodeRecord", "LID"), &a.record, &b.record, 0));
	madfsm_node_record_query_set_node_description(&b, "leaf2", 5);
	g_assert_false(madfsm_field_equal(text, &a.record, &b.record, 0));
}

static void check_round_trip(const struct madfsm_field *field, size_t index, const struct image *image)
{
	struct image copy = random_image();
	char text[MADFSM_FIELD_TEXT_SIZE];
	struct madfsm_error error;

	if (madfsm_field_parse(field, &copy, index, madfsm_field_format(field, image, index, text), &error) <
	    0)
		g_error("%s", error.message);
	if (!madfsm_field_equal(field, image, &copy, index))
		g_error("%s: '%s' is read as another value", madfsm_field_get_name(field), text);
}

static void test_what_is_written_is_read_back(const void *layout)
{
	FOR_EACH_FIELD(field, layout) {
		for (unsigned round = 0; round < ROUNDS; round++) {
			size_t index = round % madfsm_field_get_count(field);
			struct image image = random_image();
			uint64_t number;

			/* Every label once, then every flag at once, which is the longest text. */
			if (madfsm_field_get_label(field, round, &number))
				madfsm_field_set_number(field, &image, index, number);
			else if (round == ROUNDS - 1)
				memset(&image, 0xff, sizeof image);
			if (madfsm_field_get_kind(field) == MADFSM_FIELD_TEXT)
				memset(&image, 'a' + (int)round % 26, sizeof image);
			check_round_trip(field, index, &image);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/layout/attributes-are-found-by-any-spelling",
			test_attributes_are_found_by_any_spelling);
	g_test_add_func("/layout/only-attributes-are-listed", test_only_attributes_are_listed);
	g_test_add_func("/layout/an-attribute-says-how-to-ask-for-it",
			test_an_attribute_says_how_to_ask_for_it);
	g_test_add_func("/layout/keys-are-secret-wherever-they-are-nested",
			test_keys_are_secret_wherever_they_are_nested);
	g_test_add_func("/layout/labels-are-listed-with-their-numbers",
			test_labels_are_listed_with_their_numbers);
	g_test_add_func("/layout/values-are-written-for-people", test_values_are_written_for_people);
	g_test_add_func("/layout/bad-text-is-explained-and-changes-nothing",
			test_bad_text_is_explained_and_changes_nothing);
	g_test_add_func("/layout/an-index-beyond-the-array-touches-nothing",
			test_an_index_beyond_the_array_touches_nothing);
	g_test_add_func("/layout/equality-looks-at-one-field", test_equality_looks_at_one_field);
	add_test_per_layout("/layout/what-is-written-is-read-back", test_what_is_written_is_read_back);
	return g_test_run();
}
