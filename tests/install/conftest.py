"""The project, installed in each of the ways that people get it."""
import os
import shutil
import subprocess

import pytest

from harness import ROOT
from installed import FIRST_RELEASE, RELEASE, Installed, debs, run

TEST_ONLY_MODULES = "libibmad.pc", "libibnetdisc.pc"


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """The release build, with its debugging information."""
    return Installed.stage(RELEASE, tmp_path_factory.mktemp("staged"))


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("./dev", "package", folder, cwd=ROOT)
    return folder


@pytest.fixture(scope="session")
def from_packages(packages, tmp_path_factory):
    return Installed.unpack(debs(packages).values(), tmp_path_factory.mktemp("root"))


@pytest.fixture(scope="session")
def rpms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpms")
    run("./dev", "package-rpm", folder, cwd=ROOT)
    return folder


@pytest.fixture(scope="session")
def from_rpms(rpms, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for package in set(rpms.glob("*.rpm")) - set(rpms.glob("*.src.rpm")):
        run("sh", "-c", 'rpm2archive - <"$0" | tar -x -z', package, cwd=root)
    return Installed(root / "usr")


@pytest.fixture(scope="session")
def first_sources(tmp_path_factory):
    if subprocess.run(["git", "cat-file", "-e", FIRST_RELEASE], cwd=ROOT, capture_output=True).returncode:
        pytest.skip("the first release is not in this checkout's history")
    folder = tmp_path_factory.mktemp("first-sources")
    run("sh", "-c", 'git archive "$0" | tar -x -C "$1"', FIRST_RELEASE, folder, cwd=ROOT)
    return folder


@pytest.fixture(scope="session")
def first_packages(first_sources, tmp_path_factory):
    """Made by the first release's own recipe, though without optimisation, which is quicker."""
    folder = tmp_path_factory.mktemp("first-packages")
    run("tools/packaging/make", folder, cwd=first_sources, env={"DEB_BUILD_OPTIONS": "noopt noautodbgsym"})
    return folder


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    """The last commit, built without the libraries that only tests use, and with its sources gone afterwards."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    folder = tmp_path_factory.mktemp("git")
    modules = folder / "pkgconfig"
    modules.mkdir()
    for directory in reversed(run("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":")):
        if os.path.isdir(directory):
            shutil.copytree(directory, modules, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*TEST_ONLY_MODULES),
                            ignore_dangling_symlinks=True)
    source = folder / "netdisc"
    run("git", "clone", ROOT.as_uri(), source)
    run("meson", "setup", "build", "--prefix", folder / "prefix", cwd=source, env={"PKG_CONFIG_LIBDIR": modules})
    run("meson", "compile", "-C", "build", cwd=source)
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    return Installed(folder / "prefix")
