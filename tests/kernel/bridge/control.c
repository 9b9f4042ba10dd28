/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Commands to a running adapter, over a local socket. Each is one message, and its reply is a
 * struct madfsm_error, whose message is empty for success.
 */
#include "adapter.h"

#include <netdisc/format.h>

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct message {
	char command[16];
	unsigned port; /* 0 for all */
	char argument[4096];
};

static int open_socket(const char *name, struct sockaddr_un *address)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	/* The leading NUL makes the name abstract, so that it goes away with the adapter. */
	snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "adapter/%s", name);
	return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
}

int control_listen(const char *name)
{
	struct sockaddr_un address;
	int fd = open_socket(name, &address);

	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) < 0 || listen(fd, 1) < 0)
		err(2, "cannot listen as %s", name);
	return fd;
}

void control_call(const char *name, const char *command, unsigned port, const char *argument)
{
	struct message message = { .port = port };
	struct madfsm_error reply;
	struct sockaddr_un address;
	int fd = open_socket(name, &address);

	g_strlcpy(message.command, command, sizeof message.command);
	if (g_strlcpy(message.argument, argument, sizeof message.argument) >= sizeof message.argument)
		errx(2, "the argument of %s is too long", command);
	if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) < 0)
		err(2, "there is no adapter %s", name);
	if (write(fd, &message, sizeof message) < 0 || read(fd, &reply, sizeof reply) != sizeof reply)
		errx(2, "the adapter %s has ended", name);
	if (*reply.message)
		errx(2, "%s", reply.message);
	close(fd);
}

static int save_fabric(const struct bridge *bridge, const char *path, struct madfsm_error *error)
{
	struct netdisc_fabric *fabric = netdisc_sim_dup_fabric(bridge->sim);
	int r = netdisc_fabric_save(fabric, NETDISC_FORMAT_SNAPSHOT, path, error);

	netdisc_fabric_unref(fabric);
	return r;
}

/* The simulator checks the list, so what it has accepted are numbers that fit into the table. */
static int set_p_keys(struct bridge *bridge, const char *port, const char *list, struct madfsm_error *error)
{
	g_autofree char *change = g_strdup_printf("p-keys %s %s", port, list);
	int r = netdisc_sim_apply(bridge->sim, change, error);

	for (size_t i = 0; i < IBPIPE_N_P_KEYS && r == 0; i++)
		bridge->p_keys[i] = (uint16_t)strtoul(list, (char **)&list, 0);
	return r;
}

static int run_on_port(struct bridge *bridge, uint64_t node_guid, const struct message *message,
		       struct madfsm_error *error)
{
	const char *command = message->command;
	g_autofree char *port = g_strdup_printf("0x%016" PRIx64 ":%u", node_guid, bridge->number);

	if (g_str_equal(command, "change"))
		return netdisc_sim_apply(bridge->sim, message->argument, error);
	if (g_str_equal(command, "p-keys"))
		return set_p_keys(bridge, port, message->argument, error);
	if (g_str_equal(command, "save"))
		return save_fabric(bridge, message->argument, error);
	if (!g_str_equal(command, "plug") && !g_str_equal(command, "unplug"))
		return madfsm_error_set(error, -EINVAL, "there is no command %s", command);

	g_autofree char *change = g_strdup_printf("%s %s", command, port);
	return netdisc_sim_apply(bridge->sim, change, error);
}

static int run(struct adapter *adapter, const struct message *message, struct madfsm_error *error)
{
	int r = 0;

	if (message->port > adapter->n_bridges)
		return madfsm_error_set(error, -EINVAL, "the adapter has no port %u", message->port);

	if (g_str_equal(message->command, "remove")) {
		adapter_remove(adapter);
	} else if (g_str_equal(message->command, "insert")) {
		if (*message->argument)
			g_strlcpy(adapter->devices[MAIN_DEVICE].identity.name, message->argument,
				  IBPIPE_NAME_SIZE);
		adapter_insert(adapter);
	} else if (g_str_equal(message->command, "create-smi")) {
		if (!adapter->devices[SMI_DEVICE].identity.n_ports)
			return madfsm_error_set(error, -EINVAL, "the adapter has no planes");
		adapter->smi_created = true;
		adapter_insert(adapter);
	} else {
		for (unsigned i = 0; i < adapter->n_bridges && r == 0; i++)
			if (!message->port || message->port == adapter->bridges[i].number)
				r = run_on_port(&adapter->bridges[i],
						adapter->devices[MAIN_DEVICE].identity.node_guid, message,
						error);
		adapter_update_ports(adapter);
	}
	return r;
}

void control_serve(struct adapter *adapter, int listener)
{
	struct madfsm_error reply = { 0 };
	struct message message;
	int fd = accept(listener, NULL, NULL);

	if (fd < 0)
		err(2, "cannot accept a command");
	if (read(fd, &message, sizeof message) == sizeof message) {
		run(adapter, &message, &reply);
		send(fd, &reply, sizeof reply, MSG_NOSIGNAL);
	}
	close(fd);
}
