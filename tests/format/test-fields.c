/* SPDX-License-Identifier: BSD-2-Clause */
/* The field table. The first tests go through all fields, and so also cover one that is added later. */
#include "support.h"

#include <netdisc/algebra.h>
#include <netdisc/field.h>

enum { GUID = 0x100, MAX_ATTRIBUTE_BYTES = 256 };

/* A field, and whether it is a port's or a node's. */
struct subject {
	const struct netdisc_field *field;
	bool is_of_port;
};

static Builder *begin_adapter(struct netdisc_node **ret)
{
	Builder *builder = netdisc_builder_new(NULL);

	g_assert_cmpint(netdisc_builder_add_node(builder, GUID, NETDISC_NODE_CA, 1, ret), ==, 0);
	return builder;
}

static int set(const struct subject *subject, struct netdisc_node *node,
	       const struct netdisc_field_value *value)
{
	return subject->is_of_port
		       ? netdisc_port_set_field(netdisc_node_edit_port(node, 1), subject->field, value)
		       : netdisc_node_set_field(node, subject->field, value);
}

static int get(const struct subject *subject, const Fabric *fabric, struct netdisc_field_value *ret)
{
	return subject->is_of_port
		       ? netdisc_port_get_field(find_port(fabric, GUID, 1), subject->field, ret)
		       : netdisc_node_get_field(netdisc_fabric_get_node(fabric, 0), subject->field, ret);
}

/* An adapter of which only this field is known, with the smallest value from @least on that it accepts. */
static Fabric *make_adapter(const struct subject *subject, uint8_t least)
{
	uint8_t bytes[MAX_ATTRIBUTE_BYTES];
	struct netdisc_node *node;
	Builder *builder = begin_adapter(&node);
	int r = -EINVAL;

	memset(bytes, least + 0xf0, sizeof bytes);
	for (unsigned i = 0; r < 0 && i <= MAX_ATTRIBUTE_BYTES; i++)
		r = set(subject, node,
			netdisc_field_is_number(subject->field)
				? &(struct netdisc_field_value){ (least + i) % 256 }
				: &(struct netdisc_field_value){ 0, bytes, MAX_ATTRIBUTE_BYTES - i });
	g_assert_cmpint(r, ==, 0);
	return netdisc_builder_finish(builder);
}

static Fabric *make_blank(void)
{
	struct netdisc_node *node;

	return netdisc_builder_finish(begin_adapter(&node));
}

static Fabric *read_back(const Fabric *fabric, enum netdisc_format format)
{
	g_autoptr(GString) bytes = write_fabric(fabric, format);

	return parse_bytes(bytes);
}

static void assert_merges_to(const Fabric *older, const Fabric *newer, const Fabric *expected)
{
	g_autoptr(Fabric) merged = NULL;

	g_assert_cmpint(netdisc_fabric_merge(older, newer, &merged), ==, 0);
	g_assert_true(netdisc_fabric_equal(merged, expected));
}

