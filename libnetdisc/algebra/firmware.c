/* SPDX-License-Identifier: BSD-2-Clause */
/* The changes that only a node's firmware shows: another version or PSID, and a restart. */
#include "diff.h"

/*
 * How far an uptime may fall behind the fabrics' times without a restart. It is read a little before its
 * fabric's time, and the clocks of a switch and of a host drift apart.
 */
enum { SLACK_S = 60, DRIFT_DIVISOR = 1000 };

static bool has_other_firmware(const struct netdisc_node *older, const struct netdisc_node *newer)
{
	return !fields_equal(node_fields, older->known & newer->known & (NODE_FIRMWARE_VERSION | NODE_PSID),
			     older, newer);
}

/*
 * Whether a device started anew between two readings that are @elapsed_s apart. Its uptime has then fallen,
 * or is shorter than that time. A longer uptime that merely lags behind is the mark of a wrong clock.
 */
static bool has_restarted(int64_t earlier_s, int64_t later_s, int64_t elapsed_s)
{
	const bool has_fallen = later_s < earlier_s;
	const bool lags = later_s + SLACK_S + elapsed_s / DRIFT_DIVISOR < earlier_s + elapsed_s;

	return lags && (has_fallen || later_s < elapsed_s);
}

/* The seconds from the old fabric to the new one: negative if they were given in reverse, 0 if not known. */
static int64_t get_elapsed_s(const struct netdisc_diff *diff)
{
	const int64_t old_us = diff->fabric[NETDISC_OLD]->time_us,
		      new_us = diff->fabric[NETDISC_NEW]->time_us;

	return old_us < 0 || new_us < 0 ? 0 : (new_us - old_us) / G_USEC_PER_SEC;
}

/* An adapter restarts with its host, which is no news. */
static bool is_restarted_switch(const struct netdisc_node *older, const struct netdisc_node *newer,
				int64_t elapsed_s)
{
	if (!node_is_switch(older) || !(older->known & newer->known & NODE_UPTIME))
		return false;
	return elapsed_s < 0 ? has_restarted(newer->uptime_s, older->uptime_s, -elapsed_s)
			     : has_restarted(older->uptime_s, newer->uptime_s, elapsed_s);
}

void netdisc_diff_compare_firmware(struct netdisc_diff *diff)
{
	const int64_t elapsed_s = get_elapsed_s(diff);

	/* These drop what an earlier call found. Both kinds are compared anew, so they do not stay ignored.
	 */
	netdisc_diff_ignore(diff, NETDISC_CHANGE_FIRMWARE);
	netdisc_diff_ignore(diff, NETDISC_CHANGE_RESTARTED);
	diff->ignored &= ~(1U << NETDISC_CHANGE_FIRMWARE | 1U << NETDISC_CHANGE_RESTARTED);
	FOR_EACH_NODE(node, diff->fabric[NETDISC_OLD]) {
		const struct match *match = diff_get_match(diff, NETDISC_OLD, node);

		if (match->fate != FATE_SAME)
			continue;
		if (has_other_firmware(node, match->counterpart))
			diff_add_change(diff, NETDISC_CHANGE_FIRMWARE, NETDISC_OLD, node, NULL);
		if (is_restarted_switch(node, match->counterpart, elapsed_s))
			diff_add_change(diff, NETDISC_CHANGE_RESTARTED, NETDISC_OLD, node, NULL);
	}
	diff_sort_changes(diff);
}
