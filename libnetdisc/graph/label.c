/* SPDX-License-Identifier: BSD-2-Clause */
/* Converts between port numbers and the labels on a switch's front panel. */
#include "host.h"

#include <netdisc/names.h>

#include <stdio.h>

/* The ports of a panel are numbered from 1: cage by cage, within a cage port by port, then split by split. */
struct panel {
	uint16_t device_id;
	uint8_t n_ports; /* with the aggregation node's, which has no cage; 0 if that count is not certain */
	const char *model; /* a part of the description, for files that give no device ID */
	uint8_t cages, ports_per_cage, splits;
};

/* A split-ready profile renumbers every port, split or not, and shows in the number of ports. */
static const struct panel panels[] = {
	{ 0xd2f0, 41, ":MQM87", 40, 1, 1 }, /* Quantum */
	{ 0xd2f0, 81, ":MQM87", 40, 1, 2 },
	{ 0xd2f2, 65, ":MQM97", 32, 2, 1 }, /* Quantum-2 */
	{ 0xd2f2, 129, ":MQM97", 32, 2, 2 },
	{ 0, 0, ":Q3400", 72, 2, 1 }, /* Quantum-X800, whose labels are read but never written */
};

static bool is_on_board(const struct netdisc_node *node)
{
	struct managed_switch parts;

	return managed_switch_parse(node->name, &parts) && *parts.slot && strchr(parts.slot + 1, '/');
}

static bool has_panel(const struct netdisc_node *node, const struct panel *panel)
{
	if (!panel->n_ports)
		return strstr(node->name, panel->model) &&
		       node->n_ports < 2 * panel->cages * panel->ports_per_cage;
	if (node->n_ports != panel->n_ports)
		return false;
	return node->device_id ? node->device_id == panel->device_id
			       : strstr(node->name, panel->model) != NULL;
}

/* A director has the same chips as a 1U switch, but not its panel. */
static const struct panel *find_panel(const struct netdisc_node *node)
{
	for (size_t i = 0; node_is_switch(node) && i < G_N_ELEMENTS(panels); i++)
		if (has_panel(node, &panels[i]))
			return is_on_board(node) ? NULL : &panels[i];
	return NULL;
}

char *netdisc_port_format_label(const struct netdisc_port *port, char text[NETDISC_LABEL_TEXT_SIZE])
{
	const struct panel *panel = find_panel(port->node);

	if (!panel || !port->number || port->number >= panel->n_ports)
		return NULL;

	const unsigned index = port->number - 1U, split = index % panel->splits + 1;
	const unsigned in_cage = index / panel->splits % panel->ports_per_cage + 1;
	const unsigned cage = index / panel->splits / panel->ports_per_cage + 1;

	if (panel->ports_per_cage > 1 && panel->splits > 1)
		snprintf(text, NETDISC_LABEL_TEXT_SIZE, "1/%u/%u/%u", cage, in_cage, split);
	else if (panel->ports_per_cage > 1)
		snprintf(text, NETDISC_LABEL_TEXT_SIZE, "1/%u/%u", cage, in_cage);
	else if (panel->splits > 1)
		snprintf(text, NETDISC_LABEL_TEXT_SIZE, "%u/%u", cage, split);
	else
		return NULL;
	return text;
}

enum {
	MAX_NUMBERS = 4,
	MAX_SHAPE = 24,
	MAX_PLAIN_PORTS = 41, /* up to this size a switch has one port in each cage, and calls port 7 "1/7" */
};

/* "Blade 16_Port 2/20" has the shape "blade#_port#/#", and the numbers 16, 2 and 20. */
struct label {
	char shape[MAX_SHAPE + 1];
	unsigned numbers[MAX_NUMBERS], n_numbers;
};

static bool parse_label(const char *text, struct label *label)
{
	for (size_t length = 0; *text;) {
		if (g_ascii_isspace(*text)) {
			text++;
		} else if (length == MAX_SHAPE || *text == '#') {
			return false;
		} else if (g_ascii_isdigit(*text)) {
			uint64_t number = g_ascii_strtoull(text, (char **)&text, 10);

			if (!number || number > UINT8_MAX || label->n_numbers == MAX_NUMBERS)
				return false;
			label->numbers[label->n_numbers++] = (unsigned)number;
			label->shape[length++] = '#';
		} else {
			label->shape[length++] = g_ascii_tolower(*text++);
		}
	}
	return true;
}

