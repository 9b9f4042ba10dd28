"""netdisc trace and netdisc tables on the simulator. test_tables_opensm.py has the stock tools as witnesses."""
import json

import pytest

SIM = "--sim", "fattree:4:2"
ENDS = "node00002", "node00007"

RAILS = "".join(
    f'Switch 4 "S-{rail + 10:016x}" # "rail{rail}" base port 0 lid {rail + 1} lmc 0\n'
    f'[1] "H-{0x10 + 2 * rail:016x}"[1]\n[2] "H-{0x20 + 2 * rail:016x}"[1]\n[3] "S-{11 - rail:016x}"[3]\n\n'
    for rail in (0, 1)) + "".join(
    f'Ca 1 "H-{0x10 * host + 2 * rail:016x}" # "gpu{host} mlx5_{rail}"\n'
    f'[1]({0x10 * host + 2 * rail + 1:x}) "S-{rail + 10:016x}"[{host}] '
    f'# lid {10 * host + rail} lmc 0 "rail{rail}" lid {rail + 1} 4xNDR\n\n' for host in (1, 2) for rail in (0, 1))


def paths(netdisc, *arguments, status=0):
    return json.loads(netdisc("trace", *arguments, "--format", "json", status=status).stdout)["paths"]


def exits(path):
    return [(hop["at"]["name"].split()[0], hop["at"]["port"]) for hop in path["hops"]]


def test_text_has_the_way_out_and_the_way_back(netdisc):
    result = netdisc("trace", *ENDS, *SIM, "--fault", "rate leaf03:4 1xEDR")
    assert not result.stderr
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "from node00002 mlx5_0 port 1 to node00007 mlx5_0 port 1, LID 14",
        "1 node00002 mlx5_0 port 1 -> leaf01 port 1 4xHDR, 200 Gb/s",
        "2 leaf01 port 4 -> spine01 port 2 4xHDR, 200 Gb/s",
        "3 spine01 port 4 -> leaf03 port 4 1xEDR, 25 Gb/s",
        "4 leaf03 port 2 -> node00007 mlx5_0 port 1 4xHDR, 200 Gb/s",
        "link-degraded: spine01 port 4, cabled to leaf03 port 4: runs at 1xEDR, but both ends support 4xHDR",
        "arrives after 4 hops",
        "",
        "back from node00007 mlx5_0 port 1 to node00002 mlx5_0 port 1, LID 9",
        "1 node00007 mlx5_0 port 1 -> leaf03 port 2 4xHDR, 200 Gb/s",
        "2 leaf03 port 3 -> spine00 port 4 4xHDR, 200 Gb/s",
        "3 spine00 port 2 -> leaf01 port 3 4xHDR, 200 Gb/s",
        "4 leaf01 port 1 -> node00002 mlx5_0 port 1 4xHDR, 200 Gb/s",
        "arrives after 4 hops",
        "",
        "These switches may use adaptive routing; if so, the tables show one of several paths."]
    assert "adaptive" not in netdisc("trace", "node00002", "node00003", *SIM).stdout


def test_every_rail_is_traced(netdisc, tmp_path):
    (tmp_path / "rails.topo").write_text(RAILS)
    found = paths(netdisc, "gpu1", "gpu2", "--sim", "rails.topo")
    assert [(path["direction"], path["lid"], exits(path)[1:]) for path in found] == [
        ("out", 20, [("rail0", 2)]), ("back", 10, [("rail0", 1)]),
        ("out", 21, [("rail1", 2)]), ("back", 11, [("rail1", 1)])]
    assert len(paths(netdisc, "gpu1 mlx5_0", "21", "--sim", "rails.topo")[0]["hops"]) == 3


@pytest.mark.parametrize("ends, lids", [
    (ENDS, [32, 16, 33, 17, 34, 35]), (("17", "34"), [34, 17]), (("16", "node00007"), [32, 16, 33, 34, 35])])
def test_each_lid_is_traced_unless_one_is_named(netdisc, ends, lids):
    found = paths(netdisc, *ends, *SIM, "--fault", "lid node00002 16 1; lid node00007 32 2")
    assert [path["lid"] for path in found] == lids
    assert all(exits(path)[1] == ("leaf01", 4 - path["lid"] % 2) for path in found if path["direction"] == "out")


@pytest.mark.parametrize("fault, status, kind, name", [
    ("forward spine01 node00007 none", 1, "no-route", "spine01"),
    ("forward leaf03 node00007 4", 1, "forwarding-loop", "leaf03"),
    ("stale leaf01; unplug leaf01:4", 1, "no-route", "leaf01"),
    ("stale leaf01; dead spine01", 3, "unchecked", "leaf01")])
def test_an_end_names_its_switch(netdisc, fault, status, kind, name):
    out, back = paths(netdisc, *ENDS, *SIM, "--fault", fault, status=status)
    assert (out["arrives"], out["end"]["kind"], out["end"]["at"]["name"], back["arrives"]) == (False, kind, name, True)
    text = netdisc("trace", *ENDS, *SIM, "--fault", fault, status=status).stdout
    assert f"\n{kind}: {out['end']['message']}\n" in text


