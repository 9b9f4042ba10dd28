"""Programs built against any recorded release keep working, and the check itself notices when they would not."""
import platform
import re
from xml.etree import ElementTree

import pytest

import abi
from harness import ROOT
from installed import MODULES, programs, run


def each(argument, pattern):
    """Runs a test for each match in the folder of records."""
    return pytest.mark.parametrize(argument, sorted(abi.RECORDS.glob(pattern)),
                                   ids=lambda path: str(path.relative_to(abi.RECORDS)))


on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the ABI is recorded for x86-64")


@on_x86_64
@each("recorded", "*/*.abi")
def test_no_recorded_function_or_type_has_changed(staged, recorded, tmp_path):
    library = staged.libdir / f"{recorded.stem}.so"
    current = abi.describe(library, tmp_path / "current.abi", recorded.parent.glob("*.abignore"))
    report = abi.breaks(recorded, current, (recorded.parent / "growing.txt").read_text().split())
    assert not report, report


@on_x86_64
@each("record", "*")
def test_every_recorded_member_is_where_it_was(staged, record, tmp_path):
    lines = [f'_Static_assert(offsetof(struct {struct}, {name}) * 8 == {offset}, "{struct}.{name}");'
             for file in record.glob("*.abi") for struct, name, offset, _ in abi.members(ElementTree.parse(file))
             if re.match("madfsm_|netdisc_", struct) and name not in ("", "reserved")]
    assert any("netdisc_event.change" in line for line in lines)
    includes = [f"#include <{header}>" for header in ["stddef.h", *staged.headers()]]
    (tmp_path / "offsets.c").write_text("\n".join([*includes, *lines, "int main(void) { return 0; }\n"]))
    staged.compile([tmp_path / "offsets.c"], tmp_path / "offsets")


@each("recorded", "*/*.abi")
def test_a_recorded_version_node_keeps_exactly_its_functions(staged, recorded):
    """A program that used one added there would start with an older library, and fail at the call."""
    then = set(re.findall(r"<elf-symbol name='(\w+)' version='([\w.]+)'", recorded.read_text()))
    listing = run("nm", "--dynamic", "--defined-only", staged.libdir / f"{recorded.stem}.so")
    nodes = {node for file in recorded.parent.glob("*.abi")
             for node in re.findall(r"<elf-symbol name='\w+' version='([\w.]+)'", file.read_text())}
    assert {(name, node) for name, node in re.findall(r"(\w+)@@([\w.]+)", listing) if node in nodes} == then


@each("recorded", "*/constants.txt")
def test_no_recorded_constant_has_changed(staged, recorded, tmp_path):
    assert set(recorded.read_text().splitlines()) - set(abi.constants(staged, tmp_path).splitlines()) == set()


@each("recorded", "*/python.txt")
def test_no_recorded_name_or_parameter_has_changed_in_python(staged, recorded):
    assert set(recorded.read_text().splitlines()) - set(abi.python_names(staged)) == set()


@each("folder", "*/examples")
def test_the_frozen_examples_still_build(staged, folder, tmp_path):
    examples = programs(folder)
    assert examples
    for name, sources in examples.items():
        staged.compile(sources, tmp_path / name)


def test_a_record_holds_what_is_public_and_nothing_of_this_machine(staged, tmp_path):
    run("./dev", "abi", tmp_path, cwd=ROOT)
    described = "".join((tmp_path / f"lib{module}.abi").read_text() for module in MODULES)
    headers = "".join((staged.include / name).read_text() for name in staged.headers())
    laid_out = set(re.findall(r"<class-decl name='((?:madfsm|netdisc)_\w+)' size-in-bits(?!.*declaration-only)",
                              described))
    assert "madfsm_route" in laid_out
    assert laid_out <= set(re.findall(r"struct (\w+) \{", headers))
    assert not re.search(r"='/", described)
    facts = {line for file in tmp_path.glob("*.txt") for line in file.read_text().splitlines()}
    assert {"MADFSM_MAX_HOPS 63", "MADFSM_LINK_WIDTH_4X 2", "netdisc_event", "Fabric.load(path) at 0"} <= facts
    assert not [fact for fact in facts if re.search("^NETDISC_VERSION|^madfsm_route$| at 0x", fact)]


TOY = {
    "include/madfsm/toy.h": "struct toy; struct options { int a, b; long reserved[2]; };\n"
                            "enum kind { ONE, TWO /* more */ };\n",
    "toy.h": "struct toy { int secret; };\n",
    "toy.c": '#include "include/madfsm/toy.h"\n#include "toy.h"\n'
             "int toy_run(struct toy *toy, const struct options *options, enum kind kind, short count) { return 0; }\n"
             "void toy_stop(void) {}\n",
}


@pytest.mark.parametrize("old, new, is_break", [
    ("int a, b;", "int a, b, c;", True),
    ("int a, b;", "int b, a;", True),
    ("long reserved[2];", "long c, reserved[1];", False),
    ("long reserved[2];", "long c, reserved[2];", True),
    ("short count", "long count", True),
    ("struct toy *toy, ", "", True),
    ("ONE, TWO", "TWO, ONE", True),
    ("void toy_stop(void) {}", "", True),
    ("void toy_stop(void) {}", "void toy_stop(void) {} void toy_new(void) {}", False),
    ("/* more */", ", THREE", False),
    ("int secret;", "long more, secret;", False),
])
def test_the_check_tells_a_break_from_an_addition(tmp_path, old, new, is_break):
    def describe(name, replacement):
        (tmp_path / name / "include" / "madfsm").mkdir(parents=True)
        for file, text in TOY.items():
            (tmp_path / name / file).write_text(text.replace(old, replacement))
        run("cc", "-g", "-shared", "-fPIC", "-o", "libtoy.so", "toy.c", cwd=tmp_path / name)
        return abi.describe(tmp_path / name / "libtoy.so", tmp_path / f"{name}.abi")

    assert bool(abi.breaks(describe("before", old), describe("after", new))) == is_break
