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

static inline void bytes_take(struct bytes *bytes, void *into, size_t size)
{
	if (span_length(bytes->rest) < size) {
		bytes->overrun = true;
		memset(into, 0, size);
		return;
	}
	memcpy(into, bytes->rest.at, size);
	bytes->rest.at += size;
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

static inline void bytes_put_number(GString *out, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_c(out, (char)(number >> CHAR_BIT * i));
}

#define bytes_put8(out, number) bytes_put_number(out, number, sizeof(uint8_t))
#define bytes_put16(out, number) bytes_put_number(out, number, sizeof(uint16_t))
#define bytes_put32(out, number) bytes_put_number(out, number, sizeof(uint32_t))
#define bytes_put64(out, number) bytes_put_number(out, number, sizeof(uint64_t))
