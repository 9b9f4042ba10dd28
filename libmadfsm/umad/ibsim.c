/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes a port of ibsim behave like an ordinary transport.
 *
 * ibsim's clients preload a library that imitates the umad device. The functions here replace the operations
 * in which that imitation falls short. A port of the kernel never reaches them.
 */
#include "internal.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <time.h>

enum {
	LONGEST_WAIT_MS = 5, /* the longest that the caller's signals and descriptors go unattended */
	INTACT_SIZE = MADFSM_MAD_SIZE - 32,
	NAP_NS = 2000000,
	MOST_NAPS = 50,
	MOST_DRAINED = 4096,
};

/*
 * ibsim's descriptor works only with poll(). A poll() that includes it ignores every other descriptor, and
 * signals do not interrupt it. The caller's loop is therefore given no descriptor.
 */
static int get_no_fds(struct madfsm_transport *transport, int fds[MADFSM_MAX_FDS])
{
	(void)transport;
	(void)fds;
	return 0;
}

/*
 * Waits briefly on ibsim's descriptor before the loop goes to sleep, so that an answer is noticed as soon as
 * it arrives. If none comes, the loop gets a millisecond for its own descriptors, and then asks again.
 */
static int64_t wait_and_get_sleep_us(struct madfsm_transport *transport, int64_t wake_us)
{
	struct umad_transport *umad = umad_of(transport);

	if (wake_us == MADFSM_NEVER && !umad->n_served)
		return MADFSM_NEVER;

	int64_t left_us = wake_us - transport->ops->get_time_us(transport);
	if (left_us <= 0 || umad->gsi.port_id < 0)
		return wake_us == MADFSM_NEVER ? MADFSM_NEVER : left_us;

	struct pollfd polled = { .fd = umad_get_fd(umad->gsi.port_id), .events = POLLIN };
	int64_t wait_us = MIN(left_us, (int64_t)LONGEST_WAIT_MS * US_PER_MS);
	bool has_message = poll(&polled, 1, (int)howmany(wait_us, US_PER_MS)) > 0;
	return has_message || wait_us == left_us ? 0 : US_PER_MS;
}

/*
 * ibsim's library replaces the last 32 bytes of a MAD with whatever lies beyond its buffer. A table of the SA
 * that reaches into those bytes is padded to a full MAD, which the engine reports as a table cut short. Of a
 * directed route's return path, the hops that lie there become 0.
 */
static int receive_and_mark_damage(struct madfsm_transport *transport, struct madfsm_packet *ret)
{
	int r = umad_transport_ops.receive(transport, ret);

	if (r < 0 || ret->size <= INTACT_SIZE)
		return r;

	bool is_directed = madfsm_mad_header_get_mgmt_class(ret->mad) == MADFSM_CLASS_SMP_DIRECTED;
	if (is_directed || (ret->size < MADFSM_MAD_SIZE && frame_is_unsegmented_table(ret->mad))) {
		uint8_t *mad = umad_get_mad(umad_of(transport)->incoming.umad);

		memset(mad + INTACT_SIZE, 0, MADFSM_MAD_SIZE - INTACT_SIZE);
		ret->size = MADFSM_MAD_SIZE;
	}
	return r;
}

/* This sleeps instead of polling, because the timing model would count a poll() as time on the fabric. */
static void await_last_answers(struct umad_transport *umad)
{
	const struct timespec nap = { .tv_nsec = NAP_NS };
	struct madfsm_packet packet;

	for (unsigned read = 0, naps = 0;
	     read < MOST_DRAINED && naps < MOST_NAPS && agent_any_waits(&umad->gsi);) {
		if (umad_transport_ops.receive(&umad->transport, &packet) == 0) {
			read++;
			naps = 0;
		} else {
			nanosleep(&nap, NULL);
			naps++;
		}
	}
}

/*
 * ibsim's library crashes the program when an answer arrives for a closed descriptor, and deadlocks when one
 * arrives as the program exits. So the answers that are due are awaited briefly. If some are still missing
 * after that, the descriptor is left open.
 */
static void free_after_last_answers(struct madfsm_transport *transport)
{
	struct umad_transport *umad = umad_of(transport);

	await_last_answers(umad);
	if (agent_any_waits(&umad->gsi))
		umad->gsi.port_id = -1;
	umad_transport_ops.free(transport);
}

/* ibsim's descriptors are made-up numbers, which the kernel does not know. */
bool ibsim_is_behind(const struct umad_transport *umad)
{
	return umad->gsi.port_id >= 0 && fcntl(umad_get_fd(umad->gsi.port_id), F_GETFD) < 0;
}

void ibsim_adapt(struct umad_transport *umad)
{
	if (!ibsim_is_behind(umad))
		return;
	umad->adapted_ops = umad_transport_ops;
	umad->adapted_ops.get_fds = get_no_fds;
	umad->adapted_ops.get_sleep_us = wait_and_get_sleep_us;
	umad->adapted_ops.receive = receive_and_mark_damage;
	umad->adapted_ops.free = free_after_last_answers;
	umad->transport.ops = &umad->adapted_ops;
}
