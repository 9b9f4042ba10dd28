/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocking questions to a node or to the SA, with their failures in words. */
#pragma once

#include "../../libnetdisc/collect/local-error.h"
#include "records.h"

/* Opens an engine that sends only GMPs, and reads its port. Returns NULL after telling the user why not. */
struct madfsm_engine *open_gsi(struct cli *cli, struct madfsm_local_port *ret_port);

union attribute {
	uint8_t wire[MADFSM_MAD_SIZE];
	struct madfsm_node_info node_info;
};

typedef struct madfsm_reply Reply;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, madfsm_reply_free)

/* Sends one request and waits. On success the caller frees *@ret, and must still look at its status. */
int ask_and_wait(struct madfsm_engine *engine, const struct madfsm_request *request, Reply **ret,
		 struct madfsm_error *error);

/* Copies a reply's attribute, padded with zeros. Fails as madfsm_reply_check() does. */
int read_attribute(const struct madfsm_reply *reply, union attribute *ret, struct madfsm_error *error);

/*
 * Sets *@ret to the address for GMPs to @lid, with the SL of the SA's path. If @port_guid is 0, the path also
 * supplies the GUID. Returns false if the SA gives no path, in which case the SL is 0.
 */
bool find_address_of_lid(struct madfsm_engine *engine, uint16_t lid, uint64_t port_guid,
			 struct madfsm_address *ret);

/* Sends one request, waits for its reply, and reads it as above. */
int ask_attribute(struct madfsm_engine *engine, const struct madfsm_request *request, union attribute *ret,
		  struct madfsm_error *error);

/* A Get of the SA's ClassPortInfo, which every SA must answer. It shows whether the SA is there. */
extern const struct madfsm_request sa_ping;

/*
 * Adds the SA's answer to @records, and returns 0 or a negative errno. A table that was cut short is
 * -EBADMSG. The class is set here.
 */
int sa_fetch(struct madfsm_engine *engine, struct madfsm_request request, struct records *records,
	     struct madfsm_error *error);

/* Tells the user why the SA gave no result and what to try, and returns STATUS_FAILED. */
enum cli_status sa_fail(struct cli *cli, int result, const struct madfsm_error *error);
