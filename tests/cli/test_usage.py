"""What all commands share: help, suggestions, options, node names, output, signals and completion."""
import fcntl
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

import harness

COMMANDS = ["discover", "show", "nodes", "links", "counters", "diff", "merge", "splice", "cut", "route", "trace",
            "tables", "path", "query", "check", "verify", "report", "watch", "history", "doctor"]
LIVE = [["discover"], ["path", "node00001"], ["query", "NodeInfo"], ["check"], ["watch", "--store", "s", "--count", 1]]
SMALL = "--sim", "fattree:8:2"
# The scan waits a minute for the dead switch.
STUCK = *SMALL, "--fault", "clock real; dead leaf01", "--timeout", "60s"

HOSTS = """
switchguid=0x1000(1000)
Switch 8 "S-0000000000001000" # "MF0;edge:MQM8700/U1" base port 0 lid 1 lmc 0
[1] "H-000000000000a100"[1](a101) # "gpu041 mlx5_0" lid 8 4xHDR
[2] "H-000000000000a200"[1](a201) # "gpu041 mlx5_1" lid 12 4xHDR
[3] "H-000000000000b100"[1](b101) # "büro mlx5_0" lid 16 4xHDR

caguid=0xa100
Ca 1 "H-000000000000a100" # "gpu041 mlx5_0"
[1](a101) "S-0000000000001000"[1] # lid 8 lmc 2 "MF0;edge:MQM8700/U1" lid 1 4xHDR

caguid=0xa200
Ca 1 "H-000000000000a200" # "gpu041 mlx5_1"
[1](a201) "S-0000000000001000"[2] # lid 12 lmc 2 "MF0;edge:MQM8700/U1" lid 1 4xHDR

caguid=0xb100
Ca 1 "H-000000000000b100" # "büro mlx5_0"
[1](b101) "S-0000000000001000"[3] # lid 16 lmc 2 "MF0;edge:MQM8700/U1" lid 1 4xHDR
"""


@pytest.fixture
def hosts(tmp_path):
    (tmp_path / "hosts.topo").write_text("# Initiated from node 000000000000a100 port 000000000000a101\n" + HOSTS)
    return "hosts.topo"


@pytest.fixture
def terminal():
    """A pseudo-terminal's descriptor, and a function that reads what it has been sent."""
    master, slave = pty.openpty()
    os.set_blocking(master, False)
    with open(master, "rb", buffering=0) as screen:
        yield slave, lambda: screen.read() or b""
    os.close(slave)


def flags_in(text):
    options = text.split("Options:\n")[1].split("\n\n")[0]
    return {flag for pair in re.findall(r"(?m)^  (?:(-\w),|   ) (--[\w-]+)", options) for flag in pair if flag}


def await_sleep(process):
    """Until it has set its signal handlers and sleeps."""
    deadline = time.monotonic() + 30
    while True:
        status = Path(f"/proc/{process.pid}/status").read_text()
        if "State:\tS" in status and int(re.search(r"SigCgt:\t(\w+)", status)[1], 16) >> signal.SIGTERM - 1 & 1:
            return
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


# ---- Help ----

def test_overview_lists_every_command(netdisc):
    text = netdisc("--help").stdout
    assert re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", text) == [*COMMANDS, "help"]
    assert text == netdisc("help").stdout == netdisc("-h").stdout == netdisc(status=2).stderr


def test_the_overviews_example_runs(netdisc):
    first, second = (shlex.split(line) for line in re.findall(r"(?m)^  netdisc (.*)", netdisc("--help").stdout))
    netdisc(*first)
    assert "leaf01" in netdisc(*second, status=1).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(netdisc, command):
    text = netdisc(command, "--help").stdout
    assert text == netdisc("help", command).stdout == netdisc(command, "-h").stdout
    assert text.startswith(f"Usage: netdisc {command} ")
    assert re.search(rf"(?s)Example.*netdisc {command}", text)


