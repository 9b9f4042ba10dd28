"""What was not seen or not checked looks neither missing nor sound."""
import pytest


def test_the_headline_is_green_only_if_all_was_checked(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "sound.topo")
    (tools.cwd / "lone.net").write_text('Hca 1 "alone"\n')
    for source, heading in (("sound.topo", "Nothing wrong in what could be checked"),
                            ("lone.net", "There is no link to check")):
        assert page.open(report(source)).heading == heading
        assert page.texts(".verdict.well") == []


def test_a_faulty_row_of_the_plan_is_not_called_well(page, tools):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "planned.snap")
    tools.run("netdisc", "show", "planned.snap", "-o", "rows.csv")
    rows = (tools.cwd / "rows.csv").read_text().splitlines()
    (tools.cwd / "rows.csv").write_text("\n".join([*rows, rows[-1].replace("leaf07", "leaf06")]) + "\n")
    tools.run("netdisc", "report", "--sim", "planned.snap", "--plan", "rows.csv", "-o", "rows.html", status=2)
    assert page.open(tools.cwd / "rows.html").heading == "Nothing wrong in what could be checked"


@pytest.mark.parametrize("shape, fault, cells", [
    ("fattree:8:2", "dead leaf03", [f"Other ports, spine0{spine}" for spine in range(4)]),
    ("fattree:8:2", "dead spine00", [f"leaf0{leaf}, Other ports" for leaf in range(8)]),
    ("fattree:4:3", "dead pod01-leaf01", ["Other ports, pod01-spine00", "Other ports, pod01-spine01"]),
    ("torus:4:4", "dead switch10", [f"switch{switch:02}, Other ports" for switch in (6, 9, 11, 14)]),
])
def test_a_silent_switch_is_unseen_on_the_map(page, report, shape, fault, cells):
    page.open(report("--sim", shape, "--fault", fault))
    assert "Part of the fabric was not seen" in page.text
    page.follow("Map")
    assert sorted(page.labels("td.marked")) == [f"{cell}: unseen" for cell in cells]
    page.follow("Hosts")
    assert page.labels("td.marked") == []


@pytest.mark.parametrize("fault", ["dead node00021", "dead node00023; unplug leaf05:3"])
def test_a_silent_host_is_in_the_grid_and_not_on_the_map(page, report, fault):
    page.open(report("--sim", "fattree:8:2", "--fault", fault), "#map")
    assert page.labels("td.marked") == []
    page.follow("Hosts")
    assert page.texts("td.marked") == ["?"]


def test_the_hosts_of_a_silent_leaf_do_not_look_complete(page, report):
    page.open(report("--sim", "rails:4:8:4", "--fault", "dead unit02-leaf01"), "#hosts")
    assert page.labels("td.marked") == [f"gpu00{host}, Other links: unseen" for host in range(16, 24)]
    page.click(page.find("td.marked"))
    assert page.heading == "gpu0016"
    assert "Unseen\n1 link" in page.text


def test_a_silent_adapter_is_unseen_on_its_rail_and_counts_once(page, report):
    page.open(report("--sim", "rails:4:8:4", "--fault", 'dead "gpu0009 mlx5_1"'))
    assert page.texts(".where")[1].split()[-3:] == ["?", "1", "unseen"]
    page.follow("Hosts")
    assert page.labels("td.marked")[0] == "gpu0009, rail 2 · unit01-leaf01: unseen"


def test_what_is_gone_keeps_its_name_and_place(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "whole.snap")
    page.open(report("--sim", "whole.snap", "--since", "whole.snap", "--fault", "dead leaf03; unplug leaf05:2"), "#map")
    assert page.labels("td.marked") == [f"leaf03, spine0{spine}: unseen" for spine in range(4)]
    page.follow("Hosts")
    assert page.labels("td.marked") == ["leaf05, 2: no cable, missing"]
    page.search("node00021")
    assert page.heading == "leaf05"
    assert page.rows("Ports")[1]["Peer"] == "expected: node00021 mlx5_0"


def test_a_host_behind_a_silent_leaf_is_not_simply_absent(page, tools, report):
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "wanted.snap")
    tools.run("netdisc", "show", "wanted.snap", "-o", "wanted.csv")
    page.open(report("--sim", "wanted.snap", "--plan", "wanted.csv", "--fault", "dead leaf03"))
    assert page.texts(".where")[1].endswith("Nothing is marked in the part that was seen")
    page.search("node00013")
    assert "It may be in the part of the fabric that was not seen" in page.text
    [mention] = page.texts(".lines li")
    assert "leaf03 port 2" in mention


def test_counters_that_were_not_read_are_not_called_clean(page, report):
    page.open(report("--sim", "fattree:8:2", "--counters", "--fault", "forward leaf00 leaf03 none"), "#counters")
    assert "gave no counters, so these lists may be incomplete" in page.text
    page.search("leaf03")
    assert {row["Errors"] for row in page.rows("Ports")} == {"not read"}
