/* SPDX-License-Identifier: BSD-2-Clause */
/* The umad transport on a mock libibumad. It is built once for each generation of that library. */
#include "allocator.h"
#include "host.h"

#include <fcntl.h>

#if defined(HAVE_UMAD_GET_SMI_GSI_PAIRS) || defined(HAVE_UMAD_OPEN_SMI_PORT)
enum { KNOWS_SMI = true };
#else
enum { KNOWS_SMI = false };
#endif

#define ETHERNET .link_layer = "Ethernet", .no_qp0 = true
#define DOWN .state = MADFSM_PORT_STATE_DOWN

static const struct madfsm_request smp = { MADFSM_CLASS_SMP_DIRECTED }, sa = { MADFSM_CLASS_SA };

static const struct choice {
	const char *name;
	struct host host;
	const char *expected; /* the port, or the message */
	int error;
	const char *device;
	unsigned port, flags;
} choices[] = {
	{ "ethernet-first", { { { "mlx5_0", ETHERNET }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "ethernet-first-on-one-adapter", { { { "mlx4_0", 1, ETHERNET }, { "mlx4_0", 2 } } }, "mlx4_0/2" },
	{ "down-first",
	  { { { "mlx5_0", DOWN }, { "mlx5_1", .state = MADFSM_PORT_STATE_INIT } } },
	  "mlx5_1/1" },
	{ "active-before-linked",
	  { { { "mlx5_0", .state = MADFSM_PORT_STATE_INIT }, { "mlx5_1" } } },
	  "mlx5_1/1" },
	{ "by-name", { { { "mlx5_10" }, { "mlx5_2", .link_layer = "IB" } } }, "mlx5_2/1" },
	{ "as-asked", { { { "mlx4_0" }, { "mlx4_1", 1 }, { "mlx4_1", 2 } } }, "mlx4_1/2", 0, "mlx4_1", 2 },
	{ "switch", { { { "sx0", DOWN, .is_switch = true } } }, "sx0/0" },
	{ "past-no-qp0", { { { "mlx5_0", .no_qp0 = true }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "past-no-permission", { { { "mlx5_0", .open_errno = EACCES }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "past-unreadable", { { { "mlx5_0", .unreadable = true }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "down-if-allowed", { { { "mlx5_0", DOWN } } }, "mlx5_0/1", .flags = MADFSM_UMAD_ALLOW_DOWN },
	{ "no-qp0-if-not-needed",
	  { { { "mlx5_0", .no_qp0 = true } } },
	  "mlx5_0/1",
	  .flags = MADFSM_UMAD_NO_SMP },
	{ "ethernet-if-allowed",
	  { { { "rxe0", ETHERNET } } },
	  "rxe0/1",
	  .flags = MADFSM_UMAD_NO_SMP | MADFSM_UMAD_ALLOW_ETHERNET },
	{ "no-adapter",
	  { .no_module = true },
	  "this host has no InfiniBand adapter, or its driver is not loaded",
	  -ENODEV },
	{ "ethernet-only",
	  { { { "mlx5_0", ETHERNET } } },
	  "mlx5_0 port 1 is an Ethernet (RoCE) port, not an InfiniBand one, and this host has no other kind",
	  -ENODEV },
	{ "ethernet-by-name",
	  { { { "mlx5_0", ETHERNET }, { "mlx5_1" } } },
	  "mlx5_0 port 1 is an Ethernet (RoCE) port, not an InfiniBand one",
	  -ENODEV,
	  "mlx5_0",
	  1 },
	{ "down",
	  { { { "mlx5_0", ETHERNET }, { "mlx5_1", DOWN } } },
	  "mlx5_1 port 1 has no link: check its cable and the switch port",
	  -ENOLINK },
	{ "disabled",
	  { { { "mlx5_0", DOWN, .phys_state = MADFSM_PHYS_STATE_DISABLED } } },
	  "mlx5_0 port 1 has no link: it is disabled",
	  -ENOLINK },
	{ "no-permission",
	  { { { "mlx5_0", .open_errno = EACCES }, { "mlx5_1", .no_qp0 = true } } },
	  "no permission to open mlx5_0 port 1: run as root, or get access to /dev/infiniband/umad*",
	  -EACCES },
	{ "no-module",
	  { { { "mlx5_0" } }, .no_module = true },
	  "mlx5_0 port 1 has no umad device: is the module ib_umad loaded?",
	  -ENODEV },
	{ "no-device-file",
	  { { { "mlx5_0", .open_errno = ENOENT } } },
	  "mlx5_0 port 1 has no umad device: is the module ib_umad loaded?",
	  -ENODEV },
	{ "too-many-files",
	  { { { "mlx5_0", .open_errno = EMFILE } } },
	  "cannot open mlx5_0 port 1: Too many open files",
	  -EMFILE },
	{ "no-qp0",
	  { { { "mlx5_0", .no_qp0 = true } } },
	  "mlx5_0 port 1 has no QP0, as on a virtual function, so it cannot send SMPs; the SA can still be asked",
	  -EPROTONOSUPPORT },
	{ "wrong-name",
	  { { { "mlx5_0" }, { "mlx5_1" } } },
	  "there is no adapter mlx5_9; this host has mlx5_0, mlx5_1",
	  -ENODEV,
	  "mlx5_9" },
	{ "wrong-name-with-a-port",
	  { { { "mlx5_0" } } },
	  "there is no adapter mlx5_9; this host has mlx5_0",
	  -ENODEV,
	  "mlx5_9",
	  1 },
	{ "wrong-port",
	  { { { "mlx5_0" } } },
	  "there is no port 2 on mlx5_0; this host has mlx5_0",
	  -ENODEV,
	  "mlx5_0",
	  2 },
	{ "unreadable",
	  { { { "mlx5_0", .unreadable = true } } },
	  "cannot read the ports of mlx5_0 in /sys/class/infiniband",
	  -ENODEV,
	  "mlx5_0" },
};

static void close_engine(struct madfsm_engine *engine)
{
	madfsm_engine_free(engine);
	g_assert_cmpuint(host.open_files, ==, 0);
}

static void test_choice(const void *data)
{
	const struct choice *choice = data;
	struct madfsm_engine *engine = NULL;
	struct madfsm_local_port port;
	struct madfsm_error error;

	host = choice->host;
	g_assert_cmpint(madfsm_umad_open(choice->device, choice->port, choice->flags, &engine, &error), ==,
			choice->error);
	if (engine) {
		g_assert_cmpint(madfsm_engine_get_port(engine, &port), ==, 0);
		g_snprintf(error.message, sizeof error.message, "%s/%u", port.device, port.number);
	}
	g_assert_cmpstr(error.message, ==, choice->expected);
	close_engine(engine);
}

static struct madfsm_engine *open_engine(const char *device, unsigned flags)
{
	struct madfsm_engine *engine;

	g_assert_cmpint(madfsm_umad_open(device, 0, flags, &engine, NULL), ==, 0);
	return engine;
}

static int call(struct madfsm_engine *engine, const struct madfsm_request *request)
{
	struct madfsm_reply *reply = NULL;
	int r = madfsm_engine_call(engine, request, &reply);

	madfsm_reply_free(reply);
	return r;
}

static void test_list(void)
{
	struct madfsm_local_port *ports;

	host = (struct host){
		{ { "a", .state = MADFSM_PORT_STATE_INIT }, { "b", DOWN }, { "c", ETHERNET }, { "d" } }
	};
	g_assert_cmpint(madfsm_umad_list(NULL, 0, MADFSM_UMAD_ALLOW_DOWN, &ports, NULL), ==, 2);
	g_assert_cmpstr(ports[0].device, ==, "d");
	g_assert_cmphex(ports[0].guid, ==, 0x1003);
	g_assert_cmphex(ports[0].subnet_prefix, ==, 0xfec0000000000001);
	g_assert_cmpstr(ports[1].device, ==, "a");
	free(ports);
}

static void test_close_on_exec(void)
{
	int fds[MADFSM_MAX_FDS];

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, MADFSM_UMAD_NO_SMP);
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 1);
	g_assert_cmpint(fcntl(fds[0], F_GETFD), ==, FD_CLOEXEC);
	g_assert_cmpint(call(engine, &smp), ==, -EPROTONOSUPPORT);
	g_assert_cmpuint(host.ports[0].sends, ==, 0);
	close_engine(engine);
}

static void test_p_keys(void)
{
	const ib_mad_addr_t *address = &host.ports[0].last_address;
	struct madfsm_request request = sa;

	host = (struct host){ { { "mlx5_0", .p_keys = { 0x8001, 0x7fff, 0xffff, 0 } } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	g_assert_cmpuint(address->pkey_index, ==, 2);
	g_assert_cmpuint(GUINT16_FROM_BE(address->lid), ==, HOST_MANAGER);
	g_assert_cmpuint(GUINT32_FROM_BE(address->qpn), ==, 1);
	g_assert_cmphex(GUINT32_FROM_BE(address->qkey), ==, 0x80010000);

	request.to.p_key = 0x8005;
	g_assert_cmpint(call(engine, &request), ==, -EINVAL);
	host.ports[0].p_keys[2] = 0;
	host.ports[0].p_keys[3] = 0x0005;
	g_assert_cmpint(call(engine, &request), ==, 0);
	g_assert_cmpuint(address->pkey_index, ==, 3);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	g_assert_cmpuint(address->pkey_index, ==, 1);

	/* An empty entry of the table is no partition. */
	request.to.p_key = 0x8000;
	g_assert_cmpint(call(engine, &request), ==, -EINVAL);
	close_engine(engine);
}

static void test_long_answers(void)
{
	static const size_t sizes[] = { 257, 256, 1 << 20, 256, 64000 };

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
		struct madfsm_reply *reply;
		size_t size;

		host.answer_size = sizes[i];
		g_assert_cmpint(madfsm_engine_call(engine, &sa, &reply), ==, 0);

		const uint8_t *bytes = madfsm_reply_get_mad(reply, &size);
		g_assert_cmpuint(size, ==, sizes[i]);
		for (size_t at = MADFSM_MAD_SIZE; at < size; at++)
			g_assert_cmpuint(bytes[at], ==, at % 256);
		madfsm_reply_free(reply);
	}
	close_engine(engine);
}

static void ignore_reply(const struct madfsm_reply *reply G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

/* The requests are cancelled, but the kernel goes on waiting for their answers. */
static void send_into_silence(struct madfsm_engine *engine, uint8_t mgmt_class, unsigned count)
{
	const struct madfsm_request patient = { mgmt_class, .timeout_ms = 600000 };

	host.silent = true;
	for (unsigned i = 0; i < count; i++) {
		unsigned before = host.ports[0].sends;
		madfsm_handle handle;

		g_assert_cmpint(madfsm_engine_post(engine, &patient, ignore_reply, NULL, &handle), ==, 0);
		while (host.ports[0].sends == before)
			g_assert_cmpint(madfsm_engine_wait(engine, -1), ==, 0);
		g_assert_cmpint(madfsm_engine_cancel(engine, handle), ==, 0);
	}
	host.silent = false;
}

static void test_agents(void)
{
	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	for (int i = 0; i < 1000; i++)
		g_assert_cmpint(call(engine, &smp), ==, 0);
	g_assert_cmpuint(host.registrations, ==, 1);

	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 9 * 128);
	g_assert_cmpuint(host.registrations, ==, 9);
	g_assert_cmpuint(host.brief_sends, ==, 0);
	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 200);
	g_assert_cmpuint(host.brief_sends, ==, 200);
	g_assert_cmpint(call(engine, &smp), ==, 0);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	g_assert_cmpuint(host.held_back, ==, 0);
	close_engine(engine);
}

static void test_sa_agents(void)
{
	const struct madfsm_request patient = { MADFSM_CLASS_SA, .timeout_ms = 600000 };

	host = (struct host){ { { "mlx5_0" } }, .silent = true };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	for (int i = 0; i < 64; i++)
		g_assert_cmpint(madfsm_engine_post(engine, &patient, ignore_reply, NULL, NULL), ==, 0);
	while (host.ports[0].sends < 64)
		g_assert_cmpint(madfsm_engine_wait(engine, -1), ==, 0);
	g_assert_cmpuint(host.held_back, ==, 0);
	close_engine(engine);
}

/* A full window, each request sent four times. */
static void test_sa_repeats(void)
{
	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	send_into_silence(engine, MADFSM_CLASS_SA, 4 * 64);
	g_assert_cmpuint(host.held_back, ==, 0);
	close_engine(engine);
}

static void test_spare_agents(void)
{
	struct madfsm_request other = { MADFSM_CLASS_VENDOR_OUI_FIRST, .to.lid = 1, .oui = 0x1405 };

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	for (int i = 0; i < 4; i++, other.mgmt_class++)
		g_assert_cmpint(call(engine, &other), ==, 0);
	g_assert_cmpint(call(engine, &smp), ==, 0);
	send_into_silence(engine, MADFSM_CLASS_SMP_DIRECTED, 12 * 128);
	send_into_silence(engine, MADFSM_CLASS_SA, 4 * 64);
	for (int i = 0; i < 4; i++, other.mgmt_class++)
		g_assert_cmpint(call(engine, &other), ==, 0);
	close_engine(engine);
}

static void ignore_request(const struct madfsm_packet *request G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void test_removal(void)
{
	const struct madfsm_service service = { MADFSM_CLASS_VENDOR_OUI_FIRST, 2, 0x1405, { 2 } };
	struct madfsm_error error;

	host = (struct host){ { { "mlx5_0" } } };

	struct madfsm_engine *engine = open_engine(NULL, 0);
	g_assert_cmpint(madfsm_engine_serve(engine, &service, ignore_request, NULL, NULL), ==, 0);
	g_assert_cmpint(madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 0), ==, 0);
	host.removed = true;
	g_assert_cmpint(call(engine, &smp), ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==, "cannot read the state of mlx5_0 port 1: No such device");
	g_assert_cmpuint(host.open_files, ==, 0);
	host.removed = false;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	g_assert_cmpuint(host.registrations, ==, 4);
	g_assert_cmpint(call(engine, &smp), ==, 0);
	close_engine(engine);
}

/* The devices for SMPs are in the other order, and one sorts first. */
static const struct host xdr_host = { {
	{ "a_smi", .guid = 0xb, .smi_only = true },
	{ "mlx5_0", .guid = 0xa, .no_qp0 = true },
	{ "mlx5_1", .guid = 0xb, .no_qp0 = true },
	{ "smi1", .guid = 0xa, .smi_only = true },
} };

static void test_separate_smi(void)
{
	struct madfsm_engine *engine;
	int fds[MADFSM_MAX_FDS];

	host = xdr_host;
	if (!KNOWS_SMI) {
		g_assert_cmpint(madfsm_umad_open("mlx5_0", 0, 0, &engine, NULL), ==, -EPROTONOSUPPORT);
		return;
	}
	engine = open_engine(NULL, 0);
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 2);
	g_assert_cmpint(fcntl(fds[1], F_GETFD), ==, FD_CLOEXEC);
	g_assert_cmpint(call(engine, &smp), ==, 0);
	g_assert_cmpint(call(engine, &sa), ==, 0);
	for (int i = 0; i < 4; i++)
		g_assert_cmpuint(host.ports[i].sends, ==, i % 2);
	close_engine(engine);
}

static void test_separate_smi_listed_once(void)
{
	struct madfsm_local_port *ports;

	host = xdr_host;
	g_assert_cmpint(madfsm_umad_list(NULL, 0, 0, &ports, NULL), ==, KNOWS_SMI ? 2 : 4);
	g_assert_cmpstr(ports[1].device, ==, KNOWS_SMI ? "mlx5_1" : "mlx5_0");
	free(ports);
}

static void test_separate_smi_forbidden(void)
{
	struct madfsm_engine *engine;

	host = xdr_host;
	host.ports[3].open_errno = EACCES;
	g_assert_cmpint(madfsm_umad_open("mlx5_0", 0, 0, &engine, NULL), ==,
			KNOWS_SMI ? -EACCES : -EPROTONOSUPPORT);
	close_engine(NULL);
}

static void open_and_ask(void)
{
	struct madfsm_engine *engine = NULL;

	host = (struct host){ { { "mlx5_0" } }, .answer_size = 1000 };

	int r = madfsm_umad_open(NULL, 0, 0, &engine, NULL);
	if (r < 0)
		g_assert_true(r == -ENOMEM && allocator_has_failed());
	else
		g_assert_cmpint(call(engine, &sa), ==, 0);
	close_engine(engine);
}

static void test_allocations(void)
{
	g_assert_cmpuint(allocator_fail_each(open_and_ask), >=, 7);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
		g_autofree char *path =
			g_strconcat(choices[i].error ? "/refuse/" : "/choose/", choices[i].name, NULL);

		g_test_add_data_func(path, &choices[i], test_choice);
	}
	g_test_add_func("/umad/lists-usable-ports-best-first", test_list);
	g_test_add_func("/umad/closes-on-exec-and-may-forgo-smps", test_close_on_exec);
	g_test_add_func("/umad/finds-the-index-of-a-p-key", test_p_keys);
	g_test_add_func("/umad/makes-room-for-long-answers", test_long_answers);
	g_test_add_func("/umad/spreads-unanswered-sends-over-agents", test_agents);
	g_test_add_func("/umad/spreads-a-full-window-to-the-sa", test_sa_agents);
	g_test_add_func("/umad/spreads-the-repeats-to-a-silent-sa", test_sa_repeats);
	g_test_add_func("/umad/keeps-agents-for-new-classes", test_spare_agents);
	g_test_add_func("/umad/reopens-after-removal-and-serves-again", test_removal);
	g_test_add_func("/umad/each-allocation-may-fail", test_allocations);
	g_test_add_func("/xdr/smps-go-by-the-ports-own-smi-device", test_separate_smi);
	g_test_add_func("/xdr/each-port-is-listed-once", test_separate_smi_listed_once);
	g_test_add_func("/xdr/no-permission-for-the-smi-device", test_separate_smi_forbidden);
	return g_test_run();
}
