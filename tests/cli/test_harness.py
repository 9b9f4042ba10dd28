"""The test bed itself, with the stock tools as witnesses: every modelled figure rests on it."""
import pytest

SPINE = '"S-0002c90200100000"'


def test_ibsim_serves_the_generated_tree(ibsim, fattree, records):
    found = records(ibsim(fattree(8, 2)).run("ibnetdiscover").stdout)
    assert sum("\nSwitch\t" in record for record in found) == 12
    assert sum("\nCa\t" in record for record in found) == 32


def test_a_console_command_is_done_when_it_returns(ibsim, fattree):
    sim = ibsim(fattree(8, 2))
    assert f"{SPINE}[2]" in sim.run("ibnetdiscover").stdout
    sim.console(f"Unlink {SPINE}[2]")
    assert f"{SPINE}[2]" not in sim.run("ibnetdiscover").stdout


def test_the_model_gives_whole_tables_from_opensm(ibsim, fattree):
    assert ibsim(fattree(8, 2), opensm=True).onwire("saquery", "NR").stdout.count("NodeRecord dump") == 44


def test_the_model_keeps_its_baseline(ibsim, fattree):
    sim = ibsim(fattree(64, 2))
    healthy = sim.onwire("ibnetdiscover")
    assert (healthy.seconds, healthy.mads, healthy.overruns) == (1.371, 16580, 0)
    assert sim.onwire("ibnetdiscover", env={"WIRE_LOSS": 0.001}).seconds == 5.871
    assert sim.onwire("ibnetdiscover", env={"WIRE_DEAD": "spine03,leaf07"}).seconds == pytest.approx(189.2, abs=0.05)
