/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the commands share: options, messages, opening a port, naming a node, and reading and writing fabrics.
 */
#pragma once

#include "options.h"

#include <madfsm/umad.h>
#include <netdisc/format.h>
#include <netdisc/scan.h>
#include <netdisc/sim.h>
#include <netdisc/survey.h>

#include <glib.h>

enum cli_status {
	STATUS_CLEAN = 0,    /* complete, and nothing to report */
	STATUS_FINDINGS = 1, /* changes, findings or no path */
	STATUS_FAILED = 2,   /* could not run */
	STATUS_PARTIAL = 3,  /* nothing to report, but part of the fabric did not answer */
};

typedef struct netdisc_fabric Fabric;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fabric, netdisc_fabric_unref)
typedef struct netdisc_survey Survey;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, netdisc_survey_clear)

/* Option groups that a command may take. */
enum cli_group {
	CLI_LIVE = 1 << 0,          /* -C -P --timeout --window --m-key --sm-key --sim --fault */
	CLI_NAMES = 1 << 1,         /* --node-name-map */
	CLI_FABRIC_OUTPUT = 1 << 2, /* --format, of a fabric, and -o */
	CLI_VIA = 1 << 3,           /* --via, which cli_scan() and cli_open_for_scan() obey */
};

/* The rows of options that several commands take. Each stores its value in *@typed. */
/* clang-format off */
#define LOAD_OPTION(typed) \
	{ "load", "FILE", "Use a fabric file instead of a scan", .text = (typed), .is_input = true }
#define TEXT_OR_JSON_OPTION(typed) { "format", "FORMAT", "text (default) or json", .text = (typed) }
/* clang-format on */

/* One run of a command: its arguments, the shared options, and whatever it has opened. */
struct cli {
	const struct command *command;
	char **arguments; /* those that are no options */
	unsigned n_arguments;
	struct cli_state *state;
};

struct command {
	const char *name;
	const char *arguments;                         /* "OLD [NEW]" */
	const char *summary;                           /* one line */
	const char *help;                              /* ends with an example */
	unsigned min_arguments, max_arguments, groups; /* G_MAXUINT for no maximum */
	const struct cli_option *options;              /* its own, beside the shared ones; may be NULL */
	enum cli_status (*run)(struct cli *cli);
};

/* The arguments, and the values of the options that name a file to read. The caller unreferences the array.
 */
GPtrArray *cli_list_inputs(const struct cli *cli);

/* Functions that return bool or a pointer have told the user why when they return false or NULL. */

/* ---- Messages: one line on standard error, made safe for a terminal ---- */

void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Returns STATUS_FAILED. */
enum cli_status cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The ending of a noun that counts @number things: "" or "s". */
const char *cli_plural(size_t number);

/* Warns of the fabric's problems, and returns STATUS_PARTIAL if it is incomplete. @earlier may be NULL. */
enum cli_status cli_report_problems(const Fabric *fabric, const Fabric *earlier);

/* ---- Values. @what names the option for the message ---- */

bool cli_parse_number(const char *what, const char *text, uint64_t min, uint64_t max, uint64_t *ret);

/* Reads "500ms", "4s", "5m", "2h" or "7d" as milliseconds. A bare number counts units of @bare_ms. */
bool cli_parse_duration(const char *what, const char *text, uint64_t bare_ms, uint64_t max_ms,
			uint64_t *ret_ms);

/* Finds @text among the NULL-terminated @choices, or suggests one. A NULL @text chooses the first. */
bool cli_parse_choice(const char *what, const char *text, const char *const *choices, unsigned *ret);

/* Reads a --format of text or json. NULL is text. */
bool cli_parse_text_or_json(const char *text, bool *ret_json);

/* The nearest of the NULL-terminated @choices to a mistyped @text, or NULL, silently, if none is near. */
const char *cli_suggest(const char *text, const char *const *choices);

/* ---- Nodes ---- */

