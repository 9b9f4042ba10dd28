/* SPDX-License-Identifier: BSD-2-Clause */
/* Tries every local port, and reports what works through it and why it is the default or is not. */
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Fails only with -ENOMEM. Any other error is part of the report. */
static int try_port(struct umad_transport *umad, const struct candidate *candidate,
		    struct madfsm_umad_inspection *report)
{
	int64_t phys_state = sysfs_read_attribute(candidate_get_smi_device(candidate), candidate->port.number,
						  PORT_PHYS_STATE);

	umad->chosen = *candidate;

	int r = transport_open_main(umad, &report->qp1_error);
	bool can_try_qp0 = r == 0 || umad->gsi_error;

	report->qp1_result = r ?: transport_find_qp1(umad, &report->qp1_error);
	r = report->qp1_result ?: probe_grh(umad);
	if (can_try_qp0) {
		report->qp0_result = transport_find_qp0(umad, &report->qp0_error);
	} else {
		report->qp0_result = report->qp1_result;
		report->qp0_error = report->qp1_error;
	}
	transport_close(umad);
	report->port = umad->chosen.port;
	report->phys_state = (uint8_t)MAX(phys_state, 0);
	memcpy(report->smi_device, candidate->smi_device, sizeof report->smi_device);
	return r == -ENOMEM || report->qp0_result == -ENOMEM ? -ENOMEM : 0;
}

/* Returns what keeps madfsm_umad_open() from taking the port whatever the others are like, or NULL. */
static const char *find_obstacle(enum grade grade, bool is_tried, bool smps,
				 const struct madfsm_umad_inspection *report)
{
	static const char *const untried[] = {
		[NO_LINK] = "it has no link",
		[ETHERNET] = "it is an Ethernet (RoCE) port",
		[OMNI_PATH] = "it is an Omni-Path port, which is used only when it is named",
		[UNREADABLE] = "its state cannot be read",
	};
	int open_error = smps ? report->qp0_result : report->qp1_result;

	if (!is_tried)
		return untried[grade];
	if (open_error == -EPROTONOSUPPORT)
		return smps ? "it has no QP0" : "it has no QP1";
	if (open_error == -EACCES)
		return "there is no permission to open it";
	return open_error ? "it cannot be opened" : NULL;
}

static void give_reasons(const struct survey *survey, unsigned flags, struct madfsm_umad_inspection *reports)
{
	static const char *const merits[] = {
		[ACTIVE] = "it is the first active port by name that can be used",
		[LINKED] = "no active port can be used, and it is the first by name that has a link",
		[NO_LINK] = "no port has a link, and it is the first by name",
		[ETHERNET] = "no InfiniBand port has a link, and it is the first Ethernet port by name",
	};
	const struct candidate *chosen = NULL;

	for (size_t i = 0; i < survey->count; i++) {
		const struct candidate *candidate = &survey->candidates[i];
		struct madfsm_umad_inspection *report = &reports[i];
		const char *obstacle = find_obstacle(candidate->grade, choice_includes(survey, i, flags),
						     !(flags & MADFSM_UMAD_NO_SMP), report);

		report->is_default = !obstacle && !chosen;
		if (obstacle || !chosen)
			snprintf(report->reason, sizeof report->reason, "%s",
				 obstacle ?: merits[candidate->grade]);
		else
			snprintf(report->reason, sizeof report->reason, "%s port %u %s", chosen->port.device,
				 chosen->port.number,
				 chosen->grade == candidate->grade ? "comes before it"
								   : "is active, and this one is not");
		if (report->is_default)
			chosen = candidate;
	}
}

int madfsm_umad_inspect(const char *device, unsigned port, unsigned flags,
			struct madfsm_umad_inspection **ret, struct madfsm_error *error)
{
	struct survey survey;
	int r = survey_take(device, port, 0, &survey, error);

	if (r < 0)
		return r;

	struct madfsm_umad_inspection *reports = calloc(survey.count, sizeof *reports);
	struct umad_transport *umad = transport_new(0);
	r = reports && umad ? 0 : -ENOMEM;
	for (size_t i = 0; i < survey.count && r == 0; i++)
		r = try_port(umad, &survey.candidates[i], &reports[i]);
	if (r == 0) {
		give_reasons(&survey, flags, reports);
		*ret = reports;
	} else {
		free(reports);
	}
	if (umad)
		umad_transport_ops.free(&umad->transport);
	free(survey.candidates);
	return r < 0 ? madfsm_error_set(error, r, "out of memory") : (int)survey.count;
}
