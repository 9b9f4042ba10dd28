"""What stands in for RHEL 9 and Ubuntu 22.04: Meson's warnings, and conda-forge's builds of their versions."""
import os
import platform
import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import ROOT, Ibsim, node_records, write_fattree
from installed import run

# Each is the older of the two systems' versions, or the nearest older one that conda-forge can install with the rest.
# Only libmicrohttpd is newer than RHEL's 0.9.72.
OLD = ("gcc_linux-64=11.4", "sysroot_linux-64=2.34", "glib=2.68", "rdma-core=28.9", "sqlite=3.34", "libxml2=2.9.12",
       "libmicrohttpd=0.9.75", "python=3.9", "pygobject=3.38", "gobject-introspection=1.68", "setuptools=58", "libnl",
       "yajl", "pytest")


@pytest.mark.parametrize("option", ["-Dintrospection=enabled", "-Ddefault_library=static"])
def test_no_feature_is_newer_than_meson_0_61(option, tmp_path):
    """Meson warns of each feature that is newer than the project's meson_version."""
    assert "meson_version: '>= 0.61.0'" in (ROOT / "meson.build").read_text()
    run("meson", "setup", "--fatal-meson-warnings", option, tmp_path, ROOT)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    if not shutil.which("micromamba"):
        pytest.skip("micromamba, which fetches the old compiler and libraries from conda-forge, is not installed")
    if platform.machine() != "x86_64":
        pytest.skip("the old compiler is for x86-64")
    prefix = tmp_path_factory.mktemp("old") / "prefix"
    run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *OLD)
    # conda-forge has no libcsv.
    shutil.copy("/usr/include/csv.h", prefix / "include")
    for name in "libcsv.so", "libcsv.so.3":
        shutil.copy(Path(run("cc", f"-print-file-name={name}").strip()), prefix / "lib")
    return prefix


@pytest.fixture(scope="module")
def build(old, tmp_path_factory):
    """Ubuntu's gcc defines _FORTIFY_SOURCE whenever it optimises, and the warnings from that would stop ./dev demo."""
    folder = tmp_path_factory.mktemp("old-build")
    env = {"PATH": f"{old}/bin:{os.environ['PATH']}", "CC": old / "bin/x86_64-conda-linux-gnu-gcc",
           "PKG_CONFIG_LIBDIR": f"{old}/lib/pkgconfig:{old}/share/pkgconfig",
           "CFLAGS": f"-isystem {old}/include -O2 -D_FORTIFY_SOURCE=2",
           "LDFLAGS": f"-L{old}/lib -Wl,-rpath,{old}/lib -Wl,-rpath-link,{old}/lib",
           "XDG_DATA_DIRS": old / "share"}
    run("meson", "setup", folder, ROOT, "-Dwerror=true", "-Dbuildtype=plain", "-Dintrospection=enabled",
        "-Dibnetdisc=enabled", "-Dtests=false", env=env)
    run("ninja", "-C", folder, env=env)
    return folder


def test_the_tools_are_linked_with_the_old_libraries(old, build):
    loaded = dict(re.findall(r"(\S+)\.so\S* => (\S+)", run("ldd", build / "tools/netdisc")))
    for name in "libglib-2.0", "libibumad", "libmicrohttpd", "libsqlite3":
        assert Path(loaded[name]).is_relative_to(old)


def test_a_scan_works(old, build, tmp_path):
    with Ibsim(build, write_fattree(tmp_path, 8, 2)) as sim:
        # ibsim's client library is loaded first, and would bring in the system's libibumad.
        ours = sim.run("netdisc", "discover", env={"LD_LIBRARY_PATH": old / "lib"})
        assert node_records(ours.stdout) == node_records(sim.run("ibnetdiscover").stdout)


def test_the_store_and_the_listener_work(build):
    tests = [ROOT / "tests/cli" / f"test_{name}.py" for name in ("history", "listen", "migration")]
    run(sys.executable, "-m", "pytest", "-q", "-n", "auto", *tests, env={"NETDISC_BUILD": build})


def test_python_works(old, build):
    """One test is left out, because it calls run_dispose(), which PyGObject 3.38 does not offer to scripts."""
    library = build / "libnetdisc/gobject"
    run(old / "bin/python3", "-B", "-m", "pytest", "-q", "--capture=sys", ROOT / "tests/python",
        "-k", "not test_a_disposed_monitor_stops",
        env={"GI_TYPELIB_PATH": library, "LD_LIBRARY_PATH": library, "NETDISC_BUILD": build,
             "PYTHONPATH": ROOT / "libnetdisc/gobject/python", "G_DEBUG": "fatal-warnings"})
