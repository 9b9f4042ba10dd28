/* SPDX-License-Identifier: BSD-2-Clause */
/* What netdisc doctor says about the host itself. */
#include "doctor.h"

#include <glob.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The host's name is left out, because the report is meant to be published. */
void doctor_print_versions(void)
{
	struct utsname system = { 0 };

	uname(&system);
	doctor_say("netdisc " NETDISC_VERSION " on %s %s %s, run %s", system.sysname, system.release,
		   system.machine, geteuid() ? "without root" : "as root");
}

/* Adapters have the PCI class "InfiniBand controller", or on old cards "InfiniBand serial bus". */
static unsigned count_pci_adapters(void)
{
	unsigned count = 0;
	glob_t found = { 0 };

	glob("/sys/bus/pci/devices/*/class", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		g_autofree char *class = NULL;

		if (g_file_get_contents(found.gl_pathv[i], &class, NULL, NULL))
			count += g_str_has_prefix(class, "0x0207") || g_str_has_prefix(class, "0x0c06");
	}
	globfree(&found);
	return count;
}

static void print_presence(const char *what, const char *path)
{
	doctor_say("  %-34s%s", what, g_file_test(path, G_FILE_TEST_EXISTS) ? "yes" : "no");
}

void doctor_examine_host(void)
{
	const unsigned n_adapters = count_pci_adapters();

	doctor_say("  %-34s%u", "InfiniBand cards on the PCI bus", n_adapters);
	print_presence("The module ib_core is loaded", "/sys/class/infiniband");
	print_presence("The module ib_umad is loaded", "/sys/class/infiniband_mad");
	print_presence("/dev/infiniband exists", "/dev/infiniband");
	putchar('\n');
	if (n_adapters)
		doctor_explain(
			0,
			"Load the card's driver and ib_umad, as in 'modprobe -a mlx5_ib ib_umad', and look in dmesg if "
			"that fails. A container also needs the host's /dev/infiniband and /sys/class/infiniband.");
	else
		doctor_explain(
			0,
			"Run netdisc on a host that is cabled to the fabric. A virtual machine needs an adapter or a "
			"virtual function passed into it. To try netdisc without hardware, add --sim fattree:8:2.");
}
