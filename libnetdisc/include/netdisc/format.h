/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading and writing fabrics, and node name maps. The path "-" is standard input or output. */
#pragma once

#include <netdisc/fabric.h>

#include <stdio.h>

MADFSM_BEGIN_DECLS

enum netdisc_format {
	NETDISC_FORMAT_TEXT,  /* ibnetdiscover's */
	NETDISC_FORMAT_PORTS, /* ibnetdiscover --ports */
	NETDISC_FORMAT_JSON,
	NETDISC_FORMAT_SNAPSHOT, /* lossless */
	NETDISC_FORMAT_CACHE,    /* ibnetdiscover --cache */
	NETDISC_FORMAT_DOT,      /* Graphviz; written only */
	NETDISC_FORMAT_CSV,      /* the cable list, which reads back as a plan: see <netdisc/plan.h> */

	/* The tree of hosts for a scheduler; written only. They fail with -ENODATA if there is no host. */
	NETDISC_FORMAT_SLURM,      /* topology.conf */
	NETDISC_FORMAT_SLURM_YAML, /* topology.yaml */
	NETDISC_FORMAT_KUBERNETES, /* commands that label the nodes */

	/* A Graphviz picture of the problems and their surroundings alone; written only. */
	NETDISC_FORMAT_DOT_PROBLEMS,
};

/* "text", or NULL for a number that is no format. Formats are numbered from 0 without gaps. */
const char *netdisc_format_get_name(enum netdisc_format format);

/*
 * Returns the enum netdisc_format that the ending of @path names, in upper or lower case, or else
 * NETDISC_FORMAT_TEXT. Fails with -ENOTSUP for a picture's ending, such as .png, which cannot be written.
 */
int netdisc_format_from_path(const char *path);

/*
 * These recognise the format by content, and the caller unreferences *@ret. They fail with -EBADMSG for a
 * bad, contradictory or truncated input, -EPROTONOSUPPORT for a newer version, -E2BIG beyond the limits, or
 * the error of the read. @name is what messages call the input.
 */
int netdisc_fabric_load(const char *path, struct netdisc_fabric **ret, struct madfsm_error *error);
int netdisc_fabric_parse(const void *bytes, size_t size, const char *name, struct netdisc_fabric **ret,
			 struct madfsm_error *error);

/* Replaces a file atomically and durably: on failure it is as it was. Fails as writing does, below. */
int netdisc_fabric_save(const struct netdisc_fabric *fabric, enum netdisc_format format, const char *path,
			struct madfsm_error *error);

/*
 * Does the same for whatever @fill writes to the stream that it is given; @fill need not check its writes. A
 * symbolic link and a file's mode are kept. A device, a FIFO or "-" is written in place.
 */
int netdisc_file_replace(const char *path, void (*fill)(FILE *stream, void *data), void *data,
			 struct madfsm_error *error);

/*
 * Tells whether netdisc_file_replace() could begin to write @path, so that a program can fail before long
 * work. It fails as that function would, and changes nothing.
 */
int netdisc_file_check_replace(const char *path, struct madfsm_error *error);

/* Writes to a stream and flushes it. Fails as the write does, or if the format cannot hold the fabric. */
int netdisc_fabric_write(const struct netdisc_fabric *fabric, enum netdisc_format format, FILE *stream,
			 struct madfsm_error *error);

/*
 * The ports format, iblinkinfo and a .net_dump know a node only by its port's GUID. Returns @fabric with each
 * such node under the GUID and port count that @reference has for it, so that the two can be compared. Where
 * two nodes claim a GUID that @reference has, the one in @fabric is left out unless it is where @reference
 * has that GUID. The caller unreferences the result.
 */
struct netdisc_fabric *netdisc_fabric_identify(const struct netdisc_fabric *fabric,
					       const struct netdisc_fabric *reference);

/* Lines of `0xGUID "name"`, as the infiniband-diags tools read them. */
struct netdisc_names;

/*
 * Reads a node name map. The caller frees *@ret. It fails as netdisc_fabric_load() does, but a bad line is
 * skipped with a note, unless no line is good.
 */
int netdisc_names_load(const char *path, struct netdisc_names **ret, struct madfsm_error *error);
void netdisc_names_free(struct netdisc_names *names);

/*
 * Returns the note on a line that was skipped, with its place and cause. Only the first 100 such lines have a
 * note. The text is safe to print, and belongs to @names. An index past the end gives NULL.
 */
const char *netdisc_names_get_note(const struct netdisc_names *names, size_t index);

/* Returns a fabric whose nodes have these names: see netdisc_node_get_name(). The caller unreferences it. */
struct netdisc_fabric *netdisc_names_apply(const struct netdisc_names *names,
					   const struct netdisc_fabric *fabric);

MADFSM_END_DECLS
