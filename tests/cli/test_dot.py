"""Pictures, as Graphviz itself reads them."""
import json
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")

UNSEEN, ADDED, REMOVED, CHANGED, DEGRADED = "#8e44ad", "#00873e", "#d7191c", "#0057d9", "#e86a00"
MISSING, MISPLACED = REMOVED, "#00838f"


def words(item):
    return " ".join(step["text"].strip() for step in item.get("_ldraw_", []) if step["op"] == "T")


class Picture:
    def __init__(self, tools, source):
        result = tools.run("dot", "-Tjson", input=source)
        assert result.stderr == ""
        graph = json.loads(result.stdout)
        by_id = {item["_gvid"]: item for item in graph.get("objects", []) if "pos" in item}
        self.legend = words(graph)
        self.nodes = {words(node): node for node in by_id.values()}
        self.edges = [edge | {"ends": (words(by_id[edge["tail"]]), words(by_id[edge["head"]]))}
                      for edge in graph.get("edges", []) if edge.get("style") != "invis"]

    def in_colour(self, colour):
        return [edge["ends"] for edge in self.edges if edge["color"] == colour]

    def heights(self, word):
        return {float(node["pos"].split(",")[1]) for label, node in self.nodes.items() if word in label}


@pytest.fixture
def draw(netdisc, tools):
    return lambda *command, form="dot", **options: Picture(tools, netdisc(*command, "--format", form, **options).stdout)


def test_a_small_fabric_has_its_tiers_and_hosts(draw):
    picture = draw("discover", "--sim", "fattree:4:2")
    [spines], [leaves], [hosts] = picture.heights("spine"), picture.heights("leaf"), picture.heights("node")
    assert spines > leaves > hosts
    assert (len(picture.nodes), len(picture.edges)) == (14, 16)
    assert "Lines are 4xHDR" in picture.legend


def test_only_a_host_with_a_bad_cable_is_not_folded(draw):
    picture = draw("discover", "--sim", "fattree:8:2", "--fault", "rate node00013 1xHDR")
    assert len(picture.nodes) == 13 and "leaf02 4 hosts" in picture.nodes
    assert picture.in_colour(DEGRADED) == [("leaf03 3 hosts", "node00013 mlx5_0")]
    assert "(1) leaf03 port 2 <-> node00013 mlx5_0 port 1: 1xHDR, could be 4xHDR" in picture.legend


def test_parallel_cables_are_bundled_but_for_the_bad_one(draw):
    rates = {1: "4xHDR", 2: "4xHDR", 3: "1xHDR", 4: "4xHDR"}
    text = "\n".join(f'Switch 4 "S-{own:016x}" # "s{own}"\n' +
                     "".join(f'[{n}] "S-{far:016x}"[{n}] # "s{far}" lid 0 {rate}\n' for n, rate in rates.items())
                     for own, far in [(1, 2), (2, 1)])
    picture = draw("show", "-", input=text)
    assert sorted(words(edge) for edge in picture.edges) == ["(1) 1xHDR", "3 \u00d7 4xHDR"]


def test_a_silent_port_is_shown(draw):
    picture = draw("discover", "--sim", "fattree:4:2", "--fault", "dead node00001", status=3)
    assert picture.nodes["(1) leaf00 1 port unknown"]["color"] == UNSEEN
    assert "leaf00 port 2: link is up, but the far end did not answer" in picture.legend


def test_a_diff_has_each_kind_in_its_colour(netdisc, draw):
    netdisc("discover", "--sim", "fattree:8:2", "--fault", "unplug node00009", "-o", "before.snap")
    command = ("diff", "before.snap", "--sim", "fattree:8:2", "--fault",
               "unplug leaf01:5; dead leaf05; state leaf04:7 init; describe node00029 gpu; unplug node00013")
    picture = draw(*command, status=1)
    assert picture.in_colour(ADDED) == [("leaf02 3 hosts", "(1) node00009 mlx5_0")]
    assert [head for _, head in picture.in_colour(REMOVED)] == ["leaf01 4 hosts", "(2) node00013 mlx5_0"]
    assert [head for _, head in picture.in_colour(CHANGED)] == ["leaf04 4 hosts"]
    assert [head for _, head in picture.in_colour(UNSEEN)] == ["(6) leaf05 4 hosts"] * 4
    assert picture.nodes["(5) gpu"]["color"] == CHANGED
    assert draw(*command, "--ignore", "link-removed,node-removed", status=1).in_colour(REMOVED) == []


