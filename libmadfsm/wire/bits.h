/* SPDX-License-Identifier: BSD-2-Clause */
/* Big-endian fields at a bit position. With constant arguments each folds into a load, a swap and a shift. */
#pragma once

#include <madfsm/base.h>

#include <endian.h>
#include <string.h>

#define WIRE_INLINE static inline __attribute__((always_inline))

WIRE_INLINE uint64_t wire_max(unsigned bits)
{
	return UINT64_MAX >> (64 - bits);
}

/* The generator sees to it that this is at most 8. */
WIRE_INLINE size_t wire_span(size_t at, unsigned bits)
{
	return (at % 8 + bits + 7) / 8;
}

WIRE_INLINE uint64_t wire_load(const uint8_t *wire, size_t at, unsigned bits)
{
	uint64_t word = 0;

	memcpy(&word, wire + at / 8, wire_span(at, bits));
	return be64toh(word);
}

WIRE_INLINE uint64_t wire_get(const uint8_t *wire, size_t at, unsigned bits)
{
	return wire_load(wire, at, bits) << at % 8 >> (64 - bits);
}

WIRE_INLINE void wire_set(uint8_t *wire, size_t at, unsigned bits, uint64_t value)
{
	size_t shift = 64 - bits - at % 8;
	uint64_t mask = wire_max(bits) << shift;
	uint64_t word = htobe64((wire_load(wire, at, bits) & ~mask) | (value << shift & mask));

	memcpy(wire + at / 8, &word, wire_span(at, bits));
}

WIRE_INLINE struct madfsm_gid wire_get_gid(const uint8_t *wire, size_t at)
{
	struct madfsm_gid gid;

	memcpy(gid.raw, wire + at / 8, sizeof gid.raw);
	return gid;
}

WIRE_INLINE void wire_set_gid(uint8_t *wire, size_t at, struct madfsm_gid gid)
{
	memcpy(wire + at / 8, gid.raw, sizeof gid.raw);
}

WIRE_INLINE void wire_set_bytes(uint8_t *field, size_t room, const void *bytes, size_t size)
{
	if (size > room)
		size = room;
	if (size)
		memmove(field, bytes, size);
	memset(field + size, 0, room - size);
}