static void test_field_is_carried(const void *data)
{
	const struct subject *subject = data;
	g_autoptr(Fabric) blank = make_blank(), one = make_adapter(subject, 1),
			  other = make_adapter(subject, 2);
	g_autoptr(Fabric) copy = netdisc_builder_finish(netdisc_builder_new(one));
	g_autoptr(Fabric) snapshot = read_back(one, NETDISC_FORMAT_SNAPSHOT),
			  json = read_back(one, NETDISC_FORMAT_JSON);
	const bool is_momentary = !strcmp(netdisc_field_get_name(subject->field), "uptime_s");
	struct netdisc_field_value value, other_value;

	g_assert_cmpint(get(subject, blank, &value), ==, -ENODATA);
	g_assert_cmpint(get(subject, one, &value), ==, 0);
	g_assert_cmpint(get(subject, other, &other_value), ==, 0);
	g_assert_cmpint(netdisc_fabric_equal(one, blank), ==, is_momentary);
	g_assert_cmpint(netdisc_fabric_equal(one, other), ==, is_momentary);
	g_assert_true(netdisc_fabric_equal(one, copy));
	g_assert_true(netdisc_fabric_equal(one, snapshot));
	/* The vendor's PortInfo means nothing without the standard one, so a merge drops it. */
	assert_merges_to(one, blank,
			 strcmp(netdisc_field_get_name(subject->field), "mlnx_port_info") ? one : blank);
	assert_merges_to(one, other, other);
	g_assert_true(netdisc_field_has_lasting_change(subject->field, NULL, &value));
	g_assert_false(netdisc_field_has_lasting_change(subject->field, &value, &value));

	/* JSON leaves out the attributes, and by convention their names end in "_info". */
	if (g_str_has_suffix(netdisc_field_get_name(subject->field), "_info")) {
		g_assert_cmpint(get(subject, json, &value), ==, -ENODATA);
		g_assert_false(netdisc_field_has_lasting_change(subject->field, &value, &other_value));
	} else {
		g_assert_true(netdisc_fabric_equal(one, json));
	}
}

/* A store has these as its columns. */
static void test_names_are_kept(void)
{
	g_autoptr(GString) nodes = g_string_new(NULL), ports = g_string_new(NULL);
	const struct netdisc_field *field;

	for (size_t i = 0; (field = netdisc_node_field_at(i)); i++)
		g_string_append_printf(nodes, "%s ", netdisc_field_get_name(field));
	for (size_t i = 0; (field = netdisc_port_field_at(i)); i++)
		g_string_append_printf(ports, "%s ", netdisc_field_get_name(field));
	g_assert_true(g_str_has_prefix(
		nodes->str,
		"description vendor_id device_id system_guid enhanced_port0 node_info switch_info "
		"firmware_version psid uptime_s "));
	g_assert_true(g_str_has_prefix(
		ports->str, "port_guid lid lmc state width speed port_info mlnx_port_info physical_state "));
}

static const struct netdisc_field *port_field(const char *name)
{
	size_t index = 0;

	while (strcmp(netdisc_field_get_name(netdisc_port_field_at(index)), name) != 0)
		index++;
	return netdisc_port_field_at(index);
}

static void test_impossible_values_change_nothing(void)
{
	static const struct {
		const char *name;
		struct netdisc_field_value value;
	} refused[] = {
		{ "lid", { 0x10000 } },
		{ "lid", { 0, "1", 1 } },
		{ "lmc", { 8 } },
		{ "state", { 5 } },
		{ "width", { 3 } },
		{ "speed", { 1ULL << 32 | 1 } },
		{ "physical_state", { 0 } },
		{ "port_info", { 0, "short", 5 } },
		{ "port_info", { 1 } },
	};
	g_autoptr(Fabric) sample = sample_fabric();
	Builder *builder = netdisc_builder_new(sample);
	struct netdisc_node *host = netdisc_builder_edit_node(builder, GUID),
			    *leaf = netdisc_builder_edit_node(builder, 0xa00);
	struct netdisc_field_value one = { 1 };

	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		g_assert_cmpint(netdisc_port_set_field(netdisc_node_edit_port(host, 1),
						       port_field(refused[i].name), &refused[i].value),
				==, -EINVAL);
	g_assert_cmpint(netdisc_port_set_field(netdisc_node_edit_port(leaf, 1), port_field("lid"), &one), ==,
			-EINVAL);
	g_assert_cmpint(netdisc_node_set_field(host, port_field("lid"), &one), ==, -EINVAL);
	g_assert_cmpint(netdisc_node_get_field(host, port_field("lid"), &one), ==, -EINVAL);
	g_assert_cmpint(
		netdisc_port_get_field(netdisc_node_get_port(host, 1), netdisc_node_field_at(0), &one), ==,
		-EINVAL);
	g_assert_cmpint(netdisc_node_set_field(host, netdisc_node_field_at(0),
					       &(struct netdisc_field_value){ 0, "a\0b", 3 }),
			==, -EINVAL);

	g_autoptr(Fabric) after = netdisc_builder_finish(builder);
	g_assert_true(netdisc_fabric_equal(after, sample));
}

