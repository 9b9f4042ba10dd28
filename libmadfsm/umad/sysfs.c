/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads single facts about ports from sysfs. libibumad can only read a port whole, which takes a query for
 * each of its P_Keys: about 136 in all.
 */

/* ibsim's library redirects open() and scandir() to its own sysfs, but not open64() and scandir64(). */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include "ports.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PORT_FOLDER SYS_INFINIBAND "/%s/" SYS_CA_PORTS_DIR "/%u/"

enum { PATH_SIZE = 256, LINE_SIZE = MADFSM_DEVICE_NAME_SIZE + 1 };

/* Any failure that is not a shortage in this process means that the device has gone, or is about to. */
static int last_error(void)
{
	return errno == ENOMEM || errno == EMFILE || errno == ENFILE ? -errno : -ENODEV;
}

__attribute__((format(printf, 2, 3))) static int read_line(char line[LINE_SIZE], const char *path_format, ...)
{
	char path[PATH_SIZE];
	va_list arguments;

	va_start(arguments, path_format);
	vsnprintf(path, sizeof path, path_format, arguments);
	va_end(arguments);

	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return last_error();

	ssize_t length = read(fd, line, LINE_SIZE - 1);
	int r = length < 0 ? last_error() : 0;
	close(fd);
	line[length < 0 ? 0 : length] = '\0';
	line[strcspn(line, "\n")] = '\0';
	return r;
}

/* A number is decimal or hexadecimal, and words may follow it, as in "4: ACTIVE". */
static uint32_t parse_number(const char *line)
{
	return (uint32_t)strtoul(line, NULL, 0);
}

int64_t sysfs_read_attribute(const char *device, unsigned number, enum port_attribute attribute)
{
	static const char *const files[] = {
		[PORT_STATE] = SYS_PORT_STATE,      [PORT_PHYS_STATE] = SYS_PORT_PHY_STATE,
		[PORT_CAP_MASK] = SYS_PORT_CAPMASK, [PORT_LID] = SYS_PORT_LID,
		[PORT_LMC] = SYS_PORT_LMC,          [PORT_SM_LID] = SYS_PORT_SMLID,
		[PORT_SM_SL] = SYS_PORT_SMSL,
	};
	char line[LINE_SIZE];
	int r = read_line(line, PORT_FOLDER "%s", device, number, files[attribute]);

	return r < 0 ? r : (int64_t)parse_number(line);
}

int sysfs_read_p_key(const char *device, unsigned number, unsigned index)
{
	char line[LINE_SIZE];
	int r = read_line(line, PORT_FOLDER "pkeys/%u", device, number, index);

	return r < 0 ? r : (uint16_t)parse_number(line);
}

/* The rate reads like "800 Gb/sec (4X XDR)". */
bool sysfs_has_xdr_rate(const char *device, unsigned number)
{
	char line[LINE_SIZE];

	return read_line(line, PORT_FOLDER SYS_PORT_RATE, device, number) == 0 && strstr(line, "XDR");
}

int sysfs_read_gid(const char *device, unsigned number, struct madfsm_local_port *port)
{
	struct madfsm_gid gid;
	char line[LINE_SIZE];
	int r = read_line(line, PORT_FOLDER SYS_PORT_GID, device, number);

	if (r < 0)
		return r;
	if (inet_pton(AF_INET6, line, gid.raw) != 1)
		return -ENODEV;
	port->subnet_prefix = madfsm_gid_get_prefix(&gid);
	port->guid = madfsm_gid_get_guid(&gid);
	return 0;
}

static void free_entries(struct dirent **entries, int count)
{
	while (count > 0)
		free(entries[--count]);
	free(entries);
}

static int is_umad(const struct dirent *entry)
{
	return !strncmp(entry->d_name, "umad", strlen("umad"));
}

