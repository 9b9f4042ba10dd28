/* SPDX-License-Identifier: BSD-2-Clause */
/* Fetches the SA's tables one at a time, so that only one of them is ever in memory. */
#include "sa-scan.h"

#include "assembly.h"
#include "table-timeout.h"

#include <madfsm/group.h>
#include <madfsm/layout.h>

#include <errno.h>
#include <glib.h>

static const struct table {
	const char *name;
	const char *lid_field; /* selects the records of one LID; NULL if there is no such fallback */
	uint16_t attribute;
	size_t record_size;
	void (*passes[2])(struct assembly *assembly, const void *record);
} tables[] = {
	{ "NodeRecord",
	  NULL,
	  MADFSM_ATTR_NODE_RECORD,
	  sizeof(struct madfsm_node_record),
	  { assembly_add_node } },
	{ "SwitchInfoRecord",
	  "LID",
	  MADFSM_ATTR_SWITCH_INFO_RECORD,
	  sizeof(struct madfsm_switch_info_record),
	  { assembly_add_switch } },
	{ "PortInfoRecord",
	  NULL,
	  MADFSM_ATTR_PORT_INFO_RECORD,
	  sizeof(struct madfsm_port_info_record),
	  { assembly_add_end_port, assembly_add_switch_port } },
	{ "LinkRecord",
	  "FromLID",
	  MADFSM_ATTR_LINK_RECORD,
	  sizeof(struct madfsm_link_record),
	  { assembly_add_link } },
};

struct sa_scan {
	struct madfsm_engine *engine;
	unsigned request_flags;
	netdisc_scan_fn callback;
	void *data;
	struct madfsm_group *group;
	const struct table *table; /* the one being fetched */
	GArray *lids;
	unsigned piece; /* 0 while the whole table is asked for, or N for the records of the Nth LID */
	struct assembly *assembly;
};

/*
 * Assembles the fabric, unless the scan has failed with @error, in which case it returns 0. A local port
 * without a link is an error of its own even if the SA has answered, because a manager on this host still
 * would.
 */
static int conclude(const struct sa_scan *scan, int error, struct netdisc_fabric **ret,
		    struct madfsm_error *cause)
{
	struct madfsm_local_port local;
	const int r = madfsm_engine_get_port(scan->engine, &local);

	if (r == 0 && local.state == MADFSM_PORT_STATE_DOWN)
		return madfsm_error_set(cause, -ENOLINK,
					"the local port has no link; check this host's cable");
	if (error)
		return 0;
	if (r < 0)
		return madfsm_error_set(cause, r, "cannot read the local port: %s", g_strerror(-r));
	return assembly_finish(scan->assembly, &local, ret, cause);
}

static void on_done(int error, const struct madfsm_error *cause, void *data)
{
	struct sa_scan *scan = data;
	struct netdisc_fabric *fabric = NULL;
	struct madfsm_error own_cause;
	const int r =
		error == -ECANCELED || error == -ESHUTDOWN ? 0 : conclude(scan, error, &fabric, &own_cause);

	if (r < 0) {
		error = r;
		cause = &own_cause;
	}
	/* The assembly is large, so it is freed before the caller goes on to use the fabric. */
	assembly_free(scan->assembly);
	g_array_unref(scan->lids);
	scan->callback(error, fabric, cause, scan->data);
	netdisc_fabric_unref(fabric);
	g_free(scan);
}

static void on_table(const struct madfsm_reply *reply, void *data);

static void fetch_table(struct sa_scan *scan)
{
	struct madfsm_port_info_record_query true_speeds = { 0 };
	uint8_t selection[MADFSM_SA_MAD_DATA_SIZE] = { 0 };
	struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.method = MADFSM_METHOD_GET_TABLE,
		.attribute = scan->table->attribute,
		.flags = scan->request_flags,
		.timeout_ms = sa_get_table_timeout_ms(scan->engine),
	};

	if (request.attribute == MADFSM_ATTR_PORT_INFO_RECORD) {
		madfsm_port_info_record_query_set_options(&true_speeds,
							  MADFSM_PORT_INFO_OPTION_EXTENDED_SPEEDS);
		request.data = &true_speeds.record;
		request.size = sizeof true_speeds.record;
		request.component_mask = true_speeds.mask;
	} else if (scan->piece) {
		const struct madfsm_field *field = madfsm_layout_find_field(
			madfsm_layout_find(scan->table->name), scan->table->lid_field);

		madfsm_field_set_number(field, selection, 0,
					g_array_index(scan->lids, uint16_t, scan->piece - 1));
		request.data = selection;
		request.size = scan->table->record_size;
		request.component_mask = madfsm_field_get_mask(field, 0);
	}
	madfsm_group_post(scan->group, &request, on_table, scan);
}

