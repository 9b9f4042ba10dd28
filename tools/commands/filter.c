/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads FIELD=VALUE, and matches records against it. */
#include "filter.h"

struct filter filter_make(const struct madfsm_layout *layout)
{
	return (struct filter){ .layout = layout, .terms = g_array_new(FALSE, FALSE, sizeof(struct term)) };
}

void filter_clear(struct filter *filter)
{
	g_clear_pointer(&filter->terms, g_array_unref);
}

void report_unknown(const char *lack, const char *name, GPtrArray *names)
{
	g_ptr_array_add(names, NULL);

	const char *nearest = cli_suggest(name, (const char *const *)names->pdata);
	g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);

	if (nearest)
		cli_warn("%s '%s'; did you mean '%s'?", lack, name, nearest);
	else
		cli_warn("%s '%s'; choose from %s", lack, name, all);
}

static void report_unknown_field(const struct madfsm_layout *layout, const char *name)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	const struct madfsm_field *field;

	for (size_t i = 0; (field = madfsm_layout_get_field(layout, i)); i++)
		g_ptr_array_add(names, (void *)madfsm_field_get_name(field));

	g_autofree char *lack = g_strconcat(madfsm_layout_get_name(layout), " has no field", NULL);
	report_unknown(lack, name, names);
}

static bool parse_term(const struct madfsm_layout *layout, const char *text, struct term *ret)
{
	g_autofree char *name = g_strdup(text);
	char *bracket = g_str_has_suffix(name, "]") ? strchr(name, '[') : NULL;
	uint64_t index = 0;

	if (bracket) {
		name[strlen(name) - 1] = '\0';
		*bracket = '\0';
	}
	ret->field = madfsm_layout_find_field(layout, name);
	if (!ret->field) {
		report_unknown_field(layout, name);
		return false;
	}

	size_t count = madfsm_field_get_count(ret->field);
	if (!bracket && count > 1) {
		cli_warn("%s is an array; choose one of %s[0] to %s[%zu]", name, name, name, count - 1);
		return false;
	}
	if (bracket && !cli_parse_number("the index", bracket + 1, 0, count - 1, &index))
		return false;
	ret->index = index;
	return true;
}

static const struct madfsm_field *selector_of(const struct filter *filter, const struct madfsm_field *field)
{
	g_autofree char *name = g_strconcat(madfsm_field_get_name(field), "Selector", NULL);

	return madfsm_layout_find_field(filter->layout, name);
}

static bool has_term(const struct filter *filter, struct term term)
{
	for (unsigned i = 0; i < filter->terms->len; i++) {
		const struct term *other = &g_array_index(filter->terms, struct term, i);

		if (other->field == term.field && other->index == term.index)
			return true;
	}
	return false;
}

bool filter_has(const struct filter *filter, const struct madfsm_field *field)
{
	return has_term(filter, (struct term){ field, 0 });
}

/* Where labels are quantities, a bare number is one too: a rate of 20 is 20 Gb/s, and not the code of 50. */
static char *add_unit(const struct madfsm_field *field, const char *value)
{
	const char *label = madfsm_field_get_label(field, 0, NULL);
	const char *unit = label && g_ascii_isdigit(*label) ? strchr(label, ' ') : NULL;

	return g_strconcat(value, unit && *value && !value[strspn(value, "0123456789.")] ? unit : "", NULL);
}

/* Returns the rest of @value, or NULL if there is no need of one. */
static const char *take_selector(struct filter *filter, const struct madfsm_field *selector,
				 const char *value)
{
	enum madfsm_selector choice = MADFSM_SELECTOR_EXACTLY;

	if (!g_ascii_strcasecmp(value, "best"))
		choice = MADFSM_SELECTOR_BEST;
	else if (*value == '<' || *value == '>')
		choice = *value++ == '<' ? MADFSM_SELECTOR_LESS : MADFSM_SELECTOR_GREATER;
	if (choice != MADFSM_SELECTOR_EXACTLY || !filter_has(filter, selector))
		madfsm_field_set_number(selector, filter->wire, 0, choice);
	filter->mask |= madfsm_field_get_mask(selector, 0);
	return choice == MADFSM_SELECTOR_BEST ? NULL : value;
}

/* These steer the SA, and do not come back as they were sent. */
static bool is_instruction(const struct filter *filter, const struct madfsm_field *field)
{
	const char *name = madfsm_field_get_name(field);

	return g_str_has_suffix(name, "Selector") || !strcmp(name, "Options") || selector_of(filter, field);
}

/* An SA compares whole components, so it cannot look for one flag, or for one entry of a block. */
static bool sa_can_match(const struct madfsm_field *field)
{
	return madfsm_field_get_kind(field) != MADFSM_FIELD_FLAGS &&
	       (madfsm_field_get_count(field) == 1 ||
		madfsm_field_get_mask(field, 0) != madfsm_field_get_mask(field, 1));
}

bool filter_add(struct filter *filter, const char *what, const char *name, const char *value)
{
	struct madfsm_error error;
	struct term term;

	if (!parse_term(filter->layout, name, &term))
		return false;
	if (has_term(filter, term)) {
		cli_warn("%s: %s is given twice; a query takes one value for each field", what, name);
		return false;
	}

	const struct madfsm_field *selector = selector_of(filter, term.field);
	if (selector)
		value = take_selector(filter, selector, value);
	if (!value) /* OpenSM wants a valid one even so */
		value = madfsm_field_get_label(term.field, 0, NULL) ?: "0";

	g_autofree char *text = add_unit(term.field, value);
	if (madfsm_field_parse(term.field, filter->wire, term.index, text, &error) < 0) {
		cli_warn("%s: %s", what, error.message);
		return false;
	}
	if (is_instruction(filter, term.field) || sa_can_match(term.field))
		filter->mask |= madfsm_field_get_mask(term.field, term.index);
	g_array_append_val(filter->terms, term);
	return true;
}

static bool term_matches(const struct filter *filter, const struct term *term, const void *wire)
{
	uint64_t wanted = madfsm_field_get_number(term->field, filter->wire, term->index);

	if (madfsm_field_get_kind(term->field) == MADFSM_FIELD_FLAGS && wanted)
		return (madfsm_field_get_number(term->field, wire, term->index) & wanted) == wanted;
	return madfsm_field_equal(term->field, filter->wire, wire, term->index);
}

bool filter_matches(const struct filter *filter, const void *wire, const struct madfsm_field *trusted)
{
	for (unsigned i = 0; i < filter->terms->len; i++) {
		const struct term *term = &g_array_index(filter->terms, struct term, i);

		if (term->field != trusted && !term_matches(filter, term, wire) &&
		    !is_instruction(filter, term->field))
			return false;
	}
	return true;
}