@pytest.mark.parametrize("command", [*COMMANDS, "ibnetdiscover"])
def test_manual_has_every_flag(tools, command):
    pages = harness.ROOT / "tools" / "man"
    manual = (pages / f"netdisc-{command}.1.scd").read_text().replace("\\", "")
    if command == "ibnetdiscover":
        text = tools.run("netdisc-ibnetdiscover", "-h", status=2).stderr
    else:
        text, manual = tools.run("netdisc", "help", command).stdout, manual + (pages / "netdisc.1.scd").read_text()
    assert flags_in(text) - set(re.findall(r"--?[A-Za-z][\w-]*", manual)) == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_manual_has_the_command_and_no_option_that_it_lacks(netdisc, command):
    pages = harness.ROOT / "tools" / "man"
    assert f"*{command}*" in (pages / "netdisc.1.scd").read_text().split("# COMMANDS")[1].split("# OPTIONS")[0]
    assert f"'netdisc-{command}'" in (pages / "meson.build").read_text()
    page = (pages / f"netdisc-{command}.1.scd").read_text()
    synopsis = page.split("# SYNOPSIS")[1].split("# DESCRIPTION")[0]
    described = re.findall(r"\*(--?[A-Za-z][\w-]*)\*", "\n".join([synopsis, *re.findall(r"(?m)^\*-.*\n\t", page)]))
    assert set(described) <= flags_in(netdisc(command, "--help").stdout)


def test_version(netdisc):
    assert re.fullmatch(r"netdisc \d+\.\d+\.\d+\n", netdisc("--version").stdout)


# ---- Mistakes ----

@pytest.mark.parametrize("words, advice", [
    ("dicsover", "did you mean 'discover'?"),
    ("disc", "did you mean 'discover'?"),
    ("help histroy", "did you mean 'history'?"),
    ("--verison", "did you mean '--version'?"),
    ("xyzzy", "'netdisc --help' lists the commands"),
    ("--sim chain:1 discover", "the command comes before its options"),
    ("discover --fromat json", "did you mean --format?"),
    ("discover -format json", "did you mean --format?"),
    ("discover --xyzzy", "'netdisc discover --help' lists the options"),
    ("discover --format", "--format takes a value; see 'netdisc discover --help'"),
    ("discover --forma json", "unknown option --forma; did you mean --format?"),
    ("discover --forma", "unknown option --forma; did you mean --format?"),
    ("discover --all", "unknown option --all; did you mean --all-ports?"),
    ("discover --h", "unknown option --h;"),
    ("show -5", "unknown option -5;"),
    ("show file -x", "unknown option -x;"),
    ("discover --format jsno", "did you mean 'json'?"),
    ("discover --format xyzzy", "text, ports, json, snapshot, cache, dot"),
    ("discover surplus", "unexpected argument 'surplus'; usage: netdisc discover"),
    ("show", "too few arguments; usage: netdisc show [OPTION...] FILE"),
    ("discover -P 256", "from 0 to 255, not '256'"),
    ("discover -P -1", "not '-1'"),
    ("discover --window 0", "from 1 to 1024"),
    ("discover --window 99999999999999999999", "from 1 to 1024"),
    ("discover --timeout 0", "500ms or 4s"),
    ("discover --timeout 4sec", "500ms or 4s"),
    ("discover --timeout 1e3", "500ms or 4s"),
    ("discover --timeout 2h", "to 3600s"),
    ("discover --fault dead", "add --sim FABRIC"),
    ("discover --sim chain:1 --fault xyzzy", "--fault: "),
    ("discover --sim chain:1 -C swich00", "did you mean 'switch00'?"),
    ("discover --sim chain:1 --node-name-map absent", "absent"),
])
def test_a_mistake_gets_advice(netdisc, words, advice):
    result = netdisc(*words.split(), status=2)
    assert advice in result.stderr and result.stdout == ""
    assert result.stderr.startswith("netdisc: ") and result.stderr.count("\n") == 1


