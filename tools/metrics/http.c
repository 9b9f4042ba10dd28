/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs libmicrohttpd as a GSource. No call blocks, and each dispatch sends one block at most to each client.
 * A connection has one request. Where a limit is reached, an old client makes room for the new one, so that
 * stalled clients cannot lock Prometheus out.
 */
#include "http.h"

#include "address.h"
#include "cli.h"

#include <errno.h>
#include <microhttpd.h>
#include <sys/socket.h>

enum {
	MAX_ASKING = 64,  /* clients whose request has not come in full */
	MAX_READING = 32, /* clients that are being answered */
	MAX_CLOSING = 32, /* clients that were cut off, and that the library has yet to close */
	MAX_PAGES = 4,    /* that the clients hold between them */
	ASKING_MS = 5000, /* from the connection to the end of the request */
	READING_MS = 60000,
	BLOCK_BYTES = 32 * 1024, /* also the library's memory for a connection, which limits the request */
	TIME_SHARE = 4,          /* serving takes one part in so many of the loop's time, */
	BURST_US = 100000,       /* but may be this far ahead of its share */
};

struct http {
	GSource source;
	struct MHD_Daemon *daemon;
	void *fd_tag;
	char *unannounced; /* the address, until the user has been told */
	struct page *page;
	GQueue asking, reading; /* of clients; the one that has gone longest without progress comes first */
	int64_t repaid_us;      /* when the time spent on serving will be within its share again */
	bool has_closed;        /* a connection, in this dispatch */
};

struct client {
	struct http *http;
	int fd;
	GQueue *queue; /* which it is in; NULL once it was cut off */
	GList link;
	unsigned timer;
	struct page *page; /* NULL unless it is reading one */
	struct page_cursor cursor;
	GString *unsent;
};

/* ---- The limits ---- */

static void leave_queue(struct client *client)
{
	if (client->queue)
		g_queue_unlink(client->queue, &client->link);
	client->queue = NULL;
	g_clear_handle_id(&client->timer, g_source_remove);
}

/*
 * The library notices the shutdown, and closes the socket. Without lingering, the kernel then drops what is
 * unsent.
 */
static void cut_off(struct client *client)
{
	leave_queue(client);
	g_clear_pointer(&client->page, page_unref);
	setsockopt(client->fd, SOL_SOCKET, SO_LINGER, &(struct linger){ .l_onoff = 1 },
		   sizeof(struct linger));
	shutdown(client->fd, SHUT_RDWR);
}

static gboolean on_deadline(void *data)
{
	struct client *client = data;

	client->timer = 0;
	cut_off(client);
	return G_SOURCE_REMOVE;
}

static void enter_queue(struct client *client, GQueue *queue, unsigned max_length, unsigned limit_ms)
{
	leave_queue(client);
	if (queue->length == max_length)
		cut_off(queue->head->data);
	g_queue_push_tail_link(queue, &client->link);
	client->queue = queue;
	client->timer = g_timeout_add(limit_ms, on_deadline, client);
}

static unsigned count_pages(const struct http *http)
{
	g_autoptr(GHashTable) pages = g_hash_table_new(NULL, NULL);

	for (const GList *link = http->reading.head; link; link = link->next)
		g_hash_table_add(pages, ((struct client *)link->data)->page);
	return g_hash_table_size(pages);
}

/* Each page may hold a fabric and its counters, so their number is limited too. */
static void start_reading(struct client *client)
{
	struct http *http = client->http;

	enter_queue(client, &http->reading, MAX_READING, READING_MS);
	client->page = page_ref(http->page);
	while (count_pages(http) > MAX_PAGES)
		cut_off(http->reading.head->data);
}

/* ---- The library's callbacks ---- */

static void on_connection(void *data, struct MHD_Connection *connection, void **context,
			  enum MHD_ConnectionNotificationCode code)
{
	struct http *http = data;
	struct client *client = *context;

	if (code == MHD_CONNECTION_NOTIFY_STARTED) {
		client = *context = g_new0(struct client, 1);
		client->http = http;
		client->fd =
			MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
		client->link.data = client;
		client->unsent = g_string_new(NULL);
		enter_queue(client, &http->asking, MAX_ASKING, ASKING_MS);
	} else {
		leave_queue(client);
		page_unref(client->page);
		g_string_free(client->unsent, TRUE);
		g_free(client);
		http->has_closed = true;
	}
}

static ssize_t on_room(void *data, uint64_t position G_GNUC_UNUSED, char *buffer, size_t size)
{
	struct client *client = data;
	GString *unsent = client->unsent;

	if (!client->page)
		return MHD_CONTENT_READER_END_WITH_ERROR;
	g_queue_unlink(client->queue, &client->link);
	g_queue_push_tail_link(client->queue, &client->link);
	if (unsent->len < size)
		page_read(client->page, &client->cursor, size - unsent->len, unsent);
	if (!unsent->len)
		return MHD_CONTENT_READER_END_OF_STREAM;
	size = MIN(size, unsent->len);
	memcpy(buffer, unsent->str, size);
	g_string_erase(unsent, 0, (gssize)size);
	return (ssize_t)size;
}

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned status, const char *type,
			      struct MHD_Response *response)
{
	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
	if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");

