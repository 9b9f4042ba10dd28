/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes a scheduler's tree of a fabric.
 *
 * Switches are joined into ever larger sets: first the rail leaves of a unit, then tier by tier the siblings
 * and the switches above them, and at last whatever is cabled together. Each set that has hosts is a branch.
 */
#include "host-tree.h"

#include <netdisc/host.h>
#include <netdisc/names.h>
#include <netdisc/structure.h>

#include <inttypes.h>

/* With a suffix that makes it unique, a name is within the 63 characters of a Kubernetes label. */
enum { MAX_STEM = 55 };

struct growth {
	const struct netdisc_fabric *fabric;
	struct netdisc_structure *structure;
	struct host_tree *tree;
	size_t n_nodes;
	size_t *joined;    /* disjoint sets, by the node's index; an extra last one means "no switch" */
	unsigned *votes;   /* by set; all zero between two elections */
	GHashTable *names; /* those that are taken, each with how often it was wanted again */
};

static size_t find_set(struct growth *growth, size_t index)
{
	while (growth->joined[index] != index)
		index = growth->joined[index] = growth->joined[growth->joined[index]];
	return index;
}

static void join(struct growth *growth, size_t a, size_t b)
{
	growth->joined[find_set(growth, a)] = find_set(growth, b);
}

static unsigned get_tier(const struct growth *growth, const struct netdisc_node *node)
{
	return netdisc_structure_get_tier(growth->structure, node);
}

/* Joins the switches for which @get_number gives one number other than 0. A @tier of 0 means any. */
static void join_alike(struct growth *growth, unsigned tier,
		       unsigned (*get_number)(const struct netdisc_structure *, const struct netdisc_node *))
{
	g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);

	FOR_EACH_NODE(node, growth->fabric) {
		void *number = GUINT_TO_POINTER(get_number(growth->structure, node));

		if (!number || (tier && get_tier(growth, node) != tier))
			continue;

		const struct netdisc_node *alike = g_hash_table_lookup(by_number, number);
		if (alike)
			join(growth, node->index, alike->index);
		else
			g_hash_table_insert(by_number, number, (void *)node);
	}
}

/* Adds the switches that @node is cabled to: those of @tier, or all if that is 0. */
static void list_neighbours(const struct growth *growth, const struct netdisc_node *node, unsigned tier,
			    GPtrArray *neighbours)
{
	FOR_EACH_PORT(port, node)
		if (port->peer && node_is_switch(port->peer->node) &&
		    (!tier || get_tier(growth, port->peer->node) == tier))
			g_ptr_array_add(neighbours, port->peer->node);
}

/*
 * Returns the set that holds most of @switches, and empties that array. In a tie, the first switch of the
 * lowest tier decides.
 */
static size_t elect(struct growth *growth, GPtrArray *switches)
{
	const struct netdisc_node *winner = NULL;
	unsigned most = 0;

	for (unsigned i = 0; i < switches->len; i++)
		growth->votes[find_set(growth, netdisc_node_get_index(switches->pdata[i]))]++;
	for (unsigned i = 0; i < switches->len; i++) {
		const struct netdisc_node *node = switches->pdata[i];
		unsigned *votes = &growth->votes[find_set(growth, node->index)];

		if (!winner || *votes > most ||
		    (*votes == most && get_tier(growth, node) < get_tier(growth, winner))) {
			winner = node;
			most = *votes;
		}
		*votes = 0;
	}
	g_ptr_array_set_size(switches, 0);
	return winner ? find_set(growth, winner->index) : growth->n_nodes;
}

/* A switch follows most of its cables down, so that a stray cable does not join two pods. */
static void join_tier(struct growth *growth, unsigned tier)
{
	g_autoptr(GPtrArray) below = g_ptr_array_new();

	join_alike(growth, tier - 1, netdisc_structure_get_group);
	FOR_EACH_NODE(node, growth->fabric) {
		if (get_tier(growth, node) != tier)
			continue;
		list_neighbours(growth, node, tier - 1, below);
		if (below->len)
			join(growth, node->index, elect(growth, below));
	}
}

static void join_cabled(struct growth *growth)
{
	FOR_EACH_NODE(node, growth->fabric)
		FOR_EACH_PORT(port, node)
			if (port->peer && node_is_switch(node) && node_is_switch(port->peer->node))
				join(growth, node->index, port->peer->node->index);
}

/* ---- Branches and their names ---- */

static char *make_legal_name(const struct netdisc_node *node)
{
	const bool is_named = node_has_own_name(node) && !netdisc_node_shares_name(node);
	GString *name = g_string_new(NULL);

	for (const char *at = netdisc_node_get_short_name(node); is_named && *at && name->len < MAX_STEM;
	     at++)
		if (g_ascii_isalnum(*at))
			g_string_append_c(name, *at);
		else if (name->len && g_ascii_isalnum(name->str[name->len - 1]))
			g_string_append_c(name, strchr("._", *at) ? *at : '-');
	while (name->len && !g_ascii_isalnum(name->str[name->len - 1]))
		g_string_truncate(name, name->len - 1);
	if (!name->len)
		g_string_printf(name, "S-%016" PRIx64, node->guid);
	return g_string_free(name, FALSE);
}

static char *make_unique(struct growth *growth, const char *stem)
{
	unsigned n_wanted = GPOINTER_TO_UINT(g_hash_table_lookup(growth->names, stem));
	char *name = g_strdup(stem);

	while (g_hash_table_contains(growth->names, name)) {
		g_free(name);
		name = g_strdup_printf("%.*s.%u", MAX_STEM, stem, ++n_wanted + 1);
	}
	g_hash_table_insert(growth->names, g_strdup(name), NULL);
	g_hash_table_insert(growth->names, g_strdup(stem), GUINT_TO_POINTER(n_wanted));
	return name;
}

