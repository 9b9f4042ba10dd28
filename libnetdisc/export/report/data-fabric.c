/* SPDX-License-Identifier: BSD-2-Clause */
/* The nodes and ports in the data of a report's page. */
#include "data.h"

enum { TYPE_ADAPTER, TYPE_SWITCH, TYPE_ROUTER, TYPE_AGGREGATION_NODE };
enum { PEER_DOWN = -1, PEER_UNKNOWN = -2 };

/* What many nodes or ports have in common is written once, and they refer to it by its index. */
struct palette {
	GPtrArray *items; /* of GBytes */
	GHashTable *indexes;
};

static struct palette palette_make(void)
{
	return (struct palette){ g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
				 g_hash_table_new(g_bytes_hash, g_bytes_equal) };
}

static void palette_clear(struct palette *palette)
{
	g_hash_table_unref(palette->indexes);
	g_ptr_array_unref(palette->items);
}

#define AUTO_PALETTE __attribute__((cleanup(palette_clear))) struct palette

static unsigned palette_add(struct palette *palette, const void *item, size_t size)
{
	g_autoptr(GBytes) key = g_bytes_new_static(item, size);
	void *index;

	if (g_hash_table_lookup_extended(palette->indexes, key, NULL, &index))
		return GPOINTER_TO_UINT(index);

	GBytes *copy = g_bytes_new(item, size);
	g_hash_table_insert(palette->indexes, copy, GUINT_TO_POINTER(palette->items->len));
	g_ptr_array_add(palette->items, copy);
	return palette->items->len - 1;
}

static const void *palette_get(const struct palette *palette, unsigned index)
{
	return g_bytes_get_data(palette->items->pdata[index], NULL);
}

/* ---- Nodes ---- */

static void put_guid(struct json_writer *json, uint64_t guid)
{
	char digits[2 * sizeof guid + 1] = "";

	for (size_t i = 2 * sizeof guid; i--; guid >>= 4)
		digits[i] = "0123456789abcdef"[guid & 0xf];
	json_put_string(json, NULL, digits);
}

static void put_name(struct json_writer *json, const struct netdisc_node *node)
{
	json_put_string(json, NULL, netdisc_node_get_short_name(node));
}

static void put_description(struct json_writer *json, const struct netdisc_node *node)
{
	char clean[DESCRIPTION_SIZE + 1];

	madfsm_text_clean(node->description, DESCRIPTION_SIZE, clean);
	json_put_string(json, NULL, strcmp(clean, netdisc_node_get_short_name(node)) != 0 ? clean : "");
}

static void put_node_guid(struct json_writer *json, const struct netdisc_node *node)
{
	put_guid(json, node->guid);
}

static void put_type(struct json_writer *json, const struct netdisc_node *node)
{
	if (node->type == NETDISC_NODE_CA)
		json_put_number(json, NULL,
				node_is_aggregation_node(node) ? TYPE_AGGREGATION_NODE : TYPE_ADAPTER);
	else
		json_put_number(json, NULL, node_is_switch(node) ? TYPE_SWITCH : TYPE_ROUTER);
}

static void put_n_ports(struct json_writer *json, const struct netdisc_node *node)
{
	json_put_number(json, NULL, node->n_ports);
}

static void put_host(struct json_writer *json, const struct netdisc_node *node)
{
	const struct netdisc_host *host = netdisc_node_get_host(node);

	data_put_signed(json, NULL, host ? (int64_t)netdisc_host_get_index(host) : -1);
}

static void describe_model(const struct netdisc_node *node, GString *text)
{
	g_string_truncate(text, 0);
	if (node->device_id)
		g_string_append_printf(text, "device 0x%04x", node->device_id);
	if (*node->firmware_version)
		g_string_append_printf(text, "%sfirmware %s", text->len ? ", " : "", node->firmware_version);
	if (*node->psid)
		g_string_append_printf(text, "%sPSID %s", text->len ? ", " : "", node->psid);
}

static const struct node_column {
	const char *key;
	void (*put)(struct json_writer *json, const struct netdisc_node *node);
} node_columns[] = {
	{ "name", put_name }, { "description", put_description }, { "guid", put_node_guid },
	{ "type", put_type }, { "n_ports", put_n_ports },         { "host", put_host },
};

