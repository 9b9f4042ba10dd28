"""The operator's guide shows real output, and its steps for root, cron and Prometheus are sound.

test_docs.py runs the ```sh blocks. The steps that need a cluster are in ```console blocks, after a prompt.
"""
import re
import shlex

import pytest
import yaml

from harness import ROOT
from test_docs import blocks, script

GUIDE = ROOT / "docs" / "guide"
RECIPES = sorted(page.name for page in GUIDE.glob("*.md") if any(blocks(page.read_text(), "sh")))
END_OF_BLOCK = "-- end of block --"


def shown(page, language):
    return [block for _, block in blocks((GUIDE / page).read_text(), language)]


def for_root(page):
    return [line.removeprefix("# ") for block in shown(page, "console") for line in block.splitlines()]


def follow(tools, page):
    """Runs the page's commands, and gives each block's output with the excerpt that the page shows of it, if any."""
    steps = re.findall(r"(?ms)^(```sh\n.*?^```\n)(?:\n```text\n(.*?)^```$)?", (GUIDE / page).read_text())
    commands = "exec 2>&1\n" + "".join(f"{script(page, block)}echo '{END_OF_BLOCK}'\n" for block, _ in steps)
    result = tools.run("bash", "-c", commands, status=None)
    assert result.returncode == 0, result.stdout
    return list(zip(result.stdout.split(END_OF_BLOCK + "\n"), (excerpt for _, excerpt in steps)))


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", text)


def is_excerpt(excerpt, output):
    """Whether the output has these lines one after the other. A line '...' stands for any number of lines."""
    lines = (r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in timeless(excerpt).splitlines())
    return bool(re.search("(?m)^" + "".join(lines), timeless(output)))


@pytest.mark.parametrize("excerpt, fits", [("b\nc\n", True), ("a\n...\nc\n", True), ("a\nc\n", False),
                                           ("c\n...\na\n", False), ("b c\n", False)])
def test_a_wrong_excerpt_is_noticed(excerpt, fits):
    assert is_excerpt(excerpt, "a\nb\nc\n") == fits


@pytest.mark.parametrize("page", RECIPES)
def test_the_output_is_real(page, tools):
    steps = follow(tools, page)
    assert sum(bool(excerpt) for _, excerpt in steps) == len(shown(page, "text")), "an output follows no command"
    for output, excerpt in steps:
        assert is_excerpt(excerpt, output), f"{page} shows:\n{excerpt}\nbut the output is:\n{output}"


@pytest.mark.parametrize("page", RECIPES)
def test_only_the_blocks_for_practice_name_the_simulator(page, tools):
    for block in shown(page, "sh"):
        assert block.startswith("# Only to practise") or not re.search("--sim|--fault|SIM[+]?=", block), block
    tools.run("bash", "-n", input="\n".join(for_root(page)))


@pytest.mark.parametrize("page", RECIPES)
def test_practice_overwrites_no_file_and_changes_no_setting_of_the_shell(page, tools):
    tools.run("bash", "-c", 'was=$IFS$-$SHELLOPTS\n' + shown(page, "sh")[0] + 'test "$was" = "$IFS$-$SHELLOPTS"')
    assert [path.stem for path in tools.cwd.iterdir()] == ["practice"]


def test_a_partial_scan_does_not_become_the_baseline_by_hand(tools):
    save = next(block for block in shown("morning-check.md", "sh")[1:] if block.startswith("netdisc discover"))
    tools.run("bash", "-c", "SIM=(--sim fattree:8:2)\n" + save)
    tools.run("bash", "-c", "SIM=(--sim fattree:8:2 --fault 'dead leaf03')\n" + save, status=3)
    assert "leaf03" in tools.run("netdisc", "nodes", "--load", "last.snap").stdout


def cron_command(page):
    *settings, job = shown(page, "crontab")[0].splitlines()
    assert all(re.fullmatch(r"[A-Z]+=\S+", setting) for setting in settings)
    match = re.fullmatch(r"(?:[\d*/]+ ){5}root ([^%]+)", job)  # cron takes % for a line break
    assert match, job
    return match[1]


def test_the_morning_script_speaks_only_of_trouble(tools):
    follow(tools, "morning-check.md")
    folder = tools.cwd / "state"
    folder.mkdir()
    tools.run("install", "-D", *tools.cwd.glob("practice.*/netdisc-morning"), "sbin/netdisc-morning")
    command = cron_command("morning-check.md").replace("/var/lib/netdisc", str(folder))

    def morning(fault="", fabric="fattree:8:2", status=0):
        result = tools.run("sh", "-c", f"{command} --sim {fabric} --fault '{fault}'", status=status,
                           env={"PATH": f"{tools.cwd}/sbin:{tools.env['PATH']}"})
        return result.stdout + result.stderr

    assert morning() == morning("errors leaf01:5 SymbolErrorCounter 9") == morning("firmware leaf02 none") == ""
    for _ in range(2):
        assert "no-answer: leaf03 did not answer" in morning("dead leaf03")
    assert "node-removed   node00005 mlx5_0" in morning("unplug node00005")
    assert "node00005 mlx5_0" in (folder / "today.html").read_text()
    assert morning("unplug node00005") == ""
    assert "no-such-file" in morning(fabric="no-such-file", status=2)


