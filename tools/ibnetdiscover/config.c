/* SPDX-License-Identifier: BSD-2-Clause */
/* ibdiag.conf, and the settings that it shares with the command line. */
#include "compat.h"

#include <errno.h>

/* ibnetdiscover's timeout is for one try, and ours for all of them together. */
enum { TRIES = 4 };

bool config_set_number(uint64_t *setting, const char *text)
{
	char *end;

	errno = 0;

	const uint64_t value = strtoull(text, &end, 0);
	if (errno || *end)
		return false;
	*setting = value;
	return true;
}

void config_set_device(struct cli_state *state, const char *text)
{
	state->device = *text ? g_intern_string(text) : NULL;
}

bool config_set_timeout(struct cli_state *state, const char *text)
{
	uint64_t try_ms;

	if (!config_set_number(&try_ms, text) || !try_ms || try_ms > INT_MAX)
		return false;
	state->timeout_ms = MIN(try_ms * TRIES, CLI_MAX_TIMEOUT_MS);
	return true;
}

/* The file serves all the infiniband-diags tools, so a name that means nothing here is no mistake. */
static bool apply(struct cli_state *state, const char *name, const char *value)
{
	if (!strcmp(name, "CA"))
		config_set_device(state, value);
	else if (!strcmp(name, "Port"))
		return config_set_number(&state->port, value);
	else if (!strcmp(name, "timeout"))
		return config_set_timeout(state, value);
	else if (!strcmp(name, "m_key"))
		return config_set_number(&state->m_key, value);
	return true;
}

void config_read(const char *path, struct cli_state *state)
{
	g_autofree char *text = NULL;
	g_autoptr(GError) error = NULL;

	if (!g_file_get_contents(path, &text, NULL, &error)) {
		cli_warn("%s; going on without it", error->message);
		return;
	}

	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (unsigned i = 0; lines[i]; i++) {
		lines[i][strcspn(lines[i], "#")] = '\0';

		g_auto(GStrv) words = g_strsplit(lines[i], "=", 2);
		if (words[0] && words[1] && !apply(state, g_strstrip(words[0]), g_strstrip(words[1])))
			cli_warn("%s:%u: %s is not a valid number; going on without it", path, i + 1,
				 words[0]);
	}
}
