/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What a report says, before it is written.
 *
 * findings.c, changes.c and work-list.c turn the results of the checks into entries, lines and marks, and
 * facts.c says what the fabric is. The data-*.c files write that as data.h describes, summary.c writes the
 * part for readers without scripts, and html.c puts both into the page.
 */
#pragma once

#include "../../analysis/structure/model.h"

#include <netdisc/report.h>

enum section {
	SECTION_FINDING,
	SECTION_WARNING,
	SECTION_UNCHECKED,
	SECTION_CHANGE,
	SECTION_PLAN,
	N_SECTIONS,
};

struct fact {
	const char *label, *text;
};

struct entry {
	const char *kind, *text;
	const struct netdisc_port *at, *other;
	unsigned first_place, n_places; /* in the content's `places` */
};

/* Stands for neighbouring entries that have one cause. */
struct line {
	enum section section;
	const char *text; /* NULL for that of its one entry */
	unsigned first, count;
};

enum mark_kind {
	MARK_FAULT,
	MARK_MISSING,
	MARK_SLOW,
	MARK_WRONG,
	MARK_CHANGED,
	MARK_UNSEEN,
	MARK_ERRORS,
	MARK_HOT,
};

/* A port, or with the number 0 a whole node. Without a node it is nowhere. */
struct place {
	const struct netdisc_node *node;
	unsigned number;
};

struct mark {
	enum mark_kind kind;
	struct place at, other;
	const struct netdisc_host *host;
	const char *absent; /* the name of a far end that is not in the fabric */
	bool is_absent_adapter;
	unsigned count; /* of the cables that the pattern misses; 0 for any other mark */
	int entry;      /* or NO_ENTRY */

	/* The plan, the earlier fabric and the pattern may all miss one cable. These are the other entries.
	 */
	int also[2];
	unsigned n_also;
	bool is_repeat;
};

enum { NO_ENTRY = -1 };

struct content {
	const struct netdisc_report *report;
	const Fabric *fabric;
	const Structure *structure;
	Structure *own_structure;
	const char *title;

	GArray *facts, *entries, *lines, *marks;
	GPtrArray *places;
	unsigned counts[N_SECTIONS]; /* of the entries */
	GStringChunk *texts;
	GHashTable
		*unknown_entries; /* for a port that is unknown: the first entry that tells of it, plus 1 */
	unsigned *first_places;   /* by a node's index: the number that the data gives to its port 0 */
};

typedef struct content Content;

#define FOR_EACH_OF(type, item, array) FOR_EACH_IN(item, (type *)(void *)(array)->data, (array)->len)

static inline struct place place_of(const struct netdisc_port *port)
{
	return port ? (struct place){ port->node, port->number } : (struct place){ 0 };
}

static inline const struct entry *line_get_entry(const Content *content, const struct line *line)
{
	return &g_array_index(content->entries, struct entry, line->first);
}

/* ---- content.c ---- */

void content_init(Content *content, const struct netdisc_report *report);
void content_clear(Content *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Content, content_clear)

bool content_has_section(const Content *content, enum section section);

/* Returns text that is safe to show, and lasts as long as the content. */
const char *content_print(const Content *content, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Adds an entry, and returns its index. It joins the last line if that has the same kind and the same
 * @summary, at the same address. Otherwise, or if @summary is NULL, it begins a line.
 */
int content_add_entry(Content *content, enum section section, struct entry entry, const char *summary);

/* Adds a further place to the last entry. */
void content_add_place(Content *content, const struct netdisc_port *port);

/* ---- marks.c ---- */

void content_mark(Content *content, struct mark mark);

/* Marks the cable at @port, which may be NULL, or the port alone if it has none. */
void content_mark_link(Content *content, enum mark_kind kind, const struct netdisc_port *port, int entry);

/* Notes that @entry tells why @port is unknown. Returns false if it is not unknown. */
bool content_explain_unknown(Content *content, const struct netdisc_port *port, int entry);

void content_mark_unknown_ports(Content *content);

/* Where several marks are about one missing cable, all but one become repeats, which are not written. */
void content_merge_missing(Content *content);

/* ---- facts.c, findings.c, changes.c and work-list.c ---- */

void content_add_facts(Content *content);
void content_add_findings(Content *content);
void content_add_changes(Content *content);
void content_add_work_list(Content *content);

enum mark_kind mark_of_finding(enum netdisc_finding_kind kind);

/* Gives an unknown port's mark the far end that the earlier fabric had there. */
void content_recall_far_end(const Content *content, const struct netdisc_port *port, struct mark *mark);

/* A sentence about the earlier fabric, and one about the plan. */
const char *content_describe_earlier(const Content *content);
const char *content_describe_plan(const Content *content);

/* "2025-03-01 08:00:00 UTC", or NULL if the fabric's time is not known. */
const char *content_format_time(const Content *content, const Fabric *fabric);

/* ---- summary.c ---- */

void summary_write(const Content *content, FILE *stream);

/* Writes @text so that no character of it is markup. */
void html_put_text(const char *text, FILE *stream);
