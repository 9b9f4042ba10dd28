"""What the metrics of netdisc watch say."""
import re

import pytest

import harness
from scraping import RULES, SMALL, Metrics, serving, sweep
from watching import Site, host_guid, in_order

ROOT = harness.ROOT


def place(labels, other="other_"):
    """Both ends, in either order."""
    return {(labels["name"].split()[0], labels["port"]), (labels[f"{other}name"].split()[0], labels[f"{other}port"])}


def test_the_released_series_are_unchanged(tools):
    """The sample was written by the code of the first release."""
    faults = ("errors node00001 PortXmitData 10; errors node00001 PortRcvData 7; errors node00001 PortRcvPkts 3; "
              "errors node00001 PortXmitWait 5; errors switch00:1 VL15Dropped 65535; "
              "errors switch00:2 SymbolErrorCounter 9")
    now = sweep(tools, "--sim", "chain:1", "--counters", "--fault", faults)
    then = Metrics((ROOT / "tests/metrics/version-1.prom").read_text())
    timed = re.compile(r"netdisc_sweep_(timestamp|duration)_seconds ")
    assert {line for line in then.text.splitlines() if not timed.match(line)} <= set(now.text.splitlines())
    for family in set(re.findall(r"# TYPE netdisc_(\w+)", then.text)) - {"changes_total"}:
        assert len(now.find(family)) == len(then.find(family)), family


@pytest.mark.parametrize("options", [[], ["--compact-metrics"], ["--via", "sa"]], ids=["full", "compact", "sa"])
def test_promtool_accepts_them(tools, options):
    sweep(tools, *SMALL, "--counters", *options)
    faults = r'unplug leaf02:2; rate leaf01:5 1xSDR; describe leaf01 "\"\\\n\xff{"; standby node00009'
    metrics = sweep(tools, *SMALL, "--counters", *options, "--fault", faults)
    tools.run("promtool", "check", "metrics", input=metrics.text)


def test_the_manual_and_the_rules_name_the_families_that_there_are(tools):
    metrics = sweep(tools, *SMALL, "--counters", "--traps", "--compact-metrics")
    families = set(re.findall(r"# TYPE netdisc_(\w+)", metrics.text))
    series, _, alerts = (ROOT / "docs/reference/metrics.md").read_text().partition("## Alerts")
    first_cells = "".join(re.findall(r"(?m)^\| (`[a-z].*?) \|", series.partition("## The series")[2]))
    assert set(re.findall(r"`(\w+)`", first_cells)) - {"netdisc_"} == families
    assert set(re.findall(r"netdisc_(\w+)", RULES.read_text())) <= families
    assert set(re.findall(r"Netdisc\w+", alerts)) == set(re.findall(r"alert: (\w+)", RULES.read_text()))


def test_each_port_has_its_peer_rate_and_state(tools):
    metrics = sweep(tools, *SMALL, "--fault", "rate leaf01:1 1xSDR; state leaf01:2 init; unplug leaf01:3; "
                                              "disable leaf01:4")
    ports = [metrics.one("port_info", name="leaf01", port=str(number)) for number in range(1, 6)]
    assert [(port.get("peer_name"), port.get("rate"), port["state"]) for port in ports] == [
        ("node00004 mlx5_0", "1xSDR", "active"), ("node00005 mlx5_0", "4xHDR", "init"), (None, None, "down"),
        (None, None, "disabled"), ("spine00", "4xHDR", "active")]
    assert len(metrics.find("port_info")) == 12 * 8 + 30
    assert (metrics.value("links"), metrics.value("links_between_switches")) == (62, 32)


@pytest.mark.parametrize("rate, gigabits", [("1xSDR", 2), ("4xQDR", 32), ("4xFDR10", 40), ("4xFDR", 54.545),
                                            ("4xEDR", 100), ("2xHDR", 100), ("4xNDR", 400)])
def test_a_rate_is_that_of_the_data(tools, rate, gigabits):
    metrics = sweep(tools, *SMALL, "--fault", f"rate leaf01:2 {rate}")
    assert metrics.value("port_rate_bytes_per_second", name="leaf01", port="2") * 8e-9 == pytest.approx(gigabits, 1e-4)


def test_the_ports_are_those_that_iblinkinfo_sees(ibsim, fattree):
    sim = ibsim(fattree(4, 2), opensm=True)
    sim.console('Unlink "S-0002c90200100000"[2]')
    metrics = sweep(sim, "--counters")
    lines = re.findall(r'(?m)^(0x\w+) +"[^"]*" +\d+ +(\d+)\[ *\] ==\(.*?(\w+)/.*==> +(?:(0x\w+) +\d+ +(\d+))?',
                       sim.run("iblinkinfo", "--line", "--switches-only").stdout)
    assert len(lines) == 4 * metrics.value("nodes", type="switch")
    for guid, number, state, _, peer_port in lines:
        port = metrics.one("port_info", guid=guid, port=number)
        assert (port["state"], port.get("peer_port", "")) == (state.lower(), peer_port)
    assert metrics.value("masters") == len(metrics.find("manager_info", state="master")) == 1


