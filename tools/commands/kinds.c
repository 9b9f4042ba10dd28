/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads lists of the kinds of findings and changes. */
#include "kinds.h"

#include <netdisc/check.h>
#include <netdisc/diff.h>

enum { FIRST_KIND = NETDISC_FINDING_UNCHECKED + 1 };

bool kinds_parse_either(const GPtrArray *lists, uint64_t *ret_findings, unsigned *ret_changes)
{
	g_autoptr(GPtrArray) kinds = g_ptr_array_new();
	unsigned choice;

	for (unsigned kind = 1; ret_changes && netdisc_change_kind_get_name(kind); kind++)
		g_ptr_array_add(kinds, (char *)netdisc_change_kind_get_name(kind));

	const unsigned n_changes = kinds->len;
	for (unsigned kind = FIRST_KIND; ret_findings && netdisc_finding_kind_get_name(kind); kind++)
		g_ptr_array_add(kinds, (char *)netdisc_finding_kind_get_name(kind));
	g_ptr_array_add(kinds, NULL);
	for (unsigned i = 0; lists && i < lists->len; i++) {
		g_auto(GStrv) words = g_strsplit(lists->pdata[i], ",", 0);

		for (char **word = words; *word; word++) {
			if (!cli_parse_choice("--ignore", g_strstrip(*word), (const char **)kinds->pdata,
					      &choice))
				return false;
			if (ret_changes && choice < n_changes)
				*ret_changes |= 1U << (choice + 1);
			else if (ret_findings)
				*ret_findings |= UINT64_C(1) << (FIRST_KIND + choice - n_changes);
		}
	}
	return true;
}

bool kinds_parse_ignored(const GPtrArray *lists, uint64_t *ret)
{
	return kinds_parse_either(lists, ret, NULL);
}