@pytest.mark.skipif(Path("/sys/class/infiniband").exists(), reason="this machine may have an adapter")
@pytest.mark.parametrize("words", LIVE, ids=lambda words: words[0])
def test_without_an_adapter_it_points_to_the_simulator(netdisc, words):
    result = netdisc(*words, status=2)
    assert "--sim fattree:8:2" in result.stderr and result.stdout == ""


def test_messages_are_safe_for_a_terminal(netdisc):
    assert netdisc("\033[2Jx\ny", status=2).stderr.startswith("netdisc: unknown command '?[2Jx?y'")


# ---- Options of live commands ----

@pytest.mark.parametrize("timeout, seconds", [("500", 0.5), ("500ms", 0.5), ("1.5s", 1.5), ("8s", 8)])
def test_timeout(ibsim, fattree, timeout, seconds):
    run = ibsim(fattree(4, 2)).onwire("netdisc", "discover", "--timeout", timeout, env={"WIRE_DEAD": "node00003"},
                                      status=3)
    assert seconds <= run.seconds < 2 * seconds


def test_window(ibsim, fattree):
    assert ibsim(fattree(4, 2)).onwire("netdisc", "discover", "--window", 2).peak == 2


def test_m_key_reaches_the_nodes(netdisc):
    locked = "discover", *SMALL, "--fault", "m-key 0x5ec2e7"
    assert netdisc(*locked, status=None).returncode in (2, 3)
    assert "spine03" in netdisc(*locked, "--m-key", "0x5ec2e7").stdout


def test_sm_key_reaches_the_sa(netdisc):
    locked = "discover", "--via", "sa", *SMALL, "--fault", "sm-key 0x5ec2e7"
    netdisc(*locked, "--sm-key", "2", status=2)
    assert "spine03" in netdisc(*locked, "--sm-key", "0x5ec2e7").stdout


@pytest.mark.parametrize("words", ["discover --m-key 5ec2e7", "discover --sm-key=5ec2e7", "discover --mkey=5ec2e7",
                                   "discover --m=5ec2e7", "discover -y5ec2e7",
                                   "--m-key=5ec2e7 discover", "show x --m-key=5ec2e7"])
def test_keys_are_never_echoed(netdisc, words):
    assert "5ec2e7" not in netdisc(*words.split(), status=2).stderr


def test_keys_leave_the_list_of_processes(tools):
    with tools.popen("netdisc", "discover", *STUCK, "--m-key", "0x5ec2e7", "--sm-key=0x5ec2e7") as process:
        await_sleep(process)
        shown = Path(f"/proc/{process.pid}/cmdline").read_text()
        process.terminate()
    assert "--sm-key" in shown and "5ec2e7" not in shown


def test_a_mistyped_node_in_a_fault_gets_a_suggestion(netdisc):
    assert netdisc("discover", "--sim", "chain:1", "--fault", "dead swtch00", status=2).stderr == \
        "netdisc: no node is called 'swtch00'; did you mean 'switch00'?\n"


def test_faults_add_up(netdisc):
    errors = netdisc("discover", *SMALL, "--fault", "dead node00005", "--fault", "dead node00009", status=3).stderr
    assert re.findall(r"leaf\d+", errors) == ["leaf01", "leaf02"]


def test_the_simulation_starts_at_the_named_node(netdisc, hosts):
    assert "from node 000000000000b100 port 000000000000b101" in netdisc("discover", "--sim", hosts, "-C", "büro",
                                                                         "-P", 1).stdout
    netdisc("discover", "--sim", hosts, "-C", "büro", "-P", 2, status=2)


