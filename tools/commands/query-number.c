/* SPDX-License-Identifier: BSD-2-Clause */
/* netdisc query, for an attribute that is given by its number: sends one Get, and prints the bytes. */
#include "query.h"

#include "json-writer.h"

#include <madfsm/codegen.h>

#include <errno.h>
#include <inttypes.h>

enum { BYTES_PER_ROW = 16 };

/* What the user may add to the attribute's number. */
enum setting { CLASS, MODIFIER, PORT, BLOCK, OUI, VERSION, N_SETTINGS };

static const char *const setting_names[] = { "class", "modifier", "port", "block", "oui", "version", NULL };
static const uint32_t setting_limits[] = {
	UINT8_MAX, UINT32_MAX, UINT8_MAX, UINT32_MAX, 0xffffff, UINT8_MAX
};

struct settings {
	bool is_given[N_SETTINGS];
	uint64_t value[N_SETTINGS];
};

/* ---- The command line ---- */

static bool parse_class(const char *text, uint64_t *ret)
{
	const struct madfsm_field *field = madfsm_layout_find_field(madfsm_mad_header_layout(), "MgmtClass");
	struct madfsm_mad_header header = { 0 };

	if (g_ascii_isdigit(*text))
		return cli_parse_number("class", text, 1, UINT8_MAX, ret);
	if (madfsm_field_parse(field, &header, 0, text, NULL) < 0) {
		cli_warn("there is no class '%s'; give its number, or a name such as smp, sa, perf or mlnx",
			 text);
		return false;
	}
	*ret = madfsm_mad_header_get_mgmt_class(&header);
	return true;
}

static bool read_setting(struct settings *settings, const char *term)
{
	g_auto(GStrv) parts = g_strsplit(term, "=", 2);
	g_autofree char *name = g_ascii_strdown(parts[0], -1);
	unsigned setting;

	if (!cli_parse_choice("an attribute by number", name, setting_names, &setting))
		return false;
	if (settings->is_given[setting]) {
		cli_warn("the %s is given twice", name);
		return false;
	}
	settings->is_given[setting] = true;
	return setting == CLASS ? parse_class(parts[1], &settings->value[setting])
				: cli_parse_number(name, parts[1], 0, setting_limits[setting],
						   &settings->value[setting]);
}

/* Fills in what to ask. A port is chosen by the modifier, except that counters have a field for it. */
static enum cli_status apply_settings(struct query *query, const struct settings *settings)
{
	const uint8_t given_class = (uint8_t)settings->value[CLASS];
	const uint8_t mgmt_class =
		!given_class || given_class == MADFSM_CLASS_SMP_DIRECTED ? MADFSM_CLASS_SMP : given_class;
	const bool has_oui =
		mgmt_class >= MADFSM_CLASS_VENDOR_OUI_FIRST && mgmt_class <= MADFSM_CLASS_VENDOR_OUI_LAST;
	const bool selects_port = mgmt_class == MADFSM_CLASS_PERF && settings->is_given[PORT];
	const bool is_port_modifier = settings->is_given[PORT] && !selects_port;

	if (has_oui != settings->is_given[OUI])
		return cli_fail(has_oui ? "class 0x%02x needs the vendor's OUI, such as oui=0x0002c9"
					: "class 0x%02x has no OUI; only the classes 0x30 to 0x4f do",
				mgmt_class);
	if (settings->is_given[MODIFIER] + settings->is_given[BLOCK] + is_port_modifier > 1)
		return cli_fail("modifier, port and block all set the attribute modifier; give one of them");
	if (mgmt_class == MADFSM_CLASS_SA && query->node)
		return cli_fail("the class sa takes no NODE, because the subnet manager answers");

	query->request = (struct madfsm_request){
		.mgmt_class = mgmt_class,
		.class_version = (uint8_t)settings->value[VERSION],
		.modifier = (uint32_t)(settings->value[MODIFIER] | settings->value[BLOCK] |
				       (is_port_modifier ? settings->value[PORT] : 0)),
		.oui = (uint32_t)settings->value[OUI],
	};
	query->has_place = selects_port;
	query->place = selects_port ? (uint32_t)settings->value[PORT] : 0;
	return STATUS_CLEAN;
}

/* ---- Asking ---- */

/* Silence does not show that a manager is down, because OpenSM drops a request for what it does not know. */
static bool sa_answers(struct madfsm_engine *engine)
{
	struct madfsm_error error;
	union attribute answer;

	return ask_attribute(engine, &sa_ping, &answer, &error) == 0;
}

static enum cli_status ask_sa(struct query *query)
{
	struct madfsm_local_port local;
	struct madfsm_engine *engine = open_gsi(query->cli, &local);
	struct madfsm_request request = query->request;
	g_autoptr(Reply) reply = NULL;
	struct madfsm_error error;
	union attribute answer;

	if (!engine)
		return STATUS_FAILED;
	request.attribute = madfsm_layout_get_attribute_id(query->found.layout);

