/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libnetdisc-sim: a fabric in memory, with a subnet manager, faults and a virtual clock, for
 * engines to run on.
 *
 * A simulator and its engines belong to one thread at a time, and simulators share nothing. The same calls
 * give the same results, since all chance comes from a seed. Like libnetdisc, it aborts when memory runs out.
 */
#pragma once

#include <madfsm/engine.h>
#include <netdisc/fabric.h>
#include <netdisc/tables.h>

MADFSM_BEGIN_DECLS

struct netdisc_sim;

/*
 * Reads a file as netdisc_fabric_load() does, or generates a shape, and fails with -EINVAL for a bad one:
 *
 *   fattree:RADIX:LEVELS[:PODS]   hosts "node00000 mlx5_0"...; in two levels, "leaf00"... and "spine00"...
 *   rails:RAILS:HOSTS[:UNITS]     units of HOSTS hosts "gpu0000 mlx5_0"...; "unit00-leaf00"..., "spine00"...
 *   ring:N, torus:X:Y[:Z]         "switch00"..., each with a host on port 1
 *   dragonfly:SWITCHES:GROUPS     "group00-switch00"..., each with two hosts
 *   chain:N                       node00000, "switch00"... in a row from port 2 to port 1, node00001
 *   random:SWITCHES:HOSTS:SEED    connected; has parallel links, loopbacks, dual ports, routers, mixed rates
 *
 * The caller unreferences *@ret.
 */
int netdisc_sim_load(const char *source, struct netdisc_fabric **ret, struct madfsm_error *error);

/*
 * Serves @fabric, making up the details that it lacks. An unknown port is down, unless it is known to be up:
 * then it leads to silence, or to itself if the fabric reports a loopback plug there. The subnet manager
 * runs on the default port. The caller frees the simulator.
 */
struct netdisc_sim *netdisc_sim_new(const struct netdisc_fabric *fabric);

/* The engines that are open on the simulator go on working. It is released when the last of them is freed. */
void netdisc_sim_free(struct netdisc_sim *sim);

/*
 * Opens an engine on the node with @guid, or for 0 on the fabric's origin, else its first adapter. @port
 * 0 is the origin's port, else the first that is up. Fails with -ENODEV for no such node or port. The
 * caller frees *@ret.
 */
int netdisc_sim_open(struct netdisc_sim *sim, uint64_t guid, unsigned port, struct madfsm_engine **ret,
		     struct madfsm_error *error);

/* Like netdisc_sim_open(), for a program that wraps the transport or drives it itself. */
int netdisc_sim_open_transport(struct netdisc_sim *sim, uint64_t guid, unsigned port,
			       struct madfsm_transport **ret, struct madfsm_error *error);

/*
 * Lists the ports of a simulated host, as madfsm_umad_list() lists the real ones, and returns how many. The
 * first is the port that netdisc_sim_open() would open for @guid and @port. The others are the linked ports
 * of the same host's adapters, and only those numbered @port unless that is 0. The caller releases *@ret with
 * free(). Fails as netdisc_sim_open() does.
 */
int netdisc_sim_list_ports(struct netdisc_sim *sim, uint64_t guid, unsigned port, struct netdisc_origin **ret,
			   struct madfsm_error *error);

/*
 * Makes changes, at any moment, also from a callback or a filter. They are separated by ';' or newlines, and
 * the first bad one ends them with -EINVAL. NODE is a GUID, a host name or a "description". PORT is
 * NODE:NUMBER, or a NODE for its first port (of a switch, port 0). TIME is like 5us, 50ms or 10s, and SHARE
 * is from 0 to 1.
 *
 *   Cables    unplug PORT | plug PORT [PORT] | disable PORT | flap PORT | rate PORT 1xHDR
 *             state PORT init|armed|active | lossy PORT SHARE
 *   Nodes     dead NODE | mute NODE | slow NODE [TIME] | heal NODE | describe NODE TEXT | guid NODE GUID
 *             lid PORT LID [LMC] | p-keys PORT P_KEY... | withhold-speeds on|off
 *             firmware NODE VERSION|none [PSID] | restart NODE [TIME]
 *   Routes    max-hops HOPS | looping-routes on|off
 *   Tables    routing updn|minhop | forward SWITCH PORT|LID N|none | stale SWITCH
 *   Counters  errors PORT COUNTER [+]NUMBER | clear PORT | fec PORT MODE | wide-errors on|off
 *   Adapters  hang [PORT] | remove [PORT] | no-qp0 [PORT] | restore [PORT] | fail-send N
 *   Managers  manager PORT|none | rival PORT | standby PORT | kill-manager [PORT] | freeze-manager [PORT]
 *             restart-manager | activation-time TIME
 *   Subnet    m-key KEY | sm-key KEY | prefix NUMBER | sm-sl SL | path-sl PORT SL | grh on|off
 *             m-key-per-port on|off
 *   The SA    sa-busy N | sa-redirect N|loop | sa-cut on|off | sa-silent on|off | service PORT ID NAME
 *   Traps     trap PORT N | trap-loss SHARE | report-taken on|off
 *   Model     seed N | loss SHARE | duplicate SHARE | jitter TIME | host-time TIME | hop-time TIME
 *             service-time TIME | queue N | transit N
 *   Time      advance TIME | clock real|virtual | after N|TIME CHANGE
 *
 * The manual's page on the simulator says what each does.
 */
