/* SPDX-License-Identifier: BSD-2-Clause */
/* Every typed accessor against its descriptor, which the other tests compare with libibmad and OpenSM. */
#include "support.h"

#include <errno.h>
#include <string.h>

#define ACCESS(type)                                                                                         \
	static uint64_t get_##type(void *function, const void *wire, bool is_array, size_t index)            \
	{                                                                                                    \
		return is_array ? ((type(*)(const void *, size_t))function)(wire, index)                     \
				: ((type(*)(const void *))function)(wire);                                   \
	}                                                                                                    \
	static void set_##type(void *function, void *wire, bool is_array, size_t index, uint64_t value)      \
	{                                                                                                    \
		if (is_array)                                                                                \
			((void (*)(void *, size_t, type))function)(wire, index, (type)value);                \
		else                                                                                         \
			((void (*)(void *, type))function)(wire, (type)value);                               \
	}
typedef bool flag;
ACCESS(flag)
ACCESS(uint8_t)
ACCESS(uint16_t)
ACCESS(uint32_t)
ACCESS(uint64_t)

static const struct number_type {
	const char *name;
	unsigned bits;
	uint64_t (*get)(void *function, const void *wire, bool is_array, size_t index);
	void (*set)(void *function, void *wire, bool is_array, size_t index, uint64_t value);
} number_types[] = {
	{ "bool", 1, get_flag, set_flag },
	{ "uint8_t", 8, get_uint8_t, set_uint8_t },
	{ "uint16_t", 16, get_uint16_t, set_uint16_t },
	{ "uint32_t", 32, get_uint32_t, set_uint32_t },
	{ "uint64_t", 64, get_uint64_t, set_uint64_t },
};

static const struct number_type *type_of(const struct madfsm_field *field)
{
	const struct number_type *type = number_types;

	while (type->bits < madfsm_field_get_bits(field))
		type++;
	return type;
}

static bool is_array(const struct madfsm_field *field)
{
	return madfsm_field_get_count(field) > 1;
}

/* Gives one random value to @typed through @setter, and to @described through the descriptor. */
static void set_both(const struct madfsm_field *field, size_t index, void *setter, void *typed,
		     void *described)
{
	unsigned bits = madfsm_field_get_bits(field);
	struct image value = random_text();
	struct madfsm_gid gid;

	if (has_number(field)) {
		uint64_t too_wide = random_number(type_of(field)->bits);

		type_of(field)->set(setter, typed, is_array(field), index, too_wide);
		madfsm_field_set_number(field, described, index, too_wide & UINT64_MAX >> (64 - bits));
		return;
	}
	if (index < madfsm_field_get_count(field))
		set_bytes(field, described, index, value.bytes);
	memcpy(gid.raw, value.bytes, sizeof gid.raw);
	if (madfsm_field_get_kind(field) != MADFSM_FIELD_GID)
		((void (*)(void *, const void *, size_t))setter)(typed, value.bytes, sizeof value.bytes);
	else if (is_array(field))
		((void (*)(void *, size_t, struct madfsm_gid))setter)(typed, index, gid);
	else
		((void (*)(void *, struct madfsm_gid))setter)(typed, gid);
}

static void check_getter(const struct madfsm_field *field, size_t index, void *getter)
{
	struct image image = random_text();
	struct image copy = image;
	struct madfsm_gid gid;
	const uint8_t *bytes = gid.raw;

	if (has_number(field)) {
		g_assert_cmphex(type_of(field)->get(getter, &image, is_array(field), index), ==,
				madfsm_field_get_number(field, &image, index));
		return;
	}
	if (madfsm_field_get_kind(field) != MADFSM_FIELD_GID)
		bytes = ((const uint8_t *(*)(const void *))getter)(&image);
	else if (is_array(field))
		gid = ((struct madfsm_gid(*)(const void *, size_t))getter)(&image, index);
	else
		gid = ((struct madfsm_gid(*)(const void *))getter)(&image);
	if (index == madfsm_field_get_count(field)) {
		g_assert_cmpmem(bytes, sizeof gid, &(struct madfsm_gid){ 0 }, sizeof gid);
		return;
	}
	set_bytes(field, &copy, index, bytes);
	assert_same_image(&copy, &image, madfsm_field_get_name(field));
}

/* For an array, this is now and then the first index beyond it. */
static size_t index_for_round(const struct madfsm_field *field, unsigned round)
{
	return is_array(field) ? round % (madfsm_field_get_count(field) + 1) : 0;
}

static void check_accessors(const char *owner, const struct madfsm_field *field, void *getter)
{
	const char *symbol = madfsm_field_get_symbol(field);
	void *setter = find_function("madfsm_%s_set_%s", owner, symbol);

	g_assert_nonnull(setter);
	if (has_number(field)) {
		g_autofree char *prototype =
			g_strdup_printf("\n%s madfsm_%s_get_%s(", type_of(field)->name, owner, symbol);

		g_assert_nonnull(strstr(wire_header(), prototype));
	}
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct image typed = random_image();
		struct image described = typed;

		check_getter(field, index_for_round(field, round), getter);
		set_both(field, index_for_round(field, round), setter, &typed, &described);
		assert_same_image(&typed, &described, symbol);
	}
}

static unsigned count_setters(const char *owner)
{
	g_autofree char *prefix = g_strdup_printf("void madfsm_%s_set_", owner);
	g_auto(GStrv) parts = g_strsplit(wire_header(), prefix, -1);

	return g_strv_length(parts) - 1;
}

