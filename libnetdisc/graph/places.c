/* SPDX-License-Identifier: BSD-2-Clause */
/* Folds a list of ports into few words, as in "spine[00-17] port 4". */
#include "words.h"

#include <netdisc/host.h>

enum {
	MAX_PHRASES = 4,  /* a brief list has this many, and counts the ports that remain */
	MAX_FOLDED = 100, /* the characters of one phrase's names in a brief list */
};

/* Nodes whose names make a host list, and which have the same ports in the list. */
struct phrase {
	GPtrArray *nodes;
	char *ports; /* " port 4 (panel 1/2/2)" or " ports 4-6,9" */
	unsigned n_ports;
};

static void phrase_clear(void *data)
{
	struct phrase *phrase = data;

	g_ptr_array_unref(phrase->nodes);
	g_free(phrase->ports);
}

static int compare_ports(const void *a, const void *b)
{
	const struct netdisc_port *first = *(const struct netdisc_port *const *)a;
	const struct netdisc_port *second = *(const struct netdisc_port *const *)b;

	return nodes_compare_names(first->node, second->node) ?: COMPARE(first->number, second->number);
}

/* @ports are of one node, in order. */
static char *describe_numbers(const struct netdisc_port *const *ports, unsigned n_ports)
{
	GString *text = g_string_new(NULL), *labels = g_string_new(NULL);
	char label[NETDISC_LABEL_TEXT_SIZE];

	g_string_append(text, n_ports > 1 ? " ports " : " port ");
	for (unsigned low = 0, high; low < n_ports; low = high + 1) {
		for (high = low; high + 1 < n_ports && ports[high + 1]->number == ports[high]->number + 1;)
			high++;
		g_string_append_printf(text, "%s%u", low ? "," : "", ports[low]->number);
		if (high > low)
			g_string_append_printf(text, "-%u", ports[high]->number);
		if (netdisc_port_format_label(ports[low], label))
			g_string_append_printf(labels, "%s%s", labels->len ? "," : "", label);
		if (high > low && netdisc_port_format_label(ports[high], label))
			g_string_append_printf(labels, "-%s", label);
	}
	if (labels->len)
		g_string_append_printf(text, " (panel %s)", labels->str);
	g_string_free(labels, TRUE);
	return g_string_free(text, FALSE);
}

static bool can_fold(const struct netdisc_node *node)
{
	return !netdisc_node_shares_name(node) && !strpbrk(netdisc_node_get_short_name(node), " ,[]");
}

static char *fold_names(const GPtrArray *nodes)
{
	g_autofree const char **names = g_new(const char *, nodes->len);

	if (nodes->len == 1)
		return netdisc_node_describe(nodes->pdata[0]);
	for (unsigned i = 0; i < nodes->len; i++)
		names[i] = netdisc_node_get_short_name(nodes->pdata[i]);
	return host_list_fold(names, nodes->len);
}

static bool belongs_to(const struct phrase *phrase, const struct netdisc_node *node, const char *numbers)
{
	return !strcmp(phrase->ports, numbers) && can_fold(node) && can_fold(phrase->nodes->pdata[0]);
}

static void drop_last_if_long(struct phrase *phrase)
{
	g_autofree char *names = fold_names(phrase->nodes);

	if (strlen(names) > MAX_FOLDED)
		g_ptr_array_set_size(phrase->nodes, (int)phrase->nodes->len - 1);
}

/* A brief list leaves out a node for which it has no room. */
static void add_node(GArray *phrases, const struct netdisc_port *const *ports, unsigned n_ports,
		     bool is_brief)
{
	g_autofree char *numbers = describe_numbers(ports, n_ports);

	for (unsigned i = 0; i < phrases->len; i++) {
		struct phrase *phrase = &g_array_index(phrases, struct phrase, i);

		if (!belongs_to(phrase, ports[0]->node, numbers))
			continue;
		g_ptr_array_add(phrase->nodes, ports[0]->node);
		if (is_brief)
			drop_last_if_long(phrase);
		return;
	}
	if (is_brief && phrases->len == MAX_PHRASES)
		return;

	const struct phrase phrase = { g_ptr_array_new(), g_steal_pointer(&numbers), n_ports };
	g_ptr_array_add(phrase.nodes, ports[0]->node);
	g_array_append_val(phrases, phrase);
}

static void append_phrases(GString *text, const char *before, const struct netdisc_port *const *ports,
			   size_t n_ports, bool is_brief)
{
	g_autofree const struct netdisc_port **sorted = g_memdup2(ports, n_ports * sizeof(void *));
	g_autoptr(GArray) phrases = g_array_new(FALSE, FALSE, sizeof(struct phrase));
	size_t n_left = n_ports;

	g_array_set_clear_func(phrases, phrase_clear);
	qsort(sorted, n_ports, sizeof(void *), compare_ports);
	for (unsigned first = 0, end; first < n_ports; first = end) {
		for (end = first + 1; end < n_ports && sorted[end]->node == sorted[first]->node;)
			end++;
		add_node(phrases, sorted + first, end - first, is_brief);
	}
	for (unsigned i = 0; i < phrases->len; i++) {
		const struct phrase *phrase = &g_array_index(phrases, struct phrase, i);
		g_autofree char *names = fold_names(phrase->nodes);

		g_string_append_printf(text, "%s%s%s", i ? ", " : before, names, phrase->ports);
		n_left -= (size_t)phrase->n_ports * phrase->nodes->len;
	}
	if (n_left)
		g_string_append_printf(text, " and %zu more", n_left);
}

void places_append(GString *text, const char *before, const struct netdisc_port *const *ports, size_t n_ports)
{
	append_phrases(text, before, ports, n_ports, true);
}

void places_append_all(GString *text, const char *before, const struct netdisc_port *const *ports,
		       size_t n_ports)
{
	append_phrases(text, before, ports, n_ports, false);
}
