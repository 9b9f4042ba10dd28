/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells the local port's errors from the fabric's. This is no public API, but the tools include it too. */
#pragma once

#include <errno.h>
#include <stdbool.h>

/* Whether a request failed at the local port, and not by the far end's silence, refusal or bad answer. */
static inline bool is_local_error(int error)
{
	return error < 0 && error != -ETIMEDOUT && error != -EBADMSG && error != -ELOOP &&
	       error != -EREMOTEIO;
}
