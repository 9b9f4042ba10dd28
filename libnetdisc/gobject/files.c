/* SPDX-License-Identifier: BSD-2-Clause */
/* Loading and saving. */
#include "private.h"

#include <netdisc/tables.h>

static NdgFabric *take_survey(const struct netdisc_survey *survey)
{
	return NDG_BOX(NdgFabric, survey->fabric, survey->tables, survey->counters);
}

static struct netdisc_survey lend_survey(const NdgFabric *self)
{
	return (struct netdisc_survey){ self->fabric, self->tables, self->counters };
}

NdgFabric *ndg_fabric_load(const char *path, GError **error)
{
	struct netdisc_survey survey = { 0 };
	struct madfsm_error cause = { "" };

	if (!ndg_succeeded(netdisc_survey_load(path, &survey, &cause), &cause, error))
		return NULL;
	return take_survey(&survey);
}

NdgFabric *ndg_fabric_parse(GBytes *bytes, GError **error)
{
	struct netdisc_survey survey = { 0 };
	struct madfsm_error cause = { "" };
	const int result = netdisc_survey_parse(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes),
						"<bytes>", &survey, &cause);

	return ndg_succeeded(result, &cause, error) ? take_survey(&survey) : NULL;
}

/* Returns an enum netdisc_format, or -1. */
static int find_format(const char *name, GError **error)
{
	g_autoptr(GString) known = g_string_new(NULL);
	const char *each;

	for (int format = 0; (each = netdisc_format_get_name(format)); format++) {
		if (!g_ascii_strcasecmp(name, each))
			return format;
		g_string_append_printf(known, "%s%s", format ? ", " : "", each);
	}
	ndg_fail(error, -EINVAL, "there is no format '%s'; there are %s", name, known->str);
	return -1;
}

gboolean ndg_fabric_save(NdgFabric *self, const char *path, const char *format, GError **error)
{
	const struct netdisc_survey survey = lend_survey(self);
	const int chosen = format ? find_format(format, error) : netdisc_format_from_path(path);
	struct madfsm_error cause = { "" };

	if (!format && chosen < 0)
		ndg_fail(error, -EINVAL,
			 "Graphviz draws the pictures: save a .dot file, and give that to dot");
	return chosen >= 0 &&
	       ndg_succeeded(netdisc_survey_save(&survey, chosen, path, &cause), &cause, error);
}

GBytes *ndg_fabric_to_bytes(NdgFabric *self, const char *format, GError **error)
{
	const struct netdisc_survey survey = lend_survey(self);
	const int chosen = find_format(format, error);
	struct madfsm_error cause = { "" };
	g_autofree char *bytes = NULL;
	size_t size = 0;

	if (chosen < 0)
		return NULL;

	FILE *stream = open_memstream(&bytes, &size);
	if (!stream)
		return ndg_fail(error, -ENOMEM, "out of memory");

	const int result = netdisc_survey_write(&survey, chosen, stream, &cause);
	fclose(stream);
	return ndg_succeeded(result, &cause, error) ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}

NdgFabric *ndg_fabric_with_names(NdgFabric *self, const char *path, GError **error)
{
	g_autoptr(netdisc_names) names = NULL;
	struct madfsm_error cause = { "" };

	if (!ndg_succeeded(netdisc_names_load(path, &names, &cause), &cause, error))
		return NULL;

	g_autoptr(netdisc_fabric) named = netdisc_names_apply(names, self->fabric);
	return ndg_fabric_derive(self, named, NULL, NULL);
}

NdgFabric *ndg_fabric_with_tables(NdgFabric *self, const char *path, GError **error)
{
	g_autoptr(netdisc_tables) tables = NULL;
	struct madfsm_error cause = { "" };

	if (!ndg_succeeded(netdisc_tables_load(path, self->fabric, NULL, &tables, &cause), &cause, error))
		return NULL;
	return ndg_fabric_derive(self, NULL, tables, NULL);
}
