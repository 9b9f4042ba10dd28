/* SPDX-License-Identifier: BSD-2-Clause */
/* Text as it is found in the wild. */
#include "support.h"

#include <netdisc/text.h>

#define SWITCH "Switch 200 \"S-0000000000000a00\" # \"leaf\" enhanced port 0 lid 7 lmc 0\n"
#define HOST "Ca 1 \"H-0000000000000c00\" # \"host\"\n"
#define DOWNLINK "[129] \"H-0000000000000c00\"[1](c01) # \"host\" lid 31 2xNDR\n"
#define UPLINK "[1](c01) \"S-0000000000000a00\"[129] # lid 31 lmc 2 \"leaf\" lid 7 2xNDR\n"
#define PLAIN SWITCH DOWNLINK "\n" HOST UPLINK

static void assert_is_plain(const GString *bytes)
{
	g_autoptr(Fabric) plain = parse_text(PLAIN), fabric = parse_bytes(bytes);

	assert_facts_kept(plain, fabric, NULL);
	assert_facts_kept(fabric, plain, NULL);
}

static void test_plain(void)
{
	g_autoptr(Fabric) fabric = parse_text(PLAIN);
	const struct netdisc_port *port = find_port(fabric, 0xc00, 1);
	char rate[NETDISC_RATE_TEXT_SIZE];
	uint64_t guid;

	g_assert_true(netdisc_port_get_peer(port) == find_port(fabric, 0xa00, 129));
	g_assert_cmpint(netdisc_port_get_guid(port, &guid), ==, 0);
	g_assert_cmphex(guid, ==, 0xc01);
	g_assert_cmpint(netdisc_port_get_lid(port), ==, 31);
	g_assert_cmpint(netdisc_port_get_lmc(port), ==, 2);
	g_assert_cmpint(netdisc_port_get_state(port), ==, -ENODATA);
	g_assert_cmpstr(netdisc_port_format_rate(port, rate), ==, "2xNDR");
	g_assert_cmpint(netdisc_node_get_vendor_id(netdisc_port_get_node(port)), ==, -ENODATA);
	g_assert_cmpint(netdisc_port_get_link(find_port(fabric, 0xa00, 200)), ==, NETDISC_LINK_DOWN);
	g_assert_cmpstr(netdisc_port_format_rate(find_port(fabric, 0xa00, 200), rate), ==, "");
}

static void test_record(void)
{
	g_autoptr(Fabric) fabric = parse_text(PLAIN);
	g_autofree char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	for (size_t i = 0; i < netdisc_fabric_count_nodes(fabric); i++)
		netdisc_text_write_record(netdisc_fabric_get_node(fabric, i), 0, stream);
	fclose(stream);

	g_autoptr(Fabric) read_back = parse_text(text);
	assert_facts_kept(fabric, read_back, NULL);
}

