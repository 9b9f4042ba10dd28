/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the C code gives the report's page. This is no promised format: a file holds both the data and the
 * script that reads it. All judgement is made in C, and the script only draws.
 *
 * THE FILE is page/report.html, in which each of these words is replaced once:
 *
 *   @TITLE@    the title, escaped
 *   @POLICY@   the Content-Security-Policy. It allows the one script and the one style by their hashes, and
 *              images from data: URLs. It forbids style attributes in markup, but not element.style.
 *   @STYLE@    the styles that page/meson.build lists, joined; it must be the whole content of <style>
 *   @SCRIPT@   the scripts that it lists, likewise, in <script>
 *   @SUMMARY@  for readers without scripts: h1, h2, p and ul elements with the summary and the first lines of
 *              each section. The script replaces them.
 *   @DATA@     the content of <script type="application/json" id="data">, as follows
 *
 * THE DATA is one object. Its texts hold no control characters, but may hold any markup. A "column" is an
 * array with a value for each node, port or host. -1 means none or not known.
 *
 * A NODE is an index into the columns of "nodes". A PLACE is an index into the columns of "ports". Each node
 * has a place for port 0 and then one for each port, in the order of the nodes. Port 0 stands for the node as
 * a whole, and is never linked.
 *
 *   title       "monday.snap"
 *   version     of netdisc
 *   facts       [[label, text]]: when it was captured, from where, the counts, rates, manager and tiers,
 *               and the kinds that were left out
 *   counts      {finding, warning, unchecked, change, plan}: the entries of each section. The last two are
 *               absent unless an earlier fabric or a plan was given.
 *   n_tiers     0 if the switches form no tree, as in a torus, or if there are none
 *
 *   nodes       columns:
 *     name          the short name, which need not be unique
 *     description   "" if it is the same as the name
 *     guid          16 hex digits
 *     type          0 adapter, 1 switch, 2 router, 3 aggregation node (inside a switch, so not worth drawing)
 *     n_ports
 *     host          an index into "hosts", or -1
 *     model         an index into "models"
 *   models      [text], such as "device 0xd2f0, firmware 27.2010.1202"; it may be ""
 *
 *   ports       columns:
 *     peer          a place; -1 if the port is down (and for port 0); -2 if that is UNKNOWN
 *     form          an index into "forms"
 *     lid           0 if it has none. A switch has its LID at port 0 alone.
 *   forms       [{rate: "4xHDR", state: "active", physical: "polling", label: "1/10/1", lmc: 2}],
 *               each member only if it is known. The label is that of the front panel.
 *   port_guids  [[place, 16 hex digits]], for the ports whose GUID is not their node's
 *
 *   switches    [{node, tier, pod, group, unit, rail}], sorted for drawing by tier, pod, group and name.
 *               Each number counts from 1, and is 0 where it does not apply. Tier 1 has the leaves. With
 *               three tiers or more, a pod is some spines and the leaves that they serve. A group is
 *               siblings, which have the same switches above. A unit is the leaves that serve the same
 *               hosts, each as one rail.
 *   hosts       columns, in the order of the names:
 *     name
 *     unit          as for switches, or 0
 *     kind          a number from 0 that hosts with like names and adapters share
 *     links         [place]: its adapters' linked ports, in the order of their devices
 *
 *   entries     [{kind, text, at, other, places}]: every finding, warning, unchecked part, change and
 *               cable of the work list, as the commands give them in JSON. "at" and "other" are places,
 *               and "places" lists further ones. Each of the three may be absent.
 *   lines       [{section, kind, text, first, count}]: the entries folded by cause, the worst first. A
 *               line stands for `count` entries from `first` on. Its text is absent if it is that of its
 *               one entry. The section is a key of "counts".
 *
 *   marks       [{mark, at, ...}]: what to show on the map, the grid and the panels. One cable may have
 *               several marks, but is marked missing only once. Entries that are only about names,
 *               firmware or a changed LID have no mark.
 *     mark          "missing"   a cable that the pattern, the plan or the earlier fabric has
 *                   "slow"      degraded, slower than its like, or not at the planned rate
 *                   "wrong"     on the wrong rail, out of place in the tree, miswired or unplanned
 *                   "changed"   since the earlier fabric
 *                   "unseen"    the port is unknown
 *                   "errors"    its counters gave a finding or a warning
 *                   "hot"       congested, or with more than its share of the routes
 *                   "fault"     any other finding, such as a link that is not active
 *     at            a place. It is port 0 if only the node is known, as for a missing uplink.
 *     other         the far end, likewise. It is absent if that is not known, or not in the fabric.
 *     absent        the name of a far end that is not in the fabric, from the plan or the earlier fabric
 *     is_absent_adapter   true if that far end is no switch
 *     count         of missing cables; absent for 1
 *     host          for a host's missing or unseen link: the host. "at" is then on the leaf, or absent.
 *     entry         the index of the entry that tells of it; it may be absent for "unseen"
 *     also          [index]: further entries that miss the same cable
 *
 * These are present only if they were asked for:
 *
 *   since       {title, text}: the earlier fabric, and a sentence about it
 *   plan        {text}: "3,070 of 3,072 cables are as planned"
 *   routing
 *     lines         [text], as check prints them
 *     load          a column of the ports: the destination LIDs that leave by each, or -1
 *   counters
 *     seconds       between the two readings, or 0 if there is one
 *     errors        [{at, totals: {name: count}, rises: {name: count}}], the worst first, with no zeros
 *     unread        [place]: the linked ports that gave no counters
 *     busiest       [{at, bytes, percent}]: the first 50. With two readings, bytes are for each second.
 *     waiting       [{at, ticks}], likewise
 *     percent       with two readings, a column of the ports: the share of the link's rate sent, or -1
 */
#pragma once

#include "../../json/json-writer.h"
#include "content.h"

/* ---- data.c ---- */

/* Returns the data, which the caller frees. */
char *data_to_json(const Content *content);

/* Adds a number that may be negative. */
void data_put_signed(struct json_writer *json, const char *key, int64_t number);

/* Adds nothing for a place that is nowhere. */
void data_put_place(struct json_writer *json, const char *key, const Content *content, struct place place);

/* Adds a column of the ports. It has @otherwise for port 0 of a node that is no switch. */
void data_put_port_column(struct json_writer *json, const char *key, const Content *content,
			  int64_t (*get)(const struct netdisc_port *port, void *data), void *data,
			  int64_t otherwise);

/* ---- data-fabric.c, data-structure.c and data-counters.c ---- */

void data_put_nodes(struct json_writer *json, const Content *content);
void data_put_ports(struct json_writer *json, const Content *content);
void data_put_switches(struct json_writer *json, const Content *content);
void data_put_hosts(struct json_writer *json, const Content *content);
void data_put_counters(struct json_writer *json, const Content *content);
