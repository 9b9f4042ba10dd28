/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the host name in a node's description. */
#include "host.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

bool managed_switch_parse(const char *description, struct managed_switch *ret)
{
	const char *start = g_str_has_prefix(description, "MF") ? strchr(description, ';') : NULL;
	const char *end = start ? strchr(++start, ':') : NULL;

	if (!end || end == start)
		return false;

	const char *model = end + 1, *slot = model + strcspn(model, "/");
	/* A Quantum-X800, such as the Q3400, has several chips although it has no boards. */
	bool is_only_chip = !strcmp(slot, "/U1") && !g_str_has_prefix(model, "Q3");

	*ret = (struct managed_switch){ start, (int)(end - start), model, is_only_chip ? "" : slot };
	return true;
}

static bool is_host_name(const char *word, size_t length)
{
	const size_t localhost = strlen("localhost");

	for (size_t i = 0; i < length; i++)
		if (!g_ascii_isalnum(word[i]) && word[i] != '.' && word[i] != '_' && word[i] != '-')
			return false;
	if (g_str_has_prefix(word, "localhost") && (length == localhost || word[localhost] == '.'))
		return false;
	return length && !g_str_has_prefix(word, "HCA-");
}

/* Start-up scripts call a device "HCA-1", and Linux calls it "mlx5_2" or "ibp11s0f0". */
static bool is_device_name(const char *word)
{
	return g_str_has_prefix(word, "HCA-") ||
	       (g_ascii_islower(*word) && g_ascii_isdigit(word[strcspn(word, " 0123456789")]));
}

static const char *next_word(const char *word)
{
	word += strcspn(word, " ");
	while (g_ascii_isspace(*word))
		word++;
	return word;
}

/*
 * A host describes an adapter by its own name, which is usually followed by the device's. A factory
 * description, such as "MT4123 ConnectX6 Mellanox Technologies", has several words and names no device.
 */
static bool is_from_host(const char *description)
{
	const char *second = next_word(description);

	for (const char *word = second; *word; word = next_word(word))
		if (is_device_name(word))
			return true;
	return !*second || (g_ascii_islower(*second) && !*next_word(second));
}

size_t adapter_measure_host_name(const struct netdisc_node *node)
{
	const char *description = node->description;
	size_t length = strcspn(description, " ");

	/* A script that writes one word may leave its newline. */
	while (length && !*next_word(description) && g_ascii_isspace(description[length - 1]))
		length--;
	if (node->type != NETDISC_NODE_CA || !is_host_name(description, length))
		return 0;
	return is_from_host(description) && !node_is_aggregation_node(node) ? length : 0;
}

char *netdisc_node_dup_host_name(const struct netdisc_node *node)
{
	struct managed_switch parts;

	if (managed_switch_parse(node->name, &parts))
		return is_host_name(parts.name, parts.name_length) ? g_strndup(parts.name, parts.name_length)
								   : NULL;

	size_t length = adapter_measure_host_name(node);
	return length ? g_strndup(node->description, length) : NULL;
}

/* An unknown maker's description shows by being several words that another node has too. */
static bool is_factory_description(const struct netdisc_node *node)
{
	return strstr(node->name, "Mellanox Technologies") || g_str_has_suffix(node->name, " Voltaire") ||
	       g_str_has_suffix(node->name, "localhost") ||
	       (strchr(node->name, ' ') && netdisc_node_shares_name(node));
}

bool node_has_own_name(const struct netdisc_node *node)
{
	struct managed_switch parts;

	if (node->mapped_name)
		return true;
	if (managed_switch_parse(node->name, &parts))
		return is_host_name(parts.name, parts.name_length);
	if (node->type == NETDISC_NODE_CA)
		return adapter_measure_host_name(node) > 0;
	return node->description[strspn(node->description, " ")] && !is_factory_description(node);
}

bool netdisc_node_is_aggregation_node(const struct netdisc_node *node)
{
	return node_is_aggregation_node(node);
}
