"""netdisc report agrees with check, diff, verify and counters, and marks the right cables. No browser takes part."""
import base64
import hashlib
import json
import re
import signal
from collections import Counter

import pytest

import harness
from reporting import DOWN, UNKNOWN, Report
from test_usage import STUCK, await_sleep

TREE = ["--sim", "fattree:8:2"]
RAILS = ["--sim", "rails:4:8:2"]
CROSSED = "unplug unit00-leaf00:3; unplug unit00-leaf01:3; " \
          'plug unit00-leaf00:3 "gpu0002 mlx5_1":1; plug unit00-leaf01:3 "gpu0002 mlx5_0":1'
SAMPLES = harness.CORPUS.parent / "samples"
REAL_FILES = [path for path in [*sorted(harness.CORPUS.glob("*")), SAMPLES / "sat11-scan.txt", SAMPLES / "ndr-a.db_csv",
                                SAMPLES / "gazelle-subnet.lst"] if path.suffix != ".tsv"]


@pytest.fixture
def report(netdisc):
    def run(*options, status=0, **settings):
        result = netdisc("report", *options, "-o", "-", status=status, **settings)
        made = Report(result.stdout)
        made.assert_sound()
        made.result = result
        return made

    return run


@pytest.fixture
def document(netdisc):
    return lambda *words: json.loads(netdisc(*words, "--format", "json", status=None).stdout)


def address(entry, key):
    return (entry[key]["guid"], entry[key]["port"]) if "port" in entry.get(key, {}) else None


def assert_same_entries(made, section, theirs):
    assert Counter((entry["kind"], entry["text"], made.address(entry.get("at")), made.address(entry.get("other")))
                   for entry in made.entries(section)) == Counter(
        (entry["kind"], entry["message"], address(entry, "at"), address(entry, "other")) for entry in theirs)


def assert_agrees_with_check(made, checked):
    theirs = json.loads(checked.stdout)
    for section, key in ("finding", "findings"), ("warning", "warnings"), ("unchecked", "unchecked"):
        assert_same_entries(made, section, theirs[key])


# ---- The same answers as the other commands ----

@pytest.mark.parametrize("options", [
    TREE,
    [*TREE, "--fault", "dead spine01; rate leaf01:2 1xHDR; state leaf02:1 init; unplug leaf03:5; lid node00009 1"],
    [*TREE, "--fault", "dead leaf03", "--via", "sa"],
    [*TREE, "--fault", "unplug leaf03:5", "--strict"],
    [*TREE, "--fault", "unplug leaf03:5; rate leaf01:2 1xHDR", "--strict", "--ignore", "few-uplinks,link-degraded"],
    [*TREE, "--fault", "firmware leaf02 27.1.1; rival node00003; guid node00005 node00020"],
    [*TREE, "--fault", "forward leaf01 node00020 none", "--routing"],
    [*TREE, "--fault", "errors leaf01:5 SymbolErrorCounter 48211", "--counters"],
    [*RAILS, "--fault", CROSSED + "; unplug unit01-leaf02:3"],
    ["--sim", "ring:6", "--fault", "routing minhop", "--routing"],
    ["--sim", "torus:3:4"], ["--sim", "dragonfly:4:5"], ["--sim", "chain:1"], ["--sim", "random:12:30:5"],
], ids=" ".join)
def test_a_live_report_has_what_check_finds(netdisc, report, options):
    checked = netdisc("check", *options, "--format", "json", status=None)
    made = report(*options, status=checked.returncode)
    assert_agrees_with_check(made, checked)
    assert made.result.stderr.splitlines()[-1] == checked.stderr.splitlines()[-1]

    printed = netdisc("check", *options, status=None).stdout.splitlines()
    assert made.lines("finding", "warning") == [line for line in printed if re.match(r"[a-z-]+: ", line)]
    assert made.data.get("routing", {}).get("lines", []) == [line for line in printed if re.match("Routing|  ", line)]


