"""Paths and tables from the real OpenSM, beside saquery's, and the examples."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest

RAILS = Path(__file__).resolve().parent.parent / "sa" / "two-rails.topo"
TRUSTED = ("--sm-key", "1")

# What the labels that we print stand for in the specification.
CODES = {
    "greater than": 0, "less than": 1, "exactly": 2, "best available": 3,
    "256 bytes": 1, "512 bytes": 2, "1024 bytes": 3, "2048 bytes": 4, "4096 bytes": 5,
    "2.5 Gb/s": 2, "10 Gb/s": 3, "40 Gb/s": 7, "100 Gb/s": 16, "200 Gb/s": 17, "Master": 3, "FullMember": 1}


def plain(value):
    """A number wherever either tool's spelling is one."""
    if isinstance(value, list):
        return sum(map(plain, value))
    if isinstance(value, str) and re.fullmatch(r"0x[0-9a-fA-F]+|\d+", value):
        return int(value, 16 if "x" in value else 10)
    return CODES.get(value, value)


def saquery(sim, *arguments):
    """Its records, each a dict of the lines that look like 'name......value'."""
    blocks = re.split(r"(?m)^\S.*:\n", sim.onwire("saquery", *arguments).stdout)[1:]
    return [{name: plain(value.strip()) for name, value in re.findall(r"(?m)^\s+([\w ]+?):?\.{2,}(.*)$", block)}
            for block in blocks]


def ours(sim, command, *arguments):
    return next(iter(json.loads(sim.onwire("netdisc", command, "--format", "json", *arguments).stdout).values()))


def renamed(record, names):
    """@names has 'theirs=ours' for each field, or just the name where they agree."""
    return {name.split("=")[0].replace("-", " "): plain(record[name.split("=")[-1]]) for name in names.split()}


def selected(record, name):
    return plain(record[f"{name}_selector"]) << 6 | plain(record[name])


def as_path(path):
    return renamed(path, "service_id dgid sgid dlid slid tclass pkey=p_key qos_class sl preference") | {
        "hop_flow_raw": path["raw_traffic"] << 31 | path["flow_label"] << 8 | path["hop_limit"],
        "num_path_revers": path["reversible"] << 7 | path["numb_path"], "mtu": selected(path, "mtu"),
        "rate": selected(path, "rate"), "pkt_life": selected(path, "packet_life_time"), "resv2": 0}


def as_node(node):
    return {"reserved": 0} | renamed(
        node, "lid base_version class_version node_type num_ports sys_guid=system_image_guid node_guid port_guid "
        "partition_cap device_id revision port_num=local_port_num vendor_id NodeDescription=node_description")


def as_group(group):
    return renamed(group, "MGID=mgid PortGid=port_gid qkey=q_key mlid TClass=tclass pkey=p_key SL=sl Scope=scope "
                   "FlowLabel=flow_label HopLimit=hop_limit JoinState=join_state ProxyJoin=proxy_join") | {
        "mtu": selected(group, "mtu"), "rate": selected(group, "rate"), "pkt_life": selected(group, "packet_life_time")}


def as_switch(switch):
    return renamed(
        switch, "LID=lid LinearFDBCap=linear_fdb_cap RandomFDBCap=random_fdb_cap MulticastFDBCap=multicast_fdb_cap "
        "LinearFDBTop=linear_fdb_top DefaultPort=default_port LIDsPerPort=lids_per_port "
        "DefaultMulticastPrimaryPort=default_multicast_primary_port PartitionEnforcementCap=partition_enforcement_cap "
        "DefaultMulticastNotPrimaryPort=default_multicast_not_primary_port MulticastFDBTop=multicast_fdb_top")


