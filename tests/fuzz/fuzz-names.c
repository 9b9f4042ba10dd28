/* SPDX-License-Identifier: BSD-2-Clause */
/* A libFuzzer target for the reader of node name maps. */
#include <netdisc/builder.h>
#include <netdisc/format.h>

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_name(const struct netdisc_names *names)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *node;

	netdisc_builder_add_node(builder, 0xa00, NETDISC_NODE_SWITCH, 1, &node);

	struct netdisc_fabric *fabric = netdisc_builder_finish(builder),
			      *named = netdisc_names_apply(names, fabric);
	const char *name = netdisc_node_get_name(netdisc_fabric_get_node(named, 0));
	g_autofree char *clean = madfsm_text_clean(name, strlen(name), g_malloc(strlen(name) + 1));

	g_assert_cmpstr(name, !=, "");
	g_assert_cmpstr(name, ==, clean);
	netdisc_fabric_unref(named);
	netdisc_fabric_unref(fabric);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("names", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	struct netdisc_names *names = NULL;
	struct madfsm_error error;

	g_assert_cmpint(write(fd, data, size), ==, (ssize_t)size);
	if (!netdisc_names_load(path, &names, &error))
		check_name(names);
	netdisc_names_free(names);
	close(fd);
	return 0;
}
