"""Commands that do like things take the same options, write the same keys, and refuse in the same words."""
import json

import pytest

SIM = "--sim", "fattree:4:2"
ENDS = "node00000", "node00005"


def parsed(done):
    return json.loads(done.stdout)


@pytest.mark.parametrize("words, lacking, status", [
    (["counters", "--load"], "counters", 2), (["check", "--counters"], "counters", 2),
    (["trace", *ENDS, "--tables", "lfts", "--counters", "--load"], "counters", 2),
    (["tables", "--load"], "forwarding tables", 2), (["check", "--routing"], "forwarding tables", 2),
    (["trace", *ENDS, "--load"], "forwarding tables", 2), (["nodes", "--firmware", "--load"], "firmware", 0)])
def test_a_file_that_lacks_something_says_how_to_save_it(netdisc, tmp_path, words, lacking, status):
    netdisc("discover", *SIM, "-o", "bare.snap")
    (tmp_path / "lfts").write_text(netdisc("tables", *SIM).stdout)
    advice = f"bare.snap holds no {lacking}; save a snapshot with 'netdisc discover --with {lacking.split()[-1]} -o"
    assert advice in netdisc(*words, "bare.snap", status=status).stderr


@pytest.mark.parametrize("words", [["tables"], ["trace", *ENDS], ["check", "--routing"]])
def test_tables_via_the_sa_come_from_a_dump(netdisc, tmp_path, words):
    (tmp_path / "lfts").write_text(netdisc("tables", *SIM).stdout)
    assert "--via sa needs a dump of them: add --tables FILE" in netdisc(*words, *SIM, "--via", "sa", status=2).stderr
    assert netdisc(*words, *SIM, "--via", "sa", "--tables", "lfts").stdout == netdisc(*words, *SIM).stdout


def test_a_dump_takes_the_place_of_a_snapshots_tables(netdisc):
    netdisc("discover", *SIM, "--with", "tables", "-o", "routed.snap")
    other = netdisc("tables", *SIM, "--fault", "unplug leaf01:3").stdout
    ports = [parsed(netdisc("tables", "leaf01", *words, "--format", "json", input=other))["tables"][0]["ports"]
             for words in (["--load", "routed.snap"], ["--load", "routed.snap", "--tables", "-"])]
    assert 3 in ports[0] and 3 not in ports[1] and 4 in ports[1]


@pytest.mark.parametrize("words", [["counters"], ["check", "--counters"], ["trace", *ENDS, "--counters"]])
def test_an_interval_has_one_rule(netdisc, words):
    assert "from 1ms to 86400s" in netdisc(*words, *SIM, "--interval", "2d", status=2).stderr
    source = ["a.snap"] if words[0] == "check" else ["--load", "a.snap"]
    assert "needs a live fabric" in netdisc(*words, *source, "--interval", "1", status=2).stderr


def test_trace_and_counters_give_an_increase_alike(netdisc):
    words = *SIM, "--interval", "50ms", "--format", "json"
    trace, counters = parsed(netdisc("trace", *ENDS, "--counters", *words)), parsed(netdisc("counters", *words))
    assert trace["paths"][0]["hops"][0]["increase"]["at"] == counters["counters"][0]["increase"]
    assert 0.05 <= trace["interval_s"] < 5 and 0.05 <= counters["interval_s"] < 5


@pytest.mark.parametrize("words", [
    "verify - --load -", "check - --load -", "check - --thresholds -", "counters --load - --thresholds -",
    "tables --load - --tables -", "show - --node-name-map -", "diff - --sim -", "report - --plan - -o a.html",
    "report --since - --plan x --plan - -o a.html"])
def test_standard_input_has_one_reader(netdisc, words):
    assert "standard input can be read only once" in netdisc(*words.split(), input="", status=2).stderr


@pytest.mark.parametrize("words", [["nodes"], ["links"], ["counters"], ["route", *ENDS], ["trace", *ENDS]])
def test_a_file_in_the_place_of_an_argument_gets_advice(netdisc, words):
    netdisc("discover", *SIM, "-o", "a.snap")
    assert "to read a fabric file, use --load FILE" in netdisc(*words, "a.snap", *SIM, status=2).stderr


def test_route_gives_its_hops_as_trace_does(netdisc):
    [way] = parsed(netdisc("route", "node00000", "node00001", *SIM, "--format", "json"))["paths"]
    out, _ = parsed(netdisc("trace", "node00000", "node00001", *SIM, "--format", "json"))["paths"]
    assert len(way["hops"]) == 2 and way["hops"] == out["hops"]
    assert (way["from"]["name"], way["to"]["guid"], way["route"]) == ("node00000 mlx5_0", out["to"]["guid"], "0,1,2")


def test_routes_json_has_each_rail_and_no_impossible_route(netdisc):
    hosts = parsed(netdisc("nodes", "--hosts", "--sim", "rails:2:4", "--format", "json"))["hosts"]
    ways = parsed(netdisc("route", hosts[0]["name"], hosts[1]["name"], "--sim", "rails:2:4", "--format", "json"))
    assert [way["from"]["name"] for way in ways["paths"]] == hosts[0]["adapters"]
    netdisc("discover", *SIM, "-o", "whole.snap")
    for end in ENDS:
        netdisc("cut", "whole.snap", "--from", end, "--hops", 0, "-o", f"{end}.snap")
    netdisc("merge", *(f"{end}.snap" for end in ENDS), "-o", "apart.snap")
    assert parsed(netdisc("route", *ENDS, "--load", "apart.snap", "--format", "json", status=1)) == {"paths": []}


def test_verify_ignores_kinds_as_check_does(netdisc, tmp_path):
    heading, *cables = netdisc("discover", *SIM, "--format", "csv").stdout.splitlines()
    (tmp_path / "rack.csv").write_text("\n".join([heading, *(cable for cable in cables if "leaf01" in cable)]))
    assert "unplanned: " in netdisc("verify", "rack.csv", *SIM, status=1).stdout
    done = netdisc("verify", "rack.csv", *SIM, "--ignore", "unplanned")
    assert done.stdout == "" and "4 of 4 cables as planned; 12 unplanned" in done.stderr
    done = netdisc("verify", "rack.csv", *SIM, "--ignore", "unplanned,miswired", "--fault", "unplug leaf01:3",
                   "--format", "json", status=1)
    assert [finding["kind"] for finding in parsed(done)["findings"]] == ["missing"]


@pytest.mark.parametrize("words, kind", [(["check"], "miswired"), (["verify", "plan.csv"], "slow-link"),
                                         (["watch", "--store", "s", "--count", 1], "unplanned")])
def test_a_kind_that_the_command_never_finds_is_refused(netdisc, words, kind):
    assert f"--ignore does not take '{kind}'" in netdisc(*words, *SIM, "--ignore", kind, status=2).stderr
