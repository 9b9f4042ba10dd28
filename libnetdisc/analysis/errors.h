/* SPDX-License-Identifier: BSD-2-Clause */
/* What the findings about counters, in errors.c, share with the warnings in counter-warnings.c. */
#pragma once

#include "counters.h"
#include "findings.h"

/* One end of a link. Either reading may be NULL. */
struct link_end {
	const struct netdisc_port *port;
	const struct netdisc_port_counters *earlier, *later;
};

struct link_end link_end_find(const struct netdisc_port *port, const Counters *earlier,
			      const Counters *later);

/* 0 unless both readings have the counter. */
uint64_t link_end_get_rise(const struct link_end *end, enum netdisc_counter counter);

/* Whether an error counter rose or is saturated. The later reading must exist. */
bool link_end_is_counting(const struct link_end *end, enum netdisc_counter counter);

/*
 * Whether no error counter except PortRcvSwitchRelayErrors rose or is saturated. Healthy switches count that
 * one.
 */
bool link_end_counts_only_relay_errors(const struct link_end *end);

void finding_set_counter(struct netdisc_finding *finding, const struct link_end *end,
			 enum netdisc_counter counter);

/* Like netdisc_check_counters(), but can skip the ports that count only PortRcvSwitchRelayErrors. */
void check_errors(struct netdisc_findings *findings, const Counters *earlier, const Counters *later,
		  bool accepts_relay_errors);
