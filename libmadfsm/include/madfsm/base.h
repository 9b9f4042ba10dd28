/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The conventions of all the libraries, and what every header shares.
 *
 * A function that can fail returns zero or more on success and a negative errno on failure, and then leaves
 * its outputs untouched. Where there is more to say than the errno, it also takes a struct madfsm_error.
 * libmadfsm fails with -ENOMEM when memory runs out. libnetdisc aborts instead, as GLib does.
 *
 * Functions that free or unreference accept NULL. A pointer from a "get" or a "find" is borrowed. A function
 * whose name ends in "_full" extends the one without that ending.
 *
 * A struct that ends in `reserved` may gain members there, so start from a zeroed one: a request or option
 * with anything else there fails with -EINVAL, as it does with an unknown flag. A struct that "may gain
 * members at its end" is handed out by the library. All others keep their size. Enums may gain values.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define MADFSM_BEGIN_DECLS extern "C" { _Pragma("GCC visibility push(default)")
#define MADFSM_END_DECLS _Pragma("GCC visibility pop") }
#else
#define MADFSM_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define MADFSM_END_DECLS _Pragma("GCC visibility pop")
#endif
/* clang-format on */

MADFSM_BEGIN_DECLS

/* The release that a program is compiled against. */
#define MADFSM_VERSION "0.2.0"
#define MADFSM_VERSION_MAJOR 0
#define MADFSM_VERSION_MINOR 2
#define MADFSM_VERSION_MICRO 0

/* Whether that release is the given one or a later one. It works in #if. */
#define MADFSM_CHECK_VERSION(major, minor, micro)                                                            \
	(MADFSM_VERSION_MAJOR * 1000000 + MADFSM_VERSION_MINOR * 1000 + MADFSM_VERSION_MICRO >=              \
	 (major)*1000000 + (minor)*1000 + (micro))

/* Returns the release that the program runs with, as a static string in the form of MADFSM_VERSION. */
const char *madfsm_get_version(void);

/* The place and cause of a failure, as one line for a person. The caller provides it, or passes NULL. */
struct madfsm_error {
	char message[1024];
};

/* Writes the message, unless @error is NULL, and returns @code. */
int madfsm_error_set(struct madfsm_error *error, int code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* A global identifier in network byte order: the subnet prefix, then a port GUID. */
struct madfsm_gid {
	uint8_t raw[16];
};

struct madfsm_gid madfsm_gid_make(uint64_t prefix, uint64_t guid);
uint64_t madfsm_gid_get_prefix(const struct madfsm_gid *gid);
uint64_t madfsm_gid_get_guid(const struct madfsm_gid *gid);

enum { MADFSM_MAX_HOPS = 63, MADFSM_ROUTE_TEXT_SIZE = 256 };

/* A directed route: port[1] to port[hops] are the ports to leave by. All zero is the local node. */
struct madfsm_route {
	uint8_t hops;
	uint8_t port[MADFSM_MAX_HOPS + 1];
};

/* Reads "0,1,19". Fails with -EINVAL, or -E2BIG for more than MADFSM_MAX_HOPS hops. */
int madfsm_route_parse(const char *text, struct madfsm_route *ret);

/* Writes "0,1,19" and returns @text. */
char *madfsm_route_format(const struct madfsm_route *route, char text[MADFSM_ROUTE_TEXT_SIZE]);

/*
 * Copies up to @length bytes of untrusted text, as far as its first NUL, into @text and returns that. Control
 * characters, bidirectional overrides and bytes that are not UTF-8 become '?', so @length + 1 bytes suffice.
 */
char *madfsm_text_clean(const void *bytes, size_t length, char *text);

MADFSM_END_DECLS
