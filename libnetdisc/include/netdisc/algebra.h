/* SPDX-License-Identifier: BSD-2-Clause */
/* Operations on fabrics. Each returns a new fabric, which the caller unreferences. */
#pragma once

#include <netdisc/fabric.h>

MADFSM_BEGIN_DECLS

/* Whether both know the same things. Origin, time, uptimes, problems and mapped names do not count. */
bool netdisc_fabric_equal(const struct netdisc_fabric *a, const struct netdisc_fabric *b);

/* Keeps the nodes with these GUIDs. Cut links become unknown. Fails with -ENOENT for a GUID that it lacks. */
int netdisc_fabric_subgraph(const struct netdisc_fabric *fabric, const uint64_t *guids, size_t n_guids,
			    struct netdisc_fabric **ret);

/* The subgraph of the nodes within @hops links of the one with @guid. Fails with -ENOENT if there is none. */
int netdisc_fabric_cut(const struct netdisc_fabric *fabric, uint64_t guid, unsigned hops,
		       struct netdisc_fabric **ret);

/*
 * Like netdisc_fabric_cut(), around several nodes, such as the adapters of a host. The caller unreferences
 * *@ret. Fails with -ENOENT if the fabric lacks any of the nodes.
 */
int netdisc_fabric_cut_around(const struct netdisc_fabric *fabric, const uint64_t *guids, size_t n_guids,
			      unsigned hops, struct netdisc_fabric **ret);

/*
 * The union, with @newer winning wherever it knows. This is not associative across recabling, so fold the
 * oldest first. Fails with -E2BIG beyond the limits of a fabric.
 */
int netdisc_fabric_merge(const struct netdisc_fabric *older, const struct netdisc_fabric *newer,
			 struct netdisc_fabric **ret);

/*
 * Merges @part into @base, and then drops the nodes outside @part that @base's origin reached before and no
 * longer reaches.
 */
int netdisc_fabric_splice(const struct netdisc_fabric *base, const struct netdisc_fabric *part,
			  struct netdisc_fabric **ret);

/*
 * Whether two fabrics are views of one subnet: they were seen from the same port, or have a switch or a
 * linked port in common. An adapter in common is not enough, because it may have a port on each of two
 * subnets.
 */
bool netdisc_fabric_same_subnet(const struct netdisc_fabric *a, const struct netdisc_fabric *b);

/*
 * Sorts @views by the subnet that they show, and merges each subnet's views. Two views also belong together
 * if a third one overlaps both.
 *
 * Stores a fabric for each subnet in @ret, which must have room for @n_views, and returns how many. The
 * caller unreferences each. The subnets are in the order of their first views, and each has the origin of its
 * first view. Fails as netdisc_fabric_merge() does.
 */
int netdisc_fabric_merge_by_subnet(const struct netdisc_fabric *const *views, size_t n_views,
				   struct netdisc_fabric **ret);

MADFSM_END_DECLS
