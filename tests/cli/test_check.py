"""netdisc check, on the simulator, on ibsim and on files."""
import json
import re

import pytest

from watching import in_order, kinds, topology

SIM = ["--sim", "fattree:8:2"]


def check(tools, *options, status):
    return json.loads(tools.run("netdisc", "check", "--format", "json", *options, status=status).stdout)


def test_a_healthy_fabric(netdisc, tools):
    result = netdisc("check", *SIM, "--counters")
    assert result.stdout.splitlines() == [
        "Switches: 12 in 2 tiers: 8 leaves, 4 spines", "Hosts: 32 with 1 adapter each",
        "Oversubscription: 1:1 at a typical leaf"]
    assert result.stderr == "netdisc: 0 findings in 44 nodes and 64 links\n"
    assert check(tools, *SIM, status=0) == {"findings": [], "warnings": [], "unchecked": []}


@pytest.mark.parametrize("fault, kind, words", [
    ("rate leaf01:5 1xHDR", "link-degraded", "leaf01 port 5"), ("state leaf01:1 init", "link-not-active", "node00004"),
    ("guid node00009 0x0002c90300100004", "duplicate-guid", "leaf02 port 2"), ("dead node00009", "no-answer", "leaf02"),
    ("lid node00008 500 1; lid node00009 501", "lid-overlap", "node00008"),
    ("lid leaf01 65535", "invalid-lid", "leaf01"), ("lid leaf03 0", "invalid-lid", "leaf03: has LID 0"),
    ("rate leaf01:5 4xEDR; describe leaf01 \"\x1b[2J\\\"\"", "link-degraded", '?[2J"')])
def test_findings_live_and_in_a_snapshot(netdisc, tools, fault, kind, words):
    [finding] = check(tools, *SIM, "--fault", fault, status=1)["findings"]
    assert finding["kind"] == kind and words in finding["message"]
    netdisc("discover", *SIM, "--fault", fault, "-o", "fabric.snap", status=None)
    assert netdisc("check", "fabric.snap", status=1).stdout.splitlines()[3:] == [f"{kind}: {finding['message']}"]


@pytest.mark.parametrize("fault, kind", [("manager none", "no-master"), ("rival node00009", "multiple-masters")])
def test_managers(tools, fault, kind):
    assert kind in kinds(check(tools, *SIM, "--fault", fault, status=1)["findings"])


def test_a_file_says_what_it_cannot_show(netdisc, fattree):
    notes = netdisc("check", fattree(8, 2)).stderr
    assert "parallel links only" in notes and "subnet manager" in notes
    assert "holds no counters" in netdisc("check", fattree(8, 2), "--counters", status=2).stderr


def test_a_fabric_without_a_link_says_so(netdisc):
    assert "not checked: the fabric has no link" in netdisc("check", "-", input='Ca 1 "H-0002c90300000001"\n').stderr


def test_counters(tools):
    faults = ("errors leaf01:1 PortRcvErrors 5; errors leaf02:1 VL15Dropped 65535; after 1s flap leaf03:1;"
              "after 1s errors leaf04:1 SymbolErrorCounter 3")
    findings = check(tools, *SIM, "--counters", "--fault", faults, status=1)["findings"]
    assert [(item["kind"], item["at"]["name"], item["counter"], item["value"]) for item in findings] == [
        ("counter-saturated", "leaf02", "VL15Dropped", 65535), ("link-flapped", "leaf03", "LinkDownedCounter", 1),
        ("counter-rising", "leaf04", "SymbolErrorCounter", 3)]


def test_unread_counters_are_never_a_clean_fabric(tools):
    report = check(tools, *SIM, "--counters", "--fault", "after 1s dead node00009", status=3)
    assert report["findings"] == [] and "counters of 1 of 128 ports" in report["unchecked"][0]["message"]


def test_ibsim_without_a_manager(ibsim, fattree):
    report = check(ibsim(fattree(4, 2)), "--counters", status=1)
    assert "no-master" in kinds(report["findings"]) and report["counters"] == []
    assert any("could not read the counters" in item["message"] for item in report["unchecked"])


def test_ibsim_with_opensm_is_healthy(ibsim, fattree):
    assert check(ibsim(fattree(4, 2), opensm=True), status=0) == {"findings": [], "warnings": [], "unchecked": []}