@pytest.mark.parametrize("before, change", [
    ("forward leaf01 14 none", "heal leaf01"), ("unplug leaf01:4", "plug leaf01:4"), ("seed 1", "lid node00007 40")])
def test_a_change_during_the_trace_breaks_no_path(netdisc, before, change):
    """The scan takes some 100 MADs, so the change falls within it, before the tables, or among them."""
    for mads in range(40, 124, 4):
        netdisc("trace", *ENDS, *SIM, "--fault", f"{before}; after {mads} {change}")


@pytest.mark.parametrize("fault, status, kinds", [
    ("rate leaf03:4 1xHDR", 0, [["link-degraded"], []]),
    ("rate leaf02:4 1xHDR; lid node00005 10", 0, [[], []]),
    ("lid node00006 9", 0, [["lid-overlap"], ["lid-overlap"]]),
    ("state node00007 init", 1, [["link-not-active"], ["link-not-active"]])])
def test_findings_on_a_path_are_shown(netdisc, fault, status, kinds):
    found = paths(netdisc, *ENDS, *SIM, "--fault", fault, status=status)
    assert [[finding["kind"] for finding in path["findings"]] for path in found] == kinds
    text = netdisc("trace", *ENDS, *SIM, "--fault", fault, status=status).stdout
    assert all(f"\n{finding['kind']}: {finding['message']}\n" in text for finding in found[0]["findings"])


def test_a_missing_rail_is_mentioned(netdisc):
    sim = "--sim", "rails:2:4:2"
    assert not netdisc("trace", "gpu0000", "gpu0005", *sim).stderr
    assert not netdisc("trace", "gpu0000", "gpu0005 mlx5_0", *sim).stderr
    result = netdisc("trace", "gpu0000", "gpu0005", *sim, "--fault", 'unplug "gpu0005 mlx5_1"')
    assert "gpu0000 has 2 linked ports and gpu0005 has 1" in result.stderr


def test_a_stuck_counter_is_not_taken_for_a_quiet_one(netdisc):
    faults = ("errors spine01:2 SymbolErrorCounter 65535; errors leaf03:3 PortXmitWait 4294967295;"
              "after 500ms errors leaf03:2 PortXmitWait 3")
    text = netdisc("trace", *ENDS, "--counters", *SIM, "--fault", faults).stdout
    assert "<- worst\n      spine01 port 2, in all: SymbolErrorCounter stuck at 65535\n" in text
    assert "leaf03 port 3, in all: PortXmitWait stuck at 4294967295\n" in text


@pytest.mark.parametrize("lossy", ["leaf00:5 0.8", "spine00:4 0.9"])
def test_tables_are_read_around_a_lossy_link(netdisc, lossy):
    sim = "--sim", "fattree:8:2", "--fault", "lid node00001 3000"
    result = netdisc("tables", *sim, "--fault", f"lossy {lossy}")
    assert result.stdout == netdisc("tables", *sim).stdout


def test_tables_are_read_through_a_lossy_link_that_is_the_only_way(netdisc):
    result = netdisc("tables", "--sim", "chain:3", "--fault", "lossy switch00:2 0.4")
    assert result.stdout == netdisc("tables", "--sim", "chain:3").stdout


def test_route_gives_its_caveat_once_and_only_with_a_way(netdisc, tmp_path):
    (tmp_path / "rails.topo").write_text(RAILS)
    assert netdisc("route", "gpu1", "gpu2", "--load", "rails.topo").stdout.count("not the routed path") == 1
    (tmp_path / "apart.topo").write_text("".join(line for line in RAILS.splitlines(True) if not line.startswith("[3]")))
    assert not netdisc("route", "rail0", "rail1", "--load", "apart.topo", status=1).stdout


def test_counters_mark_the_worst_hop(netdisc):
    faults = "--fault", ("errors leaf01:4 SymbolErrorCounter 120; errors spine01:4 PortXmitWait 5;"
                         "after 500ms errors spine01:4 PortXmitWait +300")
    out, back = paths(netdisc, *ENDS, "--counters", *SIM, *faults)
    assert [hop["worst"] for hop in out["hops"] + back["hops"]] == [False, False, True] + 5 * [False]
    assert [out["hops"][2][key]["at"]["PortXmitWait"] for key in ("counters", "increase")] == [305, 300]

    text = netdisc("trace", *ENDS, "--counters", *SIM, *faults).stdout
    assert "<- worst\n      spine01 port 4, in 1 s: PortXmitWait 300\n" in text
    assert text.count("no errors and no waiting") == 1
    brief = netdisc("trace", *ENDS, "--counters", "--interval", "10ms", *SIM, *faults).stdout
    assert "<- worst\n      leaf01 port 4, in all: SymbolErrorCounter 120\n" in brief


def test_unread_counters_are_not_called_clean(netdisc):
    result = netdisc("trace", *ENDS, "--counters", *SIM, "--fault", "forward leaf00 leaf03 none", status=3)
    assert "leaf03 port 2: its counters were not read" in result.stdout
    assert "no errors" not in result.stdout