/* What can be told from the text of a NODE argument alone, without a fabric. */
struct node_spec {
	enum { SPEC_NAME, SPEC_GUID, SPEC_GID, SPEC_LID, SPEC_ROUTE } kind;
	uint64_t guid; /* of a node or port; also a GID's */
	struct madfsm_gid gid;
	uint16_t lid;
	struct madfsm_route route;
};

struct node_spec cli_parse_node(const char *text);

/* Finds the node that NODE names. If there are several it lists them, and if none it suggests a name. */
const struct netdisc_node *cli_find_node(const Fabric *fabric, const char *text);

/* Whether NODE names at least one node of @fabric. It prints nothing. */
bool cli_has_node(const Fabric *fabric, const char *text);

/* ---- Fabrics. The caller unreferences what these return ---- */

/* Reads a file, and applies the name map. */
Fabric *cli_load(struct cli *cli, const char *path);

/* Likewise, with the tables and counters that the file holds. The caller clears *@ret. */
bool cli_load_survey(struct cli *cli, const char *path, Survey *ret);

/* Loads the file at @path, or scans the bare fabric if that is NULL. The caller clears the zeroed *@ret. */
bool cli_scan_or_load(struct cli *cli, const char *path, Survey *ret);

/*
 * Says that the file at @path lacks what `discover --with` calls @extra, and how to save that. @more_advice
 * ends the message.
 */
void cli_report_unsaved(const char *path, const char *extra, const char *more_advice);

/* Loads a fabric that will be changed and saved, and warns if the file's tables or counters will be lost. */
Fabric *cli_load_to_change(struct cli *cli, const char *path);

/* The name map, or NULL if there is none. */
const struct netdisc_names *cli_get_names(const struct cli *cli);

/* Applies the name map. */
Fabric *cli_apply_names(struct cli *cli, const Fabric *fabric);

/*
 * Scans with progress on a terminal, and applies the name map. A signal ends the program.
 * @options may be NULL.
 */
Fabric *cli_scan(struct cli *cli, const struct netdisc_scan_options *options);

/* Whether two fabrics were scanned through different planes of one XDR port. */
bool cli_are_other_planes(const Fabric *a, const Fabric *b);

/* Whether --via sa was given, so that no SMP may be sent. */
bool cli_is_via_sa(const struct cli *cli);

/*
 * Refuses --sim and --via, for a command that is reading its fabric from the file at @path instead of
 * scanning.
 */
bool cli_check_no_scan(const struct cli *cli, const char *path);

/* If the node at the other end of the local cable was silent in @scan, says what to try. */
void cli_advise_on_scan(const struct cli *cli, const Fabric *scan);

/*
 * A netdisc_progress_fn that shows the same progress line, for a command that starts its own scans.
 * cli_clear_progress() wipes the line, and may be called from a signal handler.
 */
void cli_show_progress(const struct netdisc_progress *progress, void *data);
void cli_clear_progress(void);