def test_a_port_that_was_not_seen_is_not_called_active(tools):
    sweep(tools, *SMALL)
    metrics = sweep(tools, *SMALL, "--fault", "dead leaf03")
    assert {port["state"] for port in metrics.find("port_info", name="leaf03")} == {"unknown"}
    assert metrics.one("port_info", name="spine00", peer_name="leaf03")["state"] == "active"
    assert (metrics.value("unreachable_nodes"), metrics.value("unknown_ports")) == (5, 4)


def test_findings_stand_by_kind_and_place_until_they_are_cleared(tools):
    faults = "--fault", "rate leaf01:5 1xSDR; rate leaf02:1 1xHDR"
    for _ in range(2):
        metrics = sweep(tools, *SMALL, *faults)
        assert metrics.value("findings", kind="link-degraded", level="finding") == 2
        assert sorted(map(sorted, map(place, metrics.find("findings_by_place", kind="link-degraded")))) == [
            [("leaf01", "5"), ("spine00", "2")], [("leaf02", "1"), ("node00008", "1")]]
    metrics = sweep(tools, *SMALL)
    assert {finding["value"] for finding in metrics.find("findings")} == {0}
    assert not metrics.find("findings_by_place")
    assert metrics.value("changes_total", kind="finding-cleared") == 2


@pytest.mark.parametrize("node", ["spine01", "leaf03", "node00009"])
def test_a_silent_node_is_named_in_its_finding(tools, node):
    sweep(tools, *SMALL)
    finding = sweep(tools, *SMALL, "--fault", f"dead {node}").one("findings_by_place", kind="no-answer")
    assert finding["other_name"].split()[0] == node


def test_an_ignored_kind_is_not_said_to_be_absent(tools):
    metrics = sweep(tools, *SMALL, "--fault", "rate leaf01:5 1xSDR", "--ignore", "link-degraded")
    assert not metrics.find("findings", kind="link-degraded") and not metrics.find("findings_by_place")
    assert metrics.value("findings", kind="no-master") == 0


@pytest.mark.parametrize("fault, masters, managers", [
    ("standby node00009", 1, {"node00000": "master", "node00009": "standby"}),
    ("rival node00009", 2, {"node00000": "master", "node00009": "master"}),
    ("manager node00009", 1, {"node00009": "master"}), ("manager none", 0, {})])
def test_the_managers(tools, fault, masters, managers):
    assert sweep(tools, *SMALL).one("subnet_info")["prefix"] == "0xfe80000000000000"
    metrics = sweep(tools, *SMALL, "--fault", fault)
    assert metrics.value("masters") == masters
    assert {manager["name"].split()[0]: manager["state"] for manager in metrics.find("manager_info")} == managers


def test_a_failed_sweep_keeps_the_findings_and_drops_the_states(tools):
    sweep(tools, *SMALL, "--fault", "rate leaf01:5 1xSDR")
    metrics = sweep(tools, *SMALL, "--counters", "--fault", "unplug node00000")
    assert (metrics.value("sweep_success"), metrics.value("links"), metrics.value("unread_ports")) == (0, 64, 128)
    assert metrics.value("findings", kind="link-degraded") == 1
    assert not any(map(metrics.find, ["port_info", "port_errors_total", "masters", "unreachable_nodes"]))


def test_an_event_has_its_place(tools):
    site = Site(tools)
    site.sweep("--counters")
    site.cable(in_order(1, 2, 3))
    metrics = sweep(tools, "--sim", "fabric.topo", "--counters", "--fault", "errors leaf:2 PortRcvErrors 3")
    removed = metrics.one("recent_events", kind="node-removed")
    assert (removed["guid"], place(removed)) == (f"0x{host_guid(4):016x}", {("host4", "1"), ("leaf", "4")})
    assert metrics.value("recent_events", kind="counter-rising", name="leaf", port="2", counter="PortRcvErrors") == 1


def test_what_follows_from_an_event_counts_at_its_place(tools):
    sweep(tools, *SMALL)
    metrics = sweep(tools, *SMALL, "--fault", "; ".join(f"unplug leaf03:{port}" for port in range(5, 9)))
    assert metrics.value("changes_total", kind="node-removed") == 5
    assert metrics.one("recent_events").items() >= {"kind": "node-removed", "name": "leaf03", "value": 5}.items()


