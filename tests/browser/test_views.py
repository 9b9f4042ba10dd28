"""Each view shows what netdisc found, at its place."""
import json

import pytest

import harness


def visit_tabs(page):
    for tab in page.texts("nav a"):
        page.follow(tab.rstrip("0123456789,"))
        yield tab


def test_a_sound_fabric_says_so(page, report):
    page.open(report("--sim", "fattree:8:2"))
    assert page.heading == "Nothing wrong was found"
    assert page.texts("nav a") == ["Summary", "Map", "Hosts"]
    assert len(page.labels(".overview a")) == 12
    for _ in visit_tabs(page):
        assert page.labels("main .marked") == []


def test_the_summary_has_the_worst_first(page, faulty):
    page.open(faulty)
    assert page.heading.startswith("1 finding, ")
    assert page.texts("main h2")[:2] == ["Findings", "Warnings"]
    assert "unit00-leaf01: missing" in page.labels(".overview .marked")
    page.click(page.find(".level.finding .places a"))
    assert "1xHDR" in page.texts("tr.chosen")[0]


def test_the_map_tells_marks_apart_without_colour(page, faulty):
    page.open(faulty, "#map")
    marks = dict(zip(page.labels("td.marked"), page.texts("td.marked")))
    assert [(label.split(",")[0], label.split(", ")[-1], sign) for label, sign in marks.items()] == [
        ("unit00-leaf01", "missing", "✕"), ("unit01-leaf02", "slow", "▼")]
    legend = [item.split("\n") for item in page.texts(".legend li")]
    assert all(key in legend for key in (["✕", "missing"], ["▼", "slow"], ["Δ", "changed"], ["?", "unseen"]))


def test_a_warning_leads_to_its_row_of_the_map(page, faulty):
    page.open(faulty).click(page.find(".level.warning a[href^='#map']"))
    assert page.texts("tr.chosen th") == ["unit00-leaf01"]
    assert page.focused.accessible_name.endswith("missing")


def test_the_grid_shows_crossed_rails_and_a_missing_adapter(page, faulty):
    page.open(faulty, "#hosts")
    assert page.labels("td.marked") == ["gpu0018, rail 1 · unit02-leaf00: no cable, missing",
                                        "gpu0009, rail 1 · unit01-leaf00: 1 cable, misplaced",
                                        "gpu0009, rail 2 · unit01-leaf01: 1 cable, misplaced"]
    page.click(page.find("td.wrong"))
    assert page.heading == "gpu0009 mlx5_1"


def test_the_grid_names_the_adapter_on_each_rail(page, faulty):
    page.open(faulty, "#hosts/unit-2/host/gpu0009")
    assert page.texts("tbody tr:first-child td") == ["mlx5_0", "mlx5_1", "mlx5_2", "mlx5_3"]
    assert page.texts("tr.chosen td") == ["⇄mlx5_1", "⇄mlx5_0", "mlx5_2", "mlx5_3"]


def test_a_small_map_has_its_tiers_and_a_switchs_own_fault(page, report):
    page.open(report("--sim", "fattree:8:2", "--fault", "lid leaf03 0; lid spine01 0"), "#map")
    assert page.labels(".tier") == ["Spines: 4", "Leaves: 8"]
    assert page.labels("td.marked") == ["leaf03, Switch itself: other problem", "Switch itself, spine01: other problem"]
    page.follow("Summary")
    assert [" ".join(text.split()) for text in page.texts(".where")[:2]] == [
        "Switches ! 2 with other problems", "Cables between switches Nothing is marked"]


def test_a_new_host_counts_once(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "--fault", "unplug leaf02:1", "-o", "fewer.snap")
    page.open(report("--sim", "fattree:8:2", "--since", "fewer.snap"))
    assert page.texts(".where")[-1].split()[-3:] == ["Δ", "1", "changed"]


def test_a_new_cable_is_marked_as_changed(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "--fault", "unplug leaf02:5", "-o", "unplugged.snap")
    page.open(report("--sim", "fattree:8:2", "--since", "unplugged.snap"), "#map")
    assert page.labels("td.marked") == ["leaf02, spine00: 1 cable, changed"]