void data_put_nodes(struct json_writer *json, const Content *content)
{
	g_autoptr(GString) model = g_string_new(NULL);
	AUTO_PALETTE models = palette_make();

	json_open_object(json, "nodes");
	FOR_EACH_IN(column, node_columns, G_N_ELEMENTS(node_columns)) {
		json_open_array(json, column->key);
		FOR_EACH_NODE(node, content->fabric)
			column->put(json, node);
		json_close_array(json);
	}
	json_open_array(json, "model");
	FOR_EACH_NODE(node, content->fabric) {
		describe_model(node, model);
		json_put_number(json, NULL, palette_add(&models, model->str, model->len + 1));
	}
	json_close_array(json);
	json_close_object(json);

	json_open_array(json, "models");
	for (unsigned i = 0; i < models.items->len; i++)
		json_put_string(json, NULL,
				content_print(content, "%s", (const char *)palette_get(&models, i)));
	json_close_array(json);
}

/* ---- Ports ---- */

/* Forms are compared byte by byte, so this has no padding. A member that is not known is zero. */
struct form {
	const char *state, *physical_state;
	uint32_t lanes;
	uint16_t speed, lmc;
	char label[NETDISC_LABEL_TEXT_SIZE];
};

static int64_t get_peer(const struct netdisc_port *port, void *first_places)
{
	if (port->peer)
		return ((const unsigned *)first_places)[port->peer->node->index] + port->peer->number;
	return port->number && port->link == NETDISC_LINK_UNKNOWN ? PEER_UNKNOWN : PEER_DOWN;
}

static int64_t get_form(const struct netdisc_port *port, void *forms)
{
	struct form form = {
		.state = netdisc_port_state_get_name(netdisc_port_get_state(port)),
		.physical_state = netdisc_physical_state_get_name(netdisc_port_get_physical_state(port)),
		.lanes = port->peer ? link_get_width(port) : port->width,
		.speed = port->peer ? link_get_speed(port) : port->speed,
		.lmc = port == port_get_base(port) ? port->lmc : 0,
	};

	netdisc_port_format_label(port, form.label);
	return palette_add(forms, &form, sizeof form);
}

static int64_t get_lid(const struct netdisc_port *port, void *data G_GNUC_UNUSED)
{
	return port == port_get_base(port) ? port->lid : 0;
}

static void put_form(struct json_writer *json, const struct form *form)
{
	char rate[RATE_TEXT_SIZE];

	json_open_object(json, NULL);
	if (form->lanes || form->speed)
		json_put_string(json, "rate", rate_format(form->lanes, form->speed, rate));
	json_put_string(json, "state", form->state);
	json_put_string(json, "physical", form->physical_state);
	if (*form->label)
		json_put_string(json, "label", form->label);
	if (form->lmc)
		json_put_number(json, "lmc", form->lmc);
	json_close_object(json);
}

static void put_port_guids(struct json_writer *json, const Content *content)
{
	json_open_array(json, "port_guids");
	FOR_EACH_NODE(node, content->fabric) {
		FOR_EACH_PORT(port, node) {
			if (port != port_get_base(port) || !(port->known & PORT_GUID) ||
			    port->guid == node->guid)
				continue;
			json_open_array(json, NULL);
			data_put_place(json, NULL, content, place_of(port));
			put_guid(json, port->guid);
			json_close_array(json);
		}
	}
	json_close_array(json);
}

void data_put_ports(struct json_writer *json, const Content *content)
{
	AUTO_PALETTE forms = palette_make();
	const unsigned blank = palette_add(&forms, &(struct form){ 0 }, sizeof(struct form));

	json_open_object(json, "ports");
	data_put_port_column(json, "peer", content, get_peer, content->first_places, PEER_DOWN);
	data_put_port_column(json, "form", content, get_form, &forms, blank);
	data_put_port_column(json, "lid", content, get_lid, NULL, 0);
	json_close_object(json);

	json_open_array(json, "forms");
	for (unsigned i = 0; i < forms.items->len; i++)
		put_form(json, palette_get(&forms, i));
	json_close_array(json);
	put_port_guids(json, content);
}
