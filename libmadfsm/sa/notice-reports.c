/* SPDX-License-Identifier: BSD-2-Clause */
/* Acknowledges the SA's Reports, and passes each on once. */
#include "notice-private.h"

#include <stdlib.h>

enum {
	/* OpenSM gives up on a Report after 0.8 s. This allows for a manager with a far longer timeout. */
	REMEMBER_US = 30 * 1000 * US_PER_MS,
	MOST_REMEMBERED = 1 << 16, /* more than a subnet has ports */
	MOST_LMC = 7,
};

struct recent_report {
	struct table_entry by_digest;
	struct list link;
	int64_t forget_us;
};

int recent_reports_init(struct recent_reports *recent)
{
	list_init(&recent->by_age);
	return table_init(&recent->by_digest);
}

/* Forgets the Reports whose time is up at @until_us, and the oldest of too many. */
void recent_reports_forget(struct recent_reports *recent, int64_t until_us)
{
	for (struct list *link = recent->by_age.next, *next; link != &recent->by_age; link = next) {
		struct recent_report *report = OWNER(link, struct recent_report, link);

		if (report->forget_us > until_us && recent->by_digest.size < MOST_REMEMBERED)
			return;
		next = link->next;
		table_remove(&recent->by_digest, &report->by_digest);
		list_remove(link);
		free(report);
	}
}

void recent_reports_clear(struct recent_reports *recent)
{
	recent_reports_forget(recent, MADFSM_NEVER);
	table_clear(&recent->by_digest);
}

/* A repeat has the transaction ID of its original. The notice counts too, as two managers may share an ID. */
static uint64_t get_digest(const struct madfsm_mad_header *header, const struct madfsm_notice *notice)
{
	const uint8_t *bytes = (const uint8_t *)notice;
	uint64_t digest = madfsm_mad_header_get_transaction_id(header);

	for (size_t i = 0; i < sizeof *notice; i++)
		digest = digest * 0x100000001b3U ^ bytes[i];
	return digest;
}

/* Returns whether the Report is new. Without the memory to note it, its repeats will count as new too. */
static bool remember(struct recent_reports *recent, uint64_t digest, int64_t now_us)
{
	recent_reports_forget(recent, now_us);
	if (table_find(&recent->by_digest, digest))
		return false;

	struct recent_report *report = malloc(sizeof *report);
	if (!report)
		return true;
	*report = (struct recent_report){ .by_digest.key = digest, .forget_us = now_us + REMEMBER_US };
	table_add(&recent->by_digest, &report->by_digest);
	list_init(&report->link);
	list_append(&recent->by_age, &report->link);
	return true;
}

/*
 * Any port can send a Report, so only those from the SA's LID are accepted. A Report from a new manager that
 * is not known yet may be dropped, because a renewal follows. A transport that does not know the sender gives
 * LID 0.
 */
static bool is_from_sa(const struct subscriber *subscriber, uint16_t lid)
{
	const struct madfsm_local_port *port = &subscriber->engine->recalled.port;
	const unsigned base = ~0U << (port->lmc & MOST_LMC);

	return !lid || !((lid ^ port->sm_lid) & base) || !((lid ^ subscriber->sa_lid) & base);
}

void subscriber_take_report(struct subscriber *subscriber, const struct madfsm_packet *report)
{
	struct madfsm_engine *engine = subscriber->engine;
	const struct madfsm_notice *notice = (const void *)madfsm_sa_mad_get_data(report->mad);

	if (!is_from_sa(subscriber, report->address.lid))
		return;
	if (madfsm_mad_header_get_attribute_id(report->mad) != MADFSM_ATTR_NOTICE) {
		madfsm_engine_respond(engine, report, MADFSM_STATUS_BAD_ATTRIBUTE, NULL, 0, 0);
		return;
	}
	if (report->size < MADFSM_SA_MAD_DATA_OFFSET + sizeof *notice)
		return;
	/* If the answer cannot be sent, the SA repeats the Report, and that is answered. */
	madfsm_engine_respond(engine, report, 0, notice, sizeof *notice, 0);
	if (remember(&subscriber->recent, get_digest(report->mad, notice), engine->now_us))
		subscriber_tell_notice(subscriber, notice);
}