int sysfs_find_umad(const char *device, unsigned number, char path[UMAD_PATH_SIZE])
{
	struct dirent **entries = NULL;
	int count = scandir(SYS_INFINIBAND_MAD, &entries, is_umad, NULL), r = -ENODEV;

	for (int i = 0; i < count && r < 0; i++) {
		const char *name = entries[i]->d_name;
		char line[LINE_SIZE];

		if (read_line(line, SYS_INFINIBAND_MAD "/%s/" SYS_IB_MAD_DEV, name) < 0 ||
		    strcmp(line, device) != 0)
			continue;
		if (read_line(line, SYS_INFINIBAND_MAD "/%s/" SYS_IB_MAD_PORT, name) < 0 ||
		    parse_number(line) != number)
			continue;
		snprintf(path, UMAD_PATH_SIZE, "/dev/infiniband/%.32s", name);
		r = 0;
	}
	free_entries(entries, count);
	return r;
}

static uint16_t read_kind(const char *device, unsigned number)
{
	char line[LINE_SIZE], path[PATH_SIZE];

	/* Old kernels and ibsim do not name the link layer. */
	if (read_line(line, PORT_FOLDER SYS_PORT_LINK_LAYER, device, number) == 0 &&
	    strcmp(line, "InfiniBand") != 0)
		return MADFSM_LOCAL_PORT_ETHERNET;
	/*
	 * An Omni-Path port also calls its link layer "InfiniBand", so it is recognised here by the name that
	 * its driver gives it. netlink_find_omni_path() later corrects this for a device that was renamed.
	 */
	if (!strncmp(device, "hfi1_", strlen("hfi1_")))
		return MADFSM_LOCAL_PORT_OMNI_PATH;
	snprintf(path, sizeof path, SYS_INFINIBAND "/%s/device/physfn", device);
	return access(path, F_OK) == 0 ? MADFSM_LOCAL_PORT_VIRTUAL_FUNCTION : MADFSM_LOCAL_PORT_INFINIBAND;
}

static int add_port(struct survey *survey, const char *device, uint8_t number)
{
	struct candidate *more = reallocarray(survey->candidates, survey->count + 1, sizeof *more);

	if (!more)
		return -ENOMEM;
	survey->candidates = more;

	struct candidate *added = &more[survey->count++];
	*added = (struct candidate){ .port = { .number = number, .kind = read_kind(device, number) },
				     .gsi_number = number };
	snprintf(added->port.device, sizeof added->port.device, "%s", device);

	int r = sysfs_read_gid(device, number, &added->port);
	return r == -ENODEV ? 0 : r;
}

/* An Ethernet switch device may have more ports than a MAD can name. */
static int is_port(const struct dirent *entry)
{
	return isdigit((unsigned char)*entry->d_name) && parse_number(entry->d_name) <= UINT8_MAX;
}

static int add_device(struct survey *survey, const char *device)
{
	struct dirent **entries = NULL;
	char path[PATH_SIZE];

	snprintf(path, sizeof path, SYS_INFINIBAND "/%s/" SYS_CA_PORTS_DIR, device);

	int count = scandir(path, &entries, is_port, versionsort);
	int r = count < 0 && last_error() != -ENODEV ? last_error() : 0;
	for (int i = 0; i < count && r == 0; i++)
		r = add_port(survey, device, (uint8_t)parse_number(entries[i]->d_name));
	free_entries(entries, count);
	return r;
}

int sysfs_list_ports(struct survey *ret)
{
	struct survey survey = { 0 };

	errno = 0;

	struct umad_device_node *devices = umad_get_ca_device_list();
	int r = !devices && last_error() != -ENODEV ? last_error() : 0;
	for (const struct umad_device_node *device = devices; device && r == 0; device = device->next)
		r = add_device(&survey, device->ca_name);
	umad_free_ca_device_list(devices);
	if (r < 0) {
		free(survey.candidates);
		return r;
	}
	/*
	 * A request to RDMA netlink makes the kernel load its RDMA modules. So none is sent if the real sysfs
	 * has no folder for RDMA devices, as on a host whose only ports are simulated by ibsim.
	 */
	if (access(SYS_INFINIBAND, F_OK) == 0)
		netlink_find_omni_path(&survey);
	*ret = survey;
	return 0;
}
