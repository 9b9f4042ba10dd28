/* SPDX-License-Identifier: BSD-2-Clause */
/* The sites of a survey. */
#include "survey.h"

enum { PORTS_PER_SITE = 16, LEAST_PORT_LIMIT = 1 << 20 };

/* Returns NULL if the survey is full. */
struct site *site_new(struct survey *survey, const struct madfsm_node_info *info, unsigned distance)
{
	uint8_t n_ports = madfsm_node_info_get_num_ports(info);

	if (survey->sites->len >= survey->plan.max_sites ||
	    survey->n_ports + n_ports > MAX(PORTS_PER_SITE * survey->plan.max_sites, LEAST_PORT_LIMIT)) {
		survey->full = true;
		return NULL;
	}

	struct site *site = g_malloc0(sizeof *site + (n_ports + 1) * sizeof site->ends[0]);
	site->guid = madfsm_node_info_get_node_guid(info);
	site->type = madfsm_node_info_get_node_type(info);
	site->n_ports = n_ports;
	site->cursor = (uint8_t)(guid_hash(&site->guid) % n_ports);
	site->distance = distance;
	site->info = *info;
	site->turn.data = site;
	for (unsigned number = 0; number <= n_ports; number++)
		site->ends[number] = (struct end){ .site = site, .number = (uint8_t)number };

	struct site *first = g_hash_table_lookup(survey->by_guid, site);
	if (first) {
		site->is_twin = true;
		site->next_twin = first->next_twin;
		first->next_twin = site;
	} else {
		g_hash_table_add(survey->by_guid, site);
	}
	g_ptr_array_add(survey->sites, site);
	survey->n_ports += n_ports;
	survey->progress.nodes++;
	return site;
}

void site_free(struct site *site)
{
	FOR_EACH_END(end, site)
		g_free(end->mlnx_info);
	g_free(site);
}

/* Goes round all ports in steps of about 3/8, as neighbouring ports often lead to one neighbour. */
struct end *site_next_end(struct site *site)
{
	if (!site->stride) {
		for (site->stride = (uint8_t)(site->n_ports * 3 / 8 + 1);; site->stride++) {
			unsigned a = site->n_ports, b = site->stride;

			for (unsigned rest; b; a = b, b = rest)
				rest = a % b;
			if (a == 1)
				break;
		}
	}
	site->cursor = (uint8_t)((site->cursor + site->stride) % site->n_ports);
	return &site->ends[site->cursor + 1];
}

bool site_has_silence(const struct site *site)
{
	for (enum topic topic = 0; topic < N_SITE_TOPICS; topic++)
		if (site->questions[topic].outcome == SILENT)
			return true;
	for (unsigned number = 0; number <= site->n_ports; number++)
		if (end_outcome(&site->ends[number], END_INFO) == SILENT)
			return true;
	return false;
}

/* Has the next review ask the switch who it is, and so find out whether its route still works. */
void site_doubt_route(struct site *site)
{
	if (site->questions[IDENTITY].outcome == ANSWERED)
		site->questions[IDENTITY].outcome = UNASKED;
}
