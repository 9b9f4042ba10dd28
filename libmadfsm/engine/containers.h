/* SPDX-License-Identifier: BSD-2-Clause */
/* Intrusive containers. Adding to one never fails, so a request that was accepted can always be finished. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define OWNER(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* A ring: both a list's head and an item's link. One that is on no list points to itself. */
struct list {
	struct list *next, *previous;
};

static inline void list_init(struct list *list)
{
	list->next = list->previous = list;
}

static inline bool list_is_empty(const struct list *list)
{
	return list->next == list;
}

static inline void list_remove(struct list *link)
{
	link->previous->next = link->next;
	link->next->previous = link->previous;
	list_init(link);
}

/* Moves @link from wherever it is to the end of @list. */
static inline void list_append(struct list *list, struct list *link)
{
	list_remove(link);
	*link = (struct list){ list, list->previous };
	list->previous->next = link;
	list->previous = link;
}

#define LIST_FIRST(list, type, member) (list_is_empty(list) ? NULL : OWNER((list)->next, type, member))

/* A hash table with unique keys. */
struct table_entry {
	struct table_entry *next;
	uint64_t key;
};

struct table {
	struct table_entry **buckets;
	size_t size;
	unsigned bits;
};

int table_init(struct table *table);
void table_clear(struct table *table);
struct table_entry *table_find(const struct table *table, uint64_t key);
void table_add(struct table *table, struct table_entry *entry);
void table_remove(struct table *table, struct table_entry *entry);

/* A heap of times, earliest first. Equal times keep the order in which they were set. */
struct heap_entry {
	int64_t due_us;
	uint64_t order;
	size_t place; /* from 1, or 0 while outside */
};

struct heap {
	struct heap_entry **entries;
	size_t size, room;
	uint64_t order;
};

int heap_reserve(struct heap *heap, size_t size);
void heap_clear(struct heap *heap);
void heap_set(struct heap *heap, struct heap_entry *entry, int64_t due_us);
void heap_remove(struct heap *heap, struct heap_entry *entry);

static inline struct heap_entry *heap_first(const struct heap *heap)
{
	return heap->size ? heap->entries[1] : NULL;
}
