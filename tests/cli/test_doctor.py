"""netdisc doctor on the simulator and on ibsim. tests/kernel/scenarios has it on each kind of real port."""
import os
import platform
import re

import pytest

SIM = ["--sim", "fattree:8:2", "-C", "node00001"]
TRIALS = ["local SMP", "neighbour", "SA", "table by RMPP", "counter"]


def verdicts(report):
    rows = re.findall(r"(?m)^  (ok|FAILED|skipped) +(.+?)  +(?:-|[\d.]+ ms)  ", report)
    assert [name for _, name in rows] == TRIALS, report
    return " ".join(verdict for verdict, _ in rows)


def test_a_healthy_port(netdisc):
    result = netdisc("doctor", *SIM)
    assert result.stderr == "" and verdicts(result.stdout) == "ok ok ok ok ok"
    assert result.stdout.startswith(f"{netdisc('--version').stdout.strip()} on Linux {platform.release()} ")
    assert result.stdout.count("leaf00 port 2") == 2 and "44 NodeRecords" in result.stdout


def test_round_trips_are_measured(netdisc):
    report = netdisc("doctor", *SIM, "--fault", "slow leaf00 30ms").stdout
    times = dict(re.findall(r"(?m)^  ok +(.+?)  +([\d.]+) ms", report))
    assert float(times["local SMP"]) < 1 and 30 <= float(times["neighbour"]) < 31


@pytest.mark.parametrize("fault, expected, remedy", [
    ("no-qp0 node00001; grh on", "FAILED skipped ok ok ok", "--via sa"),
    ("m-key 5", "FAILED skipped ok ok ok", "--m-key"),
    ("m-key-per-port on", "ok FAILED ok ok ok", "--via sa"),
    ("hang node00001", "FAILED skipped skipped skipped skipped", "The adapter or its driver has hung"),
    ("unplug node00001", "ok FAILED skipped skipped skipped", "cable"),
    ("disable node00001", "ok FAILED skipped skipped skipped", "enable"),
    ("manager none", "ok ok FAILED skipped skipped", "opensm"),
    ("sa-silent on", "ok ok FAILED skipped ok", "--sm-key"),
    ("sa-cut on", "ok ok ok FAILED ok", "RMPP"),
    ("mute leaf00", "ok FAILED ok ok ok", "hung"),
])
def test_each_failure_has_a_remedy(netdisc, fault, expected, remedy):
    report = netdisc("doctor", *SIM, "--fault", fault, status=1).stdout
    assert verdicts(report) == expected
    assert remedy in report
    assert report.count("FAILED") == len(re.findall(r"(?m)^  FAILED.*\n {11}\S", report))


def test_a_hung_adapter_is_suspected_without_smps_too(netdisc):
    assert "may have hung" in netdisc("doctor", *SIM, "--via", "sa", "--fault", "hang node00001", status=1).stdout


def test_the_host_is_not_named(netdisc):
    report = netdisc("doctor", *SIM).stdout
    assert "this adapter port 1" in report and "node00001" not in report


def test_via_sa_leaves_out_the_smps(netdisc):
    report = netdisc("doctor", *SIM, "--via", "sa", "--fault", "no-qp0 node00001; grh on").stdout
    assert verdicts(report) == "skipped skipped ok ok ok"
    assert re.search(r"(?m)^\* sim0 .* no +yes +required +ok$", report)


def test_keys_are_used_and_not_shown(netdisc):
    result = netdisc("doctor", *SIM, "--fault", "m-key 0xfeedface; sm-key 0xdeadbeef",
                     "--m-key", "0xfeedface", "--sm-key", "0xdeadbeef")
    assert not re.search(f"feedface|deadbeef|{0xfeedface}|{0xdeadbeef}", result.stdout + result.stderr)


def test_names_are_mapped_and_made_safe(netdisc, tmp_path):
    hostile = ["--fault", r'describe leaf00 "a\033[2Jb\nc"']
    report = netdisc("doctor", *SIM, *hostile).stdout
    assert "\033" not in report and verdicts(report) == "ok ok ok ok ok"

    guid = re.search(r"\bNodeGUID\W+(0x\w+)", netdisc("query", "NodeInfo", "0,1", *SIM).stdout)[1]
    (tmp_path / "names").write_text(f'{guid} "rack1"\n')
    assert "rack1 port 2" in netdisc("doctor", *SIM, *hostile, "--node-name-map", "names").stdout


@pytest.mark.skipif(os.path.exists("/sys/class/infiniband"), reason="this host has RDMA devices")
def test_without_an_adapter(netdisc):
    report = netdisc("doctor", status=2).stdout
    assert "no InfiniBand adapter" in report and re.search(r"ib_umad is loaded +no", report)


def test_on_ibsim_only_the_table_fails(ibsim, fattree):
    report = ibsim(fattree(4, 2), opensm=True).run("netdisc", "doctor", status=1).stdout
    assert verdicts(report) == "ok ok ok FAILED ok"


@pytest.mark.parametrize("options, words", [
    (["-P", "1"], "drop one"), (["--via", "sa"], "does not go with --via sa"), (SIM, "no planes")])
def test_a_plane_is_refused_where_it_means_nothing(netdisc, options, words):
    assert words in netdisc("doctor", "--plane", "2", *options, status=2).stderr


@pytest.mark.parametrize("start, default", [([], "sim0"), (["-C", "gpu0003 mlx5_2"], "sim2")])
def test_each_simulated_adapter_of_a_host_has_its_own_name(netdisc, start, default):
    report = netdisc("doctor", "--sim", "rails:4:4", *start).stdout
    assert sorted(re.findall(r"(?m)^[* ] (sim\d+) ", report)) == ["sim0", "sim1", "sim2", "sim3"]
    assert f"The default (*) is {default} port 1" in report
