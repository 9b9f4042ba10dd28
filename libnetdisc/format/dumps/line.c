/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The lines of the three kinds of dump:
 *
 *	dump_fts, ibroute   Unicast lids [0x0-0x2c] of switch Lid 3 guid 0x0002c90200100001 (leaf01):
 *	                    0x001e 006 : (Channel Adapter portguid 0x0002c90300100025: 'node00018')
 *	opensm-lfts.dump    Unicast lids [0-44] of switch Lid 3 guid 0x0002c90200100001 ('leaf01'):
 *	                    0x001e 006 # Channel Adapter portguid 0x0002c90300100025: 'node00018'
 *	opensm.fdbs         dump_ucast_routes: Switch 0x0002c90200100001
 *	                    0x001E : 006  : 03   : yes
 */
#include "line.h"

#include <madfsm/transport.h>
#include <netdisc/tables.h>

#include <glib.h>

/* Takes all up to the end of the first @words. */
static bool take_through(struct span *text, const char *words)
{
	const char *found = memmem(text->at, span_length(*text), words, strlen(words));

	if (found)
		text->at = found + strlen(words);
	return found;
}

static bool contains(struct span text, const char *words)
{
	return take_through(&text, words);
}

/* Takes the start of a header, such as "Unicast lids [", whatever blanks it has. */
static bool take_header_start(struct span *text, const char *kind, const char *noun)
{
	struct span rest = *text;

	if (!take_through(&rest, kind) || !span_take(&rest, noun) || !span_take(&rest, "["))
		return false;
	*text = rest;
	return true;
}

static bool is_hex_number(struct span text)
{
	return span_length(text) >= 2 && text.at[0] == '0' && g_ascii_tolower(text.at[1]) == 'x';
}

static bool ends_number(struct span rest)
{
	return span_is_empty(rest) || !(g_ascii_isalnum(*rest.at) || *rest.at == '.' || *rest.at == ',');
}

static bool parse_entry(struct span text, struct dump_line *line)
{
	uint64_t lid, port = NETDISC_NO_ROUTE;

	if (!span_take_number(&text, 16, MADFSM_MAX_UNICAST_LID, &lid))
		return false;
	span_take(&text, ":");
	if (!span_take_number(&text, 10, UINT8_MAX, &port) && !span_take(&text, "UNREACHABLE"))
		return false;
	line->lid = (unsigned)lid;
	line->port = (unsigned)port;
	line->remark = text;
	return ends_number(text);
}

/* Something must follow a GUID of fewer than 16 digits, which may otherwise be the start of a longer one. */
static bool take_switch_guid(struct span text, uint64_t *ret)
{
	span_skip_blanks(&text);

	const size_t length = span_length(text);
	return span_take_number(&text, 16, UINT64_MAX, ret) && *ret && ends_number(text) &&
	       (!span_is_empty(text) || length >= strlen("0x0002c90200100001"));
}

static bool parse_lfts_header(struct span text, struct dump_line *line)
{
	uint64_t first, last;

	line->is_by_diags = is_hex_number(text);
	if (!span_take_number(&text, 0, MADFSM_MAX_UNICAST_LID, &first) || !span_take(&text, "-") ||
	    !span_take_number(&text, 0, UINT16_MAX, &last) || !span_take(&text, "]"))
		return false;
	line->first_lid = (unsigned)first;
	line->last_lid = (int)MIN(last, MADFSM_MAX_UNICAST_LID);
	return take_through(&text, "guid") && take_switch_guid(text, &line->guid);
}

static bool parse_fdbs_header(struct span text, struct dump_line *line)
{
	line->first_lid = 0;
	line->last_lid = -1;
	line->is_by_diags = false;
	return span_take(&text, "Switch") && take_switch_guid(text, &line->guid);
}

/* dump_fts names the switch in this message, and ibroute does not. */
static bool parse_failed_block(struct span text, struct dump_line *line)
{
	uint64_t block;

	line->guid = 0;
	if (span_take(&text, "LFT) failed")) {
		if (!take_through(&text, "Node GUID") ||
		    !span_take_number(&text, 16, UINT64_MAX, &line->guid))
			return false;
	} else if (!span_take(&text, ") failed")) {
		return false;
	}
	if (!take_through(&text, " AM") || !span_take_number(&text, 16, UINT16_MAX, &block))
		return false;
	line->block = (unsigned)block;
	return true;
}

static bool is_column_titles(struct span text)
{
	const struct span word = span_take_word(&text);

	return span_equals(word, "Lid") || span_equals(word, "LID") || span_equals(word, "Port");
}

