"""Records what a release promises to scripts: flags, choices, JSON keys, CSV columns, metrics and exit statuses.

usage: python3 tests/cli/releases.py FOLDER RECORD

A record in releases/ is a list of command lines, each after "$ ". They run in order in one empty folder. Under each
stand the facts that the release showed, and test_releases.py requires every later build to show them too.
SAMPLES/ stands for tests/format/samples/, which keeps files that each release wrote.

To record a new release, start its file with command lines for what it adds, and run this with the folder that holds
its programs, such as build/dev/tools. Never run it on the record of an earlier release.
"""
import csv
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

RECORDS = sorted((Path(__file__).resolve().parent / "releases").glob("*.txt"))
SAMPLES = Path(__file__).resolve().parents[1] / "format" / "samples"
JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", type(None): "null"}
# Scripts compare the values of these keys with fixed words.
WORD_KEYS = {"kind", "type", "link", "state", "level", "problem", "format", "direction", "note"}


def read(record):
    """Maps each command line to its facts."""
    commands = {}
    for line in record.read_text().splitlines():
        if line.startswith("$ "):
            facts = commands.setdefault(line[2:], set())
        elif line.strip():
            facts.add(line.strip())
    return commands


def json_facts(value, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from json_facts(member, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"key {path} array"
        for element in value:
            yield from json_facts(element, path + "[]")
    elif path.rpartition(".")[2] in WORD_KEYS:
        yield f"key {path} = {value}"
    else:
        yield f"key {path} {JSON_TYPES[type(value)]}"


def help_facts(text):
    for letter, name, value in re.findall(r"(?m)^  (?:(-\w),|   ) (--[\w-]+)(?:[ =]([A-Z][A-Z,.:]*)\b)?", text):
        yield from (f"flag {flag}{' VALUE' if value else ''}" for flag in (letter, name) if flag)
    yield from (f"command {name}" for name in re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", text))


def metric_facts(text):
    yield from (f"metric {name} {kind}" for name, kind in re.findall(r"(?m)^# TYPE (\w+) (\w+)", text))
    # A new label would split a series, so the labels of a metric are one fact.
    for name, labels in re.findall(r"(?m)^(\w+)\{(.*)\}", text):
        yield f"labels {name} " + ",".join(re.findall(r'(\w+)="(?:[^"\\]|\\.)*"', labels))


def observe(programs, command, folder):
    """Runs one command line, and returns its facts."""
    program, *words = (word.replace("SAMPLES/", f"{SAMPLES}/") for word in shlex.split(command))
    done = subprocess.run([programs / program, *words], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, timeout=120, check=False)
    facts = {f"status {done.returncode}"}
    if "--help" in words:
        facts.update(help_facts(done.stdout + done.stderr))
    elif "csv" in words and done.stdout:
        facts.update(f"column {at:03} {name}" for at, name in enumerate(next(csv.reader(done.stdout.splitlines())), 1))
    elif "json" in words and done.stdout:
        for document in done.stdout.splitlines() if words[0] in ("watch", "history") else [done.stdout]:
            facts.update(json_facts(json.loads(document)))
    if "--metrics" in words:
        facts.update(metric_facts((folder / words[words.index("--metrics") + 1]).read_text()))
    for choices in re.findall(r"he choices are (.*)", done.stderr):
        facts.update(f"choice {choice}" for choice in choices.split(", "))
    return facts


def main(programs, record):
    with tempfile.TemporaryDirectory() as folder:
        lines = [line for command in read(record)
                 for line in (f"$ {command}", *sorted(observe(programs, command, Path(folder))), "")]
    record.write_text("\n".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
