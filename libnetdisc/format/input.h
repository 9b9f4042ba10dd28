/* SPDX-License-Identifier: BSD-2-Clause */
/* Gets a file's bytes, and text in UTF-8 out of them. */
#pragma once

#include "reader.h"

enum { INPUT_MAX_BYTES = 512 << 20 };

/* What messages call @path. */
const char *input_get_name(const char *path);

/* Reads all of @path. The caller frees *@ret_bytes, which *@ret then spans. */
int input_read(struct reader *reader, const char *path, char **ret_bytes, struct span *ret);

int input_check_size(struct reader *reader, uint64_t size);

/*
 * Converts @input to UTF-8 if its byte-order mark names another encoding, and removes the mark. Fails if the
 * result has a NUL. If this takes a copy, the caller frees *@ret_copy.
 */
int input_decode(struct reader *reader, struct span *input, char **ret_copy);
