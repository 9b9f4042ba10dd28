"""A fabric, its files and its algebra."""
import copy
import datetime
import operator

import pytest
from gi.repository import Netdisc

from looping import Code, fails, kinds, names


def test_a_fabric_is_a_collection_of_its_nodes(fabric):
    assert (len(fabric), len(fabric.switches), len(fabric.adapters), len(fabric.hosts)) == (44, 12, 32, 32)
    assert [node.guid for node in fabric] == sorted(node.guid for node in fabric.nodes)
    assert list(reversed(fabric)) == fabric.nodes[::-1]
    assert len(fabric.links) == 64 and all(port.peer == peer for port, peer in fabric.links)
    assert fabric.complete and fabric.problems == []
    assert str(fabric.origin) == "node00000 mlx5_0 port 1"
    assert abs(datetime.datetime.now(datetime.timezone.utc) - fabric.time) < datetime.timedelta(hours=1)
    assert repr(fabric) == "<Netdisc.Fabric 44 nodes>"


def test_a_node_is_found_by_whatever_names_it(fabric):
    node = fabric["node00009"]
    guids = node.guid, hex(node.guid), f"{node.guid:#018X}", node.port(1).guid
    for key in "node00009 mlx5_0", *guids, node, node.port(1), node.host:
        assert key in fabric and fabric[key] == node
    assert fabric.find_lid(node.port(1).lid) == [node.port(1)]
    for key in "leaf99", "", 1, -1, 2**64, "0x1":
        assert key not in fabric
        with pytest.raises(KeyError, match="is no node"):
            fabric[key]


def test_a_leaf_knows_its_hosts_and_ports(fabric):
    leaf = fabric["leaf02"]
    assert names(leaf.hosts) == ["node00008", "node00009", "node00010", "node00011"]
    assert (leaf.type, leaf.tier, fabric["spine00"].tier, fabric["node00000"].tier) == ("switch", 1, 2, None)
    assert [port.number for port in leaf.ports] == list(range(1, 9))
    port = leaf.port(6)
    assert (str(port.peer), port.link_status, port.state, port.width, port.speed) == (
        "spine01 port 3", "linked", "active", 4, "HDR")
    assert leaf.host is None and leaf.firmware_version is None and port.counters is None
    for key in 9, -1, 2**40, "99/9":
        with pytest.raises(KeyError, match="leaf02 has no port"):
            leaf.port(key)


def test_a_host_has_several_adapters():
    fabric = Netdisc.Simulator("rails:4:4").fabric
    host = fabric.host("gpu0001")
    assert names(host.adapters) == [f"gpu0001 mlx5_{rail}" for rail in range(4)]
    assert fabric.find("gpu0001") == sorted(host.adapters) and host.adapters[2].host == host
    with pytest.raises(KeyError, match="means 4 nodes"):
        fabric["gpu0001"]
    assert len(fabric.cut("gpu0001")) == 4


def test_counterparts_in_two_fabrics_are_equal(sim, engine, fabric):
    assert engine.scan() == fabric and copy.deepcopy(fabric) is fabric
    sim.apply("unplug node00009")
    later = engine.scan()
    assert fabric.host("node00009") not in later and fabric["node00009"].port(1) not in later
    assert fabric.host("node00008") in later and fabric["leaf02"].port(2) in later
    assert later != fabric and fabric != 44 and fabric["leaf02"] != "leaf02"
    assert names(set(fabric) - set(later)) == names(set(fabric.hosts).difference(later.hosts).pop().adapters)
    assert [str(port.node) for link in set(fabric.links) - set(later.links) for port in sorted(link, key=str)] == [
        "leaf02", "node00009 mlx5_0"]


@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne])
def test_values_compare_by_what_they_are(fabric, compare):
    for first in fabric.switches:
        for second in fabric.switches:
            assert compare(first, second) == compare(first.guid, second.guid)
    if compare not in (operator.eq, operator.ne):
        for pair in (fabric, fabric), (fabric.nodes[0], fabric.hosts[0]):
            with pytest.raises(TypeError):
                compare(*pair)


def test_values_fill_columns(fabric):
    leaf = fabric["leaf02"]
    assert f"{leaf:8}|{leaf.port(1):>15}|{leaf.hosts[0]:.4}" == "leaf02  |  leaf02 port 1|node"


def test_text_is_not_cut_at_a_null(sim, engine, fabric):
    for call, text in ((fabric.node, "leaf02"), (fabric.host, "node00001"), (fabric.cut, "node00001"),
                       (fabric["leaf02"].port, "1"), (fabric.to_bytes, "json"), (engine.query_paths, "5"),
                       (sim.apply, "dead leaf02")):
        with pytest.raises(ValueError, match="null"):
            call(text + "\0 and more")


def test_text_from_the_fabric_is_safe_to_print(sim, engine, fabric):
    sim.apply(r'describe leaf02 "a\033[2J\377b"')
    later = engine.scan()
    node = later[fabric["leaf02"]]
    change, = fabric.diff(later)
    assert node.raw_description == b"a\033[2J\377b"
    for text in node.name, node.description, str(node), str(node.port(1)), str(change), change.to_json():
        assert text.isprintable()
    assert change.data["kind"] == change.kind


@pytest.mark.parametrize("name, begins", [("a.snap", None), ("a.JSON", b"{"), ("a.topo", b"#"), ("a\udcff", b"#")])
def test_what_is_saved_is_loaded(fabric, tmp_path, name, begins):
    fabric.save(tmp_path / name)
    data = (tmp_path / name).read_bytes()
    assert data.startswith(begins) if begins else data == fabric.to_bytes("snapshot")
    assert not fabric.diff(Netdisc.Fabric.load(tmp_path / name))
    assert Netdisc.Fabric.parse(data) == Netdisc.Fabric.load(str(tmp_path / name))


