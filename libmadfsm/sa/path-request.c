/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks a request for paths, and turns it into the SA's records. */
#include "path-private.h"

#include "../common.h"

#include <madfsm/layout.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FAULT_INDEPENDENT = 1 };

/* The component-mask bits that one of the generated setters sets. */
#define MASK_OF(field, ...)                                                                                  \
	({                                                                                                   \
		struct madfsm_path_record_query probe = { 0 };                                               \
		madfsm_path_record_query_set_##field(&probe, __VA_ARGS__);                                   \
		probe.mask;                                                                                  \
	})

static bool has_gid(const struct madfsm_endpoint *end)
{
	return madfsm_gid_get_prefix(&end->gid) || madfsm_gid_get_guid(&end->gid);
}

static int complete_ends(const struct madfsm_endpoint *given, size_t count, uint64_t prefix,
			 struct madfsm_endpoint *ends, struct madfsm_error *error)
{
	for (size_t i = 0; i < count; i++) {
		if (has_gid(&given[i]) + (given[i].guid != 0) + (given[i].lid != 0) != 1)
			return madfsm_error_set(error, -EINVAL,
						"an endpoint needs exactly one of a GID, a GUID and a LID");
		ends[i].lid = given[i].lid;
		ends[i].gid = given[i].guid ? madfsm_gid_make(prefix, given[i].guid) : given[i].gid;
		for (size_t j = 0; j < i; j++)
			if (ends[j].lid == ends[i].lid &&
			    memcmp(&ends[j].gid, &ends[i].gid, sizeof ends->gid) == 0)
				return madfsm_error_set(error, -EINVAL, "an endpoint is listed twice");
	}
	return 0;
}

/* The SA ignores a value without its selector, and a selector without its value. */
static int complete_selector(struct madfsm_path_record_query *match, const char *selector_name,
			     const char *value_name, struct madfsm_error *error)
{
	const struct madfsm_layout *layout = madfsm_path_record_layout();
	const struct madfsm_field *selector = madfsm_layout_find_field(layout, selector_name);
	const struct madfsm_field *value = madfsm_layout_find_field(layout, value_name);
	uint64_t selector_bit = madfsm_field_get_mask(selector, 0),
		 value_bit = madfsm_field_get_mask(value, 0);
	uint64_t any_valid = 0;

	if (!(match->mask & selector_bit)) {
		madfsm_field_set_number(selector, &match->record, 0, MADFSM_SELECTOR_EXACTLY);
	} else if (madfsm_field_get_number(selector, &match->record, 0) == MADFSM_SELECTOR_BEST) {
		/* OpenSM checks the value even where it has no use for it. */
		madfsm_field_get_label(value, 0, &any_valid);
		madfsm_field_set_number(value, &match->record, 0, any_valid);
	} else if (!(match->mask & value_bit)) {
		return madfsm_error_set(error, -EINVAL, "%s needs a value for %s", selector_name, value_name);
	}
	match->mask |= selector_bit | value_bit;
	return 0;
}

static int complete_match(struct madfsm_path_record_query *match, struct madfsm_error *error)
{
	const struct madfsm_gid none = { 0 };
	int r = 0;

	if (match->mask & (MASK_OF(sgid, none) | MASK_OF(dgid, none) | MASK_OF(slid, 0) | MASK_OF(dlid, 0)))
		return madfsm_error_set(error, -EINVAL,
					"GIDs and LIDs go in the endpoints, not in the match");
	if (match->mask & MASK_OF(numb_path, 0) && !madfsm_path_record_get_numb_path(&match->record))
		return madfsm_error_set(error, -EINVAL, "NumbPath must be from 1 to %d", MAX_NUMB_PATH);
	if (!(match->mask & MASK_OF(numb_path, 0)))
		madfsm_path_record_set_numb_path(&match->record, 0);
	if (match->mask & (MASK_OF(mtu_selector, 0) | MASK_OF(mtu, 0)))
		r = complete_selector(match, "MTUSelector", "MTU", error);
	if (r == 0 && match->mask & (MASK_OF(rate_selector, 0) | MASK_OF(rate, 0)))
		r = complete_selector(match, "RateSelector", "Rate", error);
	if (r == 0 && match->mask & (MASK_OF(packet_life_time_selector, 0) | MASK_OF(packet_life_time, 0)))
		r = complete_selector(match, "PacketLifeTimeSelector", "PacketLifeTime", error);
	return r;
}

static int check_multi(const struct path_plan *plan, struct madfsm_error *error)
{
	size_t count = plan->n_sources + plan->n_destinations;

	if (count > MADFSM_MULTI_PATH_RECORD_SDGID_COUNT)
		return madfsm_error_set(error, -EINVAL, "a MultiPathRecord holds %d endpoints, not %zu",
					MADFSM_MULTI_PATH_RECORD_SDGID_COUNT, count);
	for (size_t i = 0; i < count; i++)
		if (plan->ends[i].lid)
			return madfsm_error_set(error, -EINVAL,
						"a MultiPathRecord takes GIDs or GUIDs, not LIDs");
	return 0;
}