@pytest.mark.parametrize("path", REAL_FILES, ids=lambda path: path.name)
def test_a_real_fabric_is_whole_and_judged_alike(netdisc, report, document, corpus, path):
    checked = netdisc("check", path, "--format", "json", status=None)
    made = report(path, status=checked.returncode)
    assert_agrees_with_check(made, checked)
    assert len(made.result.stdout.encode()) < 3 << 20

    cables = {(made.address(place), made.address(peer)) for place, peer in enumerate(made.ports["peer"]) if peer >= 0}
    links = [(address(link, "at"), address(link, "other")) for link in document("links", "--load", path)["ports"]]
    assert cables == {ends for link in links if link[1] for ends in (link, link[::-1])}


def test_a_pulled_cable_on_ibsim(ibsim, fattree):
    sim = ibsim(fattree(8, 2), opensm=True)
    (sim.cwd / "stock.topo").write_text(sim.run("ibnetdiscover").stdout)
    sim.console('Unlink "S-0002c9020010000e"[5]')
    made = Report(sim.run("netdisc", "report", "--since", "stock.topo", "--counters", "--interval", "10ms", "--routing",
                          "-o", "-", status=1).stdout)
    made.assert_sound()
    assert made.lines("change") == ["link-removed: spine00 port 4 <-> leaf03 port 5"]
    assert made.marks("missing") == ["spine00:4 leaf03:5"]
    assert made.data["routing"]["lines"][0].startswith("Routing: 992 pairs, ")
    assert made.data["counters"]["unread"] == []
    sm_lid = re.search(r"sm lid (\d+)", sim.run("sminfo").stdout)[1]
    assert dict(made.data["facts"])["Subnet manager"].startswith(f"LID {sm_lid}, ")


# ---- What the fabric is ----

def test_a_port_has_its_peer_rate_and_address(report):
    made = report(*TREE, "--fault", "rate leaf01:5 1xEDR; disable leaf02:6; lid node00009 400 2", status=1)
    forms = [made.data["forms"][form] for form in made.ports["form"]]
    assert made.name(made.ports["peer"][made.place("leaf01:5")]) == "spine00:2"
    assert forms[made.place("spine00:2")] == {"rate": "1xEDR", "state": "active", "physical": "link-up"}
    assert made.ports["peer"][made.place("leaf02:6")] == DOWN
    assert forms[made.place("leaf02:6")]["physical"] == "disabled"
    adapter = made.place("node00009 mlx5_0:1")
    assert (made.ports["lid"][adapter], forms[adapter]["lmc"]) == (400, 2)
    assert dict(made.data["port_guids"])[adapter] == "0002c90300100025"
    assert dict(made.data["facts"])["Rates"] == "62 at 4xHDR, 1 at 1xEDR"
    assert made.marks("slow") == ["spine00:2 leaf01:5"]


def test_a_stray_cable_does_not_join_two_pods(report):
    made = report("--sim", "fattree:8:3:3", "--fault", "unplug pod00-leaf01:5; unplug pod01-leaf01:5; "
                  "plug pod00-leaf01:5 pod01-spine00:2")
    rows = [(made.nodes["name"][row["node"]], row["tier"], row["pod"]) for row in made.data["switches"]]
    assert rows[:12] == [(f"pod{pod:02}-leaf{leaf:02}", 1, pod + 1) for pod in range(3) for leaf in range(4)]
    assert rows[12:24] == [(f"pod{pod:02}-spine{spine:02}", 2, pod + 1) for pod in range(3) for spine in range(4)]
    assert {row[1:] for row in rows[24:]} == {(3, 0)}


def test_hosts_have_their_links_in_the_order_of_the_rails(report):
    made = report(*RAILS)
    rails = {row["node"]: (row["unit"], row["rail"]) for row in made.data["switches"]}
    hosts = made.data["hosts"]
    assert hosts["unit"] == [1] * 8 + [2] * 8 and set(hosts["kind"]) == {0}
    for unit, links in zip(hosts["unit"], hosts["links"]):
        assert [rails[made.places[made.ports["peer"][link]][0]] for link in links] == [(unit, n) for n in (1, 2, 3, 4)]


