/* SPDX-License-Identifier: BSD-2-Clause */
/* A small SA in a thread of its own, on a second descriptor of the port. */
#pragma once

#include <madfsm/glib.h>

/* A request's modifier says how to treat it. */
enum treatment { ANSWER, IGNORE, IGNORE_FIRST, REDIRECT, SEND_TABLE };

enum { TABLE_RECORDS = 1000, ANSWERED_DLID = 77, ECHO_OUI = 0x021234 };

struct responder {
	struct madfsm_engine *engine;
	GThread *thread;
	uint8_t redirecting_gid_index;
	/* Atomic. */
	int stop, requests, redirects;
};

void responder_start(struct responder *responder);
void responder_stop(struct responder *responder);
