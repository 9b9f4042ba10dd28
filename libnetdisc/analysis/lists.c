/* SPDX-License-Identifier: BSD-2-Clause */
/* Names many nodes in few words. */
#include "lists.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

enum { MAX_LIST_LENGTH = 200 };

/* A list that is cut short should keep the hosts, and not the long names of factories, which have blanks. */
static int compare_names(const void *a, const void *b)
{
	const char *first = *(char *const *)a, *second = *(char *const *)b;

	return COMPARE(!!strchr(first, ' '), !!strchr(second, ' ')) ?: strverscmp(first, second);
}

static GPtrArray *list_distinct_names(const struct netdisc_node *const *nodes, size_t n_nodes)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < n_nodes; i++) {
		const struct netdisc_host *host = netdisc_node_get_host(nodes[i]);
		g_autofree char *name =
			host ? g_strdup(netdisc_host_get_name(host)) : netdisc_node_describe(nodes[i]);

		if (g_hash_table_contains(seen, name))
			continue;
		g_hash_table_add(seen, name);
		g_ptr_array_add(names, g_steal_pointer(&name));
	}
	g_ptr_array_sort(names, compare_names);
	return names;
}

char *netdisc_nodes_fold(const struct netdisc_node *const *nodes, size_t n_nodes)
{
	g_autoptr(GPtrArray) names = list_distinct_names(nodes, n_nodes);

	for (unsigned n_shown = names->len;; n_shown = n_shown * 3 / 4) {
		g_autofree char *list = host_list_fold((const char *const *)names->pdata, n_shown);

		if (n_shown > 1 && strlen(list) > MAX_LIST_LENGTH)
			continue;
		return n_shown == names->len ? g_steal_pointer(&list)
					     : g_strdup_printf("%s and %u more", list, names->len - n_shown);
	}
}