def test_two_adapters_without_a_switch(report):
    made = report("-", input='Ca 1 "H-01" # "a mlx5_0"\n[1] "H-02"[1]\n\nCa 1 "H-02" # "b mlx5_0"\n[1] "H-01"[1]\n')
    assert (made.data["title"], made.data["n_tiers"], made.data["switches"]) == ("standard input", 0, [])
    assert made.data["hosts"]["name"] == ["a", "b"]


# ---- Which cables are marked ----

@pytest.mark.parametrize("options, expected", [
    ([*TREE, "--fault", "unplug leaf03:5; unplug leaf03:7"], ["leaf03 spine00", "leaf03 spine02"]),
    ([*RAILS, "--fault", "unplug unit01-leaf02:3"], ["unit01-leaf02 host gpu0010"]),
    # Only the other pods show that a spine is gone, so its cables have no far end.
    (["--sim", "fattree:8:3:3", "--fault", ";".join(f"unplug pod01-spine02:{port}" for port in range(1, 9))],
     [f"pod01-leaf0{leaf}" for leaf in range(4)]),
    (["--sim", "torus:4:4", "--fault", "unplug switch05:2"], []),
])
def test_the_pattern_tells_which_cables_are_missing(report, options, expected):
    assert [mark for mark in report(*options).marks("missing") if not mark.startswith("core")] == expected


def test_crossed_rails_are_marked(report):
    assert report(*RAILS, "--fault", CROSSED).marks("wrong") == [
        "gpu0002 mlx5_0:1 unit00-leaf01:3", "gpu0002 mlx5_1:1 unit00-leaf00:3"]


def test_what_did_not_answer_is_unseen_and_never_missing(netdisc, report):
    netdisc("discover", *TREE, "-o", "old.snap")
    netdisc("show", "old.snap", "-o", "plan.csv")
    for further in [], ["--since", "old.snap", "--plan", "plan.csv"]:
        made = report(*TREE, "--fault", "dead spine01", *further, status=1)
        assert made.marks("unseen") == [f"leaf0{leaf}:6{' (spine01)' * bool(further)}" for leaf in range(8)]
        assert made.marks("missing") == made.marks("fault") == []
        assert made.ports["peer"].count(UNKNOWN) == 8
        assert made.texts["h2"][3:] == (["Changes: 0", "Work list: 0"] if further else [])
        assert {made.data["entries"][mark["entry"]]["kind"] for mark in made.data["marks"]} == {"no-answer"}


@pytest.mark.parametrize("further", ["--since old.snap", "--plan plan.csv", "--since old.snap --plan plan.csv"])
def test_a_cable_that_several_sources_miss_is_marked_once(netdisc, report, further):
    netdisc("discover", *RAILS, "--fault", "unplug unit00-leaf01:9", "-o", "old.snap")
    netdisc("show", "old.snap", "-o", "plan.csv")
    made = report(*RAILS, "--fault", "unplug unit00-leaf01:9; unplug unit00-leaf01:10; unplug unit01-leaf02:3",
                  *further.split(), status=1)
    # Both sources lack port 9 as well, so only the pattern misses that cable.
    assert sorted(" ".join(sorted(mark.split())) if "host" not in mark else mark for mark in made.marks("missing")) == [
        "spine00 unit00-leaf01", "spine00:4 unit00-leaf01:10", "unit01-leaf02:3 (gpu0010 mlx5_2) host gpu0010"]
    marked = {entry for mark in made.data["marks"] for entry in [mark["entry"], *mark.get("also", [])]}
    assert marked == set(range(len(made.data["entries"])))