static int check_request(const struct madfsm_path_request *request, struct madfsm_error *error)
{
	if (!request->destinations || !request->n_destinations || !request->sources != !request->n_sources)
		return madfsm_error_set(
			error, -EINVAL,
			"a path query needs a destination, and a count with each list of endpoints");
	if (request->n_destinations > MADFSM_MAX_ENDPOINTS || request->n_sources > MADFSM_MAX_ENDPOINTS)
		return madfsm_error_set(error, -EINVAL, "a path query takes at most %d ports at either end",
					MADFSM_MAX_ENDPOINTS);
	if (request->flags & ~(unsigned)(MADFSM_PATH_URGENT | MADFSM_PATH_GET_MULTI))
		return madfsm_error_set(error, -EINVAL, "unknown flags in a path query");
	if (!RESERVED_IS_ZERO(request))
		return madfsm_error_set(error, -EINVAL, "the reserved part of a path query must be zero");
	return 0;
}

int path_plan_new(const struct madfsm_path_request *request, const struct madfsm_local_port *port,
		  struct path_plan **ret, struct madfsm_error *error)
{
	const struct madfsm_endpoint local = { .guid = port->guid };
	size_t n_sources = request->n_sources ?: 1;
	int r = check_request(request, error);

	if (r < 0)
		return r;

	struct path_plan *plan =
		calloc(1, sizeof *plan + (n_sources + request->n_destinations) * sizeof local);
	if (!plan)
		return madfsm_error_set(error, -ENOMEM, "out of memory");
	plan->match = request->match;
	plan->n_sources = n_sources;
	plan->n_destinations = request->n_destinations;
	r = complete_ends(request->sources ?: &local, n_sources, port->subnet_prefix, plan->ends, error);
	if (r == 0)
		r = complete_ends(request->destinations, plan->n_destinations, port->subnet_prefix,
				  plan->ends + n_sources, error);
	if (r == 0)
		r = complete_match(&plan->match, error);
	if (r == 0 && request->flags & MADFSM_PATH_GET_MULTI)
		r = check_multi(plan, error);
	if (r < 0)
		free(plan);
	else
		*ret = plan;
	return r;
}

size_t path_plan_count_pairs(const struct path_plan *plan)
{
	return plan->n_sources * plan->n_destinations;
}

static const struct madfsm_endpoint *source_of(const struct path_plan *plan, size_t pair)
{
	return &plan->ends[pair / plan->n_destinations];
}

static const struct madfsm_endpoint *destination_of(const struct path_plan *plan, size_t pair)
{
	return &plan->ends[plan->n_sources + pair % plan->n_destinations];
}

/* Asked under the link-local prefix, the SA answers under the subnet's. */
static bool is_end(const struct madfsm_endpoint *end, uint16_t lid, struct madfsm_gid gid)
{
	return end->lid ? end->lid == lid : madfsm_gid_get_guid(&end->gid) == madfsm_gid_get_guid(&gid);
}

bool path_plan_pair_has(const struct path_plan *plan, size_t pair, const struct madfsm_path_record *path)
{
	return is_end(source_of(plan, pair), madfsm_path_record_get_slid(path),
		      madfsm_path_record_get_sgid(path)) &&
	       is_end(destination_of(plan, pair), madfsm_path_record_get_dlid(path),
		      madfsm_path_record_get_dgid(path));
}

struct madfsm_path_record_query path_plan_make_pair(const struct path_plan *plan, size_t pair)
{
	const struct madfsm_endpoint *from = source_of(plan, pair), *to = destination_of(plan, pair);
	struct madfsm_path_record_query query = plan->match;

	if (from->lid)
		madfsm_path_record_query_set_slid(&query, from->lid);
	else
		madfsm_path_record_query_set_sgid(&query, from->gid);
	if (to->lid)
		madfsm_path_record_query_set_dlid(&query, to->lid);
	else
		madfsm_path_record_query_set_dgid(&query, to->gid);
	return query;
}

/* Copies each condition of @match to the MultiPathRecord's field of the same name. */
static void copy_conditions(const struct madfsm_path_record_query *match,
			    struct madfsm_multi_path_record_query *multi)
{
	const struct madfsm_field *to;

	for (size_t i = 0; (to = madfsm_layout_get_field(madfsm_multi_path_record_layout(), i)); i++) {
		const struct madfsm_field *from =
			madfsm_layout_find_field(madfsm_path_record_layout(), madfsm_field_get_name(to));

		if (from && match->mask & madfsm_field_get_mask(from, 0)) {
			madfsm_field_set_number(to, &multi->record, 0,
						madfsm_field_get_number(from, &match->record, 0));
			multi->mask |= madfsm_field_get_mask(to, 0);
		}
	}
}

struct madfsm_multi_path_record_query path_plan_make_multi(const struct path_plan *plan)
{
	struct madfsm_multi_path_record_query multi = { 0 };

	madfsm_multi_path_record_query_set_numb_path(&multi, MAX_NUMB_PATH); /* this record must have one */
	copy_conditions(&plan->match, &multi);
	if (plan->match.mask & MASK_OF(service_id, 0)) {
		uint64_t service_id = madfsm_path_record_get_service_id(&plan->match.record);

		madfsm_multi_path_record_query_set_service_id_8msb(&multi, (uint8_t)(service_id >> 56));
		madfsm_multi_path_record_query_set_service_id_56lsb(&multi, service_id);
	}
	madfsm_multi_path_record_query_set_independence_selector(&multi, FAULT_INDEPENDENT);
	madfsm_multi_path_record_query_set_sgid_count(&multi, (uint8_t)plan->n_sources);
	madfsm_multi_path_record_query_set_dgid_count(&multi, (uint8_t)plan->n_destinations);
	for (size_t i = 0; i < plan->n_sources + plan->n_destinations; i++)
		madfsm_multi_path_record_set_sdgid(&multi.record, i, plan->ends[i].gid);
	return multi;
}