def test_a_snapshot_keeps_tables_counters_and_firmware(engine, fabric):
    full = engine.read_firmware(engine.read_counters(engine.read_tables(fabric)))
    loaded = Netdisc.Fabric.parse(full.to_bytes("snapshot"))
    assert loaded["leaf02"].port(1).counters["SymbolErrorCounter"] == 0
    assert loaded["leaf02"].firmware_version == "27.2012.1010"
    assert [trace.end for trace in loaded.trace("node00000", "node00031")] == ["arrived"]
    assert loaded.check(routing=True) == []


def test_a_bad_file_raises_an_error_that_names_it(fabric, tmp_path):
    with fails(Code.NOT_FOUND, "absent"):
        Netdisc.Fabric.load(tmp_path / "absent")
    with fails(Code.NOT_FOUND, "absent"):
        fabric.save(tmp_path / "absent" / "a.snap")
    with fails(Code.INVALID_ARGUMENT, "there is no format 'xml'"):
        fabric.save(tmp_path / "a", "xml")
    with fails(Code.INVALID_ARGUMENT, "Graphviz draws"):
        fabric.save(tmp_path / "a.PNG")
    for data in b"", "nonsense", b"\xff\0", fabric.to_bytes("snapshot")[:-9]:
        with fails(Code.INVALID_DATA):
            Netdisc.Fabric.parse(data)
    with pytest.raises(ValueError):
        fabric.save(tmp_path / "a\0b")
    assert list(tmp_path.iterdir()) == []


def test_a_name_map_renames(fabric, tmp_path):
    (tmp_path / "map").write_text(f'{fabric["leaf02"].guid:#x} "rack7"\n')
    assert fabric.with_names(tmp_path / "map")["rack7"] == fabric["leaf02"]


def test_a_search_gives_hops_routes_and_paths(fabric):
    search = fabric.bfs()
    assert [search.hops(node) for node in search] == [0] + [1] + [2] * 7 + [3] * 7 + [4] * 28
    assert search.route("leaf00") == "0,1"
    path = search.path("node00031")
    assert search.route("node00031") == ",".join(["0", *(str(port.number) for port in path)])
    assert path[-1].peer.node == fabric["node00031"]
    apart = fabric.cut(["leaf00", "leaf01"]).bfs("leaf00")
    assert apart.hops("leaf01") is None
    assert len(apart) == 1 and "leaf00" in apart and "leaf01" not in apart and "leaf99" not in apart
    assert fabric.bfs(fabric.host("node00008")).hops(fabric.host("node00009")) == 2
    with fails(Code.HOST_UNREACHABLE, "no known way leads to leaf01"):
        apart.path("leaf01")


def test_a_diff_names_changes_and_what_fell_out_of_sight(sim, engine, fabric):
    sim.apply("dead leaf05")
    diff = fabric.diff(engine.scan())
    assert diff and diff.changes == [] and kinds(diff) == ["unseen"]
    assert diff.unseen[0].cause.name == "leaf05" and len(diff.unseen[0].nodes) == 5
    assert kinds(engine.scan().diff(fabric).learned) == ["learned"]

    sim.apply("heal leaf05; rate leaf01:5 1xHDR")
    change, = fabric.diff(engine.scan())
    assert (change.kind, change.old_port.width, change.new_port.width) == ("link-rate", 4, 1)
    assert names(change.nodes) == ["leaf01", "spine00"]


def test_parts_merge_and_splice(sim, engine, fabric):
    parts = [fabric.cut(leaf, 1) for leaf in fabric.switches if leaf.tier == 1]
    whole = parts.pop()
    assert len(whole) == 9
    for part in parts:
        whole = whole.merge(part)
    assert sorted(whole.links) == sorted(fabric.links)

    sim.apply("unplug node00009")
    part = engine.scan(fabric["leaf02"])
    assert len(part) == 8
    assert "node00009" in fabric.merge(part) and "node00009" not in fabric.splice(part)


def test_a_report_has_the_findings_changes_and_routing(tmp_path):
    sim, path = Netdisc.Simulator("fattree:8:2"), tmp_path / "a.html"
    engine = sim.open()
    before = engine.read_counters(engine.scan())
    sim.apply("unplug leaf01:5; errors leaf03:6 SymbolErrorCounter +9; advance 2s")
    now = engine.read_counters(engine.read_tables(engine.scan()))
    now.save_report(path, before, routing=True, title="Hall <2>")
    texts = [finding.text for finding in now.check(before, routing=True)]
    assert len(texts) >= 2
    for text in *texts, "<h1>Hall &lt;2&gt;</h1>", "<h2>Changes: 1</h2>", "<h2>Routing</h2>", '"rises":{"SymbolError':
        assert text in path.read_text()
    before.cut("leaf02", 1).save_report(path)
    assert "behind 28 ports" in path.read_text()
    with fails(Code.NOT_FOUND, "absent"):
        now.save_report(tmp_path / "absent" / "a.html")
    with fails(Code.INVALID_ARGUMENT, "read_tables()"):
        before.save_report(path, routing=True)


def test_a_check_says_what_a_part_does_not_show(fabric):
    assert fabric.check() == []
    finding, = fabric.cut("leaf02", 1).check()
    assert (finding.level, finding.data["kind"]) == ("unchecked", "unchecked")
    assert "behind 28 ports" in finding.text
    for needs_tables in lambda: fabric.check(routing=True), lambda: fabric.trace("node00000", "node00001"):
        with fails(Code.INVALID_ARGUMENT, "read_tables()"):
            needs_tables()
