/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Asks the kernel for each device's protocol, as `rdma dev` does. Nothing in sysfs tells Omni-Path from
 * InfiniBand, and udev may have renamed the device. Linux says so from 5.2 on.
 */
#include "ports.h"

#include <linux/rtnetlink.h>
#include <rdma/rdma_netlink.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BATCH_SIZE = 8192 }; /* the kernel's batches fit a reader that offers this much */

static const char *find_text(const struct nlmsghdr *message, unsigned type)
{
	int left = (int)NLMSG_PAYLOAD(message, 0);

	for (const struct rtattr *attribute = NLMSG_DATA(message); RTA_OK(attribute, left);
	     attribute = RTA_NEXT(attribute, left))
		if (attribute->rta_type == type)
			return RTA_DATA(attribute);
	return NULL;
}

static void note_device(struct survey *survey, const struct nlmsghdr *message)
{
	const char *device = find_text(message, RDMA_NLDEV_ATTR_DEV_NAME);
	const char *protocol = find_text(message, RDMA_NLDEV_ATTR_DEV_PROTOCOL);

	for (size_t i = 0; device && protocol && i < survey->count; i++) {
		struct madfsm_local_port *port = &survey->candidates[i].port;

		if (strcmp(port->device, device) != 0)
			continue;
		if (!strcmp(protocol, "opa"))
			port->kind = MADFSM_LOCAL_PORT_OMNI_PATH;
		else if (port->kind == MADFSM_LOCAL_PORT_OMNI_PATH)
			port->kind = MADFSM_LOCAL_PORT_INFINIBAND;
	}
}

/* Returns whether another batch of devices follows. */
static bool read_batch(int fd, struct survey *survey)
{
	struct nlmsghdr batch[BATCH_SIZE / sizeof(struct nlmsghdr)];
	ssize_t length = recv(fd, batch, sizeof batch, 0);
	size_t left = length < 0 ? 0 : (size_t)length;

	for (const struct nlmsghdr *message = batch; NLMSG_OK(message, left);
	     message = NLMSG_NEXT(message, left)) {
		if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR)
			return false;
		note_device(survey, message);
	}
	return length > 0;
}

void netlink_find_omni_path(struct survey *survey)
{
	const struct nlmsghdr request = {
		.nlmsg_len = sizeof request,
		.nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET),
		.nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP,
	};
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_RDMA);

	if (fd < 0)
		return;
	for (bool more = send(fd, &request, sizeof request, 0) > 0; more;)
		more = read_batch(fd, survey);
	close(fd);
}
