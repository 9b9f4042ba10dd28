"""netdisc check --routing: against ibdmchk on OpenSM's routes, on real clusters' dumps, and as a command."""
import itertools
import json
import os
import pty
import re
import shutil
import signal
import subprocess

import pytest

import harness

SAMPLES = harness.ROOT / "tests" / "routing" / "samples"
KINDS = {"no-route", "forwarding-loop", "credit-loop", "uneven-load"}
FIRST_RING_SWITCH = 0x200000
TREE = ("--sim", "fattree:8:2")

needs_ibdmchk = pytest.mark.skipif(not shutil.which("ibdmchk"), reason="ibdmchk, of ibutils, is not installed")


def check(tools, *arguments, **options):
    return json.loads(tools.run("netdisc", "check", "--format", "json", *arguments, status=None, **options).stdout)


def kinds(report):
    return sorted(entry["kind"] for entry in report["findings"] + report["warnings"] if entry["kind"] in KINDS)


def hops(report):
    return {row["hops"]: row["paths"] for row in report["routing"]["paths_by_hops"]}


def ibdmchk(dumps, *options):
    """Its text. Its exit status says nothing, because it crashes after the verdict."""
    return subprocess.run(["ibdmchk", "-s", "opensm-subnet.lst", "-f", "opensm.fdbs", "-m", "opensm.mcfdbs", *options],
                          cwd=dumps, capture_output=True, text=True).stdout


def histogram(said, title):
    section = re.search(rf"{title}.*?\n-{{20,}}\n", said, re.S)[0]
    return {int(value): int(count) for value, count in re.findall(r"(?m)^ *(\d+) +(\d+)$", section)}


def write_path_levels(sim, dumps):
    """The SA's SLs in the form that ibdmchk reads: the source's node GUID, the destination's LID and the SL."""
    guids = {int(lid, 16): guid for guid, lid in
             re.findall(r"NodeGUID:(\w+) [^{]*\{[^}]*\} LID:(\w+)", (dumps / "opensm-subnet.lst").read_text())}
    records = re.findall(r"\tdlid\.+(\d+).*?\tslid\.+(\d+).*?\tsl\.+(\w+)", sim.onwire("saquery", "-p").stdout, re.S)
    (dumps / "levels").write_text("".join(f"0x{guids[int(slid)]} {dlid} {int(sl, 16)}\n" for dlid, slid, sl in records))


@needs_ibdmchk
@pytest.mark.parametrize("shape, engine, loops", [
    ("ring", "minhop", True), ("ring", "updn", False), ("ring", "lash", False), ("ring", "dfsssp", False),
    ("tree", "minhop", False), ("tree", "ftree", False)])
def test_verdict_equals_that_of_ibdmchk(tools, ibsim, fattree, tmp_path, shape, engine, loops):
    topology = harness.write_ring(tmp_path, 6) if shape == "ring" else fattree(8, 3, 3)
    dumps, uses_lanes = tmp_path / "dumps", engine in ("lash", "dfsssp")
    sim = ibsim(topology, harness.OpenSM(engine, roots=[FIRST_RING_SWITCH] * (engine == "updn"), dumps=dumps))
    said = one_lane = ibdmchk(dumps)
    if uses_lanes:
        write_path_levels(sim, dumps)
        said = ibdmchk(dumps, "-c", "levels", "-d", "opensm-sl2vl.dump")
    # Here each source's paths come in one table, which plain ibsim cannot carry. This run comes first, because a plain
    # one leaves such tables behind, and they would be taken for its replies.
    modelled = json.loads(sim.onwire("netdisc", "check", "--routing", "--format", "json", status=None).stdout)
    live = check(sim, "--routing")
    assert modelled["routing"] == live["routing"]

    assert ("credit-loop" in kinds(live)) == ("-E- credit loops" in said) == ("no credit loops" not in said) == loops
    if shape == "tree":
        assert ("uneven-load" in kinds(live)) == (engine == "minhop")
    assert not any("cycle" in entry["message"] for entry in live["unchecked"])
    assert live["routing"]["pairs"] == int(re.search(r"Scanned:(\d+) CA to CA paths", said)[1])
    assert live["routing"]["unreachable_pairs"] == live["routing"]["unknown_pairs"] == 0
    assert hops(live) == histogram(said, "LFT ROUTE HOP HISTOGRAM")
    assert max(tier["most"] for tier in live["routing"]["load"]) == max(histogram(said, "NUM DLIDS HISTOGRAM"))

    for name in ("opensm.fdbs", "opensm-lfts.dump"):
        stored = check(tools, dumps / "opensm-subnet.lst", "--tables", dumps / name)
        assert (hops(stored), stored["routing"]["load"]) == (hops(live), live["routing"]["load"])
        assert "credit-loop" not in kinds(stored)
        assert any("cycle" in entry["message"] for entry in stored["unchecked"]) == ("-E- credit loops" in one_lane)


