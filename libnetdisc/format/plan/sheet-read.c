/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a plan that was saved from a spreadsheet, with a row for each cable. */
#include "../../csv/csv-writer.h"
#include "headings.h"
#include "plan-reader.h"

/* Titles and notes above the heading may fill this much. */
enum { MAX_BYTES_BEFORE_HEADING = 64 << 10 };

struct sheet {
	struct plan_reader *reader;
	struct columns columns;
	bool has_heading;

	/* Most rows have the rate of the row before, which then need not be parsed again. */
	const char *last_rate_text;
	struct plan_rate last_rate;
};

static int stop_at_heading(struct row *row, G_GNUC_UNUSED void *data)
{
	struct columns columns;

	return headings_parse(row, &columns);
}

char sheet_recognise(struct span text)
{
	g_auto(Reader) silent = reader_make("", NULL);

	text.end = text.at + MIN(span_length(text), MAX_BYTES_BEFORE_HEADING);
	for (const char *separator = ",;\t|"; *separator; separator++)
		if (rows_read(&silent, text, *separator, stop_at_heading, NULL) > 0)
			return *separator;
	return 0;
}

static const char *get_cell(const struct row *row, unsigned column)
{
	return column < row->n_cells ? row->cells[column] : "";
}

static bool is_one_of(const char *text, const char *const *words)
{
	for (; *words; words++)
		if (g_ascii_tolower(*text) == **words && !g_ascii_strcasecmp(text, *words))
			return true;
	return false;
}

/* What people write into a cell that they mean to leave empty. */
static bool is_blank(const char *cell)
{
	static const char *const words[] = { "n/a",    "na",     "nc",    "none", "tbd",
					     "spare",  "unused", "empty", "free", "reserved",
					     "\u2013", "\u2014", NULL };

	return !cell[strspn(cell, "-?")] || is_one_of(cell, words);
}

/* What a spreadsheet saves for a formula that failed. */
static bool is_formula_error(const char *cell)
{
	static const char *const words[] = { "#n/a",  "#ref!",  "#value!", "#name?", "#div/0!",
					     "#num!", "#null!", "#spill!", NULL };

	return *cell == '#' && is_one_of(cell, words);
}

/* A program that took the column for real numbers has written port 7 as "7.0". */
static const char *get_label(const struct row *row, unsigned column)
{
	if (column >= row->n_cells)
		return "";

	char *label = row->cells[column], *mark = label + strspn(label, "0123456789");
	if (mark > label && (*mark == '.' || *mark == ',') && mark[1] && !mark[1 + strspn(mark + 1, "0")])
		*mark = '\0';
	return label + (*label == '\'');
}

static void read_end(struct sheet *sheet, const struct row *row, struct plan_row *cable, unsigned side)
{
	const struct columns *columns = &sheet->columns;
	const char *name = get_cell(row, columns->names[side]), *label = get_label(row, columns->ports[side]);
	uint64_t guid = 0;

	span_to_number(span_of(get_cell(row, columns->guids[side])), 16, UINT64_MAX, &guid);
	if (is_formula_error(name) || is_formula_error(label))
		plan_reader_refuse(sheet->reader, cable, "'%s' is a spreadsheet's error; mend the formula",
				   is_formula_error(name) ? name : label);
	else if (!*name && *label)
		plan_reader_refuse(sheet->reader, cable,
				   "the %s end's name is empty; if its cell was merged, fill it in each row",
				   side ? "second" : "first");
	else
		plan_reader_set_end(sheet->reader, cable, side, csv_skip_apostrophe(name), label, guid);
}

static void read_rate(struct sheet *sheet, const char *text, struct plan_row *cable)
{
	if (!g_strcmp0(text, sheet->last_rate_text)) {
		cable->rate = sheet->last_rate;
	} else if (plan_rate_parse(is_blank(text) ? "" : text, &cable->rate)) {
		sheet->last_rate_text = plan_keep_text(sheet->reader->plan, text);
		sheet->last_rate = cable->rate;
	} else {
		plan_reader_refuse(sheet->reader, cable, "'%.60s' is no rate such as 4xHDR, HDR100 or 200G",
				   text);
	}
}

