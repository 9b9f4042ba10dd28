"""netdisc diff, as an operator meets it."""
import json
import os
import pty

import pytest

SHAPE = "fattree:8:2"


@pytest.fixture
def before(netdisc):
    netdisc("discover", "--sim", SHAPE, "-o", "before.snap")
    return "before.snap"


@pytest.fixture
def after(netdisc, before):
    """after(FAULT, ARG..., status=1) compares the healthy fabric with a scan of the broken one."""
    return lambda fault, *more, status=1: netdisc("diff", before, "--sim", SHAPE, "--fault", fault, *more,
                                                  status=status)


def changes(result):
    return json.loads(result.stdout)["changes"]


def place(end):
    return f"{end['name']}:{end['port']}"


def test_no_change_is_silent(netdisc, before):
    result = netdisc("diff", before, "--sim", SHAPE)
    assert (result.stdout, result.stderr) == ("", "")
    assert json.loads(netdisc("diff", before, before, "--format", "json").stdout) == {"changes": [], "unseen": []}


@pytest.mark.parametrize("fault, line", [
    ("unplug leaf01:5", "link-removed   spine00 port 2 <-> leaf01 port 5"),
    ("rate leaf02:6 1xHDR", "link-rate      spine01 port 3 <-> leaf02 port 6: 4xHDR -> 1xHDR"),
    ("rate leaf02:6 4xEDR", "link-rate      spine01 port 3 <-> leaf02 port 6: 4xHDR -> 4xEDR"),
    ("state leaf02:6 armed", "link-state     spine01 port 3 <-> leaf02 port 6: Active -> Armed"),
    ("lid leaf07 200 1", "lid            leaf07: LID 13 LMC 0 -> LID 200 LMC 1"),
    ("unplug node00013", "node-removed   node00013 mlx5_0 (adapter 0x0002c90300100034), was at leaf03 port 2"),
    ("describe leaf00 top", 'description    top (switch 0x0002c90200100008): "leaf00" -> "top"'),
    ("guid node00002 0x1234", "node-replaced  node00002 mlx5_0 (adapter 0x0002c90300100008) -> "
                              "node00002 mlx5_0 (adapter 0x0000000000001234), at leaf00 port 3"),
])
def test_one_event_is_one_line(after, fault, line):
    assert after(fault).stdout == line + "\n"


def test_a_new_host_says_where_it_is(netdisc, before):
    netdisc("discover", "--sim", SHAPE, "--fault", "unplug node00013", "-o", "less.snap")
    [change] = changes(netdisc("diff", "less.snap", before, "--format", "json", status=1))
    assert (change["kind"], change["at"]["name"], change["at"]["type"]) == ("node-added", "node00013 mlx5_0", "ca")
    assert [place(link["other"]) for link in change["links"]] == ["leaf03:2"]


def test_crossed_cables_are_two_moves(after):
    found = changes(after("unplug leaf06:5; unplug leaf06:6; plug leaf06:5 spine01:7; plug leaf06:6 spine00:7",
                          "--format", "json"))
    assert [(c["kind"], place(c["at"]), place(c["old"]), place(c["new"])) for c in found] == [
        ("link-moved", "spine00:7", "leaf06:5", "leaf06:6"), ("link-moved", "spine01:7", "leaf06:6", "leaf06:5")]


@pytest.mark.parametrize("fault, old, new", [
    ("rate leaf02:6 1xHDR", "4xHDR", "1xHDR"), ("state leaf02:6 armed", "active", "armed"),
    ("lid leaf07 200", 13, 200), ("describe leaf00 top", "leaf00", "top")])
def test_json_has_old_and_new_values(after, fault, old, new):
    assert [(c["old"], c["new"]) for c in changes(after(fault, "--format", "json"))] == [(old, new)]


@pytest.mark.parametrize("name", ["now.snap", "now.topo", "now.json"])
def test_a_silent_switch_is_unseen_with_its_hosts(netdisc, before, name):
    netdisc("discover", "--sim", SHAPE, "--fault", "dead leaf05", "-o", name, status=3)
    result = json.loads(netdisc("diff", before, name, "--format", "json", status=3).stdout)
    [gap] = result["unseen"]
    assert result["changes"] == []
    assert (gap["at"]["name"], gap["problem"], len(gap["links"])) == ("leaf05", "silent-peer", 4)
    assert [node["name"] for node in gap["nodes"]] == ["leaf05"] + [f"node000{n} mlx5_0" for n in range(20, 24)]

    learned = netdisc("diff", name, before)
    assert learned.stdout == "" and "5 nodes were not compared" in learned.stderr


def test_a_change_outranks_what_went_unseen(after):
    assert [line.split()[0] for line in after("dead leaf05; unplug leaf01:5").stdout.splitlines()] == [
        "link-removed", "unseen"]


@pytest.mark.parametrize("form", ["text", "ports", "json", "cache"])
@pytest.mark.parametrize("shape", [SHAPE, "random:6:20:1", "random:9:30:2"])
def test_what_a_format_lacks_is_no_change(netdisc, shape, form):
    netdisc("discover", "--sim", shape, "-o", "whole.snap")
    netdisc("show", "whole.snap", "--format", form, "-o", "other")
    assert netdisc("diff", "whole.snap", "other").stdout == netdisc("diff", "other", "whole.snap").stdout == ""


