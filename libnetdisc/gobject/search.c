/* SPDX-License-Identifier: BSD-2-Clause */
/* Breadth-first search. */
#include "private.h"

#include <netdisc/names.h>

struct NdgSearch {
	NdgFabric *owner;
	struct netdisc_bfs *bfs;
};

static void clear_search(NdgSearch *self)
{
	netdisc_bfs_free(self->bfs);
	ndg_fabric_unref(self->owner);
}

NDG_DEFINE_BOX(NdgSearch, ndg_search, clear_search)

NdgSearch *ndg_fabric_bfs(NdgFabric *self, NdgNode *start, GError **error)
{
	const struct netdisc_node *own = start ? ndg_fabric_match_node(self, start, error) : NULL;
	struct netdisc_bfs *bfs = NULL;

	if (start && !own)
		return NULL;

	const int result = own ? netdisc_bfs_new(self->fabric, own, 0, &bfs)
			       : netdisc_bfs_new_from_origin(self->fabric, &bfs);
	if (result < 0)
		return ndg_fail(error, result,
				"this fabric lacks the port that it was seen from; name a node to start at");
	return NDG_BOX(NdgSearch, ndg_fabric_ref(self), bfs);
}

NdgNode *ndg_search_get_start(NdgSearch *self)
{
	return ndg_node_wrap(self->owner, netdisc_bfs_get_node(self->bfs, 0));
}

GList *ndg_search_get_nodes(NdgSearch *self)
{
	GList *list = NULL;

	for (size_t i = netdisc_bfs_count_nodes(self->bfs); i-- > 0;)
		list = g_list_prepend(list, ndg_node_wrap(self->owner, netdisc_bfs_get_node(self->bfs, i)));
	return list;
}

int ndg_search_get_hops(NdgSearch *self, NdgNode *node)
{
	const struct netdisc_node *own = ndg_fabric_match_node(self->owner, node, NULL);

	return own ? netdisc_bfs_get_hops(self->bfs, own) : -EHOSTUNREACH;
}

static void *fail_to_reach(const struct netdisc_node *node, int code, GError **error)
{
	g_autofree char *name = netdisc_node_describe(node);

	if (code == -E2BIG)
		return ndg_fail(error, code, "%s is more than %d hops away", name, MADFSM_MAX_HOPS);
	return ndg_fail(error, code, "no known way leads to %s", name);
}

char *ndg_search_get_route(NdgSearch *self, NdgNode *node, GError **error)
{
	const struct netdisc_node *own = ndg_fabric_match_node(self->owner, node, error);
	char text[MADFSM_ROUTE_TEXT_SIZE];
	struct madfsm_route route;

	if (!own)
		return NULL;

	const int result = netdisc_bfs_get_route(self->bfs, own, &route);
	return result < 0 ? fail_to_reach(own, result, error) : g_strdup(madfsm_route_format(&route, text));
}

GList *ndg_search_get_path(NdgSearch *self, NdgNode *node, GError **error)
{
	const struct netdisc_node *own = ndg_fabric_match_node(self->owner, node, error);
	g_autofree const struct netdisc_port **ports = NULL;
	GList *list = NULL;

	if (!own)
		return NULL;

	int length = netdisc_bfs_dup_path(self->bfs, own, 0, &ports);
	if (length < 0)
		return fail_to_reach(own, length, error);
	while (length-- > 0)
		list = g_list_prepend(list, ndg_port_wrap(self->owner, ports[length]));
	return list;
}
