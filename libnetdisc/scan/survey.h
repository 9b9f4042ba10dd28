/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One pass over a fabric by directed routes. Private to the scan.
 *
 * A survey holds evidence rather than a fabric: two of its sites may have one GUID, and two ends may claim
 * one peer. It explores until nothing is outstanding, reviews what it has, which may raise more questions,
 * and at last assembles what it can stand behind.
 */
#pragma once

#include "../graph/graph.h"

#include <netdisc/scan.h>

#include <errno.h>

enum topic {
	/* Of a site. */
	DESCRIPTION,
	SWITCH_INFO,
	IDENTITY, /* does the route still lead to this switch? */
	/* Of an end. */
	END_INFO,
	END_MLNX_INFO,
	END_PEER,    /* a probe: NodeInfo from one hop further */
	END_SIBLING, /* is the adapter's first port up, seen through this one? */
	/* Of neither. */
	START, /* NodeInfo, until the root is found */
	WALK,
	OLD_WAY, /* did the route that is being given up lead where it should? */
	N_SITE_TOPICS = END_INFO,
	N_END_TOPICS = START - END_INFO,
};

enum { MOST_TRIES = 3, NO_LIMIT = G_MAXINT, DEFAULT_MAX_SITES = 1 << 16 };

enum outcome { UNASKED, ASKED, ANSWERED, SILENT, REFUSED };

struct question {
	uint8_t outcome, failures;
};

/* A port. */
struct end {
	struct site *site;
	struct end *peer;
	struct query *probe; /* while it is outstanding */
	struct madfsm_mlnx_ext_port_info *mlnx_info;
	uint64_t guid;
	uint64_t seen_guid; /* with seen_port, what was found by leaving through this end */
	uint8_t number, seen_port;
	uint8_t group; /* see walk.c */
	struct question questions[N_END_TOPICS];

	/* Its PortInfo. */
	bool has_info : 1;
	bool plain_modifier : 1; /* its node refuses the bit that asks for extended speeds */
	bool reread : 1;         /* after a silence beyond it, or by a new route; done once */

	/* Its probes. */
	bool seen : 1;        /* one was answered; without this, a peer is only the peer's claim */
	bool seen_switch : 1; /* and by a switch */
	bool seen_late : 1;   /* and long after its own site last answered */
	bool refreshed : 1;   /* and therefore probed again, by a route that works */
	bool stale : 1;       /* what it saw may have been moved since, so it is to be probed again */
	bool put_back : 1;    /* one was withdrawn to spare a slow switch, which is done once */
	bool was_silent : 1;  /* one went unanswered, whatever came later */

	/* Losses, for route.c. */
	bool lossy : 1;  /* routes avoid the link; set on both its ends */
	bool blamed : 1; /* the lossy link's end that is nearer to us, where it is reported */

	/* Contradictions, for link.c and review.c. */
	bool disputed : 1;       /* what it saw contradicts the site that has that GUID */
	bool rechecked : 1;      /* both sides of its dispute have been asked again */
	bool founds_twin : 1;    /* its next sighting makes a second site with that GUID */
	bool refuses_claims : 1; /* an adapter's later port, which may be a twin's */
	bool unstable : 1;       /* it changed during the survey */

	/* Checks, for walk.c. */
	bool walked : 1;      /* the claim on it has been put to the test */
	uint8_t loop_walks;   /* made from this end of a loopback */
	uint8_t loop_outcome; /* of the last of them, on both ends */

	struct madfsm_port_info info;
};

/* A node in one place. It is whatever answered at the end of the route by which it was found. */
struct site {
	uint64_t guid;          /* first, as it is the key of by_guid */
	struct site *next_twin; /* another site with this GUID */
	struct end *way_in;     /* where its route arrives, always linked; NULL for the root */
	int64_t answered_us;    /* when it last gave an attribute of its own */
	unsigned distance;      /* in links from the centre */
	uint8_t type, n_ports;
	uint8_t cursor, stride; /* of site_next_end() */
	struct question questions[N_SITE_TOPICS];
	bool is_twin : 1; /* not the first with its GUID: it is explored, but cannot be part of a fabric */
	bool opened : 1;  /* all its ports have been asked for */
	bool moved : 1;   /* its route has come to lead elsewhere, so what was read through it is void */

	/* Its turn, for frontier.c. */
	bool slow : 1;        /* a switch whose first answer was slow */
	bool near_slow : 1;   /* a neighbour of one */
	uint8_t young_probes; /* outstanding, and not yet old */
	uint8_t breadth;      /* one less than it may have of those */
	GQueue *queue;        /* that it waits in, or NULL */
	GList turn;

