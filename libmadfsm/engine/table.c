/* SPDX-License-Identifier: BSD-2-Clause */
/* The hash table of containers.h. */
#include "containers.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_BITS = 6 };

static struct table_entry **bucket(const struct table *table, uint64_t key)
{
	return &table->buckets[key * 0x9e3779b97f4a7c15U >> (64 - table->bits)];
}

static int allocate(struct table *table, unsigned bits)
{
	*table = (struct table){ .buckets = calloc((size_t)1 << bits, sizeof(struct table_entry *)),
				 .bits = bits };
	return table->buckets ? 0 : -ENOMEM;
}

int table_init(struct table *table)
{
	return allocate(table, FIRST_BITS);
}

void table_clear(struct table *table)
{
	free(table->buckets);
}

struct table_entry *table_find(const struct table *table, uint64_t key)
{
	struct table_entry *entry = *bucket(table, key);

	while (entry && entry->key != key)
		entry = entry->next;
	return entry;
}

static void insert(struct table *table, struct table_entry *entry)
{
	struct table_entry **head = bucket(table, entry->key);

	entry->next = *head;
	*head = entry;
	table->size++;
}

/* Without the memory to grow, the chains merely get longer. */
static void grow(struct table *table)
{
	struct table larger;

	if (allocate(&larger, table->bits + 1) < 0)
		return;
	for (size_t i = 0; i < (size_t)1 << table->bits; i++) {
		for (struct table_entry *entry = table->buckets[i], *next; entry; entry = next) {
			next = entry->next;
			insert(&larger, entry);
		}
	}
	table_clear(table);
	*table = larger;
}

void table_add(struct table *table, struct table_entry *entry)
{
	if (table->size >> table->bits)
		grow(table);
	insert(table, entry);
}

void table_remove(struct table *table, struct table_entry *entry)
{
	struct table_entry **link = bucket(table, entry->key);

	while (*link != entry)
		link = &(*link)->next;
	*link = entry->next;
	table->size--;
}