def test_ibnetdiscovers_own_files_show_no_change(netdisc, ibsim, fattree, tmp_path):
    (tmp_path / "odd.topo").write_bytes(fattree(4, 2).read_bytes().replace(b"leaf01", "caf\u00e9 1".encode()))
    sim = ibsim(tmp_path / "odd.topo")
    assert '"caf   1"' in sim.run("ibnetdiscover").stdout
    (tmp_path / "stock.topo").write_text(sim.run("ibnetdiscover", "--cache", tmp_path / "stock.cache").stdout)
    (tmp_path / "stock.ports").write_text(sim.run("ibnetdiscover", "--ports").stdout)
    for name in "stock.topo", "stock.cache", "stock.ports":
        assert sim.run("netdisc", "diff", tmp_path / name).stdout == ""
    sim.console('Unlink "S-0002c90200100000"[2]')
    for name in "stock.topo", "stock.cache", "stock.ports":
        found = changes(sim.run("netdisc", "diff", tmp_path / name, "--format", "json", status=1))
        assert [(c["kind"], c["at"]["port"]) for c in found] == [("link-removed", 2)]


def test_ignore(after):
    fault = "lid leaf07 200; describe leaf00 top"
    assert after(fault, "--ignore", "lid").stdout.split()[0] == "description"
    assert after(fault, "--ignore", "lid,description", status=0).stdout == ""
    assert after(fault, "--ignore", "lid", "--ignore", "description", status=0).stdout == ""
    assert "did you mean 'link-rate'" in after(fault, "--ignore", "link-rat", status=2).stderr


def test_mapped_names_are_used_and_are_no_change(netdisc, after, before, tmp_path):
    (tmp_path / "names").write_text('0x0002c90200100000 "core A"\n')
    assert "core A port 2" in after("unplug leaf01:5", "--node-name-map", "names").stdout
    netdisc("show", before, "--node-name-map", "names", "-o", "named.topo")
    assert netdisc("diff", "named.topo", before, "--node-name-map", "names").stdout == ""


def test_a_hostile_description_stays_text(after):
    fault = 'describe leaf00 a\x1b[2J\udcffz'
    assert after(fault).stdout.endswith('"leaf00" -> "a\\x1b[2J\\xffz"\n')
    assert changes(after(fault, "--format", "json"))[0]["new"] == "a?[2J?z"


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(netdisc, before, env, coloured):
    reader, terminal = pty.openpty()
    try:
        netdisc("diff", before, "--sim", SHAPE, "--fault", "unplug leaf01:5", status=1, stdout=terminal,
                env={"TERM": "xterm", "NO_COLOR": ""} | env)
        assert os.read(reader, 1000).startswith(b"\x1b[1;31mlink-removed" if coloured else b"link-removed")
    finally:
        os.close(reader)
        os.close(terminal)


@pytest.mark.parametrize("form", ["text", "json", "dot"])
def test_a_full_disk_is_an_error(netdisc, before, form):
    with open("/dev/full", "w") as full:
        result = netdisc("diff", before, "--sim", SHAPE, "--fault", "unplug leaf01:5", "--format", form,
                         stdout=full, status=2)
    assert "cannot write" in result.stderr


def test_bad_usage(netdisc, before):
    assert "missing.snap" in netdisc("diff", before, "missing.snap", status=2).stderr
    assert "drop one" in netdisc("diff", before, before, "--sim", SHAPE, status=2).stderr
    assert "text, json, dot" in netdisc("diff", before, before, "--format", "ports", status=2).stderr


@pytest.mark.parametrize("earlier, later, kind", [
    ("", "guid spine00 0x1234", "node-replaced"), ("", "guid leaf01 0x1234", "node-replaced"),
    ("unplug leaf01:5", "", "link-added"), ("; ".join(f"unplug spine00:{n}" for n in range(1, 9)), "", "node-added"),
    ("unplug leaf01:5; unplug leaf02:5; plug leaf01:5 spine00:3", "unplug leaf02:5", "link-moved")])
def test_a_new_link_that_is_not_active_is_named(netdisc, earlier, later, kind):
    netdisc("discover", "--sim", SHAPE, "--fault", earlier, "-o", "earlier.snap")
    command = "diff", "earlier.snap", "--sim", SHAPE, "--fault", later
    active = netdisc(*command, status=1)
    waiting = netdisc(*command, "--fault", "state leaf01:5 init", status=1)
    assert active.stdout.startswith(kind) and waiting.stdout == active.stdout and active.stderr == ""
    [line] = waiting.stderr.splitlines()
    assert "leaf01 port 5" in line and line.endswith("is up, but in state Initialize and not Active")


def test_new_links_that_are_not_active_are_counted_without_the_old_ones(after):
    result = after("guid spine00 0x1234; state spine00:2 init; state spine00:3 armed; state spine01:2 init")
    assert result.stdout.count("link-state ") == 1
    assert result.stderr.endswith("netdisc: 2 new links are not active; 'netdisc check' lists them\n")
