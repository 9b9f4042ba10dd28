/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lists the host's ports in order of preference, and joins the two devices of an XDR adapter. It reads no
 * more than that takes: a state for each candidate, and a CapabilityMask where two devices share a GUID.
 */
#include "ports.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool candidate_is_sm_disabled(const struct candidate *candidate)
{
	int64_t mask = sysfs_read_attribute(candidate->port.device, candidate->gsi_number, PORT_CAP_MASK);

	return mask > 0 && mask & MADFSM_PORT_CAP_SM_DISABLED;
}

static int64_t read_state(const struct candidate *candidate)
{
	return sysfs_read_attribute(candidate_get_smi_device(candidate), candidate->port.number, PORT_STATE);
}

int candidate_read(const struct candidate *candidate, struct madfsm_local_port *ret)
{
	struct madfsm_local_port port = candidate->port;
	int64_t state = read_state(candidate), values[PORT_SM_SL + 1];
	int r = state < 0 ? (int)state : sysfs_read_gid(port.device, candidate->gsi_number, &port);

	if (r < 0)
		return r;
	for (enum port_attribute attribute = PORT_LID; attribute <= PORT_SM_SL; attribute++) {
		values[attribute] = sysfs_read_attribute(port.device, candidate->gsi_number, attribute);
		if (values[attribute] < 0)
			return (int)values[attribute];
	}
	port.state = (uint8_t)state;
	port.lid = (uint16_t)values[PORT_LID];
	port.lmc = (uint8_t)values[PORT_LMC];
	port.sm_lid = (uint16_t)values[PORT_SM_LID];
	port.sm_sl = (uint8_t)values[PORT_SM_SL];
	*ret = port;
	return 0;
}

/* ---- Planes ---- */

/* Ports that have not been given a GUID yet all have 0, which does not make them one port. */
static bool share_a_guid(const struct candidate *first, const struct candidate *second)
{
	return first->port.guid && first->port.guid == second->port.guid &&
	       second->port.kind == MADFSM_LOCAL_PORT_INFINIBAND &&
	       strcmp(first->port.device, second->port.device) != 0;
}

/*
 * The main device of an XDR adapter sets IsSMDisabled. Its SMI device does not, and has a port for each
 * plane, with the main port's GUID. This turns those ports into the planes of @whole.
 */
static void find_planes(struct survey *survey, struct candidate *whole)
{
	struct candidate *const end = survey->candidates + survey->count;
	uint16_t n_planes = 0;

	for (struct candidate *other = survey->candidates; other < end; other++) {
		if (!share_a_guid(whole, other))
			continue;
		if (!n_planes && !candidate_is_sm_disabled(whole))
			return;
		if (candidate_is_sm_disabled(other))
			continue;
		memcpy(other->smi_device, other->port.device, sizeof other->smi_device);
		memcpy(other->port.device, whole->port.device, sizeof other->port.device);
		other->gsi_number = whole->gsi_number;
		other->port.plane = ++n_planes;
	}
	for (struct candidate *each = survey->candidates; n_planes && each < end; each++) {
		if (each->gsi_number == whole->gsi_number && !strcmp(each->port.device, whole->port.device)) {
			each->port.kind = MADFSM_LOCAL_PORT_MULTI_PLANE;
			each->port.n_planes = n_planes;
		}
	}
}

/* ---- Narrowing the choice ---- */

static bool is_named(const struct candidate *candidate, const char *device, unsigned number)
{
	return (!number || number == candidate->port.number) &&
	       (!device || !strcmp(device, candidate->port.device) ||
		!strcmp(device, candidate_get_smi_device(candidate)));
}

/* SMPs travel on one plane of an XDR port, and GMPs use the port as a whole. */
static bool is_wanted(const struct candidate *candidate, const char *device, unsigned number, bool smps)
{
	bool is_plane = candidate->port.plane;

	return is_named(candidate, device, number) && (!candidate->port.n_planes || is_plane == smps);
}