@pytest.mark.parametrize("second, subnets", [("gpu041 mlx5_1", 2), ("gpu042 mlx5_1", 1), ("gpu041 mlx5_0", 1)])
def test_all_simulated_ports_are_those_of_the_first_host(netdisc, tmp_path, second, subnets):
    (tmp_path / "rails").write_text("".join(
        f'Ca 1 "H-{rail:016x}" # "{name}"\n[1]({rail}1) "S-{rail:014x}00"[1]\n\n'
        f'Switch 2 "S-{rail:014x}00" # "rail{rail}"\n[1] "H-{rail:016x}"[1]({rail}1)\n\n'
        for rail, name in enumerate(["gpu041 mlx5_0", second], 1)))
    assert netdisc("discover", "--sim", "rails", "--all-ports").stdout.count("switchguid=") == subnets


# ---- NODE ----

@pytest.mark.parametrize("node, guid", [
    ("0xb100", "b100"), ("0xB101", "b100"), ("000000000000b100", "b100"), ("H-000000000000b100", "b100"),
    ("0000:0000:0000:b101", "b100"), ("fe80::b101", "b100"), ("16", "b100"), ("19", "b100"), ("0,1,3", "b100"),
    ("büro", "b100"), ("0", "a100"), ("gpu041 mlx5_1", "a200"), ("edge", "1000"), ("MF0;edge:MQM8700/U1", "1000"),
    ("0000000000001000", "1000"), ("1", "1000"),
])
def test_ways_to_name_a_node(netdisc, hosts, node, guid):
    text = netdisc("cut", hosts, "--from", node, "--hops", 0, env={"LC_ALL": "C"}).stdout
    assert re.findall(r"(?:ca|switch)guid=0x(\w+)", text) == [guid]


@pytest.mark.parametrize("node, advice", [
    ("gpu014", "did you mean 'gpu041'?"), ("GPU041", "did you mean 'gpu041'?"), ("egde", "did you mean 'edge'?"),
    ("gpu041 mlx5-1", "did you mean 'gpu041 mlx5_1'?"), ("xyzzy", "give a host name"), ("0x77", "GUID 0x77"),
    ("20", "LID 20"), ("fe80::77", "GID fe80::77"), ("0,1,7", "route 0,1,7"), ("", "no node"), ("x" * 500, "no node"),
])
def test_a_node_that_is_not_there(netdisc, hosts, node, advice):
    assert advice in netdisc("cut", hosts, "--from", node, "--hops", 0, status=2).stderr


def test_a_host_with_two_adapters_is_ambiguous_as_the_local_one(netdisc, hosts):
    errors = netdisc("discover", "--sim", hosts, "-C", "gpu041", status=2).stderr
    assert "ambiguous" in errors
    assert re.findall(r'0x0+(\w+) "(.*)"', errors) == [("a100", "gpu041 mlx5_0"), ("a200", "gpu041 mlx5_1")]


def test_mapped_names_name_nodes(netdisc, hosts, tmp_path):
    (tmp_path / "names").write_text('0x1000 "rack7"\n')
    assert '"rack7"' in netdisc("cut", hosts, "--from", "rack7", "--hops", 0, "--node-name-map", "names").stdout


# ---- Output ----

@pytest.mark.parametrize("name, kind", [("f.json", "json"), ("f.snap", "snapshot"), ("f.cache", "cache"),
                                        ("f.dot", "dot"), ("f.ports", "ports"), ("f.topo", "text"), ("json", "text")])
def test_the_ending_chooses_the_format(netdisc, tmp_path, name, kind):
    netdisc("discover", *SMALL, "-o", "source.snap")
    assert netdisc("show", "source.snap", "-o", name).stdout == ""
    assert (tmp_path / name).read_bytes() == netdisc("show", "source.snap", "--format", kind, text=False).stdout


def test_a_value_may_follow_its_letter_and_two_dashes_end_the_options(netdisc):
    netdisc("discover", *SMALL, "-Cnode00003", "-P1", "-o./-o1")
    assert "leaf07" in netdisc("show", "--", "-o1").stdout


@pytest.mark.parametrize("words", ["f --from=leaf01 --hops=1", "--hops 3 f --hops 1 --from leaf01",
                                   "--from leaf01 --hops 1 -- f"])
