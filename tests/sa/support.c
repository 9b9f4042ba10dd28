/* SPDX-License-Identifier: BSD-2-Clause */
/* A simulated subnet of two hosts on two rails, and path queries on it. */
#include "support.h"

void bed_open(struct bed *bed, const char *source)
{
	struct netdisc_fabric *fabric = NULL;

	*bed = (struct bed){ .request = { &bed->peer, 1 }, .peer.guid = FAR_1 };
	if (netdisc_sim_load(source, &fabric, &bed->cause) < 0)
		g_error("%s", bed->cause.message);
	bed->sim = netdisc_sim_new(fabric);
	netdisc_fabric_unref(fabric);
	g_assert_cmpint(netdisc_sim_open(bed->sim, 0, 0, &bed->engine, NULL), ==, 0);
}

void bed_close(struct bed *bed)
{
	g_free(bed->paths);
	madfsm_engine_free(bed->engine);
	netdisc_sim_free(bed->sim);
}

static void run_test(const void *test)
{
	struct bed bed;

	bed_open(&bed, g_test_get_filename(G_TEST_DIST, "sa", "two-rails.topo", NULL));
	((void (*)(struct bed *))test)(&bed);
	bed_close(&bed);
}

void bed_add_test(const char *name, void (*test)(struct bed *bed))
{
	g_test_add_data_func(name, (const void *)test, run_test);
}

void bed_apply(struct bed *bed, const char *changes)
{
	sim_apply(bed->sim, "%s", changes);
}

uint64_t bed_count(const struct bed *bed, enum netdisc_sim_counter counter)
{
	return netdisc_sim_get_counter(bed->sim, counter);
}

int bed_query(struct bed *bed)
{
	g_clear_pointer(&bed->paths, g_free);
	bed->cause.message[0] = '\0';

	int r = madfsm_path_query_run(bed->engine, &bed->request, &bed->paths, &bed->cause);
	g_assert_true(r > 0 ? bed->paths != NULL : r < 0 && !bed->paths && bed->cause.message[0]);
	return r;
}

void bed_expect_lids(struct bed *bed, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	int count = bed_query(bed);

	for (int i = 0; i < count; i++)
		g_string_append_printf(text, "%s%u>%u", i ? " " : "",
				       madfsm_path_record_get_slid(&bed->paths[i]),
				       madfsm_path_record_get_dlid(&bed->paths[i]));
	g_assert_cmpstr(count < 0 ? bed->cause.message : text->str, ==, expected);
}

void bed_use_both_rails(struct bed *bed)
{
	static const struct madfsm_endpoint near[] = { { .guid = NEAR_1 }, { .guid = NEAR_2 } };
	static const struct madfsm_endpoint far[] = { { .guid = FAR_1 }, { .guid = FAR_2 } };

	bed->request = (struct madfsm_path_request){ far, G_N_ELEMENTS(far), near, G_N_ELEMENTS(near) };
}

void note_outcome(int error, const struct madfsm_path_record *paths, size_t n_paths,
		  const struct madfsm_error *cause, void *data)
{
	struct outcome *outcome = data;

	g_assert_true(error ? !paths && !n_paths && cause : paths && n_paths);
	outcome->calls++;
	outcome->error = error;
}