static int read_cable(struct sheet *sheet, const struct row *row)
{
	struct plan_row cable = plan_reader_begin_row(sheet->reader, sheet->columns.numbering);

	read_end(sheet, row, &cable, 0);
	read_end(sheet, row, &cable, 1);
	read_rate(sheet, get_cell(row, sheet->columns.rate), &cable);
	return plan_reader_add_row(sheet->reader, &cable);
}

static int read_device(struct sheet *sheet, const struct row *row)
{
	const char *device = get_cell(row, sheet->columns.device);
	uint64_t number;

	if (!span_to_number(span_of(get_label(row, sheet->columns.ports[0])), 10, UINT8_MAX, &number) ||
	    !g_ascii_isalpha(*device) || !g_str_is_ascii(device))
		return reader_fail(sheet->reader->reader,
				   "a row of this table is a port and its adapter, as in 1,mlx5_0");
	sheet->reader->plan->devices[number] = plan_keep_text(sheet->reader->plan, device);
	sheet->reader->has_devices = true;
	return 0;
}

static const char *find_first_text(const struct row *row)
{
	for (unsigned i = 0; i < row->n_cells; i++)
		if (*row->cells[i])
			return row->cells[i];
	return NULL;
}

static unsigned count_filled(const struct sheet *sheet, const struct row *row, unsigned side)
{
	const char *name = get_cell(row, sheet->columns.names[side]);

	/* Beside a port, even "spare" is the name of a node. */
	if (!is_blank(get_cell(row, sheet->columns.ports[side])))
		return 1 + !!*name;
	return !is_blank(name);
}

/* The cable validation tool keeps Ethernet and NVLink in the same sheet. */
static bool is_other_protocol(const char *protocol)
{
	return !g_ascii_strncasecmp(protocol, "eth", 3) || !g_ascii_strncasecmp(protocol, "nv", 2);
}

/* A row that is numbered "#1" in a column of its own is no comment, nor is one that begins with "#REF!". */
static bool is_commented_out(const struct row *row)
{
	return row->is_comment && !g_ascii_isdigit(row->cells[0][1]) && !is_formula_error(row->cells[0]);
}

/*
 * A heading is repeated where sheets were joined. A row with digits in its port column cannot be one, which
 * saves parsing most rows.
 */
static bool take_heading(struct sheet *sheet, const struct row *row)
{
	if (sheet->has_heading && strpbrk(get_cell(row, sheet->columns.ports[0]), "0123456789"))
		return false;
	if (!headings_parse(row, &sheet->columns))
		return false;
	sheet->has_heading = true;
	return true;
}

static int read_row(struct row *row, void *data)
{
	struct sheet *sheet = data;
	const struct columns *columns = &sheet->columns;

	if (!find_first_text(row) || take_heading(sheet, row) || !sheet->has_heading)
		return 0;
	if (columns->device != NO_COLUMN)
		return is_commented_out(row) ? 0 : read_device(sheet, row);

	const unsigned n_near = count_filled(sheet, row, 0), n_far = count_filled(sheet, row, 1);
	const bool is_cut_short = row->n_cells <= MAX(columns->names[1], columns->ports[1]);
	if (n_near + n_far == 0 || is_other_protocol(get_cell(row, columns->protocol)))
		return 0;

	/* A comment that holds a whole cable gets a note, as its '#' may be part of a label such as "#A12".
	 */
	if (is_commented_out(row)) {
		if (n_near + n_far == 4)
			plan_reader_pass_over(sheet->reader, find_first_text(row), "is a comment");
		return 0;
	}
	if ((n_near && n_far) || (n_near == 2 && is_cut_short))
		return read_cable(sheet, row);

	/* It is a title, a total or a spare port. */
	plan_reader_pass_over(sheet->reader, find_first_text(row), "plans no cable");
	return 0;
}

int sheet_read(struct plan_reader *reader, struct span text, char separator)
{
	return rows_read(reader->reader, text, separator, read_row, &(struct sheet){ reader });
}
