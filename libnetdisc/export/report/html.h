/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a report as HTML. Private to libnetdisc. */
#pragma once

#include <netdisc/report.h>

/* Fails as netdisc_report_write() does for a report that is not valid. */
int html_check_report(const struct netdisc_report *report, struct madfsm_error *error);

/* A failed write is left in the stream's error flag. */
void html_write_report(const struct netdisc_report *report, FILE *stream);
