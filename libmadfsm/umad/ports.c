/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the local ports, and ranks them. libibumad's own choice may be an Ethernet port or one
 * without a link.
 */
#include "internal.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In order of preference. */
enum grade { ACTIVE, LINKED, NO_LINK, ETHERNET };

struct candidate {
	struct madfsm_local_port port;
	enum grade grade;
	unsigned phys_state;
	bool sm_disabled;
};

struct survey {
	struct candidate *candidates;
	size_t count;
	bool listed, read; /* whether that is so of a device that was asked for */
	char devices[256]; /* their names, for messages */
};

/*
 * Only verbs tell whether a port requires a GRH. The drivers that say so do it for their virtual functions.
 */
static bool requires_grh(const char *device)
{
	char path[sizeof SYS_INFINIBAND + MADFSM_DEVICE_NAME_SIZE + sizeof "/device/physfn"];

	snprintf(path, sizeof path, SYS_INFINIBAND "/%s/device/physfn", device);
	return !strncmp(device, "mlx5", strlen("mlx5")) && access(path, F_OK) == 0;
}

static struct madfsm_local_port convert(const umad_port_t *port)
{
	struct madfsm_local_port result = {
		.guid = be64toh(port->port_guid),
		.subnet_prefix = be64toh(port->gid_prefix),
		.lid = (uint16_t)port->base_lid,
		.sm_lid = (uint16_t)port->sm_lid,
		.number = (uint8_t)port->portnum,
		.lmc = (uint8_t)port->lmc,
		.sm_sl = (uint8_t)port->sm_sl,
		.state = (uint8_t)port->state,
	};

	snprintf(result.device, sizeof result.device, "%.*s", UMAD_CA_NAME_LEN, port->ca_name);
	return result;
}

int port_read(const char *device, unsigned number, struct madfsm_local_port *ret, struct p_keys *p_keys)
{
	umad_port_t port;

	errno = 0;
	if (umad_get_port(device, (int)number, &port) < 0)
		return errno == ENOMEM || errno == EMFILE || errno == ENFILE ? -errno : -ENODEV;
	*ret = convert(&port);
	ret->grh_required = requires_grh(device);

	uint16_t *table = p_keys ? reallocarray(p_keys->table, port.pkeys_size + 1, sizeof *table) : NULL;
	if (table) {
		for (unsigned i = 0; i < port.pkeys_size; i++)
			table[i] = port.pkeys[i];
		*p_keys = (struct p_keys){ table, port.pkeys_size };
	}
	umad_release_port(&port);
	return p_keys && !table ? -ENOMEM : 0;
}

/* libibumad returns -EIO for whatever open() said, and leaves that in errno. */
int port_open(int (*open_port)(const char *, int), const char *device, unsigned number)
{
	errno = 0;

	int id = open_port(device, (int)number);
	return id == -EIO && errno ? -errno : id;
}

#ifdef HAVE_UMAD_GET_SMI_GSI_PAIRS
/* Finds the pair of two different devices in which @device is the one for SMPs, or the one for GMPs. */
static bool find_pair(const char *device, bool as_smi, struct umad_ca_pair *ret)
{
	struct umad_ca_pair pairs[UMAD_MAX_DEVICES] = { 0 };
	int count = umad_get_smi_gsi_pairs(pairs, UMAD_MAX_DEVICES);

	for (int i = 0; i < count; i++) {
		*ret = pairs[i];
		if (*ret->smi_name && *ret->gsi_name && strcmp(ret->smi_name, ret->gsi_name) != 0 &&
		    !strcmp(as_smi ? ret->smi_name : ret->gsi_name, device))
			return true;
	}
	return false;
}
#endif

int port_open_separate_smi(const struct madfsm_local_port *port)
{
	(void)port;
#if defined(HAVE_UMAD_GET_SMI_GSI_PAIRS)
	struct umad_ca_pair pair;

	if (find_pair(port->device, false, &pair))
		return port_open(umad_open_port, pair.smi_name, pair.smi_preferred_port);
#elif defined(HAVE_UMAD_OPEN_SMI_PORT)
	/* This one finds a device with QP0, but not a given port's, so the GUID has to tell. */
	struct umad_device_node *devices = umad_get_ca_device_list();
	struct madfsm_local_port other = { 0 };
	int id = -ENODEV;

	for (const struct umad_device_node *device = devices; device && id < 0; device = device->next)
		if (strcmp(device->ca_name, port->device) != 0 &&
		    port_read(device->ca_name, 0, &other, NULL) == 0 && other.guid == port->guid)
			id = port_open(umad_open_smi_port, device->ca_name, other.number);
	umad_free_ca_device_list(devices);
	return id;
#endif
	return -ENODEV;
}

/* Such a device is half of a port, and is listed under the other half's name. */
static bool is_smi_half(const struct survey *survey, const struct candidate *candidate)
{
	(void)survey;
	(void)candidate;
#if defined(HAVE_UMAD_GET_SMI_GSI_PAIRS)
	struct umad_ca_pair pair;

	return find_pair(candidate->port.device, true, &pair);
#elif defined(HAVE_UMAD_OPEN_SMI_PORT)
	for (size_t i = 0; i < survey->count && !candidate->sm_disabled; i++)
		if (survey->candidates[i].sm_disabled &&
		    survey->candidates[i].port.guid == candidate->port.guid)
			return true;
#endif
	return false;
}

