/* SPDX-License-Identifier: BSD-2-Clause */
/* Compares the firmware versions of devices that have one model and PSID. */
#include <netdisc/firmware.h>

#include "findings.h"
#include "lists.h"

enum { NEEDED_FIELDS = NODE_DEVICE_ID | NODE_PSID | NODE_FIRMWARE_VERSION };

/* A stretch of the sorted devices: those of one model and PSID, or those of them that have one version. */
struct run {
	const struct netdisc_node *const *nodes;
	unsigned count;
};

static int compare_models(const struct netdisc_node *a, const struct netdisc_node *b)
{
	return COMPARE(a->type, b->type) ?: COMPARE(a->device_id, b->device_id) ?: strcmp(a->psid, b->psid);
}

static int compare_versions(const struct netdisc_node *a, const struct netdisc_node *b)
{
	return strverscmp(a->firmware_version, b->firmware_version);
}

static int compare_devices(const void *a, const void *b)
{
	const struct netdisc_node *const *first = a, *const *second = b;

	return compare_models(*first, *second) ?: compare_versions(*first, *second) ?: nodes_compare_names(*first, *second);
}

/* Removes the first node from @rest, together with those after it that compare equal, and returns them. */
static struct run take_run(struct run *rest,
			   int (*compare)(const struct netdisc_node *a, const struct netdisc_node *b))
{
	struct run run = { rest->nodes, 1 };

	while (run.count < rest->count && compare(run.nodes[0], run.nodes[run.count]) == 0)
		run.count++;
	*rest = (struct run){ rest->nodes + run.count, rest->count - run.count };
	return run;
}

/* Versions come oldest first, so the newest wins a tie. */
static struct run find_usual_version(struct run model)
{
	struct run usual = { model.nodes, 0 };

	while (model.count) {
		const struct run version = take_run(&model, compare_versions);

		if (version.count >= usual.count)
			usual = version;
	}
	return usual;
}

/* "32 adapters" */
static void append_count(GString *text, struct run devices)
{
	g_string_append_printf(text, "%u %s%s", devices.count, node_describe_type(devices.nodes[0]),
			       node_is_switch(devices.nodes[0]) ? "es" : "s");
}

/* "firmware 20.35.1012; 31 of the 32 adapters with device ID 0x101b and PSID X have the newer 20.39.1002" */
static char *describe_mismatch(struct run model, struct run usual, struct run odd)
{
	const struct netdisc_node *example = usual.nodes[0];
	GString *text = g_string_new(NULL);

	g_string_append_printf(text, "firmware %s; %u of the ", odd.nodes[0]->firmware_version, usual.count);
	append_count(text, model);
	g_string_append_printf(text, " with device ID 0x%x and PSID %s %s the %s %s", example->device_id,
			       example->psid, usual.count == 1 ? "has" : "have",
			       usual.nodes > odd.nodes ? "newer" : "older", example->firmware_version);
	madfsm_text_clean(text->str, text->len, text->str);
	return g_string_free(text, FALSE);
}

/* A warning about a whole node is at port 0 of a switch, and at an adapter's first port that has a cable. */
static const struct netdisc_port *get_place(const struct netdisc_node *node)
{
	return node_is_switch(node) ? node->ports : node_find_linked_port(node) ?: node->ports;
}

/* "16 adapters (gpu[041-042])" */
static char *describe_devices(struct run devices)
{
	g_autofree char *names = netdisc_nodes_fold(devices.nodes, devices.count);
	GString *text = g_string_new(NULL);

	append_count(text, devices);
	g_string_append_printf(text, " (%s)", names);
	return g_string_free(text, FALSE);
}

static void warn_of_version(struct netdisc_findings *findings, struct run odd, const char *evidence)
{
	const size_t first = netdisc_findings_count(findings);
	g_autofree char *devices = describe_devices(odd);

	for (unsigned i = 0; i < odd.count; i++)
		findings_add(findings, NETDISC_FINDING_FIRMWARE_MISMATCH,
			     get_place(netdisc_fabric_find_node(findings->fabric, odd.nodes[i]->guid)), NULL,
			     "%s", evidence);
	findings_fold(findings, first, "%s: %s", devices, evidence);
}

static void check_model(struct netdisc_findings *findings, struct run model)
{
	const struct run usual = find_usual_version(model);

	for (struct run rest = model; rest.count;) {
		const struct run version = take_run(&rest, compare_versions);

		if (version.nodes == usual.nodes)
			continue;

		g_autofree char *evidence = describe_mismatch(model, usual, version);
		warn_of_version(findings, version, evidence);
	}
}

void netdisc_check_firmware(struct netdisc_findings *findings, const struct netdisc_fabric *firmware)
{
	g_autoptr(GPtrArray) devices = g_ptr_array_new();

	firmware = firmware ?: findings->fabric;
	FOR_EACH_NODE(node, firmware)
		if ((node->known & NEEDED_FIELDS) == NEEDED_FIELDS &&
		    netdisc_fabric_find_node(findings->fabric, node->guid))
			g_ptr_array_add(devices, (void *)node);
	g_ptr_array_sort(devices, compare_devices);
	for (struct run rest = { (const void *)devices->pdata, devices->len }; rest.count;)
		check_model(findings, take_run(&rest, compare_models));
}
