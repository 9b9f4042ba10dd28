/* SPDX-License-Identifier: BSD-2-Clause */
/* The public functions of <netdisc/structure.h>, except the summary. */
#include "model.h"

struct netdisc_structure *netdisc_structure_new(const struct netdisc_fabric *fabric)
{
	Structure *structure = g_new0(Structure, 1);

	structure->fabric = netdisc_fabric_ref(fabric);
	structure_list_switches(structure);
	structure_find_tiers(structure);
	structure_find_siblings(structure);
	structure_list_hosts(structure);
	structure_confirm_tree(structure);
	structure_find_units(structure);
	return structure;
}

void netdisc_structure_free(struct netdisc_structure *structure)
{
	if (!structure)
		return;
	g_free(structure->switches);
	g_free(structure->by_node);
	g_free(structure->trunks);
	g_free(structure->hosts);
	g_free(structure->host_links);
	netdisc_fabric_unref(structure->fabric);
	g_free(structure);
}

unsigned netdisc_structure_count_tiers(const struct netdisc_structure *structure)
{
	return structure->n_tiers;
}

static const struct switch_node *get_switch(const Structure *structure, const struct netdisc_node *node)
{
	static const struct switch_node none;

	if (node->fabric != structure->fabric)
		node = netdisc_fabric_find_node(structure->fabric, node->guid);
	return node && structure->by_node[node->index] ? structure->by_node[node->index] : &none;
}

unsigned netdisc_structure_get_tier(const struct netdisc_structure *structure,
				    const struct netdisc_node *node)
{
	return get_switch(structure, node)->tier;
}

unsigned netdisc_structure_get_group(const struct netdisc_structure *structure,
				     const struct netdisc_node *node)
{
	return get_switch(structure, node)->group;
}

unsigned netdisc_structure_get_unit(const struct netdisc_structure *structure,
				    const struct netdisc_node *node)
{
	return get_switch(structure, node)->unit;
}

unsigned netdisc_structure_get_rail(const struct netdisc_structure *structure,
				    const struct netdisc_node *node)
{
	return get_switch(structure, node)->rail;
}

/* The order is that of the harm done: a host that cannot run a job, then lost bandwidth, then names. */
void netdisc_check_structure(struct netdisc_findings *findings, const struct netdisc_structure *structure)
{
	warn_of_missing_adapters(findings, structure);
	warn_of_wrong_rails(findings, structure);
	warn_of_odd_links(findings, structure);
	warn_of_slow_links(findings, structure);
	warn_of_few_uplinks(findings, structure);
	warn_of_no_descriptions(findings, structure);
	if (!structure->n_tiers && structure->n_switches > 1)
		findings_add(
			findings, NETDISC_FINDING_UNCHECKED, NULL, NULL,
			"the switches show no regular pattern of tiers, so their cabling was not judged");
}
