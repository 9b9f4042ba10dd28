/* SPDX-License-Identifier: BSD-2-Clause */
/* XDR adapters, whose QP0 is on a separate device with a port for each plane; and opening a port again. */
#include "host.h"

#include <fcntl.h>

static const struct madfsm_request smp = { MADFSM_CLASS_SMP_DIRECTED }, sa = { MADFSM_CLASS_SA };

enum { A_SMI, MLX5_0, MLX5_1, PLANE_1, PLANE_2, PLANE_3 };

/* The SMI devices are in the other order than their adapters, and one sorts first. */
static const struct host xdr_host = { {
	[A_SMI] = XDR_PLANE("a_smi", 1, 0xb),
	[MLX5_0] = XDR_PORT("mlx5_0", 0xa),
	[MLX5_1] = XDR_PORT("mlx5_1", 0xb),
	[PLANE_1] = XDR_PLANE("smi1", 1, 0xa),
	[PLANE_2] = XDR_PLANE("smi1", 2, 0xa),
	[PLANE_3] = XDR_PLANE("smi1", 3, 0xa),
} };

static char *describe(struct madfsm_local_port port)
{
	return g_strdup_printf("%s/%u plane %u of %u", port.device, port.number, port.plane, port.n_planes);
}

static void assert_port(struct madfsm_engine *engine, const char *expected)
{
	g_autofree char *text = describe(host_get_port(engine));

	g_assert_cmpstr(text, ==, expected);
}

static void assert_opens(const char *device, unsigned port, unsigned flags, const char *expected)
{
	struct madfsm_engine *engine = host_open(device, port, flags);

	assert_port(engine, expected);
	host_close(engine);
}

static void assert_list(unsigned flags, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autofree struct madfsm_local_port *ports = NULL;
	int count = madfsm_umad_list(NULL, 0, flags, &ports, NULL);

	for (int i = 0; i < count; i++) {
		g_autofree char *one = describe(ports[i]);

		g_string_append_printf(text, "%s%s", i ? ", " : "", one);
		g_assert_cmpuint(ports[i].lid, ==, HOST_LID);
		assert_opens(ports[i].device, ports[i].number, flags, one);
	}
	g_assert_cmpstr(text->str, ==, expected);
}

static void test_both_devices(void)
{
	int fds[MADFSM_MAX_FDS];

	host = xdr_host;

	struct madfsm_engine *engine = host_open("mlx5_0", 2, 0);
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 2);
	g_assert_cmpint(fcntl(fds[1], F_GETFD), ==, FD_CLOEXEC);
	g_assert_cmpint(host_get_port(engine).kind, ==, MADFSM_LOCAL_PORT_MULTI_PLANE);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	for (int i = 0; i <= PLANE_3; i++)
		g_assert_cmpuint(host.ports[i].sends, ==, i == MLX5_0 || i == PLANE_2);
	host_close(engine);
}

static void test_list(void)
{
	host = xdr_host;
	assert_list(0, "mlx5_0/1 plane 1 of 3, mlx5_0/2 plane 2 of 3, mlx5_0/3 plane 3 of 3, "
		       "mlx5_1/1 plane 1 of 1");
	assert_list(MADFSM_UMAD_NO_SMP, "mlx5_0/1 plane 0 of 3, mlx5_1/1 plane 0 of 1");
}

static void test_names(void)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	host = xdr_host;
	assert_opens(NULL, 0, 0, "mlx5_0/1 plane 1 of 3");
	assert_opens("smi1", 3, 0, "mlx5_0/3 plane 3 of 3");
	assert_opens("a_smi", 0, 0, "mlx5_1/1 plane 1 of 1");
	assert_opens("smi1", 0, MADFSM_UMAD_NO_SMP, "mlx5_0/1 plane 0 of 3");
	assert_opens("mlx5_0", 3, MADFSM_UMAD_NO_SMP, "mlx5_0/1 plane 0 of 3");
	g_assert_cmpint(madfsm_umad_open("mlx5_0", 4, 0, &engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==,
			"there is no port 4 on mlx5_0; this host has a_smi, mlx5_0, mlx5_1, smi1");
}

