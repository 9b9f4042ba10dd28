/* SPDX-License-Identifier: BSD-2-Clause */
/* What route and trace print for each cable. A hop is given as the port that it begins at. */
#pragma once

#include "json-writer.h"

/* The columns that the longer of the hop's two ends needs. */
int hop_get_width(const struct netdisc_port *exit);

/* Prints the hop's number, its ends filled to @width, and its rate, without ending the line. */
void hop_print(size_t number, const struct netdisc_port *exit, int width);

/* Adds "at", "other" and, if it is known, "rate" to the open object. */
void hop_put_json(struct json_writer *json, const struct netdisc_port *exit);