static void test_accessors_agree_with_descriptors(const void *layout)
{
	const char *owner = madfsm_layout_get_symbol(layout);
	unsigned checked = 0;

	FOR_EACH_FIELD(field, layout) {
		const char *symbol = madfsm_field_get_symbol(field);

		/* The fields of a nested struct have their accessors there. */
		if (!find_function("madfsm_%s_set_%s", owner, symbol))
			continue;
		check_accessors(owner, field, find_function("madfsm_%s_get_%s", owner, symbol));
		checked++;
	}
	g_assert_cmpuint(checked, ==, count_setters(owner));
}

static void check_query_setter(const struct madfsm_layout *layout, const struct madfsm_field *field,
			       size_t index, void *setter)
{
	size_t alignment = _Alignof(struct madfsm_path_record_query);
	size_t mask_offset = (madfsm_layout_get_size(layout) + alignment - 1) / alignment * alignment;
	uint64_t mask = random_number(64) & ~madfsm_field_get_mask(field, index);
	struct image typed = random_image();
	struct image described = typed;

	memcpy(typed.bytes + mask_offset, &mask, sizeof mask);
	mask |= madfsm_field_get_mask(field, index);
	memcpy(described.bytes + mask_offset, &mask, sizeof mask);
	set_both(field, index, setter, &typed, &described);
	assert_same_image(&typed, &described, madfsm_field_get_name(field));
}

static void test_query_setters_add_their_mask(const void *layout)
{
	FOR_EACH_FIELD(field, layout) {
		void *setter = find_function("madfsm_%s_query_set_%s", madfsm_layout_get_symbol(layout),
					     madfsm_field_get_symbol(field));

		g_assert_cmpint(setter != NULL, ==, madfsm_field_get_mask(field, 0) != 0);
		for (unsigned round = 0; setter && round < ROUNDS; round++)
			check_query_setter(layout, field, index_for_round(field, round), setter);
	}
}

static void test_short_bytes_are_zero_filled(void)
{
	const uint8_t expected[MADFSM_NODE_DESCRIPTION_TEXT_SIZE] = "leaf07";
	struct madfsm_node_description description;

	memset(&description, 0xff, sizeof description);
	madfsm_node_description_set_text(&description, "leaf07 and more", 6);
	g_assert_cmpmem(madfsm_node_description_get_text(&description), sizeof description, expected,
			sizeof expected);
	madfsm_node_description_set_text(&description, NULL, 0);
	g_assert_cmpuint(madfsm_node_description_get_text(&description)[0], ==, 0);
}

static void test_nested_structs_are_views(void)
{
	struct madfsm_node_record record = { 0 };

	madfsm_node_info_set_node_guid(madfsm_node_record_edit_node_info(&record), 0x0002c90300001491);
	g_assert_cmphex(madfsm_node_info_get_node_guid(madfsm_node_record_get_node_info(&record)), ==,
			0x0002c90300001491);
	g_assert_cmphex(
		madfsm_field_get_number(field_of(madfsm_node_record_layout(), "NodeGUID"), &record, 0), ==,
		0x0002c90300001491);
}

static void test_overlays_share_their_bits(void)
{
	struct madfsm_dr_smp smp = { 0 };

	madfsm_mad_header_set_status(madfsm_dr_smp_edit_header(&smp), 0x8000 | MADFSM_STATUS_INVALID_FIELD);
	madfsm_dr_smp_set_hop_count(&smp, 3);
	g_assert_true(madfsm_dr_smp_get_direction(&smp));
	g_assert_cmphex(madfsm_dr_smp_get_status(&smp), ==, MADFSM_STATUS_INVALID_FIELD);
	g_assert_cmpuint(madfsm_mad_header_get_class_specific(madfsm_dr_smp_get_header(&smp)), ==, 3);
}

static void test_enums_look_up_both_ways(void)
{
	g_assert_cmpstr(madfsm_rate_to_label(MADFSM_RATE_200_GBPS), ==, "200 Gb/s");
	g_assert_cmpint(madfsm_rate_from_label("2.5gb/s"), ==, MADFSM_RATE_2_5_GBPS);
	g_assert_cmpint(madfsm_rate_from_label("25_gbps"), ==, MADFSM_RATE_25_GBPS);
	g_assert_cmpuint(madfsm_rate_to_mbps(MADFSM_RATE_56_GBPS), ==, 56000);
	g_assert_cmpuint(madfsm_rate_to_mbps(25), ==, 1600000);
	g_assert_cmpstr(madfsm_rate_to_label(25), ==, "1600 Gb/s");
	g_assert_cmpint(madfsm_mtu_from_bytes(4096), ==, MADFSM_MTU_4096);
	g_assert_cmpuint(madfsm_link_width_to_lanes(MADFSM_LINK_WIDTH_2X), ==, 2);
}

static void test_unknown_enum_values_are_told_apart(void)
{
	g_assert_null(madfsm_mtu_to_label(9));
	g_assert_cmpuint(madfsm_mtu_to_bytes(9), ==, 0);
	g_assert_cmpint(madfsm_mtu_from_bytes(1500), ==, -ENOENT);
	g_assert_cmpint(madfsm_mtu_from_label(""), ==, -ENOENT);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_test_per_layout("/accessors/agree-with-descriptors", test_accessors_agree_with_descriptors);
	add_test_per_layout("/accessors/query-setters-add-their-mask", test_query_setters_add_their_mask);
	g_test_add_func("/accessors/short-bytes-are-zero-filled", test_short_bytes_are_zero_filled);
	g_test_add_func("/accessors/nested-structs-are-views", test_nested_structs_are_views);
	g_test_add_func("/accessors/overlays-share-their-bits", test_overlays_share_their_bits);
	g_test_add_func("/accessors/enums-look-up-both-ways", test_enums_look_up_both_ways);
	g_test_add_func("/accessors/unknown-enum-values-are-told-apart",
			test_unknown_enum_values_are_told_apart);
	return g_test_run();
}
