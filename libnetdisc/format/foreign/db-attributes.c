/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts NodeInfo, SwitchInfo and PortInfo together again from the tables of a db_csv. */
#include "../attributes.h"
#include "db-table.h"

#include <madfsm/layout.h>

/* A column that holds a field of an attribute as it is. No key, such as MKey, is among them. */
struct column_name {
	const char *column, *field;
};

/* clang-format off */

static const struct column_name node_columns[] = {
	{ "BaseVersion" }, { "ClassVersion" }, { "NodeType" }, { "NumPorts" }, { "SystemImageGUID" },
	{ "NodeGUID" }, { "PortGUID" }, { "PartitionCap" }, { "DeviceID" }, { "Revision" },
	{ "LocalPortNum" }, { "VendorID" },
};

static const struct column_name switch_columns[] = {
	{ "LinearFDBCap" }, { "RandomFDBCap" }, { "MCastFDBCap", "MulticastFDBCap" }, { "LinearFDBTop" },
	{ "DefPort", "DefaultPort" }, { "DefMCastPriPort", "DefaultMulticastPrimaryPort" },
	{ "DefMCastNotPriPort", "DefaultMulticastNotPrimaryPort" }, { "LifeTimeValue" }, { "PortStateChange" },
	{ "OptimizedSLVLMapping", "OptimizedSLtoVLMappingProgramming" }, { "LIDsPerPort" },
	{ "PartEnfCap", "PartitionEnforcementCap" }, { "InbEnfCap", "InboundEnforcementCap" },
	{ "OutbEnfCap", "OutboundEnforcementCap" }, { "FilterRawInbCap", "FilterRawInboundCap" },
	{ "FilterRawOutbCap", "FilterRawOutboundCap" }, { "ENP0", "EnhancedPort0" },
	{ "MCastFDBTop", "MulticastFDBTop" },
};

static const struct column_name port_columns[] = {
	{ "GIDPrfx", "GIDPrefix" }, { "LID" }, { "LMC" }, { "MSMLID", "MasterSMLID" }, { "MSMSL", "MasterSMSL" },
	{ "CapMsk", "CapabilityMask" }, { "CapMsk2", "CapabilityMask2" }, { "LocalPortNum" },
	{ "LinkWidthEn", "LinkWidthEnabled" }, { "LinkWidthSup", "LinkWidthSupported" },
	{ "LinkWidthActv", "LinkWidthActive" }, { "PortState" }, { "PortPhyState", "PortPhysicalState" },
	{ "LinkDownDefState", "LinkDownDefaultState" }, { "NMTU", "NeighborMTU" }, { "MTUCap" }, { "VLCap" },
	{ "OpVLs", "OperationalVLs" }, { "VLStallCnt", "VLStallCount" }, { "HOQLife" }, { "GUIDCap" },
	{ "SubnTmo", "SubnetTimeOut" }, { "RespTimeValue" },
};

/* clang-format on */

struct column {
	int number;
	const struct madfsm_field *field;
};

static void find_columns(const struct db_table *table, const char *attribute, const struct column_name *names,
			 size_t count, struct column *columns)
{
	const struct madfsm_layout *layout = madfsm_layout_find(attribute);

	for (size_t i = 0; i < count; i++) {
		columns[i].number = db_table_find(table, names[i].column);
		columns[i].field = madfsm_layout_find_field(layout, names[i].field ?: names[i].column);
		g_assert(columns[i].field && !madfsm_field_is_secret(columns[i].field));
	}
}

static void fill_attribute(struct db_table *table, const struct column *columns, size_t count,
			   void *attribute)
{
	uint64_t value;

	for (const struct column *column = columns; column < columns + count; column++)
		if (db_table_get_number(table, column->number,
					UINT64_MAX >> (64 - madfsm_field_get_bits(column->field)), &value))
			madfsm_field_set_number(column->field, attribute, 0, value);
}

/*
 * Returns @bit if the cell is absent. The attribute then has a 0 there, which must not be taken for a known
 * value.
 */
