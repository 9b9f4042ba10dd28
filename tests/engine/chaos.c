/* SPDX-License-Identifier: BSD-2-Clause */
/* The random run of chaos.h. */
#include "chaos.h"

#include "mock.h"

enum { MOST_OPERATIONS = 400, STEPS = 300 };

struct chaos {
	struct mock *mock;
	struct result results[MOST_OPERATIONS];
	bool cancelled[MOST_OPERATIONS];
	unsigned started, ended;
	unsigned trouble; /* percent, for each kind */
	bool acting, freed;
	uint64_t digest;
};

static unsigned pick(struct chaos *chaos, unsigned count)
{
	return g_rand_int_range(chaos->mock->random, 0, (int)count);
}

static bool unlucky(struct chaos *chaos)
{
	return pick(chaos, 100) < chaos->trouble;
}

static int unruly_fabric(struct mock *mock, const struct message *sent)
{
	struct chaos *chaos = mock->data;

	if (unlucky(chaos))
		return pick(chaos, 4) ? -ENOBUFS : -EINVAL;
	if (unlucky(chaos) || mock->hung || sent->node >= DEAD)
		return 0;
	do {
		struct message *answer = mock_answer(mock, sent, pick(chaos, unlucky(chaos) ? 6000000 : 500));

		if (unlucky(chaos))
			madfsm_mad_header_set_status(&answer->mad.header, (uint16_t)pick(chaos, 5));
		if (unlucky(chaos))
			answer->packet.size = pick(chaos, MADFSM_MAD_SIZE);
		if (unlucky(chaos))
			answer->mad.bytes[pick(chaos, 64)] ^= (uint8_t)(1 + pick(chaos, 255));
		if (unlucky(chaos))
			answer->packet.error = pick(chaos, 4) ? -ETIMEDOUT : -ECOMM;
	} while (unlucky(chaos));
	return 0;
}

static void act(struct chaos *chaos);

static void on_end(struct result *result)
{
	struct chaos *chaos = result->data;
	size_t index = result - chaos->results;

	g_assert_false(chaos->acting);
	g_assert_cmpint(result->error == -ECANCELED, ==, chaos->cancelled[index] || chaos->freed);
	chaos->ended++;
	chaos->digest = (chaos->digest * 31 + index) * 31 + result->error + result->time_us;
	while (pick(chaos, 2))
		act(chaos);
}

static void start(struct chaos *chaos)
{
	static const struct madfsm_request *const models[] = { &urgent_smp, &set_smp, &perf_get, &sa_get };
	struct madfsm_engine *engine = chaos->mock->engine;
	struct result *result = &chaos->results[chaos->started];
	struct madfsm_request request = *models[pick(chaos, G_N_ELEMENTS(models))];
	unsigned node = (pick(chaos, 8) ? 1 : DEAD) + pick(chaos, 12), kind = pick(chaos, 8);
	int r, refusal = kind ? madfsm_engine_get_failure(engine, NULL) : 0;

	*result = (struct result){ chaos->mock, .then = on_end, .data = chaos };
	request.flags = pick(chaos, pick(chaos, 8) ? 4 : 8);
	request.timeout_ms = pick(chaos, 2) << pick(chaos, 12);
	if (kind == 0)
		r = madfsm_engine_add_timer(engine, pick(chaos, 300), result_on_timer, result,
					    &result->handle);
	else if (kind == 1)
		r = madfsm_engine_await_room(engine, result_on_timer, result, &result->handle);
	else
		r = mock_try_post(chaos->mock, node, &request, result);
	g_assert_cmpint(r, ==, chaos->freed ? -ESHUTDOWN : refusal);
	chaos->started += r == 0;
}

static void cancel(struct chaos *chaos)
{
	unsigned index = chaos->started - 1 - pick(chaos, MIN(chaos->started, 30));
	const struct result *result = &chaos->results[index];
	int r = madfsm_engine_cancel(chaos->mock->engine, result->handle);

	g_assert_cmpint(r, ==, result->done ? -ENOENT : chaos->cancelled[index] ? -EALREADY : 0);
	chaos->cancelled[index] |= r == 0;
}

static void upset_port(struct chaos *chaos)
{
	unsigned state = pick(chaos, 8);

	chaos->mock->gone = state == 0;
	chaos->mock->hung = state == 1 || state == 2;
	chaos->mock->port.state = state == 2 ? MADFSM_PORT_STATE_DOWN : MADFSM_PORT_STATE_ACTIVE;
	chaos->mock->port.sm_lid = state == 3 ? 0 : MANAGER;
}

static void act(struct chaos *chaos)
{
	unsigned action = pick(chaos, 1000);

	chaos->acting = true;
	if (action < 650 && chaos->started < MOST_OPERATIONS) {
		start(chaos);
	} else if (action < 850 && chaos->started) {
		cancel(chaos);
	} else if (action < 950) {
		madfsm_engine_reopen(chaos->mock->engine, NULL);
	} else if (action < 970) {
		mock_set_option(chaos->mock, MADFSM_OPTION_SMP_WINDOW + pick(chaos, 2), pick(chaos, 4));
	} else if (action < 999) {
		upset_port(chaos);
	} else {
		chaos->freed = true;
		chaos->acting = false;
		madfsm_engine_free(chaos->mock->engine);
	}
	chaos->acting = false;
}

static void step(struct chaos *chaos)
{
	struct mock *mock = chaos->mock;
	unsigned what = pick(chaos, 1000);

	g_assert_cmpuint(mock_get_counter(mock, MADFSM_COUNTER_PENDING), >=, chaos->started - chaos->ended);
	if (what < 750)
		act(chaos);
	else if (what < 755)
		mock->now_us += 10 * SECOND;
	else
		mock_run_for(mock, 1 << pick(chaos, 21));
}

uint64_t chaos_run(uint32_t seed)
{
	struct chaos chaos = { mock_new(), .trouble = seed % 5 * 5 };
	struct mock *mock = chaos.mock;

	g_rand_set_seed(mock->random, seed);
	mock->fabric = unruly_fabric;
	mock->data = &chaos;
	mock_set_option(mock, MADFSM_OPTION_COOL_DOWN_MS, seed % 2 * 100);
	for (int i = 0; i < STEPS && mock->engine; i++)
		step(&chaos);
	if (seed % 3)
		mock_run(mock);
	chaos.freed = true;
	madfsm_engine_free(mock->engine);
	g_assert_cmpuint(chaos.ended, ==, chaos.started);
	mock_free(mock);
	return chaos.digest;
}
