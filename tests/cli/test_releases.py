"""Whatever a release has promised to scripts still holds. releases.py explains the records."""
import json
import re

import pytest

import releases


@pytest.mark.parametrize("record", releases.RECORDS, ids=lambda record: record.stem)
def test_a_release_keeps_its_flags_keys_and_statuses(tools, tmp_path, record):
    programs = tools.path("netdisc").parent
    lost = {command: sorted(facts - releases.observe(programs, command, tmp_path))
            for command, facts in releases.read(record).items()}
    assert len(lost) > 50 and {command: facts for command, facts in lost.items() if facts} == {}


def test_every_command_and_flag_is_on_record(netdisc):
    """A new flag goes into the record of the release that is being prepared."""
    recorded = releases.read(releases.RECORDS[-1])
    for command in re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", netdisc("--help").stdout)[:-1]:
        flags = set(releases.help_facts(netdisc(command, "--help").stdout))
        assert flags - recorded.get(f"netdisc {command} --help", set()) == set(), command


def test_the_sample_with_every_section_gives_its_values(netdisc):
    def rows(command, *words):
        done = netdisc(command, *words, "--load", releases.SAMPLES / "version-2-all-sections.snap", "--format", "json")
        return next(iter(json.loads(done.stdout).values()))

    port = rows("counters")[0]
    assert (port["at"]["name"], port["at"]["port"], port["SymbolErrorCounter"]) == ("leaf01", 3, 48211)
    assert port["PortLocalPhysicalErrors"] == 5 and "544" in port["fec_mode"]
    versions = {node["name"]: node["firmware_version"] for node in rows("nodes", "--firmware")}
    assert (versions["leaf01"], versions["leaf02"]) == ("27.2012.1010", "27.2010.6102")
    assert [port["physical_state"] for port in rows("links", "leaf03", "--down")] == ["polling"]
    out, _ = rows("trace", "node00000", "node00007")
    assert [hop["other"]["name"] for hop in out["hops"]] == ["leaf00", "spine00", "leaf03", "node00007 mlx5_0"]
