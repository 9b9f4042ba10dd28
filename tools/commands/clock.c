/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads and writes times of day. */
#include "clock.h"

int64_t clock_now_ms(void)
{
	return g_get_real_time() / 1000;
}

char *clock_format(int64_t time_ms)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(time_ms / 1000);
	g_autofree char *seconds = time ? g_date_time_format(time, "%Y-%m-%dT%H:%M:%S") : g_strdup("?");

	return g_strdup_printf("%s.%03dZ", seconds, (int)(time_ms % 1000));
}

/* GLib wants a whole date and time, so this fills in what people leave out. */
static GDateTime *parse_date(const char *text)
{
	static const char form[] =
		"^(\\d{4}-\\d\\d-\\d\\d)?(?:(?:^|[T ])(\\d\\d:\\d\\d)(:\\d\\d(?:[.,]\\d+)?)?)? ?(Z|[-+][\\d:]+)?$";
	g_autoptr(GRegex) regex = g_regex_new(form, G_REGEX_RAW, 0, NULL);
	g_autoptr(GTimeZone) local = g_time_zone_new_local();
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, text, 0, &match))
		return g_date_time_new_from_iso8601(text, local);

	g_autoptr(GDateTime) now = g_date_time_new_now(local);
	g_autofree char *today = g_date_time_format(now, "%F");
	const char *const defaults[] = { today, "00:00", ":00", "" };
	g_autoptr(GString) whole = g_string_new(NULL);
	for (int i = 0; i < (int)G_N_ELEMENTS(defaults); i++) {
		g_autofree char *part = g_match_info_fetch(match, i + 1);

		g_string_append_printf(whole, "%s%s", part && *part ? part : defaults[i], i ? "" : "T");
	}
	return g_ascii_isdigit(*text) ? g_date_time_new_from_iso8601(whole->str, local) : NULL;
}

static bool matches(const char *form, const char *text)
{
	return g_regex_match_simple(form, text, G_REGEX_RAW, 0);
}

bool clock_parse(const char *what, const char *text, int64_t *ret_ms)
{
	if (!text)
		return true;

	g_autoptr(GDateTime) date = parse_date(text);
	if (date) {
		*ret_ms = g_date_time_to_unix(date) * 1000 + g_date_time_get_microsecond(date) / 1000;
	} else if (!strcmp(text, "now")) {
		*ret_ms = clock_now_ms();
	} else if (matches("^(@\\d{1,11}|\\d{9,11})(\\.\\d+)?$", text)) {
		*ret_ms = (int64_t)(g_ascii_strtod(text + (*text == '@'), NULL) * 1000 + 0.001);
	} else if (matches("^-?[\\d.]+(ms|[smhd])( ago)?$", text)) {
		const char *start = text + (*text == '-');
		g_autofree char *age = g_strndup(start, strcspn(start, " "));
		uint64_t age_ms;

		if (!cli_parse_duration(what, age, 1000, CLOCK_MAX_AGE_MS, &age_ms))
			return false;
		*ret_ms = clock_now_ms() - (int64_t)age_ms;
	} else {
		cli_warn(
			"%s takes a time such as 2026-03-01T14:05:09Z, '2026-03-01 14:05', 14:05, now, or 2h for two "
			"hours ago, not '%s'",
			what, text);
		return false;
	}
	return true;
}
