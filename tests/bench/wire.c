/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A timing model of an InfiniBand management network, preloaded in front of ibsim's libumad2sim.
 *
 * ibsim answers at once and reports a lost MAD at once, so it hides all that makes discovery slow.
 * Here ibsim still supplies every answer, and this file decides when (and whether) it arrives, on a
 * virtual clock that also stands in for CLOCK_MONOTONIC. The result does not depend on machine load.
 * docs/building.md lists the settings. One thread, one-shot commands, waiting with poll() or ppoll().
 */
#include "wire.h"

#include <errno.h>
#include <poll.h>
#include <search.h>
#include <string.h>
#include <time.h>

enum { JIFFY_US = 4000, LATE_US = 2000, HOP_COUNT_AT = 7, DR_SLID_AT = 32, PATH_AT = 128 };

struct node {
	struct node **peer;
	long ports;
	bool dead, slow;
	int64_t busy_until;
};

struct request {
	struct umad *reply;
	ssize_t size;
	struct node *target; /* NULL: nothing answers */
	int fd, hops, tries_left;
	bool is_smp, answered;
	int64_t timeout, due, order;
	struct request *next;
};

static struct {
	int64_t host, hop, sma, slow, queue, transit;
	double loss, late;
} model;
static struct {
	long mads, overruns, timeouts, peak;
} seen;
static struct node *local, *by_lid[1 << 16], unlisted;
static struct request **heap, *ready[FD_COUNT], **ready_end[FD_COUNT];
static size_t heap_size, heap_room;
static int64_t now, in_transit, order;
static unsigned short seed[3];

static double setting(const char *name, double fallback)
{
	const char *value = getenv(name);
	return value ? strtod(value, NULL) : fallback;
}

/* Whether the comma-separated setting names the first word of this description. */
static bool listed(const char *name, const char *description)
{
	char list[4096], word[128];
	snprintf(list, sizeof list, ",%s,", getenv(name) ?: "");
	snprintf(word, sizeof word, ",%.*s,", (int)strcspn(description, " \""), description);
	return word[1] != ',' && strstr(list, word);
}

static struct node *node_named(const char *label)
{
	ENTRY *entry = hsearch((ENTRY){ (char *)label, NULL }, FIND);
	return (entry ?: hsearch((ENTRY){ strdup(label), calloc(1, sizeof(struct node)) }, ENTER))->data;
}

static void read_topology(FILE *file)
{
	char line[1024], kind[16], label[128], *at;
	struct node *node = NULL;
	char digits[8];

	hcreate(1 << 18);
	while (fgets(line, sizeof line, file)) {
		if (line[0] != '[' &&
		    sscanf(line, "%15[A-Za-z] %7[0-9] \"%127[^\"]\"", kind, digits, label) == 3) {
			node = node_named(label);
			node->ports = strtol(digits, NULL, 10);
			node->peer = calloc(node->ports + 1, sizeof *node->peer);
			local = local ?: node;
			if ((at = strstr(line, "# \""))) {
				node->dead = listed("WIRE_DEAD", at + 3);
				node->slow = listed("WIRE_SLOW", at + 3);
			}
			if ((at = strstr(line, "port 0 lid ")))
				by_lid[(uint16_t)strtol(at + 11, NULL, 10)] = node;
		} else if (node && sscanf(line, "[%7[0-9]]%*[^\"]\"%127[^\"]\"", digits, label) == 2) {
			long number = strtol(digits, NULL, 10);
			if (number > node->ports)
				continue;
			node->peer[number] = node_named(label);
			if ((at = strstr(line, "# lid ")))
				by_lid[(uint16_t)strtol(at + 6, NULL, 10)] = node;
		}
	}
}

static void report(void)
{
	const char *path = getenv("WIRE_REPORT");
	FILE *out = path ? fopen(path, "w") : stderr;
	fprintf(out ?: stderr, "wire: seconds=%.3f mads=%ld overruns=%ld timeouts=%ld peak=%ld\n",
		(double)now / 1e6, seen.mads, seen.overruns, seen.timeouts, seen.peak);
}

static void start(void)
{
	FILE *file = fopen(getenv("WIRE_TOPOLOGY") ?: "", "r");
	if (!file) {
		perror("wire: WIRE_TOPOLOGY");
		exit(70);
	}
	read_topology(file);
	fclose(file);
	model.host = (int64_t)setting("WIRE_HOST_US", 4);
	model.hop = (int64_t)setting("WIRE_HOP_US", 5);
	model.sma = (int64_t)setting("WIRE_SMA_US", 100);
	model.slow = (int64_t)setting("WIRE_SLOW_US", 50000);
	model.queue = (int64_t)setting("WIRE_QUEUE", 4);
	model.transit = (int64_t)setting("WIRE_TRANSIT", 64);
	model.loss = setting("WIRE_LOSS", 0);
	model.late = setting("WIRE_LATE", 0);
	seed[1] = (unsigned short)setting("WIRE_SEED", 1);
	atexit(report);
}

