/* SPDX-License-Identifier: BSD-2-Clause */
/* Generated fabrics. */
#include "model.h"

#include <netdisc/builder.h>
#include <netdisc/format.h>

#include <inttypes.h>

enum { MAX_RADIX = 254, MAX_NUMBERS = 3, CHAIN_RADIX = 4, SWITCH_DEVICE = 0xd2f0, HOST_DEVICE = 0x101b };

#define FIRST_SWITCH_GUID 0x0002c90200100000U
#define FIRST_HOST_GUID 0x0002c90300100000U

static const struct sim_rate usual_rate = { 4, NETDISC_SPEED_HDR };

struct shape {
	const char *source;
	struct madfsm_error *error;
	uint32_t numbers[MAX_NUMBERS];
	size_t n_numbers;
	struct netdisc_builder *builder;
	GPtrArray *switches, *hosts;
};

static int refuse(const struct shape *shape, const char *reason)
{
	return madfsm_error_set(shape->error, -EINVAL, "%s: %s", shape->source, reason);
}

static int check_size(const struct shape *shape, uint64_t n_lids)
{
	if (n_lids <= MADFSM_MAX_UNICAST_LID)
		return 0;
	return madfsm_error_set(shape->error, -EINVAL,
				"%s: that needs %" PRIu64 " LIDs, but a subnet has only %d", shape->source,
				n_lids, MADFSM_MAX_UNICAST_LID);
}

static struct netdisc_node *add_node(struct shape *shape, enum netdisc_node_type type, unsigned n_ports,
				     const char *name)
{
	bool is_switch = type == NETDISC_NODE_SWITCH;
	GPtrArray *list = is_switch ? shape->switches : shape->hosts;
	uint64_t guid = is_switch ? FIRST_SWITCH_GUID + 2 * (uint64_t)list->len
				  : FIRST_HOST_GUID + 4 * (uint64_t)list->len;
	struct netdisc_node *node = NULL;

	if (netdisc_builder_add_node(shape->builder, guid, type, n_ports, &node) < 0)
		g_assert_not_reached();
	g_ptr_array_add(list, node);
	netdisc_node_set_description(node, name, strlen(name));
	netdisc_node_set_vendor_id(node, MELLANOX);
	netdisc_node_set_device_id(node, is_switch ? SWITCH_DEVICE : HOST_DEVICE);
	netdisc_node_set_system_guid(node, guid);
	if (is_switch)
		netdisc_node_set_enhanced_port0(node, false);
	for (unsigned number = 1; number <= n_ports; number++) {
		netdisc_port_set_down(netdisc_node_edit_port(node, number));
		netdisc_port_set_guid(netdisc_node_edit_port(node, number), is_switch ? guid : guid + number);
	}
	return node;
}

G_GNUC_PRINTF(3, 4)
static struct netdisc_node *add_switch(struct shape *shape, unsigned radix, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *name = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return add_node(shape, NETDISC_NODE_SWITCH, radix, name);
}

static struct netdisc_node *add_host(struct shape *shape, enum netdisc_node_type type, unsigned n_ports)
{
	g_autofree char *name = type == NETDISC_NODE_CA
					? g_strdup_printf("node%05u mlx5_0", shape->hosts->len)
					: g_strdup_printf("router%05u", shape->hosts->len);

	return add_node(shape, type, n_ports, name);
}

static void connect_at(struct netdisc_port *a, struct netdisc_port *b, struct sim_rate rate)
{
	struct netdisc_port *ends[] = { a, b };

	netdisc_port_connect(a, b);
	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		netdisc_port_set_state(ends[i], MADFSM_PORT_STATE_ACTIVE);
		netdisc_port_set_width(ends[i], rate.lanes);
		netdisc_port_set_speed(ends[i], rate.speed);
	}
}