def test_a_narrow_link_on_ibsim(ibsim, tmp_path):
    (tmp_path / "fabric.topo").write_text(topology(in_order(1, 2, 3), rates={2: "1xHDR"}))
    [finding] = check(ibsim(tmp_path / "fabric.topo", opensm=True), status=1)["findings"]
    assert "host2 mlx5_0 port 1: runs at 1xHDR, but both ends support 4xHDR" in finding["message"]


def test_counters_equal_perfquery(ibsim, fattree):
    def perfquery(*options):
        text = sim.run("perfquery", *options, "-G", "0x0002c90200100006", 2).stdout
        return {name: int(value, 0) for name, value in re.findall(r"(?m)^(\w+):\.*(\w+)$", text)}

    sim = ibsim(fattree(4, 2), opensm=True)
    errors = ["SymbolErrorCounter", "LinkErrorRecoveryCounter", "LinkDownedCounter", "PortRcvErrors",
              "PortRcvRemotePhysicalErrors", "PortRcvSwitchRelayErrors", "PortXmitDiscards", "PortXmitConstraintErrors",
              "PortRcvConstraintErrors", "LocalLinkIntegrityErrors", "ExcessiveBufferOverrunErrors", "VL15Dropped"]
    traffic = ["PortXmitData", "PortRcvData", "PortXmitPkts", "PortRcvPkts"]
    for number, name in enumerate(errors, 1):
        sim.console(f'PerformanceSet "S-0002c90200100006"[2] PortCounters.{name}={number}')
    for number, name in enumerate(traffic, 1):
        sim.console(f'PerformanceSet "S-0002c90200100006"[2] PortCountersExtended.{name}={number << 40}')

    before = perfquery("-x")
    [ours] = [port for port in check(sim, "--counters", "--interval", 0.01, status=0)["counters"]
              if port["at"] == {"guid": "0x0002c90200100006", "name": "leaf01", "port": 2}]
    narrow, after = perfquery(), perfquery("-x")
    assert [ours[name] for name in errors] == [narrow[name] for name in errors] == list(range(1, 13))
    # Reading is traffic too.
    assert all(1 << 40 <= before[name] <= ours[name] <= after[name] for name in traffic)


@pytest.mark.parametrize("name", ["loginoff.topo", "ufm-lab-small.topo", "selene-compute.topo",
                                  "topograph-example.topo", "hwloc-avakas.ports"])
def test_healthy_clusters(tools, corpus, name):
    assert check(tools, corpus / name, status=0)["findings"] == []


def test_a_file_that_holds_a_timeout_of_ibnetdiscover(tools, corpus):
    [finding] = check(tools, corpus / "ibtopotool-3.topo", status=1)["findings"]
    assert (finding["kind"], finding["at"]["port"]) == ("no-answer", 31)


@pytest.mark.parametrize("name, rates", [("manpage-2007.topo", [("1xSDR", "4xSDR")] * 2),
                                         ("hwloc-plafrim.ports", [("4xSDR", "4xQDR")])])
def test_clusters_with_bad_cables(tools, corpus, name, rates):
    findings = check(tools, corpus / name, status=1)["findings"]
    assert [tuple(re.findall(r"runs at (\w+)", finding["message"])) for finding in findings] == rates


def test_the_json_keeps_its_lines_for_scripts_that_grep(tools):
    check = "netdisc", "check", "--sim", "fattree:4:2", "--format", "json"
    assert tools.run(*check).stdout == '{"findings":[],\n"warnings":[],\n"unchecked":[]}\n'
    lines = tools.run(*check, "--fault", "rate leaf01:3 1xSDR; rate leaf02:3 1xSDR", status=1).stdout.splitlines()
    assert [line[:13] + line[-2:] for line in lines] == [
        '{"findings":[:[', '{"kind":"link},', '{"kind":"link],', '"warnings":[]],', '"unchecked":[]}']


@pytest.mark.parametrize("options, is_folded", [([], True), (["--all"], False), (["--format", "json"], False),
                                                (["--ignore", "missing-adapter"], False)])
def test_folded_text_says_how_to_unfold_it(netdisc, options, is_folded):
    faults = "unplug unit01-leaf01:1; unplug unit01-leaf01:2; unplug spine00:1"
    result = netdisc("check", "--sim", "rails:4:8:2", "--fault", faults, *options)
    assert result.stderr.endswith(" links; --all gives each its own line\n") == is_folded
