/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the host name in a node's description. */
#include "graph.h"

#include <netdisc/host.h>

#define DIGITS "0123456789"

/* A managed switch calls itself "MF0;leaf07:MQM8700/U1". */
static char *parse_managed_switch(const char *description)
{
	const char *start = strchr(description, ';'), *end = start ? strchr(++start, ':') : NULL;

	return end && g_str_has_prefix(description, "MF") ? g_strndup(start, end - start) : NULL;
}

static bool is_host_name(const char *word)
{
	return *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z DIGITS "._-")] &&
	       strcmp(word, "localhost") != 0 && !g_str_has_prefix(word, "localhost.") &&
	       !g_str_has_prefix(word, "HCA-");
}

/* Start-up scripts call a device "HCA-1", and Linux calls it "mlx5_2" or "ibp11s0f0". */
static bool is_device_name(const char *word)
{
	return g_str_has_prefix(word, "HCA-") || (g_ascii_islower(*word) && strpbrk(word, DIGITS));
}

/*
 * A host describes an adapter by its own name, which is usually followed by the device's. A factory
 * description, such as "MT4123 ConnectX6 Mellanox Technologies", has several words and names no device.
 */
static char *parse_adapter(const char *description)
{
	g_autofree char *trimmed = g_strchomp(g_strdup(description));
	g_auto(GStrv) words = g_strsplit(trimmed, " ", 0);

	if (!words[0] || !is_host_name(words[0]))
		return NULL;

	bool is_from_host = !words[1] || (!words[2] && g_ascii_islower(*words[1]));
	for (char **word = words + 1; *word; word++)
		is_from_host |= is_device_name(*word);
	return is_from_host ? g_strdup(words[0]) : NULL;
}

char *netdisc_node_dup_host_name(const struct netdisc_node *node)
{
	g_autofree char *name = parse_managed_switch(node->name);

	if (name)
		return is_host_name(name) ? g_steal_pointer(&name) : NULL;
	if (node->type != NETDISC_NODE_CA || node_is_aggregation_node(node))
		return NULL;
	return parse_adapter(node->description);
}
