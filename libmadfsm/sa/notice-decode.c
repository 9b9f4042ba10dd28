/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the details of the traps that tell of changes to a fabric. */
#include "notice-decode.h"

static void decode_local_changes(const struct madfsm_local_trap_details *details, struct madfsm_trap *trap)
{
	trap->lid = madfsm_local_trap_details_get_lid(details);
	trap->capability_mask = madfsm_local_trap_details_get_capability_mask(details);
	if (madfsm_local_trap_details_get_other_local_changes(details))
		trap->changes = madfsm_local_trap_details_get_change_flags(details);
}

struct madfsm_trap notice_decode(const struct madfsm_notice *notice)
{
	const void *details = madfsm_notice_get_data_details(notice);
	struct madfsm_trap trap = {
		.number = madfsm_notice_get_is_generic(notice) ? madfsm_notice_get_trap_number(notice) : 0,
		.issuer_lid = madfsm_notice_get_issuer_lid(notice),
		.issuer_gid = madfsm_notice_get_issuer_gid(notice),
	};

	switch (trap.number) {
	case MADFSM_TRAP_NUMBER_GID_IN_SERVICE:
	case MADFSM_TRAP_NUMBER_GID_OUT_OF_SERVICE:
	case MADFSM_TRAP_NUMBER_GROUP_CREATED:
	case MADFSM_TRAP_NUMBER_GROUP_DELETED:
		trap.gid = madfsm_gid_trap_details_get_gid(details);
		break;
	case MADFSM_TRAP_NUMBER_LINK_STATE_CHANGED:
		trap.lid = madfsm_link_trap_details_get_lid(details);
		break;
	case MADFSM_TRAP_NUMBER_LOCAL_CHANGES:
		decode_local_changes(details, &trap);
		break;
	default:
		break;
	}
	return trap;
}