@needs_ibdmchk
def test_each_lid_of_a_port_is_followed(tools, ibsim, fattree, tmp_path):
    dumps = tmp_path / "dumps"
    sim = ibsim(fattree(8, 2), harness.OpenSM(lmc=2, dumps=dumps))
    live, base_lids = check(sim, "--routing"), histogram(ibdmchk(dumps), "LFT ROUTE HOP HISTOGRAM")
    assert (live["routing"]["pairs"], live["routing"]["unreachable_pairs"], kinds(live)) == (992, 0, [])
    assert hops(live) == {length: 4 * paths for length, paths in base_lids.items()}
    for name in ("opensm.fdbs", "opensm-lfts.dump"):
        assert hops(check(tools, dumps / "opensm-subnet.lst", "--tables", dumps / name)) == hops(live)

    topology, text = tmp_path / "fabric.topo", sim.run("dump_fts").stdout
    topology.write_text(sim.run("ibnetdiscover").stdout)
    assert check(tools, topology, "--tables", "-", input=text)["routing"] == live["routing"]
    without_third_lid = re.sub(r"(?m)^.*path #3 out of 4.*\n", "", text, count=1)
    for fabric in (topology, dumps / "opensm-subnet.lst"):
        assert kinds(check(tools, fabric, "--tables", "-", input=without_third_lid)) == ["no-route"]


def corrupt(dump, edits):
    """@edits maps a switch's and a host's name to another port, or to None to take out the entry."""
    lines, switch = [], None
    for line in dump.splitlines(keepends=True):
        name = re.search(r"'(\w+)", line)
        switch = name[1] if line.startswith("Unicast") else switch
        if name and (switch, name[1]) in edits:
            port = edits[switch, name[1]]
            line = "" if port is None else f"{line[:7]}{port:03}{line[10:]}"
        lines.append(line)
    return "".join(lines)


@needs_ibdmchk
def test_corrupted_tables(tools, ibsim, fattree, tmp_path):
    good, bad, tables = tmp_path / "good", tmp_path / "bad", tmp_path / "tables"
    ibsim(fattree(8, 2), harness.OpenSM(dumps=good)).close()
    tables.write_text(corrupt((good / "opensm-lfts.dump").read_text(), {
        ("leaf02", "node00017"): None, ("leaf03", "node00021"): 5, ("spine00", "node00021"): 4,
        ("leaf05", "node00009"): 0, ("leaf06", "node00010"): 2}))
    sim = ibsim(fattree(8, 2), harness.OpenSM("file", tables=tables, dumps=bad))
    missing, scanned = map(int, re.search(r"Found (\d+) missing paths out of:(\d+)", ibdmchk(bad)).groups())

    for report in (check(sim, "--routing"), check(tools, bad / "opensm-subnet.lst", "--tables", tables),
                   check(tools, bad / "opensm-subnet.lst", "--tables", bad / "opensm.fdbs")):
        assert (report["routing"]["unreachable_pairs"], report["routing"]["pairs"]) == (missing, scanned)
        assert {(entry["kind"], entry["at"]["name"]) for entry in report["findings"] if entry["kind"] in KINDS} == {
            ("no-route", "leaf02"), ("no-route", "leaf05"), ("no-route", "leaf06"), ("forwarding-loop", "spine00")}


@pytest.mark.parametrize("topology, tables, pairs, cut_switch", [
    ("samples/gazelle-subnet.lst", "gazelle-osm.fdbs", 6, None),
    ("corpus/hwloc-avakas.ports", "hwloc-avakas.ibroute", 78680, None),
    ("samples/hwloc-plafrim2-a.ports", "hwloc-plafrim2-a.ibroute", 9120, "00066a00e30076ab")])