def test_a_lost_host_is_not_called_well(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "before.snap")
    tools.run("netdisc", "show", "before.snap", "-o", "before.csv")
    broken = ("--sim", "before.snap", "--fault", "unplug leaf05:2")
    assert page.open(report(*broken, "--since", "before.snap")).heading == "No findings, but the fabric has changed"
    assert page.open(report(*broken, "--plan", "before.csv")).heading == "Cables differ from the plan"
    assert page.open(report("--sim", "before.snap", "--fault", "unplug leaf05:5", "--plan", "before.csv")).heading == (
        "Cables differ from the plan; 1 warning")


def test_a_panel_has_each_ports_peer_rate_and_errors(page, full):
    page.open(full).search("unit00-leaf02")
    rows = page.rows("Ports")
    assert [row["Port"] for row in rows] == [str(port) for port in range(1, len(rows) + 1)]
    assert (rows[0]["Peer"], rows[0]["Errors"]) == ("gpu0000 mlx5_2 port 1", "none")
    assert rows[0]["Rate"].startswith("4x")
    assert rows[10]["Errors"] == "SymbolErrorCounter 5,000"


def test_a_host_lists_its_adapters_by_rail(page, faulty):
    page.open(faulty, "#host/gpu0009")
    assert [row["Rail"] for row in page.rows("Ports")] == ["2", "1", "3", "4"]


def test_changes_work_list_routing_and_hot_links(page, full):
    page.open(full).follow("Changes")
    assert page.heading == "Changes since monday.snap"
    assert "unit00-leaf01 port 9" in page.text
    page.follow("Work list")
    assert [text.split("\n")[-2] for text in page.texts(".kind h3")] == ["miswired", "missing", "wrong-rate"]
    page.follow("Routing")
    assert {row["Direction"] for row in page.rows("Link loads")} == {"Leaves to spines", "Spines to leaves"}
    loads = [int(row["Load"]) for row in page.rows("Most loaded links")]
    assert loads == sorted(loads, reverse=True) and loads[0] > 0
    page.follow("Hot links")
    assert [(row["Port"], row["Sent"]) for row in page.rows("Busiest links")] == [("unit00-leaf00 port 12", "2 GB")]
    assert page.rows("Longest waits")[0]["Port"] == "unit00-leaf00 port 12"
    assert page.rows("Ports with errors")[0]["Port"] == "unit00-leaf02 port 11"


def test_hot_links_have_rates_if_the_counters_were_read_twice(page, report):
    rises = {"leaf01:5 PortXmitData": 9e9, "leaf02:6 PortXmitData": 12e9, "leaf00:1 PortXmitData": 3e6,
             "leaf01:5 PortXmitWait": 9e8, "leaf04:5 SymbolErrorCounter": 500}
    faults = [f"after 1s errors {counter} +{rise:.0f}" for counter, rise in rises.items()]
    faults += ["errors leaf04:5 SymbolErrorCounter 40", "errors leaf07:5 PortXmitData 99000000000"]
    page.open(report("--sim", "fattree:8:2", "--counters", "--fault", ";".join(faults)), "#counters")
    assert [(row["Port"], row["Sent"], row["Of the rate"]) for row in page.rows("Busiest links")] == [
        ("leaf02 port 6", "24 GB/s", "96%"), ("leaf01 port 5", "18 GB/s", "72%"), ("leaf00 port 1", "6 MB/s", "<1%")]
    [wait] = page.rows("Longest waits")
    assert int(wait["PortXmitWait, ticks/s"].replace(",", "")) == pytest.approx(4.5e8, rel=0.01)
    assert page.rows("Ports with errors")[0]["Errors"] == "SymbolErrorCounter 540 (+500)"
    page.follow("leaf01 port 5")
    assert page.rows("Ports")[4]["Sent"] == "72%"


def test_a_warning_keeps_its_links_when_the_plan_misses_the_same_cable(page, full):
    page.open(full)
    links = dict(zip((text.split("\n")[-2] for text in page.texts(".kind h3")), page.texts(".kind .lines")))
    assert links["few-uplinks"].endswith("Show on the map")
    assert links["missing-adapter"].endswith("Show in the grid")


def test_switches_of_one_name_are_told_apart(page, report):
    page.open(report("--sim", "fattree:8:2", "--fault", "describe leaf01 Quantum; describe leaf02 Quantum"), "#map")
    assert len({name for name in page.texts("tbody th") if name.startswith("Quantum (0x")}) == 2