@pytest.mark.parametrize("further", ["--since old.snap", "--plan plan.csv"])
def test_a_lost_host_is_not_taken_for_a_lost_uplink(netdisc, report, further):
    tree = ["--sim", "fattree:8:3:3", "--fault", ";".join(f"unplug pod01-spine02:{port}" for port in range(1, 9))]
    netdisc("discover", *tree, "-o", "old.snap")
    netdisc("show", "old.snap", "-o", "plan.csv")
    made = report(*tree, "--fault", "unplug pod01-leaf00:1", *further.split(), status=1)
    assert made.marks("missing")[:2] == ["pod01-leaf00", "pod01-leaf00:1 (node00016 mlx5_0)"]
    assert [mark["absent"] for mark in made.data["marks"] if mark.get("is_absent_adapter")] == ["node00016 mlx5_0"]


def test_the_hosts_of_a_lost_leaf_each_miss_a_link(netdisc, report):
    netdisc("discover", *RAILS, "-o", "old.snap")
    made = report(*RAILS, "--fault", ";".join(f"unplug unit01-leaf02:{port}" for port in range(9, 17)), "--since",
                  "old.snap", status=1)
    assert [mark.split()[-1] for mark in made.marks("missing") if "host" in mark] == [
        f"gpu{host:04}" for host in range(8, 16)]


# ---- --since ----

@pytest.mark.parametrize("name", ["old.snap", "old.topo", "old.ports"])
def test_changes_are_those_of_diff(netdisc, report, document, name):
    live = [*TREE, "--fault", "unplug leaf01:2; unplug leaf02:5; rate leaf03:6 1xHDR; dead leaf05; lid leaf06 900; "
            "describe node00030 renamed; firmware leaf02 27.1.1"]
    netdisc("discover", *TREE, "--fault", "unplug leaf07:1", "-o", name,
            *{"old.snap": ["--with", "firmware"], "old.ports": ["--format", "ports"]}.get(name, []))
    made, theirs = report(*live, "--since", name, status=1), document("diff", name, *live)
    assert sorted((entry["kind"], entry["text"]) for entry in made.entries("change")) == sorted(
        (entry["kind"], entry["message"]) for entry in theirs["changes"] + theirs["unseen"])
    assert ("firmware" in [entry["kind"] for entry in made.entries("change")]) == (name == "old.snap")
    assert made.marks("missing") == ["leaf01:2 (node00005 mlx5_0)", "spine00:3 leaf02:5"]
    assert made.marks("changed") == ["node00028 mlx5_0", "node00028 mlx5_0:1 leaf07:1", "spine01:4 leaf03:6"]


def test_a_file_without_node_guids_is_marked_against_one_with_them(netdisc, report):
    netdisc("discover", *TREE, "-o", "old.snap")
    netdisc("discover", *TREE, "--fault", "rate leaf01:2 1xHDR", "--format", "ports", "-o", "new.ports")
    assert report("new.ports", "--since", "old.snap", status=1).marks("changed") == ["leaf01:2 node00005 mlx5_0:1"]


def test_many_new_lids_share_a_line_and_can_be_ignored(netdisc, report):
    netdisc("discover", *TREE, "-o", "old.snap")
    live = [*TREE, "--fault", ";".join(f"lid node{host:05} {500 + host}" for host in range(1, 21)),
            "--since", "old.snap"]
    made = report(*live, status=1)
    assert made.lines("change") == ["lid: 20 changes, at node[00001-00020]"]
    assert "20 changes since old.snap" in made.result.stderr
    assert report(*live, "--ignore", "lid").data["counts"]["change"] == 0


# ---- --plan ----

