/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a page piece by piece: its summary, and then each family of the ports' series. */
#include "page.h"

#include "ports.h"
#include "text.h"
#include "unseen.h"

#include <netdisc/link.h>

enum { DATA_UNIT_BYTES = 4 };

/* A family has one of the two functions. */
struct family {
	const char *name, *help;
	void (*put_link)(GString *out, const struct page *page, const struct family *family,
			 const struct netdisc_port *port);
	void (*put_counters)(GString *out, const struct page *page, const struct family *family,
			     const struct netdisc_port *port, const struct netdisc_port_counters *counters);
	enum netdisc_counter counter; /* for traffic, with its unit */
	unsigned unit;
	bool is_for_all; /* even compact metrics have it for every port */
};

struct page *page_new(void)
{
	struct page *page = g_rc_box_new0(struct page);

	page->summary = g_string_new(NULL);
	return page;
}

struct page *page_ref(struct page *page)
{
	return g_rc_box_acquire(page);
}

static void page_clear(void *data)
{
	struct page *page = data;

	g_string_free(page->summary, TRUE);
	netdisc_fabric_unref(page->fabric);
	netdisc_counters_unref(page->counters);
	g_clear_pointer(&page->unseen, g_array_unref);
	g_clear_pointer(&page->detailed, g_hash_table_unref);
}

void page_unref(struct page *page)
{
	if (page)
		g_rc_box_release_full(page, page_clear);
}

/* ---- One port ---- */

static void open_series(GString *out, const struct family *family, const struct netdisc_port *port)
{
	put_metric(out, family->name);
	put_port(out, "", port);
}

static void put_info(GString *out, const struct page *page, const struct family *family,
		     const struct netdisc_port *port)
{
	const struct unseen *unseen = unseen_lookup(page->unseen, port);
	const int lanes = netdisc_link_get_width(port), speed = netdisc_link_get_speed(port);
	char rate[32];

	open_series(out, family, port);
	if (netdisc_port_get_peer(port))
		put_port(out, "peer_", netdisc_port_get_peer(port));
	if (lanes > 0 && speed > 0) {
		g_snprintf(rate, sizeof rate, "%dx%s", lanes, netdisc_speed_get_name(speed));
		put_label(out, "rate", rate);
	}
	put_label(out, "state", (unseen ? unseen->state : port_get_state_word(port)) ?: "unknown");
	put_value(out, 1);
}

/* The data rate of one lane. The nominal rates of SDR to QDR and of FDR include their line codes. */
static uint64_t get_lane_bits_per_second(enum netdisc_speed speed)
{
	const uint64_t nominal = netdisc_speed_get_lane_mbps(speed) * UINT64_C(1000000);

	if (speed == NETDISC_SPEED_FDR)
		return UINT64_C(14062500000) * 64 / 66;
	return speed <= NETDISC_SPEED_QDR ? nominal * 8 / 10 : nominal;
}

static void put_rate(GString *out, const struct page *page G_GNUC_UNUSED, const struct family *family,
		     const struct netdisc_port *port)
{
	const int lanes = netdisc_link_get_width(port), speed = netdisc_link_get_speed(port);

	if (lanes <= 0 || speed <= 0)
		return;
	open_series(out, family, port);
	put_value(out, (uint64_t)lanes * get_lane_bits_per_second(speed) / 8);
}

static void put_error(GString *out, const struct family *family, const struct netdisc_port *port,
		      enum netdisc_counter counter, uint64_t value)
{
	open_series(out, family, port);
	put_label(out, "counter", netdisc_counter_get_name(counter));
	put_value(out, value);
}

static void put_errors(GString *out, const struct page *page, const struct family *family,
		       const struct netdisc_port *port, const struct netdisc_port_counters *counters)
{
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (counters->known & 1U << counter && netdisc_counter_is_error(counter) &&
		    (!page->detailed || counters->values[counter]))
			put_error(out, family, port, counter, counters->values[counter]);
}

static void put_saturated(GString *out, const struct page *page G_GNUC_UNUSED, const struct family *family,
			  const struct netdisc_port *port, const struct netdisc_port_counters *counters)
{
	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++)
		if (counters->saturated & 1U << counter && netdisc_counter_is_error(counter))
			put_error(out, family, port, counter, 1);
}