def test_files_give_what_the_live_fabric_does(netdisc, tmp_path):
    live = *SIM, "--fault", "forward spine01 node00007 none; errors leaf01:4 PortRcvErrors 3"
    netdisc("discover", *live, "--with", "tables", "-o", "a.snap")
    netdisc("show", "a.snap", "-o", "a.topo")
    tables = netdisc("tables", *live).stdout
    (tmp_path / "a.lfts").write_text(tables)
    assert netdisc("tables", "--load", "a.snap").stdout == netdisc("tables", "--sim", "a.snap").stdout == tables

    expected = paths(netdisc, *ENDS, *live, status=1)
    for source in (["--load", "a.snap"], ["--load", "a.topo", "--tables", "a.lfts"], [*SIM, "--tables", "a.lfts"],
                   [*SIM, "--via", "sa", "--tables", "a.lfts"]):
        assert paths(netdisc, *ENDS, *source, status=1) == expected


def test_counters_from_a_snapshot(netdisc):
    netdisc("discover", *SIM, "--fault", "errors leaf03:4 PortRcvErrors 3", "--with", "tables,counters", "-o", "a.snap")
    out, _ = paths(netdisc, *ENDS, "--load", "a.snap", "--counters")
    assert out["hops"][2]["worst"] and out["hops"][2]["counters"]["other"]["PortRcvErrors"] == 3


def test_tables_as_json(netdisc):
    table, = json.loads(netdisc("tables", "leaf01", *SIM, "--format", "json").stdout)["tables"]
    assert table == {"at": {"guid": "0x0002c90200100006", "name": "leaf01"}, "complete": True, "top_lid": 14,
                     "ports": [255, 3, 3, 4, 3, 0, 3, 4, 4, 1, 2, 3, 4, 3, 4]}


def test_a_switch_that_falls_silent_leaves_a_gap(netdisc):
    command = "tables", "leaf01", *SIM, "--fault", "lid node00007 40000; after 400 mute leaf01"
    result = netdisc(*command, status=3)
    assert "-0x9c40]: they were not read\n" in result.stdout
    assert "leaf01: part of its forwarding table could not be read" in result.stderr
    table, = json.loads(netdisc(*command, "--format", "json", status=3).stdout)["tables"]
    assert (table["complete"], table["ports"][1], table["ports"][15], table["ports"][40000]) == (False, 3, 255, None)


def test_a_description_stays_text(netdisc):
    fault = "--fault", r'describe leaf01 "a\033[2J\n0x0001 001"'
    for command in (["tables"], ["trace", *ENDS]):
        text = netdisc(*command, *SIM, *fault).stdout
        assert "\033" not in text and "\n0x0001 001\n" not in text and "\n0x0001 001'" not in text


@pytest.mark.parametrize("arguments, words", [
    (["trace", *ENDS, "--load", "bare.snap"], "holds no forwarding tables"),
    (["tables", "--load", "bare.snap"], "discover --with tables"),
    (["trace", *ENDS, "--load", "routed.snap", "--counters"], "holds no counters"),
    (["trace", *ENDS, "--load", "routed.snap", *SIM], "each give a fabric"),
    (["trace", *ENDS, *SIM, "--via", "sa"], "--tables"),
    (["trace", *ENDS, *SIM, "--interval", "1s"], "add --counters"),
    (["trace", *ENDS, *SIM, "--tables", "absent"], "absent"),
    (["trace", "node00002", "node0007", *SIM], "did you mean"),
    (["tables", "node00002", *SIM], "is no switch"),
    (["tables", *SIM, "--fault", "stale node00002"], "only a switch"),
    (["discover", *SIM, "--with", "tables"], "only a snapshot"),
    (["discover", *SIM, "--with", "tabels", "-o", "a.snap"], "'tables'"),
    (["discover", *SIM, "--with", "", "-o", "a.snap"], "--with"),
    (["discover", *SIM, "--with", "tables", "--via", "sa", "-o", "a.snap"], "--via sa"),
    (["discover", *SIM, "--with", "tables", "--from", "leaf01", "-o", "a.snap"], "--from"),
    (["discover", *SIM, "--with", "tables", "--all-ports", "-o", "a.snap"], "--all-ports")])
def test_refusals_name_the_cause(netdisc, arguments, words):
    netdisc("discover", *SIM, "-o", "bare.snap")
    netdisc("discover", *SIM, "--with", "tables", "-o", "routed.snap")
    result = netdisc(*arguments, status=2)
    assert words in result.stderr and not result.stdout


@pytest.mark.parametrize("name", ["topograph-example.topo", "hwloc-plafrim.ports", "selene-compute.topo"])
def test_the_simulator_routes_real_fabrics_without_fault(netdisc, corpus, name):
    verdict = json.loads(netdisc("check", "--routing", "--sim", corpus / name, "--format", "json", status=None).stdout)
    kinds = {entry["kind"] for entry in verdict["findings"] + verdict["warnings"]}
    assert verdict["routing"]["pairs"] and not kinds & {"no-route", "forwarding-loop", "credit-loop", "uneven-load"}