@pytest.mark.parametrize("env", [{}, {"POSIXLY_CORRECT": "1"}])
def test_options_stand_anywhere_and_the_last_wins(netdisc, words, env):
    netdisc("discover", *SMALL, "-o", "f")
    assert netdisc("cut", *words.split(), env=env).stdout == netdisc("cut", "--from", "leaf01", "--hops", 1, "f").stdout


def test_a_value_after_a_flag_is_passed_over_with_a_warning(netdisc):
    result = netdisc("check", *SMALL, "--counters=yes", "--format", "json")
    assert json.loads(result.stdout)["counters"] and "--counters takes no value" in result.stderr


def test_format_wins_over_the_ending(netdisc, tmp_path):
    netdisc("discover", *SMALL, "-o", "f.dot", "--format", "json")
    assert json.loads((tmp_path / "f.dot").read_text())


@pytest.mark.parametrize("kind", ["snapshot", "cache"])
def test_binary_formats_stay_off_a_terminal(netdisc, terminal, kind):
    screen, read = terminal
    assert "-o FILE" in netdisc("discover", *SMALL, "--format", kind, stdout=screen, status=2).stderr
    assert read() == b""


@pytest.mark.parametrize("path", ["absent/f", ".", "", "/proc/f", "/dev/null/f"])
def test_an_unwritable_file_is_refused_before_the_scan(netdisc, path):
    assert f"cannot write '{path}'" in netdisc("discover", *STUCK, "-o", path, status=2, timeout=30).stderr


PRINTING = [["--help"], ["--version"], ["help", "diff"], ["discover", *SMALL], ["route", "leaf00", "leaf01", *SMALL],
            ["path", "node00009", *SMALL], ["query", "NodeInfo", *SMALL], ["check", "--format", "json", *SMALL]]


@pytest.mark.parametrize("words", PRINTING, ids=lambda words: words[0])
def test_lost_output_is_one_error(netdisc, words):
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "w") as full, open(writer, "w") as pipe:
        assert "standard output" not in netdisc(*words, status=2, stdout=pipe).stderr
        for options in {"stdout": full}, {"preexec_fn": lambda: os.close(1)}:
            assert netdisc(*words, status=2, **options).stderr.count("standard output") == 1


def test_the_locale_changes_nothing(netdisc, hosts):
    for words in ["show", hosts, "--format", "json"], ["help", "cut"], ["cut", hosts, "--from", "bürro", "--hops", 0]:
        runs = [netdisc(*words, status=None, env={"LC_ALL": name, "LANGUAGE": "de"})
                for name in ("C", "C.UTF-8", "de_DE.UTF-8", "tr_TR.ISO-8859-9")]
        assert len({(run.returncode, run.stdout, run.stderr) for run in runs}) == 1


def test_a_flood_of_problems_is_capped_and_counted(netdisc, terminal):
    screen, read = terminal
    broken = "discover", "--sim", "fattree:32:2", "--fault", "; ".join(f"dead node{n:05}" for n in range(1, 33))
    logged = netdisc(*broken, status=3).stderr.count("did not answer")
    netdisc(*broken, status=3, stderr=screen)
    shown = read().decode()
    assert logged == 32 and shown.count("did not answer") == 10 and "and 22 more" in shown


def test_progress_shows_on_a_terminal_only_and_is_wiped(netdisc, terminal):
    screen, read = terminal
    slow = "discover", *SMALL, "--fault", "clock real; service-time 30ms"
    assert netdisc(*slow).stderr == ""
    netdisc(*slow, stderr=screen)
    assert re.fullmatch(rb"(\rscanning: \d+ nodes, \d+ links\033\[K)+\r\033\[K", read())


# ---- Signals ----

@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("words", [["netdisc", "discover", *STUCK, "-o", "kept"],
                                   ["netdisc-ibnetdiscover", *STUCK[:4], "-t", 15000, "kept"]], ids=["own", "drop-in"])
