/* SPDX-License-Identifier: BSD-2-Clause */
/* What the local port adds to an address, a GRH or a P_Key's index, and the words for what it cannot send. */
#include "host.h"

static const struct madfsm_request smp = { MADFSM_CLASS_SMP_DIRECTED }, sa = { MADFSM_CLASS_SA };
static const struct madfsm_request counters = { MADFSM_CLASS_PERF, .to = { .lid = 9, .port_guid = 0x99 } };
static const ib_mad_addr_t *const sent = &host.ports[0].last_address;

static void assert_grh(struct madfsm_engine *engine, const struct madfsm_request *request, uint64_t guid)
{
	g_assert_cmpint(host_call(engine, request), ==, 0);
	g_assert_true(sent->grh_present);
	g_assert_cmphex(GUINT64_FROM_BE(sent->ib_gid.global.subnet_prefix), ==, HOST_PREFIX);
	g_assert_cmphex(GUINT64_FROM_BE(sent->ib_gid.global.interface_id), ==, guid);
}

static void assert_fails(struct madfsm_engine *engine, const struct madfsm_request *request, int error,
			 const char *message)
{
	g_assert_cmpint(host_call(engine, request), ==, error);
	g_assert_cmpstr(host_get_message(), ==, message);
}

static void test_virtual_function(void)
{
	host = (struct host){ { { "ibp59s0f0v0", .no_qp0 = true, .grh_required = true } } };

	struct madfsm_engine *engine = host_open(NULL, 0, MADFSM_UMAD_NO_SMP);
	g_assert_true(host_get_port(engine).grh_required);
	g_assert_cmpint(host_get_port(engine).kind, ==, MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION);
	assert_grh(engine, &sa, 0x0200000000000002);
	assert_grh(engine, &(struct madfsm_request){ MADFSM_CLASS_SA, .to.lid = 8 }, 0x0200000000000002);
	assert_grh(engine, &counters, 0x99);
	assert_grh(engine, &(struct madfsm_request){ MADFSM_CLASS_PERF, .to.lid = HOST_LID }, 0x1000);
	assert_fails(
		engine, &(struct madfsm_request){ MADFSM_CLASS_PERF, .to.lid = 9 }, -EINVAL,
		"the local port requires a GRH, as a virtual function does, so LID 9 is not enough: give the far port's GUID too");
	host_close(engine);
}

/* Nothing about this port hints at a GRH, so its first request, of any class, is refused and sent again. */
static void test_learned_late(void)
{
	const struct madfsm_request *const first[] = { &sa, &counters, &smp };
	const uint64_t guids[] = { 0x0200000000000002, 0x99, 0x1000 };

	for (size_t i = 0; i < G_N_ELEMENTS(first); i++) {
		host = (struct host){ { { "mlx5_0", .grh_required = true } } };

		struct madfsm_engine *engine = host_open(NULL, 0, 0);
		assert_grh(engine, first[i], guids[i]);
		g_assert_true(host_get_port(engine).grh_required);
		host_close(engine);
	}
}

static void test_learned_with_a_lid(void)
{
	g_autofree struct madfsm_umad_inspection *report = NULL;

	host = (struct host){ { { "ibp1s0v0", .no_qp0 = true, .grh_required = true, .no_lid = true } } };
	g_assert_cmpint(madfsm_umad_inspect(NULL, 0, 0, &report, NULL), ==, 1);

	struct madfsm_engine *engine = host_open(NULL, 0, MADFSM_UMAD_NO_SMP);
	g_assert_false(host_get_port(engine).grh_required);
	g_assert_cmpuint(host.ports[0].sends, ==, 0);

	host.ports[0].no_lid = false;
	g_assert_true(host_get_port(engine).grh_required);
	g_assert_cmpuint(GUINT16_FROM_BE(sent->lid), ==, HOST_LID);
	assert_grh(engine, &counters, 0x99);
	host_close(engine);
}

static void test_other_refusal(void)
{
	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	g_assert_cmpuint(host.ports[0].sends, ==, 0);

	/* With three, both probes are refused as well. */
	for (int refusals = 3; refusals > 0; refusals -= 2) {
		host.refusals = (unsigned)refusals;
		assert_fails(
			engine, &counters, -EINVAL,
			"the local port refused to send the request; check its class, version and address");
		g_assert_cmpint(host_call(engine, &counters), ==, 0);
		g_assert_false(sent->grh_present);
		g_assert_false(host_get_port(engine).grh_required);
	}
	host_close(engine);
}