static struct madfsm_port_info make_info(unsigned state, unsigned physical_state)
{
	struct madfsm_port_info info = { 0 };

	madfsm_port_info_set_m_key(&info, 7);
	madfsm_port_info_set_port_state(&info, (uint8_t)state);
	madfsm_port_info_set_port_physical_state(&info, (uint8_t)physical_state);
	return info;
}

static void test_physical_state(void)
{
	const struct madfsm_port_info up = make_info(MADFSM_PORT_STATE_ACTIVE, MADFSM_PHYS_STATE_LINK_UP),
				      disabled =
					      make_info(MADFSM_PORT_STATE_DOWN, MADFSM_PHYS_STATE_DISABLED);
	struct netdisc_node *node;
	Builder *builder = begin_adapter(&node);
	struct netdisc_port *port = netdisc_node_edit_port(node, 1);

	g_assert_cmpint(netdisc_port_get_physical_state(port), ==, -ENODATA);
	netdisc_port_set_info(port, &up, NULL);
	g_assert_cmpint(netdisc_port_get_physical_state(port), ==, MADFSM_PHYS_STATE_LINK_UP);
	netdisc_port_set_down(port);
	g_assert_cmpint(netdisc_port_get_physical_state(port), ==, -ENODATA);

	/* This is how a store restores a row that has no such column. */
	g_assert_cmpint(
		netdisc_port_set_field(port, port_field("port_info"),
				       &(struct netdisc_field_value){ 0, &disabled, sizeof disabled }),
		==, 0);
	g_assert_cmpuint(madfsm_port_info_get_m_key(netdisc_port_get_info(port)), ==, 0);
	netdisc_port_set_down(port);
	g_assert_cmpint(netdisc_port_get_physical_state(port), ==, MADFSM_PHYS_STATE_DISABLED);
	netdisc_port_set_physical_state(port, 8);
	g_assert_cmpint(netdisc_port_get_physical_state(port), ==, -ENODATA);
	netdisc_builder_free(builder);
}

static bool physical_state_has_changed(unsigned before, unsigned after)
{
	return netdisc_field_has_lasting_change(port_field("physical_state"),
						&(struct netdisc_field_value){ before },
						&(struct netdisc_field_value){ after });
}

static void test_cycling_is_no_history(void)
{
	g_assert_false(physical_state_has_changed(MADFSM_PHYS_STATE_POLLING, MADFSM_PHYS_STATE_TRAINING));
	g_assert_false(
		physical_state_has_changed(MADFSM_PHYS_STATE_LINK_UP, MADFSM_PHYS_STATE_ERROR_RECOVERY));
	g_assert_true(physical_state_has_changed(MADFSM_PHYS_STATE_POLLING, MADFSM_PHYS_STATE_DISABLED));
}

static void add_field_tests(const struct netdisc_field *(*field_at)(size_t index), bool is_of_port)
{
	for (size_t i = 0; field_at(i); i++) {
		const struct subject subject = { field_at(i), is_of_port };
		g_autofree char *path = g_strdup_printf("/%s/%s/is-carried", is_of_port ? "port" : "node",
							netdisc_field_get_name(subject.field));

		g_test_add_data_func_full(path, g_memdup2(&subject, sizeof subject), test_field_is_carried,
					  g_free);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_field_tests(netdisc_node_field_at, false);
	add_field_tests(netdisc_port_field_at, true);
	g_test_add_func("/fields/names-are-kept", test_names_are_kept);
	g_test_add_func("/fields/impossible-values-change-nothing", test_impossible_values_change_nothing);
	g_test_add_func("/physical-state/follows-the-port-info", test_physical_state);
	g_test_add_func("/physical-state/cycling-is-no-history", test_cycling_is_no_history);
	return g_test_run();
}
