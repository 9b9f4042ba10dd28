/* SPDX-License-Identifier: BSD-2-Clause */
#include "site.h"

enum { RADIX = 120 };

unsigned draw(GRand *chance, unsigned low, unsigned high)
{
	return (unsigned)g_rand_int_range(chance, (int)low, (int)high + 1);
}

struct design design_draw(GRand *chance)
{
	struct design design = { .n_pods = g_rand_boolean(chance) ? 1 : draw(chance, 2, MAX_PODS) };
	bool *features[] = { &design.has_planes,        &design.has_factory_names,
			     &design.has_aggregation,   &design.has_management_leaf,
			     &design.has_service_hosts, &design.has_hosts_above,
			     &design.has_idle_unit,     &design.has_second_numbering,
			     &design.has_slower_class };

	design.n_rails = g_rand_boolean(chance) ? 1 : 1U << draw(chance, 1, 3);
	design.n_units = draw(chance, design.n_rails == 1 ? 4 : 2, MIN(8, MAX_LEAVES / design.n_rails));
	design.n_hosts = draw(chance, 6, MAX_HOSTS);
	design.n_spines = draw(chance, 2, MAX_SPINES);
	design.n_cables = draw(chance, design.n_spines == 2 ? 2 : 1, 3);
	design.n_cores = draw(chance, 2, 4);
	for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
		*features[i] = !draw(chance, 0, 2);
	return design;
}

/* ---- Cables ---- */

Port *edit_peer(const Port *port)
{
	return (Port *)netdisc_port_get_peer(port);
}

void set_rate(Port *port, unsigned lanes, enum netdisc_speed speed)
{
	Port *ends[] = { port, edit_peer(port) };

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		netdisc_port_set_width(ends[i], lanes);
		netdisc_port_set_speed(ends[i], speed);
	}
}

static Port *find_free_port(Node *node, const Port *taken)
{
	for (unsigned number = 1;; number++) {
		Port *port = netdisc_node_edit_port(node, number);

		g_assert_nonnull(port);
		if (port != taken && netdisc_port_get_link(port) == NETDISC_LINK_DOWN)
			return port;
	}
}

Port *add_cable(Node *a, Node *b)
{
	Port *port = find_free_port(a, NULL);

	g_assert_cmpint(netdisc_port_connect(port, find_free_port(b, port)), ==, 0);
	set_rate(port, 4, NETDISC_SPEED_HDR);
	return port;
}

void add_cables(Node *a, Node *b, unsigned number)
{
	while (number--)
		add_cable(a, b);
}

Port *find_cable(Node *from, const Node *to)
{
	for (unsigned number = 1;; number++) {
		Port *port = netdisc_node_edit_port(from, number);

		g_assert_nonnull(port);
		if (edit_peer(port) && netdisc_port_get_node(edit_peer(port)) == to)
			return port;
	}
}

void unplug(Port *port)
{
	netdisc_port_set_down(edit_peer(port));
	netdisc_port_set_down(port);
}

/* ---- Nodes ---- */

static Node *add_node(struct site *site, enum netdisc_node_type type, unsigned n_ports, const char *name)
{
	Node *node = NULL;

	while (netdisc_builder_add_node(site->builder, 1 + (uint64_t)g_rand_int(site->chance), type, n_ports,
					&node) < 0)
		continue;
	netdisc_node_set_description(node, name, strlen(name));
	for (unsigned number = 1; number <= n_ports; number++)
		netdisc_port_set_down(netdisc_node_edit_port(node, number));
	return node;
}

Node *site_add_switch(struct site *site, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *name = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	Node *node = add_node(site, NETDISC_NODE_SWITCH, RADIX,
			      site->design.has_factory_names ? "Quantum Mellanox Technologies" : name);
	if (site->design.has_aggregation)
		set_rate(add_cable(
				 add_node(site, NETDISC_NODE_CA, 1, "Mellanox Technologies Aggregation Node"),
				 node),
			 1, NETDISC_SPEED_SDR);
	return node;
}

Node *site_add_adapter(struct site *site, Node *leaf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *name = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	Node *node = add_node(site, NETDISC_NODE_CA, 1, name);
	add_cable(node, leaf);
	return node;
}

/* ---- The fabric ---- */

static Node *add_leaf(struct site *site, unsigned pod, unsigned index)
{
	Node *leaf = site_add_switch(site, "pod%u-leaf%02u", pod, index);

	for (unsigned i = 0; i < site->design.n_spines; i++)
		add_cables(leaf, site->spines[pod][i], site->design.n_cables);
	return leaf;
}

