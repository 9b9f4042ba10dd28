/* SPDX-License-Identifier: BSD-2-Clause */
/* What links, nodes and counters share: two options, the nodes that they show, and the columns of a port. */
#pragma once

#include "cli.h"
#include "table.h"

/* The options of every view, as they were typed. */
struct view_options {
	const char *path, *format;
};

/* clang-format off */
#define VIEW_OPTIONS(typed) \
	LOAD_OPTION(&(typed).path), \
	{ "format", "FORMAT", "text (default), json or csv", .text = &(typed).format }
/* clang-format on */

struct view {
	enum table_format format;
	Survey survey;                   /* for one NODE, perhaps only that node and its neighbours */
	GPtrArray *nodes;                /* to show: switches first, and "leaf2" before "leaf10" */
	const struct netdisc_port *port; /* the one port of an adapter that NODE names, or NULL */
	const char *text;                /* NODE as it was typed, or NULL */
};

/* Reads the file or scans, and finds the command's NODE. The caller clears the zeroed @view. */
bool view_open(struct view *view, struct cli *cli, const struct view_options *options);
void view_clear(struct view *view);

typedef struct view View;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)

/* All nodes, in the order of a view. The caller unreferences the array. */
GPtrArray *view_list_nodes(const Fabric *fabric);

/* Warns of the problems that may concern the nodes that are shown, and returns STATUS_PARTIAL if they hid
 * something. */
enum cli_status view_report_problems(const struct view *view);

/* The text's columns for one end of a link, which view_put_end() fills. */
/* clang-format off */
#define VIEW_END_COLUMNS(heading) { heading }, { "PORT", .flags = TABLE_RIGHT }, { "PANEL", .flags = TABLE_OPTIONAL }

/* The columns of JSON and CSV for a port and its peer, which view_put_places() fills. */
#define VIEW_PLACE_COLUMNS \
	{ .csv = "name" }, { .csv = "port" }, { .csv = "peer_name" }, { .csv = "peer_port" }, { .csv = "rate" }, \
	{ NULL, "at.guid", "guid" }, { NULL, "at.name" }, { NULL, "at.port" }, \
	{ NULL, "at.label", "label" }, { NULL, "at.lid", "lid" }, \
	{ NULL, "other.guid", "peer_guid" }, { NULL, "other.name" }, { NULL, "other.port" }, \
	{ NULL, "other.label", "peer_label" }, { NULL, "other.lid", "peer_lid" }, \
	{ NULL, "rate" }
/* clang-format on */

/* @port may be NULL. */
void view_put_end(struct table *table, const struct netdisc_port *port);
void view_put_places(struct table *table, const struct netdisc_port *port);

/* Puts the rate of the port's link, such as "4xHDR". */
void view_put_rate(struct table *table, const struct netdisc_port *port);

/* ---- view-route.c ---- */

/*
 * Finds the directed route to NODE without a scan, and the GUID of the node at its end. That works for a
 * route, and for an address that the subnet manager has routed. It prints nothing.
 */
bool view_find_route(struct madfsm_engine *engine, const struct node_spec *spec, struct madfsm_route *ret,
		     uint64_t *ret_guid);