static void cable(struct netdisc_node *a, unsigned a_port, struct netdisc_node *b, unsigned b_port)
{
	connect_at(netdisc_node_edit_port(a, a_port), netdisc_node_edit_port(b, b_port), usual_rate);
}

/*
 * Adds leaves with hosts on their lower ports. Each leaf gets a cable to each of the radix / 2 switches that
 * were added just before this call.
 */
static void add_leaves(struct shape *shape, unsigned radix, unsigned n_leaves, const char *prefix)
{
	unsigned half = radix / 2, first_spine = shape->switches->len - half;

	for (unsigned i = 0; i < n_leaves; i++) {
		struct netdisc_node *leaf = add_switch(shape, radix, "%sleaf%02u", prefix, i);

		for (unsigned j = 0; j < half; j++) {
			cable(leaf, 1 + j, add_host(shape, NETDISC_NODE_CA, 1), 1);
			cable(leaf, half + 1 + j, shape->switches->pdata[first_spine + j], 1 + i);
		}
	}
}

static int make_two_levels(struct shape *shape, unsigned radix)
{
	for (unsigned i = 0; i < radix / 2; i++)
		add_switch(shape, radix, "spine%02u", i);
	add_leaves(shape, radix, radix, "");
	return 0;
}

static int make_three_levels(struct shape *shape, unsigned radix, unsigned n_pods)
{
	unsigned half = radix / 2,
		 group = 1; /* each spine shares its uplinks among this many core switches */

	while (half % group || half / group * n_pods > radix)
		group++;

	unsigned fan = half / group;
	int r = check_size(shape, half * group + n_pods * half * (half + 2));
	if (r < 0)
		return r;
	for (unsigned i = 0; i < half * group; i++)
		add_switch(shape, radix, "core%02u-%02u", i / group, i % group);
	for (unsigned pod = 0; pod < n_pods; pod++) {
		g_autofree char *prefix = g_strdup_printf("pod%02u-", pod);

		for (unsigned j = 0; j < half; j++) {
			struct netdisc_node *spine = add_switch(shape, radix, "%sspine%02u", prefix, j);

			for (unsigned core = 0; core < group; core++)
				for (unsigned k = 0; k < fan; k++)
					cable(spine, half + 1 + core * fan + k,
					      shape->switches->pdata[j * group + core], 1 + pod * fan + k);
		}
		add_leaves(shape, radix, half, prefix);
	}
	return 0;
}

static int make_fat_tree(struct shape *shape)
{
	unsigned radix = shape->numbers[0], levels = shape->numbers[1];
	unsigned n_pods = shape->n_numbers == MAX_NUMBERS ? shape->numbers[2] : radix;

	if (radix < 2 || radix > MAX_RADIX || radix % 2)
		return refuse(shape, "the radix must be an even number from 2 to 254");
	if (levels != 2 && levels != 3)
		return refuse(shape, "a fat tree has 2 or 3 levels");
	if (levels == 2 && shape->n_numbers == MAX_NUMBERS)
		return refuse(shape, "only a fat tree of 3 levels has pods");
	if (n_pods < 1 || n_pods > radix)
		return refuse(shape, "the number of pods must be from 1 to the radix");
	return levels == 2 ? make_two_levels(shape, radix) : make_three_levels(shape, radix, n_pods);
}

static int make_chain(struct shape *shape)
{
	int r = check_size(shape, (uint64_t)shape->numbers[0] + 2);

	if (r < 0)
		return r;

	struct netdisc_node *last = add_host(shape, NETDISC_NODE_CA, 1);
	for (unsigned i = 0; i < shape->numbers[0]; i++) {
		struct netdisc_node *next = add_switch(shape, CHAIN_RADIX, "switch%02u", i);

		cable(last, i ? 2 : 1, next, 1);
		last = next;
	}
	cable(last, shape->numbers[0] ? 2 : 1, add_host(shape, NETDISC_NODE_CA, 1), 1);
	return 0;
}

