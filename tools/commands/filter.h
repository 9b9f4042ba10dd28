/* SPDX-License-Identifier: BSD-2-Clause */
/* The values that a user wants in an attribute's fields. */
#pragma once

#include "cli.h"

#include <madfsm/layout.h>

struct term {
	const struct madfsm_field *field;
	size_t index;
};

struct filter {
	const struct madfsm_layout *layout;
	uint8_t wire[MADFSM_MAD_SIZE];
	uint64_t mask; /* for the SA */
	GArray *terms;
};

struct filter filter_make(const struct madfsm_layout *layout);
void filter_clear(struct filter *filter);

typedef struct filter Filter;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/*
 * @name is FIELD or FIELD[INDEX]. Where the field has a selector, @value may be "best", or begin with '<' or
 * '>'. Tells the user what is wrong, after @what.
 */
bool filter_add(struct filter *filter, const char *what, const char *name, const char *value);

bool filter_has(const struct filter *filter, const struct madfsm_field *field);

/* Whether @wire has the wanted values. The field @trusted, which may be NULL, is not compared, nor are
 * values that only an SA can judge. A field of flags matches if it has at least the wanted ones. */
bool filter_matches(const struct filter *filter, const void *wire, const struct madfsm_field *trusted);

/* Warns "LACK 'NAME'", with the nearest of @names or else all of them. It appends a NULL to @names. */
void report_unknown(const char *lack, const char *name, GPtrArray *names);
