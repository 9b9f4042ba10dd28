"""What the installed libraries, headers and manual pages promise."""
import re

import pytest

from harness import ROOT
from installed import MODULES, STRICT, run

OWN_HEADERS = {"madfsm/glib.h": "madfsm-glib", "madfsm/rdma.h": "madfsm-rdma", "netdisc/glib.h": "netdisc-glib",
               "netdisc/sim.h": "netdisc-sim"}


def dynamic(library, tag):
    return re.findall(rf"\({tag}\).*\[(.*)\]", run("readelf", "--dynamic", library))


def exported(library):
    lines = run("nm", "--dynamic", "--defined-only", library).splitlines()
    return [symbol for _, kind, symbol in map(str.split, lines) if kind != "A"]  # A: the version's own name


@pytest.mark.parametrize("module", MODULES)
def test_a_library_has_a_soname_and_only_versioned_symbols_of_its_family(staged, module):
    family = module.split("-")[0]
    assert dynamic(staged.library(module), "SONAME") == [f"lib{module}.so.0"]
    symbols = exported(staged.library(module))
    assert symbols
    assert [each for each in symbols if not re.fullmatch(rf"{family}_\w+@@{family.upper()}_[0-9.]+", each)] == []


def test_exactly_the_declared_functions_are_exported(staged):
    text = re.sub(r"(?s)/\*.*?\*/", "", "".join((staged.include / name).read_text() for name in staged.headers()))
    declared = set(re.findall(r"(?m)^(?!static|typedef)(?:\w[^(=\n]*[ *])?((?:madfsm|netdisc)_\w+)\((?!\*)", text))
    assert {symbol.split("@")[0] for module in MODULES for symbol in exported(staged.library(module))} == declared


def test_libmadfsm_needs_only_libc_and_libibumad(staged):
    assert {name.split(".")[0] for name in dynamic(staged.library("madfsm"), "NEEDED")} == {"libc", "libibumad"}


@pytest.mark.parametrize("module", MODULES)
def test_a_library_neither_prints_nor_exits(staged, module):
    imported = set(re.findall(r" U (\w+)", run("nm", "--dynamic", staged.library(module))))
    assert not imported & {"exit", "_exit", "stderr", "printf", "__printf_chk", "puts", "perror", "g_print",
                           "g_printerr", "signal", "sigaction", "pthread_create"}


@pytest.mark.parametrize("compiler, language, standard", [
    ("gcc", "c", "c11"), ("clang", "c", "c11"), ("g++", "c++", "c++11"), ("clang++", "c++", "c++20")])
def test_each_header_compiles_alone_with_the_flags_of_its_module(staged, compiler, language, standard):
    assert set(OWN_HEADERS) < set(staged.headers())
    for header in staged.headers():
        flags = staged.pkg_config("--cflags", OWN_HEADERS.get(header, header.split("/")[0]))
        run(compiler, f"-std={standard}", "-pedantic", *STRICT, "-fsyntax-only", *flags, "-x", language, "-",
            input=f"#include <{header}>\n#include <{header}>\n")


def test_a_cxx_program_links_every_function(staged, tmp_path):
    names = [symbol.split("@")[0] for module in MODULES for symbol in exported(staged.library(module))]
    source = "".join(f"#include <{header}>\n" for header in staged.headers())
    source += f"void *all[] = {{ {', '.join(f'(void *){name}' for name in names)} }};\nint main() {{}}\n"
    run("g++", "-x", "c++", "-", "-o", tmp_path / "all", *staged.pkg_config("--cflags", "--libs", *MODULES),
        input=source)


def test_only_the_glib_bindings_show_glib(staged):
    includes_glib = re.compile(r"#include <(glib|gio|madfsm/glib)")
    assert [name for name in staged.headers() if includes_glib.search((staged.include / name).read_text())] == [
        "madfsm/glib.h", "netdisc/glib.h"]


def test_every_command_has_a_manual_page_that_renders_cleanly(staged):
    pages = {page.stem: page for page in staged.prefix.glob("share/man/man1/*.1")}
    assert set(pages) == {source.name.split(".")[0] for source in ROOT.glob("tools/man/*.scd")}
    commands = re.findall(r"(?m)^  (?!help)([a-z]+)  ", run(staged.prefix / "bin" / "netdisc", "--help"))
    assert "discover" in commands
    assert {"netdisc", "netdisc-ibnetdiscover", *(f"netdisc-{name}" for name in commands)} <= set(pages)
    for name, page in pages.items():
        assert run("sh", "-c", 'man --warnings -l "$0" 2>&1 >/dev/null', page, env={"LC_ALL": "C.UTF-8"}) == ""
        assert f"{name} - " in run("lexgrog", page)