@pytest.mark.parametrize("name", ['a"] b [c="', "<b>&amp;</b>]]>", "\\N \\G \\n\\", "caf\u00e9 {|}", "<!-- &lt;"])
def test_hostile_names_are_drawn_as_they_are(netdisc, tools, tmp_path, name):
    (tmp_path / "names").write_text(f"0x0002c90200100006 x{name}x\n")
    source = netdisc("discover", "--sim", "fattree:4:2", "--fault", "rate leaf01:3 1xHDR", "--format", "dot",
                     "--node-name-map", "names").stdout
    picture = tools.run("dot", "-Tsvg", input=source)
    texts = [item.text for item in ElementTree.fromstring(picture.stdout).iter("{http://www.w3.org/2000/svg}text")]
    assert picture.stderr == ""
    assert f"x{name}x" in texts and any(f"<-> x{name}x port 3" in text for text in texts)


@pytest.mark.parametrize("seed", range(6))
def test_graphviz_takes_any_shape(draw, seed):
    command = ("discover", "--sim", f"random:{2 + seed * 3}:{4 + seed * 6}:{seed}")
    whole, narrow = draw(*command), draw(*command, form="dot-problems")
    assert whole.edges
    assert len(narrow.in_colour(DEGRADED)) == len(whole.in_colour(DEGRADED))


@pytest.mark.parametrize("form", ["dot", "dot-problems"])
def test_a_missing_uplink_is_a_dotted_line(draw, form):
    picture = draw("discover", "--sim", "fattree:8:2", "--fault", "unplug leaf02:7", form=form)
    assert [edge["ends"] for edge in picture.edges if edge.get("style") == "dotted"] == [
        ("spine02", "(1) leaf02 4 hosts")]
    assert "(1) few-uplinks: leaf02: has 3 uplinks" in picture.legend


def test_no_cable_is_called_missing_behind_a_port_that_is_unknown(draw):
    picture = draw("discover", "--sim", "fattree:8:2", "--fault", "dead spine02", status=3)
    assert picture.in_colour(MISSING) == [] and "(2)" not in picture.legend
    assert "(1) what seems to be one switch did not answer on 8 links" in picture.legend
    assert sum(label.startswith("(1) leaf0") for label in picture.nodes) == 8


@pytest.mark.parametrize("faults", [
    "dead leaf03; dead leaf04", "state leaf02:5 init; rate leaf02:5 1xHDR", "dead node00009; dead node00010",
    "unplug leaf01:5; plug leaf01:5 leaf01:5", "lid node00005 3", "guid leaf01 leaf02"])
def test_each_note_and_each_place_of_a_finding_is_drawn(netdisc, draw, faults):
    netdisc("discover", "--sim", "fattree:8:2", "--fault", faults, "-o", "a.snap", status=None)
    checked = json.loads(netdisc("check", "a.snap", "--format", "json", status=1).stdout)
    picture = draw("show", "a.snap", form="dot-problems", status=None)
    labels = " ".join([*picture.nodes, *map(words, picture.edges),
                       *(words({"_ldraw_": edge.get("_xldraw_", [])}) for edge in picture.edges)])
    assert set(re.findall(r"\(\d+\)", picture.legend)) == set(re.findall(r"\(\d+\)", labels)) != set()
    assert {entry[key]["guid"] for entry in checked["findings"] + checked["warnings"] for key in ("at", "other")
            if key in entry} <= {node["name"] for node in picture.nodes.values() if "penwidth" in node}


def test_many_notes_of_one_kind_leave_room_for_the_others(draw):
    faults = "; ".join(f"rate node{number:05} 1xHDR" for number in range(1, 41)) + "; unplug leaf09:12"
    picture = draw("discover", "--sim", "fattree:16:2", "--fault", faults, form="dot-problems")
    assert "(41) few-uplinks: leaf09" in picture.legend and "and 11 more" in picture.legend
    assert "few-uplinks: leaf09" in picture.nodes["(41) leaf09 8 hosts"]["tooltip"]


@pytest.mark.parametrize("options, remark", [
    (["ring:6"], "Not checked: the switches show no regular pattern"),
    (["fattree:8:2", "--fault", 'describe node00005 ""'], "Not drawn: 1 no-description warning"),
    (["fattree:8:2", "--fault", "firmware leaf02 27.1.1", "--with", "firmware"], "Not drawn: 1 firmware-mismatch")])
