/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON reader and writer agree on. */
#pragma once

#include "../graph/field.h"
#include "../graph/json-words.h"
#include "formats.h"

#define JSON_FORMAT_NAME "netdisc-fabric"

enum { JSON_VERSION = 1 };