int netdisc_sim_apply(struct netdisc_sim *sim, const char *changes, struct madfsm_error *error);

enum netdisc_sim_error_kind {
	NETDISC_SIM_ERROR_SYNTAX = 1,     /* too few or too many words, or a missing quote */
	NETDISC_SIM_ERROR_UNKNOWN_CHANGE, /* the word is not the name of a change */
	NETDISC_SIM_ERROR_UNKNOWN_NODE,   /* the word names no node */
	NETDISC_SIM_ERROR_AMBIGUOUS_NODE, /* the word names several nodes */
	NETDISC_SIM_ERROR_BAD_VALUE,      /* the word is not a valid port, number, rate or the like */
	NETDISC_SIM_ERROR_IMPOSSIBLE, /* the change is well formed, but the fabric does not allow it now */
};

/* Why a change was refused. The caller provides this struct, which may gain members in `reserved`. */
struct netdisc_sim_error {
	enum netdisc_sim_error_kind kind;
	char word[256]; /* the word at fault, safe to print, or "". For a node, it lacks any ":NUMBER" */
	struct madfsm_error cause; /* the message that netdisc_sim_apply() gives */
	uint64_t reserved[4];
};

/* Like netdisc_sim_apply(), for a program that acts on the kind of error. @error may be NULL. */
int netdisc_sim_apply_full(struct netdisc_sim *sim, const char *changes, struct netdisc_sim_error *error);

/* Serves another fabric from now on. Open ports, counters and faults stay with the GUIDs that it has too. */
void netdisc_sim_set_fabric(struct netdisc_sim *sim, const struct netdisc_fabric *fabric);

/*
 * Makes the simulated subnet manager use @tables, until a link or a LID changes and it reroutes. The manager
 * works out any entries that @tables lacks. The simulator takes a reference. With NULL, the manager routes by
 * itself again.
 */
void netdisc_sim_set_tables(struct netdisc_sim *sim, const struct netdisc_tables *tables);

/*
 * Returns the served fabric with the changes made to it. Dead nodes are in it, and each node has its original
 * GUID. A port with a loopback plug is up, and its link is unknown. The caller unreferences the fabric.
 */
struct netdisc_fabric *netdisc_sim_dup_fabric(struct netdisc_sim *sim);

/* A request, and what is about to come back. May gain members at its end. */
struct netdisc_sim_exchange {
	const void *request; /* MADFSM_MAD_SIZE bytes */
	uint64_t guid;       /* of the node that it reached, or 0 if none */
	uint8_t port;        /* by which it came in */
	void *reply; /* has room for @size bytes, and for MADFSM_MAD_SIZE; its headers are always filled in */
	size_t size; /* 0 for no answer: lower it to drop or shorten a reply, or raise it to invent one */
};

/* The exchange lasts until the filter returns. */
typedef void (*netdisc_sim_filter_fn)(struct netdisc_sim_exchange *exchange, void *data);

/* Shows @filter each request to the fabric, as it is sent. It must not call an engine. NULL removes it. */
void netdisc_sim_set_filter(struct netdisc_sim *sim, netdisc_sim_filter_fn filter, void *data);

enum netdisc_sim_counter {
	NETDISC_SIM_MADS, /* all that were sent */
	NETDISC_SIM_SMPS,
	NETDISC_SIM_SA_MADS,
	NETDISC_SIM_PERF_MADS,
	NETDISC_SIM_SETS,     /* all are refused, except those of InformInfo at the SA */
	NETDISC_SIM_OVERRUNS, /* SMPs dropped for lack of room */
	NETDISC_SIM_TIMEOUTS,
	NETDISC_SIM_PEAK_SMPS, /* the most that were in the fabric at once */
	NETDISC_SIM_TIME_US,   /* since the simulator was made */
};

/* 0 for a number that is no counter. */
uint64_t netdisc_sim_get_counter(const struct netdisc_sim *sim, enum netdisc_sim_counter counter);

MADFSM_END_DECLS
