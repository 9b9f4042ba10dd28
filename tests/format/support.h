/* SPDX-License-Identifier: BSD-2-Clause */
/* Fabrics to write, and ways to compare what was read back. */
#pragma once

#include "../support/common.h"

#include <netdisc/builder.h>
#include <netdisc/format.h>

#include <errno.h>
#include <glib.h>

/* Connected, with every detail known or not at random, odd descriptions, mapped names and problems. */
Fabric *random_fabric(unsigned seed);

/* The fabric of the files in samples/. */
Fabric *sample_fabric(void);

GString *read_sample(const char *name);
GString *write_fabric(const Fabric *fabric, enum netdisc_format format);
Fabric *parse_bytes(const GString *bytes);
Fabric *parse_text(const char *text);

/*
 * Asserts that the input, which is called "in", is refused with @code and a message like the glob @pattern.
 */
void assert_refused(const char *bytes, size_t size, int code, const char *pattern);

const struct netdisc_port *find_port(const Fabric *fabric, uint64_t guid, unsigned number);

/* All that a fabric claims, as a set of lines such as "lid 0xa00:0 7". */
GHashTable *list_facts(const Fabric *fabric);

/*
 * Asserts that @b claims each fact of @a, except those that match the regular expression
 * @except, if not NULL.
 */
void assert_facts_kept(const Fabric *a, const Fabric *b, const char *except);
