/* SPDX-License-Identifier: BSD-2-Clause */
/* A node's firmware, and the agent of Mellanox's vendor class that tells of it. */
#include "changes.h"
#include "traffic.h"

#include <netdisc/firmware.h>
#include <netdisc/names.h>

#define USUAL_UPTIME_US (100 * G_TIME_SPAN_DAY)
#define RESTARTED_UPTIME_US G_TIME_SPAN_MINUTE

static const struct sim_firmware usual_of_switch = { { 27, 2012, 1010 }, "MT_0000000063" };
static const struct sim_firmware usual_of_adapter = { { 20, 39, 1002 }, "MT_0000000223" };

bool sim_parse_version(const char *text, struct sim_version *ret)
{
	g_auto(GStrv) parts = g_strsplit(text, ".", 0);
	guint64 numbers[3];

	if (g_strv_length(parts) != G_N_ELEMENTS(numbers))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		if (!g_ascii_string_to_unsigned(parts[i], 10, 0, UINT32_MAX, &numbers[i], NULL))
			return false;
	*ret = (struct sim_version){ (uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2] };
	return true;
}

/* The devices have kept running since the fabric was captured, or a diff from it would find them restarted.
 */
static int64_t get_uptime_us(const struct netdisc_fabric *fabric, const struct netdisc_node *node)
{
	const int64_t uptime_s = netdisc_node_get_uptime_s(node),
		      time_us = netdisc_fabric_get_time_us(fabric);

	if (uptime_s < 0)
		return USUAL_UPTIME_US;
	return uptime_s * G_USEC_PER_SEC + (time_us < 0 ? 0 : MAX(g_get_real_time() - time_us, 0));
}

void sim_load_firmware(struct netdisc_sim *sim)
{
	const bool is_made_up = !netdisc_fabric_has_firmware(sim->fabric);

	FOR_EACH_NODE(node, sim) {
		struct sim_firmware *firmware = &node->firmware;
		const char *version = netdisc_node_get_firmware_version(node->source);

		if (is_made_up)
			*firmware = node->is_switch ? usual_of_switch : usual_of_adapter;
		else if (version && sim_parse_version(version, &firmware->version))
			g_strlcpy(firmware->psid, netdisc_node_get_psid(node->source) ?: "",
				  sizeof firmware->psid);
		firmware->started_us = sim->now_us - get_uptime_us(sim->fabric, node->source);
	}
}

void sim_record_firmware(const struct sim_node *node, struct netdisc_node *copy)
{
	const struct sim_version *version = &node->firmware.version;

	if (!netdisc_node_get_firmware_version(copy))
		return;
	netdisc_node_set_firmware_version(copy, version->major, version->minor, version->subminor);
	netdisc_node_set_psid(copy, node->firmware.psid, sizeof node->firmware.psid);
}

void sim_set_firmware(G_GNUC_UNUSED struct netdisc_sim *sim, const struct argument *arguments)
{
	struct sim_firmware *firmware = &arguments[0].node->firmware;

	firmware->version = arguments[1].version;
	if (arguments[2].word)
		g_strlcpy(firmware->psid, arguments[2].word, sizeof firmware->psid);
}

void sim_restart(struct netdisc_sim *sim, const struct argument *arguments)
{
	arguments[0].node->firmware.started_us =
		sim->now_us - (arguments[1].word ? (int64_t)arguments[1].number : RESTARTED_UPTIME_US);
}

/* ---- The agent ---- */

/* Like a real device, it leaves the short version at 0.0.0 unless the numbers fit there. */
static void put_version(struct madfsm_general_info *info, const struct sim_version *version)
{
	madfsm_general_info_set_extended_major(info, version->major);
	madfsm_general_info_set_extended_minor(info, version->minor);
	madfsm_general_info_set_extended_sub_minor(info, version->subminor);
	if ((version->major | version->minor | version->subminor) > UINT8_MAX)
		return;
	madfsm_general_info_set_major(info, (uint8_t)version->major);
	madfsm_general_info_set_minor(info, (uint8_t)version->minor);
	madfsm_general_info_set_sub_minor(info, (uint8_t)version->subminor);
}

/* These fields are constant. They are not 0, so that tests can check their offsets with another tool. */
static void put_build(struct madfsm_general_info *info)
{
	madfsm_general_info_set_hardware_revision(info, 0xa1);
	madfsm_general_info_set_build_id(info, 0x1234);
	madfsm_general_info_set_year(info, 0x2023);
	madfsm_general_info_set_month(info, 0x11);
	madfsm_general_info_set_day(info, 0x28);
	madfsm_general_info_set_time(info, 0x1745);
	madfsm_general_info_set_ini_file_version(info, 7);
}

static int get_general_info(const struct sim_request *request)
{
	const struct sim_node *node = request->arrival->node;
	const struct sim_firmware *firmware = &node->firmware;
	const int64_t uptime_s = (request->sim->now_us - firmware->started_us) / G_USEC_PER_SEC;
	struct madfsm_general_info info = { 0 };

	if (!firmware->version.major && !firmware->version.minor && !firmware->version.subminor)
		return MADFSM_STATUS_BAD_ATTRIBUTE;
	madfsm_general_info_set_device_id(&info,
					  (uint16_t)known_or(netdisc_node_get_device_id(node->source), 0));
	madfsm_general_info_set_uptime(&info, (uint32_t)CLAMP(uptime_s, 1, UINT32_MAX));
	madfsm_general_info_set_psid(&info, firmware->psid, strlen(firmware->psid));
	put_version(&info, &firmware->version);
	put_build(&info);
	madfsm_gmp_set_data((void *)request->reply->data, &info, sizeof info);
	return 0;
}

static int get_class_port_info(const struct sim_request *request)
{
	struct madfsm_class_port_info info = { 0 };

	madfsm_class_port_info_set_base_version(&info, 1);
	madfsm_class_port_info_set_class_version(&info, 1);
	madfsm_class_port_info_set_resp_time_value(&info, SUBNET_TIMEOUT);
	madfsm_gmp_set_data((void *)request->reply->data, &info, sizeof info);
	return 0;
}

/* Other vendors' devices lack the class, and real aggregation nodes refuse it with the same status. */
static bool has_agent(const struct netdisc_node *node)
{
	return netdisc_node_get_vendor_id(node) == MELLANOX && !netdisc_node_is_aggregation_node(node);
}

int sim_answer_mlnx(const struct sim_request *request)
{
	if (!has_agent(request->arrival->node->source) ||
	    madfsm_mad_header_get_class_version(request->header) != 1)
		return MADFSM_STATUS_BAD_VERSION;
	if (madfsm_mad_header_get_method(request->header) != MADFSM_METHOD_GET)
		return MADFSM_STATUS_BAD_METHOD;
	switch (madfsm_mad_header_get_attribute_id(request->header)) {
	case MADFSM_ATTR_CLASS_PORT_INFO:
		return get_class_port_info(request);
	case MADFSM_ATTR_GENERAL_INFO:
		return get_general_info(request);
	default:
		return MADFSM_STATUS_BAD_ATTRIBUTE;
	}
}