static unsigned draw(GRand *chance, unsigned count)
{
	return (unsigned)g_rand_int_range(chance, 0, (int)count);
}

static struct sim_rate draw_rate(GRand *chance)
{
	static const uint8_t widths[] = { 1, 2, 4, 8, 12 };
	struct sim_rate rate = usual_rate;

	if (!draw(chance, 3)) {
		rate.lanes = widths[draw(chance, G_N_ELEMENTS(widths))];
		rate.speed = (uint8_t)(NETDISC_SPEED_SDR + draw(chance, NETDISC_SPEED_XDR));
	}
	return rate;
}

static struct netdisc_port *draw_port(GRand *chance, struct netdisc_node *node,
				      const struct netdisc_port *taken)
{
	unsigned n_ports = netdisc_node_count_ports(node), first = draw(chance, n_ports);

	for (unsigned i = 0; i < n_ports; i++) {
		struct netdisc_port *port = netdisc_node_edit_port(node, 1 + (first + i) % n_ports);

		if (port != taken && !netdisc_port_get_peer(port))
			return port;
	}
	return NULL;
}

/* Cables @port to a free port of one of the first @n_switches, trying the one at @first before the others. */
static void attach(const struct shape *shape, GRand *chance, struct netdisc_port *port, unsigned first,
		   unsigned n_switches)
{
	for (unsigned i = 0; i < n_switches && port; i++) {
		struct netdisc_port *peer =
			draw_port(chance, shape->switches->pdata[(first + i) % n_switches], port);

		if (peer) {
			connect_at(port, peer, draw_rate(chance));
			return;
		}
	}
}

static void add_random_host(struct shape *shape, GRand *chance)
{
	bool is_router = shape->hosts->len && !draw(chance, 16);
	unsigned n_switches = shape->switches->len, n_ports = draw(chance, 4) ? 1 : 2;
	struct netdisc_node *host =
		add_host(shape, is_router ? NETDISC_NODE_ROUTER : NETDISC_NODE_CA, n_ports);

	attach(shape, chance, netdisc_node_edit_port(host, 1), draw(chance, n_switches), n_switches);
	if (draw(chance, 4))
		attach(shape, chance, netdisc_node_edit_port(host, 2), draw(chance, n_switches), n_switches);
}

/* The cable leads back to the same switch, or runs beside the cable to @parent, or goes to any switch. */
static void add_random_cable(const struct shape *shape, GRand *chance, unsigned from, unsigned parent)
{
	unsigned n_switches = shape->switches->len, kind = draw(chance, 8);
	unsigned to = kind == 0 ? from : kind <= 2 ? parent : draw(chance, n_switches);

	attach(shape, chance, draw_port(chance, shape->switches->pdata[from], NULL), to, n_switches);
}

static int make_random(struct shape *shape)
{
	enum { SPARE_PORTS = 8, MAX_HOSTS_PER_SWITCH = 120 };
	unsigned n_switches = shape->numbers[0], n_hosts = shape->numbers[1];
	int r = check_size(shape, n_switches + 2 * (uint64_t)n_hosts);

	if (r < 0)
		return r;
	if (!n_switches || n_hosts > n_switches * MAX_HOSTS_PER_SWITCH)
		return refuse(shape, "there must be a switch, and one for every 120 hosts");

	g_autoptr(GRand) chance = g_rand_new_with_seed(shape->numbers[2]);
	g_autofree unsigned *parents = g_new0(unsigned, n_switches);
	for (unsigned i = 0; i < n_switches; i++) {
		unsigned radix = SPARE_PORTS + 2 * n_hosts / n_switches + draw(chance, 4);
		struct netdisc_node *node = add_switch(shape, radix, "switch%02u", i);

		netdisc_node_set_enhanced_port0(node, draw(chance, 2));
		parents[i] = i ? draw(chance, i) : 0;
		attach(shape, chance, draw_port(chance, node, NULL), parents[i], i);
	}
	for (unsigned i = 0; i < n_hosts; i++)
		add_random_host(shape, chance);
	for (unsigned i = 0; i < n_switches; i++)
		add_random_cable(shape, chance, i, parents[i]);
	return 0;
}

