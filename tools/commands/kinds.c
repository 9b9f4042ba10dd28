/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads lists of the kinds of findings and changes. */
#include "kinds.h"

#include <netdisc/check.h>
#include <netdisc/diff.h>

enum { FIRST_KIND = NETDISC_FINDING_UNCHECKED + 1, MAX_KINDS = 64 };

#define KIND_BIT(kind) (UINT64_C(1) << (kind))

static const uint64_t cable_kinds = KIND_BIT(NETDISC_FINDING_MISWIRED) | KIND_BIT(NETDISC_FINDING_MISSING) |
				    KIND_BIT(NETDISC_FINDING_UNPLANNED) |
				    KIND_BIT(NETDISC_FINDING_WRONG_RATE);

/* The names that --ignore takes, and the kind that each stands for. The changes come first. */
struct choices {
	const char *names[2 * MAX_KINDS + 1];
	unsigned kinds[2 * MAX_KINDS];
	unsigned count, n_changes;
};

static void add_choice(struct choices *choices, const char *name, unsigned kind)
{
	choices->names[choices->count] = name;
	choices->kinds[choices->count++] = kind;
}

/* Takes the kinds of findings that are in @allowed, and those of changes unless @ret_changes is NULL. */
static bool parse(const GPtrArray *lists, uint64_t allowed, uint64_t *ret_findings, unsigned *ret_changes)
{
	struct choices choices = { 0 };
	unsigned choice;

	for (unsigned kind = 1; ret_changes && netdisc_change_kind_get_name(kind); kind++)
		add_choice(&choices, netdisc_change_kind_get_name(kind), kind);
	choices.n_changes = choices.count;
	for (unsigned kind = FIRST_KIND; ret_findings && netdisc_finding_kind_get_name(kind); kind++)
		if (allowed & KIND_BIT(kind))
			add_choice(&choices, netdisc_finding_kind_get_name(kind), kind);
	for (unsigned i = 0; lists && i < lists->len; i++) {
		g_auto(GStrv) words = g_strsplit(lists->pdata[i], ",", 0);

		for (char **word = words; *word; word++) {
			if (!cli_parse_choice("--ignore", g_strstrip(*word), choices.names, &choice))
				return false;
			if (ret_changes && choice < choices.n_changes)
				*ret_changes |= 1U << choices.kinds[choice];
			else if (ret_findings)
				*ret_findings |= KIND_BIT(choices.kinds[choice]);
		}
	}
	return true;
}

bool kinds_parse_ignored(const GPtrArray *lists, uint64_t *ret)
{
	return parse(lists, ~cable_kinds, ret, NULL);
}

bool kinds_parse_cables(const GPtrArray *lists, uint64_t *ret)
{
	return parse(lists, cable_kinds, ret, NULL);
}

bool kinds_parse_either(const GPtrArray *lists, uint64_t *ret_findings, unsigned *ret_changes)
{
	return parse(lists, UINT64_MAX, ret_findings, ret_changes);
}
