"""--via sa in every command that scans, and the advice that leads to it."""
import json

import pytest

SIM = ["--sim", "fattree:8:2"]
NO_QP0 = [*SIM, "--fault", "no-qp0; grh on"]
SCANS = [["discover"], ["diff", "before.snap"], ["route", "leaf01", "leaf02"], ["check", "--counters"],
         ["watch", "--store", "fabric.db", "--count", "1", "--counters"]]


@pytest.fixture(autouse=True)
def before(netdisc):
    netdisc("discover", *SIM, "-o", "before.snap")


@pytest.mark.parametrize("command", SCANS, ids=lambda command: command[0])
def test_without_qp0_the_message_points_to_what_works(netdisc, command):
    refusal = netdisc(*command, *NO_QP0, status=2).stderr
    assert "no QP0" in refusal and "add --via sa" in refusal
    assert "QP0" not in netdisc(*command, *NO_QP0, "--via", "sa", status=None).stderr
    netdisc(*command, *NO_QP0, "--via", "sa")


@pytest.mark.parametrize("command", [["query", "NodeInfo"], ["query", "PortInfo", "leaf01"], ["path", "0,1"]])
def test_a_command_without_the_option_names_one_that_has_it(netdisc, command):
    refusal = netdisc(*command, *NO_QP0, status=2).stderr
    assert refusal.startswith("netdisc: the local port has no QP0") and "discover --via sa" in refusal


@pytest.mark.parametrize("command", [["check", "before.snap"], ["diff", "before.snap", "before.snap"],
                                     ["route", "leaf01", "leaf02", "--load", "before.snap"]])
def test_it_does_not_go_with_a_file(netdisc, command):
    assert "'before.snap' is a file" in netdisc(*command, "--via", "sa", status=2).stderr


def check(netdisc, fault, status):
    result = netdisc("check", *SIM, "--via", "sa", "--format", "json", "--fault", fault, status=status)
    report = json.loads(result.stdout)
    unchecked = "\n".join(note["message"] for note in report["unchecked"])
    return [finding["kind"] for finding in report["findings"]], unchecked


def test_check_finds_what_the_sa_shows_and_says_what_it_does_not(netdisc):
    findings, unchecked = check(netdisc, "rate leaf01:5 1xHDR; rival leaf02", status=1)
    assert findings == ["link-degraded", "multiple-masters"]
    assert "last sweep" in unchecked and "FDR10" not in unchecked
    assert "FDR10 as QDR" in check(netdisc, "rate leaf01:5 4xFDR10", status=1)[1]


@pytest.mark.parametrize("fault", ["p-keys node00007 0x8005", "dead node00007"])
def test_a_node_that_the_sa_does_not_show_is_no_finding_and_not_removed(netdisc, fault):
    findings, unchecked = check(netdisc, fault, status=3)
    assert findings == [] and "leaf01 port 4" in unchecked
    assert netdisc("diff", "before.snap", *SIM, "--via", "sa", "--fault", fault, status=3).stdout.startswith("unseen")


def test_fdr10_and_down_ports_are_no_change_in_either_direction(netdisc):
    faults = ["--fault", "rate leaf01:5 4xFDR10; unplug leaf02:1; disable leaf03:6"]
    for earlier, later in ("dr", "sa"), ("sa", "dr"):
        netdisc("discover", *SIM, *faults, "--via", earlier, "-o", "earlier.snap")
        assert netdisc("diff", "earlier.snap", *SIM, *faults, "--via", later).stdout == ""


def test_watch_warns_once_of_a_silent_sa_and_records_no_event(netdisc):
    watch = ["watch", "--store", "fabric.db", *SIM, "--via", "sa", "--interval", "0", "--timeout", "20ms"]
    result = netdisc(*watch, "--count", "4", "--fault", "sa-silent on", status=2)
    assert result.stdout == ""
    assert result.stderr.count("the SA gave no answer") == 2  # when it begins, and as the cause of the exit status


@pytest.mark.parametrize("command", SCANS, ids=lambda command: command[0])
def test_a_silent_first_neighbour_suggests_a_key_and_the_sa(netdisc, command):
    advice = netdisc(*command, *SIM, "--timeout", "50ms", "--fault", "dead leaf00", status=None).stderr
    assert "--m-key" in advice and "--via sa" in advice
    assert "--m-key" not in netdisc(*command, *SIM, "--timeout", "50ms", "--fault", "dead leaf01", status=None).stderr


@pytest.mark.parametrize("command", [
    ["discover"], ["discover", "--all-ports"], ["discover", "--via", "sa"], ["check", "--via", "sa"], ["path", "7"],
    ["query", "NodeRecord"], ["query", "PortInfo", "0,1"], ["query", "PortCounters"]], ids=" ".join)
@pytest.mark.parametrize("fault, words", [("remove", "the local device has gone away"),
                                          ("unplug node00000", "check this host's cable")])
def test_a_failure_of_the_local_port_is_told_as_that(netdisc, command, fault, words):
    result = netdisc(*command, *SIM, "--fault", f"manager node00005; {fault}", status=2)
    assert result.stderr.endswith(words + "\n") and result.stderr.count("\n") == 1


@pytest.mark.parametrize("command", SCANS, ids=lambda command: command[0])
def test_a_pulled_cable_fails_although_the_manager_is_local(netdisc, command):
    result = netdisc(*command, *SIM, "--via", "sa", "--fault", "unplug node00000:1", status=2)
    assert "the local port has no link; check this host's cable" in result.stderr


@pytest.mark.parametrize("command", [["check", "--counters"], ["query", "PortCounters", "LID", "port=1"],
                                     ["watch", "--store", "fabric.db", "--count", "1", "--counters"]],
                         ids=lambda command: command[0])
def test_sl_0_is_only_a_last_resort_and_is_then_named(netdisc, command):
    lid = "200"
    command = [lid if word == "LID" else word for word in command]
    command += [*SIM, "--fault", f"manager node00007; lid leaf01 {lid}; path-sl leaf01 3", "--fault"]
    netdisc(*command, "slow node00007 400ms")
    assert "asked on SL 0" in netdisc(*command, "sa-silent on", "--timeout", "200ms", status=3).stderr


def test_a_plane_is_refused_with_a_file(netdisc):
    assert "'before.snap' is a file" in netdisc("check", "before.snap", "--plane", "2", status=2).stderr
