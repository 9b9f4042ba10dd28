"""usage: abi.py [FOLDER]     (through ./dev abi)

Records what applications rely on in this version: each library's functions and public types, the value of every
constant, the names in Python, and the examples as they are today. test_abi.py holds every later build to each record.
"""
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import harness
from installed import MODULES, PYTHON, RELEASE, VERSION, Installed, run

HERE = Path(__file__).resolve().parent
RECORDS = HERE / "abi"  # a folder for each release, named by its version


def describe(library, file, suppressions=()):
    """The first rule that matches a type counts, so those of a record come first."""
    options = [word for each in (*suppressions, HERE / "private-types.abignore") for word in ("--suppressions", each)]
    run("abidw", *options, "--exported-interfaces-only",
        "--drop-undefined-syms", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed",
        "--no-parameter-names", "--no-architecture", "--type-id-style", "hash", "--out-file", file, library)
    return file


def members(tree):
    """Gives the struct, name, offset in bits and type's id of each member of a description."""
    for struct in tree.iter("class-decl"):
        for member in struct.findall("data-member"):
            variable = member.find("var-decl")
            yield struct.get("name"), variable.get("name"), int(member.get("layout-offset-in-bits")), \
                variable.get("type-id")


def opaque_pointers(tree):
    """The members that point to a private struct. The first release's record has only some of them."""
    types = {element.get("id"): element for element in tree.iter() if element.get("id")}

    def is_opaque(element):
        if element.tag in ("pointer-type-def", "qualified-type-def"):
            return is_opaque(types[element.get("type-id")])
        return element.get("is-declaration-only") == "yes"
    return {(struct, name) for struct, name, _, type_id in members(tree) if is_opaque(types[type_id])}


def hide_additions(recorded, current, growing, folder):
    """Copies two descriptions without the members from a recorded `reserved` on, those that a growing struct has
    gained, and the opaque pointers, whose offsets have a test of their own. Other sizes are still compared."""
    trees = [ElementTree.parse(file) for file in (recorded, current)]
    sizes = {struct.get("name"): int(struct.get("size-in-bits")) for struct in trees[0].iter("class-decl")
             if struct.get("name") in growing and struct.get("size-in-bits")}
    starts = sizes | {struct: offset for struct, name, offset, _ in members(trees[0]) if name == "reserved"}
    opaque = opaque_pointers(trees[0])
    copies = [folder / "recorded.abi", folder / "current.abi"]
    for tree, copy in zip(trees, copies):
        for struct in tree.iter("class-decl"):
            name = struct.get("name")
            if name in sizes and struct.get("size-in-bits"):
                struct.set("size-in-bits", str(min(int(struct.get("size-in-bits")), sizes[name])))
            for member in struct.findall("data-member"):
                if (int(member.get("layout-offset-in-bits")) >= starts.get(name, float("inf"))
                        or (name, member.find("var-decl").get("name")) in opaque):
                    struct.remove(member)
        tree.write(copy)
    return copies


def breaks(recorded, current, growing=()):
    """abidiff's account of what was removed or changed. Additions, and members that use `reserved`, are no break."""
    with tempfile.TemporaryDirectory() as folder:
        copies = hide_additions(recorded, current, growing, Path(folder))
        result = subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms", *copies],
                                capture_output=True, text=True)
    return result.stdout + result.stderr if result.returncode else ""


def constants(installed, scratch):
    """The value of each enumerator and numeric macro. abidiff sees only the enums that some function mentions."""
    includes = "".join(f"#include <{header}>\n" for header in installed.headers())
    source = run("cc", "-E", "-dD", "-P", *installed.pkg_config("--cflags", *MODULES), "-", input=includes)
    name = r"(?:MADFSM|NETDISC)_[A-Z0-9_]+"
    macros = re.findall(rf"(?m)^#define ({name}) (?=[-(~]*(?:\d|U?INT))", source)
    enumerators = re.findall(rf"\b{name}\b", re.sub(r"(?m)^#.*", "", source))
    lines = (f'printf("{each} %lld\\n", (long long){each});' for each in sorted({*macros, *enumerators})
             if not re.fullmatch("(MADFSM|NETDISC)_VERSION_(MAJOR|MINOR|MICRO)", each))
    (scratch / "constants.c").write_text(f"{includes}#include <stdio.h>\nint main(void) {{ {' '.join(lines)} }}\n")
    return run(installed.compile([scratch / "constants.c"], scratch / "constants"),
               env={"LD_LIBRARY_PATH": installed.libdir})


def growing_structs(installed):
    """Only the library makes these, and the comment above each says that it may gain members at its end."""
    headers = "".join((installed.include / name).read_text() for name in installed.headers())
    commented = re.findall(r"(?s)/\*((?:(?!\*/).)*)\*/\nstruct (\w+) \{", headers)
    return sorted(name for comment, name in commented if "members at its end" in re.sub(r"[\s*]+", " ", comment))


def typelib_names(installed):
    """The functions, signals and enumerators of the typelib, which scripts without the overrides use."""
    def types(element):
        return " ".join(each.get("name", "array") for each in element.iter() if each.tag.endswith(("}type", "}array")))

    for parent in ElementTree.parse(installed.prefix / "share/gir-1.0/Netdisc-1.0.gir").iter():
        for child in parent:
            kind, name = child.tag.split("}")[1], f"{parent.get('name')}.{child.get('name')}"
            if kind == "member":
                yield f"typelib {name} {child.get('value')}"
            elif kind in ("constructor", "function", "method", "signal") and child.get("introspectable") != "0":
                parameters = ", ".join(map(types, child.findall("{*}parameters/{*}parameter")))
                yield f"typelib {name}({parameters}) {types(child.find('{*}return-value'))}"


def python_names(installed):
    overrides = run(*PYTHON, HERE / "python_names.py", env=installed.python_environment())
    return sorted({*overrides.splitlines(), *typelib_names(installed)})


def record(folder, scratch):
    installed = Installed.stage(RELEASE, scratch)
    shutil.rmtree(folder / "examples", ignore_errors=True)
    shutil.copytree(harness.ROOT / "tools" / "examples", folder / "examples",
                    ignore=lambda _, names: [name for name in names if not name.endswith((".c", ".h"))])
    for module in MODULES:
        describe(installed.library(module), folder / f"lib{module}.abi")
    (folder / "constants.txt").write_text(constants(installed, scratch))
    (folder / "growing.txt").write_text("\n".join(growing_structs(installed)) + "\n")
    (folder / "python.txt").write_text("\n".join(python_names(installed)) + "\n")


if __name__ == "__main__":
    destination = Path(sys.argv[1]) if sys.argv[1:] else RECORDS / VERSION
    with tempfile.TemporaryDirectory() as temporary:
        record(destination, Path(temporary))
    print(f"recorded the ABI of {VERSION} in {destination}")