def test_sheets_without_marks_are_drawn_on_request(page, report):
    page.open(report("--sim", "rails:2:2:12", "--fault", "rate unit07-leaf01:1 1xHDR"), "#hosts")
    assert page.texts(".sheet h3") == ["Unit 8"]
    page.click(page.find(".note button"))
    assert len(page.texts(".sheet tbody th")) == 24


def test_long_lists_unfold_to_their_end(page, report):
    faults = ";".join(f"lid node{host:05} 0" for host in range(1, 31))
    page.open(report("--sim", "fattree:8:2", "--fault", faults)).click(page.find(".finding summary"))
    page.click(page.find(".finding details .more"))
    assert len(page.texts(".finding .entries li")) == 30


@pytest.mark.parametrize("shape, rows_per_cable", [("fattree:8:3", 1), ("fattree:100:2", 1), ("torus:8:8", 2),
                                                   ("dragonfly:4:3", 2), ("chain:1", 2)])
def test_the_map_holds_every_cable_between_switches(page, tools, report, shape, rows_per_cable):
    tools.run("netdisc", "discover", "--sim", shape, "-o", "shape.topo")
    records = [text for text in (tools.cwd / "shape.topo").read_text().split("\n\n") if "\nSwitch" in text]
    cables = sum(line.startswith("[") and '"S-' in line for text in records for line in text.splitlines()) // 2
    page.open(report("shape.topo"), "#map")
    drawn = 0
    for sheet in page.evaluate("[...document.querySelectorAll('.sheet h3 a, .chips a')].map(link => link.hash)"):
        page.evaluate("location.hash = arguments[0]", sheet)
        page.settle()
        drawn += sum(1 if text == "·" else int(text) for text in page.texts("td.cabled"))
    assert drawn == cables * rows_per_cable


def test_an_irregular_fabric_has_every_view(page, report):
    page.open(report("--sim", "random:12:40:3", "--counters", "--routing"))
    assert [page.heading for _ in visit_tabs(page)][1:] == ["Map", "Hosts", "Routing", "Hot links and errors"]


def test_a_fabric_without_a_switch(page, tools, report):
    (tools.cwd / "pair.net").write_text('Hca 1 "left"\n[1] "right"[1]\n\nHca 1 "right"\n[1] "left"[1]\n')
    page.open(report("pair.net"), "#map")
    assert "no switch" in page.text
    page.follow("Hosts")
    assert page.texts("tbody th") == ["left", "right"]


def test_text_from_the_fabric_stays_text(page, report):
    names = {"leaf01": "</script><img src=x onerror=alert(1)>", "spine00": "<!--<script>@DATA@ &lt %zz #a/b",
             "node00003": "<b>bold</b> mlx5_0", "node00004": "__proto__ mlx5_0"}
    faults = ";".join(f"describe {node} {json.dumps(name)}" for node, name in names.items())
    page.open(report("--sim", "fattree:8:2", "--fault", faults + ";rate leaf01:5 1xHDR", "--counters", "--routing"))
    assert names["leaf01"] in page.text
    for _ in visit_tabs(page):
        assert page.texts("img, b, main script") == []
    for name in names.values():
        page.search(name)
        assert page.heading == name
        assert page.texts("img, b, main script") == []


def test_without_scripts_the_summary_remains(page, faulty):
    page.open(faulty, scripts=False)
    assert "unit00-leaf01" in page.find("main").text


def test_48896_nodes(page, report):
    page.open(report("--sim", "fattree:64:3:44", "--fault", "unplug pod17-leaf05:40"))
    assert "48896 nodes" in page.text
    page.follow("Map")
    assert [label.split(",")[0] for label in page.labels("td.marked")] == ["pod17-leaf05"]
    page.search("node45055")
    assert page.rows("Ports")[0]["Peer"] == "pod43-leaf31 port 32"


@pytest.mark.parametrize("name, view, mark, count", [("topograph-example.topo", "#hosts", "wrong", 2),
                                                     ("selene-compute.topo", "#map", "missing", 29)])
def test_real_fabrics(page, report, name, view, mark, count):
    if not (harness.CORPUS / name).exists():
        pytest.skip(f"{harness.CORPUS} does not hold {name}")
    page.open(report(harness.CORPUS / name), view)
    assert len(page.labels(f"td.{mark}")) == count