/* Shows these words on the progress line, for other long work. It is cheap enough to call at every step. */
void cli_show_step(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* From now on, SIGINT and SIGTERM wipe the progress line and end the program. cli_drive() calls this. */
void cli_end_on_signal(void);

/* What --format, or else the ending of -o, asks for. */
enum netdisc_format cli_get_format(const struct cli *cli);

/* The path after -o, or "-". */
const char *cli_get_output(const struct cli *cli);

/* Checks, before long work, that a file could be written at @path. The file of -o is already checked. */
bool cli_check_writable(const char *path);

/* Whether --format asks for a scheduler's tree. If so, the second counts the adapters that it leaves out. */
bool cli_writes_for_scheduler(const struct cli *cli);
void cli_mention_hostless(const struct cli *cli, const Fabric *fabric);

/* Writes a fabric as --format and -o ask. */
bool cli_write(struct cli *cli, const Fabric *fabric);
bool cli_write_survey(struct cli *cli, const Survey *survey);

/* Says why the result could not be written, unless its reader has left, as `head` does. */
void cli_report_unwritten(const struct madfsm_error *error);

/* Calls cli_write(), warns of the fabric's problems, and returns the exit status. */
enum cli_status cli_finish(struct cli *cli, const Fabric *fabric);

/* ---- The port ---- */

/*
 * Returns the engine that the options of CLI_LIVE ask for, and opens it with these madfsm_umad_flags at first
 * use. It belongs to @cli. An engine opened with MADFSM_UMAD_NO_SMP is replaced when SMPs are asked for.
 */
struct madfsm_engine *cli_open(struct cli *cli, unsigned umad_flags);

/* Likewise, with the flags that suit --via: a port without QP0 will do for the SA's tables. */
struct madfsm_engine *cli_open_for_scan(struct cli *cli);

/*
 * Opens every port that the options allow, for a scan; with --sim, those of the first node's host. The array
 * is @cli's.
 */
GPtrArray *cli_open_all(struct cli *cli);

/*
 * Whether cli_open_all() has passed over an XDR port, whose planes cannot be scanned without an SMI device.
 */
bool cli_has_skipped_planes(const struct cli *cli);

/* Reads the state of @engine's port as madfsm_engine_get_port() does, and puts a failure into words. */
int cli_read_port(struct madfsm_engine *engine, struct madfsm_local_port *ret, struct madfsm_error *error);

/* Whether -P or --plane was given. */
bool cli_has_chosen_port(const struct cli *cli);

/* Opens a port that cli_inspect_ports() has listed. With --sim, that is always the first. */
struct madfsm_engine *cli_open_port(struct cli *cli, const struct madfsm_local_port *port,
				    unsigned umad_flags);

/*
 * Reports on the ports that the options allow, as madfsm_umad_inspect() does, and fails as it does. With
 * --sim they are those of the first node's host, and a failure has been told to the user and leaves @error
 * empty.
 */
int cli_inspect_ports(struct cli *cli, struct madfsm_umad_inspection **ret, struct madfsm_error *error);

/* On a port with several planes, says which one @engine is open on, and which have no link. */
void cli_mention_plane(const struct cli *cli, struct madfsm_engine *engine);

/*
 * Returns words such as "plane 2 of mlx5_0 has no link", or NULL if no plane is down. The caller frees them.
 */
char *cli_describe_down_planes(const struct madfsm_local_port *port);

/*
 * On a port with several planes, returns the caveat that counters may belong to any of them, and otherwise
 * NULL. The caller frees it. The second function prints it as a warning.
 */
char *cli_describe_plane_of_counters(struct madfsm_engine *engine);
void cli_mention_plane_of_counters(struct madfsm_engine *engine);

/* Tells the user why a port could not be opened or used, and what to try instead. Returns STATUS_FAILED. */
enum cli_status cli_report_failure(const struct cli *cli, int error, const char *cause);

/* Once a port is open, the simulator behind it, or NULL without --sim. */
struct netdisc_sim *cli_get_sim(struct cli *cli);

/* The word after --sim, or NULL. */
const char *cli_get_sim_source(const struct cli *cli);

/*
 * Drives all open engines in one poll loop until *@done. SIGINT and SIGTERM end the program. The engines are
 * freed after the command has returned, so leave no callback pending on its data.
 */
void cli_drive(struct cli *cli, const bool *done);

/* An operation that a command waits for. Zero it, and pass it as the data of the operation's callback. */
struct cli_wait {
	bool is_done;
	int error;
	struct madfsm_error cause; /* set if `error` is */
	void *result;              /* whatever the callback keeps, for the command to release */
};

/* The callback ends the wait with this. @cause is read only if @error is negative. */
void cli_end_wait(struct cli_wait *wait, int error, const struct madfsm_error *cause, void *result);

/*
 * Drives the engines until the wait has ended, wipes the progress line, and returns the operation's error.
 * @started is what the function that starts the operation returned. If that failed, the cause becomes
 * "cannot " and @action. Nothing is printed.
 */
int cli_await(struct cli *cli, struct cli_wait *wait, int started, const char *action);
