/* SPDX-License-Identifier: BSD-2-Clause */
/* Joins the SA's records into a fabric. */
#pragma once

#include <madfsm/transport.h>
#include <netdisc/fabric.h>

struct assembly;

struct assembly *assembly_new(void);
void assembly_free(struct assembly *assembly);

/* Each of these takes all the records of one table, before the next one takes any. */
void assembly_add_node(struct assembly *assembly, const void *node_record);
void assembly_add_switch(struct assembly *assembly, const void *switch_info_record);
void assembly_add_end_port(struct assembly *assembly, const void *port_info_record);
void assembly_add_switch_port(struct assembly *assembly, const void *port_info_record);
void assembly_add_link(struct assembly *assembly, const void *link_record);

/* Once only. Fails with -EBADMSG if the records lack the local port. */
int assembly_finish(struct assembly *assembly, const struct madfsm_local_port *local,
		    struct netdisc_fabric **ret, struct madfsm_error *error);
