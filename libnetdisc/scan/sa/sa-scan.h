/* SPDX-License-Identifier: BSD-2-Clause */
/* Discovery from the SA's tables. Private to libnetdisc. */
#pragma once

#include <netdisc/scan.h>

struct sa_scan;

/* These follow netdisc_scan_start() and netdisc_scan_cancel(). The scan covers the whole subnet. */
int sa_scan_start(struct madfsm_engine *engine, unsigned request_flags, netdisc_scan_fn callback, void *data,
		  struct sa_scan **ret);
void sa_scan_cancel(struct sa_scan *scan);