static uint32_t if_absent(struct db_table *table, int column, uint32_t bit)
{
	uint64_t value;

	return db_table_get_number(table, column, UINT64_MAX, &value) ? 0 : bit;
}

/* ---- NODES and SWITCHES ---- */

void db_read_nodes(struct db_table *table)
{
	const int guid = db_table_need(table, "NodeGUID"), type = db_table_need(table, "NodeType"),
		  n_ports = db_table_need(table, "NumPorts"), description = db_table_find(table, "NodeDesc"),
		  vendor_id = db_table_find(table, "VendorID"), device_id = db_table_find(table, "DeviceID"),
		  system_guid = db_table_find(table, "SystemImageGUID");
	struct column columns[G_N_ELEMENTS(node_columns)];

	find_columns(table, "NodeInfo", node_columns, G_N_ELEMENTS(columns), columns);
	while (db_table_next_row(table)) {
		const uint64_t node_guid = db_table_need_number(table, guid, UINT64_MAX),
			       node_type = db_table_need_number(table, type, UINT8_MAX),
			       node_ports = db_table_need_number(table, n_ports, UINT8_MAX);
		struct madfsm_node_info info = { 0 };
		struct netdisc_node *node = NULL;

		fill_attribute(table, columns, G_N_ELEMENTS(columns), &info);
		table->status = table->status
					?: reader_add_node(table->reader, node_guid, (unsigned)node_type,
							   (unsigned)node_ports, &node);
		if (table->status)
			return;
		netdisc_node_set_info(node, &info);
		node->known &= ~(if_absent(table, vendor_id, NODE_VENDOR_ID) |
				 if_absent(table, device_id, NODE_DEVICE_ID) |
				 if_absent(table, system_guid, NODE_SYSTEM_GUID));
		if (description != DB_NO_COLUMN)
			node_set_shown_name(node, db_table_get_text(table, description));
	}
}

void db_read_switches(struct db_table *table)
{
	const int guid = db_table_need(table, "NodeGUID"), enhanced = db_table_find(table, "ENP0");
	struct column columns[G_N_ELEMENTS(switch_columns)];
	struct netdisc_node *node;

	find_columns(table, "SwitchInfo", switch_columns, G_N_ELEMENTS(columns), columns);
	while (db_table_next_row(table) && (node = db_table_need_node(table, guid))) {
		struct madfsm_switch_info info = { 0 };

		if (!node_is_switch(node)) {
			db_table_fail(table, "%s is no switch in NODES", netdisc_node_get_name(node));
			return;
		}
		fill_attribute(table, columns, G_N_ELEMENTS(columns), &info);
		netdisc_node_set_switch_info(node, &info);
		node->known &= ~if_absent(table, enhanced, NODE_ENHANCED_PORT0);
	}
}

/* ---- PORTS ---- */

struct port_table {
	int guid, port_guid, number, lid, lmc, capabilities;
	int active_speed, supported_speeds, enabled_speeds;
	struct column columns[G_N_ELEMENTS(port_columns)];
};

/* The codes of the fields that hold speeds, which ibdiagnet packs into one mask. */
struct speed_codes {
	uint8_t legacy, ext, mlnx, ext2;
};

static struct speed_codes get_speeds(struct db_table *table, int column)
{
	enum { MASK_FDR10 = 0x10000, MASK_XDR = 0x1000000 };
	uint64_t mask = 0;

	db_table_get_number(table, column, UINT32_MAX, &mask);
	return (struct speed_codes){
		.legacy = mask & 0xf,
		.ext = mask >> 8 & 0xf,
		.mlnx = mask & MASK_FDR10 ? MADFSM_MLNX_SPEED_FDR10 : 0,
		.ext2 = mask & MASK_XDR ? MADFSM_LINK_SPEED_EXT2_XDR : 0,
	};
}

/* Returns whether the port has the vendor's speed, FDR10, so that @mlnx_info says anything. */
static bool fill_speeds(struct db_table *table, const struct port_table *ports, struct madfsm_port_info *info,
			struct madfsm_mlnx_ext_port_info *mlnx_info)
{
	const struct speed_codes active = get_speeds(table, ports->active_speed),
				 supported = get_speeds(table, ports->supported_speeds),
				 enabled = get_speeds(table, ports->enabled_speeds);