	const int r =
		ask_and_wait(engine, &request, &reply, &error) ?: read_attribute(reply, &answer, &error);
	if (r == -ETIMEDOUT && request.attribute != sa_ping.attribute && sa_answers(engine))
		return cli_fail("the subnet manager is up, but ignores a Get of attribute 0x%04x",
				request.attribute);
	if (r < 0)
		return sa_fail(query->cli, r, &error);
	records_add(&query->found, &answer, 0);
	madfsm_reply_get_data(reply, &query->answer_size);
	return STATUS_CLEAN;
}

static enum cli_status ask(struct query *query)
{
	if (query->request.mgmt_class == MADFSM_CLASS_SA)
		return ask_sa(query);
	return query->request.mgmt_class == MADFSM_CLASS_SMP ? query_smp(query) : query_perf(query);
}

/* ---- Printing ---- */

static const struct madfsm_layout *find_known(const struct madfsm_layout *asked)
{
	const struct madfsm_layout *known;

	for (size_t i = 0; (known = madfsm_layout_at(i)); i++)
		if (known->attribute_id == asked->attribute_id && known->mgmt_class == asked->mgmt_class)
			break;
	return known;
}

static bool is_in_key(const struct madfsm_layout *known, size_t byte)
{
	for (size_t i = 0; known && i < known->field_count; i++) {
		const struct madfsm_field *field = &known->fields[i];

		if (field->is_secret && byte * 8 + 8 > field->at &&
		    byte * 8 < field->at + (size_t)field->bits * field->count)
			return true;
	}
	return false;
}

/* Two digits for each byte, or "xx" within a key that is not to be shown. */
static char *format_bytes(const struct query *query, size_t index)
{
	const struct records *found = &query->found;
	const struct madfsm_layout *known = found->show_keys ? NULL : find_known(found->layout);
	const uint8_t *wire = records_get(found, index);
	GString *digits = g_string_new(NULL);

	for (size_t byte = 0; byte < query->answer_size; byte++) {
		if (is_in_key(known, byte))
			g_string_append(digits, "xx");
		else
			g_string_append_printf(digits, "%02x", wire[byte]);
	}
	return g_string_free(digits, FALSE);
}

static void print_text(const struct query *query)
{
	for (unsigned i = 0; i < query->found.wires->len; i++) {
		g_autofree char *digits = format_bytes(query, i);

		if (i)
			putchar('\n');
		records_print_heading(&query->found, i);
		for (size_t byte = 0; byte < query->answer_size; byte++) {
			if (byte % BYTES_PER_ROW == 0)
				printf("\n  %3zu:", byte);
			printf("%s%.2s", byte % 4 ? " " : "  ", digits + 2 * byte);
		}
		putchar('\n');
	}
}

static void print_json(const struct query *query)
{
	struct json_writer *json = json_begin(stdout, JSON_INDENTED);

	json_open_array(json, "records");
	for (unsigned i = 0; i < query->found.wires->len; i++) {
		g_autofree char *digits = format_bytes(query, i);

		records_open_json(json, &query->found, i);
		json_put_string(json, "bytes", digits);
		json_close_object(json);
	}
	json_close_array(json);
	json_end(json);
}

enum cli_status query_number(struct query *query, char *const *terms, size_t n_terms, bool show_keys,
			     bool json)
{
	struct settings settings = { 0 };
	uint64_t number;

	if (!cli_parse_number("the attribute", query->cli->arguments[0], 1, UINT16_MAX, &number))
		return STATUS_FAILED;
	for (size_t i = 0; i < n_terms; i++)
		if (!read_setting(&settings, terms[i]))
			return STATUS_FAILED;
	if (apply_settings(query, &settings) != STATUS_CLEAN)
		return STATUS_FAILED;

	/*
	 * The rest of the command needs a layout, so one is made up. Its only field, if any, is the
	 * PortSelect of counters.
	 */
	g_autofree char *name = g_strdup_printf("attribute 0x%04" PRIx64 " of class 0x%02x", number,
						query->request.mgmt_class);
	const struct madfsm_layout layout = {
		.name = name,
		.symbol = name,
		.fields = madfsm_layout_find_field(madfsm_port_counters_layout(), "PortSelect"),
		.field_count = query->has_place,
		.size = query->has_place ? MADFSM_PERF_MAD_DATA_SIZE : MADFSM_MAD_SIZE,
		.attribute_id = (uint16_t)number,
		.mgmt_class = query->request.mgmt_class,
	};

	query->filter = filter_make(&layout);
	query->found = records_make(&layout);
	query->found.place = query->has_place ? "port" : NULL;
	query->found.show_keys = show_keys;

	enum cli_status status = ask(query);
	if (query->answer_size > layout.size) {
		cli_warn("the answer has %zu bytes, and only the first %zu are printed", query->answer_size,
			 layout.size);
		query->answer_size = layout.size;
		status = STATUS_PARTIAL;
	}
	if (status == STATUS_CLEAN && !query->found.wires->len) {
		cli_warn("%s has no port %" PRIu32 " with a LID", query->node, query->place);
		status = STATUS_FINDINGS;
	}
	if (status != STATUS_FAILED)
		(json ? print_json : print_text)(query);
	filter_clear(&query->filter);
	records_clear(&query->found);
	return status;
}