/* A counter that is stuck at its maximum is left out, because it would look like an idle link. */
static void put_traffic(GString *out, const struct page *page G_GNUC_UNUSED, const struct family *family,
			const struct netdisc_port *port, const struct netdisc_port_counters *counters)
{
	if (!(counters->known & ~counters->saturated & 1U << family->counter))
		return;
	open_series(out, family, port);
	put_product(out, counters->values[family->counter], family->unit);
}

static const struct family families[] = {
	{ "port_info", "1, with a port's peer, rate and state.", put_info },
	{ "port_rate_bytes_per_second", "The data that a port's link can carry each way.", put_rate },
	{ "port_errors_total", "A port's error counters.", NULL, put_errors },
	{ "port_saturated", "1 for an error counter that is stuck at its maximum.", NULL, put_saturated },
	{ "port_transmit_bytes_total", "PortXmitData, in bytes.", NULL, put_traffic,
	  NETDISC_COUNTER_XMIT_DATA, DATA_UNIT_BYTES, .is_for_all = true },
	{ "port_receive_bytes_total", "PortRcvData, in bytes.", NULL, put_traffic, NETDISC_COUNTER_RCV_DATA,
	  DATA_UNIT_BYTES },
	{ "port_transmit_packets_total", "PortXmitPkts.", NULL, put_traffic, NETDISC_COUNTER_XMIT_PACKETS,
	  1 },
	{ "port_receive_packets_total", "PortRcvPkts.", NULL, put_traffic, NETDISC_COUNTER_RCV_PACKETS, 1 },
	{ "port_transmit_wait_ticks_total", "PortXmitWait.", NULL, put_traffic, NETDISC_COUNTER_XMIT_WAIT,
	  1 },
};

/* ---- The next piece. Each function returns false if its part of the page has no piece at @index ---- */

static bool is_wanted(const struct page *page, const struct family *family, const struct netdisc_port *port)
{
	return !page->detailed || family->is_for_all || g_hash_table_contains(page->detailed, port);
}

static bool put_links_of_node(GString *out, const struct page *page, const struct family *family,
			      size_t index)
{
	const struct netdisc_node *node = page->fabric ? netdisc_fabric_get_node(page->fabric, index) : NULL;

	for (unsigned number = 1; node && number <= netdisc_node_count_ports(node); number++) {
		const struct netdisc_port *port = netdisc_node_get_port(node, number);

		if (port_is_watched(port) && is_wanted(page, family, port))
			family->put_link(out, page, family, port);
	}
	return node;
}

/* The counters are those of the last sweep, and a rescan may have removed their node since. */
static bool put_counters_of_port(GString *out, const struct page *page, const struct family *family,
				 size_t index)
{
	const struct netdisc_port_counters *counters = netdisc_counters_get(page->counters, index);
	const struct netdisc_port *port =
		counters ? fabric_find_place(page->fabric, counters->guid, counters->port) : NULL;

	if (port && is_wanted(page, family, port))
		family->put_counters(out, page, family, port, counters);
	return counters;
}

static bool put_piece_of_family(GString *out, const struct page *page, const struct family *family,
				size_t index)
{
	if (family->put_link ? !page->fabric : !page->has_counters)
		return false;
	if (index == 0)
		put_family(out, family->name, family->help);
	return (family->put_link ? put_links_of_node : put_counters_of_port)(out, page, family, index);
}

static bool put_piece_of_summary(GString *out, const GString *summary, size_t index)
{
	enum { PIECE_BYTES = 4096 };
	const size_t offset = index * PIECE_BYTES;

	if (offset >= summary->len)
		return false;
	g_string_append_len(out, summary->str + offset, (gssize)MIN(summary->len - offset, PIECE_BYTES));
	return true;
}

bool page_read(const struct page *page, struct page_cursor *cursor, size_t size, GString *out)
{
	const size_t start = out->len;

	while (cursor->family <= G_N_ELEMENTS(families) && out->len - start < size) {
		if (cursor->family
			    ? put_piece_of_family(out, page, &families[cursor->family - 1], cursor->index)
			    : put_piece_of_summary(out, page->summary, cursor->index))
			cursor->index++;
		else
			*cursor = (struct page_cursor){ cursor->family + 1 };
	}
	return out->len > start;
}