static void test_spellings(void)
{
	static const char *const edits[][2] = {
		{ " \"S-", "\t\t\"S-" },
		{ " lid ", "\xc2\xa0lid\xc2\xa0" },
		{ "\n\n", "\n" },
		{ "\n", " \n \n    " },
		{ "\n", "\r\n" },
		{ "\n", "\r" },
		{ "\n", "\x1b[m\x1b[K\n\x1b[01;32m" },
		{ UPLINK, "[1](c01) \"S-0000000000000a00\"[129] # lid 31 lmc 2 \"leaf\" lid 7 2xNDR" },
		{ "Switch", "\xef\xbb\xbfSwitch" },
		{ "Switch",
		  "[root@login ~]# ibnetdiscover\nibwarn: [77] mad_rpc: failed\n[1]+ Done\nSwitch" },
		{ "Switch",
		  "DR path slid 0; dlid 0; 0,1 -> new Switch {0000000000000a00} portnum 0\nSwitch" },
		{ "Switch", "Chassis 1 (guid 0xa00)\nHostname: rack\n\n# Spine Nodes\nSwitch" },
		{ "Ca 1", "Non-Chassis Nodes\n\ncaguid=0xC00\t# Chassis 1\nCa 1" },
		{ "Switch", "Switch topology of rack 4\nSwitch" },
		{ "[129]", "[129][ext 5]" },
		{ "[129]", "[129](1/2/1)" },
		{ "[129]", "[129](129)" },
		{ "[1](c01)", "[1](1)(c01)" },
		{ "[1](c01)", "[1](A1B2C3D0/0/0/1)(c01)" },
		{ "NDR\n", "NDR s=4 w=16 v=4\n" },
		{ "NDR\n", "NDR (scp)\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
		g_autoptr(GString) text = g_string_new(PLAIN);

		g_assert_cmpuint(g_string_replace(text, edits[i][0], edits[i][1], 0), >, 0);
		assert_is_plain(text);
	}
}

static void test_encodings(void)
{
	static const char *const encodings[] = { "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE" };
	g_autoptr(Fabric) plain = parse_text(PLAIN);
	g_autoptr(GString) json = write_fabric(plain, NETDISC_FORMAT_JSON);
	const char *texts[] = { PLAIN, json->str };

	for (size_t i = 0; i < G_N_ELEMENTS(encodings) * G_N_ELEMENTS(texts); i++) {
		g_autofree char *marked = g_strconcat("\xef\xbb\xbf", texts[i % 2], NULL);
		size_t size;
		g_autofree char *converted =
			g_convert(marked, -1, encodings[i / 2], "UTF-8", NULL, &size, NULL);
		g_autoptr(GString) bytes = g_string_new_len(converted, (gssize)size);

		assert_is_plain(bytes);
		assert_refused(bytes->str, size - 1, -EBADMSG, "*cut short*UTF-*");

		size_t mark_size = strstr(encodings[i / 2], "16") ? 2 : 4;
		assert_refused(bytes->str + mark_size, size - mark_size, -EBADMSG,
			       "in: *need a byte-order mark*");
	}
}

static void test_ends_keep_their_own_rates(void)
{
	static const char *const rates[] = { "4xFDR10", "1xXDR", "12xQDR", "8x???", "??EDR" };
	char rate[NETDISC_RATE_TEXT_SIZE];

	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		g_autoptr(GString) text = g_string_new(PLAIN);

		g_string_replace(text, "2xNDR", rates[i], 1);

		g_autoptr(Fabric) fabric = parse_bytes(text);
		g_assert_cmpstr(netdisc_port_format_rate(find_port(fabric, 0xa00, 129), rate), ==, rates[i]);
		g_assert_cmpstr(netdisc_port_format_rate(find_port(fabric, 0xc00, 1), rate), ==, "2xNDR");
	}
}

static void test_ibsim_ids(void)
{
	g_autoptr(Fabric) fabric =
		parse_text("Switch 8 \"Core 1\"\n[1] \"a\"[2]\n[2] \"b\" w=4\n\n"
			   "Hca 2 \"a\"\n[2] \"Core 1\"[1]\n\nHca 1 \"b\"\n[1] \"Core 1\"[2]\n");

	g_assert_true(netdisc_port_get_peer(find_port(fabric, 0x200000, 1)) ==
		      find_port(fabric, 0x100000, 2));
	g_assert_true(netdisc_port_get_peer(find_port(fabric, 0x200000, 2)) ==
		      find_port(fabric, 0x100003, 1));
	g_assert_cmpstr(netdisc_node_get_description(netdisc_fabric_find_node(fabric, 0x200000)), ==,
			"Core 1");
	g_assert_cmpint(netdisc_port_get_lid(find_port(fabric, 0x100000, 2)), ==, -ENODATA);
}