static const struct candidate *find_wanted(const struct survey *survey, const char *device, unsigned number,
					   bool smps)
{
	for (size_t i = 0; i < survey->count; i++)
		if (is_wanted(&survey->candidates[i], device, number, smps))
			return &survey->candidates[i];
	return NULL;
}

static void keep_wanted(struct survey *survey, const char *device, unsigned number, bool smps)
{
	size_t kept = 0;

	for (size_t i = 0; i < survey->count; i++)
		if (is_wanted(&survey->candidates[i], device, number, smps))
			survey->candidates[kept++] = survey->candidates[i];
	survey->count = kept;
}

static int explain_absence(const struct survey *survey, const char *device, unsigned number,
			   struct madfsm_error *error)
{
	char names[256] = "";
	const char *last = "";

	if (!survey->count)
		return madfsm_error_set(error, -ENODEV,
					"this host has no InfiniBand adapter, or its driver is not loaded");
	for (size_t i = 0; i < survey->count; i++) {
		const char *name = candidate_get_smi_device(&survey->candidates[i]);
		size_t used = strlen(names);

		if (strcmp(name, last) != 0)
			snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", name);
		last = name;
	}
	if (!find_wanted(survey, device, 0, true))
		return madfsm_error_set(error, -ENODEV, "there is no adapter %s; this host has %s", device,
					names);
	return madfsm_error_set(error, -ENODEV, "there is no port %u on %s; this host has %s", number,
				device ?: "any adapter", names);
}

static int narrow(struct survey *survey, const char *device, unsigned number, bool smps,
		  struct madfsm_error *error)
{
	if (find_wanted(survey, device, number, smps)) {
		keep_wanted(survey, device, number, smps);
		return 0;
	}

	/* A program that sends no SMPs may still name a plane, which then stands for its port. */
	const struct candidate *named = find_wanted(survey, device, number, true);
	if (!named)
		return explain_absence(survey, device, number, error);

	const struct candidate plane = *named;
	keep_wanted(survey, plane.port.device, plane.gsi_number, false);
	return 0;
}

/* ---- Ranking ---- */

static enum grade read_grade(const struct candidate *candidate, bool is_device_named)
{
	if (candidate->port.kind == MADFSM_LOCAL_PORT_ETHERNET)
		return ETHERNET;
	if (candidate->port.kind == MADFSM_LOCAL_PORT_OMNI_PATH && !is_device_named)
		return OMNI_PATH;

	int64_t state = read_state(candidate);
	if (state < 0)
		return UNREADABLE;
	if (state == MADFSM_PORT_STATE_ACTIVE)
		return ACTIVE;
	/* A switch's own port 0 has no link to speak of. */
	return state > MADFSM_PORT_STATE_DOWN || !candidate->port.number ? LINKED : NO_LINK;
}

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = a, *second = b;

	if (first->grade != second->grade)
		return first->grade < second->grade ? -1 : 1;
	return strverscmp(first->port.device, second->port.device)
		       ?: first->port.number - second->port.number;
}

int survey_take(const char *device, unsigned number, unsigned flags, struct survey *ret,
		struct madfsm_error *error)
{
	struct survey survey;
	int r = sysfs_list_ports(&survey);

	if (r < 0)
		return madfsm_error_set(error, r, "cannot list the local ports: %s", strerrordesc_np(-r));
	for (size_t i = 0; i < survey.count; i++)
		if (survey.candidates[i].port.kind == MADFSM_LOCAL_PORT_INFINIBAND)
			find_planes(&survey, &survey.candidates[i]);
	r = narrow(&survey, device, number, !(flags & MADFSM_UMAD_NO_SMP), error);
	if (r < 0) {
		free(survey.candidates);
		return r;
	}
	for (size_t i = 0; i < survey.count; i++)
		survey.candidates[i].grade = read_grade(&survey.candidates[i], device);
	qsort(survey.candidates, survey.count, sizeof *survey.candidates, compare_candidates);
	*ret = survey;
	return 0;
}
