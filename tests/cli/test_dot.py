"""Pictures, as Graphviz itself reads them."""
import json
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")

UNSEEN, ADDED, REMOVED, CHANGED, DEGRADED = "#8e44ad", "#00873e", "#d7191c", "#0057d9", "#e86a00"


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
    return lambda *command, **options: Picture(tools, netdisc(*command, "--format", "dot", **options).stdout)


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
    assert draw("discover", "--sim", f"random:{2 + seed * 3}:{4 + seed * 6}:{seed}").edges


def test_a_real_cluster_shows_its_thin_bundles(draw, corpus):
    picture = draw("show", corpus / "topograph-example.topo")
    assert len(picture.nodes) == 40
    assert [words(edge) for edge in picture.edges if words(edge)] == ["4xNDR"] * 6
    assert "Lines are 2 \u00d7 4xNDR" in picture.legend