def test_the_work_list_is_that_of_verify(netdisc, report, document, tmp_path):
    heading, *rows = netdisc("discover", *TREE, "--format", "csv").stdout.splitlines(True)
    (tmp_path / "a.csv").write_text(heading + "".join(rows[1:30]))
    (tmp_path / "b.csv").write_text(heading + "".join(rows[30:]))
    live = [*TREE, "--fault", "unplug leaf01:5; unplug leaf02:6; plug leaf01:5 spine01:3; plug leaf02:6 spine00:2; "
            "rate leaf03:2 1xHDR;" + ";".join(f"unplug leaf07:{port}" for port in range(5, 9))]
    made = report(*live, "--plan", "a.csv", "--plan", "b.csv", status=1)
    theirs = document("verify", "a.csv", "b.csv", *live)
    assert_same_entries(made, "plan", theirs["findings"] + theirs["unchecked"])
    printed = netdisc("verify", "a.csv", "b.csv", *live, status=1)
    assert made.lines("plan") == re.sub(r" \(from .*lists them\)", "", printed.stdout).splitlines()
    assert printed.stderr.splitlines()[-1] in made.result.stderr
    assert "leaf01:5 spine01:3" in made.marks("wrong")


def test_the_plan_sets_the_exit_status(netdisc, report, tmp_path):
    plan = netdisc("discover", *TREE, "--fault", "unplug leaf01:2", "--format", "csv").stdout
    report(*TREE, "--plan", "-", input=plan, status=1)
    assert report(*TREE, "--plan", "-", "--ignore", "unplanned", input=plan).lines("plan") == []
    made = report(*TREE, "--plan", "-", input=plan + "leaf01,1,leaf02,1,\n", status=2)
    assert "the plan has rows that are at fault" in made.result.stderr and "unchecked: " in made.lines("plan")[-1]


def test_a_real_plan(report, document, corpus):
    plans, scan = sorted(SAMPLES.glob("sat11-plan-*")), SAMPLES / "sat11-scan.txt"
    made = report(scan, *[word for plan in plans for word in ("--plan", plan)], status=1)
    theirs = document("verify", *plans, "--load", scan)
    assert_same_entries(made, "plan", theirs["findings"] + theirs["unchecked"])
    assert Counter(made.data["entries"][mark["entry"]]["kind"] for mark in made.data["marks"]
                   if mark["mark"] == "missing") == {"few-uplinks": 5, "missing-adapter": 3}


# ---- --routing and --counters ----

def test_the_load_of_a_link_is_what_its_table_sends_there(netdisc, report):
    netdisc("discover", *TREE, "--fault", "unplug leaf01:5", "--with", "tables", "-o", "routed.snap")
    made = report("routed.snap", "--routing")
    table = netdisc("tables", "leaf01", "--load", "routed.snap").stdout
    counted = Counter(int(port) for port in re.findall(r"(?m)^0x\w+ (\d+) .*node", table))
    loads = [made.data["routing"]["load"][made.place(f"leaf01:{port}")] for port in range(1, 9)]
    assert loads == [-1] * 5 + [counted[port] for port in (6, 7, 8)] and sum(loads[5:]) == 28


def test_errors_and_hot_links_of_the_live_fabric(report):
    made = report(*TREE, "--counters", "--interval", "10s", "--fault", "errors leaf01:5 SymbolErrorCounter 48211; "
                  "after 5s errors leaf02:6 PortRcvErrors +3; after 5s errors leaf03:7 PortXmitWait +900000000; "
                  "after 5s errors leaf04:8 PortXmitData +31250000000", status=1)
    counters = made.data["counters"]
    assert [(made.name(row["at"]), row["totals"], row["rises"]) for row in counters["errors"]] == [
        ("leaf02:6", {"PortRcvErrors": 3}, {"PortRcvErrors": 3}), ("leaf01:5", {"SymbolErrorCounter": 48211}, {})]
    assert [(made.name(row["at"]), row["bytes"], row["percent"]) for row in counters["busiest"]] == [
        ("leaf04:8", pytest.approx(12.5e9, rel=0.01), 50)]
    assert [(made.name(row["at"]), row["ticks"]) for row in counters["waiting"]] == [
        ("leaf03:7", pytest.approx(9e7, rel=0.01))]
    assert counters["percent"][made.place("leaf04:8")] == 50
    assert made.marks("errors") == ["leaf01:5 spine00:2", "leaf02:6 spine01:3"]
    assert made.marks("hot") == ["leaf03:7 spine02:4"]


