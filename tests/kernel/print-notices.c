/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * usage: print-notices [CHECK_INTERVAL_MS]
 * Subscribes on the default port, and prints a line for each event until SIGTERM. It then frees the engine
 * first, so that a single MAD has to end the subscription.
 */
#include <madfsm/notice.h>
#include <madfsm/umad.h>

#include <arpa/inet.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t is_stopped;

static void stop(int number)
{
	is_stopped = number;
}

static void print_notice(const struct madfsm_trap *trap, const struct madfsm_notice *notice)
{
	char gid[INET6_ADDRSTRLEN], issuer[INET6_ADDRSTRLEN];

	printf("trap=%u type=%u producer=%u issuer_lid=%u issuer_gid=%s lid=%u gid=%s is_sm=%d changes=%u\n",
	       trap->number, madfsm_notice_get_type(notice), madfsm_notice_get_producer_type(notice),
	       trap->issuer_lid, inet_ntop(AF_INET6, &trap->issuer_gid, issuer, sizeof issuer), trap->lid,
	       inet_ntop(AF_INET6, &trap->gid, gid, sizeof gid),
	       !!(trap->capability_mask & MADFSM_PORT_CAP_IS_SM), trap->changes);
}

static void print_event(const struct madfsm_subscription_event *event, void *data)
{
	(void)data;
	if (event->kind == MADFSM_SUBSCRIPTION_NOTICE)
		print_notice(event->trap, event->notice);
	else if (event->kind == MADFSM_SUBSCRIPTION_INTERRUPTED)
		printf("interrupted: %s\n", event->cause->message);
	else if (event->kind == MADFSM_SUBSCRIPTION_ENDED)
		puts("ended");
	else
		puts(event->kind == MADFSM_SUBSCRIPTION_STARTED ? "started" : "renewed");
	fflush(stdout);
}

int main(int argc, char **argv)
{
	const struct madfsm_subscription_options options = {
		.check_interval_ms = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0,
	};
	struct madfsm_subscription *subscription;
	struct madfsm_engine *engine;
	struct madfsm_error error;

	sigaction(SIGTERM, &(struct sigaction){ .sa_handler = stop }, NULL);
	if (madfsm_umad_open(NULL, 0, MADFSM_UMAD_NO_SMP, &engine, &error) < 0)
		errx(2, "%s", error.message);
	madfsm_engine_set_option(engine, MADFSM_OPTION_REOPEN, true);
	madfsm_engine_set_option(engine, MADFSM_OPTION_COOL_DOWN_MS, 500);
	if (madfsm_subscription_new(engine, &options, print_event, NULL, &subscription, &error) < 0)
		errx(1, "%s", error.message);
	while (!is_stopped)
		madfsm_engine_wait(engine, -1);
	madfsm_engine_free(engine);
	madfsm_subscription_free(subscription);
	return 0;
}
