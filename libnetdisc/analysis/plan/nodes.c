/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the nodes for which the names of a plan stand. */
#include "../../graph/host.h"
#include "comparison.h"

#include <netdisc/host.h>
#include <netdisc/names.h>

enum { GUID_DIGITS = 16 };

static bool is_nameless(const struct netdisc_node *node)
{
	return !node_has_own_name(node) || netdisc_node_shares_name(node);
}

bool node_is_unidentified(const struct comparison *comparison, const struct netdisc_node *node)
{
	return !comparison->is_identified[node->index] && is_nameless(node);
}

/* Reads hexadecimal digits that fill @text up to @rest. Returns 0 for anything else. */
static uint64_t parse_digits(const char *text, size_t min_digits, const char *rest)
{
	const size_t n_digits = strspn(text, "0123456789abcdefABCDEF");

	if (n_digits < min_digits || n_digits > GUID_DIGITS || strcmp(text + n_digits, rest) != 0)
		return 0;
	return g_ascii_strtoull(text, NULL, 16);
}

/* Reads "0xGUID", "name (0xGUID)", ibnetdiscover's "S-GUID", and IBDM's "SGUID" and "SGUID/NGUID". */
static uint64_t find_guid_in_name(const char *name)
{
	const char *bracket = strrchr(name, '('), *slash = strrchr(name, '/');

	if (bracket && !g_ascii_strncasecmp(bracket, "(0x", 3))
		return parse_digits(bracket + 3, GUID_DIGITS, ")");
	if (!g_ascii_strncasecmp(name, "0x", 2))
		return parse_digits(name + 2, 1, "");
	if (slash && g_ascii_toupper(slash[1]) == 'N')
		return parse_digits(slash + 2, GUID_DIGITS, "");
	if (*name && strchr("SsHh", *name))
		name += name[1] == '-' ? 2 : 1;
	return parse_digits(name, GUID_DIGITS, "");
}

static void find_by_guid(const struct netdisc_fabric *fabric, uint64_t guid, GPtrArray *nodes)
{
	if (!guid)
		return;

	const struct netdisc_node *node = netdisc_fabric_find_node(fabric, guid);
	const struct netdisc_port *port = node ? NULL : netdisc_fabric_find_port(fabric, guid, NULL);

	if (node || port)
		g_ptr_array_add(nodes, (void *)(node ?: port->node));
}

/* A plan may give a host's domain where the fabric does not. */
static enum name_fit find_by_name(const struct comparison *comparison, const char *name, GPtrArray *nodes)
{
	const enum name_fit fit = name_index_find(comparison->names, name, nodes);
	const char *dot = strchr(name, '.');

	if (nodes->len || !dot || !g_ascii_isalpha(dot[1]) || strchr(name, ' '))
		return fit;

	g_autofree char *first_part = g_strndup(name, dot - name);
	const enum name_fit short_fit = name_index_find(comparison->names, first_part, nodes);
	if (short_fit == FIT_NO_DOMAIN)
		g_ptr_array_set_size(nodes, 0); /* it is in another domain */
	return short_fit;
}

static enum match_kind classify(const GPtrArray *nodes, enum name_fit fit)
{
	if (!nodes->len)
		return MATCH_NONE;

	const struct netdisc_node *first = nodes->pdata[0];
	const struct netdisc_host *host = netdisc_node_get_host(first);
	if (fit == FIT_NODE || fit == FIT_FIRST_WORD)
		return nodes->len == 1 ? MATCH_NODE : MATCH_SEVERAL;
	for (unsigned i = 0; i < nodes->len; i++)
		if (netdisc_node_get_host(nodes->pdata[i]) != host ||
		    (!host && netdisc_node_shares_name(nodes->pdata[i])))
			return MATCH_SEVERAL;
	return host ? MATCH_HOST : MATCH_CHASSIS;
}

static void set_nodes(struct comparison *comparison, struct match *match, GPtrArray *nodes, enum name_fit fit)
{
	match->kind = classify(nodes, fit);
	match->n_nodes = nodes->len;
	match->nodes = (const struct netdisc_node **)g_ptr_array_free(nodes, FALSE);
	for (unsigned i = 0; i < match->n_nodes; i++)
		comparison->is_identified[match->nodes[i]->index] = true;
}

void match_find(struct comparison *comparison, struct match *match, const char *name)
{
	GPtrArray *nodes = g_ptr_array_new();

	set_nodes(comparison, match, nodes, name_index_find(comparison->names, name, nodes));
}

const char *name_find_device(const char *name)
{
	static const char *const beginnings[] = { "mlx", "HCA-", "ib", "hfi", "qib", "mthca" };
	const char *device = name + strcspn(name, " ");

	device += strspn(device, " ");
	if (strchr(device, ' ') || !strpbrk(device, "0123456789"))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(beginnings); i++)
		if (!g_ascii_strncasecmp(device, beginnings[i], strlen(beginnings[i])))
			return device;
	return NULL;
}

/* A new driver or host name may have changed "gpu1 HCA-1" into "gpu1.example.org mlx5_0". */
static enum name_fit find_host_of_adapter(const struct comparison *comparison, struct match *match,
					  GPtrArray *nodes)
{
	const char *name = match->planned->name;
	g_autofree char *host = g_strndup(name, strcspn(name, " "));
	const enum name_fit fit = find_by_name(comparison, host, nodes);

	if (classify(nodes, fit) == MATCH_HOST)
		match->device = name_find_device(name);
	else
		g_ptr_array_set_size(nodes, 0);
	return fit;
}

/* A GUID beside a name is used only where the name is not enough, so that a replaced node is not a fault. */
static void find_nodes(struct comparison *comparison, struct match *match)
{
	const struct plan_node *planned = match->planned;
	const struct netdisc_node *namesake =
		planned->guid ? name_index_find_any(comparison->names, planned->name) : NULL;
	const bool needs_guid = namesake && is_nameless(namesake);
	GPtrArray *nodes = g_ptr_array_new();
	enum name_fit fit = needs_guid ? FIT_NODE : find_by_name(comparison, planned->name, nodes);

	if (!nodes->len) {
		find_by_guid(comparison->fabric,
			     needs_guid ? planned->guid : find_guid_in_name(planned->name), nodes);
		fit = FIT_NODE;
	}
	if (!nodes->len && !needs_guid && name_find_device(planned->name))
		fit = find_host_of_adapter(comparison, match, nodes);
	set_nodes(comparison, match, nodes, fit);
}

void match_nodes(struct comparison *comparison)
{
	g_autoptr(GHashTable) absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < comparison->plan->nodes->len; i++) {
		struct match *match = g_new0(struct match, 1);

		g_ptr_array_add(comparison->matches, match);
		match->planned = comparison->plan->nodes->pdata[i];
		find_nodes(comparison, match);
		comparison->match_of[i] = match;
		if (match->kind != MATCH_NONE)
			continue;

		/* All spellings of an absent name are one node. */
		g_autofree char *folded = name_fold(match->planned->name);
		g_autofree char *key =
			g_strdup_printf("%" G_GINT64_MODIFIER "x %s", match->planned->guid, folded);
		comparison->match_of[i] = g_hash_table_lookup(absent, key) ?: match;
		if (comparison->match_of[i] == match) {
			match->cables = g_ptr_array_new();
			g_hash_table_insert(absent, g_steal_pointer(&key), match);
		}
	}
}
