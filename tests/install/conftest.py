"""The project, installed in each of the ways that people get it."""
import os
import shutil

import pytest

from harness import ROOT
from installed import RELEASE, Installed, run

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
    root = tmp_path_factory.mktemp("root")
    for package in packages.glob("*.deb"):
        if "-dbgsym_" not in package.name:
            run("dpkg-deb", "--extract", package, root)
    return Installed(root / "usr")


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
