/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes a fabric. The builder owns its nodes and ports, which the getters of <netdisc/fabric.h> can read
 * meanwhile, except for netdisc_node_get_index(). Like all of libnetdisc, it aborts when memory runs out.
 */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

struct netdisc_builder;

/* Starts from a copy of @from, or empty if that is NULL. The caller finishes or frees the builder. */
struct netdisc_builder *netdisc_builder_new(const struct netdisc_fabric *from);
void netdisc_builder_free(struct netdisc_builder *builder);

/* Frees the builder, and returns the fabric with one reference. */
struct netdisc_fabric *netdisc_builder_finish(struct netdisc_builder *builder);

/* @origin may be NULL, and @time_us negative, for not known. */
void netdisc_builder_set_origin(struct netdisc_builder *builder, const struct netdisc_origin *origin);
void netdisc_builder_set_time_us(struct netdisc_builder *builder, int64_t time_us);

/* Fails with -EINVAL for an unknown kind or too long a route, or -E2BIG beyond NETDISC_MAX_PROBLEMS. */
int netdisc_builder_add_problem(struct netdisc_builder *builder, const struct netdisc_problem *problem);

/*
 * Adds a node of which nothing else is known. Fails with -EEXIST for a GUID that is taken, -EINVAL for an
 * unknown type or a port count outside 1 to 255, and -E2BIG beyond NETDISC_MAX_NODES or NETDISC_MAX_PORTS.
 */
int netdisc_builder_add_node(struct netdisc_builder *builder, uint64_t guid, enum netdisc_node_type type,
			     unsigned n_ports, struct netdisc_node **ret);

/* These return NULL if there is no such node or port. */
struct netdisc_node *netdisc_builder_edit_node(struct netdisc_builder *builder, uint64_t guid);
struct netdisc_port *netdisc_node_edit_port(struct netdisc_node *node, unsigned number);

/* Keeps up to 64 bytes, as far as the first NUL. */
void netdisc_node_set_description(struct netdisc_node *node, const void *bytes, size_t length);

/* Sets the name to show instead of the description. It does not count in equality. NULL removes it. */
void netdisc_node_set_name(struct netdisc_node *node, const char *name);

void netdisc_node_set_vendor_id(struct netdisc_node *node, uint32_t vendor_id);
void netdisc_node_set_device_id(struct netdisc_node *node, uint16_t device_id);
void netdisc_node_set_system_guid(struct netdisc_node *node, uint64_t guid);
void netdisc_node_set_enhanced_port0(struct netdisc_node *node, bool enhanced);

/* On any port of a switch, these three set port 0's. */
void netdisc_port_set_guid(struct netdisc_port *port, uint64_t guid);
void netdisc_port_set_lid(struct netdisc_port *port, uint16_t lid);
void netdisc_port_set_lmc(struct netdisc_port *port, uint8_t lmc);

/* A value that is no state, width or speed, such as 0, makes that detail unknown. */
void netdisc_port_set_state(struct netdisc_port *port, unsigned state);
void netdisc_port_set_physical_state(struct netdisc_port *port, unsigned state);
void netdisc_port_set_width(struct netdisc_port *port, unsigned lanes);
void netdisc_port_set_speed(struct netdisc_port *port, enum netdisc_speed speed);

/*
 * These keep an attribute and set the details that it holds, other than a port's GUID and its link. Give a
 * switch its port 0 first, whose capabilities say how to read the other ports' speeds; while they are not
 * known, neither is an extended speed. @mlnx_info may be NULL.
 */
void netdisc_node_set_info(struct netdisc_node *node, const struct madfsm_node_info *info);
void netdisc_node_set_switch_info(struct netdisc_node *node, const struct madfsm_switch_info *info);
void netdisc_port_set_info(struct netdisc_port *port, const struct madfsm_port_info *info,
			   const struct madfsm_mlnx_ext_port_info *mlnx_info);

/* Fails with -EBUSY if either is linked elsewhere, and -EINVAL for a port 0 or for one port twice. */
int netdisc_port_connect(struct netdisc_port *a, struct netdisc_port *b);

/*
 * If the port was linked, its peer becomes unknown. Port 0 is always unknown. A port that is set down loses
 * its rate, and also its physical state if its state was another.
 */
void netdisc_port_set_down(struct netdisc_port *port);
void netdisc_port_set_unknown(struct netdisc_port *port);

MADFSM_END_DECLS
