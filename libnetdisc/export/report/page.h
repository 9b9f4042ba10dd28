/* SPDX-License-Identifier: BSD-2-Clause */
/* The files of page/, which embed.py has joined into one text and cut where a report's own parts go. */
#pragma once

struct page_part {
	const char *text;
	enum { PAGE_END, PAGE_TITLE, PAGE_SUMMARY, PAGE_DATA } then;
};

/* Ends with a part that has no text. */
extern const struct page_part page_parts[];
