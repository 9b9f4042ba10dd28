"""Other compilers, other libraries, and other projects' builds, all with warnings as errors."""
import shutil

import pytest

from harness import ROOT, Ibsim, node_records, write_fattree
from installed import run


def test_clang_builds_everything(tmp_path):
    run("meson", "setup", tmp_path, ROOT, "-Dwerror=true", "-Dbuildtype=debug", env={"CC": "clang"})
    run("meson", "compile", "-C", tmp_path)
    run("meson", "test", "-C", tmp_path, "--suite", "engine", "--suite", "scan")


def test_the_newest_rdma_core_works(tmp_path):
    if not shutil.which("micromamba"):
        pytest.skip("micromamba, which fetches the newest rdma-core from conda-forge, is not installed")
    rdma, build = tmp_path / "rdma-core", tmp_path / "build"
    run("micromamba", "create", "-y", "-p", rdma, "-c", "conda-forge", "rdma-core")
    env = {"PKG_CONFIG_PATH": rdma / "lib" / "pkgconfig"}
    run("meson", "setup", build, ROOT, "-Dwerror=true", "-Dbuildtype=debug", env=env)
    run("meson", "compile", "-C", build)
    library = build / "libmadfsm" / "libmadfsm.so"
    assert f"{rdma}/lib/libibumad.so" in run("ldd", library)
    # Its libibmad knows XDR's fields, which Debian's does not.
    run("meson", "test", "-C", build, "--suite", "codegen", "--suite", "sa")
    with Ibsim(build, write_fattree(tmp_path, 8, 2)) as sim:
        # ibsim's client library is loaded first, and would bring in the system's libibumad.
        ours = sim.run("netdisc", "discover", env={"LD_LIBRARY_PATH": rdma / "lib"})
        assert node_records(ours.stdout) == node_records(sim.run("ibnetdiscover").stdout)


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_it_serves_as_a_meson_subproject(tmp_path, kind):
    project = shutil.copytree(ROOT / "tests" / "install" / "consumer", tmp_path / "consumer")
    shutil.copytree(ROOT, project / "subprojects" / "netdisc", ignore=shutil.ignore_patterns("build", ".git"))
    run("meson", "setup", "build", "--force-fallback-for=netdisc", "-Dbuildtype=debug", "-Dnetdisc:werror=true",
        f"-Dnetdisc:default_library={kind}", cwd=project)
    run("meson", "compile", "-C", "build", cwd=project)
    assert run(project / "build" / "consumer") == "44 nodes\n"
