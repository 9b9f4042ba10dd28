/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * From a peer's GID to a resolved route, without blocking a GLib main loop. With the peer's IP address too,
 * the path goes on to the connection manager, which is then ready for rdma_create_qp() and rdma_connect().
 * This asks once. A program that keeps running should start from path-cache.c, which keeps its paths right.
 *
 *   cc glib-connect.c $(pkg-config --cflags --libs madfsm-glib madfsm-rdma)
 */
#include <madfsm/glib.h>
#include <madfsm/rdma.h>
#include <madfsm/umad.h>

#include <arpa/inet.h>
#include <err.h>
#include <glib-unix.h>
#include <netdb.h>

struct client {
	const char *address;
	struct madfsm_path_record path;
	struct rdma_cm_id *id;
	bool done;
};

static gboolean on_cm_event(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
	struct client *client = data;
	struct rdma_cm_event *event;
	struct madfsm_error error;

	if (rdma_get_cm_event(client->id->channel, &event) < 0)
		err(1, "rdma_get_cm_event");

	enum rdma_cm_event_type type = event->event;
	rdma_ack_cm_event(event);
	g_print("%s\n", rdma_event_str(type));
	if (type == RDMA_CM_EVENT_ROUTE_RESOLVED)
		client->done = true;
	else if (type != RDMA_CM_EVENT_ADDR_RESOLVED)
		errx(1, "cannot reach %s", client->address);
	else if (madfsm_rdma_set_path(client->id, &client->path, &error) < 0)
		errx(1, "%s", error.message);
	return !client->done;
}

static void resolve_address(struct client *client)
{
	struct rdma_event_channel *channel = rdma_create_event_channel();
	struct addrinfo *peer;

	if (getaddrinfo(client->address, NULL, &(struct addrinfo){ .ai_flags = AI_NUMERICHOST }, &peer) != 0)
		errx(1, "%s is no IP address", client->address);
	if (!channel || rdma_create_id(channel, &client->id, NULL, RDMA_PS_TCP) < 0 ||
	    rdma_resolve_addr(client->id, NULL, peer->ai_addr, 2000) < 0)
		err(1, "the connection manager");
	freeaddrinfo(peer);
	g_unix_fd_add(channel->fd, G_IO_IN, on_cm_event, client);
}

static void on_paths(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer data)
{
	struct client *client = data;
	g_autoptr(GError) error = NULL;
	g_autofree struct madfsm_path_record *paths = madfsm_source_query_paths_finish(result, NULL, &error);

	if (!paths)
		errx(1, "%s", error->message);
	client->path = paths[0];
	g_print("path to LID %u on SL %u at %u Mb/s\n", madfsm_path_record_get_dlid(paths),
		madfsm_path_record_get_sl(paths), madfsm_rate_to_mbps(madfsm_path_record_get_rate(paths)));
	if (client->address)
		resolve_address(client);
	else
		client->done = true;
}

int main(int argc, char **argv)
{
	struct madfsm_endpoint peer = { 0 };
	struct madfsm_path_request request = { .destinations = &peer, .n_destinations = 1 };
	struct madfsm_engine *engine;
	struct madfsm_error error;

	if (argc < 2 || argc > 3 || inet_pton(AF_INET6, argv[1], peer.gid.raw) != 1)
		errx(2, "usage: glib-connect GID [IP-ADDRESS]");
	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &engine, &error) < 0)
		errx(2, "%s", error.message);

	struct client client = { .address = argv[2] };
	g_autoptr(GSource) source = madfsm_source_new(engine);

	g_source_attach(source, NULL);
	madfsm_path_record_query_set_reversible(&request.match, true);
	madfsm_source_query_paths_async(source, &request, NULL, on_paths, &client);
	while (!client.done)
		g_main_context_iteration(NULL, TRUE);
	g_source_destroy(source);
	return 0;
}
