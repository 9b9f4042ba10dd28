"""An installed copy of the project, and what an application's author does with one."""
import os
import re
import subprocess
from pathlib import Path

import harness

VERSION = re.search(r"(?m)^  version: '(.*)',$", (harness.ROOT / "meson.build").read_text())[1]
FIRST_RELEASE = "4f26a5411979b7e5be5ae9555124248a210c8c32"  # the commit of 0.1.0
FIRST_MODULES = "madfsm", "madfsm-glib", "madfsm-rdma", "netdisc", "netdisc-sim"
MODULES = *FIRST_MODULES, "netdisc-glib"
PYTHON = "/usr/bin/python3", "-B", "-W", "error::DeprecationWarning"
RELEASE = harness.ROOT / "build" / "release"
STRICT = "-Wall", "-Wextra", "-Werror"


def run(*argv, env=None, **options):
    """Gives a command's output, or fails with all that it said."""
    result = subprocess.run(list(map(str, argv)), env=os.environ | {k: str(v) for k, v in (env or {}).items()},
                            capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{' '.join(result.args)}\n{result.stdout[-8000:]}{result.stderr[-8000:]}"
    return result.stdout


def programs(folder):
    """Maps the name of each C program in the folder to its sources: its own file, and those without a main()."""
    sources = sorted(Path(folder).glob("*.c"))
    mains = [source for source in sources if re.search(r"^int main\(", source.read_text(), re.M)]
    return {main.stem: [main, *(source for source in sources if source not in mains)] for main in mains}


def debs(folder):
    """Maps names to the Debian packages in a folder, without those of debugging symbols."""
    return {file.name.split("_")[0]: file for file in sorted(folder.glob("*.deb")) if "-dbgsym_" not in file.name}


class Installed:
    def __init__(self, prefix):
        self.prefix = prefix
        self.include = prefix / "include"
        self.libdir = next(prefix.rglob("libmadfsm.so")).parent
        # The files may have been staged elsewhere than the prefix that they were configured for.
        for file in self.libdir.glob("pkgconfig/*.pc"):
            file.write_text(re.sub(r"(?m)^prefix=.*", f"prefix={prefix}", file.read_text()))

    @classmethod
    def stage(cls, build, folder):
        run("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder)
        return cls(folder / "usr" / "local")

    @classmethod
    def unpack(cls, packages, folder):
        for package in packages:
            run("dpkg-deb", "--extract", package, folder)
        return cls(folder / "usr")

    def python_environment(self):
        overrides, = self.prefix.rglob("gi/overrides/Netdisc")
        return {"GI_TYPELIB_PATH": self.libdir / "girepository-1.0", "LD_LIBRARY_PATH": self.libdir,
                "PYTHONPATH": overrides.parents[2], "G_DEBUG": "fatal-warnings"}

    def library(self, module):
        return self.libdir / f"lib{module}.so"

    def headers(self):
        return sorted(str(header.relative_to(self.include)) for header in self.include.rglob("*.h"))

    def pkg_config(self, *arguments):
        return run("pkg-config", *arguments, env={"PKG_CONFIG_PATH": self.libdir / "pkgconfig"}).split()

    def compile(self, sources, program, modules=MODULES):
        run("cc", *STRICT, "-o", program, *sources, *self.pkg_config("--cflags", "--libs", *modules))
        return program
