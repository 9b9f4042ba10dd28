/* SPDX-License-Identifier: BSD-2-Clause */
/* Whether a dump of forwarding tables belongs to a fabric. */
#include "match.h"

#include "../../graph/words.h"

enum { MAX_LMC = 7 };

void dump_match_clear(struct dump_match *match)
{
	g_free(match->switches.example);
	g_free(match->switch_lids.example);
	g_free(match->port_lids.example);
}

/* Takes over @example. */
static void count_differing(struct tally *tally, char *example)
{
	if (tally->n_differing++)
		g_free(example);
	else
		tally->example = example;
}

static bool is_unicast(int lid)
{
	return lid > 0 && lid <= MADFSM_MAX_UNICAST_LID;
}

/* A topology that does not give the LMC leaves open how many LIDs a port has. */
static unsigned count_possible_lids(const struct netdisc_port *port)
{
	const int lmc = netdisc_port_get_lmc(port), lid = netdisc_port_get_lid(port);

	return 1U << (lmc >= 0 ? lmc : MIN(__builtin_ctz((unsigned)lid), MAX_LMC));
}

const struct netdisc_node *dump_match_switch(struct dump_match *match, uint64_t guid)
{
	const struct netdisc_node *node = netdisc_fabric_find_node(match->fabric, guid);

	if (node && node_is_switch(node)) {
		match->switches.n_agreeing++;
		return node;
	}
	count_differing(&match->switches, g_strdup_printf(GUID_FORMAT, guid));
	return NULL;
}

bool dump_match_switch_lid(struct dump_match *match, const struct netdisc_node *node, const uint8_t *ports,
			   unsigned n_lids)
{
	const int lid = netdisc_port_get_lid(node->ports);
	const uint8_t *own = n_lids ? memchr(ports + 1, 0, n_lids - 1) : NULL;

	if (!own || !is_unicast(lid))
		return true;
	if ((unsigned)lid < n_lids && ports[lid] == 0) {
		match->switch_lids.n_agreeing++;
		return true;
	}

	g_autofree char *name = netdisc_node_describe(node);
	count_differing(&match->switch_lids,
			g_strdup_printf("%s has LID %td there and %d here", name, own - ports, lid));
	return false;
}

static void note_moved_port(struct dump_match *match, unsigned lid, const struct netdisc_port *port)
{
	const unsigned base = (unsigned)netdisc_port_get_lid(port);
	const unsigned end = MIN(base + (1U << MAX(netdisc_port_get_lmc(port), 0)), N_UNICAST_LIDS);
	g_autofree char *name = place_describe(port);

	match->is_moved[lid] = true;
	for (unsigned now = base; now < end; now++)
		match->is_moved[now] = true;
	count_differing(&match->port_lids,
			g_strdup_printf("%s has LID %u there and %u here", name, lid, base));
}

/* The dump's port is not in the fabric. That matters only if a port with another GUID now has its LID. */
static void match_absent_port(struct dump_match *match, unsigned lid, uint64_t guid)
{
	const struct netdisc_port *owner = netdisc_fabric_find_lid(match->fabric, (uint16_t)lid, NULL);
	uint64_t owner_guid;

	if (!owner || netdisc_port_get_guid(owner, &owner_guid) < 0 || owner->node->guid == guid)
		return;

	g_autofree char *name = place_describe(owner);
	match->is_moved[lid] = true;
	count_differing(
		&match->port_lids,
		g_strdup_printf("LID %u belongs to " GUID_FORMAT " there and to %s here", lid, guid, name));
}

void dump_match_port_lid(struct dump_match *match, unsigned lid, uint64_t guid)
{
	const struct netdisc_port *port = netdisc_fabric_find_port(match->fabric, guid, NULL);

	match->has_owner[lid] = true;
	if (!port) {
		match_absent_port(match, lid, guid);
		return;
	}

	const int base = netdisc_port_get_lid(port);
	if (!is_unicast(base))
		return;
	if (lid - (unsigned)base < count_possible_lids(port))
		match->port_lids.n_agreeing++;
	else
		note_moved_port(match, lid, port);
}

static bool differs_in_half(const struct tally *tally)
{
	return tally->n_differing && tally->n_differing >= tally->n_agreeing;
}

/* Any number of the dump's switches may lie behind a port whose far end is not known. */
static bool has_unknown_switch_port(const struct netdisc_fabric *fabric)
{
	FOR_EACH_NODE(node, fabric)
		for (unsigned number = 1; node_is_switch(node) && number <= node->n_ports; number++)
			if (node->ports[number].link == NETDISC_LINK_UNKNOWN)
				return true;
	return false;
}

int dump_match_judge(const struct dump_match *match, const struct reader *reader)
{
	const struct tally *switches = &match->switches;
	const struct tally *lids =
		differs_in_half(&match->port_lids) ? &match->port_lids : &match->switch_lids;

	if (differs_in_half(switches) && (!switches->n_agreeing || !has_unknown_switch_port(match->fabric)))
		reader_explain(
			reader,
			"these tables belong to another fabric: this one lacks %u of their %u switches, such as %s",
			switches->n_differing, switches->n_differing + switches->n_agreeing,
			switches->example);
	else if (differs_in_half(lids))
		reader_explain(
			reader,
			"these tables belong to another fabric, or its LIDs have been assigned anew: %s, and %u of %u LIDs differ",
			lids->example, lids->n_differing, lids->n_differing + lids->n_agreeing);
	else
		return 0;
	return -EXDEV;
}
