/* SPDX-License-Identifier: BSD-2-Clause */
/* libmadfsm's local ports through the real kernel, on the host that scenarios/ports-library.sh sets up. */
#include <madfsm/umad.h>

#include <errno.h>
#include <glib.h>
#include <stdlib.h>

#define QUERIES "/sys/module/ibpipe/parameters/queries"

static const struct madfsm_request local_node = { MADFSM_CLASS_SMP_DIRECTED,
						  .attribute = MADFSM_ATTR_NODE_INFO };
static const struct madfsm_request sa = { MADFSM_CLASS_SA, .attribute = MADFSM_ATTR_CLASS_PORT_INFO };

/* Runs a command of the shell, which must succeed. */
static void run(const char *command)
{
	g_autoptr(GError) error = NULL;
	const char *arguments[] = { "/bin/sh", "-c", command, NULL };
	int status;

	g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status,
		     &error);
	g_assert_no_error(error);
	if (status)
		g_error("`%s` failed", command);
}

static uint64_t count_queries(void)
{
	g_autofree char *text = NULL;

	g_assert_true(g_file_get_contents(QUERIES, &text, NULL, NULL));
	return g_ascii_strtoull(text, NULL, 10);
}

static struct madfsm_engine *open_port(const char *device, unsigned number, unsigned flags)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (madfsm_umad_open(device, number, flags, &engine, &error) < 0)
		g_error("%s", error.message);
	madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 0);
	return engine;
}

static struct madfsm_local_port get_port(struct madfsm_engine *engine)
{
	struct madfsm_local_port port;

	g_assert_cmpint(madfsm_engine_get_port(engine, &port), ==, 0);
	return port;
}

static int call(struct madfsm_engine *engine, const struct madfsm_request *request)
{
	struct madfsm_reply *reply = NULL;
	int r = madfsm_engine_call(engine, request, &reply) ?: madfsm_reply_check(reply, NULL);

	madfsm_reply_free(reply);
	return r;
}

static uint64_t ask_neighbour_guid(struct madfsm_engine *engine)
{
	const struct madfsm_route route = { 1, { 0, get_port(engine).number } };
	struct madfsm_request request = local_node;
	struct madfsm_reply *reply;

	request.route = &route;
	g_assert_cmpint(madfsm_engine_call(engine, &request, &reply), ==, 0);

	uint64_t guid = madfsm_node_info_get_node_guid(madfsm_reply_get_data(reply, NULL));
	madfsm_reply_free(reply);
	return guid;
}

static void test_report(void)
{
	static const char *const kinds[] = { "ib", "vf", "xdr", "ethernet", "opa" };
	g_autofree struct madfsm_umad_inspection *reports = NULL;
	g_autoptr(GString) text = g_string_new(NULL);
	int count = madfsm_umad_inspect(NULL, 0, 0, &reports, NULL);

	for (int i = 0; i < count; i++) {
		const struct madfsm_umad_inspection *report = &reports[i];

		g_string_append_printf(
			text, "%s/%u %s%s%s%s%s%s%s\n", report->port.device, report->port.number,
			kinds[report->port.kind], *report->smi_device ? " by " : "", report->smi_device,
			report->qp0_result ? "" : " qp0", report->qp1_result ? "" : " qp1",
			report->port.grh_required ? " grh" : "", report->is_default ? " default" : "");
	}
	g_assert_cmpstr(text->str, ==,
			"bare/1 xdr qp1\n"
			"ibp59s0f0v0/1 vf qp1 grh\n"
			"mlx4_0/2 ib qp0 qp1 default\n"
			"xdr0/1 xdr by a_smi qp0 qp1\n"
			"xdr0/2 xdr by a_smi qp0 qp1\n"
			"xdr0/3 xdr by a_smi qp0 qp1\n"
			"mlx4_0/1 ib qp0 qp1\n"
			"rxe0/1 ethernet qp1 grh\n"
			"aopa/1 opa qp0 qp1\n");
}

static void test_planes(void)
{
	uint64_t neighbours[3];

	for (unsigned plane = 1; plane <= G_N_ELEMENTS(neighbours); plane++) {
		struct madfsm_engine *engine = open_port(plane % 2 ? "xdr0" : "a_smi", plane, 0);

		g_assert_cmpuint(get_port(engine).plane, ==, plane);
		g_assert_cmpuint(get_port(engine).n_planes, ==, G_N_ELEMENTS(neighbours));
		neighbours[plane - 1] = ask_neighbour_guid(engine);
		for (unsigned i = 0; i < plane - 1; i++)
			g_assert_cmphex(neighbours[i], !=, neighbours[plane - 1]);
		g_assert_cmpint(call(engine, &sa), ==, 0);
		madfsm_engine_free(engine);
	}
}