	/* Losses, for route.c. */
	unsigned answers;          /* since it got its present route */
	unsigned repeated_answers; /* those of them that took more than one send */
	uint8_t blames;            /* links that were called lossy on its account */
	bool has_silent_probe : 1; /* which may be the fault of its route, and not of the far end */
	bool troubled : 1;         /* some route of its has lost SMPs */
	bool rerouted : 1;         /* and was replaced */

	/* Checks, for walk.c. */
	bool ends_a_walk : 1;  /* so the next should end elsewhere */
	unsigned loose_groups; /* of its ends, that are yet to be joined to the trusted one */

	struct madfsm_node_info info;
	struct madfsm_node_description description;
	struct madfsm_switch_info switch_info;
	struct end ends[]; /* by number; an adapter's first is unused */
};

/* A request that the engine has yet to call back. */
struct query {
	GList link; /* in the survey's outstanding queries */
	GList age;  /* of a probe: in the frontier's young or old ones */
	struct survey *survey;
	enum topic topic;
	struct site *site;
	struct end *end;   /* that it is about; of a walk or an old way, where it should arrive */
	GPtrArray *walked; /* the ends that a walk vouches for */
	struct end *loop;  /* or the loopback */
	madfsm_handle handle;
	int64_t posted_us;
	bool withdrawn; /* cancelled, so its reply is ignored */
	bool ask_again; /* then, by the route of that moment */
	bool old;       /* a probe that has been unanswered for unusually long */
	struct madfsm_route route;
};

/* The sites that wait for their turn, and the probes under way. */
struct frontier {
	GQueue to_read;
	GQueue to_probe[MADFSM_MAX_HOPS + 1]; /* by distance */
	GQueue to_probe_first;                /* slow switches and their neighbours */
	GQueue young_probes, old_probes;
	unsigned slow_unread;      /* ports of slow switches; others' probes wait for them */
	int64_t typical_us;        /* for the answer to a probe */
	madfsm_handle room, timer; /* 0 unless their callback is to come */
};

struct survey_plan {
	unsigned request_flags;
	unsigned max_distance;
	size_t max_sites;
	struct madfsm_route centre_route;
	const uint64_t *centre_guid; /* that it must have, or NULL */
	bool had_link;               /* the local port, by its driver, when the scan began */
	bool last;                   /* make do, rather than fail with -EAGAIN, if the fabric changes */
	netdisc_progress_fn progress;
	netdisc_scan_fn done; /* the survey has been freed by then */
	void *data;
};

struct survey {
	struct madfsm_engine *engine;
	struct survey_plan plan;
	GQueue queries;
	struct frontier frontier;

	GPtrArray *sites; /* in the order found, so the root is first */
	GHashTable *by_guid;
	struct madfsm_route root_route;
	uint8_t root_port;   /* by which that route arrives */
	uint8_t centre_port; /* if not 0, the centre is the adapter behind this port of the root */
	bool has_origin;
	struct netdisc_origin origin;

