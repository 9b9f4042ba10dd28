/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints a store's events and failures, for watch and history. */
#pragma once

#include "cli.h"
#include "store.h"

/* Opens the store that --store names, or tells the user why not. @path is NULL if the option was left out. */
Store *open_store_or_warn(const char *path, enum store_access access);

/* Tells the user why a call on the store has failed, if one has. */
void warn_of_store_failure(const Store *store);

/* An event as a line of text or JSON, with its newline. The caller frees it. */
char *format_event_line(const struct stored_event *event, bool is_json);

/* The members "guid", "name" and "port" as a JSON object. The caller frees it. */
char *lines_place_to_json(uint64_t guid, const char *name, unsigned port);
