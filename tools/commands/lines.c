/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints events and places. */
#include "lines.h"

#include "clock.h"

#include <inttypes.h>
#include <yajl/yajl_gen.h>

bool lines_parse_format(const char *text, bool *ret_json)
{
	static const char *const formats[] = { "text", "json", NULL };
	unsigned format;

	if (!cli_parse_choice("--format", text, formats, &format))
		return false;
	*ret_json = format;
	return true;
}

void lines_print_event(const struct stored_event *event, void *is_json)
{
	g_autofree char *time = clock_format(event->time_ms);

	if (*(const bool *)is_json)
		printf("{\"time\":\"%s\",\"id\":%" PRId64 ",%s\n", time, event->id, event->json + 1);
	else
		printf("%s %s: %s\n", time, event->kind, event->text);
	/* A line at a time, so that a kill leaves no half of one. */
	fflush(stdout);
}

char *lines_place_to_json(uint64_t guid, const char *name, unsigned port)
{
	yajl_gen json = yajl_gen_alloc(NULL);
	const unsigned char *quoted = NULL;
	size_t size = 0;

	yajl_gen_string(json, (const unsigned char *)name, strlen(name));
	yajl_gen_get_buf(json, &quoted, &size);

	char *text = g_strdup_printf("{\"guid\":\"0x%016" PRIx64 "\",\"name\":%.*s,\"port\":%u}", guid,
				     (int)size, (const char *)quoted, port);
	yajl_gen_free(json);
	return text;
}
