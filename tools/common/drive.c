/* SPDX-License-Identifier: BSD-2-Clause */
/* The poll loop, and the signals that end it. */
#include "state.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <time.h>

enum { LONGEST_SLEEP_MS = 3600 * 1000, REMINDER_NS = 50 * 1000 * 1000 };

static const int stop_signals[] = { SIGINT, SIGTERM };
static volatile sig_atomic_t caught;
static bool catching, has_reminder;

/*
 * A signal that comes just before poll() would be slept through. The usual cures are ppoll() and a pipe, but
 * ibsim knows only poll(), and ignores other descriptors beside its own. So the handler starts a timer that
 * keeps interrupting until the loop has noticed.
 */
static timer_t reminder;

static void set_reminder(long interval_ns)
{
	const struct itimerspec times = { .it_interval.tv_nsec = interval_ns,
					  .it_value.tv_nsec = interval_ns };

	if (has_reminder)
		timer_settime(reminder, 0, &times, NULL);
}

static void on_signal(int number)
{
	const int saved = errno;

	if (!caught) {
		caught = number;
		set_reminder(REMINDER_NS);
	}
	errno = saved;
}

/* Without SA_RESTART, so that a write to a full pipe cannot hold up the end. */
static void handle_signals(void (*handler)(int))
{
	for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
		sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = handler }, NULL);
	catching = handler != SIG_DFL;
}

static void catch_signals(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM };

	if (!has_reminder)
		has_reminder = timer_create(CLOCK_MONOTONIC, &event, &reminder) == 0;
	if (!catching)
		handle_signals(on_signal);
}

void cli_release_signals(void)
{
	if (catching && !caught)
		handle_signals(SIG_DFL);
	if (caught) {
		set_reminder(0);
		handle_signals(SIG_DFL);
		raise(caught);
	}
}

static void sleep_on(const GPtrArray *engines, struct pollfd *polled)
{
	int sleep_ms = LONGEST_SLEEP_MS;
	nfds_t count = 0;

	for (unsigned i = 0; i < engines->len; i++) {
		int fds[MADFSM_MAX_FDS], n_fds = madfsm_engine_get_fds(engines->pdata[i], fds);
		int timeout_ms = madfsm_engine_get_timeout_ms(engines->pdata[i]);

		for (int j = 0; j < n_fds; j++)
			polled[count++] = (struct pollfd){ .fd = fds[j], .events = POLLIN };
		if (timeout_ms >= 0)
			sleep_ms = MIN(sleep_ms, timeout_ms);
	}
	if (count || sleep_ms)
		poll(polled, count, sleep_ms);
}

bool cli_drive(struct cli *cli, const bool *done)
{
	const GPtrArray *engines = cli->state->engines;
	g_autofree struct pollfd *polled = g_new(struct pollfd, (size_t)engines->len * MADFSM_MAX_FDS);

	catch_signals();
	while (!*done && !caught) {
		sleep_on(engines, polled);
		for (unsigned i = 0; i < engines->len; i++)
			madfsm_engine_dispatch(engines->pdata[i]);
	}
	if (!caught)
		return true;
	set_reminder(0);
	return false;
}
