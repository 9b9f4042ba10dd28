/* SPDX-License-Identifier: BSD-2-Clause */
/* What the JSON reader and writer agree on. */
#pragma once

#include "../graph/json-words.h"
#include "formats.h"

#define JSON_FORMAT_NAME "netdisc-fabric"

enum { JSON_VERSION = 1 };
