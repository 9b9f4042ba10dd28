"""netdisc path, query and discover --via sa on the simulator."""
import json
from pathlib import Path

import pytest

TREE = ("--sim", "fattree:8:2")
RAILS = ("--sim", Path(__file__).resolve().parent.parent / "sa" / "two-rails.topo")


@pytest.fixture
def paths(netdisc):
    return lambda *arguments, **options: json.loads(
        netdisc("path", *RAILS, "--format", "json", *arguments, **options).stdout)["paths"]


@pytest.fixture
def query(netdisc):
    return lambda *arguments, **options: json.loads(
        netdisc("query", *RAILS, "--format", "json", *arguments, **options).stdout)["records"]


def column(records, key):
    return [record[key] for record in records]


def test_a_path_is_decoded(netdisc):
    assert netdisc("path", *RAILS, "16").stdout == (
        "SGID      SLID  DGID      DLID  SL  P_Key   MTU         Rate      PacketLifeTime  Reversible  Preference\n"
        "fe80::11  8     fe80::21  16    0   0xffff  4096 bytes  200 Gb/s  1.07 s          yes         0\n")


@pytest.mark.parametrize("node, lids", [
    ("far", [16, 20]), ("far mlx5_0", [16, 20]), ("0x20", [16, 20]), ("0x22", [20]), ("fe80::22", [20]), ("20", [20]),
    ("0,1,2", [16]), ("right", [24])])
def test_every_way_to_name_the_far_end(paths, node, lids):
    assert column(paths(node), "dlid") == lids


def test_a_host_name_needs_no_smp(paths):
    assert column(paths("near", "far", "--fault", "no-qp0"), "slid") == [8, 12, 8, 12]


def test_a_name_map_applies(paths, tmp_path):
    (tmp_path / "names").write_text('0x20 "storage"\n')
    assert column(paths("--node-name-map", "names", "storage"), "dlid") == [16, 20]


def test_a_cut_table_of_nodes_falls_back_to_a_scan(netdisc):
    result = netdisc("path", *RAILS, "--fault", "sa-cut on", "far")
    assert result.stdout == netdisc("path", *RAILS, "far").stdout
    assert "by a scan" in result.stderr


def test_get_multi_gives_the_same_paths(paths):
    assert paths("--get-multi", "near", "far") == paths("near", "far")


@pytest.mark.parametrize("option, value, key, expected", [
    ("--mtu", "2048", "mtu", "2048 bytes"), ("--mtu", "<2048", "mtu", "1024 bytes"),
    ("--mtu", ">2048", "mtu", "4096 bytes"), ("--rate", "200", "rate", "200 Gb/s"),
    ("--rate", "<5", "rate", "2.5 Gb/s"),
    ("--rate", "best", "rate", "200 Gb/s"), ("--lifetime", "<10", "packet_life_time", 9), ("--sl", "15", "sl", 15),
    ("--qos-class", "4095", "qos_class", 4095), ("--p-key", "0xffff", "p_key", "0xffff"),
    ("--max-paths", "1", "dlid", 16)])
def test_selectors(paths, option, value, key, expected):
    assert set(column(paths(option, value, "far"), key)) == {expected}


def test_a_rate_is_in_gbps_and_never_a_code(paths):
    assert column(paths("--fault", "rate far:1 4xDDR; rate far:2 1xHDR", "--rate", "20", "far"), "dlid") == [16]


@pytest.mark.parametrize("arguments, status, words", [
    (["999"], 1, "no path from this port to 999"),
    (["0x99"], 1, "knows no node or port"),
    (["--rate", ">200", "far"], 1, "no path"),
    (["--p-key", "0x8002", "far"], 1, "no path"),
    (["--fault", "manager none", "far"], 2, "no subnet manager"),
    (["--fault", "manager none", "16"], 2, "no subnet manager"),
    (["--fault", "sa-silent on", "16"], 2, "did not answer"),
    (["--fault", "sa-redirect loop", "16"], 2, "redirected too often"),
    (["--fault", "sa-cut on; lid far:1 16 2", "0x21"], 2, "cut short"),
    (["fat"], 2, "did you mean 'far'"),
    (["--mtu", "3", "far"], 2, "4096 bytes"),
    (["--sl", "16", "far"], 2, "--sl"),
    (["--max-paths", "0", "far"], 2, "--max-paths"),
    (["::"], 2, "GID")])
def test_no_path_says_why(netdisc, arguments, status, words):
    result = netdisc("path", *RAILS, *arguments, status=status)
    assert result.stdout == "" and words in result.stderr


def test_no_path_is_still_json(paths):
    assert paths("999", status=1) == []