	const enum MHD_Result result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status)
{
	static char text[] = "netdisc serves only GET /metrics\n";

	return answer(connection, status, "text/plain",
		      MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_PERSISTENT));
}

static enum MHD_Result send_page(struct MHD_Connection *connection, struct client *client, bool is_head)
{
	struct MHD_Response *response =
		MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, on_room, client, NULL);

	/*
	 * HEAD is answered without chunks, as in HTTP/1.0, because libmicrohttpd 0.9.75 would send the last
	 * chunk even though there is no body.
	 */
	if (response && is_head)
		MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
	start_reading(client);
	return answer(connection, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", response);
}

/* Escapes stay as they are. Decoded, "/metrics%00" and whatever follows would pass for "/metrics". */
static size_t on_escapes(void *data G_GNUC_UNUSED, struct MHD_Connection *connection G_GNUC_UNUSED,
			 char *text)
{
	return strlen(text);
}

/* This answers as soon as the headers are in, so a request's body is never read. */
static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version G_GNUC_UNUSED,
				  const char *body G_GNUC_UNUSED, size_t *body_size G_GNUC_UNUSED,
				  void **request G_GNUC_UNUSED)
{
	struct http *http = data;
	struct client *client =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
	const bool is_head = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;

	if (client->queue != &http->asking)
		return MHD_NO;
	if (strcmp(path, "/metrics") != 0)
		return refuse(connection, MHD_HTTP_NOT_FOUND);
	if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && !is_head)
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED);
	return send_page(connection, client, is_head);
}

/* ---- The source ---- */

/*
 * When the library must run even if no socket has news, or -1. At its limit of connections it stops
 * accepting, and it takes one more run after a close to start again.
 */
static int64_t get_due_us(struct http *http, int64_t now_us)
{
	MHD_UNSIGNED_LONG_LONG timeout_ms;

	if (http->has_closed)
		return now_us;
	return MHD_get_timeout(http->daemon, &timeout_ms) ? now_us + (int64_t)timeout_ms * 1000 : -1;
}

/* The user is told only once the loop runs, because the watch may still fail to start until then. */
static void announce(struct http *http)
{
	if (http->unannounced)
		cli_warn("serving http://%s/metrics", http->unannounced);
	g_clear_pointer(&http->unannounced, g_free);
}

/* Clients that keep asking would slow the sweeps, so the server pauses after its share of the time. */
static gboolean dispatch(GSource *source, GSourceFunc callback G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	struct http *http = (struct http *)source;
	const int64_t start_us = g_get_monotonic_time();

	announce(http);
	http->has_closed = false;
	MHD_run(http->daemon);

	/*
	 * A dispatch that took longer than a burst means that the process was stopped. That time is not
	 * counted against the clients.
	 */
	const int64_t now_us = g_get_monotonic_time(), spent_us = MIN(now_us - start_us, BURST_US);
	http->repaid_us = MAX(http->repaid_us, start_us) + spent_us * TIME_SHARE;

	const bool must_rest = http->repaid_us - BURST_US > now_us;
	g_source_modify_unix_fd(source, http->fd_tag, must_rest ? 0 : G_IO_IN);
	g_source_set_ready_time(source, must_rest ? http->repaid_us - BURST_US : get_due_us(http, now_us));
	return G_SOURCE_CONTINUE;
}

struct http *http_new(const char *address, struct page *page)
{
	static GSourceFuncs functions = { .dispatch = dispatch };
	const int fd = address_listen(address);

	if (fd < 0)
		return NULL;

	struct http *http = (struct http *)g_source_new(&functions, sizeof *http);
	http->daemon = MHD_start_daemon(
		MHD_USE_EPOLL, 0, NULL, NULL, on_request, http, MHD_OPTION_LISTEN_SOCKET, fd,
		MHD_OPTION_NOTIFY_CONNECTION, on_connection, http, MHD_OPTION_UNESCAPE_CALLBACK, on_escapes,
		NULL, MHD_OPTION_CONNECTION_LIMIT, MAX_ASKING + MAX_READING + MAX_CLOSING,
		MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)BLOCK_BYTES, MHD_OPTION_END);
	if (!http->daemon) {
		cli_warn("cannot start the HTTP server at %s: %s", address, g_strerror(errno));
		g_source_unref(&http->source);
		return NULL;
	}
	http_set_page(http, page);
	http->fd_tag = g_source_add_unix_fd(
		&http->source, MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
		G_IO_IN);
	g_source_set_ready_time(&http->source, 0);
	g_source_attach(&http->source, NULL);
	http->unannounced = address_describe(fd);
	return http;
}

void http_free(struct http *http)
{
	if (!http)
		return;
	g_source_destroy(&http->source);
	MHD_stop_daemon(http->daemon);
	page_unref(http->page);
	g_free(http->unannounced);
	g_source_unref(&http->source);
}

void http_set_page(struct http *http, struct page *page)
{
	page_ref(page);
	page_unref(http->page);
	http->page = page;
}