static void test_two_ports(void)
{
	host = (struct host){ { XDR_PORT("mlx5_0", 0xa), XDR_PORT("mlx5_0", 0xb), XDR_PLANE("smi0", 1, 0xa),
				XDR_PLANE("smi0", 2, 0xa), XDR_PLANE("smi0", 3, 0xb),
				XDR_PLANE("smi0", 4, 0xb) } };
	host.ports[1].number = 2;
	assert_list(0, "mlx5_0/1 plane 1 of 2, mlx5_0/2 plane 2 of 2, mlx5_0/3 plane 1 of 2, "
		       "mlx5_0/4 plane 2 of 2");
	assert_list(MADFSM_UMAD_NO_SMP, "mlx5_0/1 plane 0 of 2, mlx5_0/2 plane 0 of 2");
}

static void test_duplicate_guid(void)
{
	host = (struct host){ { { "mlx5_0", .guid = 0xa }, { "mlx5_1", .guid = 0xa } } };
	assert_list(0, "mlx5_0/1 plane 0 of 0, mlx5_1/1 plane 0 of 0");
}

static void test_plane_down(void)
{
	host = xdr_host;
	host.ports[PLANE_1].state = MADFSM_PORT_STATE_DOWN;
	assert_opens(NULL, 0, 0, "mlx5_0/2 plane 2 of 3");
}

static void test_forbidden(void)
{
	struct madfsm_engine *engine;
	struct madfsm_error error;

	host = xdr_host;
	host.ports[PLANE_1].open_errno = EACCES;
	g_assert_cmpint(madfsm_umad_open("mlx5_0", 1, 0, &engine, &error), ==, -EACCES);
	g_assert_cmpstr(
		error.message, ==,
		"no permission to open smi1 port 1: run as root, or get access to /dev/infiniband/umad3");
	host_close(NULL);
}

static void assert_only_smps(int open_errno, int gmp_error)
{
	const struct madfsm_request counters = { MADFSM_CLASS_PERF, .to.lid = 9 };
	g_autofree struct madfsm_umad_inspection *report = NULL;
	int fds[MADFSM_MAX_FDS];

	host = xdr_host;
	host.ports[MLX5_0].open_errno = open_errno;
	g_assert_cmpint(madfsm_umad_inspect("smi1", 2, 0, &report, NULL), ==, 1);
	g_assert_true(report->is_default && !report->qp0_result && report->qp1_result);

	struct madfsm_engine *engine = host_open("smi1", 2, 0);
	g_assert_cmpint(madfsm_engine_get_fds(engine, fds), ==, 1);
	g_assert_cmpint(host_call(engine, &counters), ==, gmp_error);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);

	host.removed = true;
	g_assert_cmpint(host_call(engine, &smp), ==, -ENODEV);
	host.removed = false;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	host_close(engine);
}

static void test_only_smi_device(void)
{
	assert_only_smps(EACCES, -EACCES);
	assert_only_smps(ENOENT, -EPROTONOSUPPORT);
}

static struct madfsm_engine *open_and_remove(const char *device, unsigned port)
{
	struct madfsm_engine *engine = host_open(device, port, 0);

	host.removed = true;
	g_assert_cmpint(host_call(engine, &smp), ==, -ENODEV);
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, -ENODEV);
	host.removed = false;
	return engine;
}

static void test_reopen_renamed(void)
{
	host = xdr_host;

	struct madfsm_engine *engine = open_and_remove("mlx5_0", 2);
	host.ports[MLX5_0].device = "mlx5_1";
	host.ports[MLX5_1].device = "mlx5_0";
	for (int i = PLANE_1; i <= PLANE_3; i++)
		host.ports[i].device = "smi7";
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	assert_port(engine, "mlx5_1/2 plane 2 of 3");
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	g_assert_cmpuint(host.ports[PLANE_2].sends, ==, 1);
	host_close(engine);
}

