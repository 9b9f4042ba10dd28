/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The poll loop of the commands that ask something and then end. main-loop.c serves those that keep running.
 */
#include "state.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

/*
 * A command that uses this loop has nothing to save, so it wipes its progress line and ends by the same
 * signal.
 */
static void on_signal(int number)
{
	cli_clear_progress();
	raise(number);
	_exit(STATUS_FAILED); /* reached only by a container's first process, which raise() cannot end */
}

static void sleep_on(const GPtrArray *engines, struct pollfd *polled)
{
	int sleep_ms = -1;
	nfds_t count = 0;

	for (unsigned i = 0; i < engines->len; i++) {
		int fds[MADFSM_MAX_FDS], n_fds = madfsm_engine_get_fds(engines->pdata[i], fds);
		int timeout_ms = madfsm_engine_get_timeout_ms(engines->pdata[i]);

		for (int j = 0; j < n_fds; j++)
			polled[count++] = (struct pollfd){ .fd = fds[j], .events = POLLIN };
		if (sleep_ms < 0 || (timeout_ms >= 0 && timeout_ms < sleep_ms))
			sleep_ms = timeout_ms;
	}
	if (sleep_ms)
		poll(polled, count, sleep_ms);
}

void cli_end_on_signal(void)
{
	const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_NODEFER };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

void cli_drive(struct cli *cli, const bool *done)
{
	const GPtrArray *engines = cli->state->engines;
	g_autofree struct pollfd *polled = g_new(struct pollfd, (size_t)engines->len * MADFSM_MAX_FDS);

	cli_end_on_signal();
	while (!*done) {
		sleep_on(engines, polled);
		for (unsigned i = 0; i < engines->len; i++)
			madfsm_engine_dispatch(engines->pdata[i]);
	}
}

void cli_end_wait(struct cli_wait *wait, int error, const struct madfsm_error *cause, void *result)
{
	*wait = (struct cli_wait){ .is_done = true, .error = error, .result = result };
	if (error < 0)
		wait->cause = *cause;
}

int cli_await(struct cli *cli, struct cli_wait *wait, int started, const char *action)
{
	if (started < 0)
		wait->error = madfsm_error_set(&wait->cause, started, "cannot %s: %s", action,
					       g_strerror(-started));
	else
		cli_drive(cli, &wait->is_done);
	cli_clear_progress();
	return wait->error;
}
