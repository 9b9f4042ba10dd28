/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes forwarding tables in the text of dump_fts. */
#include "../tables/tables.h"
#include "formats.h"
#include "put.h"

#include <madfsm/transport.h>
#include <netdisc/bfs.h>

#include <inttypes.h>

struct writer {
	FILE *stream;
	const struct netdisc_fabric *fabric;
	struct netdisc_bfs *bfs; /* NULL if the fabric has no origin */
	GPtrArray *lines;        /* by LID, since all switches' lines for a LID differ only in the port */
	GString *text;
};

/* A line begins as in "0x001e 006". */
enum { PORT_OFFSET = sizeof "0x001e", PORT_DIGITS = 3 };

static const char *const type_names[] = {
	[NETDISC_NODE_CA] = "Channel Adapter",
	[NETDISC_NODE_SWITCH] = "Switch",
	[NETDISC_NODE_ROUTER] = "Router",
};

static const char *get_shown_name(const struct netdisc_node *node, char text[DESCRIPTION_SIZE + 1])
{
	return node->mapped_name ?: node_show_description(node, text);
}

/* OpenSM's file engine gives the entry to the port with that GUID, even if the port has another LID by then.
 */
static char *make_line(const struct netdisc_port *owner, unsigned lid)
{
	char name[DESCRIPTION_SIZE + 1];

	if (!owner || !(owner->known & PORT_GUID))
		return g_strdup_printf("0x%04x 000 : (node info not available fabric scan)\n", lid);
	if (lid != owner->lid)
		return g_strdup_printf("0x%04x 000 : (path #%u out of %u: portguid 0x%016" PRIx64 ")\n", lid,
				       lid - owner->lid + 1, 1U << owner->lmc, owner->guid);
	return g_strdup_printf("0x%04x 000 : (%s portguid 0x%016" PRIx64 ": '%s')\n", lid,
			       type_names[owner->node->type], owner->guid, get_shown_name(owner->node, name));
}

static void append_entry(struct writer *writer, unsigned lid, unsigned port)
{
	const size_t start = writer->text->len + PORT_OFFSET;
	void **line = &writer->lines->pdata[lid];

	if (!*line)
		*line = make_line(netdisc_fabric_find_lid(writer->fabric, (uint16_t)lid, NULL), lid);
	g_string_append(writer->text, *line);
	for (unsigned digit = PORT_DIGITS; digit--; port /= 10)
		writer->text->str[start + digit] = (char)('0' + port % 10);
}

static void append_header(const struct writer *writer, const struct netdisc_node *node, unsigned top)
{
	char name[DESCRIPTION_SIZE + 1], path[MADFSM_ROUTE_TEXT_SIZE];
	struct madfsm_route route;

	g_string_append_printf(writer->text, "Unicast lids [0x0-0x%x] of switch ", top);
	if (writer->bfs && netdisc_bfs_get_route(writer->bfs, node, &route) == 0)
		g_string_append_printf(writer->text, "DR path slid 0; dlid 0; %s",
				       madfsm_route_format(&route, path));
	else
		g_string_append_printf(writer->text, "Lid %u", node->ports->lid);
	g_string_append_printf(writer->text,
			       " guid 0x%016" PRIx64 " (%s):\n"
			       "  Lid  Out   Destination\n"
			       "       Port     Info \n",
			       node->guid, get_shown_name(node, name));
}

/* Appends a line for the unknown entries from @first on, and returns the last of them. */
static unsigned append_gap(GString *text, const struct table_row *row, unsigned first, unsigned top)
{
	unsigned last = first;

	while (last < top && !table_row_is_known(row, last + 1))
		last++;
	g_string_append_printf(text, "Unknown lids [0x%x-0x%x]: they were not read\n", first, last);
	return last;
}

static void write_table(struct writer *writer, const struct netdisc_node *node, const struct table_row *row)
{
	const unsigned top = row->has_top ? row->n_lids - 1 : MADFSM_MAX_UNICAST_LID;
	unsigned n_valid = 0;

	append_header(writer, node, top);
	for (unsigned lid = 0; lid <= top; lid++) {
		const int port = table_row_get_port(row, lid);

		if (port < 0) {
			lid = append_gap(writer->text, row, lid, top);
		} else if (port <= node->n_ports && port != NETDISC_NO_ROUTE) {
			append_entry(writer, lid, (unsigned)port);
			n_valid++;
		}
	}
	g_string_append_printf(writer->text, "%u valid lids dumped \n", n_valid);
	fwrite(writer->text->str, 1, writer->text->len, writer->stream);
	g_string_truncate(writer->text, 0);
}

/* What netdisc_tables_write() was asked for. */
struct selection {
	const struct netdisc_tables *tables;
	const struct netdisc_fabric *fabric;
	const uint64_t *switches; /* NULL for all */
	size_t count;
};

static void write_selection(FILE *stream, void *data)
{
	const struct selection *selection = data;
	const struct netdisc_tables *tables = selection->tables;
	const struct netdisc_fabric *fabric = selection->fabric;
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) text = g_string_new(NULL);
	struct writer writer = { stream, fabric, .lines = lines, .text = text };

	g_ptr_array_set_size(lines, MADFSM_MAX_UNICAST_LID + 1);
	netdisc_bfs_new_from_origin(fabric, &writer.bfs);
	for (size_t i = 0; i < selection->count && !ferror(stream); i++) {
		const uint64_t guid =
			selection->switches ? selection->switches[i] : netdisc_tables_get_guid(tables, i);
		const struct netdisc_node *node = netdisc_fabric_find_node(fabric, guid);
		const struct table_row *row = tables_find_row(tables, guid);

		if (row && node && node_is_switch(node))
			write_table(&writer, node, row);
	}
	netdisc_bfs_free(writer.bfs);
}

int netdisc_tables_write(const struct netdisc_tables *tables, const struct netdisc_fabric *fabric,
			 const uint64_t *switches, size_t n_switches, FILE *stream,
			 struct madfsm_error *error)
{
	struct selection selection = { tables, fabric, switches,
				       switches ? n_switches : netdisc_tables_count_switches(tables) };

	return stream_fill(stream, write_selection, &selection, error);
}
