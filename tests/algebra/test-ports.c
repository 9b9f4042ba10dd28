/* SPDX-License-Identifier: BSD-2-Clause */
/* What diff and merge make of a port's physical state and of a loopback plug. */
#include "../support/fixture.h"

#include <netdisc/algebra.h>

enum { SWITCH = 0xa00, OTHER_SWITCH = 0xb00 };

static void set_info(struct netdisc_port *port, unsigned state, unsigned physical_state)
{
	struct madfsm_port_info info = { 0 };

	madfsm_port_info_set_port_state(&info, (uint8_t)state);
	madfsm_port_info_set_port_physical_state(&info, (uint8_t)physical_state);
	netdisc_port_set_info(port, &info, NULL);
}

enum view { SCANNED_DOWN, LISTED_DOWN, SCANNED_LINKED, LISTED_LINKED, LOOPBACK };

/* Two switches of one port each. A port that is only listed, as in a text file, has no PortInfo. */
static Fabric *make(enum view view, unsigned physical_state)
{
	const struct netdisc_problem plug = { NETDISC_PROBLEM_LOOPBACK, MADFSM_ATTR_NODE_INFO, 1, SWITCH };
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	struct netdisc_node *node, *other;

	g_assert_cmpint(netdisc_builder_add_node(builder, SWITCH, NETDISC_NODE_SWITCH, 1, &node), ==, 0);
	g_assert_cmpint(netdisc_builder_add_node(builder, OTHER_SWITCH, NETDISC_NODE_SWITCH, 1, &other), ==,
			0);

	struct netdisc_port *port = netdisc_node_edit_port(node, 1);
	if (view != LISTED_DOWN && view != LISTED_LINKED)
		set_info(port, view == SCANNED_DOWN ? MADFSM_PORT_STATE_DOWN : MADFSM_PORT_STATE_ACTIVE,
			 physical_state);
	if (view == LOOPBACK)
		netdisc_builder_add_problem(builder, &plug);
	else if (view == SCANNED_DOWN || view == LISTED_DOWN)
		netdisc_port_set_down(port);
	else
		netdisc_port_connect(port, netdisc_node_edit_port(other, 1));
	return netdisc_builder_finish(builder);
}

static const struct netdisc_port *port_in(const Fabric *fabric)
{
	return netdisc_node_get_port(netdisc_fabric_find_node(fabric, SWITCH), 1);
}

enum {
	POLLING = MADFSM_PHYS_STATE_POLLING,
	TRAINING = MADFSM_PHYS_STATE_TRAINING,
	DISABLED = MADFSM_PHYS_STATE_DISABLED,
	UP = MADFSM_PHYS_STATE_LINK_UP,
	RECOVERING = MADFSM_PHYS_STATE_ERROR_RECOVERY,
};

static const struct step {
	const char *name;
	enum view older;
	unsigned older_state;
	enum view newer;
	unsigned newer_state;
	enum netdisc_change_kind change; /* the only one, or 0 */
	enum netdisc_link merged_link;
	int merged_state;
} steps[] = {
	{ "training-is-no-change", SCANNED_DOWN, POLLING, SCANNED_DOWN, TRAINING, 0, NETDISC_LINK_DOWN,
	  TRAINING },
	{ "recovery-is-no-change", SCANNED_LINKED, UP, SCANNED_LINKED, RECOVERING, 0, NETDISC_LINK_LINKED,
	  RECOVERING },
	{ "text-keeps-the-older-state", SCANNED_DOWN, DISABLED, LISTED_DOWN, 0, 0, NETDISC_LINK_DOWN,
	  DISABLED },
	{ "a-new-code-hides-the-older-state", SCANNED_DOWN, DISABLED, SCANNED_DOWN, 9, 0, NETDISC_LINK_DOWN,
	  -ENODATA },
	{ "a-lost-link-is-no-longer-up", SCANNED_LINKED, UP, LISTED_DOWN, 0, NETDISC_CHANGE_LINK_REMOVED,
	  NETDISC_LINK_DOWN, -ENODATA },
	{ "a-new-link-is-no-longer-disabled", SCANNED_DOWN, DISABLED, LISTED_LINKED, 0,
	  NETDISC_CHANGE_LINK_ADDED, NETDISC_LINK_LINKED, -ENODATA },
	{ "a-plug-removes-the-cable", SCANNED_LINKED, UP, LOOPBACK, UP, NETDISC_CHANGE_LINK_REMOVED,
	  NETDISC_LINK_UNKNOWN, UP },
	{ "a-cable-replaces-the-plug", LOOPBACK, UP, SCANNED_LINKED, UP, NETDISC_CHANGE_LINK_ADDED,
	  NETDISC_LINK_LINKED, UP },
	{ "a-plug-is-not-down", SCANNED_DOWN, POLLING, LOOPBACK, UP, 0, NETDISC_LINK_UNKNOWN, UP },
	{ "a-plug-that-stays-is-no-change", LOOPBACK, UP, LOOPBACK, UP, 0, NETDISC_LINK_UNKNOWN, UP },
	{ "a-pulled-plug-is-forgotten", LOOPBACK, UP, SCANNED_DOWN, POLLING, 0, NETDISC_LINK_DOWN, POLLING },
};

static void test_step(const void *data)
{
	const struct step *step = data;
	g_autoptr(Fabric) older = make(step->older, step->older_state),
			  newer = make(step->newer, step->newer_state), merged = NULL;
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);

	g_assert_cmpuint(netdisc_diff_count_unseen(diff), ==, 0);
	g_assert_cmpuint(netdisc_diff_count_changes(diff), ==, step->change != 0);
	if (step->change)
		g_assert_cmpint(netdisc_change_get_kind(netdisc_diff_get_change(diff, 0)), ==, step->change);

	g_assert_cmpint(netdisc_fabric_merge(older, newer, &merged), ==, 0);
	g_assert_cmpint(netdisc_port_get_link(port_in(merged)), ==, step->merged_link);
	g_assert_cmpint(netdisc_port_get_physical_state(port_in(merged)), ==, step->merged_state);
	g_assert_cmpuint(netdisc_fabric_count_problems(merged), ==, step->newer == LOOPBACK);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		g_autofree char *path = g_strconcat("/ports/", steps[i].name, NULL);

		g_test_add_data_func(path, &steps[i], test_step);
	}
	return g_test_run();
}
