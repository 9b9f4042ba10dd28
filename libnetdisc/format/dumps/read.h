/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes tables of a dump's text, which may come in pieces. */
#pragma once

#include "../reader.h"

#include <netdisc/tables.h>

enum { DUMP_MAX_LINE_BYTES = 64 << 10 };

typedef struct dump Dump;

/* @reader, @fabric and @options must outlast the result. */
struct dump *dump_new(struct reader *reader, const struct netdisc_fabric *fabric,
		      const struct netdisc_tables_load_options *options);
void dump_free(struct dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

/* Takes the whole lines from the front of @text. What it leaves is no longer than DUMP_MAX_LINE_BYTES. */
int dump_take_lines(struct dump *dump, struct span *text);

/* Reads the @rest of the text, whose last line may lack its line break. */
int dump_finish(struct dump *dump, struct span rest, struct netdisc_tables **ret);