static void assign_lids(struct netdisc_node *node, uint16_t *last_lid)
{
	bool is_switch = netdisc_node_get_type(node) == NETDISC_NODE_SWITCH;

	for (unsigned number = !is_switch; number <= (is_switch ? 0 : netdisc_node_count_ports(node));
	     number++) {
		struct netdisc_port *port = netdisc_node_edit_port(node, number);

		if (is_switch || netdisc_port_get_peer(port)) {
			netdisc_port_set_lid(port, ++*last_lid);
			netdisc_port_set_lmc(port, 0);
			netdisc_port_set_state(port, MADFSM_PORT_STATE_ACTIVE);
		}
	}
}

/* The first host is the origin and has LID 1. The switches follow, and then the other hosts. */
static struct netdisc_fabric *finish(struct shape *shape)
{
	uint16_t last_lid = 0;

	if (shape->hosts->len) {
		assign_lids(shape->hosts->pdata[0], &last_lid);
		netdisc_builder_set_origin(
			shape->builder, &(struct netdisc_origin){ FIRST_HOST_GUID, FIRST_HOST_GUID + 1, 1 });
	}
	for (unsigned i = 0; i < shape->switches->len; i++)
		assign_lids(shape->switches->pdata[i], &last_lid);
	for (unsigned i = 1; i < shape->hosts->len; i++)
		assign_lids(shape->hosts->pdata[i], &last_lid);
	return netdisc_builder_finish(g_steal_pointer(&shape->builder));
}

static const struct kind {
	const char *name, *usage;
	size_t least, most;
	int (*make)(struct shape *shape);
} kinds[] = {
	{ "fattree", "write fattree:RADIX:LEVELS[:PODS], such as fattree:36:2", 2, 3, make_fat_tree },
	{ "chain", "write chain:SWITCHES, such as chain:5", 1, 1, make_chain },
	{ "random", "write random:SWITCHES:HOSTS:SEED, such as random:8:40:1", 3, 3, make_random },
};

static int generate(const struct kind *kind, struct shape *shape, char **words, struct netdisc_fabric **ret)
{
	guint64 number;

	for (; *words && shape->n_numbers < kind->most; words++) {
		if (!g_ascii_string_to_unsigned(*words, 10, 0, UINT32_MAX, &number, NULL))
			break;
		shape->numbers[shape->n_numbers++] = (uint32_t)number;
	}
	if (*words || shape->n_numbers < kind->least)
		return refuse(shape, kind->usage);

	shape->switches = g_ptr_array_new();
	shape->hosts = g_ptr_array_new();
	shape->builder = netdisc_builder_new(NULL);

	int r = kind->make(shape);
	if (r == 0)
		*ret = finish(shape);
	netdisc_builder_free(shape->builder);
	g_ptr_array_unref(shape->switches);
	g_ptr_array_unref(shape->hosts);
	return r;
}

int netdisc_sim_load(const char *source, struct netdisc_fabric **ret, struct madfsm_error *error)
{
	g_auto(GStrv) words = g_strsplit(source, ":", 0);
	struct shape shape = { .source = source, .error = error };

	if (!words[0] || g_file_test(source, G_FILE_TEST_EXISTS))
		return netdisc_fabric_load(source, ret, error);
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (!strcmp(words[0], kinds[i].name))
			return generate(&kinds[i], &shape, words + 1, ret);
	if (words[1] && !strchr(source, '/'))
		return refuse(
			&shape,
			"no such file or shape; the shapes are fattree:RADIX:LEVELS[:PODS], chain:SWITCHES "
			"and random:SWITCHES:HOSTS:SEED");
	return netdisc_fabric_load(source, ret, error);
}