def test_real_dumps(tools, corpus, topology, tables, pairs, cut_switch):
    if not (corpus.parent / "samples" / tables).exists():
        pytest.skip("no real dumps beside the corpus")
    report = check(tools, corpus.parent / topology, "--tables", corpus.parent / "samples" / tables)
    routing = report["routing"]
    assert (routing["pairs"], routing["unreachable_pairs"], routing["cycles"], kinds(report)) == (pairs, 0, [], [])
    assert bool(routing["unknown_pairs"]) == bool(cut_switch)
    assert not cut_switch or any(cut_switch in entry["message"] for entry in report["unchecked"])


def test_snapshot_and_dump_give_the_live_verdict(netdisc, tools):
    faulty = (*TREE, "--fault", "forward leaf01 node00017 none; forward spine00 node00012 1")
    netdisc("discover", *faulty, "--with", "tables", "-o", "fabric.snap")
    live, dump = check(tools, *faulty, "--routing"), netdisc("tables", *faulty).stdout
    assert kinds(live) == ["forwarding-loop", "no-route"]
    for report in (check(tools, "fabric.snap", "--routing"), check(tools, *TREE, "--tables", "-", input=dump),
                   check(tools, *TREE, "--via", "sa", "--tables", "-", input=dump)):
        assert (report["routing"], report["findings"]) == (live["routing"], live["findings"])


def test_dump_of_some_lids_says_nothing_about_the_rest(netdisc, tools):
    dump = re.sub(r"(?m)^0x002[b-f] .*\n", "", netdisc("tables", *TREE).stdout).replace("-0x2c]", "-0x2a]")
    routing = check(tools, *TREE, "--tables", "-", input=dump)["routing"]
    assert (routing["unreachable_pairs"], routing["unknown_pairs"]) == (0, 2 * 31)


def test_exit_statuses(netdisc):
    whole = (SAMPLES / "dump_fts.dump").read_text()
    pair = ("check", SAMPLES / "pair.topo", "--tables", "-")
    assert "Routing: 6 pairs, all reachable; no credit loop\n" in netdisc(*pair, input=whole).stdout
    assert "no-route: left" in netdisc(*pair, input=whole.replace("0x0005 004", "0x0005 003"), status=1).stdout
    assert "forwarding table of right" in netdisc(*pair, input=whole[:-200], status=3).stderr
    assert "another fabric" in netdisc("check", *TREE, "--tables", "-", input=whole, status=2).stderr


@pytest.mark.parametrize("arguments, advice", [
    ((SAMPLES / "pair.topo", "--routing"), "discover --with tables"),
    ((*TREE, "--via", "sa", "--routing"), "add --tables FILE"),
    ((*TREE, "--tables", "absent"), "absent: cannot read it"),
    ((*TREE, "--tables", "."), "is a folder"),
    ((*TREE, "--tables", "/dev/zero"), "it is not text"),
    (("-", "--tables", "-"), "standard input can be read only once")])
def test_refusals(netdisc, arguments, advice):
    assert advice in netdisc("check", *arguments, status=2).stderr


def test_switches_count_only_on_request(tools):
    between_spines = (*TREE, "--fault", "forward spine00 spine01 none")
    assert kinds(check(tools, *between_spines, "--routing")) == []
    report = check(tools, *between_spines, "--all-lids")
    assert (report["routing"]["pairs"], kinds(report).count("no-route")) == (44 * 43, 1)


def test_switches_that_lack_one_route_share_a_line(netdisc, tools):
    arguments = (*TREE, "--routing", "--fault", "; ".join(f"forward leaf0{i} node00030 none" for i in range(1, 6)))
    assert re.findall(r"(?m)^no-route: .*", netdisc("check", *arguments, status=1).stdout) == [
        "no-route: leaf[01-05]: these 5 switches drop the packets for node00030 mlx5_0 (LID 43); this breaks 20 paths"]
    assert kinds(check(tools, *arguments)) == ["no-route"] * 5


