/* SPDX-License-Identifier: BSD-2-Clause */
/* Fails an allocation of the library code that is linked into the test. GLib's are left alone. */
#pragma once

#include <stdbool.h>

/* Runs @scenario with its first allocation failing, then its second, and so on. Returns how many it made. */
unsigned allocator_fail_each(void (*scenario)(void));

/* Whether that failure has happened yet. */
bool allocator_has_failed(void);
