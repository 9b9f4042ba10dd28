/* SPDX-License-Identifier: BSD-2-Clause */
/* Sketches fabrics, and sums up their diffs. */
#include "support.h"

static unsigned read_number(char **at)
{
	return (unsigned)strtoul(*at, at, 10);
}

uint64_t guid_of(const char *name)
{
	return (uint64_t)name[0] << 16 | strtoul(name + 1, NULL, 10);
}

const struct netdisc_port *port_of(const Fabric *fabric, const char *name, unsigned number)
{
	return netdisc_node_get_port(netdisc_fabric_find_node(fabric, guid_of(name)), number);
}

static struct netdisc_node *read_node(struct netdisc_builder *builder, char **at)
{
	const bool is_switch = **at == 's';
	const uint64_t guid = guid_of((*at)++);
	struct netdisc_node *node = netdisc_builder_edit_node(builder, guid);
	g_autofree char *name = g_strdup_printf("%c%u", is_switch ? 's' : 'h', read_number(at));
	unsigned n_ports = is_switch ? 8 : 2;

	if (node)
		return node;
	if (**at == '*') {
		++*at;
		n_ports = read_number(at);
	}
	g_assert_cmpint(netdisc_builder_add_node(builder, guid,
						 is_switch ? NETDISC_NODE_SWITCH : NETDISC_NODE_CA, n_ports,
						 &node),
			==, 0);
	netdisc_node_set_name(node, name);
	for (unsigned number = 1; is_switch && number <= n_ports; number++)
		netdisc_port_set_down(netdisc_node_edit_port(node, number));
	return node;
}

static struct netdisc_port *read_port(struct netdisc_node *node, char **at)
{
	g_assert_true(*(*at)++ == ':');
	return netdisc_node_edit_port(node, read_number(at));
}

static void forget(struct netdisc_port *port)
{
	netdisc_port_set_unknown(port);
	netdisc_port_set_state(port, 0);
}

static void read_rate(struct netdisc_port *port, char *at)
{
	netdisc_port_set_width(port, read_number(&at));
	for (enum netdisc_speed speed = 1; netdisc_speed_get_name(speed); speed++)
		if (g_str_equal(at + 1, netdisc_speed_get_name(speed)))
			netdisc_port_set_speed(port, speed);
}

static void add_problem(struct netdisc_builder *builder, struct netdisc_port *port, bool silent)
{
	const struct netdisc_problem problem = {
		.kind = silent ? NETDISC_PROBLEM_SILENT_PEER : NETDISC_PROBLEM_NO_ANSWER,
		.attribute = silent ? MADFSM_ATTR_NODE_INFO : MADFSM_ATTR_PORT_INFO,
		.guid = netdisc_node_get_guid(netdisc_port_get_node(port)),
		.port = (uint8_t)netdisc_port_get_number(port),
	};

	forget(port);
	netdisc_port_set_state(port, silent ? MADFSM_PORT_STATE_ACTIVE : 0);
	g_assert_cmpint(netdisc_builder_add_problem(builder, &problem), ==, 0);
}

static void read_port_word(struct netdisc_builder *builder, struct netdisc_port *port, char sign, char *at)
{
	if (sign == '-') {
		struct netdisc_port *peer = read_port(read_node(builder, &at), &at);

		forget(port);
		forget(peer);
		g_assert_cmpint(netdisc_port_connect(port, peer), ==, 0);
	} else if (sign == '?') {
		forget(port);
	} else if (sign == '!' || sign == '~') {
		add_problem(builder, port, sign == '!');
	} else if (sign == '.') {
		netdisc_port_set_down(port);
	} else if (sign == '/') {
		read_rate(port, at);
	} else if (sign == '^') {
		netdisc_port_set_state(port, read_number(&at));
	} else {
		g_assert_true(sign == '@');
		netdisc_port_set_lid(port, (uint16_t)read_number(&at));
	}
}

Fabric *sketch(const char *words)
{
	struct netdisc_builder *builder = netdisc_builder_new(NULL);
	g_auto(GStrv) list = g_strsplit(words, " ", 0);

	for (char **word = list; *word; word++) {
		char *at = *word;
		struct netdisc_node *node = *at ? read_node(builder, &at) : NULL;

		if (*at == '=') {
			netdisc_node_set_description(node, at + 1, strlen(at + 1));
		} else if (*at) {
			struct netdisc_port *port = read_port(node, &at);

			read_port_word(builder, port, *at, at + 1);
		}
	}
	if (netdisc_builder_edit_node(builder, guid_of("h0")))
		netdisc_builder_set_origin(builder,
					   &(struct netdisc_origin){ .node_guid = guid_of("h0"), .port = 1 });
	return netdisc_builder_finish(builder);
}

static void put_gap(GString *text, const char *kind, const struct netdisc_gap *gap)
{
	const struct netdisc_node *node;

	g_string_append_printf(text, "%s%s %s (", text->len ? "; " : "", kind,
			       netdisc_node_get_name(netdisc_gap_get_cause(gap)));
	for (size_t i = 0; (node = netdisc_gap_get_node(gap, i)); i++)
		g_string_append_printf(text, "%s%s", i ? " " : "", netdisc_node_get_name(node));
	g_string_append_c(text, ')');
}

char *summarise(const Fabric *older, const Fabric *newer)
{
	g_autoptr(Diff) diff = netdisc_diff_new(older, newer);
	const struct netdisc_change *change;
	GString *text = g_string_new(NULL);

	for (size_t i = 0; (change = netdisc_diff_get_change(diff, i)); i++) {
		enum netdisc_side side =
			netdisc_change_get_node(change, NETDISC_OLD) ? NETDISC_OLD : NETDISC_NEW;
		const struct netdisc_port *port = netdisc_change_get_port(change, side);

		g_string_append_printf(text, "%s%s %s", i ? "; " : "",
				       netdisc_change_kind_get_name(netdisc_change_get_kind(change)),
				       netdisc_node_get_name(netdisc_change_get_node(change, side)));
		if (port)
			g_string_append_printf(text, ":%u", netdisc_port_get_number(port));
	}
	for (size_t i = 0; i < netdisc_diff_count_unseen(diff); i++)
		put_gap(text, "unseen", netdisc_diff_get_unseen(diff, i));
	for (size_t i = 0; i < netdisc_diff_count_learned(diff); i++)
		put_gap(text, "learned", netdisc_diff_get_learned(diff, i));
	return g_string_free(text, FALSE);
}

Fabric *merge(const Fabric *older, const Fabric *newer)
{
	Fabric *result = NULL;

	g_assert_cmpint(netdisc_fabric_merge(older, newer, &result), ==, 0);
	return result;
}

Fabric *splice_into(const Fabric *base, const Fabric *part)
{
	Fabric *result = NULL;

	g_assert_cmpint(netdisc_fabric_splice(base, part, &result), ==, 0);
	return result;
}