def as_port(port):
    return renamed(
        port, "EndPortLid=endport_lid PortNum=port_num GidPrefix=gid_prefix Lid=lid SMLid=master_sm_lid LMC=lmc "
        "DiagCode=diag_code MkeyLeasePeriod=m_key_lease_period LocalPort=local_port_num LinkState=port_state "
        "PhysLinkState=port_physical_state LinkDownDefState=link_down_default_state ProtectBits=m_key_protect_bits "
        "SMSL=master_sm_sl VLCap=vl_cap InitType=init_type VLHighLimit=vl_high_limit InitReply=init_type_reply "
        "VLArbHighCap=vl_arbitration_high_cap VLArbLowCap=vl_arbitration_low_cap VLStallCount=vl_stall_count "
        "HoqLife=hoq_life PartEnforceInb=partition_enforcement_inbound PartEnforceOutb=partition_enforcement_outbound "
        "FilterRawInb=filter_raw_inbound FilterRawOutb=filter_raw_outbound MkeyViolations=m_key_violations "
        "PkeyViolations=p_key_violations QkeyViolations=q_key_violations GuidCap=guid_cap "
        "SubnetTimeout=subnet_timeout RespTimeVal=resp_time_value LocalPhysErr=local_phy_errors "
        "OverrunErr=overrun_errors MaxCreditHint=max_credit_hint RoundTrip=link_round_trip_latency")


def as_guids(block):
    return renamed(block, "LID=lid Block=block_num") | {
        f"GUID {i}": plain(guid) for i, guid in enumerate(block["guid_info"])}


TABLES = {
    "NodeRecord": as_node, "PortInfoRecord": as_port, "SwitchInfoRecord": as_switch, "MCMemberRecord": as_group,
    "GUIDInfoRecord": as_guids,
    "LinkRecord": lambda link: renamed(link, "FromLID=from_lid FromPort=from_port ToPort=to_port ToLID=to_lid"),
    "SMInfoRecord": lambda manager: renamed(manager, "LID=lid GUID=guid Priority=priority SMState=sm_state")}


@pytest.fixture
def tree(ibsim, fattree):
    return ibsim(fattree(8, 2), opensm=True)


