/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists each host's links, and finds the hosts that are of one kind. */
#include "model.h"

uint64_t name_hash_family(const char *name)
{
	uint64_t hash = 0;

	for (const char *at = name; *at; at++)
		if (!g_ascii_isdigit(*at) || !g_ascii_isdigit(at[1]))
			hash = hash_mix(hash, g_ascii_isdigit(*at) ? '0' : g_ascii_tolower(*at));
	return hash;
}

uint64_t host_link_hash_device(const struct host_link *link)
{
	uint64_t hash = link->port->number;

	for (const char *at = link->device; *at; at++)
		if (!g_ascii_isspace(*at))
			hash = hash_mix(hash, *at);
	return hash;
}

const struct host_node *structure_get_host(const Structure *structure, const struct netdisc_port *port)
{
	const struct netdisc_host *host = netdisc_node_get_host(port->node);

	return host ? &structure->hosts[netdisc_host_get_index(host)] : NULL;
}

static void list_links(const Structure *structure, struct host_node *host)
{
	const size_t name_length = strlen(netdisc_host_get_name(host->host));
	const struct netdisc_node *adapter;

	for (size_t i = 0; (adapter = netdisc_host_get_adapter(host->host, i)); i++) {
		const char *device = adapter->description + name_length;

		FOR_EACH_PORT(port, adapter)
			if (port->peer)
				host->links[host->n_links++] =
					(struct host_link){ port, switch_behind(structure, port),
							    device + strspn(device, " ") };
	}
}

static void hash_links(struct host_node *host)
{
	uint64_t last_device = 0, model = 0;
	bool has_repeat = false;
	unsigned lead = 0;

	FOR_EACH_HOST_LINK(link, host) {
		const uint64_t device = host_link_hash_device(link),
			       own_model = node_hash_model(link->port->node);

		has_repeat |= device == last_device;
		last_device = device;
		host->numbering = hash_mix(host->numbering, device);
		host->layout = hash_mix(host->layout, link->leaf ? link->leaf->node->index + 1 : 0);

		/* The model that most of its adapters have stays the same if one of them is lost. */
		if (majority_vote(&lead, own_model == model))
			model = own_model;
	}
	host->numbering = has_repeat ? 0 : host->numbering;
	host->kind = model;
}

static void find_families(const Structure *structure)
{
	g_autoptr(GHashTable) first_members = g_hash_table_new(guid_hash, g_int64_equal);
	g_autofree bool *has_relative = g_new0(bool, structure->n_hosts);
	size_t n_related = 0;

	FOR_EACH_HOST(host, structure) {
		host->family = name_hash_family(netdisc_host_get_name(host->host));

		const struct host_node *first = g_hash_table_lookup(first_members, &host->family);
		if (!first) {
			g_hash_table_insert(first_members, &host->family, host);
			continue;
		}
		n_related += 1 + !has_relative[first - structure->hosts];
		has_relative[first - structure->hosts] = has_relative[host - structure->hosts] = true;
	}
	FOR_EACH_HOST(host, structure) {
		if (2 * n_related < structure->n_hosts && !has_relative[host - structure->hosts])
			host->family = NO_FAMILY;
		host->kind = hash_mix(host->kind, host->family);
	}
}

void structure_list_hosts(Structure *structure)
{
	size_t n_links = 0;

	FOR_EACH_NODE(node, structure->fabric)
		n_links += node_is_switch(node) ? 0 : node->n_ports;
	structure->n_hosts = (unsigned)netdisc_fabric_count_hosts(structure->fabric);
	structure->hosts = g_new0(struct host_node, structure->n_hosts);
	structure->host_links = g_new(struct host_link, n_links);

	struct host_link *room = structure->host_links;
	FOR_EACH_HOST(host, structure) {
		host->host = netdisc_fabric_get_host(structure->fabric, host - structure->hosts);
		host->links = room;
		list_links(structure, host);
		hash_links(host);
		room += host->n_links;
	}
	find_families(structure);
}

void device_append(GString *text, const char *before, const struct host_link *link)
{
	char device[DESCRIPTION_SIZE + 1];

	madfsm_text_clean(link->device, strlen(link->device), device);
	g_string_append_printf(text, "%s%s", before, g_strchomp(device));
	if (link->port->number > 1)
		g_string_append_printf(text, "%sport %u", *device ? " " : "", link->port->number);
}