def test_saved_errors_are_in_the_order_of_counters(netdisc, report, document):
    netdisc("discover", *TREE, "--with", "counters", "-o", "counted.snap", "--fault",
            "errors leaf01:5 PortXmitDiscards 900; errors leaf02:1 SymbolErrorCounter 7; "
            "errors leaf03:2 LinkDownedCounter 4")
    made = report("counted.snap", "--counters")
    theirs = [address(row, "at") for row in document("counters", "--load", "counted.snap")["counters"]]
    assert [made.address(row["at"]) for row in made.data["counters"]["errors"]] == theirs and len(theirs) == 3
    assert "percent" not in made.data["counters"]
    assert "counters" not in report("counted.snap").data


# ---- The file ----

@pytest.mark.parametrize("typed, shown", [
    ("</script><script>alert(1)</script>", None), ("<!--<script>", None), ("</style></title><img src=x>", None),
    ("&lt;&amp;'@DATA@ %s %n", None), (r"a\342\200\250b\342\200\256c", "a???b???c"), (r"a\377\033[2Jb\nc", "a??[2Jb?c"),
    (r"a\000<b>", "a")])
def test_text_from_the_fabric_stays_text(report, typed, shown):
    def make(description, title):
        return report(*TREE, "--title", title, "--fault", f'describe leaf03 "{description}"; unplug leaf03:5')

    shown = shown or typed
    made = make(typed, shown + "\x1b\udcff")
    assert made.tags == make("plain", "plain").tags
    assert shown in made.nodes["name"]
    assert made.texts["title"] == made.texts["h1"] == [made.data["title"]] == [shown + "??"]
    assert made.texts["li"][-1] == made.lines("warning")[0] and f"few-uplinks: {shown}: has 3" in made.texts["li"][-1]


def test_the_policy_allows_only_the_pages_own_script_and_style(report):
    made = report(*TREE)
    policy, = [tag["content"] for _, tag in made.tags if tag.get("http-equiv") == "Content-Security-Policy"]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    for element in "script", "style":
        text, = made.texts[element]
        digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        assert rules.pop(f"{element}-src") == f"'sha256-{digest}'"
    assert rules == {"default-src": "'none'", "img-src": "data:", "base-uri": "'none'", "form-action": "'none'"}
    assert all(tag[key].startswith(("#", "data:")) for _, tag in made.tags for key in ("href", "src") if key in tag)


def test_the_summary_needs_no_script_and_stays_short(report):
    faults = ";".join(f"rate leaf0{leaf}:{port} 1xHDR" for leaf in range(8) for port in (1, 2, 3))
    made = report(*TREE, "--fault", faults, status=1)
    assert made.texts["h2"][:3] == ["Findings: 24", "Warnings: 0", "Not checked: 0"]
    assert "Size: 44 nodes and 64 links" in made.texts["li"]
    assert made.texts["li"][-11:] == [*made.lines("finding")[:10], "link-degraded: 14 more"]


def test_a_file_always_gives_the_same_report(netdisc, tmp_path):
    netdisc("discover", *RAILS, "-o", "old.snap")
    netdisc("show", "old.snap", "-o", "plan.csv")
    netdisc("discover", *RAILS, "--fault", CROSSED + "; dead spine01", "--with", "tables,counters", "-o", "new.snap",
            status=3)
    options = ["--since", "old.snap", "--plan", "plan.csv", "--counters", "--routing", "-o"]
    netdisc("report", "new.snap", *options, "a.html", status=1)
    netdisc("report", tmp_path / "new.snap", *options, "b.html", status=1, env={"TZ": "Asia/Tokyo", "LC_ALL": "C"})
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_a_name_map_applies(report, tmp_path):
    (tmp_path / "names").write_text('0x0002c9020010000e "rack3"\n')
    assert report(*TREE, "--fault", "unplug leaf03:5", "--node-name-map", "names").marks("missing") == ["rack3 spine00"]