static void add_unit(struct site *site, unsigned pod, unsigned unit)
{
	const struct design *design = &site->design;
	const bool is_idle =
		design->has_idle_unit && pod == design->n_pods - 1 && unit == design->n_units - 1;

	for (unsigned rail = 0; rail < design->n_rails; rail++) {
		const unsigned index = unit * design->n_rails + rail;
		Node *leaf = site->leaves[pod][index] = add_leaf(site, pod, index);

		for (unsigned i = 0; i < design->n_hosts && !is_idle; i++) {
			const unsigned host = (pod * design->n_units + unit) * design->n_hosts + i;

			site->adapters[pod][index][i] =
				design->has_second_numbering && i + 2 >= design->n_hosts
					? site_add_adapter(site, leaf, "node%03u HCA-%u", host,
							   design->n_rails - rail)
					: site_add_adapter(site, leaf, "node%03u mlx5_%u", host, rail);
		}
	}
}

static void add_pod(struct site *site, unsigned pod)
{
	const struct design *design = &site->design;

	for (unsigned i = 0; i < design->n_spines; i++) {
		site->spines[pod][i] = site_add_switch(site, "pod%u-spine%u", pod, i);
		for (unsigned core = 0; core < design->n_cores && design->n_pods > 1; core++)
			add_cables(site->spines[pod][i],
				   site->cores[design->has_planes * i * design->n_cores + core], 2);
	}
	for (unsigned unit = 0; unit < design->n_units; unit++)
		add_unit(site, pod, unit);
}

static void add_extras(struct site *site)
{
	const struct design *design = &site->design;

	if (design->has_management_leaf) {
		Node *leaf = site_add_switch(site, "management");

		add_cable(leaf, site->spines[0][0]);
		if (design->n_spines * design->n_cables >= 4)
			add_cable(leaf, site->spines[0][draw(site->chance, 0, 1)]);
		site_add_adapter(site, leaf, "login1 mlx5_0");
		site_add_adapter(site, leaf, "login2 mlx5_0");
	}
	for (unsigned i = 0; i < 3 && design->has_service_hosts; i++)
		site_add_adapter(site, site->leaves[0][i], "storage%u mlx5_0", i);
	if (design->has_hosts_above) {
		site_add_adapter(site, site->spines[0][1], "manager-a mlx5_0");
		site_add_adapter(site, site->cores[0] ?: site->spines[0][0], "manager-b mlx5_0");
	}
	if (design->has_slower_class) {
		Node *leaf = add_leaf(site, 0, MAX_LEAVES);

		for (unsigned i = 0; i < design->n_hosts; i++)
			set_rate(netdisc_node_edit_port(site_add_adapter(site, leaf, "old%02u mlx5_0", i), 1),
				 4, NETDISC_SPEED_EDR);
	}
}

void site_build(struct site *site, const struct design *design, GRand *chance)
{
	const unsigned n_cores = design->n_cores * (design->has_planes ? design->n_spines : 1);

	*site = (struct site){ *design, chance, netdisc_builder_new(NULL) };
	for (unsigned i = 0; i < n_cores && design->n_pods > 1; i++)
		site->cores[i] = site_add_switch(site, "core%02u", i);
	for (unsigned pod = 0; pod < design->n_pods; pod++)
		add_pod(site, pod);
	add_extras(site);
}

char *list_warnings(const Fabric *fabric, char *(*format)(const struct netdisc_finding *finding))
{
	g_autoptr(Structure) structure = netdisc_structure_new(fabric);
	struct netdisc_findings *findings = netdisc_findings_new(fabric);
	const struct netdisc_finding *finding;
	GString *lines = g_string_new(NULL);

	netdisc_check_structure(findings, structure);
	for (size_t i = 0; (finding = netdisc_findings_get(findings, i)); i++) {
		g_autofree char *line =
			netdisc_finding_kind_is_warning(finding->kind) ? format(finding) : NULL;

		if (line)
			g_string_append_printf(lines, "%s\n", line);
	}
	netdisc_findings_free(findings);
	return g_string_free(lines, FALSE);
}

/* ---- Checking ---- */

char *format_line(const struct netdisc_finding *finding)
{
	return g_strdup_printf("%s: %s", netdisc_finding_kind_get_name(finding->kind),
			       finding->summary ?: finding->text);
}

Fabric *scan_with(const char *shape, const char *changes)
{
	g_autoptr(Fixture) fixture = fixture_new(shape, changes);

	return fixture_scan(fixture, NULL);
}

void assert_warnings(const Fabric *fabric, unsigned number, const char *line)
{
	g_autofree char *found = list_warnings(fabric, format_line);
	g_autoptr(GString) wanted = g_string_new(NULL);

	while (number--)
		g_string_append_printf(wanted, "%s\n", line);
	g_assert_cmpstr(found, ==, wanted->str);
}

void assert_site(struct site *site, unsigned number, const char *line)
{
	g_autoptr(Fabric) fabric = netdisc_builder_finish(g_steal_pointer(&site->builder));

	g_rand_free(site->chance);
	assert_warnings(fabric, number, line);
}

struct site start_site(struct design design)
{
	struct site site;

	site_build(&site, &design, g_rand_new_with_seed(1));
	return site;
}
