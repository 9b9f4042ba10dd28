/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints a store's events and failures, for watch and history. */
#include "store-print.h"

#include "date.h"

#include <errno.h>
#include <inttypes.h>
#include <yajl/yajl_gen.h>

Store *open_store_or_warn(const char *path, enum store_access access)
{
	struct madfsm_error error;
	Store *store = NULL;

	if (!path) {
		cli_warn("name the file that keeps the history, as in --store fabric.db");
		return NULL;
	}

	int r = store_open(path, access, &store, &error);
	if (r < 0)
		cli_warn("%s%s", error.message,
			 r == -ENOENT && access != STORE_CREATE ? "; 'netdisc watch --store FILE' makes one"
								: "");
	return store;
}

void warn_of_store_failure(const Store *store)
{
	struct madfsm_error error;

	if (store_get_failure(store, &error) < 0)
		cli_warn("%s", error.message);
}

char *format_event_line(const struct stored_event *event, bool is_json)
{
	g_autofree char *time = date_format(event->time_ms);

	if (is_json)
		return g_strdup_printf("{\"time\":\"%s\",\"id\":%" PRId64 ",%s\n", time, event->id,
				       event->json + 1);
	return g_strdup_printf("%s %s: %s\n", time, event->kind, event->text);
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
