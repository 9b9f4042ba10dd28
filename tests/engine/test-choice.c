/* SPDX-License-Identifier: BSD-2-Clause */
/* Which port is opened, listed and reported as the default, and the words for why none can be. */
#include "allocator.h"
#include "host.h"

#define ETHERNET .kind = MADFSM_LOCAL_PORT_ETHERNET, .no_qp0 = true, .grh_required = true
#define OMNI_PATH .kind = MADFSM_LOCAL_PORT_OMNI_PATH
#define DOWN .state = MADFSM_PORT_STATE_DOWN

/* A virtual function in a VM, where sysfs shows no physical function. */
#define PASSED_THROUGH .sm_disabled = true, .grh_required = true, .no_qp0 = true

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
	{ "by-name", { { { "mlx5_10" }, { "mlx5_2" } } }, "mlx5_2/1" },
	{ "as-asked", { { { "mlx4_0" }, { "mlx4_1", 1 }, { "mlx4_1", 2 } } }, "mlx4_1/2", 0, "mlx4_1", 2 },
	{ "switch", { { { "sx0", DOWN, .is_switch = true } } }, "sx0/0" },
	{ "past-no-qp0", { { { "mlx5_0", .no_qp0 = true }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "past-no-permission", { { { "mlx5_0", .open_errno = EACCES }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "past-unreadable", { { { "mlx5_0", .unreadable = true }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "past-omni-path",
	  { { { "hfi1_0", OMNI_PATH }, { "mlx5_0", .state = MADFSM_PORT_STATE_INIT } } },
	  "mlx5_0/1" },
	{ "past-a-virtual-function", { { { "mlx5_0", PASSED_THROUGH }, { "mlx5_1" } } }, "mlx5_1/1" },
	{ "one-with-an-m-key",
	  { { { "mlx5_0", .sm_disabled = true, .m_key = 0x1234 }, { "mlx5_1" } } },
	  "mlx5_0/1" },
	{ "omni-path-by-name", { { { "hfi1_0", OMNI_PATH }, { "mlx5_0" } } }, "hfi1_0/1", 0, "hfi1_0" },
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
	{ "omni-path-only",
	  { { { "hfi1_0", OMNI_PATH } } },
	  "hfi1_0 port 1 is an Omni-Path port, not an InfiniBand one, and this host has no other kind",
	  -ENODEV,
	  .flags = MADFSM_UMAD_ALLOW_DOWN | MADFSM_UMAD_ALLOW_ETHERNET },
	{ "omni-path-and-ethernet",
	  { { { "hfi1_0", OMNI_PATH }, { "mlx5_0", ETHERNET } } },
	  "mlx5_0 port 1 is an Ethernet (RoCE) port, not an InfiniBand one, and this host has only Omni-Path besides",
	  -ENODEV },
	{ "no-smi-device",
	  { { XDR_PORT("mlx5_0", 0xa) } },
	  "mlx5_0 port 1 has no QP0, as on an XDR adapter whose SMI device has not been created: as root, run `rdma dev add smi-mlx5_0 type SMI parent mlx5_0`; the SA can be asked without it",
	  -EPROTONOSUPPORT },
	{ "no-qp0-and-not-xdr",
	  { { { "mlx5_0", .no_qp0 = true, .sm_disabled = true } } },
	  "mlx5_0 port 1 has no QP0, so it cannot send SMPs; the SA can still be asked. It may be a virtual function, or an XDR adapter that lacks its SMI device, though its rate is not XDR",
	  -EPROTONOSUPPORT },
	{ "virtual-function",
	  { { { "ibp1s0v0", PASSED_THROUGH } } },
	  "ibp1s0v0 port 1 has no QP0, as on a virtual function, so it cannot send SMPs; the SA can still be asked",
	  -EPROTONOSUPPORT },
	{ "no-qp1",
	  { { XDR_PLANE("smi0", 1, 0xa) } },
	  "smi0 port 1 has no QP1, as on an SMI device whose parent is not visible here, so it can send only SMPs; in a container, pass in both devices",
	  -EPROTONOSUPPORT,
	  .flags = MADFSM_UMAD_NO_SMP },
	{ "name-too-long",
	  { { { "a_name_of_20_letters", .open_errno = EINVAL } } },
	  "libibumad cannot open a_name_of_20_letters, because its name is longer than 19 characters: rename it with `rdma dev set a_name_of_20_letters name NEW`",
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
	  "no permission to open mlx5_0 port 1: run as root, or get access to /dev/infiniband/umad0",
	  -EACCES },
	{ "no-module",
	  { { { "mlx5_0" } }, .no_module = true },
	  "mlx5_0 port 1 has no umad device: is the module ib_umad loaded?",
	  -ENODEV },
	{ "no-device-file",
	  { { { "mlx5_0", .open_errno = ENOENT } } },
	  "cannot open mlx5_0 port 1, because /dev/infiniband/umad0 is missing or stale: in a container, pass that device in",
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
	  "cannot read the state of mlx5_0 port 1 in /sys/class/infiniband: check its driver and the kernel's log",
	  -ENODEV,
	  "mlx5_0" },
};

/* Returns the port that madfsm_umad_inspect() calls the default, as "mlx5_0/1", or an empty string. */
static char *find_default(const struct choice *choice)
{
	g_autofree struct madfsm_umad_inspection *reports = NULL;
	GString *found = g_string_new(NULL);
	int count = madfsm_umad_inspect(choice->device, choice->port, choice->flags, &reports, NULL);

	for (int i = 0; i < count; i++) {
		g_assert_cmpstr(reports[i].reason, !=, "");
		if (reports[i].is_default)
			g_string_append_printf(found, "%s/%u", reports[i].port.device,
					       reports[i].port.number);
	}
	return g_string_free(found, false);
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
	host_close(engine);

	g_autofree char *by_report = find_default(choice);
	g_assert_cmpstr(by_report, ==, choice->error ? "" : choice->expected);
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

static void test_report(void)
{
	static const struct {
		const char *device;
		enum madfsm_local_port_kind kind;
		int qp0, qp1;
		bool grh_required;
		const char *reason;
	} expected[] = {
		{ "a", MADFSM_LOCAL_PORT_INFINIBAND, -EACCES, -EACCES, false,
		  "there is no permission to open it" },
		{ "b", MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION, -EPROTONOSUPPORT, 0, true, "it has no QP0" },
		{ "c", MADFSM_LOCAL_PORT_MULTI_PLANE, -EPROTONOSUPPORT, 0, false, "it has no QP0" },
		{ "d", MADFSM_LOCAL_PORT_MULTI_PLANE, 0, 0, false,
		  "it is the first active port by name that can be used" },
		{ "d", MADFSM_LOCAL_PORT_MULTI_PLANE, 0, 0, false, "d port 1 comes before it" },
		{ "init", MADFSM_LOCAL_PORT_INFINIBAND, 0, 0, false,
		  "d port 1 is active, and this one is not" },
		{ "down", MADFSM_LOCAL_PORT_INFINIBAND, 0, 0, false, "it has no link" },
		{ "rxe0", MADFSM_LOCAL_PORT_ETHERNET, -EPROTONOSUPPORT, 0, true,
		  "it is an Ethernet (RoCE) port" },
		{ "hfi1_0", MADFSM_LOCAL_PORT_OMNI_PATH, 0, 0, false,
		  "it is an Omni-Path port, which is used only when it is named" },
		{ "hung", MADFSM_LOCAL_PORT_INFINIBAND, -ENODEV, -ENODEV, false, "its state cannot be read" },
	};
	g_autofree struct madfsm_umad_inspection *reports = NULL;

	host = (struct host){ {
		{ "hung", .unreadable = true },
		{ "hfi1_0", OMNI_PATH },
		{ "rxe0", ETHERNET },
		{ "down", DOWN },
		{ "init", .state = MADFSM_PORT_STATE_INIT },
		XDR_PLANE("smi0", 1, 0xd),
		XDR_PLANE("smi0", 2, 0xd),
		XDR_PORT("d", 0xd),
		XDR_PORT("c", 0xc),
		{ "b", PASSED_THROUGH },
		{ "a", .open_errno = EACCES },
	} };
	g_assert_cmpint(madfsm_umad_inspect(NULL, 0, 0, &reports, NULL), ==, G_N_ELEMENTS(expected));
	for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
		const struct madfsm_umad_inspection *report = &reports[i];

		g_assert_cmpstr(report->port.device, ==, expected[i].device);
		g_assert_cmpint(report->port.kind, ==, expected[i].kind);
		g_assert_cmpint(report->qp0_result, ==, expected[i].qp0);
		g_assert_cmpint(report->qp1_result, ==, expected[i].qp1);
		g_assert_cmpint(report->port.grh_required, ==, expected[i].grh_required);
		g_assert_cmpstr(report->reason, ==, expected[i].reason);
		g_assert_cmpint(report->is_default, ==, i == 3);
		g_assert_cmpstr(report->smi_device, ==, report->port.plane ? "smi0" : "");
		g_assert_cmpint(!*report->qp0_error.message, ==, !report->qp0_result);
		g_assert_cmpint(!*report->qp1_error.message, ==, !report->qp1_result);
	}
	host_close(NULL);
}

static void list_and_inspect(void)
{
	g_autofree struct madfsm_umad_inspection *reports = NULL;
	g_autofree struct madfsm_local_port *ports = NULL;

	host = (struct host){ { { "mlx5_0" }, { "mlx5_1", PASSED_THROUGH } } };

	int r = madfsm_umad_list(NULL, 0, 0, &ports, NULL);
	if (r == 2)
		r = madfsm_umad_inspect(NULL, 0, 0, &reports, NULL);
	g_assert_true(r == 2 || (r == -ENOMEM && allocator_has_failed()));

	/* A report that ran out of memory halfway would call the virtual function something else. */
	if (r == 2)
		g_assert_cmpint(reports[1].port.kind, ==, MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION);
	host_close(NULL);
}

static void test_allocations(void)
{
	g_assert_cmpuint(allocator_fail_each(list_and_inspect), >=, 5);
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
	g_test_add_func("/umad/reports-every-port-with-its-reason", test_report);
	g_test_add_func("/umad/each-allocation-may-fail", test_allocations);
	return g_test_run();
}
