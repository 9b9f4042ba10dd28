/* SPDX-License-Identifier: BSD-2-Clause */
/* The two halves of the managers' check: reading their states, and judging them. Private to libnetdisc. */
#pragma once

#include "../analysis/findings.h"

#include <madfsm/group.h>

enum { MANAGER_STATE_UNKNOWN = -1 };

struct manager_states {
	struct netdisc_fabric *fabric;
	bool is_via_sa;
	bool is_one_plane; /* of several, and a manager has configured the local port */
	/* Only a master's SA answers, so it is asked if a master could be out of sight. */
	enum { SA_NOT_ASKED, SA_ANSWERS, SA_IS_SILENT } sa;

	/* Of the reading that is under way. */
	struct madfsm_engine *engine;
	struct madfsm_group **group;
	madfsm_group_fn callback;
	void *data;

	GPtrArray *ports; /* that run a manager, by GUID and number */
	int states[];     /* for each of them, MADFSM_SM_STATE_* or MANAGER_STATE_UNKNOWN */
};

bool port_runs_manager(const struct netdisc_port *port);

/* The ports that run a manager, by GUID and number. The caller unreferences the list. */
GPtrArray *fabric_list_managers(const struct netdisc_fabric *fabric);

/* Holds references to @fabric and to @ports, its managers, whose states are not known yet. */
struct manager_states *manager_states_new(const struct netdisc_fabric *fabric, GPtrArray *ports,
					  bool is_via_sa);
void manager_states_free(struct manager_states *managers);

/*
 * Asks for the states. Until the callback, *@ret is kept set to the group that cancels the reading. Fails as
 * madfsm_group_start() does.
 */
int manager_states_read(struct madfsm_engine *engine, struct manager_states *managers,
			madfsm_group_fn callback, void *data, struct madfsm_group **ret);

/* Whether every manager in sight denies being master, but one may run in a part that was not seen. */
bool manager_states_may_hide_master(const struct manager_states *managers);

/* Whether it is certain that no manager is master. */
bool manager_states_lack_master(const struct manager_states *managers);

void manager_states_judge(const struct manager_states *managers, struct netdisc_findings *findings);