def test_switches_that_lack_different_routes_do_not(netdisc):
    holes = [("leaf01", 20), ("leaf01", 21), ("leaf01", 23), ("leaf02", 20), ("leaf02", 22), ("leaf02", 23)]
    faults = "; ".join(f"forward {switch} node{host:05} none" for switch, host in holes)
    said = netdisc("check", *TREE, "--routing", "--fault", faults, status=1).stdout
    assert sorted(re.findall(r"(?m)^no-route: (\S+): drops the packets for 3 LIDs of (\S+):", said)) == [
        ("leaf01", "node[00020-00021,00023]"), ("leaf02", "node[00020,00022-00023]")]


def test_uneven_links_of_a_tier_share_a_line(netdisc, tools):
    faults = "; ".join(f"forward leaf0{leaf} node{host:05} 6" for leaf in range(3) for host in range(16, 24 + leaf))
    arguments = (*TREE, "--routing", "--fault", faults)
    assert re.findall(r"(?m)^uneven-load: .*", netdisc("check", *arguments).stdout) == [
        "uneven-load: 3 links of 3 switches carry at least twice as many destinations as their siblings; the fullest "
        "is leaf01 port 6, cabled to spine01 port 2: carries 14 destinations; the 3 other uplinks carry 4 to 5"]
    assert kinds(check(tools, *arguments)) == ["uneven-load"] * 3


def test_many_cycles_share_a_line(netdisc, tools, ibsim, tmp_path):
    """Routing along one dimension first leaves a cycle each way round each row and column."""
    size, topology, dumps = 5, tmp_path / "torus.topo", tmp_path / "dumps"
    with topology.open("w") as file:
        for x, y in itertools.product(range(size), repeat=2):
            print(f'Hca 1 "h{x}{y}"\n[1] "s{x}{y}"[1]\n\nSwitch 5 "s{x}{y}"\n[1] "h{x}{y}"[1]', file=file)
            for port, dx, dy, peer_port in ((2, 1, 0, 3), (3, -1, 0, 2), (4, 0, 1, 5), (5, 0, -1, 4)):
                print(f'[{port}] "s{(x + dx) % size}{(y + dy) % size}"[{peer_port}]', file=file)
            print(file=file)
    sim = ibsim(topology, harness.OpenSM("dor", dumps=dumps))
    assert kinds(check(sim, "--routing")) == ["credit-loop"] * 20
    lines = re.findall(r"(?m)^credit-loop: .*", sim.run("netdisc", "check", "--routing", status=1).stdout)
    assert len(lines) == 1 and lines[0].endswith("there are 19 more such cycles")

    stored = ("check", dumps / "opensm-subnet.lst", "--tables", dumps / "opensm.fdbs")
    folded = netdisc(*stored, status=3)
    assert "20 possible credit loops" in folded.stdout and folded.stderr.count("is a credit loop unless") == 1
    assert netdisc(*stored, "--all", status=3).stderr.count("is a credit loop unless") == 20


def test_no_verdict_on_credits_without_a_path(netdisc):
    said = netdisc("check", *TREE, "--routing", "--fault", "manager none", status=1).stdout
    assert "Routing: 992 pairs, 992 unreachable\n" in said


def test_adaptive_routing_is_mentioned_only_for_models_that_have_it(netdisc):
    assert netdisc("check", *TREE, "--routing").stdout.count("the tables show one of several paths") == 1
    assert "adaptive" not in netdisc("check", SAMPLES / "pair.topo", "--tables", SAMPLES / "dump_fts.dump").stdout


def test_terminal_shows_progress_until_interrupted(tools):
    terminal, its_end = pty.openpty()
    os.set_blocking(terminal, False)
    with tools.popen("netdisc", "check", SAMPLES / "pair.topo", "--tables", "-", stdin=subprocess.PIPE,
                     stderr=its_end) as process:
        shown = b""
        while b"reading the dump: " not in shown:
            process.stdin.write((SAMPLES / "dump_fts.dump").read_text() + "#" * 60000 + "\n")
            process.stdin.flush()
            try:
                shown += os.read(terminal, 4096)
            except BlockingIOError:
                pass
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert os.read(terminal, 4096).endswith(b"\r\033[K")
    os.close(terminal)
    os.close(its_end)
