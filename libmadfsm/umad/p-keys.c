/* SPDX-License-Identifier: BSD-2-Clause */
/* A copy of the port's P_Key table. Each entry costs a query, so the table is read only as far as needed. */
#include "internal.h"

#include <stdlib.h>

enum { FULL_MEMBER = 0x8000, GROWTH = 128 };

static int read_entry(const struct umad_transport *umad, unsigned index)
{
	return sysfs_read_p_key(umad->chosen.port.device, umad->chosen.gsi_number, index);
}

void p_keys_forget(struct umad_transport *umad)
{
	umad->p_keys.count = 0;
	umad->p_keys.is_whole = false;
}

int p_keys_get(struct umad_transport *umad, unsigned index)
{
	struct p_keys *p_keys = &umad->p_keys;

	while (index >= p_keys->count) {
		int p_key = p_keys->is_whole ? -ENODEV : read_entry(umad, p_keys->count);

		if (p_key < 0) {
			p_keys->is_whole = p_key == -ENODEV;
			return p_keys->is_whole ? -ENOENT : p_key;
		}
		if (p_keys->count % GROWTH == 0) {
			uint16_t *table = reallocarray(p_keys->table, p_keys->count + GROWTH, sizeof *table);

			if (!table)
				return -ENOMEM;
			p_keys->table = table;
		}
		p_keys->table[p_keys->count++] = (uint16_t)p_key;
	}
	return p_keys->table[index];
}

static bool is_empty(int p_key)
{
	return !(p_key & ~FULL_MEMBER);
}

int p_keys_find(struct umad_transport *umad, uint16_t p_key)
{
	int limited = -ENOENT;

	if (is_empty(p_key))
		return -ENOENT;
	for (int index = 0;; index++) {
		int entry = p_keys_get(umad, (unsigned)index);

		if (entry < 0)
			return entry == -ENOENT ? limited : entry;
		if (entry == (p_key | FULL_MEMBER))
			return index;
		if (limited < 0 && entry == (p_key & ~FULL_MEMBER))
			limited = index;
	}
}

/* Checks the entries in use, and the first empty one, which is where a manager puts a new partition. */
void p_keys_check(struct umad_transport *umad)
{
	bool passed_empty = false;

	for (unsigned i = 0; i < umad->p_keys.count; i++) {
		uint16_t known = umad->p_keys.table[i];

		if (is_empty(known) && passed_empty)
			continue;
		passed_empty |= is_empty(known);
		if (read_entry(umad, i) != known)
			p_keys_forget(umad);
	}
}
