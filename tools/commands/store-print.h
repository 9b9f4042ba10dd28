/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints a store's events and failures, for watch and history. */
#pragma once

#include "cli.h"
#include "store.h"

/* Opens the store that --store names, or tells the user why not. @path is NULL if the option was left out. */
Store *open_store_or_warn(const char *path, enum store_access access);

/* Tells the user why a call on the store has failed, if one has. */
void warn_of_store_failure(const Store *store);

/* Returns an event as a line of text or JSON, which the caller frees, or NULL after telling the user why. */
char *format_event_line(const struct stored_event *event, bool is_json);
