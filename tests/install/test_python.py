"""Scripts in Python, outside the checkout and with nothing but what was installed."""
import shutil

import pytest

import harness
from installed import PYTHON, run
from python_manual import OUTPUT, PROGRAM


@pytest.fixture(params=["from_packages", "from_rpms", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def env(installed):
    return installed.python_environment()


def test_the_manual_is_true(env, tmp_path):
    assert run(*PYTHON, "-c", PROGRAM, cwd=tmp_path, env=env) == OUTPUT


def test_a_script_diffs_two_fabrics_and_follows_a_monitor_on_ibsim(installed, env, tmp_path):
    script = shutil.copy(harness.ROOT / "tests" / "install" / "follow.py", tmp_path)
    with harness.Ibsim(installed.prefix, harness.write_fattree(tmp_path, 8, 2), opensm=True) as sim:
        (sim.cwd / "old").write_text(sim.run("ibnetdiscover").stdout)
        sim.console('Unlink "S-0002c90200100000"[2]')
        (sim.cwd / "new").write_text(sim.run("ibnetdiscover").stdout)
        with sim.popen(*PYTHON, script, "old", "new", env=env) as following:
            try:
                assert following.stdout.readline() == "link-removed: spine00 port 2 <-> leaf01 port 5\n"
                sim.console('Unlink "S-0002c90200100000"[3]')
                output, errors = following.communicate(timeout=120)
            finally:
                following.kill()
    assert (following.returncode, output) == (0, "link-removed: spine00 port 3 <-> leaf02 port 5\n")
    assert [line for line in errors.splitlines() if "sim_connect: attached" not in line] == []


def test_only_the_package_for_python_needs_python(packages, from_packages):
    needs = {path.name.split("_")[0]: run("dpkg-deb", "--field", path, "Depends") for path in packages.glob("*.deb")}
    assert "python3-gi" in needs["python3-netdisc"]
    assert {name for name in needs if "dbgsym" not in name and any(
        word in needs[name] for word in ("python", "gir", "gobject"))} == {"gir1.2-netdisc-1.0", "python3-netdisc"}
    assert (from_packages.prefix / "lib/python3/dist-packages/gi/overrides/Netdisc/__init__.py").exists()