@pytest.fixture
def rails(ibsim, tmp_path, monkeypatch):
    """Two dual-port hosts, under an OpenSM with an LMC of 2 and a prefix of its own."""
    (tmp_path / "options").write_text("lmc 2\nsubnet_prefix 0xfec0000000000007\n")
    real = shutil.which("opensm", path=os.environ["PATH"] + ":/usr/sbin")
    (tmp_path / "opensm").write_text(f'#!/bin/sh\nshift 2\nexec {real} -F {tmp_path}/options "$@"\n')
    (tmp_path / "opensm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return ibsim(RAILS, opensm=True)


def test_tables_equal_saquerys(tree):
    for table, convert in TABLES.items():
        converted = [convert(record) for record in ours(tree, "query", table)]
        assert converted, table
        assert converted == [{name: record[name] for name in converted[0]} for record in saquery(tree, table)], table


def test_forwarding_and_partition_tables_equal_saquerys(tree):
    block, = ours(tree, "query", "LFTRecord", "leaf03")
    dump = tree.onwire("saquery", "LFTRecord", block["lid"]).stdout
    assert block["linear_forwarding_table"] == [int(port) for port in re.findall(r"(?m)^\s+\d+\s+(\d+)$", dump)]
    blocks = ours(tree, "query", *TRUSTED, "P_KeyTableRecord", "1")
    keys = [plain(key) for block in blocks for key in block["p_key_table"]]
    dump = tree.onwire("saquery", "--smkey", "1", "PKeyTableRecord", "1").stdout
    assert keys and keys == [int(key, 16) for key in re.findall(r"0x[0-9a-f]{4}\b", dump)]


def test_paths_equal_saquerys(tree):
    for node in ours(tree, "query", "NodeRecord")[::6]:
        expected = saquery(tree, "--src-to-dst", f"1:{node['lid']}")
        for name in node["lid"], node["port_guid"], expected[0]["dgid"], node["node_description"].split()[0]:
            assert list(map(as_path, ours(tree, "path", name))) == expected
    assert list(map(as_path, ours(tree, "query", "PathRecord"))) == saquery(tree, "-p", "--slid", "1")


def test_opensm_heeds_the_selectors(tree):
    assert ours(tree, "path", "--mtu", "512", "30")[0]["mtu"] == "512 bytes"
    assert ours(tree, "path", "--mtu", "<512", "--max-paths", "1", "30")[0]["mtu"] == "256 bytes"
    assert ours(tree, "path", "--rate", ">100", "30")[0]["rate"] == "200 Gb/s"
    assert ours(tree, "path", "--lifetime", "<10", "30")[0]["packet_life_time"] == 9
    assert ours(tree, "path", "--mtu", "best", "--rate", "best", "--reversible", "30") == ours(tree, "path", "30")
    assert ours(tree, "path", "--service-id", "0x0102030405060708", "--sl", "3", "30")[0]["sl"] == 3
    assert ours(tree, "query", "PathRecord", "30", "Rate=best") == ours(tree, "path", "30")
    for impossible in ("--mtu", ">2048"), ("--rate", "400"), ("--p-key", "0x8002"):
        assert "no path" in tree.run("netdisc", "path", *impossible, "30", status=1).stderr


def test_filters_that_opensm_passes_over_still_apply(tree):
    everything = ours(tree, "query", "PortInfoRecord")
    assert ours(tree, "query", "PortInfoRecord", "HOQLife=0") == [p for p in everything if p["hoq_life"] == 0]
    assert [port["lid"] for port in ours(tree, "query", "PortInfoRecord", "CapabilityMask=IsSM")] == [1]
    tree.onwire("netdisc", "query", "SwitchInfoRecord", "LinearFDBTop=1", status=1)


def test_all_paths_across_lmc_and_ports(rails):
    found = ours(rails, "path", "near", "far")
    pairs = [f"fec0:0:0:7::1{source}-fec0:0:0:7::2{destination}" for source in "12" for destination in "12"]
    expected = [path for pair in pairs for path in saquery(rails, "--sgid-to-dgid", pair)]
    assert len(found) == 64
    assert sorted(map(as_path, found), key=lambda p: (p["slid"], p["dlid"])) == sorted(
        expected, key=lambda p: (p["slid"], p["dlid"]))
    assert [path["preference"] for path in found] == [0] * 16 + [2] * 48
    assert found[0]["sgid"] != found[1]["sgid"] and found[0]["dgid"] != found[1]["dgid"]


def test_ending_with_answers_on_their_way(rails):
    """The first of four cut tables ends the query. ibsim's library crashes if the port is closed then."""
    for _ in range(10):
        assert "cut short" in rails.run("netdisc", "path", "near", "far", status=2).stderr


def test_get_multi(rails):
    def routes(*arguments):
        return [(path["slid"], path["dlid"], path["mtu"]) for path in ours(rails, "path", *arguments, "near", "far")]

    assert sorted(routes("--get-multi", "--mtu", "512")) == sorted(routes("--mtu", "512"))
    first, second = ours(rails, "path", "--get-multi", "--max-paths", "2", "near", "far")
    assert first["sgid"] != second["sgid"] and first["dgid"] != second["dgid"]


def test_discovery_by_the_sa_with_lmc(rails, records):
    assert records(rails.onwire("netdisc", "discover", "--via", "sa").stdout) == records(
        rails.run("ibnetdiscover").stdout)


def test_discovery_by_the_sa_equals_ibnetdiscover(tree, records):
    assert records(tree.onwire("netdisc", "discover", "--via", "sa").stdout) == records(
        tree.run("ibnetdiscover").stdout)


def test_check_diff_and_doctor_by_the_sa_find_nothing_wrong(ibsim, fattree, tmp_path):
    sim = ibsim(fattree(4, 3, 2), opensm=True)  # half of the core switches' ports are down
    assert "0 findings" in sim.onwire("netdisc", "check", "--via", "sa", "--counters", "--interval", "0.01").stderr
    sim.run("netdisc", "discover", "-o", tmp_path / "by-routes.snap")
    assert sim.onwire("netdisc", "diff", tmp_path / "by-routes.snap", "--via", "sa").stdout == ""
    assert "Everything that was tried works" in sim.onwire("netdisc", "doctor").stdout


def test_the_query_for_service_levels_gives_one_path_to_each_port(rails):
    """These are the fields that a reading of the counters selects by. The subnet has an LMC."""
    source = ours(rails, "path", "far")[0]["sgid"]
    paths = ours(rails, "query", "PathRecord", f"SGID={source}", "NumbPath=1", "Reversible=1")
    assert sorted(path["dlid"] for path in paths) == sorted(node["lid"] for node in ours(rails, "query", "NodeRecord"))


def test_plain_ibsim_never_passes_a_cut_table(tree):
    for arguments in ["discover", "--via", "sa"], *(["query", table] for table in ("NodeRecord", "LinkRecord")):
        result = tree.run("netdisc", *arguments, status=2)
        assert result.stdout == "" and "cut short" in result.stderr
    assert "fe80::2:c903:10:45" in tree.run("netdisc", "path", "node00017").stdout


def test_a_table_that_ends_in_ibsims_damaged_bytes(ibsim, tmp_path, records):
    """24 LinkRecords fit one MAD, but ibsim's library makes up the last three."""
    hosts = range(1, 13)
    (tmp_path / "star").write_text("".join(f'Hca 1 "h{n}"\n[1] "s"[{n}]\n\n' for n in hosts) + 'Switch 12 "s"\n' +
                                   "".join(f'[{n}] "h{n}"[1]\n' for n in hosts))
    sim = ibsim(tmp_path / "star", opensm=True)
    assert "cut short" in sim.run("netdisc", "query", "LinkRecord", status=2).stderr
    assert sim.run("netdisc", "query", "LinkRecord", "ToLID=2").stdout.count("LinkRecord") == 12
    assert records(sim.onwire("netdisc", "discover", "--via", "sa").stdout) == records(sim.run("ibnetdiscover").stdout)


def test_three_results(tree, ibsim, fattree):
    tree.run("netdisc", "path", "30")
    assert "no path" in tree.run("netdisc", "path", "fe80::999", status=1).stderr
    assert "subnet manager" in ibsim(fattree(4, 2)).run("netdisc", "path", "--timeout", "200", "3", status=2).stderr


def test_the_examples(tree):
    """ibsim cannot serve two engines of one process, nor a connection manager: those are tested on the kernel."""
    assert tree.run("example-glib-connect", "fe80::2:c903:10:45").stdout.startswith("path to LID 30 on SL 0")
    assert tree.onwire("example-glib-connect", "fe80::2:c903:10:45").stdout.startswith("path to LID 30 on SL 0")
    assert "no such path" in tree.run("example-glib-connect", "fe80::999", status=1).stderr
    assert tree.run("example-threads", "30").stdout == "LID 30: 1 path(s)\n"
    result = tree.run("example-poll-loop", "30", "999", "31", status=1)
    assert sorted(line[:17] for line in result.stdout.splitlines()) == ["LID 30: 1 path(s)", "LID 31: 1 path(s)"]
    assert "LID 999" in result.stderr


def test_glib_serves_other_descriptors_beside_ibsims(tree):
    assert tree.run(tree.build / "tests" / "sa" / "glib-on-ibsim").stdout == "44 nodes\n"


@pytest.mark.parametrize("name", ["ufm-lab-small", "manpage-2007"])
def test_discovery_by_the_sa_on_real_clusters(ibsim, corpus, records, name):
    sim = ibsim(corpus / f"{name}.topo", opensm=True)
    expected = sim.run("ibnetdiscover").stdout.replace("xFDR10", "xQDR")  # the SA has no record that tells them apart
    assert records(sim.onwire("netdisc", "discover", "--via", "sa").stdout) == records(expected)
