/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the values of options, and guesses what a mistyped word meant. */
#include "state.h"

#include <errno.h>
#include <inttypes.h>

enum { LONGEST_WORD = 128 };

/* Reads a decimal number, or a hexadecimal one after 0x. Returns the rest of the text, or NULL. */
static const char *read_number(const char *text, uint64_t *ret)
{
	const bool hex = !g_ascii_strncasecmp(text, "0x", 2);
	char *end;

	if (hex ? !g_ascii_isxdigit(text[2]) : !g_ascii_isdigit(text[0]))
		return NULL;
	errno = 0;
	*ret = strtoull(text, &end, hex ? 16 : 10);
	return errno ? NULL : end;
}

bool cli_parse_number(const char *what, const char *text, uint64_t min, uint64_t max, uint64_t *ret)
{
	uint64_t value;
	const char *rest = read_number(text, &value);

	if (!rest || *rest || value < min || value > max) {
		cli_warn("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", what, min, max, text);
		return false;
	}
	*ret = value;
	return true;
}

bool cli_parse_key(const char *what, const char *text, uint64_t *ret)
{
	const char *rest = read_number(text, ret);
	const bool valid = rest && !*rest;

	if (!valid)
		cli_warn("%s takes a key of up to 64 bits, in decimal or after 0x", what);
	return valid;
}

static uint64_t unit_in_ms(const char *name)
{
	static const struct {
		const char *name;
		uint64_t ms;
	} units[] = { { "ms", 1 }, { "s", 1000 }, { "m", 60000 }, { "h", 3600000 }, { "d", 86400000 } };

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (!strcmp(name, units[i].name))
			return units[i].ms;
	return 0;
}

bool cli_parse_duration(const char *what, const char *text, uint64_t bare_ms, uint64_t max_ms,
			uint64_t *ret_ms)
{
	const char *unit = text + strspn(text, "0123456789.");
	char *end;
	const double count = g_ascii_strtod(text, &end);
	const double ms = count * (double)(*unit ? unit_in_ms(unit) : bare_ms);

	if (end != unit || ms < 1 || ms > (double)max_ms) {
		cli_warn("%s takes a time such as 500ms or 4s, from 1ms to %" PRIu64 "s, not '%s'", what,
			 max_ms / 1000, text);
		return false;
	}
	*ret_ms = (uint64_t)(ms + 0.5);
	return true;
}

/* How many letters must be added, dropped, changed or swapped, whatever their case. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	unsigned rows[3][LONGEST_WORD + 1];

	for (unsigned i = 0; i <= a_length; i++) {
		unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

		for (unsigned j = 0; j <= b_length; j++) {
			if (!i || !j) {
				row[j] = i + j;
				continue;
			}
			row[j] = above[j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
			row[j] = MIN(row[j], MIN(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

const char *cli_suggest(const char *text, const char *const *choices)
{
	const size_t length = strnlen(text, LONGEST_WORD);
	const unsigned too_far = (unsigned)MIN((length + 1) / 3, 4) + 1;
	unsigned least = too_far;
	const char *nearest = NULL, *begun = NULL;

	for (; *choices; choices++) {
		unsigned distance = edit_distance(text, length, *choices, strnlen(*choices, LONGEST_WORD));

		if (distance < least) {
			least = distance;
			nearest = *choices;
		}
		if (!begun && length > 1 && !g_ascii_strncasecmp(*choices, text, length))
			begun = *choices;
	}
	return begun && least > 1 ? begun : nearest;
}

bool cli_parse_choice(const char *what, const char *text, const char *const *choices, unsigned *ret)
{
	for (unsigned i = 0; choices[i]; i++)
		if (!text || !strcmp(text, choices[i])) {
			*ret = i;
			return true;
		}

	g_autofree char *all = g_strjoinv(", ", (char **)choices);
	const char *nearest = cli_suggest(text, choices);

	if (nearest)
		cli_warn("%s does not take '%s'; did you mean '%s'? The choices are %s", what, text, nearest,
			 all);
	else
		cli_warn("%s does not take '%s'; the choices are %s", what, text, all);
	return false;
}

bool cli_parse_text_or_json(const char *text, bool *ret_json)
{
	static const char *const formats[] = { "text", "json", NULL };
	unsigned format;

	if (!cli_parse_choice("--format", text, formats, &format))
		return false;
	*ret_json = format;
	return true;
}
