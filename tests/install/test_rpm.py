"""The RPM packages, as Debian's rpmbuild makes them. test_delivery.py and test_python.py run what is in them."""
import re

import pytest

from harness import ROOT
from installed import VERSION, run

SPEC = ROOT / "tools/packaging/netdisc.spec"


@pytest.fixture(scope="module")
def query(rpms):
    """query(OPTION...) maps each binary package's name to the lines that rpm answers."""
    files = {file.name.split(f"-{VERSION}-")[0]: file for file in rpms.glob("*.rpm") if ".src." not in file.name}
    return lambda *options: {name: run("rpm", "--query", *options, "--package", file).splitlines()
                             for name, file in files.items()}


def comparable(installed):
    """The files, apart from the documents, and from folders and compression, in which the two systems differ."""
    names = (str(file.relative_to(installed.prefix.parent)) for file in installed.prefix.parent.rglob("*")
             if not file.is_dir())
    return {re.sub(r"^(usr/)?lib(64|/\w+-linux-gnu)?/(python[^/]*/\w+-packages/)?|\.gz$", "", name)
            for name in names if not name.startswith(("usr/share/doc/", "usr/share/licenses/", "usr/lib/.build-id/"))}


def test_they_hold_the_same_files_as_the_debian_packages(from_rpms, from_packages):
    assert comparable(from_rpms) == comparable(from_packages)
    assert from_rpms.libdir == from_rpms.prefix / "lib64"
    assert (from_rpms.prefix / "lib/systemd/system/netdisc-watch.service").exists()


def test_no_file_is_in_two_of_them_or_in_infiniband_diags(query):
    files = [file for listed in query("--list").values() for file in listed if "/.build-id" not in file]
    assert "/usr/bin/netdisc-ibnetdiscover" in files and len(files) == len(set(files))
    commands = re.findall(r"(?m)bin/(.+)", run("dpkg-query", "--listfiles", "infiniband-diags"))
    assert "ibnetdiscover" in commands and not set(commands) & {file.split("/")[-1] for file in files}
    assert not any(query("--conflicts", "--obsoletes").values())


def test_the_stand_in_is_offered_to_no_other_package(query):
    assert "/usr/lib64/netdisc/libibnetdisc.so.5" in query("--list")["netdisc-compat"]
    assert "libibnetdisc" not in str(query("--provides"))


def test_what_they_require_of_each_other_is_provided(query):
    provided = {line.split()[0] for lines in query("--provides").values() for line in lines}
    required = {line.split()[0] for lines in query("--requires").values() for line in lines
                if re.search("madfsm|netdisc", line)}
    assert "libnetdisc.so.0(NETDISC_0.2)(64bit)" in required
    assert required <= provided


def test_no_script_enables_or_starts_the_service():
    """The macros of RHEL are replaced by their names. There, systemd_post applies the presets, which disable it."""
    macros = [f"--define=systemd_{name}() {name} %1" for name in ("post", "preun", "postun")]
    scripts = re.findall(r"(?ms)^%(?:pre|post)(?:un|trans)?\n(.*?)(?=^%)", run("rpmspec", *macros, "--parse", SPEC))
    assert [script.strip() for script in scripts] == [f"{name} netdisc-watch.service"
                                                      for name in ("post", "preun", "postun")]


def test_the_manual_lists_what_dnf_must_install():
    listed = re.search(r"(?s)dnf install (git .*?[^\\])\n", (ROOT / "docs/installing.md").read_text())[1]
    needed = {line.split()[0] for line in run("rpmspec", "--query", "--buildrequires", SPEC).splitlines()}
    assert set(listed.split()) - {"\\", "git", "rpm-build"} == needed
