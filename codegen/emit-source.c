/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes the accessors, and the descriptor tables that libmadfsm/wire/tables.h declares. */
#include "api.h"

#include <inttypes.h>

static void emit_functions(const struct api *api, GString *out)
{
	FOR_EACH(struct function, function, api->functions)
		g_string_append_printf(out, "\n%s\n{\n\t%s\n}\n", function->signature, function->body);
}

static void emit_enumeration(const struct enumeration *enumeration, GString *out)
{
	g_auto(Api) api = api_of_enumeration(enumeration);
	const char *name = enumeration->name;

	g_string_append_printf(out, "\nstatic const struct wire_value %s_values[] = {\n", name);
	FOR_EACH(struct value, value, enumeration->values)
		g_string_append_printf(out, "\t{ \"%s\", \"%s\", 0x%02x, %u },\n", value->name, value->label,
				       value->number, value->quantity);
	g_string_append_printf(out, "};\nstatic const struct wire_enum %s_enum = { %s_values, %u };\n", name,
			       name, enumeration->values->len);
	emit_functions(&api, out);
}

static void emit_leaf(const struct layout *layout, const struct field *leaf, GString *out)
{
	g_string_append_printf(out, "\t{ \"%s\", \"%s\", MADFSM_FIELD_%s, .at = %u, .bits = %u, .count = %u",
			       leaf->name, leaf->symbol, upper_case(kind_name(leaf->kind)), leaf->at,
			       leaf->bits, leaf->count);
	if (leaf->enumeration)
		g_string_append_printf(out, ", .values = &%s_enum", leaf->enumeration->name);
	if (layout->is_record && leaf->components)
		g_string_append_printf(out, ", .mask = %#" PRIx64, leaf_mask(leaf));
	if (layout->is_record && leaf_has_mask_per_element(leaf))
		g_string_append(out, ", .has_mask_per_element = true");
	if (leaf->is_secret)
		g_string_append(out, ", .is_secret = true");
	g_string_append(out, " },\n");
}

static void emit_layout(const struct layout *layout, GString *out)
{
	g_auto(Api) api = api_of_layout(layout);
	const char *symbol = layout->symbol;

	g_string_append_printf(out, "\nstatic const struct madfsm_field %s_fields[] = {\n", symbol);
	FOR_EACH(struct field, leaf, layout->leaves)
		emit_leaf(layout, leaf, out);
	g_string_append_printf(
		out,
		"};\nstatic const struct madfsm_layout %s_layout = {\n"
		"\t\"%s\", \"%s\", %s_fields, .field_count = %u, .size = %u,\n"
		"\t.mgmt_class = 0x%02x, .attribute_id = 0x%04x, .modifier = MADFSM_MODIFIER_%s,\n};\n",
		symbol, layout->name, symbol, symbol, layout->leaves->len, layout->bytes, layout->mgmt_class,
		layout->id, upper_case(layout->modifier));
	emit_functions(&api, out);
}

void emit_source(const struct spec *spec, GString *out)
{
	g_string_append(out,
			"#include <madfsm/wire.h>\n\n#include \"wire/bits.h\"\n#include \"wire/tables.h\"\n");
	FOR_EACH(struct enumeration, enumeration, spec->enumerations)
		emit_enumeration(enumeration, out);
	FOR_EACH(struct layout, layout, spec->layouts)
		emit_layout(layout, out);
	g_string_append(out, "\nconst struct madfsm_layout *const wire_attributes[] = {\n");
	FOR_EACH(struct layout, layout, spec->layouts)
		if (layout->id)
			g_string_append_printf(out, "\t&%s_layout,\n", layout->symbol);
	g_string_append_printf(out, "\tNULL,\n};\n");
}