static enum dump_line_kind parse_words(struct span text, struct dump_line *line)
{
	struct span rest = text;
	uint64_t number;

	if (span_is_empty(text) || *text.at == '#' || is_column_titles(text))
		return DUMP_LINE_NOTHING;
	if (take_header_start(&rest, "Unicast", "lids"))
		return parse_lfts_header(rest, line) ? DUMP_LINE_HEADER : DUMP_LINE_BAD_HEADER;
	if (take_through(&rest, "dump_ucast_routes:"))
		return parse_fdbs_header(rest, line) ? DUMP_LINE_HEADER : DUMP_LINE_BAD_HEADER;
	if (take_through(&rest, "SubnGet("))
		return parse_failed_block(rest, line) ? DUMP_LINE_FAILED_BLOCK : DUMP_LINE_FOREIGN;
	if (take_header_start(&rest, "Multicast", "mlids"))
		return DUMP_LINE_OTHER_TABLE;
	if (span_take(&rest, "PLFT_NUM:") && span_take_number(&rest, 10, UINT64_MAX, &number))
		return number ? DUMP_LINE_OTHER_TABLE : DUMP_LINE_NOTHING;
	if (span_take_number(&rest, 10, UINT64_MAX, &number)) {
		span_take(&rest, "valid");
		if (span_take(&rest, "lids") && span_take(&rest, "dumped"))
			return DUMP_LINE_END;
	}
	return DUMP_LINE_FOREIGN;
}

/*
 * Standard error is not buffered, so a warning can land in the middle of an entry. A header can land there
 * too, if a dump that was cut short is joined to another.
 */
static enum dump_line_kind parse_interrupted_entry(struct span text, struct dump_line *line)
{
	const enum dump_line_kind kind = parse_words(text, line);

	if (kind == DUMP_LINE_FOREIGN && !contains(text, "ibwarn:") && !contains(text, "iberror:"))
		return DUMP_LINE_BAD_ENTRY;
	return kind;
}

/* Each digit's value plus one, so that any other byte has 0. */
static const uint8_t digits[UINT8_MAX + 1] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

/* The value of exactly @n_digits digits, or a number above UINT16_MAX if one of them is none. */
static inline unsigned read_digits(const char *at, unsigned n_digits, unsigned base)
{
	unsigned number = 0;
	bool is_valid = true;

	for (unsigned i = 0; i < n_digits; i++) {
		const unsigned digit = digits[(uint8_t)at[i]] - 1U;

		is_valid &= digit < base;
		number = number * base + digit;
	}
	return is_valid ? number : UINT_MAX;
}

/* Nearly all of a dump's millions of lines begin with "0x001e 006 " or "0x001E : 006 ". This is their short
 * cut. */
static bool take_plain_entry(struct span *rest, struct dump_line *line)
{
	const char *start = rest->at;

	if (span_length(*rest) < strlen("0x001E : 006 ") || start[0] != '0' || start[1] != 'x' ||
	    start[6] != ' ')
		return false;

	const char *port = start + (start[7] == ':' && start[8] == ' ' ? 9 : 7);
	line->lid = read_digits(start + 2, 4, 16);
	line->port = read_digits(port, 3, 10);
	if (line->lid > MADFSM_MAX_UNICAST_LID || line->port > UINT8_MAX || port[3] != ' ')
		return false;

	const char *newline = memchr(port, '\n', (size_t)(rest->end - port));
	line->kind = DUMP_LINE_ENTRY;
	line->text = (struct span){ start, newline ?: rest->end };
	line->remark = (struct span){ port + 3, line->text.end };
	rest->at = newline ? newline + 1 : rest->end;
	return true;
}

void dump_line_take(struct span *rest, struct dump_line *ret)
{
	if (take_plain_entry(rest, ret))
		return;
	ret->text = span_take_line(rest);
	if (!is_hex_number(ret->text))
		ret->kind = parse_words(ret->text, ret);
	else if (parse_entry(ret->text, ret))
		ret->kind = DUMP_LINE_ENTRY;
	else
		ret->kind = parse_interrupted_entry(ret->text, ret);
}

uint64_t dump_line_get_port_guid(const struct dump_line *entry)
{
	struct span text = entry->remark;
	uint64_t guid;

	return take_through(&text, "portguid") && take_switch_guid(text, &guid) ? guid : 0;
}

bool dump_line_hides_entry(const struct dump_line *line)
{
	struct dump_line entry;
	struct span text = line->text;

	if (!take_through(&text, "0x"))
		return false;
	text.at -= strlen("0x");
	return parse_entry(text, &entry);
}
