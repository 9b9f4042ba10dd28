/* SPDX-License-Identifier: BSD-2-Clause */
/* The lines of output that check, watch and history have in common. */
#pragma once

#include "../store/store.h"

/* Reads a --format of text or json. NULL is text. */
bool lines_parse_format(const char *text, bool *ret_json);

/* A store_event_fn. @is_json points to a bool. */
void lines_print_event(const struct stored_event *event, void *is_json);

/* The members "guid", "name" and "port" as a JSON object. The caller frees it. */
char *lines_place_to_json(uint64_t guid, const char *name, unsigned port);