static void test_reopen_without_smi(void)
{
	struct madfsm_error error;

	host = xdr_host;

	struct madfsm_engine *engine = open_and_remove("mlx5_0", 3);
	host.ports[PLANE_1].device = NULL;
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -EPROTONOSUPPORT);
	g_assert_nonnull(strstr(error.message, "`rdma dev add smi-mlx5_0 type SMI parent mlx5_0`"));
	host.ports[PLANE_1].device = "smi1";
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	assert_port(engine, "mlx5_0/3 plane 3 of 3");
	host_close(engine);
}

static void test_reopen_without_main(void)
{
	host = xdr_host;

	struct madfsm_engine *engine = open_and_remove("mlx5_0", 3);
	host.ports[MLX5_0].open_errno = EACCES;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, -EACCES);
	host.ports[MLX5_0].open_errno = 0;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	g_assert_cmpint(host_call(engine, &sa), ==, 0);
	host_close(engine);
}

static void test_reopen_replaced(void)
{
	host = xdr_host;

	struct madfsm_engine *engine = open_and_remove("mlx5_0", 2);
	host.ports[MLX5_0].guid = 0xc;
	for (int i = PLANE_1; i <= PLANE_3; i++)
		host.ports[i].guid = 0xc;
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	assert_port(engine, "mlx5_0/2 plane 2 of 3");
	g_assert_cmphex(host_get_port(engine).guid, ==, 0xc);
	g_assert_cmpint(host_call(engine, &smp), ==, 0);
	host_close(engine);
}

static void test_reopen_unfit_replacement(void)
{
	struct madfsm_error error;

	host = (struct host){ { { "mlx5_0", .guid = 0xa } } };

	struct madfsm_engine *engine = open_and_remove(NULL, 0);
	host.ports[0] = (struct host_port){ "mlx5_0", .guid = 0xb, .kind = MADFSM_LOCAL_PORT_ETHERNET };
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==,
			"mlx5_0 port 1 has gone away; check its driver and the kernel's log");

	host = (struct host){ { XDR_PORT("mlx5_0", 0xb), XDR_PLANE("smi0", 1, 0xb) } };
	g_assert_cmpint(madfsm_engine_reopen(engine, &error), ==, -ENODEV);
	g_assert_cmpstr(error.message, ==,
			"mlx5_0 port 1 has returned with another number of planes; start again to use it");

	host = (struct host){ { { "mlx5_0", .guid = 0xb, .open_errno = EACCES } } };
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, -EACCES);

	host = (struct host){ { { "mlx5_0", .guid = 0xb }, { "mlx5_1", .guid = 0xa } } };
	g_assert_cmpint(madfsm_engine_reopen(engine, NULL), ==, 0);
	assert_port(engine, "mlx5_1/1 plane 0 of 0");
	host_close(engine);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/planes/smps-go-by-the-plane-and-gmps-by-the-port", test_both_devices);
	g_test_add_func("/planes/each-is-listed-and-opens-as-listed", test_list);
	g_test_add_func("/planes/either-device-names-them", test_names);
	g_test_add_func("/planes/each-port-of-an-adapter-has-its-own", test_two_ports);
	g_test_add_func("/planes/a-duplicate-guid-makes-none", test_duplicate_guid);
	g_test_add_func("/planes/one-without-a-link-is-passed-over", test_plane_down);
	g_test_add_func("/planes/no-permission-for-the-smi-device", test_forbidden);
	g_test_add_func("/planes/smps-need-only-the-smi-device", test_only_smi_device);
	g_test_add_func("/reopen/keeps-port-and-plane-under-new-names", test_reopen_renamed);
	g_test_add_func("/reopen/waits-for-the-smi-device", test_reopen_without_smi);
	g_test_add_func("/reopen/waits-for-the-main-device-that-it-had", test_reopen_without_main);
	g_test_add_func("/reopen/takes-a-new-guid-under-the-old-name", test_reopen_replaced);
	g_test_add_func("/reopen/waits-past-an-unfit-replacement", test_reopen_unfit_replacement);
	return g_test_run();
}
