/* SPDX-License-Identifier: BSD-2-Clause */
/* A survey is a fabric together with the forwarding tables and counters that a file may hold beside it. */
#pragma once

#include <netdisc/format.h>

MADFSM_BEGIN_DECLS

/*
 * A survey holds a reference to each member. Start from a zeroed one, because it may gain members in
 * `reserved`.
 */
struct netdisc_survey {
	struct netdisc_fabric *fabric;
	struct netdisc_tables *tables;     /* see <netdisc/tables.h>; NULL if there are none */
	struct netdisc_counters *counters; /* see <netdisc/counters.h>; NULL if there are none */
	void *reserved[5];
};

/* Unreferences each member of @survey, and sets it to NULL. */
void netdisc_survey_clear(struct netdisc_survey *survey);

/*
 * These read and fail as netdisc_fabric_load() and netdisc_fabric_parse() do. They overwrite *@ret, which the
 * caller releases with netdisc_survey_clear().
 */
int netdisc_survey_load(const char *path, struct netdisc_survey *ret, struct madfsm_error *error);
int netdisc_survey_parse(const void *bytes, size_t size, const char *name, struct netdisc_survey *ret,
			 struct madfsm_error *error);

/*
 * These write and fail as netdisc_fabric_save() and netdisc_fabric_write() do. Only a snapshot holds tables
 * and counters. Any other format gets the fabric alone. They fail with -EINVAL if the survey has no fabric.
 */
int netdisc_survey_save(const struct netdisc_survey *survey, enum netdisc_format format, const char *path,
			struct madfsm_error *error);
int netdisc_survey_write(const struct netdisc_survey *survey, enum netdisc_format format, FILE *stream,
			 struct madfsm_error *error);

MADFSM_END_DECLS
