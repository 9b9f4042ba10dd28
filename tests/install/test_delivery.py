"""Outside the checkout, from Debian packages, RPM packages and a git URL alike."""
import re

import pytest

import harness
from installed import VERSION, programs, run


@pytest.fixture(params=["from_packages", "from_rpms", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


def contents(package):
    return {name[1:] for name in run("sh", "-c", 'dpkg-deb --fsys-tarfile "$0" | tar -t', package).split("\n")
            if name and not name.endswith("/")}


@pytest.mark.parametrize("command", [["netdisc", "discover"], ["netdisc-ibnetdiscover"]], ids=" ".join)
def test_the_installed_tools_discover_a_fabric_on_ibsim(installed, command, tmp_path):
    # Packages rely on the system's library path, in which these were not unpacked. Any other prefix needs no help.
    env = {"LD_LIBRARY_PATH": installed.libdir} if installed.prefix.name == "usr" else {}
    with harness.Ibsim(installed.prefix, harness.write_fattree(tmp_path, 8, 2)) as sim:
        assert sim.path(command[0]).is_relative_to(installed.prefix)
        ours = harness.node_records(sim.run(*command, env=env).stdout)
        assert len(ours) == 44
        assert ours == harness.node_records(sim.run("ibnetdiscover").stdout)


def test_the_examples_build_with_pkg_config_alone(installed, tmp_path):
    examples = programs(harness.ROOT / "tools" / "examples")
    assert len(examples) >= 3
    for name, sources in examples.items():
        installed.compile(sources, tmp_path / name)


def test_a_program_runs_on_one_module_and_what_that_requires(installed, tmp_path):
    program = installed.compile([harness.ROOT / "tests/install/consumer/main.c"], tmp_path / "consumer",
                                ["netdisc-sim"])
    assert run(program, env={"LD_LIBRARY_PATH": installed.libdir}) == "44 nodes\n"


def test_the_version_is_the_same_everywhere(installed):
    env = {"LD_LIBRARY_PATH": installed.libdir}
    assert run(installed.prefix / "bin/netdisc", "--version", env=env) == f"netdisc {VERSION}\n"
    assert {file.name.split(".so.")[1] for file in installed.libdir.glob("lib*.so.*.*")} == {VERSION}


def test_bash_completion_is_installed(installed):
    script = installed.prefix / "share/bash-completion/completions/netdisc"
    assert "netdisc" in run("bash", "-c", 'source "$0" && complete -p netdisc', script)


def test_the_alert_rules_are_installed(installed):
    rules = installed.prefix / "share/netdisc/alerts.yml"
    assert rules.read_text() == (harness.ROOT / "tools/metrics/alerts.yml").read_text()


def test_apt_would_install_the_packages_beside_infiniband_diags(packages):
    plan = run("apt-get", "install", "--simulate", "infiniband-diags", *packages.glob("*.deb"))
    assert "Inst netdisc " in plan or "netdisc is already" in plan
    assert "Remv " not in plan
    theirs = set(run("dpkg-query", "--listfiles", "infiniband-diags").split("\n"))
    ours = set().union(*map(contents, packages.glob("*.deb")))
    assert "/usr/bin/netdisc-ibnetdiscover" in ours
    commands = {name.split("/")[-1] for name in ours if re.search("/s?bin/", name)}
    assert not commands & {name.split("/")[-1] for name in theirs}
    assert not ours & theirs


def test_the_watch_unit_is_shipped_but_neither_enabled_nor_started(packages):
    package = next(packages.glob("netdisc_*.deb"))
    assert "/lib/systemd/system/netdisc-watch.service" in contents(package)
    script = run("dpkg-deb", "--info", package, "postinst")
    assert "debian-installed" in script  # debhelper's guard: only keep what the administrator had enabled
    assert "=start" not in script and "invoke start" not in script


def test_lintian_has_no_warning(packages):
    run("lintian", "--allow-root", "--fail-on", "error,warning", *packages.glob("*.changes"))


def test_the_source_archive_holds_one_folder_of_sources(packages):
    archive = next(packages.glob("netdisc-*.tar.xz"))
    names = [name.split("/") for name in run("tar", "-t", "-f", archive).split()]
    assert {name[0] for name in names} == {archive.name.removesuffix(".tar.xz")}
    assert {"meson.build", "COPYING", "dev"} <= {name[1] for name in names}
    assert not {"build", ".git"} & {name[1] for name in names}