def test_a_switch_that_leaves_among_many_hosts_has_its_place(tools):
    """The hosts come first, as their GUIDs are lower."""
    options = *SMALL, "--fault", "guid spine02 0xf000000000000000"
    sweep(tools, *options)
    faults = [f"unplug spine02:{port}" for port in range(1, 9)] + [f"unplug leaf0{leaf}:2" for leaf in range(5)]
    metrics = sweep(tools, *options, "--fault", "; ".join(faults))
    assert "port" not in metrics.one("recent_events", kind="node-removed", name="spine02")
    assert len(metrics.find("recent_events")) == 2


def test_a_rescan_changes_only_its_part(tools):
    with serving(tools, *SMALL, "--counters", "--traps", "--interval", "1h", "--fault",
                 "after 2s unplug leaf01:5") as server:
        metrics = server.wait_for(lambda metrics: metrics.value("links") == 63)
    assert metrics.value("rescans_total") >= metrics.value("sweeps_total") == metrics.value("traps_subscribed") == 1
    assert metrics.value("unreachable_nodes") == metrics.value("unknown_ports") == metrics.value("unread_ports") == 0
    assert metrics.one("port_info", name="leaf01", port="5")["state"] == "down"
    assert len(metrics.find("port_info", state="active")) == 126
    assert metrics.find("port_transmit_bytes_total", name="leaf07")


def test_compact_metrics_have_troubled_ports_in_full(tools):
    options = *SMALL, "--counters", "--fault", "rate leaf01:5 1xSDR; errors leaf02:1 SymbolErrorCounter 4"
    full, compact = sweep(tools, *options), sweep(tools, *options, "--compact-metrics")
    assert {(port["name"], port["port"]) for port in compact.find("port_info")} == {
        ("leaf01", "5"), ("spine00", "2"), ("leaf02", "1")}
    assert compact.one("port_errors_total")["value"] == 4
    assert compact.series.keys() - full.series.keys() == {"netdisc_omitted_ports"}
    assert all(series.startswith("netdisc_port_") for series in full.series.keys() - compact.series.keys())
    assert compact.find("port_transmit_bytes_total") == full.find("port_transmit_bytes_total")


def test_compact_metrics_prefer_rising_errors_to_old_ones(tools):
    """Discards on five ports are one event, which has only one place. 576 other ports have counted worse."""
    old = [f"errors leaf{leaf:02}:{port} SymbolErrorCounter 1000" for leaf in range(24) for port in range(1, 25)]
    rising = [f"after {time}00ms errors spine11:{port} PortXmitDiscards +1"
              for time in range(2, 600, 2) for port in range(1, 6)]
    with serving(tools, "--sim", "fattree:24:2", "--counters", "--compact-metrics", "--interval", 0.4,
                 "--fault", "; ".join(old), "--fault", "; ".join(rising)) as server:
        metrics = server.wait_for(lambda metrics: len(metrics.find("port_errors_total", name="spine11")) == 5)
    assert len(metrics.find("port_info")) == 500
    assert metrics.value("omitted_ports") == 576 + 5 - 500


def test_compact_metrics_need_a_way_out(netdisc):
    result = netdisc("watch", "--store", "fabric.db", *SMALL, "--compact-metrics", status=2)
    assert "needs --metrics FILE or --listen ADDRESS:PORT" in result.stderr


def test_compact_metrics_of_a_real_cluster_in_trouble_stay_under_5_mb(tools, corpus):
    topology = corpus / "selene-compute.topo"
    records = re.findall(r'(?m)^Switch\t\d+ "S-(\w+)".*\n((?:\[.*\n)+)', topology.read_text())
    ports = [f"0x{guid}:{port}" for guid, lines in records for port in re.findall(r"(?m)^\[(\d+)", lines)]
    counters = "SymbolErrorCounter", "PortRcvErrors", "PortXmitDiscards", "VL15Dropped"
    faults = [f"errors {port} {counter} 65535" for port in ports[:1000] for counter in counters]
    faults += [f"rate {port} 1xSDR" for port in ports[:1000]]
    metrics = sweep(tools, "--sim", topology, "--counters", "--compact-metrics",
                    *(word for fault in faults for word in ("--fault", fault)))
    assert metrics.value("findings", kind="link-degraded") > 500
    traffic = len(metrics.find("port_transmit_bytes_total"))
    assert traffic == 2 * metrics.value("links") > 25000
    assert len(metrics.text) + 19 * traffic < 5e6  # the simulator has no traffic, whose counts have up to 20 digits
