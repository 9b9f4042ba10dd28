/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides which ports are worth opening, or says why none is. libibumad's own choice may be an Ethernet
 * port, an Omni-Path one, or one without a link.
 */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static bool is_allowed(enum grade grade, unsigned flags)
{
	return grade <= LINKED || (grade == NO_LINK && flags & MADFSM_UMAD_ALLOW_DOWN) ||
	       (grade == ETHERNET && flags & MADFSM_UMAD_ALLOW_ETHERNET);
}

bool choice_includes(const struct survey *survey, size_t index, unsigned flags)
{
	enum grade grade = survey->candidates[index].grade;

	/* A port that only a flag allows is a last resort, so it is tried only if no better one is. */
	for (size_t i = 0; grade > LINKED && i < index; i++)
		if (is_allowed(survey->candidates[i].grade, flags))
			return false;
	return is_allowed(grade, flags);
}

static int explain_no_link(const struct candidate *best, struct madfsm_error *error)
{
	int64_t phys_state =
		sysfs_read_attribute(candidate_get_smi_device(best), best->port.number, PORT_PHYS_STATE);

	return madfsm_error_set(
		error, -ENOLINK, "%s port %u has no link: %s", best->port.device, best->port.number,
		phys_state == MADFSM_PHYS_STATE_DISABLED ? "it is disabled"
							 : "check its cable and the switch port");
}

static int explain_no_choice(const struct survey *survey, bool is_narrowed, struct madfsm_error *error)
{
	const struct candidate *best = survey->candidates, *worst = &survey->candidates[survey->count - 1];

	if (best->grade == NO_LINK)
		return explain_no_link(best, error);
	if (worst->grade == UNREADABLE)
		return explain_unreadable(&worst->port, -ENODEV, error);
	return madfsm_error_set(error, -ENODEV, "%s port %u is an %s port, not an InfiniBand one%s",
				best->port.device, best->port.number,
				best->grade == ETHERNET ? "Ethernet (RoCE)" : "Omni-Path",
				is_narrowed                   ? ""
				: best->grade == worst->grade ? ", and this host has no other kind"
							      : ", and this host has only Omni-Path besides");
}

int choice_make(const char *device, unsigned number, unsigned flags, struct survey *ret,
		struct madfsm_error *error)
{
	struct survey survey;
	size_t first = 0, count = 0;
	int r = survey_take(device, number, flags, &survey, error);

	if (r < 0)
		return r;
	while (first < survey.count && !choice_includes(&survey, first, flags))
		first++;
	while (first + count < survey.count && choice_includes(&survey, first + count, flags))
		count++;
	if (!count) {
		r = explain_no_choice(&survey, device || number, error);
		free(survey.candidates);
		return r;
	}
	memmove(survey.candidates, survey.candidates + first, count * sizeof *survey.candidates);
	*ret = (struct survey){ survey.candidates, count };
	return 0;
}

int madfsm_umad_list(const char *device, unsigned port, unsigned flags, struct madfsm_local_port **ret,
		     struct madfsm_error *error)
{
	struct survey choice = { 0 };
	int r = choice_make(device, port, flags, &choice, error);

	if (r < 0)
		return r;

	struct madfsm_local_port *ports = calloc(choice.count, sizeof *ports);
	if (!ports)
		r = madfsm_error_set(error, -ENOMEM, "out of memory");
	for (size_t i = 0; ports && i < choice.count && r == 0; i++) {
		r = candidate_read(&choice.candidates[i], &ports[i]);
		if (r < 0)
			explain_unreadable(&choice.candidates[i].port, r, error);
	}
	free(choice.candidates);
	if (r < 0) {
		free(ports);
		return r;
	}
	*ret = ports;
	return (int)choice.count;
}

static bool has_same_name(const struct candidate *before, const struct candidate *now)
{
	return before->gsi_number == now->gsi_number && !strcmp(before->port.device, now->port.device);
}

/* A port is known by its GUID. An Ethernet port's comes and goes with its addresses, so its name counts. */
static bool is_same_port(const struct candidate *before, const struct candidate *now)
{
	if (!before->port.guid || before->port.kind == MADFSM_LOCAL_PORT_ETHERNET)
		return has_same_name(before, now);
	return before->gsi_number == now->gsi_number && before->port.guid == now->port.guid;
}

static bool is_infiniband(const struct candidate *candidate)
{
	return candidate->port.kind != MADFSM_LOCAL_PORT_ETHERNET &&
	       candidate->port.kind != MADFSM_LOCAL_PORT_OMNI_PATH;
}

/* A replaced card or a reassigned virtual function has the old name and a new GUID. */
static bool is_replacement(const struct candidate *before, const struct candidate *now)
{
	return has_same_name(before, now) && is_infiniband(before) == is_infiniband(now);
}

/* Returns the match that has the plane of @before, or else any match, or else NULL. */
static const struct candidate *find_match(const struct survey *survey, const struct candidate *before,
					  bool (*matches)(const struct candidate *, const struct candidate *))
{
	const struct candidate *found = NULL, *other_plane = NULL;

	for (size_t i = 0; i < survey->count; i++) {
		const struct candidate *now = &survey->candidates[i];

		if (!matches(before, now))
			continue;
		/* If two adapters have one GUID by mistake, the name decides. */
		if (now->port.plane != before->port.plane)
			other_plane = now;
		else if (!found || has_same_name(before, now))
			found = now;
	}
	return found ?: other_plane;
}

int choice_find_again(struct candidate *chosen, unsigned flags, struct madfsm_error *error)
{
	const struct madfsm_local_port *port = &chosen->port;
	struct survey survey = { 0 };
	int r = survey_take(NULL, 0, flags, &survey, error);

	if (r < 0 && r != -ENODEV)
		return r;

	const struct candidate *found =
		find_match(&survey, chosen, is_same_port) ?: find_match(&survey, chosen, is_replacement);
	if (!found) {
		r = madfsm_error_set(error, -ENODEV,
				     "%s port %u has gone away; check its driver and the kernel's log",
				     port->device, port->number);
	} else if (found->port.plane == port->plane) {
		*chosen = *found;
		r = 0;
	} else if (!found->port.n_planes && candidate_is_sm_disabled(found)) {
		r = explain_no_smi_device(&found->port, error);
	} else {
		r = madfsm_error_set(
			error, -ENODEV,
			"%s port %u has returned with another number of planes; start again to use it",
			port->device, port->number);
	}
	free(survey.candidates);
	return r;
}
