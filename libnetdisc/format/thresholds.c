/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads ibqueryerrors' file of thresholds. */
#include "input.h"

#include <netdisc/counter-check.h>

#define LINE_FORM "a line is like SymbolErrorCounter=10"

/* A file that has been through a spreadsheet has one of the others in place of "=". */
static bool is_separator(char letter)
{
	return strchr("=:,; \t\"", letter);
}

static struct span take_cell(struct span *rest)
{
	while (!span_is_empty(*rest) && is_separator(*rest->at))
		rest->at++;

	const char *start = rest->at;
	while (!span_is_empty(*rest) && !is_separator(*rest->at))
		rest->at++;
	return (struct span){ start, rest->at };
}

static bool is_called(struct span name, const char *known)
{
	return strlen(known) == span_length(name) && !g_ascii_strncasecmp(known, name.at, strlen(known));
}

/* Marks the threshold of @name as given, and returns its place, or NULL for a name that can have none. */
static uint64_t *claim_threshold(struct netdisc_thresholds *thresholds, struct span name)
{
	const enum netdisc_counter_detail blocks = NETDISC_COUNTER_DETAIL_FEC_UNCORRECTABLE_BLOCKS;

	for (unsigned counter = 0; counter < NETDISC_MAX_COUNTERS; counter++) {
		if ((netdisc_counter_is_error(counter) || counter == NETDISC_COUNTER_XMIT_WAIT) &&
		    is_called(name, netdisc_counter_get_name(counter))) {
			thresholds->given |= 1U << counter;
			return &thresholds->values[counter];
		}
	}
	if (!is_called(name, netdisc_counter_detail_get_name(blocks)))
		return NULL;
	thresholds->given_details |= 1U << blocks;
	return &thresholds->details[blocks];
}

static int read_line(struct reader *reader, struct span line, struct netdisc_thresholds *thresholds)
{
	line.end = memchr(line.at, '#', span_length(line)) ?: line.end;

	const struct span name = take_cell(&line);
	struct span value = take_cell(&line);
	uint64_t *threshold = claim_threshold(thresholds, name);

	if (span_is_empty(name))
		return 0;
	if (!threshold)
		return reader_fail(reader, "'%.*s' is no error counter, nor PortXmitWait; " LINE_FORM,
				   SPAN_EXCERPT(name));
	if (span_is_empty(value))
		return reader_fail(reader, "%.*s has no threshold; " LINE_FORM, SPAN_EXCERPT(name));

	/* Whatever follows, as in "1,000" or "1 000", belongs to the value and spoils it. */
	for (struct span more; !span_is_empty(more = take_cell(&line));)
		value.end = more.end;
	if (!span_to_number(value, 0, UINT64_MAX, threshold))
		return reader_fail(reader, "'%.*s' is no whole number of up to 64 bits; " LINE_FORM,
				   SPAN_EXCERPT(value));
	return 0;
}

int netdisc_thresholds_load(const char *path, struct netdisc_thresholds *ret, struct madfsm_error *error)
{
	g_auto(Reader) reader = reader_make(input_get_name(path), error);
	g_autofree char *bytes = NULL, *copy = NULL;
	struct netdisc_thresholds thresholds = { 0 };
	struct span rest = { 0 }, line;
	int r = input_read(&reader, path, &bytes, &rest) ?: input_decode(&reader, &rest, &copy);

	while (!r && reader_next_line(&reader, &rest, &line))
		r = read_line(&reader, line, &thresholds);
	if (r == 0)
		*ret = thresholds;
	return r;
}
