/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a report: the page's own text, with the title, the summary and the data in their places. */
#include "html.h"

#include "../../analysis/results.h"
#include "data.h"
#include "page.h"

static bool is_of_one_fabric(const struct netdisc_report *report)
{
	const Fabric *fabric = report->findings->fabric;

	return (!report->structure || report->structure->fabric == fabric) &&
	       (!report->verification || verification_get_fabric(report->verification) == fabric) &&
	       (!report->routing || routing_get_fabric(report->routing) == fabric);
}

int html_check_report(const struct netdisc_report *report, struct madfsm_error *error)
{
	if (!RESERVED_IS_ZERO(report))
		return madfsm_error_set(error, -EINVAL, "the reserved members of a report must be zero");
	if (!report->findings)
		return madfsm_error_set(error, -EINVAL,
					"a report needs a list of findings, even if that is empty");
	if (!is_of_one_fabric(report))
		return madfsm_error_set(error, -EINVAL, "the parts of a report must be about one fabric");
	return 0;
}

/* In a script element, only a '<' can end the element or begin a comment. JSON has it only in strings. */
static void put_data(const Content *content, FILE *stream)
{
	g_autofree char *json = data_to_json(content);
	const char *rest = json;

	for (const char *angle; (angle = strchr(rest, '<')); rest = angle + 1) {
		fwrite(rest, 1, angle - rest, stream);
		fputs("\\u003c", stream);
	}
	fputs(rest, stream);
}

void html_write_report(const struct netdisc_report *report, FILE *stream)
{
	g_auto(Content) content;

	content_init(&content, report);
	for (const struct page_part *part = page_parts; part->text; part++) {
		fputs(part->text, stream);
		if (part->then == PAGE_TITLE)
			html_put_text(content.title, stream);
		else if (part->then == PAGE_SUMMARY)
			summary_write(&content, stream);
		else if (part->then == PAGE_DATA)
			put_data(&content, stream);
	}
}
