/* SPDX-License-Identifier: BSD-2-Clause */
/* Packed little-endian numbers, for the binary formats. */
#pragma once

#include "span.h"

#include <glib.h>

/* Reading past the end gives zeros and sets `overrun`, so that a reader checks once a record. */
struct bytes {
	struct span rest;
	bool overrun;
};

static inline struct span bytes_take_span(struct bytes *bytes, uint64_t size)
{
	const char *start = bytes->rest.at;

	if (span_length(bytes->rest) < size)
		bytes->overrun = true;
	else
		bytes->rest.at += size;
	return (struct span){ start, bytes->rest.at };
}

static inline void bytes_take(struct bytes *bytes, void *into, size_t size)
{
	struct span taken = bytes_take_span(bytes, size);

	if (span_length(taken) == size)
		memcpy(into, taken.at, size);
	else
		memset(into, 0, size);
}

/* Takes a string and its NUL, and returns the string where it stands. */
static inline const char *bytes_take_string(struct bytes *bytes)
{
	const char *end = memchr(bytes->rest.at, '\0', span_length(bytes->rest));

	bytes->overrun |= !end;
	return end ? bytes_take_span(bytes, (size_t)(end + 1 - bytes->rest.at)).at : "";
}

static inline uint64_t bytes_take_number(struct bytes *bytes, size_t size)
{
	uint64_t number = 0;

	bytes_take(bytes, &number, size);
	return GUINT64_FROM_LE(number);
}

#define bytes_take8(bytes) ((uint8_t)bytes_take_number(bytes, sizeof(uint8_t)))
#define bytes_take16(bytes) ((uint16_t)bytes_take_number(bytes, sizeof(uint16_t)))
#define bytes_take32(bytes) ((uint32_t)bytes_take_number(bytes, sizeof(uint32_t)))
#define bytes_take64(bytes) bytes_take_number(bytes, sizeof(uint64_t))

static inline void bytes_put(GString *out, const void *from, size_t size)
{
	g_string_append_len(out, from, (gssize)size);
}

static inline void bytes_put_string(GString *out, const char *string)
{
	bytes_put(out, string, strlen(string) + 1);
}

/* Fills in a number for which room was left at @offset. */
static inline void bytes_patch64(GString *out, size_t offset, uint64_t number)
{
	number = GUINT64_TO_LE(number);
	memcpy(out->str + offset, &number, sizeof number);
}

static inline void bytes_put_number(GString *out, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_c(out, (char)(number >> CHAR_BIT * i));
}

#define bytes_put8(out, number) bytes_put_number(out, number, sizeof(uint8_t))
#define bytes_put16(out, number) bytes_put_number(out, number, sizeof(uint16_t))
#define bytes_put32(out, number) bytes_put_number(out, number, sizeof(uint32_t))
#define bytes_put64(out, number) bytes_put_number(out, number, sizeof(uint64_t))
