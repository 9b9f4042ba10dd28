/* SPDX-License-Identifier: BSD-2-Clause */
/* The heap of containers.h. */
#include "containers.h"

#include <errno.h>
#include <stdlib.h>

int heap_reserve(struct heap *heap, size_t size)
{
	if (size < heap->room)
		return 0;

	size_t room = 2 * size + 2;
	struct heap_entry **entries = reallocarray(heap->entries, room, sizeof(struct heap_entry *));
	if (!entries)
		return -ENOMEM;
	heap->entries = entries;
	heap->room = room;
	return 0;
}

void heap_clear(struct heap *heap)
{
	free(heap->entries);
}

static bool before(const struct heap_entry *a, const struct heap_entry *b)
{
	return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

static void put(struct heap *heap, struct heap_entry *entry, size_t place)
{
	heap->entries[place] = entry;
	entry->place = place;
}

static void settle(struct heap *heap, struct heap_entry *entry, size_t place)
{
	for (; place > 1 && before(entry, heap->entries[place / 2]); place /= 2)
		put(heap, heap->entries[place / 2], place);
	for (size_t child = 2 * place; child <= heap->size; place = child, child *= 2) {
		child += child < heap->size && before(heap->entries[child + 1], heap->entries[child]);
		if (!before(heap->entries[child], entry))
			break;
		put(heap, heap->entries[child], place);
	}
	put(heap, entry, place);
}

void heap_set(struct heap *heap, struct heap_entry *entry, int64_t due_us)
{
	entry->due_us = due_us;
	entry->order = heap->order++;
	settle(heap, entry, entry->place ?: ++heap->size);
}

void heap_remove(struct heap *heap, struct heap_entry *entry)
{
	if (!entry->place)
		return;

	struct heap_entry *last = heap->entries[heap->size--];
	if (last != entry)
		settle(heap, last, entry->place);
	entry->place = 0;
}