def test_a_signal_ends_a_scan_and_leaves_the_file(tools, tmp_path, words, number):
    (tmp_path / "kept").write_text("precious")
    with tools.popen(*words) as process:
        await_sleep(process)
        process.send_signal(number)
        assert process.communicate(timeout=20) == ("", "") and process.returncode == -number
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "precious")]


def test_a_signal_just_before_a_long_sleep_is_not_slept_through(tools, tmp_path):
    shim = """
        #include <signal.h>
        #include <unistd.h>
        int poll(void) { raise(SIGINT); return pause(); }
        int __poll_chk(void) { return poll(); }
    """
    tools.run("cc", "-shared", "-fPIC", "-o", "shim.so", "-x", "c", "-", input=shim)
    preload = ":".join([*harness.sanitizer_runtime(tools.build), str(tmp_path / "shim.so")])
    tools.run("netdisc", "discover", *STUCK, env={"LD_PRELOAD": preload}, status=-signal.SIGINT, timeout=30)


def test_a_signal_ends_a_write_that_is_blocked(tools):
    with tools.popen("netdisc", "discover", "--sim", "fattree:36:2") as process:
        fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
        process.stdout.read(1)
        process.terminate()
        assert process.wait(timeout=20) == -signal.SIGTERM


# ---- Completion ----

@pytest.fixture
def complete(tools):
    def offered(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _netdisc "$1"; echo "${COMPREPLY[@]}"'
        result = tools.run("bash", "-c", script, harness.ROOT / "tools" / "packaging" / "netdisc.bash", *words,
                           stderr=subprocess.STDOUT)
        return set(result.stdout.split())
    return offered


def test_completion_offers_every_command(complete):
    assert complete("netdisc", "") == complete("netdisc", "help", "") == {*COMMANDS, "help"}
    assert complete("netdisc", "di") == {"discover", "diff"}
    assert complete("netdisc", "--") == {"--help", "--version"}


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_offers_every_flag(netdisc, complete, command):
    flags = flags_in(netdisc(command, "--help").stdout)
    assert len(flags) > 2 and complete("netdisc", command, "-") == flags


def test_completion_of_the_drop_in(tools, complete):
    flags = flags_in(tools.run("netdisc-ibnetdiscover", "-h", status=2).stderr)
    assert "--Hca_list" in flags and complete("netdisc-ibnetdiscover", "-") == flags


def test_completion_offers_values(complete, hosts):
    assert complete("netdisc", "show", "--format", "") == {"text", "ports", "json", "snapshot", "cache", "dot", "csv",
                                                           "dot-problems", "slurm", "slurm-yaml", "kubernetes"}
    assert complete("netdisc", "diff", "--format", "") == {"text", "json", "dot", "dot-problems"}
    assert complete("netdisc", "check", "--format", "=", "j") == {"json"}
    assert complete("netdisc", "discover", "--via", "") == {"dr", "sa"}
    assert complete("netdisc", "show", "") == complete("netdisc", "discover", "-o", "h") == {hosts}
    assert complete("netdisc", "discover", "--timeout", "") == set()


def test_completion_offers_the_words_of_a_list(complete):
    assert complete("netdisc", "discover", "--with", "tables,f") == {"tables,firmware"}
    assert complete("netdisc", "counters", "--sort", "PortXmitW") == {"PortXmitWait"}
    assert complete("netdisc", "verify", "--ignore", "") == {"miswired", "missing", "unplanned", "wrong-rate"}
    for command in "check", "watch", "report":
        assert complete("netdisc", command, "--ignore", "slow") == {"slow-link"}
    assert complete("netdisc", "diff", "--ignore", "li") >= {"lid", "link-moved"}


@pytest.mark.parametrize("words", ["check --load", "check --tables", "report --since", "report --plan", "report -o",
                                   "links --load", "watch --store", "counters --thresholds"])
def test_completion_offers_files(complete, hosts, words):
    assert complete("netdisc", *words.split(), "h") == {hosts}
