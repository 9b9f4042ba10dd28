/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes a fabric in the format that was asked for, a diff as a picture, and a report. */
#include "../export/dot.h"
#include "../export/report/html.h"
#include "formats.h"

struct content {
	const struct netdisc_survey *survey;
	enum netdisc_format format;
};

static int check_content(struct content content, struct madfsm_error *error)
{
	const struct format *format = format_get(content.format);

	if (!format)
		return madfsm_error_set(error, -EINVAL, "there is no format number %d", (int)content.format);
	if (!content.survey->fabric)
		return madfsm_error_set(error, -EINVAL, "there is no fabric to write");
	return format->check ? format->check(content.survey->fabric, error) : 0;
}

static void fill(FILE *stream, void *data)
{
	const struct content *content = data;
	const struct format *format = format_get(content->format);

	flockfile(stream);
	if (format->write_survey)
		format->write_survey(content->survey, stream);
	else
		format->write(content->survey->fabric, stream);
	funlockfile(stream);
}

int netdisc_survey_write(const struct netdisc_survey *survey, enum netdisc_format format, FILE *stream,
			 struct madfsm_error *error)
{
	struct content content = { survey, format };

	return check_content(content, error) ?: stream_fill(stream, fill, &content, error);
}

int netdisc_survey_save(const struct netdisc_survey *survey, enum netdisc_format format, const char *path,
			struct madfsm_error *error)
{
	struct content content = { survey, format };

	return check_content(content, error) ?: netdisc_file_replace(path, fill, &content, error);
}

int netdisc_fabric_write(const struct netdisc_fabric *fabric, enum netdisc_format format, FILE *stream,
			 struct madfsm_error *error)
{
	const struct netdisc_survey survey = { (struct netdisc_fabric *)fabric };

	return netdisc_survey_write(&survey, format, stream, error);
}

int netdisc_fabric_save(const struct netdisc_fabric *fabric, enum netdisc_format format, const char *path,
			struct madfsm_error *error)
{
	const struct netdisc_survey survey = { (struct netdisc_fabric *)fabric };

	return netdisc_survey_save(&survey, format, path, error);
}

static void fill_with_diff(FILE *stream, void *diff)
{
	dot_write_diff(diff, false, stream);
}

int netdisc_diff_write_dot(const struct netdisc_diff *diff, FILE *stream, struct madfsm_error *error)
{
	return stream_fill(stream, fill_with_diff, (void *)diff, error);
}

static void fill_with_problems(FILE *stream, void *diff)
{
	dot_write_diff(diff, true, stream);
}

int netdisc_diff_write_dot_problems(const struct netdisc_diff *diff, FILE *stream, struct madfsm_error *error)
{
	return stream_fill(stream, fill_with_problems, (void *)diff, error);
}

static void fill_with_report(FILE *stream, void *report)
{
	html_write_report(report, stream);
}

int netdisc_report_save(const struct netdisc_report *report, const char *path, struct madfsm_error *error)
{
	return html_check_report(report, error)
		       ?: netdisc_file_replace(path, fill_with_report, (void *)report, error);
}

int netdisc_report_write(const struct netdisc_report *report, FILE *stream, struct madfsm_error *error)
{
	return html_check_report(report, error)
		       ?: stream_fill(stream, fill_with_report, (void *)report, error);
}
