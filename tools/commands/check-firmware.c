/* SPDX-License-Identifier: BSD-2-Clause */
/* The step of netdisc check that compares firmware versions. */
#include "check.h"
#include "firmware.h"

/* Many devices do not tell their firmware, so one that is unknown leaves the exit status alone. */
bool check_firmware(struct check *check)
{
	if (check->ignored >> NETDISC_FINDING_FIRMWARE_MISMATCH & 1)
		return true;

	g_autoptr(Fabric) fabric = netdisc_fabric_ref(check->fabric);
	if (!check->path && !check->has_asked_firmware && !firmware_read_in_passing(check->cli, &fabric))
		return false;
	netdisc_check_firmware(check->findings, fabric);
	return true;
}