@pytest.mark.parametrize("arguments, key, expected", [
    (["NodeRecord"], "lid", [4, 8, 12, 16, 20, 24]),
    (["node_record", "nodetype=switch"], "node_description", ["left", "right"]),
    (["NodeRecord", "NodeDescription=far mlx5_0"], "port_guid", ["0x0000000000000021", "0x0000000000000022"]),
    (["NodeRecord", "far"], "lid", [16, 20]),
    (["LinkRecord", "left"], "to_lid", [8, 16, 24]),
    (["LinkRecord", "left", "FromPort=3"], "to_lid", [24]),
    (["PortInfoRecord", "PortState=Down"], "port_num", [4, 4]),
    (["PortInfoRecord", "CapabilityMask=IsSM"], "endport_lid", [8]),
    (["SwitchInfoRecord"], "lid", [4, 24]),
    (["SMInfoRecord"], "sm_state", ["Master"]),
    (["LFTRecord", "LinearForwardingTable[4]=0"], "lid", [4]),
    (["GUIDInfoRecord", "GUIDInfo[0]=0x22"], "lid", [20]),
    (["P_KeyTableRecord", "16", "--sm-key", "1"], "lid", [16]),
    (["ServiceRecord", "far", "--fault", "service far:2 7 backup"], "service_name", ["backup"]),
    (["PathRecord"], "slid", [8] * 6),
    (["PathRecord", "far", "SLID=12", "MTU=1024"], "mtu", ["1024 bytes"] * 2),
    (["MultiPathRecord", "SGIDCount=1", "DGIDCount=1", "SDGID[0]=fe80::11", "SDGID[1]=fe80::22"], "dlid", [20]),
    (["ClassPortInfo"], "class_version", [2]),
    (["ClassPortInfo", "left"], "class_version", [1]),
    (["NodeDescription"], "text", ["near mlx5_0"]),
    (["NodeDescription", "24"], "text", ["right"]),
    (["NodeDescription", "right", "--fault", "manager none"], "text", ["right"]),
    (["PortInfo", "left"], "port", [0, 1, 2, 3, 4]),
    (["PortInfo", "0,1", "PortState=Down"], "port", [4]),
    (["PortInfo", "left", "port=2"], "link_speed_ext_active", [["HDR"]]),
    (["P_KeyTable", "block=0"], "block", [0]),
    (["PortCounters"], "port", [1]),
    (["PortCounters", "far"], "port_select", [1, 2]),
    (["PortCountersExtended", "4", "PortSelect=3"], "port_select", [3]),
    (["PortCounters", "left", "SymbolErrorCounter=9", "--fault", "errors left:2 SymbolErrorCounter 9"], "port", [2])])
def test_query(query, arguments, key, expected):
    assert sorted(column(query(*arguments), key)) == expected


def test_keys_are_shown_only_on_request(netdisc, query):
    key = ("--fault", "m-key 0x5ec2e7", "--m-key", "0x5ec2e7", "PortInfo", "port=1")
    assert "5ec2e7" not in netdisc("query", *RAILS, *key).stdout
    assert "m_key" not in query(*key)[0]
    assert query("--show-keys", *key)[0]["m_key"] == "0x00000000005ec2e7"


def test_ports_are_printed_in_order_despite_losses(netdisc):
    result = netdisc("query", "--sim", "fattree:32:2", "--fault", "loss 0.1", "PortInfo", "0,1", "--format", "json")
    assert column(json.loads(result.stdout)["records"], "port") == list(range(33))


def test_a_node_that_falls_silent_is_reported_once(netdisc):
    result = netdisc("query", *TREE, "--fault", "after 4 dead leaf00", "PortInfo", "0,1", "--format", "json", status=3)
    ports = column(json.loads(result.stdout)["records"], "port")
    assert ports and ports == list(range(len(ports)))
    assert result.stderr.splitlines() == [f"netdisc: 0,1 port {len(ports)}: PortInfo: no answer in time"]


def test_a_description_stays_text(netdisc):
    printed = netdisc("query", *RAILS, "--fault", "describe left a\x1b[2Jb", "NodeRecord", "4").stdout
    assert "a?[2Jb" in printed


@pytest.mark.parametrize("arguments, status, words", [
    (["NodeRecord", "NumPorts=77"], 1, "no NodeRecord matches"),
    (["NodeInfo", "NodeType=switch"], 1, "no NodeInfo matches"),
    (["NodeInfo", "24", "--fault", "dead right"], 3, "no answer"),
    (["PortInfo", "left", "port=9"], 2, "refused"),
    (["NodRecord"], 2, "did you mean 'NodeRecord'"),
    (["?"], 2, "LinkRecord"),
    (["NodeRecord", "NodeTyp=1"], 2, "did you mean 'NodeType'"),
    (["NodeRecord", "LID=70000"], 2, "LID"),
    (["NodeRecord", "LID=1", "LID=2"], 2, "twice"),
    (["NodeRecord", "far", "LID=1"], 2, "not both"),
    (["NodeRecord", "far", "near"], 2, "FIELD=VALUE"),
    (["P_KeyTable", "P_Key=1"], 2, "P_Key[31]"),
    (["P_KeyTable", "P_Key[32]=1"], 2, "index"),
    (["P_KeyTableRecord"], 2, "--sm-key"),
    (["InformInfo"], 2, "InformInfoRecord"),
    (["NodeRecord", "--fault", "manager none"], 2, "no subnet manager"),
    (["PortCounters", "--fault", "manager none"], 2, "no subnet manager")])
def test_an_empty_query_says_why(netdisc, arguments, status, words):
    result = netdisc("query", *RAILS, *arguments, status=status)
    assert result.stdout == "" and words in result.stderr


@pytest.mark.parametrize("table", ["NodeRecord", "PortInfoRecord", "LinkRecord", "SwitchInfoRecord", "PathRecord"])
def test_a_cut_table_is_an_error(netdisc, table):
    result = netdisc("query", *TREE, "--fault", "sa-cut on", table, status=2)
    assert result.stdout == "" and "cut short" in result.stderr


def test_discovery_by_the_sa_needs_no_qp0(netdisc, records):
    via_sa = netdisc("discover", *TREE, "--via", "sa", "--fault", "no-qp0")
    assert records(via_sa.stdout) == records(netdisc("discover", *TREE).stdout)
