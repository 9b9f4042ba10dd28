"""Another project generates and uses its own attribute, outside the checkout."""
import re
import shutil

import pytest

from harness import ROOT
from installed import STRICT, run

MANUAL = (ROOT / "docs" / "programming" / "attributes.md").read_text()


def block(language, containing):
    return next(text for text in re.findall(rf"(?ms)^```{language}\n(.*?)^```$", MANUAL) if containing in text)


def environment(installed):
    return {"PKG_CONFIG_PATH": installed.libdir / "pkgconfig", "LD_LIBRARY_PATH": installed.libdir}


@pytest.mark.parametrize("origin", ["from_packages", "from_git"])
def test_the_project_of_the_manual_builds_by_hand_and_with_meson(origin, request, tmp_path):
    installed = request.getfixturevalue(origin)
    env = environment(installed) | {"PATH": f"{installed.prefix}/bin:/usr/bin:/bin"}
    script = "".join(block("sh", text) for text in ("<spec>", "int main("))
    assert run("sh", "-ec", script, cwd=tmp_path, env=env) == block("text", "Uptime")

    (tmp_path / "meson.build").write_text(block("meson", "codegen"))
    run("meson", "setup", "build", cwd=tmp_path, env=environment(installed))
    run("meson", "compile", "-C", "build", cwd=tmp_path)
    assert run(tmp_path / "build" / "board", env=env) == block("text", "Uptime")


@pytest.fixture
def generated(staged, tmp_path):
    shutil.copy(ROOT / "tests" / "codegen" / "project.xml", tmp_path)
    generator, = staged.pkg_config("--variable=codegen", "madfsm")
    for what, output in ("header", "acme.h"), ("source", "acme.c"):
        run(generator, "--prefix", "acme", what, output, "project.xml", cwd=tmp_path)
    return tmp_path


@pytest.mark.parametrize("compiler, language, standard, file", [
    ("gcc", "c", "c11", "acme.c"), ("clang", "c", "c11", "acme.c"), ("g++", "c++", "c++11", "acme.h"),
    ("clang++", "c++", "c++20", "acme.c")])
def test_the_output_compiles_without_a_warning(staged, generated, compiler, language, standard, file):
    run(compiler, f"-std={standard}", "-pedantic", "-Wconversion", *STRICT, "-fsyntax-only",
        *staged.pkg_config("--cflags", "madfsm"), "-x", language, "-", input=f'#include "{file}"\n', cwd=generated)


def test_a_program_in_cpp_holds_the_output_for_two_prefixes(staged, generated):
    for what, output in ("header", "b_2.h"), ("source", "b_2.cc"):
        run(staged.prefix / "bin" / "madfsm-codegen", "-p", "b_2", what, output, "project.xml", cwd=generated)
    (generated / "main.cc").write_text("""
        #include "acme.h"
        #include "b_2.h"
        #include <cstdio>
        #include <initializer_list>
        int main()
        {
            b_2_sensors sensors = {};
            char text[MADFSM_FIELD_TEXT_SIZE];
            b_2_sensors_set_mtu(&sensors, MADFSM_MTU_512);
            for (auto find : { acme_layout_find, b_2_layout_find })
                puts(madfsm_field_format(madfsm_layout_find_field(find("Sensors"), "MTU"), &sensors, 0, text));
        }""")
    run("g++", "-std=c++20", "main.cc", "b_2.cc", "-x", "c", "acme.c",
        *staged.pkg_config("--cflags", "--libs", "madfsm"), cwd=generated)
    assert run(generated / "a.out", env=environment(staged)) == "512 bytes\n" * 2


def test_a_library_can_hide_what_was_generated(staged, generated):
    run("cc", "-shared", "-fPIC", "-fvisibility=hidden", "-Wl,--no-undefined", "-o", "libacme.so", "acme.c",
        *staged.pkg_config("--cflags", "--libs", "madfsm"), cwd=generated)
    assert "acme_sensors_layout" in run("nm", generated / "libacme.so")
    assert "acme" not in run("nm", "--dynamic", "--defined-only", generated / "libacme.so")
