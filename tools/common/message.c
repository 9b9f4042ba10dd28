/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages on standard error. */
#include "cli.h"

#include <unistd.h>

/* Of each kind, so that a flood of one cannot hide another. A log has more room than a screen. */
enum { PROBLEMS_ON_TERMINAL = 10, PROBLEMS_IN_LOG = 500 };

static void G_GNUC_PRINTF(1, 0) say(const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);

	fprintf(stderr, "%s: %s\n", g_get_prgname(), madfsm_text_clean(text, strlen(text), text));
}

void cli_warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
}

enum cli_status cli_fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments);
	va_end(arguments);
	return STATUS_FAILED;
}

static void report_kind(const Fabric *fabric, const Fabric *earlier, enum netdisc_problem_kind kind)
{
	const size_t most = isatty(STDERR_FILENO) ? PROBLEMS_ON_TERMINAL : PROBLEMS_IN_LOG;
	const struct netdisc_problem *problem;
	size_t count = 0;

	for (size_t i = 0; (problem = netdisc_fabric_get_problem(fabric, i)); i++) {
		if (problem->kind != kind || ++count > most)
			continue;

		char *words = netdisc_problem_describe(problem, fabric, earlier);
		cli_warn("%s", words);
		free(words);
	}
	if (count > most)
		cli_warn("and %zu more of the kind %s; a fabric written as text or JSON lists them all",
			 count - most, netdisc_problem_kind_get_name(kind));
}

enum cli_status cli_report_problems(const Fabric *fabric, const Fabric *earlier)
{
	for (enum netdisc_problem_kind kind = 1; netdisc_problem_kind_get_name(kind); kind++)
		report_kind(fabric, earlier, kind);
	return netdisc_fabric_is_complete(fabric) ? STATUS_CLEAN : STATUS_PARTIAL;
}
