"""From the first release to this one, with that release's own packages, programs and files."""
import re
import shutil

import pytest

import abi
from harness import ROOT, Ibsim, Tools, write_fattree
from installed import FIRST_MODULES, VERSION, Installed, debs, programs, run


@pytest.fixture(scope="module")
def first(first_packages, tmp_path_factory):
    return Installed.unpack(debs(first_packages).values(), tmp_path_factory.mktemp("first"))


def on_new_libraries(program, from_packages):
    """The environment in which a program loads this release's libraries, and binds every symbol at its start."""
    env = {"LD_LIBRARY_PATH": from_packages.libdir, "LD_BIND_NOW": 1}
    loaded = re.findall(r"lib(?:madfsm|netdisc)\S* => (\S+)", run("ldd", program, env=env))
    assert loaded and all(path.startswith(str(from_packages.libdir)) for path in loaded)
    return env


def test_the_first_record_and_samples_are_untouched(first_sources):
    record = first_sources / "tests/install/abi"
    kept = {file: abi.RECORDS / "0.1.0" / file.relative_to(record) for file in record.rglob("*.*")}
    samples = [*first_sources.glob("tests/format/samples/*"), *first_sources.glob("tests/monitor/*.sql")]
    kept |= {file: ROOT / file.relative_to(first_sources) for file in samples}
    assert samples and [now for then, now in kept.items() if then.read_bytes() != now.read_bytes()] == []


def test_examples_built_against_the_first_release_run(first, from_packages, tmp_path):
    arguments = {"poll-loop": ["30", "31"], "threads": ["30"], "glib-connect": ["fe80::2:c903:10:45"]}
    with Ibsim(first.prefix, write_fattree(tmp_path, 8, 2), opensm=True) as sim:
        for name, sources in programs(abi.RECORDS / "0.1.0" / "examples").items():
            program = first.compile(sources, tmp_path / name, FIRST_MODULES)
            then, now = (sorted(sim.run(program, *arguments[name], env=env).stdout.splitlines())
                         for env in ({"LD_LIBRARY_PATH": first.libdir}, on_new_libraries(program, from_packages)))
            assert then and now == then


@pytest.mark.parametrize("command, status", [
    ("discover --sim fattree:8:2 --format ports", 0), ("route leaf00 node00030 --sim fattree:8:2", 0),
    ("path node00009 --sim fattree:8:2", 0), ("query PortInfo leaf01 --sim fattree:8:2", 0),
    ("diff whole.snap broken.snap", 1), ("check broken.snap", 1), ("show broken.snap --format ports", 0)])
def test_the_first_release_of_the_tool_runs(first, from_packages, command, status, tmp_path):
    tools, old = Tools(first.prefix, tmp_path), {"LD_LIBRARY_PATH": first.libdir}
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "-o", "whole.snap", env=old)
    tools.run("netdisc", "discover", "--sim", "fattree:8:2", "--fault", "unplug node00003; rate leaf01:5 1xHDR",
              "-o", "broken.snap", env=old)
    then, now = (tools.run("netdisc", *command.split(), env=env, status=status).stdout
                 for env in (old, on_new_libraries(tools.path("netdisc"), from_packages)))
    assert then and now == then


def test_a_store_of_the_first_release_is_carried_on(first, from_packages, tmp_path):
    def netdisc(installed, *arguments, status=0):
        return Tools(installed.prefix, tmp_path).run("netdisc", *arguments, "--store", "history.db", status=status,
                                                     env={"LD_LIBRARY_PATH": installed.libdir})

    sweep = "watch", "--sim", "fattree:8:2", "--count", 1
    netdisc(first, *sweep)
    netdisc(first, *sweep, "--fault", "unplug node00003", status=1)
    before = netdisc(first, "history").stdout
    assert "node00003" in before and netdisc(from_packages, "history").stdout == before
    assert netdisc(first, "history").stdout == before
    assert "node00003" in netdisc(from_packages, *sweep, status=1).stdout
    assert netdisc(from_packages, "history").stdout.startswith(before)
    assert "version 3" in netdisc(first, "history", status=2).stderr


def test_apt_would_upgrade_without_removing_anything(first_packages, packages, tmp_path):
    """apt gets a copy of this machine's list of packages, in which the first release is installed."""
    theirs = [entry for entry in open("/var/lib/dpkg/status").read().strip().split("\n\n")
              if entry.split()[1] not in debs(packages)]
    ours = [run("dpkg-deb", "--field", file) + "Status: install ok installed" for file in debs(first_packages).values()]
    (tmp_path / "status").write_text("\n\n".join(theirs + ours) + "\n")
    plan = run("apt-get", "install", "--simulate", "-o", f"Dir::State::status={tmp_path}/status",
               "-o", "Dir::Cache::pkgcache=", *debs(packages).values())
    assert set(re.findall(rf"(?m)^Inst (\S+) \[0.1.0-1\] \({VERSION}-", plan)) == set(debs(first_packages))
    assert "Remv " not in plan


def test_no_file_has_moved_to_another_package_or_gone(first_packages, packages):
    """dpkg refuses to overwrite a file of another package. Only the libraries' own names have the version in them."""
    def owners(folder):
        return {line.split()[5]: name for name, file in debs(folder).items()
                for line in run("dpkg-deb", "--contents", file).splitlines() if not line.startswith("d")}

    now = owners(packages)
    assert [path for path, name in owners(first_packages).items()
            if now.get(path) != name and not re.search(r"\.so\.0\.1\.0$|/doc/netdisc/docs/", path)] == []


def test_a_package_built_against_this_release_depends_on_it(packages, from_packages, tmp_path):
    (tmp_path / "debian").mkdir()
    (tmp_path / "debian/control").write_text("Source: consumer\n\nPackage: consumer\nArchitecture: any\n")
    shlibs = [run("dpkg-deb", "--info", file, "shlibs") for name, file in debs(packages).items() if name.endswith("0")
              and name.startswith("lib")]
    (tmp_path / "debian/shlibs.local").write_text("".join(shlibs))
    program = shutil.copy(from_packages.prefix / "bin/netdisc", tmp_path)
    depends = run("dpkg-shlibdeps", "-O", f"-l{from_packages.libdir}", program, cwd=tmp_path)
    assert f"libnetdisc0 (>= {VERSION})" in depends
    assert all(line.endswith(f"(>= {VERSION})\n") for line in shlibs)