@pytest.mark.parametrize("switches, line", [(0, ""), (1, "spine01 (switch"), (5, "5 nodes (spine[01-05])")])
def test_the_morning_script_tells_of_switches_that_left_in_the_night_but_not_of_hosts(tools, switches, line):
    follow(tools, "morning-check.md")
    fabric = "--sim", "fattree:12:2"
    gone = [f"unplug spine{n + 1:02}:{port}" for n in range(switches) for port in range(1, 13)] or ["unplug node00005"]
    for fault in "", "; ".join(gone), "":
        tools.run("netdisc", "watch", "--store", "history.db", "--count", 1, *fabric, "--fault", fault, status=None)
    mail = tools.run("sh", *tools.cwd.glob("practice.*/netdisc-morning"), *fabric).stdout
    assert f"node-removed: {line}" in mail if switches else mail == ""


def test_the_service_takes_the_options_and_cron_mails_its_events(tools):
    options = tools.run("sh", "-c", shown("alerts.md", "ini")[0] + 'echo "$NETDISC_WATCH_OPTIONS"').stdout
    unit = (ROOT / "tools" / "packaging" / "netdisc-watch.service.in").read_text()
    assert "EnvironmentFile=-/etc/default/netdisc-watch\n" in unit and "StateDirectory=netdisc\n" in unit
    start = re.search(r"(?m)^ExecStart=@bindir@/(.*)", unit)[1] + " --count 1 --sim fattree:4:2"
    service = {"STATE_DIRECTORY": tools.cwd, "NETDISC_WATCH_OPTIONS": options.replace(":9316", ":0")}
    mail = cron_command("alerts.md").replace("/var/lib/netdisc", str(tools.cwd))

    assert "http://127.0.0.1:" in tools.run("sh", "-c", start, env=service).stderr
    quiet = tools.run("sh", "-c", mail)
    assert quiet.stdout + quiet.stderr == ""
    tools.run("sh", "-c", start + " --fault 'unplug leaf01:3'", env=service, status=1)
    assert "link-removed: spine00 port 2 <-> leaf01 port 3" in tools.run("sh", "-c", mail).stdout


def test_prometheus_takes_the_configuration(tools):
    settings, routes = shown("alerts.md", "yaml")
    rules = ROOT / "tools" / "metrics" / "alerts.yml"
    (tools.cwd / "prometheus.yml").write_text(settings.replace("/usr/share/netdisc/alerts.yml", str(rules)))
    assert "1 rule files found" in tools.run("promtool", "check", "config", "prometheus.yml").stdout

    route = yaml.safe_load(routes)["route"]
    assert {re.sub('[="]+', ": ", child["matchers"][0].rstrip('"')) for child in route["routes"]} < set(
        re.findall(r"severity: \w+", rules.read_text()))
    assert set(re.findall(r"Netdisc\w+", (GUIDE / "alerts.md").read_text())) <= set(
        re.findall(r"alert: (\w+)", rules.read_text()))


def test_the_drill_pages_as_the_guide_says(tools):
    drill = next(command for command in for_root("alerts.md") if "drill.db" in command)
    tools.run(*shlex.split(drill.replace(":9316", ":0")), "--count", 1, "--metrics", "drill.prom")
    series = re.findall(r"(?m)^(netdisc_findings\S*{.*}) (\d+)$", (tools.cwd / "drill.prom").read_text())
    summary = re.search(r"NetdiscFinding:\s`(.*?)`", (GUIDE / "alerts.md").read_text())[1]
    place = dict(re.findall(r'(\w+)="(.*?)"', next(name for name, _ in series if "by_place" in name)))
    alert = {"exp_labels": place | {"severity": "critical", "instance": "mgmt01"}, "exp_annotations": {
        "summary": summary, "description": 'For the details, run "netdisc check" on mgmt01.'}}
    (tools.cwd / "drill.yml").write_text(yaml.safe_dump({
        "rule_files": [str(ROOT / "tools" / "metrics" / "alerts.yml")],
        "tests": [{"interval": "1m",
                   "input_series": [{"series": name[:-1] + ',instance="mgmt01"}', "values": f"{value}+0x10"}
                                    for name, value in series],
                   "alert_rule_test": [{"eval_time": "6m", "alertname": "NetdiscFinding", "exp_alerts": [alert]}]}]}))
    tools.run("promtool", "test", "rules", "drill.yml")
