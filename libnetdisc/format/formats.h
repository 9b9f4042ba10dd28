/* SPDX-License-Identifier: BSD-2-Clause */
/* Each format's reader and writer. Private to libnetdisc. */
#pragma once

#include "reader.h"

#include <netdisc/format.h>

/* Readers add to reader->builder. Those of text formats get UTF-8. */
bool text_recognise(struct span input);
int text_read(struct reader *reader, struct span input);
bool ports_recognise(struct span input);
bool ports_is_line(struct span line);
int ports_read(struct reader *reader, struct span input);
bool json_recognise(struct span input);
int json_read(struct reader *reader, struct span input);
bool snapshot_recognise(struct span input);
int snapshot_read(struct reader *reader, struct span input);
bool cache_recognise(struct span input);
int cache_read(struct reader *reader, struct span input);

/* Writers get a locked stream, and leave a failed write in its error flag. */
void text_write(const struct netdisc_fabric *fabric, FILE *stream);
void ports_write(const struct netdisc_fabric *fabric, FILE *stream);
void json_write(const struct netdisc_fabric *fabric, FILE *stream);
void snapshot_write(const struct netdisc_fabric *fabric, FILE *stream);
void cache_write(const struct netdisc_fabric *fabric, FILE *stream);

/* Says why a cache cannot hold @fabric. */
int cache_check(const struct netdisc_fabric *fabric, struct madfsm_error *error);

/* Calls @fill, flushes @stream, and explains a write that failed. */
int stream_fill(FILE *stream, void (*fill)(FILE *stream, void *data), void *data, struct madfsm_error *error);
