/* SPDX-License-Identifier: BSD-2-Clause */
/* Times of day, in milliseconds since 1970. */
#pragma once

#include "cli.h"

#define CLOCK_MAX_AGE_MS (UINT64_C(36500) * 86400000)

int64_t clock_now_ms(void);

/* "2026-03-01T14:05:09.250Z". The caller frees it. */
char *clock_format(int64_t time_ms);

/* Reads TIME, or tells the user why not. @what names the option. NULL leaves *@ret_ms as it is. */
bool clock_parse(const char *what, const char *text, int64_t *ret_ms);
