/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs the steps of a comparison, and holds its result. */
#include "../../graph/json-words.h"
#include "comparison.h"

struct netdisc_verification {
	struct netdisc_fabric *fabric;
	GPtrArray *findings;
	GStringChunk *texts;
	size_t n_planned, n_correct, n_taken_as_inside;
};

const char *comparison_print(struct comparison *comparison, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return g_string_chunk_insert_const(comparison->texts, text);
}

static void match_free(void *data)
{
	struct match *match = data;

	g_clear_pointer(&match->cables, g_ptr_array_unref);
	g_free(match->nodes);
	g_free(match);
}

static struct comparison comparison_make(const struct netdisc_plan *plan, const struct netdisc_fabric *fabric)
{
	size_t *first_socket = g_new(size_t, fabric->nodes->len), n_sockets = 0;

	FOR_EACH_NODE(node, fabric) {
		first_socket[node->index] = n_sockets;
		n_sockets += node->n_ports + 1U;
	}
	return (struct comparison){
		.plan = plan,
		.fabric = fabric,
		.names = name_index_new(fabric),
		.matches = g_ptr_array_new_with_free_func(match_free),
		.match_of = g_new(struct match *, plan->nodes->len),
		.is_identified = g_new0(bool, fabric->nodes->len),
		.adopted_names = g_new0(const char *, fabric->nodes->len),
		.cables = g_new0(struct cable, plan->rows->len + 1),
		.n_cables = plan->rows->len,
		.sockets = g_new0(struct socket, n_sockets),
		.first_socket = first_socket,
		.texts = g_string_chunk_new(4096),
	};
}

/* Frees all but the texts. */
static void comparison_clear(struct comparison *comparison)
{
	name_index_free(comparison->names);
	g_ptr_array_unref(comparison->matches);
	g_free(comparison->match_of);
	g_free(comparison->is_identified);
	g_free(comparison->adopted_names);
	g_free(comparison->cables);
	g_free(comparison->sockets);
	g_free(comparison->first_socket);
}

struct netdisc_verification *netdisc_verification_new(const struct netdisc_plan *plan,
						      const struct netdisc_fabric *fabric)
{
	struct netdisc_verification *verification = g_new0(struct netdisc_verification, 1);
	struct comparison comparison = comparison_make(plan, fabric);

	match_nodes(&comparison);
	resolve_ports(&comparison);
	match_by_neighbours(&comparison);
	find_conflicts(&comparison);
	judge_cables(&comparison);

	verification->fabric = netdisc_fabric_ref(fabric);
	verification->texts = comparison.texts;
	verification->findings = g_ptr_array_new_with_free_func(g_free);
	verification->n_correct = report_cables(&comparison, verification->findings);
	verification->n_taken_as_inside = comparison.n_taken_as_inside;
	FOR_EACH_CABLE(cable, &comparison)
		verification->n_planned += cable->state != CABLE_REPEATED;
	comparison_clear(&comparison);
	return verification;
}

void netdisc_verification_free(struct netdisc_verification *verification)
{
	if (!verification)
		return;
	g_ptr_array_unref(verification->findings);
	g_string_chunk_free(verification->texts);
	netdisc_fabric_unref(verification->fabric);
	g_free(verification);
}

const struct netdisc_fabric *verification_get_fabric(const struct netdisc_verification *verification)
{
	return verification->fabric;
}

size_t netdisc_verification_count_planned(const struct netdisc_verification *verification)
{
	return verification->n_planned;
}

size_t netdisc_verification_count_correct(const struct netdisc_verification *verification)
{
	return verification->n_correct;
}

size_t netdisc_verification_count_internal(const struct netdisc_verification *verification)
{
	return verification->n_taken_as_inside;
}

size_t netdisc_verification_count_findings(const struct netdisc_verification *verification)
{
	return verification->findings->len;
}

const struct netdisc_cable_finding *
netdisc_verification_get_finding(const struct netdisc_verification *verification, size_t index)
{
	return index < verification->findings->len ? verification->findings->pdata[index] : NULL;
}

/* An end that is not in the fabric has no GUID, and the plan's "label" in place of a "port". */
static void put_end(struct json_writer *json, const char *key, const struct netdisc_cable_end *end)
{
	if (end->port) {
		json_put_port(json, key, end->port);
	} else if (end->name) {
		json_open_object(json, key);
		json_put_string(json, "name", end->name);
		json_put_string(json, "label", end->label);
		json_close_object(json);
	}
}

char *netdisc_cable_finding_to_json(const struct netdisc_cable_finding *finding)
{
	struct json_writer *json = json_begin_entry(netdisc_finding_kind_get_name(finding->kind));

	put_end(json, "at", &finding->at);
	put_end(json, "other", &finding->other);
	put_end(json, "planned", &finding->planned);
	if (finding->swapped_with)
		put_end(json, "swapped_with", &finding->swapped_with->at);
	if (finding->file) {
		json_put_string(json, "file", finding->file);
		json_put_number(json, "line", finding->line);
	}
	if (finding->is_bad_row)
		json_put_bool(json, "bad_row", true);
	return json_end_entry(json, finding->text);
}