def test_an_empty_picture_does_not_pass_for_health(netdisc, draw, options, remark):
    netdisc("discover", "--sim", *options, "-o", "a.snap")
    assert remark in draw("show", "a.snap", form="dot-problems").legend


@pytest.mark.parametrize("form", ["dot", "dot-problems"])
def test_graphviz_takes_labelled_cables_inside_a_tier(draw, form):
    """One of two parallel cables is slow, and they pass the switch between their ends."""
    faults = "plug leaf01:1 leaf04:1; plug leaf01:2 leaf04:2; rate leaf01:1 1xHDR"
    free = "".join(f"unplug leaf0{leaf}:{port}; " for leaf in (1, 4) for port in (1, 2))
    picture = draw("discover", "--sim", "fattree:8:2", "--fault", free + faults, form=form)
    [(first, second)] = picture.in_colour(DEGRADED)
    assert picture.heights(first) != picture.heights(second)
    assert min(picture.heights("spine")) > max(picture.heights("leaf"))


def test_a_fabric_without_a_manager_has_one_note(ibsim, fattree, tools):
    picture = Picture(tools, ibsim(fattree(4, 2)).run("netdisc", "discover", "--format", "dot-problems").stdout)
    assert "(1) link-not-active: all 16 links are up, but none is active" in picture.legend


def test_crossed_rails_and_a_missing_adapter_are_drawn_with_their_leaves(draw):
    faults = ('unplug unit02-leaf00:3; unplug unit02-leaf01:3; plug unit02-leaf00:3 "gpu0034 mlx5_1"; '
              'plug unit02-leaf01:3 "gpu0034 mlx5_0"; unplug unit01-leaf02:4')
    picture = draw("discover", "--sim", "rails:4:16:4", "--fault", faults, form="dot-problems")
    assert sorted(picture.in_colour(MISPLACED)) == [("unit02-leaf00 15 hosts", "gpu0034 mlx5_1"),
                                                    ("unit02-leaf01 15 hosts", "gpu0034 mlx5_0")]
    assert picture.in_colour(MISSING) == [("unit01-leaf02 15 hosts", "(1) gpu0019 mlx5_0")]
    assert not any("unit03" in label for label in picture.nodes)


def test_neighbours_are_drawn_only_while_they_are_few(draw):
    small = draw("discover", "--sim", "fattree:8:2", "--fault", "dead node00005", form="dot-problems", status=3)
    assert sorted(small.nodes) == ["(1) leaf01 3 hosts 1 port unknown", *(f"spine0{n}" for n in range(4))]
    large = draw("discover", "--sim", "fattree:36:2", "--fault", "rate leaf01:19 1xHDR", form="dot-problems")
    assert sorted(large.nodes) == ["leaf01 18 hosts", "spine00"]


def test_a_healthy_fabric_has_no_problem_to_draw(draw):
    picture = draw("discover", "--sim", "fattree:8:2", form="dot-problems")
    assert not picture.nodes and "There is no problem to draw." in picture.legend


def test_a_diff_is_narrowed_to_its_changes(netdisc, draw):
    netdisc("discover", "--sim", "fattree:36:2", "-o", "before.snap")
    picture = draw("diff", "before.snap", "--sim", "fattree:36:2", "--fault", "unplug leaf01:19; dead node00100",
                   form="dot-problems", status=1)
    assert picture.in_colour(REMOVED) == [("spine00", "leaf01 18 hosts")]
    assert sorted(picture.nodes) == ["(2) node00100 mlx5_0", "leaf01 18 hosts", "leaf05 17 hosts 1 port unknown",
                                     "spine00"]


def test_a_real_cluster_shows_its_thin_bundles_and_missing_cables(draw, corpus):
    picture = draw("show", corpus / "topograph-example.topo")
    trunks = [edge for edge in picture.edges if "SPINE" in edge["ends"][0] and "LEAF" in edge["ends"][1]]
    assert sum("IBSPINE" in label or "IBLEAF" in label for label in picture.nodes) == 40
    assert [words(edge) for edge in trunks if words(edge)] == ["4xNDR"] * 6
    assert "Lines are 2 \u00d7 4xNDR" in picture.legend
    assert len(picture.in_colour(MISSING)) == 9 * 31 - sum(edge["color"] != MISSING for edge in trunks) + 6


def test_the_problems_of_a_large_cluster_take_few_nodes(draw, corpus):
    picture = draw("show", corpus / "selene-compute.topo", form="dot-problems")
    assert (len(picture.nodes), len(picture.in_colour(MISSING))) == (53, 29)