static bool before(const struct request *a, const struct request *b)
{
	return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void schedule(struct request *request, int64_t due)
{
	size_t i = heap_size++;
	if (heap_size > heap_room)
		heap = realloc(heap, (heap_room = 2 * heap_size) * sizeof *heap);
	request->due = due;
	request->order = order++;
	for (; i && before(request, heap[(i - 1) / 2]); i = (i - 1) / 2)
		heap[i] = heap[(i - 1) / 2];
	heap[i] = request;
}

static struct request *earliest(void)
{
	struct request *first = heap[0], *last = heap[--heap_size];
	size_t i = 0;
	for (size_t child; (child = 2 * i + 1) < heap_size; i = child) {
		child += child + 1 < heap_size && before(heap[child + 1], heap[child]);
		if (!before(heap[child], last))
			break;
		heap[i] = heap[child];
	}
	heap[i] = last;
	return first;
}

static struct node *route(const struct umad *sent, int *hops)
{
	const uint8_t *mad = sent->mad;
	bool directed = mad[1] == CLASS_SMP_DIRECTED;
	bool from_here = directed && mad[DR_SLID_AT] == 0xff && mad[DR_SLID_AT + 1] == 0xff;
	struct node *node = from_here ? local : by_lid[sent->lid[0] << 8 | sent->lid[1]] ?: &unlisted;

	*hops = !from_here + (directed ? mad[HOP_COUNT_AT] : 0);
	for (int i = 1; directed && node && i <= (mad[HOP_COUNT_AT] & 63); i++)
		node = node->dead || !node->peer || mad[PATH_AT + i] > node->ports
			       ? NULL
			       : node->peer[mad[PATH_AT + i]];
	return node && !node->dead ? node : NULL;
}

/* One trip to the target and back. VL15 has no flow control: what finds no room is dropped. */
static void transmit(struct request *request, int64_t at)
{
	struct node *target = request->target;
	int64_t due = at + request->timeout;

	seen.mads++;
	request->tries_left--;
	if (target && erand48(seed) >= model.loss) {
		int64_t service = target->slow ? model.slow : model.sma, travel = request->hops * model.hop;
		int64_t wait = target->busy_until > at + travel ? target->busy_until - (at + travel) : 0;
		if (request->is_smp && (in_transit >= model.transit || wait > (model.queue - 1) * service)) {
			seen.overruns++;
		} else {
			if (model.late > 0 && erand48(seed) < model.late)
				service += LATE_US;
			target->busy_until = at + travel + wait + service;
			int64_t back = target->busy_until + travel;
			if (back <= due + request->tries_left * request->timeout) {
				request->answered = true;
				due = back;
				in_transit += request->is_smp;
				seen.peak = in_transit > seen.peak ? in_transit : seen.peak;
			}
		}
	}
	schedule(request, due);
}

static void run_until(int64_t time)
{
	now = time;
	while (heap_size && heap[0]->due <= now) {
		struct request *request = earliest();
		int slot = request->fd - FIRST_FD;
		if (request->answered) {
			in_transit -= request->is_smp;
		} else if (request->tries_left > 0) {
			transmit(request, request->due);
			continue;
		} else { /* as the kernel does: the request's own header comes back, marked ETIMEDOUT */
			seen.timeouts++;
			request->reply->status = ETIMEDOUT;
			request->reply->mad[3] &= 0x7f;
			request->reply->mad[4] = request->reply->mad[5] = 0;
			request->size = request->reply->length = UMAD_HEADER + MAD_HEADER;
		}
		*(ready[slot] ? ready_end[slot] : &ready[slot]) = request;
		ready_end[slot] = &request->next;
	}
}

/* ibsim cuts a reply to one MAD. tables.c, inside OpenSM, has left the whole of it in a file. */
static void restore_table(struct request *request)
{
	char path[4096];
	FILE *file = fopen(table_path(path, sizeof path, request->reply->mad), "r");
	if (!file)
		return;
	fseek(file, 0, SEEK_END);
	size_t length = ftell(file);
	rewind(file);
	request->reply = realloc(request->reply, UMAD_HEADER + length);
	request->size = UMAD_HEADER + fread((char *)request->reply + UMAD_HEADER, 1, length, file);
	request->reply->length = (uint32_t)request->size;
	fclose(file);
	unlink(path);
}

static void ask_ibsim(struct request *request, const struct umad *sent)
{
	struct umad *reply = request->reply = calloc(1, sizeof *reply);
	struct pollfd answer = { request->fd, POLLIN, 0 };

	for (int waits = 0; waits < 100;) {
		request->size = NEXT(read)(request->fd, reply, sizeof *reply);
		if (request->size < 0)
			waits += NEXT(poll)(&answer, 1, 100) == 0;
		else if (!memcmp(reply->mad + TID_LOW_AT, sent->mad + TID_LOW_AT, 4)) {
			if (sent->mad[1] == CLASS_SA)
				restore_table(request);
			return;
		}
	}
	memcpy(reply, sent, UMAD_HEADER + MAD_HEADER);
	reply->status = ETIMEDOUT;
}

ssize_t write(int fd, const void *buffer, size_t size)
{
	const struct umad *sent = buffer;
	if (!is_umad(fd))
		return NEXT(write)(fd, buffer, size);
	if (!local)
		start();
	if (NEXT(write)(fd, buffer, size) < 0)
		return -1;
	run_until(now + model.host);
	if (!sent->timeout_ms) { /* the kernel keeps no record of such a send, and discards its reply */
		seen.mads++;
		return size;
	}

	struct request *request = calloc(1, sizeof *request);
	request->fd = fd;
	ask_ibsim(request, sent);
	request->is_smp = sent->mad[1] == CLASS_SMP || sent->mad[1] == CLASS_SMP_DIRECTED;
	request->target = request->reply->status ? NULL : route(sent, &request->hops);
	request->tries_left = sent->retries + 1;
	request->timeout = (sent->timeout_ms * 1000LL + JIFFY_US - 1) / JIFFY_US * JIFFY_US;
	transmit(request, now);
	return size;
}

ssize_t read(int fd, void *buffer, size_t size)
{
	if (!is_umad(fd))
		return NEXT(read)(fd, buffer, size);

	struct request *request = ready[fd - FIRST_FD];
	if (!request || size < (size_t)request->size) {
		bool holds_one_mad = size >= sizeof(struct umad);
		if (request && holds_one_mad)
			memcpy(buffer, request->reply, sizeof(struct umad));
		run_until(now + 1);
		errno = !request ? EAGAIN : holds_one_mad ? ENOSPC : EINVAL;
		return -1;
	}
	ready[fd - FIRST_FD] = request->next;
	memcpy(buffer, request->reply, size = request->size);
	free(request->reply);
	free(request);
	run_until(now + model.host * (1 + size / (sizeof(struct umad) + 1)));
	return size;
}

static bool has_umad(const struct pollfd *fds, nfds_t count)
{
	while (count--)
		if (is_umad(fds[count].fd))
			return true;
	return false;
}

static int wait_for(struct pollfd *fds, nfds_t count, int64_t timeout)
{
	int64_t deadline = timeout < 0 ? INT64_MAX : now + timeout;
	for (run_until(now + 1);;) {
		int found = 0;
		for (nfds_t i = 0; i < count; i++) {
			if (is_umad(fds[i].fd))
				fds[i].revents = ready[fds[i].fd - FIRST_FD] ? POLLIN : 0;
			else
				NEXT(poll)(&fds[i], 1, 0);
			found += fds[i].revents != 0;
		}
		if (found || now >= deadline)
			return found;
		if (!heap_size && timeout < 0) {
			fputs("wire: the program waits for ever with nothing outstanding\n", stderr);
			exit(70);
		}
		run_until(heap_size && heap[0]->due < deadline ? heap[0]->due : deadline);
	}
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	return has_umad(fds, count) ? wait_for(fds, count, timeout_ms * 1000LL)
				    : NEXT(poll)(fds, count, timeout_ms);
}

/* What poll() becomes under _FORTIFY_SOURCE. */
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t room);
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t room)
{
	(void)room;
	return poll(fds, count, timeout_ms);
}

int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
	if (!has_umad(fds, count))
		return NEXT(ppoll)(fds, count, timeout, mask);
	return wait_for(fds, count,
			timeout ? timeout->tv_sec * 1000000LL + (timeout->tv_nsec + 999) / 1000 : -1);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	if (clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_COARSE && clock != CLOCK_MONOTONIC_RAW &&
	    clock != CLOCK_BOOTTIME)
		return NEXT(clock_gettime)(clock, time);
	*time = (struct timespec){ 1000 + now / 1000000, now % 1000000 * 1000 };
	return 0;
}