static void test_faults(void)
{
	static const char *const edits[][3] = {
		{ HOST UPLINK, "", "in:2: node 0x0000000000000c00 has no record*" },
		{ UPLINK, "", "in:2: leaf port 129 leads to host port 1, which does not list*" },
		{ UPLINK, UPLINK UPLINK, "in:6: host port 1 is listed twice" },
		{ UPLINK, UPLINK HOST, "in:6: a second node has the GUID 0x0000000000000c00*" },
		{ UPLINK, UPLINK "\nvendid=0x2c9\n", "in:7: the file was cut short*" },
		{ SWITCH, "", "in:1: a port comes before any node*" },
		{ "\"[129]", "\"[5]",
		  "in:5: host port 1 leads to leaf port 5, but*already linked to leaf port 129; both ends*" },
		{ "200", "128", "in:2: leaf has no port 129*" },
		{ "200", "256", "in:1: *number of ports*" },
		{ "[129] ", "[0] ", "in:2: *from 1 to 255, not '0'" },
		{ "[129] ", "[-1] ", "in:2: *from 1 to 255, not '-1'" },
		{ "lid 31 lmc", "lid 65536 lmc", "in:5: the LID must be*'65536'" },
		{ "lmc 2", "lmc 8", "in:5: the LMC must be*" },
		{ "2xNDR", "3xNDR", "in:2: '3xNDR' is no rate*" },
		{ "2xNDR", "2xFAST\x1b", "in:2: '2xFAST?' is no rate*" },
		{ "(c01) #", "(c02) #", "in:5: host port 1 has the GUID*" },
		{ "Ca 1", "Rt 1", "in:4: a Router cannot have the id*" },
		{ "Ca 1", "caguid=0xd00\nCa 1", "in:5: *contradicts the GUID*" },
		{ "Ca 1", "devid=0x10000\nCa 1", "in:4: *up to 0xffff*" },
		{ "\"H-0000000000000c00\"[", "\"S-0000000000000c00\"[", "in:2: *is a Ca in its own record" },
		{ "Switch", "include \"more\"\nSwitch", "in:1: *`include`*" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
		g_autoptr(GString) text = g_string_new(PLAIN);

		g_assert_cmpuint(g_string_replace(text, edits[i][0], edits[i][1], 1), ==, 1);
		assert_refused(text->str, text->len, -EBADMSG, edits[i][2]);
	}
}

static void test_foreign_cuts(void)
{
	static const char text[] = "# Initiated from node 0000000000000c00 port 0000000000000c01\n" PLAIN;

	for (size_t size = 0; size < strlen(text) - 1; size++)
		assert_refused(text, size, -EBADMSG, "in:*");
}

#define PORTS_HOST "CA 31 2 0x0000000000000c02 4x HDR - SW 7 2 0x0000000000000a00 ( 'host' - 'leaf' )\n"
#define PORTS_SWITCH                                                                                         \
	"SW 7 2 0x0000000000000a00 4x HDR - CA 31 2 0x0000000000000c02 ( 'leaf' - 'host' )\n"                \
	"SW 7 1 0x0000000000000a00 4x ???      'leaf'\n"

static void test_ports(void)
{
	g_autoptr(Fabric) fabric =
		parse_text("DR path slid 0; dlid 0; 0 -> new Switch\n" PORTS_HOST PORTS_SWITCH);

	g_assert_true(netdisc_port_get_peer(find_port(fabric, 0xa00, 2)) == find_port(fabric, 0xc02, 2));
	g_assert_cmpint(netdisc_port_get_link(find_port(fabric, 0xa00, 1)), ==, NETDISC_LINK_DOWN);
	g_assert_cmpint(netdisc_port_get_link(find_port(fabric, 0xc02, 1)), ==, NETDISC_LINK_UNKNOWN);
	g_assert_cmpstr(netdisc_node_get_description(netdisc_fabric_find_node(fabric, 0xc02)), ==, "host");
}

static void test_ports_faults(void)
{
	static const char *const faults[][2] = {
		{ PORTS_HOST, "in:1: node 0x0000000000000a00 has no record*" },
		{ PORTS_HOST PORTS_SWITCH PORTS_HOST, "in:4: host port 2 is listed twice" },
		{ PORTS_HOST PORTS_SWITCH "SW 7 2 0xa00 4x SDR 'leaf'\n",
		  "in:4: this port has no link here*" },
		{ PORTS_HOST PORTS_SWITCH "CA 7 3 0xa00 4x SDR 'leaf'\n", "in:4: *another type*" },
		{ PORTS_HOST "SW 70000 1 0xa00 4x SDR 'leaf'\n", "in:2: expected a LID*" },
		{ PORTS_HOST "SW 7 1 0xa00 5x SDR 'leaf'\n", "in:2: expected a rate*" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
		assert_refused(faults[i][0], strlen(faults[i][0]), -EBADMSG, faults[i][1]);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/text/gives-each-detail", test_plain);
	g_test_add_func("/text/records-alone-keep-each-detail", test_record);
	g_test_add_func("/text/spelling-and-noise-change-nothing", test_spellings);
	g_test_add_func("/text/an-encoding-changes-nothing", test_encodings);
	g_test_add_func("/text/ends-keep-their-own-rates", test_ends_keep_their_own_rates);
	g_test_add_func("/text/free-ids-get-the-guids-of-ibsim", test_ibsim_ids);
	g_test_add_func("/text/a-fault-names-its-line", test_faults);
	g_test_add_func("/text/cuts-of-a-foreign-file-are-refused", test_foreign_cuts);
	g_test_add_func("/ports/gives-each-detail", test_ports);
	g_test_add_func("/ports/a-fault-names-its-line", test_ports_faults);
	return g_test_run();
}
