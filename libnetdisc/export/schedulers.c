/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Writes a fabric's tree for Slurm and for Kubernetes. The names of hosts and branches hold only letters,
 * digits and "._-", so nothing needs escaping.
 */
#include "host-tree.h"
#include "lists.h"

#include <netdisc/host.h>

#include <errno.h>

int scheduler_check(const struct netdisc_fabric *fabric, struct madfsm_error *error)
{
	if (netdisc_fabric_count_hosts(fabric))
		return 0;
	return madfsm_error_set(
		error, -ENODATA,
		"there is no host for the scheduler: no adapter's description begins with a host "
		"name, as rdma-ndd would set it");
}

static char *fold(const GPtrArray *names)
{
	return host_list_fold((const char *const *)names->pdata, names->len);
}

static void write_branches(const struct netdisc_fabric *fabric, FILE *stream, const char *indent,
			   void (*write)(const char *name, bool has_hosts, const char *children,
					 FILE *stream))
{
	g_autoptr(HostTree) tree = host_tree_new(fabric);

	for (unsigned level = 0; level < tree->levels->len; level++) {
		const GPtrArray *branches = tree->levels->pdata[level];

		for (unsigned i = 0; i < branches->len; i++) {
			const struct branch *branch = branches->pdata[i];
			g_autofree char *switches = fold(branch->switches),
					*children = fold(branch->children);

			if (branch->switches->len > 1)
				fprintf(stream, "%s# %s stands for %s\n", indent, branch->name, switches);
			write(branch->name, level == 0, children, stream);
		}
	}
}

static void write_slurm_line(const char *name, bool has_hosts, const char *children, FILE *stream)
{
	fprintf(stream, "SwitchName=%s %s=%s\n", name, has_hosts ? "Nodes" : "Switches", children);
}

void slurm_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	fputs("# topology.conf for TopologyPlugin=topology/tree, written by netdisc\n", stream);
	write_branches(fabric, stream, "", write_slurm_line);
}

/* Without quotes, YAML would take a name such as "no" or "007" for something else than text. */
static void write_yaml_item(const char *name, bool has_hosts, const char *children, FILE *stream)
{
	fprintf(stream, "      - switch: \"%s\"\n        %s: \"%s\"\n", name,
		has_hosts ? "nodes" : "children", children);
}

void slurm_yaml_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	fputs("# topology.yaml for Slurm 25.05 and later, written by netdisc\n"
	      "---\n"
	      "- topology: infiniband\n"
	      "  cluster_default: true\n"
	      "  tree:\n"
	      "    switches:\n",
	      stream);
	write_branches(fabric, stream, "      ", write_yaml_item);
}

/*
 * This writes commands rather than manifests, because applying a manifest would create a Kubernetes node for
 * each host that is not in the cluster.
 */
void kubernetes_write(const struct netdisc_fabric *fabric, FILE *stream)
{
	g_autoptr(HostTree) tree = host_tree_new(fabric);
	const struct netdisc_host *host;

	for (size_t i = 0; (host = netdisc_fabric_get_host(fabric, i)); i++) {
		/* The kubelet registers its host's name in lower case. */
		g_autofree char *name = g_ascii_strdown(netdisc_host_get_name(host), -1);
		unsigned tier = 0;

		fprintf(stream, "kubectl label --overwrite node %s%s", *name == '-' ? "-- " : "", name);
		for (const struct branch *branch = tree->by_host[i]; branch; branch = branch->parent)
			fprintf(stream, " fabric.topograph.run/tier-%u=%s", tier++, branch->name);
		putc('\n', stream);
	}
}
