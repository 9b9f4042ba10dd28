"""usage: abi.py FOLDER     (through ./dev abi)

Records what applications rely on: each library's functions and public types, the value of every constant, and the
examples as they are today. test_abi.py holds every later build to that record.
"""
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import harness
from installed import MODULES, RELEASE, Installed, run

HERE = Path(__file__).resolve().parent


def describe(library, file):
    run("abidw", "--suppressions", HERE / "private-types.abignore", "--exported-interfaces-only",
        "--drop-undefined-syms", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed",
        "--no-parameter-names", "--no-architecture", "--type-id-style", "hash", "--out-file", file, library)
    return file


def hide_reserved(recorded, current, folder):
    """Copies two descriptions without the members from a recorded `reserved` on. Sizes are still compared."""
    trees = [ElementTree.parse(file) for file in (recorded, current)]
    starts = {struct.get("name"): int(member.get("layout-offset-in-bits"))
              for struct in trees[0].iter("class-decl") for member in struct.findall("data-member")
              if member.find("var-decl").get("name") == "reserved"}
    copies = [folder / "recorded.abi", folder / "current.abi"]
    for tree, copy in zip(trees, copies):
        for struct in tree.iter("class-decl"):
            for member in struct.findall("data-member"):
                if int(member.get("layout-offset-in-bits")) >= starts.get(struct.get("name"), float("inf")):
                    struct.remove(member)
        tree.write(copy)
    return copies


def breaks(recorded, current):
    """abidiff's account of what was removed or changed. Additions, and members that use `reserved`, are no break."""
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms",
                                 *hide_reserved(recorded, current, Path(folder))], capture_output=True, text=True)
    return result.stdout + result.stderr if result.returncode else ""


def constants(installed, scratch):
    """The value of each enumerator and numeric macro. abidiff sees only the enums that some function mentions."""
    includes = "".join(f"#include <{header}>\n" for header in installed.headers())
    source = run("cc", "-E", "-dD", "-P", *installed.pkg_config("--cflags", *MODULES), "-", input=includes)
    name = r"(?:MADFSM|NETDISC)_[A-Z0-9_]+"
    macros = re.findall(rf"(?m)^#define ({name}) (?=[-(~]*(?:\d|U?INT))", source)
    enumerators = re.findall(rf"\b{name}\b", re.sub(r"(?m)^#.*", "", source))
    lines = (f'printf("{each} %lld\\n", (long long){each});' for each in sorted({*macros, *enumerators}))
    (scratch / "constants.c").write_text(f"{includes}#include <stdio.h>\nint main(void) {{ {' '.join(lines)} }}\n")
    return run(installed.compile([scratch / "constants.c"], scratch / "constants"),
               env={"LD_LIBRARY_PATH": installed.libdir})


def record(folder, scratch):
    installed = Installed.stage(RELEASE, scratch)
    if (folder / "constants.txt").exists():
        shutil.rmtree(folder / "examples")
    shutil.copytree(harness.ROOT / "tools" / "examples", folder / "examples",
                    ignore=lambda _, names: [name for name in names if not name.endswith((".c", ".h"))])
    for module in MODULES:
        describe(installed.library(module), folder / f"lib{module}.abi")
    (folder / "constants.txt").write_text(constants(installed, scratch))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(Path(sys.argv[1]), Path(temporary))
    print(f"recorded the ABI in {sys.argv[1]}")
