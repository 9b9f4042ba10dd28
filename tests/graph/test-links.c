/* SPDX-License-Identifier: BSD-2-Clause */
/* A link whose ends disagree has the lower rate, wherever the library shows it. */
#include "../support/fixture.h"

#include <netdisc/check.h>
#include <netdisc/format.h>
#include <netdisc/link.h>

/* Two switches with two links. The second runs at 4xHDR, and the ends of the first say @near and @far. */
static Fabric *make_fabric(const char *near, const char *far)
{
	g_autofree char *text = g_strdup_printf("Switch 4 \"S-0000000000000001\" # \"a\"\n"
						"[1] \"S-0000000000000002\"[1] # \"b\" lid 2 %s\n"
						"[2] \"S-0000000000000002\"[2] # \"b\" lid 2 4xHDR\n\n"
						"Switch 4 \"S-0000000000000002\" # \"b\"\n"
						"[1] \"S-0000000000000001\"[1] # \"a\" lid 1 %s\n"
						"[2] \"S-0000000000000001\"[2] # \"a\" lid 1 4xHDR\n",
						near, far);

	return load_fabric(text);
}

static void assert_rate(const char *near, const char *far, int width, int speed)
{
	g_autoptr(Fabric) fabric = make_fabric(near, far);
	const struct netdisc_port *ends[] = { port_named(fabric, "a", 1), port_named(fabric, "b", 1) };

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		g_assert_cmpint(netdisc_link_get_width(ends[i]), ==, width);
		g_assert_cmpint(netdisc_link_get_speed(ends[i]), ==, speed);
	}
	g_assert_cmpint(netdisc_link_get_width(port_named(fabric, "a", 3)), ==, -ENODATA);
}

static void test_getters(void)
{
	assert_rate("4xHDR", "1xSDR", 1, NETDISC_SPEED_SDR);
	assert_rate("1xHDR", "4xEDR", 1, NETDISC_SPEED_EDR);
	assert_rate("", "4xHDR", 4, NETDISC_SPEED_HDR);
	assert_rate("", "", -ENODATA, -ENODATA);
}

static void test_diff(void)
{
	g_autoptr(Fabric) older = make_fabric("4xHDR", "4xHDR"), newer = make_fabric("4xHDR", "1xSDR");
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);

	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, 1);

	g_autofree char *text = netdisc_change_describe(netdisc_diff_get_change(diff, 0));
	assert_contains(text, "4xHDR -> 1xSDR");
}

static void test_check(void)
{
	g_autoptr(Fabric) fabric = make_fabric("4xHDR", "1xSDR");
	struct netdisc_findings *findings = netdisc_findings_new(fabric);

	netdisc_check_links(findings);
	assert_contains(netdisc_findings_get(findings, 0)->text, "runs at 1xSDR");
	netdisc_findings_free(findings);
}

static void test_dot(void)
{
	g_autoptr(Fabric) fabric = make_fabric("4xHDR", "1xSDR");
	g_autofree char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	g_assert_cmpint(netdisc_fabric_write(fabric, NETDISC_FORMAT_DOT, stream, NULL), ==, 0);
	g_assert_cmpint(fclose(stream), ==, 0);
	assert_contains(text, "1xSDR, could be 4xHDR");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/links/the-lower-end-counts", test_getters);
	g_test_add_func("/links/in-a-diff", test_diff);
	g_test_add_func("/links/in-a-check", test_check);
	g_test_add_func("/links/in-a-picture", test_dot);
	return g_test_run();
}
