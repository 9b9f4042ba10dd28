/* SPDX-License-Identifier: BSD-2-Clause */
/* Blocking questions to a node or to the SA. */
#include "ask.h"

#include <madfsm/umad.h>

#include <errno.h>

struct madfsm_engine *open_gsi(struct cli *cli, struct madfsm_local_port *ret_port)
{
	struct madfsm_engine *engine = cli_open(cli, MADFSM_UMAD_NO_SMP);
	const int r = engine ? madfsm_engine_get_port(engine, ret_port) : 0;

	if (r < 0)
		cli_warn("cannot read the local port: %s", g_strerror(-r));
	return r < 0 ? NULL : engine;
}

/* Puts an error of posting or of a reply into words, and returns it. */
static int explain(const struct madfsm_engine *engine, int r, struct madfsm_error *error)
{
	if (madfsm_engine_get_failure(engine, error) == r)
		return r;
	if (r == -ETIMEDOUT)
		return madfsm_error_set(error, r, "no answer");
	if (r == -EBADMSG)
		return madfsm_error_set(error, r, "the answer was cut short, or did not fit the question");
	if (r == -ELOOP)
		return madfsm_error_set(error, r, "the request was redirected too often");
	return madfsm_error_set(error, r, "the request failed: %s", g_strerror(-r));
}

int read_attribute(const struct madfsm_engine *engine, const struct madfsm_reply *reply, union attribute *ret,
		   struct madfsm_error *error)
{
	size_t size;
	const void *data = madfsm_reply_get_data(reply, &size);
	int r = madfsm_reply_get_error(reply);

	r = r < 0 ? explain(engine, r, error) : madfsm_reply_check(reply, error);
	if (r < 0)
		return r;
	*ret = (union attribute){ 0 };
	memcpy(ret, data, MIN(size, sizeof *ret));
	return 0;
}

int ask_attribute(struct madfsm_engine *engine, const struct madfsm_request *request, union attribute *ret,
		  struct madfsm_error *error)
{
	struct madfsm_reply *reply;
	int r = madfsm_engine_call(engine, request, &reply);

	if (r < 0)
		return explain(engine, r, error);
	r = read_attribute(engine, reply, ret, error);
	madfsm_reply_free(reply);
	return r;
}

int sa_fetch(struct madfsm_engine *engine, struct madfsm_request request, struct records *records,
	     struct madfsm_error *error)
{
	struct madfsm_reply *reply;

	request.mgmt_class = MADFSM_CLASS_SA;

	int r = madfsm_engine_call(engine, &request, &reply);
	if (r < 0)
		return explain(engine, r, error);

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
	madfsm_reply_free(reply);
	return MIN(count, 0);
}

enum cli_status sa_fail(int result, const struct madfsm_error *error)
{
	if (result == -EHOSTUNREACH)
		return cli_fail(
			"no subnet manager has configured this port; start one, such as opensm, or see "
			"'netdisc check'");
	if (result == -ETIMEDOUT)
		return cli_fail(
			"the subnet manager did not answer; it may be down, on standby or too busy for this "
			"--timeout, or --sm-key may be wrong");
	return cli_fail("%s", error->message);
}
