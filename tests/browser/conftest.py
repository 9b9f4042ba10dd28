"""Fixtures for the tests of the report's page. NETDISC_BUILD names the build folder (default build/dev)."""
import itertools
import os

import pytest

import harness
from browser import Browser

BUILD = (harness.ROOT / os.environ.get("NETDISC_BUILD", "build/dev")).resolve()
SHAPE = "rails:4:8:4"
FAULTS = """unplug unit00-leaf01:9; rate unit01-leaf02:10 1xHDR; unplug unit02-leaf00:3
    unplug unit01-leaf00:2; unplug unit01-leaf01:2
    plug unit01-leaf00:2 "gpu0009 mlx5_1":1; plug unit01-leaf01:2 "gpu0009 mlx5_0":1
    errors unit00-leaf02:11 SymbolErrorCounter 5000
    errors unit00-leaf00:12 PortXmitWait 900000; errors unit00-leaf00:12 PortXmitData 500000000""".replace("\n", ";")


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    return harness.Tools(BUILD, tmp_path_factory.mktemp("reports"))


@pytest.fixture(scope="session")
def report(tools):
    """report(ARG...) runs netdisc report, and gives the path of the file."""
    numbers = itertools.count()

    def write(*arguments):
        path = tools.cwd / f"report-{next(numbers)}.html"
        result = tools.run("netdisc", "report", *arguments, "-o", path, status=None)
        assert result.returncode in (0, 1, 3), result.stderr
        return path
    return write


@pytest.fixture(scope="session")
def faulty(report):
    """A missing uplink, a slow link, a missing adapter and two crossed cables, with nothing to compare with."""
    return report("--sim", SHAPE, "--fault", FAULTS)


@pytest.fixture(scope="session")
def full(tools, report):
    """The same fabric, with all that a report can be given."""
    tools.run("netdisc", "discover", "--sim", SHAPE, "-o", "monday.snap")
    tools.run("netdisc", "show", "monday.snap", "-o", "plan.csv")
    tools.run("netdisc", "discover", "--sim", SHAPE, "--fault", FAULTS, "--with", "tables,counters", "-o", "today.snap")
    return report("today.snap", "--since", "monday.snap", "--plan", "plan.csv", "--counters", "--routing")


@pytest.fixture(scope="session")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def page(chromium, tools):
    """The browser. Every test also asserts that the console stays empty and that only reports are requested."""
    yield chromium
    complaints, requests = chromium.take_complaints(), chromium.take_requests()
    assert complaints == []
    reports = {path.as_uri() for path in tools.cwd.glob("*.html")}
    assert {url for url in requests if not url.startswith(("about:", "data:"))} <= reports
