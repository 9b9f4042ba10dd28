/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * usage: paths libibmad|madfsm|madfsm-all COUNT LAST_LID
 *
 * Asks for paths to LIDs 1 to LAST_LID in turn, and prints the seconds that took and a sum of the answers.
 */
#include <madfsm/path.h>
#include <madfsm/umad.h>

#include <err.h>
#include <glib.h>
#include <infiniband/mad.h>

struct run {
	struct madfsm_engine *engine;
	struct madfsm_local_port port;
	GArray *guids;
	unsigned count;
	unsigned long lid_sum;
};

static uint64_t guid_of_query(const struct run *run, unsigned query)
{
	return g_array_index(run->guids, uint64_t, query % run->guids->len);
}

static void learn_guids(struct run *run, unsigned last_lid)
{
	for (unsigned lid = 1; lid <= last_lid; lid++) {
		struct madfsm_path_request request = { &(struct madfsm_endpoint){ .lid = (uint16_t)lid }, 1 };
		g_autofree struct madfsm_path_record *paths = NULL;
		struct madfsm_error error;

		if (madfsm_path_query_run(run->engine, &request, &paths, &error) < 0)
			errx(1, "LID %u: %s", lid, error.message);

		struct madfsm_gid gid = madfsm_path_record_get_dgid(paths);
		g_array_append_vals(run->guids, &(uint64_t){ madfsm_gid_get_guid(&gid) }, 1);
	}
}

static int64_t run_libibmad(struct run *run)
{
	madfsm_engine_free(g_steal_pointer(&run->engine));

	struct ibmad_port *port = mad_rpc_open_port(NULL, 0, (int[]){ IB_SA_CLASS }, 1);
	struct madfsm_gid from = madfsm_gid_make(run->port.subnet_prefix, run->port.guid);
	ib_portid_t manager = { .lid = run->port.sm_lid, .sl = run->port.sm_sl };
	const int64_t start_us = g_get_monotonic_time();

	if (!port)
		errx(1, "libibmad cannot open the port");
	for (unsigned i = 0; i < run->count; i++) {
		struct madfsm_gid to = madfsm_gid_make(run->port.subnet_prefix, guid_of_query(run, i));
		uint8_t record[IB_MAD_SIZE];
		int lid = ib_path_query_via(port, from.raw, to.raw, &manager, record);

		if (lid < 0)
			errx(1, "libibmad's query %u failed", i);
		run->lid_sum += lid;
	}

	const int64_t elapsed_us = g_get_monotonic_time() - start_us;
	mad_rpc_close_port(port);
	return elapsed_us;
}

static void on_paths(int error, const struct madfsm_path_record *paths, G_GNUC_UNUSED size_t n_paths,
		     const struct madfsm_error *cause, void *data)
{
	if (error < 0)
		errx(1, "%s", cause->message);
	((struct run *)data)->lid_sum += madfsm_path_record_get_dlid(paths);
}

static int64_t run_madfsm(struct run *run, bool all_paths)
{
	struct madfsm_endpoint peer = { 0 };
	struct madfsm_path_request request = { &peer, 1 };
	struct madfsm_error error;
	const int64_t start_us = g_get_monotonic_time();

	if (!all_paths)
		madfsm_path_record_query_set_numb_path(&request.match, 1);
	for (unsigned i = 0; i < run->count; i++) {
		peer.guid = guid_of_query(run, i);
		if (madfsm_path_query_start(run->engine, &request, on_paths, run, NULL, &error) < 0)
			errx(1, "%s", error.message);
	}
	madfsm_engine_run(run->engine);
	return g_get_monotonic_time() - start_us;
}

int main(int argc, char **argv)
{
	struct run run = { .guids = g_array_new(FALSE, FALSE, sizeof(uint64_t)) };
	struct madfsm_error error;

	if (argc != 4)
		errx(2, "usage: paths libibmad|madfsm|madfsm-all COUNT LAST_LID");
	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &run.engine, &error) < 0)
		errx(2, "%s", error.message);
	madfsm_engine_get_port(run.engine, &run.port);
	run.count = strtoul(argv[2], NULL, 10) & UINT_MAX;
	learn_guids(&run, MAX(strtoul(argv[3], NULL, 10) & UINT16_MAX, 1));

	const int64_t elapsed_us = !strcmp(argv[1], "libibmad")
					   ? run_libibmad(&run)
					   : run_madfsm(&run, !strcmp(argv[1], "madfsm-all"));
	printf("%f %lu\n", (double)elapsed_us / 1e6, run.lid_sum);
	madfsm_engine_free(run.engine);
	g_array_unref(run.guids);
	return 0;
}
