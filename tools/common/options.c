/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a command line with getopt_long(), and explains the mistakes in it. */
#include "cli.h"

#include <getopt.h>

/*
 * getopt_long() returns ARGUMENT for a word that is no option, and FIRST_ROW + N for the long form of row N.
 */
enum { ARGUMENT = 1, FIRST_ROW = 256 };

void options_print(const struct cli_option *table, FILE *stream)
{
	for (const struct cli_option *option = table; option->name; option++) {
		const char short_form[] = { '-', option->letter, ',', '\0' };
		g_autofree char *long_form = g_strjoin(" ", option->name, option->value, NULL);

		if (option->help)
			fprintf(stream, "  %3s --%-19s %s\n", option->letter ? short_form : "", long_form,
				option->help);
	}
}

static int call_getopt(const struct option_reader *reader)
{
	g_autoptr(GArray) long_forms = g_array_new(TRUE, TRUE, sizeof(struct option));
	g_autoptr(GString) letters = g_string_new(reader->is_traditional ? ":" : "-:");

	/* netdisc has always accepted --flag=VALUE, so scripts may contain it. */
	const int flag_takes = reader->is_traditional ? no_argument : optional_argument;

	for (int row = 0; reader->table[row].name; row++) {
		const struct cli_option *option = &reader->table[row];
		const struct option long_form = { option->name,
						  option->value ? required_argument : flag_takes, NULL,
						  FIRST_ROW + row };

		g_array_append_val(long_forms, long_form);
		if (option->letter)
			g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
	}
	return getopt_long((int)g_strv_length(reader->words), reader->words, letters->str,
			   (struct option *)(void *)long_forms->data, NULL);
}

/* The row for one of getopt_long()'s codes, or NULL. */
static const struct cli_option *find_row(const struct cli_option *table, int code)
{
	for (int row = 0; table[row].name; row++)
		if (code == FIRST_ROW + row || (code && code == table[row].letter))
			return &table[row];
	return NULL;
}

/* The word from which getopt_long() will take the next option, without any "=VALUE", which may be a key. */
static char *dup_next_option_word(const struct option_reader *reader)
{
	for (char **word = reader->words + optind; *word; word++)
		if ((*word)[0] == '-' && (*word)[1])
			return g_strndup(*word, strcspn(*word, "="));
	return g_strdup("");
}

static void report_unknown(const struct option_reader *reader, const char *word)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (const struct cli_option *option = reader->table; option->name; option++)
		if (option->help)
			g_ptr_array_add(names, (void *)option->name);
	g_ptr_array_add(names, NULL);

	const char *nearest = cli_suggest(word + strspn(word, "-"), (const char *const *)names->pdata);
	if (nearest)
		cli_warn("unknown option %s; did you mean --%s?", word, nearest);
	else if (word[1] != '-')
		cli_warn("unknown option -%c; '%s' lists the options", optopt, reader->help_command);
	else
		cli_warn("unknown option %s; '%s' lists the options", word, reader->help_command);
}

static void store(const struct cli_option *option, char *value)
{
	if (value && !option->value)
		cli_warn("--%s takes no value; going on as if it stood alone", option->name);
	if (option->flag)
		*option->flag = true;
	if (option->text)
		*option->text = value;
	if (option->list) {
		*option->list = *option->list ?: g_ptr_array_new();
		g_ptr_array_add(*option->list, value);
	}
	if (option->secret && value) {
		g_free(*option->secret);
		*option->secret = g_strdup(value);
		memset(value, '*', strlen(value));
	}
}

/* Judges what getopt_long() made of @word. Returns the option, or NULL after reporting a mistake. */
static const struct cli_option *check_option(const struct option_reader *reader, int code, const char *word)
{
	const struct cli_option *option = find_row(reader->table, code == '?' || code == ':' ? optopt : code);
	const bool is_abbreviated = option && word[1] == '-' && strcmp(word + 2, option->name) != 0;

	if (!option || (is_abbreviated && !reader->is_traditional))
		report_unknown(reader, word);
	else if (code == ':')
		cli_warn("%s takes a value; see '%s'", word, reader->help_command);
	else if (code == '?')
		cli_warn("%s takes no value; see '%s'", word, reader->help_command);
	else
		return option;
	return NULL;
}

const struct cli_option *options_read_next(struct option_reader *reader)
{
	g_autofree char *word = dup_next_option_word(reader);
	int code;

	while ((code = call_getopt(reader)) == ARGUMENT)
		g_ptr_array_add(reader->arguments, optarg);
	if (code == -1) {
		for (char **rest = reader->words + optind; *rest; rest++)
			g_ptr_array_add(reader->arguments, *rest);
		return NULL;
	}

	const struct cli_option *option = check_option(reader, code, word);
	reader->has_failed = !option;
	reader->value = optarg;
	if (option)
		store(option, optarg);
	return option;
}