static void drop_smi_halves(struct survey *survey)
{
	for (size_t i = survey->count; i-- > 0;)
		if (is_smi_half(survey, &survey->candidates[i]))
			survey->candidates[i] = survey->candidates[--survey->count];
}

static enum grade grade(const umad_port_t *port)
{
	/* Old kernels do not name the link layer, and libibumad then says "IB". */
	if (strcmp(port->link_layer, "InfiniBand") != 0 && strcmp(port->link_layer, "IB") != 0)
		return ETHERNET;
	if (port->state == MADFSM_PORT_STATE_ACTIVE)
		return ACTIVE;
	/* A switch's own port 0 has no link to speak of. */
	return port->state > MADFSM_PORT_STATE_DOWN || !port->portnum ? LINKED : NO_LINK;
}

static int add_ports(struct survey *survey, const char *device, unsigned number)
{
	umad_ca_t ca;

	if (umad_get_ca(device, &ca) < 0)
		return 0;
	survey->read = true;

	struct candidate *more =
		reallocarray(survey->candidates, survey->count + UMAD_CA_MAX_PORTS, sizeof *more);
	if (more)
		survey->candidates = more;
	for (int i = 0; more && i <= ca.numports && i < UMAD_CA_MAX_PORTS; i++) {
		const umad_port_t *port = ca.ports[i];

		if (port && (!number || number == (unsigned)i))
			more[survey->count++] =
				(struct candidate){ convert(port), grade(port), port->phys_state,
						    be32toh(port->capmask) & MADFSM_PORT_CAP_SM_DISABLED };
	}
	umad_release_ca(&ca);
	return more ? 0 : -ENOMEM;
}

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = a, *second = b;

	if (first->grade != second->grade)
		return first->grade < second->grade ? -1 : 1;
	return strverscmp(first->port.device, second->port.device)
		       ?: first->port.number - second->port.number;
}

static int take_survey(struct survey *survey, const char *wanted, unsigned number)
{
	struct umad_device_node *devices = umad_get_ca_device_list();
	int r = 0;

	for (const struct umad_device_node *device = devices; device && r == 0; device = device->next) {
		size_t used = strlen(survey->devices);

		snprintf(survey->devices + used, sizeof survey->devices - used, "%s%s", used ? ", " : "",
			 device->ca_name);
		if (!wanted || !strcmp(wanted, device->ca_name)) {
			survey->listed = true;
			r = add_ports(survey, device->ca_name, number);
		}
	}
	umad_free_ca_device_list(devices);
	if (!wanted)
		drop_smi_halves(survey);
	if (survey->count)
		qsort(survey->candidates, survey->count, sizeof *survey->candidates, compare_candidates);
	return r;
}

static int explain(const struct survey *survey, const char *device, unsigned number,
		   struct madfsm_error *error)
{
	const struct candidate *best = survey->candidates;

	if (!*survey->devices)
		return madfsm_error_set(error, -ENODEV,
					"this host has no InfiniBand adapter, or its driver is not loaded");
	if (!survey->listed)
		return madfsm_error_set(error, -ENODEV, "there is no adapter %s; this host has %s", device,
					survey->devices);
	if (!survey->count && number && survey->read)
		return madfsm_error_set(error, -ENODEV, "there is no port %u on %s; this host has %s", number,
					device ?: "any adapter", survey->devices);
	if (!survey->count)
		return madfsm_error_set(error, -ENODEV, "cannot read the ports of %s in " SYS_INFINIBAND,
					device ?: survey->devices);
	if (best->grade == ETHERNET)
		return madfsm_error_set(error, -ENODEV,
					"%s port %u is an Ethernet (RoCE) port, not an InfiniBand one%s",
					best->port.device, best->port.number,
					device || number ? "" : ", and this host has no other kind");
	return madfsm_error_set(
		error, -ENOLINK, "%s port %u has no link: %s", best->port.device, best->port.number,
		best->phys_state == MADFSM_PHYS_STATE_DISABLED ? "it is disabled"
							       : "check its cable and the switch port");
}

int madfsm_umad_list(const char *device, unsigned port, unsigned flags, struct madfsm_local_port **ret,
		     struct madfsm_error *error)
{
	struct survey survey = { 0 };
	int r = take_survey(&survey, device, port), count = 0;
	struct madfsm_local_port *ports = calloc(survey.count + 1, sizeof *ports);

	for (size_t i = 0; ports && i < survey.count; i++) {
		enum grade grade = survey.candidates[i].grade;
		bool allowed =
			flags & (grade == NO_LINK ? MADFSM_UMAD_ALLOW_DOWN : MADFSM_UMAD_ALLOW_ETHERNET);

		if (grade <= LINKED || (allowed && !count))
			ports[count++] = survey.candidates[i].port;
	}
	if (r < 0 || !ports)
		r = madfsm_error_set(error, -ENOMEM, "out of memory");
	else
		r = count ?: explain(&survey, device, port, error);
	free(survey.candidates);
	if (r < 0)
		free(ports);
	else
		*ret = ports;
	return r;
}