static void fail_table(struct sa_scan *scan, const struct madfsm_reply *reply, int error)
{
	struct madfsm_error cause;

	if (madfsm_reply_check(reply, &cause) < 0)
		madfsm_group_fail(scan->group, error, "cannot read the SA's %s table: %s", scan->table->name,
				  cause.message);
	else
		madfsm_group_fail(
			scan->group, error,
			"the SA's %s table was cut short, as happens without RMPP; scan by directed routes",
			scan->table->name);
}

static void on_table(const struct madfsm_reply *reply, void *data)
{
	struct sa_scan *scan = data;
	const struct table *table = scan->table;
	int count = madfsm_reply_count_records(reply, table->record_size);

	/* If a table was cut short, the records of each LID may still arrive whole. */
	if (count == -EBADMSG && table->lid_field && !scan->piece && scan->lids->len) {
		scan->piece = 1;
		fetch_table(scan);
		return;
	}
	if (count < 0) {
		fail_table(scan, reply, count);
		return;
	}
	for (size_t pass = 0; pass < G_N_ELEMENTS(table->passes) && table->passes[pass]; pass++)
		for (int i = 0; i < count; i++)
			table->passes[pass](scan->assembly, madfsm_reply_get_record(reply, i));
	for (int i = 0; i < count && table->attribute == MADFSM_ATTR_NODE_RECORD; i++)
		g_array_append_vals(
			scan->lids,
			&(uint16_t){ madfsm_node_record_get_lid(madfsm_reply_get_record(reply, i)) }, 1);

	scan->piece = scan->piece && scan->piece < scan->lids->len ? scan->piece + 1 : 0;
	if (scan->piece || ++scan->table < tables + G_N_ELEMENTS(tables))
		fetch_table(scan);
}

/* The SA is blamed for its silence only if the local port could have reached it. */
static void fail_unanswered(struct sa_scan *scan, const struct madfsm_reply *reply)
{
	struct madfsm_local_port local = { 0 };
	struct madfsm_error cause;
	const int r = madfsm_reply_check(reply, &cause);

	madfsm_engine_get_port(scan->engine, &local);
	if (r == -ETIMEDOUT && local.state == MADFSM_PORT_STATE_ACTIVE &&
	    local.kind != MADFSM_LOCAL_PORT_OMNI_PATH)
		madfsm_group_fail(
			scan->group, r,
			"the SA gave no answer in time; the subnet manager may be down, on standby or busy, or the SM_Key may be wrong");
	else
		madfsm_group_fail(scan->group, r, "%s", cause.message);
}

/*
 * ClassPortInfo is asked first, with the usual timeout, so that a missing manager is noticed much sooner than
 * by a table's long one. Any answer will do, even a refusal.
 */
static void on_class_port_info(const struct madfsm_reply *reply, void *data)
{
	struct sa_scan *scan = data;

	if (madfsm_reply_get_error(reply) < 0)
		fail_unanswered(scan, reply);
	else
		fetch_table(scan);
}

int sa_scan_start(struct madfsm_engine *engine, unsigned request_flags, netdisc_scan_fn callback, void *data,
		  struct sa_scan **ret)
{
	const struct madfsm_request request = {
		.mgmt_class = MADFSM_CLASS_SA,
		.attribute = MADFSM_ATTR_CLASS_PORT_INFO,
		.flags = request_flags,
	};
	struct sa_scan *scan = g_new(struct sa_scan, 1);

	*scan = (struct sa_scan){ engine, request_flags, callback, data, .table = tables };

	int r = madfsm_group_start(engine, on_done, scan, &scan->group)
			?: madfsm_group_post(scan->group, &request, on_class_port_info, scan);
	if (r < 0) {
		madfsm_group_discard(scan->group);
		g_free(scan);
		return r;
	}
	scan->assembly = assembly_new();
	scan->lids = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	if (ret)
		*ret = scan;
	return 0;
}

void sa_scan_cancel(struct sa_scan *scan)
{
	madfsm_group_cancel(scan->group);
}