	madfsm_port_info_set_link_speed_active(info, active.legacy);
	madfsm_port_info_set_link_speed_ext_active(info, active.ext);
	madfsm_port_info_set_link_speed_ext2_active(info, active.ext2);
	madfsm_mlnx_ext_port_info_set_link_speed_active(mlnx_info, active.mlnx);
	madfsm_port_info_set_link_speed_supported(info, supported.legacy);
	madfsm_port_info_set_link_speed_ext_supported(info, supported.ext);
	madfsm_port_info_set_link_speed_ext2_supported(info, supported.ext2);
	madfsm_mlnx_ext_port_info_set_link_speed_supported(mlnx_info, supported.mlnx);
	madfsm_port_info_set_link_speed_enabled(info, enabled.legacy);
	madfsm_port_info_set_link_speed_ext_enabled(info, enabled.ext);
	madfsm_port_info_set_link_speed_ext2_enabled(info, enabled.ext2);
	madfsm_mlnx_ext_port_info_set_link_speed_enabled(mlnx_info, enabled.mlnx);
	return active.mlnx || supported.mlnx;
}

/* A switch's port 0 says how to read the others' speeds, and in a sorted file its row need not come first. */
static void decode_earlier_speeds(struct netdisc_node *node)
{
	FOR_EACH_PORT(port, node)
		if (port->number && port->state > MADFSM_PORT_STATE_DOWN)
			netdisc_port_set_speed(port, port_decode_speed(port));
}

static void read_port(struct db_table *table, const struct port_table *ports, struct netdisc_port *port)
{
	struct madfsm_mlnx_ext_port_info mlnx_info = { 0 };
	struct madfsm_port_info info = { 0 };
	const bool has_mlnx_info = fill_speeds(table, ports, &info, &mlnx_info);
	uint64_t guid, capabilities;

	if (port->known & PORT_INFO)
		db_table_fail(table, "%s port %u has a second row", netdisc_node_get_name(port->node),
			      port->number);
	fill_attribute(table, ports->columns, G_N_ELEMENTS(ports->columns), &info);
	/* Without the capabilities, the extended speeds in the masks would not count. */
	if (port == port_get_base(port) &&
	    !db_table_get_number(table, ports->capabilities, UINT32_MAX, &capabilities))
		port_info_allow_all_speeds(&info);
	netdisc_port_set_info(port, &info, has_mlnx_info ? &mlnx_info : NULL);
	if (port->state == MADFSM_PORT_STATE_DOWN)
		netdisc_port_set_down(port);
	if (port != port_get_base(port))
		return;
	port->known &= ~(if_absent(table, ports->lid, PORT_LID) | if_absent(table, ports->lmc, PORT_LMC));
	if (db_table_get_number(table, ports->port_guid, UINT64_MAX, &guid) && guid)
		netdisc_port_set_guid(port, guid);
	if (node_is_switch(port->node))
		decode_earlier_speeds(port->node);
}

void db_read_ports(struct db_table *table)
{
	struct port_table ports = {
		.guid = db_table_need(table, "NodeGuid"),
		.port_guid = db_table_find(table, "PortGuid"),
		.number = db_table_need(table, "PortNum"),
		.lid = db_table_find(table, "LID"),
		.lmc = db_table_find(table, "LMC"),
		.capabilities = db_table_find(table, "CapMsk"),
		.active_speed = db_table_find(table, "LinkSpeedActv"),
		.supported_speeds = db_table_find(table, "LinkSpeedSup"),
		.enabled_speeds = db_table_find(table, "LinkSpeedEn"),
	};
	struct netdisc_port *port;

	find_columns(table, "PortInfo", port_columns, G_N_ELEMENTS(ports.columns), ports.columns);
	while (db_table_next_row(table) && (port = db_table_need_port(table, ports.guid, ports.number)))
		read_port(table, &ports, port);
}