#define IS_ONE_OF(shape, ...) g_strv_contains((const char *const[]){ __VA_ARGS__, NULL }, shape)

/* @numbers are the cage, then the port if a cage has two, then perhaps the split. Returns 0 for no port. */
static unsigned count_to_port(const struct panel *panel, const unsigned *numbers, unsigned n_numbers)
{
	const unsigned n_needed = panel->ports_per_cage > 1 ? 2 : 1;

	if (n_numbers != n_needed && n_numbers != n_needed + 1)
		return 0;

	const unsigned cage = numbers[0], in_cage = n_needed > 1 ? numbers[1] : 1;
	const unsigned split = n_numbers > n_needed ? numbers[n_needed] : 1;

	if (cage > panel->cages || in_cage > panel->ports_per_cage || split > panel->splits)
		return 0;
	return ((cage - 1) * panel->ports_per_cage + in_cage - 1) * panel->splits + split;
}

/*
 * A label may begin with the number of the chip, which is 1. Where it could be read with or without that, it
 * is read as netdisc_port_format_label() writes it.
 */
static unsigned read_slashes(const struct panel *panel, const struct label *label)
{
	const unsigned *numbers = label->numbers, n = label->n_numbers;
	const unsigned with_chip = numbers[0] == 1 ? count_to_port(panel, numbers + 1, n - 1) : 0;
	const unsigned without_chip = count_to_port(panel, numbers, n);

	return panel->ports_per_cage > 1 ? with_chip ?: without_chip : without_chip ?: with_chip;
}

/* The port @number of the chip in @slot, such as "L16/U2", of the chassis that @node is in. */
static const struct netdisc_port *find_on_chip(const struct netdisc_node *node, const char *slot,
					       unsigned number)
{
	struct managed_switch parts;

	if (!node->fabric || !managed_switch_parse(node->name, &parts))
		return NULL;

	g_autofree char *description = g_strdup_printf(
		"%.*s/%s", (int)(parts.model + strcspn(parts.model, "/") - node->name), node->name, slot);
	const struct netdisc_node *chip = netdisc_fabric_find_name(node->fabric, description, NULL);

	if (!chip || netdisc_fabric_find_name(node->fabric, description, chip))
		return NULL;
	return netdisc_node_get_port(chip, number);
}

static const struct netdisc_port *find_in_chassis(const struct netdisc_node *node, const struct label *label)
{
	const unsigned *numbers = label->numbers;
	char slot[NETDISC_LABEL_TEXT_SIZE];

	if (IS_ONE_OF(label->shape, "u#/p#", "u#/#"))
		snprintf(slot, sizeof slot, "U%u", numbers[0]);
	else if (IS_ONE_OF(label->shape, "blade#_port#/#", "blade#port#/#", "l#/u#/p#", "l#/u#/#"))
		snprintf(slot, sizeof slot, "L%02u/U%u", numbers[0], numbers[1]);
	else if (IS_ONE_OF(label->shape, "s#/u#/p#", "s#/u#/#"))
		snprintf(slot, sizeof slot, "S%02u/U%u", numbers[0], numbers[1]);
	else
		return NULL;
	return find_on_chip(node, slot, numbers[label->n_numbers - 1]);
}

const struct netdisc_port *netdisc_node_find_label(const struct netdisc_node *node, const char *text)
{
	const struct panel *panel = find_panel(node);
	struct label label = { 0 };
	const char *shape = label.shape;
	unsigned number = 0;

	if (!parse_label(text, &label))
		return NULL;
	if (g_str_has_prefix(shape, "port"))
		shape += strlen("port");
	else if (g_str_has_prefix(shape, "ib"))
		shape += strlen("ib");
	else if (*shape == 'p')
		shape++;

	if (!strcmp(shape, "#"))
		number = label.numbers[0];
	else if (panel && IS_ONE_OF(shape, "#/#", "#/#/#", "#/#/#/#"))
		number = read_slashes(panel, &label);
	else if (panel && panel->ports_per_cage > 1 && IS_ONE_OF(shape, "sw#p#", "sw#p#s#"))
		number = count_to_port(panel, label.numbers, label.n_numbers);
	else if (!strcmp(shape, "#/#") && node_is_switch(node) && node->n_ports <= MAX_PLAIN_PORTS &&
		 !is_on_board(node))
		number = label.numbers[0] == 1 ? label.numbers[1] : 0;
	else
		return find_in_chassis(node, &label);
	return number ? netdisc_node_get_port(node, number) : NULL;
}