# ---- Failures ----

@pytest.mark.parametrize("words, message", [
    ("old.topo", "name the file to write"),
    ("old.topo -o old.topo", "would replace its own input 'old.topo'"),
    ("--sim fattree:8:2 --since old.topo -o ./old.topo", "would replace its own input 'old.topo'"),
    ("old.topo --node-name-map names -o names", "would replace its own input 'names'"),
    ("old.topo -o report.pdf", "a report is HTML"),
    ("old.topo -o other.snap", "a report is HTML"),
    ("old.topo -o nowhere/r.html", "cannot write 'nowhere/r.html'"),
    ("old.topo -o /dev/full", "No space left on device"),
    ("absent.snap -o r.html", "absent.snap"),
    ("old.topo --since absent.snap -o r.html", "absent.snap"),
    ("old.topo --plan absent.csv -o r.html", "absent.csv"),
    ("old.topo --routing -o r.html", "--with tables"),
    ("old.topo --counters -o r.html", "--with counters"),
    ("old.topo --sim fattree:8:2 -o r.html", "--sim"),
    ("- --since - -o r.html", "standard input can be read only once"),
    ("old.topo --ignore lids -o r.html", "did you mean 'lid'?"),
    ("--sim fattree:8:2 --interval 5s -o r.html", "add --counters"),
])
def test_a_failure_names_its_cause_and_changes_no_file(netdisc, tmp_path, words, message):
    netdisc("discover", *TREE, "-o", "old.topo")
    (tmp_path / "r.html").write_text("yesterday's")
    (tmp_path / "names").write_text('0x1 "one"\n')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in netdisc("report", *words.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("words", ["- -o old.topo <old.topo", "old.topo -o - >>old.topo"])
def test_a_redirection_does_not_destroy_the_input(netdisc, tools, tmp_path, words):
    netdisc("discover", *TREE, "-o", "old.topo")
    before = (tmp_path / "old.topo").read_bytes()
    assert "its own input" in tools.run("sh", "-c", f"netdisc report {words}", status=2).stderr
    assert (tmp_path / "old.topo").read_bytes() == before


def test_a_report_says_what_was_ignored(netdisc, report):
    netdisc("discover", *TREE, "-o", "old.snap")
    made = report(*TREE, "--fault", "unplug leaf01:5", "--since", "old.snap", "--ignore", "link-removed,few-uplinks")
    assert dict(made.data["facts"])["Left out"] == "few-uplinks, link-removed"
    assert "Left out" not in dict(report(*TREE, "--since", "old.snap").data["facts"])


def test_status_3_has_its_reason(netdisc, report):
    netdisc("discover", *TREE, "-o", "whole.snap")
    part = netdisc("cut", "whole.snap", "--from", "leaf02", "--hops", "1").stdout
    made = report("-", "--title", "", input=part, status=3)
    assert "could not be checked" in made.result.stderr and made.data["title"] == "standard input"


def test_a_fabric_file_named_html_gets_a_hint(netdisc, tmp_path):
    assert "use 'netdisc report'" in netdisc("discover", *TREE, "-o", "a.HTML").stderr
    assert "use 'netdisc report'" in netdisc("show", "a.HTML", "-o", "b.htm").stderr
    assert "Topology file" in (tmp_path / "b.htm").read_text()
    assert netdisc("show", "a.HTML", "--format", "text", "-o", "b.htm").stderr == ""


def test_an_interrupt_leaves_the_old_report(tools, tmp_path):
    (tmp_path / "r.html").write_text("yesterday's")
    with tools.popen("netdisc", "report", *STUCK, "-o", "r.html") as process:
        await_sleep(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"r.html": "yesterday's"}