	struct netdisc_progress progress;
	size_t n_ports, silent_probes;
	bool full;    /* it has reached a limit, and probes no further */
	bool gave_up; /* it has had all its reviews, and doubts may be left */
	unsigned reviews;
	int64_t slowest_us; /* of all answers */
	int error;
	struct madfsm_error cause;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */

/* Port 0 left out. */
#define FOR_EACH_END(each, owner)                                                                            \
	for (struct end *each = (owner)->ends + 1; (each) <= (owner)->ends + (owner)->n_ports; (each)++)

#define FOR_EACH_SITE(site, survey)                                                                          \
	for (struct site **each_ = (struct site **)(survey)->sites->pdata, *site;                            \
	     each_ < (struct site **)(survey)->sites->pdata + (survey)->sites->len && ((site) = *each_);     \
	     each_++)

/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool site_is_switch(const struct site *site)
{
	return site->type == NETDISC_NODE_SWITCH;
}

static inline struct question *question_of(struct site *site, struct end *end, enum topic topic)
{
	return topic < END_INFO ? &site->questions[topic] : &end->questions[topic - END_INFO];
}

static inline enum outcome end_outcome(const struct end *end, enum topic topic)
{
	return end->questions[topic - END_INFO].outcome;
}

static inline bool end_is_down(const struct end *end)
{
	return end->has_info && madfsm_port_info_get_port_state(&end->info) == MADFSM_PORT_STATE_DOWN;
}

static inline bool end_is_up(const struct end *end)
{
	return end->has_info && !end_is_down(end);
}

/* It may have been seen from another switch, which has taken this one's place and does not say so. */
static inline bool end_is_unconfirmed(const struct end *end)
{
	return end->refreshed ? end_outcome(end, END_PEER) >= SILENT
			      : end->seen_late && end->site->questions[IDENTITY].outcome >= SILENT;
}

/* The port by which its route arrives. */
static inline unsigned site_get_first_port(const struct survey *survey, const struct site *site)
{
	return site->way_in ? site->way_in->number : survey->root_port;
}

/* Whether this is the adapter's port that the survey sends from. */
static inline bool end_is_local(const struct survey *survey, const struct end *end)
{
	return !end->site->way_in && !survey->root_route.hops && end->number &&
	       end->number == survey->root_port;
}

/* Only switches forward, and the local adapter by its own port. */
static inline bool end_is_way_out(const struct survey *survey, const struct end *end)
{
	return site_is_switch(end->site) || end_is_local(survey, end);
}

/* survey.c */
int survey_start(struct madfsm_engine *engine, const struct survey_plan *plan, struct survey **ret);
void survey_fail(struct survey *survey, int error, const char *cause);
void survey_fail_locally(struct survey *survey, int error);
bool survey_is_waiting(const struct survey *survey);
void survey_note_change(struct survey *survey);
void survey_settle(struct survey *survey);

/* query.c */
uint16_t topic_get_attribute(enum topic topic);
struct query *query_new(struct survey *survey, enum topic topic, struct site *site, struct end *end);
void query_post(struct query *query, const struct madfsm_route *route);
void query_withdraw(struct query *query, bool ask_again);
void ask_site(struct survey *survey, struct site *site, enum topic topic);
void ask_end(struct survey *survey, struct end *end, enum topic topic);

/* site.c */
struct site *site_new(struct survey *survey, const struct madfsm_node_info *info, unsigned distance);
void site_free(struct site *site);
struct end *site_next_end(struct site *site);
bool site_has_silence(const struct site *site);
void site_doubt_route(struct site *site);

/* visit.c */
bool end_is_in_scope(const struct survey *survey, const struct end *end);
bool end_wants_probe(const struct survey *survey, const struct end *end);
bool end_wants_info(const struct survey *survey, const struct end *end);
void visit_site(struct survey *survey, struct site *site);
void visit_end(struct survey *survey, struct end *end);

/* answer.c and failure.c */
enum outcome answer_take(struct query *query, const void *attribute, int64_t latency_us);
void failure_take(struct query *query, enum outcome outcome, uint16_t status);

/* root.c */
void root_seek(struct survey *survey, const struct madfsm_route *route);
enum outcome root_take_answer(struct survey *survey, const struct madfsm_node_info *info,
			      struct madfsm_route route);
void root_take_failure(struct survey *survey, const struct madfsm_route *route, enum outcome outcome);
void root_note_down(struct survey *survey, struct end *end);
void root_confirm_centre(struct survey *survey);

/* link.c */
void link_take_sighting(struct survey *survey, struct end *end, const struct madfsm_node_info *info,
			bool slow);
void link_take_down(struct survey *survey, struct end *end, bool was_up);
void link_refuse_claims(struct survey *survey, struct end *end);
struct end *link_get_claimed(const struct survey *survey, const struct end *disputed);
bool link_is_duplicate(const struct survey *survey, const struct end *disputed);

/* route.c. The first two fail if the route would be too long */
bool route_to_site(const struct survey *survey, const struct site *site, struct madfsm_route *ret);
bool route_for(const struct survey *survey, enum topic topic, const struct site *site, const struct end *end,
	       struct madfsm_route *ret);
struct end *route_get_last_exit(const struct query *query);
bool route_is_lossy(const struct site *site);
bool route_was_replaced(const struct site *site);
bool site_loses_smps(const struct site *site);
void route_blame(struct site *site);
void route_blame_for_silent_probe(struct site *site);
bool route_mend(struct survey *survey, struct site *site);
void route_note_answer(struct survey *survey, struct site *site, unsigned attempts);
void route_find_shortest(struct survey *survey, bool adopt);

/* frontier.c */
void frontier_add_unread(struct survey *survey, struct site *site);
void frontier_add_probes(struct survey *survey, struct site *site);
void frontier_note_link(struct survey *survey, struct end *probed);
void frontier_note_slow_switch(struct survey *survey);
void frontier_note_posted(struct frontier *frontier, struct query *query);
void frontier_note_done(struct frontier *frontier, struct query *query);
bool frontier_note_latency(struct frontier *frontier, int64_t latency_us);
void frontier_advance(struct survey *survey);

/* walk.c */
void walk_claimed_links(struct survey *survey);
void walk_finish(struct query *query, enum outcome outcome); /* REFUSED if it arrived elsewhere */

/* review.c */
void review(struct survey *survey);

/* assemble.c */
struct netdisc_fabric *assemble(const struct survey *survey);
