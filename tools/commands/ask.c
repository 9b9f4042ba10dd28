/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocking questions to a node or to the SA. */
#include "ask.h"

#include <madfsm/path.h>
#include <madfsm/umad.h>

#include <errno.h>

const struct madfsm_request sa_ping = { .mgmt_class = MADFSM_CLASS_SA,
					.attribute = MADFSM_ATTR_CLASS_PORT_INFO };

struct madfsm_engine *open_gsi(struct cli *cli, struct madfsm_local_port *ret_port)
{
	struct madfsm_engine *engine = cli_open(cli, MADFSM_UMAD_NO_SMP);
	struct madfsm_error error;

	if (!engine || cli_read_port(engine, ret_port, &error) == 0)
		return engine;
	cli_warn("%s", error.message);
	return NULL;
}

static void keep_reply(const struct madfsm_reply *reply, void *ret)
{
	if (madfsm_reply_copy(reply, ret) < 0)
		g_error("out of memory");
}

/* madfsm_engine_call() would not do, because only the reply has the words for a send that failed. */
int ask_and_wait(struct madfsm_engine *engine, const struct madfsm_request *request, Reply **ret,
		 struct madfsm_error *error)
{
	g_autoptr(Reply) reply = NULL;
	const int r = madfsm_engine_post(engine, request, keep_reply, (void *)&reply, NULL);

	if (r < 0)
		return madfsm_engine_get_failure(engine, error)
			       ?: madfsm_error_set(error, r, "the request cannot be sent: %s",
						   g_strerror(-r));
	while (!reply)
		madfsm_engine_wait(engine, -1);
	if (madfsm_reply_get_error(reply) < 0)
		return madfsm_reply_check(reply, error);
	*ret = g_steal_pointer(&reply);
	return 0;
}

int read_attribute(const struct madfsm_reply *reply, union attribute *ret, struct madfsm_error *error)
{
	size_t size;
	const void *data = madfsm_reply_get_data(reply, &size);
	const int r = madfsm_reply_check(reply, error);

	if (r < 0)
		return r;
	*ret = (union attribute){ 0 };
	memcpy(ret, data, MIN(size, sizeof *ret));
	return 0;
}

int ask_attribute(struct madfsm_engine *engine, const struct madfsm_request *request, union attribute *ret,
		  struct madfsm_error *error)
{
	g_autoptr(Reply) reply = NULL;

	return ask_and_wait(engine, request, &reply, error) ?: read_attribute(reply, ret, error);
}

bool find_address_of_lid(struct madfsm_engine *engine, uint16_t lid, uint64_t port_guid,
			 struct madfsm_address *ret)
{
	const struct madfsm_endpoint destination = { .lid = lid };
	struct madfsm_path_request request = { &destination, 1 };
	g_autofree struct madfsm_path_record *paths = NULL;

	*ret = (struct madfsm_address){ .lid = lid, .port_guid = port_guid };
	madfsm_path_record_query_set_numb_path(&request.match, 1);
	if (madfsm_path_query_run(engine, &request, &paths, NULL) <= 0)
		return false;

	const struct madfsm_gid gid = madfsm_path_record_get_dgid(paths);
	ret->sl = madfsm_path_record_get_sl(paths);
	ret->port_guid = port_guid ?: madfsm_gid_get_guid(&gid);
	return true;
}

int sa_fetch(struct madfsm_engine *engine, struct madfsm_request request, struct records *records,
	     struct madfsm_error *error)
{
	g_autoptr(Reply) reply = NULL;

	request.mgmt_class = MADFSM_CLASS_SA;

	int r = ask_and_wait(engine, &request, &reply, error);
	if (r < 0)
		return r;

	int count = madfsm_reply_count_records(reply, madfsm_layout_get_size(records->layout));
	if (madfsm_reply_get_status(reply) == MADFSM_SA_STATUS_INVALID_GID)
		count = 0;
	if (count < 0 && madfsm_reply_check(reply, error) == 0)
		madfsm_error_set(
			error, count,
			"the SA's %s table was cut short, as happens without RMPP; ask for fewer records",
			madfsm_layout_get_name(records->layout));
	for (int i = 0; i < count; i++)
		records_add(records, madfsm_reply_get_record(reply, i), 0);
	return MIN(count, 0);
}

/* Whether a silence is explained by the local port, in which case the engine's message says so. */
static bool is_port_unready(struct cli *cli)
{
	struct madfsm_local_port port;

	return open_gsi(cli, &port) &&
	       (port.state != MADFSM_PORT_STATE_ACTIVE || port.kind == MADFSM_LOCAL_PORT_OMNI_PATH);
}

enum cli_status sa_fail(struct cli *cli, int result, const struct madfsm_error *error)
{
	if (result == -EHOSTUNREACH)
		return cli_fail(
			"no subnet manager has configured this port; start one, such as opensm, or see "
			"'netdisc check'");
	if (result == -ETIMEDOUT && !is_port_unready(cli))
		return cli_report_failure(
			cli, result,
			"the subnet manager did not answer; it may be down, on standby or too busy for this "
			"--timeout, or --sm-key may be wrong");
	return cli_fail("%s", error->message);
}
