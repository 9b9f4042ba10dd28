/* SPDX-License-Identifier: BSD-2-Clause */
/* Round-trip estimates, and a window that grows with answers and shrinks with losses. */
#include "window.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
	FIRST_SIZE = 4, /* what OpenSM keeps outstanding */
	LEAST_SIZE = 2, /* what ibnetdiscover keeps outstanding */
	MOST_SIZE = 20,
	FLOW_CONTROLLED_SIZE = 64, /* both the first and the largest size for GMPs */
	/* Growing towards a size that lost a MAD may lose another. This keeps such losses under 1%. */
	ANSWERS_PER_RISKY_STEP = 192,
	MOST_SETBACKS = 4,
	LEAST_LIMIT_US = 1000, /* poll() cannot wait for less */
	FIRST_LIMIT_US = 50000,
	LOSS_UNIT = 1 << 16,
	LOSS_MEMORY = 128, /* answers */
	LOSSY = 4 * LOSS_UNIT,
};

void rtt_add_sample(struct rtt *rtt, int64_t sample_us)
{
	sample_us = MAX(sample_us, 1);
	if (!rtt->mean_us) {
		*rtt = (struct rtt){ sample_us, sample_us / 4 };
		return;
	}
	/* One outlier must not dull the estimate for long. */
	sample_us = MIN(sample_us, 8 * rtt_get_limit_us(rtt));
	rtt->deviation_us += (llabs(sample_us - rtt->mean_us) - rtt->deviation_us) / 4;
	rtt->mean_us += (sample_us - rtt->mean_us) / 8;
}

int64_t rtt_get_limit_us(const struct rtt *rtt)
{
	/* The mean is doubled because the request may wait behind another at its target. */
	return rtt->mean_us ? MAX(2 * rtt->mean_us + 4 * rtt->deviation_us, LEAST_LIMIT_US) : FIRST_LIMIT_US;
}

static unsigned most(const struct window *window)
{
	return window->cap ?: window->flow_controlled ? FLOW_CONTROLLED_SIZE : MOST_SIZE;
}

void window_init(struct window *window, unsigned cap)
{
	*window = (struct window){ .flow_controlled = window->flow_controlled, .cap = cap };
	window->size = MIN(window->flow_controlled ? FLOW_CONTROLLED_SIZE : FIRST_SIZE, most(window));
}

void window_note_answer(struct window *window, unsigned level)
{
	bool risky = window->ceiling && 4 * (window->size + 1) > 3 * window->ceiling;
	unsigned proven = window->size + 1 == window->ceiling ? window->setbacks : 0;
	/* The first sends of a batch see a window that is not yet full again, and still count. */
	unsigned slack = risky ? 0 : MIN(window->size / 4, WINDOW_BATCH - 1);

	window->losses -= window->losses / LOSS_MEMORY;
	/* A window that was not full proves nothing about a larger one. */
	if (level + 1 + slack < window->size || window->size >= most(window))
		return;
	if (++window->credit < (risky ? ANSWERS_PER_RISKY_STEP * (1 + proven) : 2 * window->size))
		return;
	window->credit = 0;
	if (++window->size > window->ceiling + 2)
		window->ceiling = 0;
}

void window_note_loss(struct window *window, unsigned level)
{
	/* A single loss may come from a bad cable instead of congestion, so it costs only one place. */
	unsigned least = window->losses < LOSS_UNIT / 2 ? window->size - 1 : window->size * 3 / 4;

	window->losses = MIN(window->losses + LOSS_UNIT, LOSS_MEMORY * LOSS_UNIT);
	/* Losses come in bursts. The window does not shrink again for a request sent before it shrank. */
	if (level >= window->size || window->size <= LEAST_SIZE)
		return;
	window->setbacks = window->ceiling == window->size ? MIN(window->setbacks + 1, MOST_SETBACKS) : 0;
	window->ceiling = window->size;
	window->size = MAX(MAX(level, least), LEAST_SIZE);
	window->credit = 0;
}

void window_undo_loss(struct window *window, unsigned size)
{
	window->losses -= MIN(window->losses, LOSS_UNIT);
	if (size > window->size) {
		window->size = MIN(size, most(window));
		window->ceiling += window->ceiling != 0;
	}
}

bool window_is_lossy(const struct window *window)
{
	return window->losses >= LOSSY;
}

bool window_is_lossless(const struct window *window)
{
	return window->losses < LOSS_UNIT / 4;
}
