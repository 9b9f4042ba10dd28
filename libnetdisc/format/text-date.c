/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The date at the top of ibnetdiscover's text, which is local time in English. GDateTime would follow the
 * program's locale, and has no parser for this form.
 */
#include "text-notes.h"

#include <locale.h>
#include <time.h>

/* The weekday precedes this. It says nothing new, and so is not read. */
#define DATE_FORMAT "%b %e %H:%M:%S %Y"

enum { TM_FIRST_YEAR = 1900, LAST_YEAR = 9999 };

bool text_date_format(int64_t time_us, char text[TEXT_DATE_SIZE])
{
	const time_t seconds = time_us / G_USEC_PER_SEC;
	struct tm fields;

	tzset();
	if (time_us < 0 || !localtime_r(&seconds, &fields) || fields.tm_year > LAST_YEAR - TM_FIRST_YEAR)
		return false;

	locale_t english = newlocale(LC_ALL_MASK, "C", NULL);
	bool is_written = strftime_l(text, TEXT_DATE_SIZE, "%a " DATE_FORMAT, &fields, english);
	freelocale(english);
	return is_written;
}

int64_t text_date_parse(struct span text)
{
	g_autoptr(GString) words = g_string_new(NULL);
	struct tm fields = { 0 };

	/* Taking words turns each kind of blank that the reader knows into one that strptime() knows. */
	span_take_word(&text);
	for (struct span word; word = span_take_word(&text), !span_is_empty(word);)
		g_string_append_printf(words, "%.*s ", (int)span_length(word), word.at);

	locale_t english = newlocale(LC_ALL_MASK, "C", NULL);
	bool is_read = strptime_l(words->str, DATE_FORMAT, &fields, english);
	freelocale(english);

	g_autoptr(GDateTime) date =
		is_read ? g_date_time_new_local(fields.tm_year + TM_FIRST_YEAR, fields.tm_mon + 1,
						fields.tm_mday, fields.tm_hour, fields.tm_min, fields.tm_sec)
			: NULL;
	return date ? MAX(g_date_time_to_unix(date) * G_USEC_PER_SEC, -1) : -1;
}