static void test_reopen(void)
{
	struct madfsm_engine *engine = open_port("xdr0", 2, 0);
	uint64_t neighbour = ask_neighbour_guid(engine);
	struct madfsm_error error;

	run("adapter remove xdr0");
	g_assert_cmpint(call(engine, &local_node), ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -ENODEV);
	g_assert_true(g_str_has_prefix(error.message, "xdr0 port 2 has gone away"));

	run("adapter insert xdr0 xdr7 && rdma dev set bare name xdr0");
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	g_assert_cmpstr(get_port(engine).device, ==, "xdr7");
	g_assert_cmphex(ask_neighbour_guid(engine), ==, neighbour);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	madfsm_engine_free(engine);
	run("rdma dev set xdr0 name bare && rdma dev set xdr7 name xdr0");
}

static void test_plane_loses_link(void)
{
	const struct madfsm_route route = { 1, { 0, 3 } };
	struct madfsm_engine *engine = open_port("xdr0", 3, 0);
	uint64_t neighbour = ask_neighbour_guid(engine);
	struct madfsm_request request = local_node;

	request.route = &route;
	run("adapter unplug xdr0:3");
	g_assert_cmpint(call(engine, &request), ==, -ENOLINK);
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, -ENOLINK);
	run("adapter plug xdr0:3");
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	g_assert_cmphex(ask_neighbour_guid(engine), ==, neighbour);
	madfsm_engine_free(engine);
}

static void test_grh(void)
{
	struct madfsm_engine *engine = open_port("ibp59s0f0v0", 0, MADFSM_UMAD_NO_SMP);
	struct madfsm_request request = { MADFSM_CLASS_PERF, .attribute = MADFSM_ATTR_CLASS_PORT_INFO,
					  .to.lid = get_port(engine).sm_lid };
	struct madfsm_node_record_query query = { 0 };
	struct madfsm_reply *reply;

	g_assert_true(get_port(engine).grh_required);
	g_assert_cmpint(call(engine, &request), ==, -EINVAL);

	madfsm_node_record_query_set_lid(&query, request.to.lid);
	g_assert_cmpint(madfsm_engine_call(engine,
					   &(struct madfsm_request){
						   MADFSM_CLASS_SA, .attribute = MADFSM_ATTR_NODE_RECORD,
						   .data = &query.record, .size = sizeof query.record,
						   .component_mask = query.mask },
					   &reply),
			==, 0);
	request.to.port_guid = madfsm_node_info_get_port_guid(
		madfsm_node_record_get_node_info(madfsm_reply_get_data(reply, NULL)));
	madfsm_reply_free(reply);
	g_assert_cmpint(call(engine, &request), ==, 0);
	madfsm_engine_free(engine);
}

static void test_other_refusal(void)
{
	const struct madfsm_route route = { 1, { 0, 1 } };
	struct madfsm_engine *engine = open_port("mlx4_0", 2, 0);
	struct madfsm_request request = local_node;

	request.route = &route;
	g_assert_cmpint(call(engine, &request), ==, -EINVAL);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	g_assert_false(get_port(engine).grh_required);
	run("tail -n 1 mlx4_0.sent | grep -q 'class=0x03 .* grh=none'");
	madfsm_engine_free(engine);
}

static void test_p_keys(void)
{
	struct madfsm_engine *engine = open_port("mlx4_0", 2, 0);

	run("adapter p-keys mlx4_0:2 '0x8001 0x7fff'");
	g_assert_cmpint(call(engine, &sa), ==, 0);
	run("tail -n 1 mlx4_0.sent | grep -q p_key_index=1");

	/* The state, four addresses, both P_Keys, and the empty entry after them. */
	uint64_t before = count_queries();
	get_port(engine);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	g_assert_cmpuint(count_queries() - before, ==, 8);

	run("adapter p-keys mlx4_0:2 0xffff");
	get_port(engine);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	run("tail -n 1 mlx4_0.sent | grep -q p_key_index=0");
	madfsm_engine_free(engine);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ports/each-kind-is-told-apart", test_report);
	g_test_add_func("/ports/each-plane-leads-to-its-own-switch", test_planes);
	g_test_add_func("/ports/a-reopen-finds-the-plane-under-a-new-name", test_reopen);
	g_test_add_func("/ports/a-plane-that-lost-its-link-is-not-exchanged", test_plane_loses_link);
	g_test_add_func("/ports/a-gmp-gets-the-far-ports-gid", test_grh);
	g_test_add_func("/ports/another-refusal-brings-no-grh", test_other_refusal);
	g_test_add_func("/ports/p-keys-are-followed-cheaply", test_p_keys);
	return g_test_run();
}
