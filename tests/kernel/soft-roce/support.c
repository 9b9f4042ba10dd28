/* SPDX-License-Identifier: BSD-2-Clause */
/* What the tests in the guest share. */
#include "support.h"

struct madfsm_engine *open_port(void)
{
	struct madfsm_engine *engine = NULL;
	struct madfsm_error error;

	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP | MADFSM_UMAD_ALLOW_ETHERNET, &engine, &error) < 0)
		g_error("%s", error.message);
	return engine;
}

struct madfsm_gid link_local(uint64_t guid)
{
	return madfsm_gid_make(0xfe80000000000000U, guid);
}

struct madfsm_path_record make_path(struct madfsm_gid from, struct madfsm_gid to)
{
	struct madfsm_path_record path = { 0 };

	madfsm_path_record_set_sgid(&path, from);
	madfsm_path_record_set_dgid(&path, to);
	madfsm_path_record_set_hop_limit(&path, 64);
	madfsm_path_record_set_reversible(&path, true);
	madfsm_path_record_set_p_key(&path, 0xffff);
	madfsm_path_record_set_mtu(&path, MADFSM_MTU_1024);
	madfsm_path_record_set_rate(&path, MADFSM_RATE_200_GBPS);
	madfsm_path_record_set_packet_life_time(&path, 16);
	return path;
}

char *run_command(const char *command)
{
	g_autoptr(GError) error = NULL;
	char *output = NULL;
	int status = 0;

	g_spawn_command_line_sync(command, &output, NULL, &status, &error);
	g_assert_no_error(error);
	g_assert_cmpint(status, ==, 0);
	return output;
}
