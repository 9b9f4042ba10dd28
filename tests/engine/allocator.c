/* SPDX-License-Identifier: BSD-2-Clause */
/* What the linker's --wrap puts between the library and its allocator. */
#include "allocator.h"

#include <errno.h>
#include <stddef.h>

static unsigned made, failing;

static bool fails(void)
{
	if (++made != failing)
		return false;
	errno = ENOMEM;
	return true;
}

#define WRAP(name, parameters, arguments)                                                                    \
	void *__real_##name parameters;                                                                      \
	void *__wrap_##name parameters;                                                                      \
	void *__wrap_##name parameters                                                                       \
	{                                                                                                    \
		return fails() ? NULL : __real_##name arguments;                                             \
	}

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))

bool allocator_has_failed(void)
{
	return failing && made >= failing;
}

unsigned allocator_fail_each(void (*scenario)(void))
{
	do {
		made = 0;
		failing++;
		scenario();
	} while (allocator_has_failed());
	failing = 0;
	return made;
}
