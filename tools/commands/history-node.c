/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc history --node: follows a name through the nodes that have had it. */
#include "history.h"
#include "node.h"

struct search {
	const char *name;
	GArray *found;
};

static void add(GArray *found, const struct netdisc_node *node, int64_t last_revision)
{
	g_array_append_vals(found, &(struct selected_node){ netdisc_node_get_guid(node), last_revision }, 1);
}

static void add_named(const Fabric *nodes, int64_t last_revision, void *data)
{
	const struct search *search = data;

	for (const struct netdisc_node *node = NULL;
	     (node = netdisc_fabric_find_name(nodes, search->name, node));)
		add(search->found, node, last_revision);
}

/* Returns false if NODE names none of @fabric, or is ambiguous there. */
static bool add_meant(GArray *found, const Fabric *fabric, const char *text)
{
	g_autoptr(GPtrArray) nodes = cli_find_nodes(fabric, text);

	for (unsigned i = 0; nodes && i < nodes->len; i++)
		add(found, nodes->pdata[i], STORE_NOW);
	return nodes;
}

static Fabric *read_present(struct cli *cli, struct store *store)
{
	struct stored now;
	const bool is_read = store_read(store, STORE_NOW, &now) == 0;
	Fabric *present = is_read && now.fabric ? cli_apply_names(cli, now.fabric) : NULL;

	stored_clear(&now);
	return present;
}

/*
 * A name selects each node that has it now or had it when it left. It also selects a node that was renamed
 * since, up to the renaming. That way it follows a switch through its replacements, and a host through its
 * adapters. Only the nodes of the present fabric can make a name ambiguous, and an address is looked up among
 * them first.
 */
GArray *history_find_nodes(struct cli *cli, struct store *store, const Fabric *all, const char *text)
{
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct selected_node));
	g_autoptr(Fabric) present = read_present(cli, store);
	struct search search = { text, found };

	add_named(all, STORE_NOW, &search);
	if (store_list_names(store, add_named, &search) < 0)
		return NULL;
	if (present && cli_has_node(present, text))
		return add_meant(found, present, text) ? g_steal_pointer(&found) : NULL;
	return found->len || add_meant(found, all, text) ? g_steal_pointer(&found) : NULL;
}
