/* SPDX-License-Identifier: BSD-2-Clause */
/* The host's ports: reading them, and choosing among them. Nothing here opens a umad device. */
#pragma once

#include <madfsm/umad.h>

/* How fit a port is to be chosen, best first. */
enum grade { ACTIVE, LINKED, NO_LINK, ETHERNET, OMNI_PATH, UNREADABLE };

/* A port, or one plane of an XDR port. A plane has its adapter's name, and its number on the SMI device. */
struct candidate {
	struct madfsm_local_port port;
	char smi_device[MADFSM_DEVICE_NAME_SIZE]; /* empty unless this is a plane */
	uint8_t gsi_number;                       /* the number of the port that carries its GMPs */
	enum grade grade;
};

struct survey {
	struct candidate *candidates;
	size_t count;
};

/* Returns the device that carries the candidate's SMPs, and that shows the state of its link. */
static inline const char *candidate_get_smi_device(const struct candidate *candidate)
{
	return *candidate->smi_device ? candidate->smi_device : candidate->port.device;
}

/* ---- sysfs.c. A query is a call into the driver, which on mlx5 is a firmware command. ---- */

enum port_attribute {
	PORT_STATE,
	PORT_PHYS_STATE,
	PORT_CAP_MASK,
	PORT_LID,
	PORT_LMC,
	PORT_SM_LID,
	PORT_SM_SL
};

enum { UMAD_PATH_SIZE = 64 };

/* Lists every port of every device with its name, number, GUID and kind. This takes no query. */
int sysfs_list_ports(struct survey *ret);

/* Reads the subnet prefix and the port GUID. This takes no query. */
int sysfs_read_gid(const char *device, unsigned number, struct madfsm_local_port *port);

/* Each returns the value, at the cost of one query. They fail with -ENODEV if there is no such thing. */
int64_t sysfs_read_attribute(const char *device, unsigned number, enum port_attribute attribute);
int sysfs_read_p_key(const char *device, unsigned number, unsigned index);

/* Whether the port's rate is XDR. This takes one query. */
bool sysfs_has_xdr_rate(const char *device, unsigned number);

/* Finds the name of the port's device file, which need not exist. Fails if ib_umad is not loaded. */
int sysfs_find_umad(const char *device, unsigned number, char path[UMAD_PATH_SIZE]);

/* ---- netlink.c ---- */

/* Corrects the kind of each InfiniBand or Omni-Path port, if the kernel says which of the two it is. */
void netlink_find_omni_path(struct survey *survey);

/* ---- survey.c ---- */

/*
 * Lists the candidates that @device and @number allow, best first: at least one. Of @flags, only
 * MADFSM_UMAD_NO_SMP counts. The caller frees ret->candidates. Fails with -ENODEV or -ENOMEM.
 */
int survey_take(const char *device, unsigned number, unsigned flags, struct survey *ret,
		struct madfsm_error *error);

/* Reads the candidate's present state and addresses. */
int candidate_read(const struct candidate *candidate, struct madfsm_local_port *ret);

/* Whether the port's CapabilityMask says that no subnet manager can run on it. */
bool candidate_is_sm_disabled(const struct candidate *candidate);

/* ---- choice.c ---- */

/* Whether madfsm_umad_open() with these flags tries the survey's candidate number @index. */
bool choice_includes(const struct survey *survey, size_t index, unsigned flags);

/* As survey_take(), but keeps only the candidates to try. Fails as madfsm_umad_list() does. */
int choice_make(const char *device, unsigned number, unsigned flags, struct survey *ret,
		struct madfsm_error *error);

/*
 * Updates @chosen to where the same port and plane are now, since a device may return under another name. If
 * no port has its GUID, the one with its name and number takes its place.
 */
int choice_find_again(struct candidate *chosen, unsigned flags, struct madfsm_error *error);