static int compare_texts(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_branches(const void *a, const void *b)
{
	return strverscmp((*(const struct branch *const *)a)->name, (*(const struct branch *const *)b)->name);
}

static void branch_free(void *data)
{
	struct branch *branch = data;

	g_free(branch->name);
	g_ptr_array_unref(branch->children);
	g_ptr_array_unref(branch->switches);
	g_free(branch);
}

/* The branches of one level while it grows. */
struct level {
	GPtrArray *branches;
	struct branch **by_set;
};

static struct level begin_level(const struct growth *growth)
{
	return (struct level){ g_ptr_array_new_with_free_func(branch_free),
			       g_new0(struct branch *, growth->n_nodes + 1) };
}

static struct branch *add_child(struct level *level, size_t set, const char *child)
{
	if (!level->by_set[set]) {
		level->by_set[set] = g_new(struct branch, 1);
		*level->by_set[set] = (struct branch){
			.children = g_ptr_array_new(),
			.switches = g_ptr_array_new_with_free_func(g_free),
			.anchor = set,
		};
		g_ptr_array_add(level->branches, level->by_set[set]);
	}
	g_ptr_array_add(level->by_set[set]->children, (char *)child);
	return level->by_set[set];
}

/* A branch has no switch of its own where its part of the fabric lacks the tier. */
static const char *choose_stem(const struct branch *branch, unsigned tier)
{
	if (branch->switches->len)
		return branch->switches->pdata[0];
	if (tier == 1)
		return "no-switch";
	return branch->children->len == 1 ? branch->children->pdata[0] : "root";
}

/* Names the branches, and adds them to the tree. The switches of the lowest level may be of any tier. */
static void end_level(struct growth *growth, struct level level, unsigned tier)
{
	FOR_EACH_NODE(node, growth->fabric) {
		struct branch *branch = level.by_set[find_set(growth, node->index)];

		if (branch && (tier == 1 || get_tier(growth, node) == tier))
			g_ptr_array_add(branch->switches, make_legal_name(node));
	}
	for (unsigned i = 0; i < level.branches->len; i++) {
		struct branch *branch = level.branches->pdata[i];

		g_ptr_array_sort(branch->switches, compare_texts);
		branch->name = make_unique(growth, choose_stem(branch, tier));
	}
	g_ptr_array_sort(level.branches, compare_branches);
	g_ptr_array_add(growth->tree->levels, level.branches);
	g_free(level.by_set);
}

/* A host goes where most of its cables go, so that one that is dead or misplaced does not move it. */
static void add_hosts(struct growth *growth)
{
	g_autoptr(GPtrArray) switches = g_ptr_array_new();
	struct level level = begin_level(growth);
	const struct netdisc_host *host;

	for (size_t i = 0; (host = netdisc_fabric_get_host(growth->fabric, i)); i++) {
		for (size_t j = 0; j < netdisc_host_count_adapters(host); j++)
			list_neighbours(growth, netdisc_host_get_adapter(host, j), 0, switches);
		growth->tree->by_host[i] =
			add_child(&level, elect(growth, switches), netdisc_host_get_name(host));
	}
	end_level(growth, level, 1);
}

static GPtrArray *get_top(const struct growth *growth)
{
	return growth->tree->levels->pdata[growth->tree->levels->len - 1];
}

static void add_level(struct growth *growth, unsigned tier)
{
	const GPtrArray *below = get_top(growth);
	struct level level = begin_level(growth);

	for (unsigned i = 0; i < below->len; i++) {
		struct branch *child = below->pdata[i];

		child->parent = add_child(&level, find_set(growth, child->anchor), child->name);
	}
	end_level(growth, level, tier);
}

static bool has_joined_roots(struct growth *growth)
{
	g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
	const GPtrArray *roots = get_top(growth);

	for (unsigned i = 0; i < roots->len; i++)
		g_hash_table_add(
			sets, GSIZE_TO_POINTER(find_set(growth, ((struct branch *)roots->pdata[i])->anchor)));
	return g_hash_table_size(sets) < roots->len;
}

static void grow(struct growth *growth)
{
	const unsigned n_tiers = netdisc_structure_count_tiers(growth->structure);

	for (size_t i = 0; i <= growth->n_nodes; i++)
		growth->joined[i] = i;
	join_alike(growth, 0, netdisc_structure_get_unit);
	add_hosts(growth);
	for (unsigned tier = 2; tier <= n_tiers; tier++) {
		join_tier(growth, tier);
		add_level(growth, tier);
	}

	/* Slurm starts no job across two roots, so hosts that can reach each other must share one. */
	join_cabled(growth);
	if (has_joined_roots(growth))
		add_level(growth, UINT_MAX);
}

struct host_tree *host_tree_new(const struct netdisc_fabric *fabric)
{
	const size_t n_nodes = fabric->nodes->len;
	g_autofree size_t *joined = g_new(size_t, n_nodes + 1);
	g_autofree unsigned *votes = g_new0(unsigned, n_nodes + 1);
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct host_tree *tree = g_new(struct host_tree, 1);
	struct growth growth = { fabric, netdisc_structure_new(fabric), tree, n_nodes, joined, votes, names };

	tree->levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	tree->by_host = g_new(const struct branch *, netdisc_fabric_count_hosts(fabric));
	grow(&growth);
	netdisc_structure_free(growth.structure);
	return tree;
}

void host_tree_free(struct host_tree *tree)
{
	g_ptr_array_unref(tree->levels);
	g_free(tree->by_host);
	g_free(tree);
}
