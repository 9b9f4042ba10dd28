/* SPDX-License-Identifier: BSD-2-Clause */
/* Folds names into a host list, as Slurm writes them. */
#include "graph.h"
#include "naming.h"

enum {
	MAX_DIGITS = 18,     /* what a uint64_t surely holds */
	MAX_RANGE = 1 << 16, /* Slurm refuses a longer one */
};

/* "gpu041" has the prefix "gpu", three digits and the number 41. */
struct name {
	const char *text;
	size_t prefix_length, n_digits;
	uint64_t number;
};

static struct name split(const char *text)
{
	struct name name = { .text = text, .prefix_length = strlen(text) };

	while (name.prefix_length && name.n_digits < MAX_DIGITS &&
	       g_ascii_isdigit(text[name.prefix_length - 1])) {
		name.prefix_length--;
		name.n_digits++;
	}
	name.number = g_ascii_strtoull(text + name.prefix_length, NULL, 10);
	return name;
}

static const char *get_digits(const struct name *name)
{
	return name->text + name->prefix_length;
}

static int compare_prefixes(const struct name *a, const struct name *b)
{
	return memcmp(a->text, b->text, MIN(a->prefix_length, b->prefix_length))
		       ?: COMPARE(a->prefix_length, b->prefix_length);
}

static int compare_names(const void *first, const void *second)
{
	const struct name *a = first, *b = second;

	return compare_prefixes(a, b) ?: COMPARE(a->n_digits, b->n_digits) ?: COMPARE(a->number, b->number);
}

static GArray *sort_distinct(const char *const *texts, size_t n_texts)
{
	GArray *array = g_array_sized_new(FALSE, FALSE, sizeof(struct name), (guint)n_texts);
	guint n_distinct = 0;

	for (size_t i = 0; i < n_texts; i++) {
		const struct name name = split(texts[i]);

		g_array_append_val(array, name);
	}
	g_array_sort(array, compare_names);

	struct name *names = (void *)array->data;
	for (size_t i = 0; i < n_texts; i++)
		if (!n_distinct || compare_names(&names[n_distinct - 1], &names[i]) != 0)
			names[n_distinct++] = names[i];
	return g_array_set_size(array, n_distinct);
}

/* The digits of a range's low bound set its padding, so n9 is followed by n10 but not by n010. */
static bool continues_range(const struct name *low, const struct name *next)
{
	return next - low < MAX_RANGE && next->number == next[-1].number + 1 &&
	       (next->n_digits == low->n_digits || *get_digits(next) != '0');
}

/* Appends two or more names that differ only in their numbers. */
static void append_ranges(GString *text, const struct name *first, const struct name *end)
{
	g_string_append_len(text, first->text, (gssize)first->prefix_length);
	for (const struct name *low = first, *high; low < end; low = high + 1) {
		for (high = low; high + 1 < end && continues_range(low, high + 1);)
			high++;
		g_string_append_printf(text, "%c%s", low == first ? '[' : ',', get_digits(low));
		if (high > low)
			g_string_append_printf(text, "-%s", get_digits(high));
	}
	g_string_append_c(text, ']');
}

char *host_list_fold(const char *const *names, size_t n_names)
{
	g_autoptr(GArray) array = sort_distinct(names, n_names);
	const struct name *sorted = (const void *)array->data;
	GString *text = g_string_new(NULL);

	for (size_t first = 0, end; first < array->len; first = end) {
		for (end = first + 1; end < array->len && sorted[first].n_digits &&
				      compare_prefixes(&sorted[first], &sorted[end]) == 0;)
			end++;
		if (first)
			g_string_append_c(text, ',');
		if (end - first == 1)
			g_string_append(text, sorted[first].text);
		else
			append_ranges(text, &sorted[first], &sorted[end]);
	}
	return g_string_free(text, FALSE);
}
