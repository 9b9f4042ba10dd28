/* SPDX-License-Identifier: BSD-2-Clause */
/* The release of libnetdisc. <madfsm/base.h> has that of libmadfsm. */
#pragma once

#include <madfsm/base.h>

MADFSM_BEGIN_DECLS

/* The release that a program is compiled against. */
#define NETDISC_VERSION "0.2.0"
#define NETDISC_VERSION_MAJOR 0
#define NETDISC_VERSION_MINOR 2
#define NETDISC_VERSION_MICRO 0

/* Whether that release is the given one or a later one. It works in #if. */
#define NETDISC_CHECK_VERSION(major, minor, micro)                                                           \
	(NETDISC_VERSION_MAJOR * 1000000 + NETDISC_VERSION_MINOR * 1000 + NETDISC_VERSION_MICRO >=           \
	 (major)*1000000 + (minor)*1000 + (micro))

/* Returns the release that the program runs with, as a static string in the form of NETDISC_VERSION. */
const char *netdisc_get_version(void);

MADFSM_END_DECLS