static void test_first_hop(void)
{
	const struct madfsm_route route = { 2, { 0, 1, 5 } };

	host = (struct host){ { { "mlx4_0", 2 } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	assert_fails(engine, &(struct madfsm_request){ MADFSM_CLASS_SMP_DIRECTED, .route = &route }, -EINVAL,
		     "the route leaves by port 1, but the local port is 2: begin the route with 0,2");
	g_assert_false(host_get_port(engine).grh_required);
	host_close(engine);
}

static void test_half_a_port(void)
{
	host = (struct host){ { XDR_PLANE("smi0", 1, 0xa) } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	assert_fails(engine, &counters, -EPROTONOSUPPORT,
		     "the local port has no QP1, so it can send only SMPs; open the SMI device's parent");
	host.ports[0].refuses_smps = true;
	assert_fails(
		engine, &smp, -EINVAL,
		"the local port refused the SMP; check the M_Key if the subnet uses one, or ask the SA instead");
	host_close(engine);
}

static void test_m_key(void)
{
	const struct host_port ports[] = {
		{ "mlx5_0", .m_key = 0x1234, .sm_disabled = true },
		{ "mlx5_0", .m_key = 0x1234, .kind = MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION },
		{ "mlx5_0", .m_key = 0x1234, .sm_disabled = true, .grh_required = true },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
		g_autofree struct madfsm_umad_inspection *report = NULL;

		host = (struct host){ { ports[i] } };
		g_assert_cmpint(madfsm_umad_inspect(NULL, 0, 0, &report, NULL), ==, 1);
		g_assert_cmpint(report->qp0_result, ==, 0);

		struct madfsm_engine *engine = host_open(NULL, 0, 0);
		g_assert_cmpint(madfsm_engine_set_option(engine, MADFSM_OPTION_M_KEY, 0x1234), ==, 0);
		g_assert_cmpint(host_call(engine, &smp), ==, 0);
		g_assert_cmpuint(host.ports[0].m_key_violations, ==, 0);
		host_close(engine);
	}
}

static void test_firmware_without_qp0(void)
{
	host = (struct host){ { { "ibp1s0v0", .sm_disabled = true, .grh_required = true,
				  .refuses_smps = true } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	assert_fails(engine, &smp, -EPROTONOSUPPORT, "the local port has no QP0, so it cannot send SMPs");
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	host_close(engine);
}

static void remove_device(int error G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	host.removed = true;
}

static void test_refusal_before_removal(void)
{
	host = (struct host){ { { "mlx5_0", .refuses_smps = true } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	const struct madfsm_request patient = { MADFSM_CLASS_SMP_DIRECTED, .timeout_ms = 8000 };
	g_assert_cmpint(madfsm_engine_add_timer(engine, 50, remove_device, NULL, NULL), ==, 0);
	assert_fails(engine, &patient, -ENODEV, "the local device has gone away");
	host_close(engine);
}

static void assert_silence(struct host_port port, const char *message)
{
	struct madfsm_request request = counters;

	host = (struct host){ { port }, .silent = true };
	request.timeout_ms = 20;

	struct madfsm_engine *engine = host_open(port.device, 0, MADFSM_UMAD_ALLOW_DOWN);
	assert_fails(engine, &request, -ETIMEDOUT, message);
	host_close(engine);
}

static void test_silence(void)
{
	assert_silence((struct host_port){ "mlx5_0" }, "no answer in time");
	assert_silence((struct host_port){ "mlx5_0", .state = MADFSM_PORT_STATE_INIT },
		       "no answer, because the local port is not active; is a subnet manager running?");
	assert_silence((struct host_port){ "mlx5_0", .state = MADFSM_PORT_STATE_DOWN },
		       "no answer, because the local port has no link; check this host's cable");
	assert_silence((struct host_port){ "hfi1_0", .kind = MADFSM_LOCAL_PORT_OMNI_PATH },
		       "no answer, because the local port is an Omni-Path port, not an InfiniBand one");
}

static void test_p_keys(void)
{
	struct madfsm_request request = sa;

	host = (struct host){ { { "mlx5_0", .p_keys = { 0x8001, 0x7fff, 0xffff, 0 } } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	g_assert_cmpuint(sent->pkey_index, ==, 2);
	g_assert_cmpuint(GUINT16_FROM_BE(sent->lid), ==, HOST_MANAGER);
	g_assert_cmpuint(GUINT32_FROM_BE(sent->qpn), ==, 1);
	g_assert_cmphex(GUINT32_FROM_BE(sent->qkey), ==, 0x80010000);

	request.to.p_key = 0x8005;
	assert_fails(
		engine, &request, -EINVAL,
		"the local port refused to send with P_Key 0x8005; has the subnet manager put it in that partition?");
	host.ports[0].p_keys[2] = 0;
	host.ports[0].p_keys[100] = 0x0005;
	g_assert_cmpint(host_call(engine, &request), ==, 0);
	g_assert_cmpuint(sent->pkey_index, ==, 100);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	g_assert_cmpuint(sent->pkey_index, ==, 1);

	/* An empty entry of the table is no partition. */
	request.to.p_key = 0x8000;
	g_assert_cmpint(host_call(engine, &request), ==, -EINVAL);
	host_close(engine);
}

/* A limited member has to read the whole table once, to know that it is no full member. */
static void test_p_keys_are_read_once(void)
{
	host = (struct host){ { { "mlx5_0", .p_keys = { 0x8001, 0x7fff } } } };

	struct madfsm_engine *engine = host_open(NULL, 0, 0);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	host.queries = 0;
	host_get_port(engine);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	g_assert_cmpuint(host.queries, ==, 5 + 3);

	host.ports[0].p_keys[2] = 0xffff;
	host_get_port(engine);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	g_assert_cmpuint(sent->pkey_index, ==, 2);
	host_close(engine);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/grh/goes-to-the-far-ports-gid-in-every-class", test_virtual_function);
	g_test_add_func("/grh/is-learned-from-the-first-refusal", test_learned_late);
	g_test_add_func("/grh/is-learned-once-the-port-has-a-lid", test_learned_with_a_lid);
	g_test_add_func("/grh/is-not-learned-from-another-refusal", test_other_refusal);
	g_test_add_func("/words/for-a-wrong-first-hop", test_first_hop);
	g_test_add_func("/words/for-no-qp1-and-a-refused-smp", test_half_a_port);
	g_test_add_func("/m-key/no-smp-is-sent-without-it", test_m_key);
	g_test_add_func("/words/for-a-virtual-function-that-refuses-smps", test_firmware_without_qp0);
	g_test_add_func("/words/for-a-device-that-refuses-as-it-goes", test_refusal_before_removal);
	g_test_add_func("/words/for-silence-that-the-local-port-causes", test_silence);
	g_test_add_func("/p-keys/finds-the-index", test_p_keys);
	g_test_add_func("/p-keys/are-read-once-and-then-checked", test_p_keys_are_read_once);
	return g_test_run();
}
