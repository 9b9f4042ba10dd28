/* SPDX-License-Identifier: BSD-2-Clause */
/* Tables of options, and reading a command line by such a table. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* One option. A table of them ends with a row of zeros. */
struct cli_option {
	const char *name;  /* without the dashes */
	const char *value; /* what the help calls its value, such as "FILE"; NULL if it takes none */
	const char *help;  /* NULL leaves the option out of the help and of suggestions */
	char letter;       /* its short form, or 0 */

	/* Where the option is stored. A row has at most one of these. Texts point into the command line. */
	bool *flag;
	const char **text; /* the last value given */
	GPtrArray **list;  /* every value given; stays NULL if there is none */
	char **secret;     /* a copy of the last value, which is wiped from the list of processes */

	bool is_input; /* its value is a file to read, so "-" stands for standard input */
};

/* One pass over a command line. A program makes only one, because getopt's state is global. */
struct option_reader {
	const struct cli_option *table;
	char **words;             /* ends with NULL; the first is the name of the program or command */
	const char *help_command; /* what the user can type to see the options */

	/*
	 * Follows getopt's customs, as ibnetdiscover does: long options may be abbreviated, and
	 * POSIXLY_CORRECT is obeyed. netdisc refuses abbreviations, because each new option would break some
	 * of them.
	 */
	bool is_traditional;

	/* The results. */
	GPtrArray *arguments; /* the caller's array, which receives the words that are not options */
	char *value;          /* of the option that was returned last */
	bool has_failed;
};

/*
 * Reads the next option, stores it where its row says, and returns that row. Returns NULL at the end of the
 * command line, or after telling the user of a mistake and setting has_failed.
 */
const struct cli_option *options_read_next(struct option_reader *reader);

/* Prints a line of help for each option. */
void options_print(const struct cli_option *table, FILE *stream);
