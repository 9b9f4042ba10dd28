"""Discovery through the timing model, on healthy and damaged fabrics."""
from typing import Optional

import harness
from benchmark import Bench, benchmark, print_table

PROFILES: dict[str, harness.Settings] = {
    "healthy": {},
    "roomy": {"WIRE_QUEUE": 1000, "WIRE_TRANSIT": 1000},
    "narrow": {"WIRE_QUEUE": 2, "WIRE_TRANSIT": 8},
    "lossy": {"WIRE_LOSS": 0.001},
    "dead": {"WIRE_DEAD": "spine03,leaf07"},
    "slow": {"WIRE_SLOW": "leaf09"},
    "late": {"WIRE_LATE": 0.01},
}


def compare(name: str, sim: harness.Ibsim, settings: harness.Settings = None, status: Optional[int] = 0) -> list[str]:
    theirs = sim.onwire("ibnetdiscover", env=settings, timeout=None)
    ours = sim.onwire("netdisc", "discover", env=settings, status=status, timeout=None)
    same = harness.node_records(ours.stdout) == harness.node_records(theirs.stdout)
    return [name, f"{theirs.seconds:.3f}", f"{ours.seconds:.3f}", f"{theirs.seconds / ours.seconds:.2f}x",
            f"{theirs.mads:,}", f"{ours.mads:,}", f"{ours.mads / theirs.mads:.3f}",
            f"{ours.overruns / ours.mads:.2%}", "same" if same else "DIFFERENT"]


@benchmark
def profiles(bench: Bench) -> None:
    """discovery of fattree 64 2 with default settings, in modelled seconds"""
    with bench.ibsim(bench.fattree(64, 2)) as sim:
        rows = [compare(name, sim, settings, 3 if name == "dead" else 0) for name, settings in PROFILES.items()]
    selene = harness.CORPUS / "selene-compute.topo"
    if selene.exists():
        with bench.ibsim(selene) as sim:
            rows.append(compare("healthy, selene-compute", sim))
    print_table(["profile", "ibnetdiscover s", "netdisc s", "speed-up", "its MADs", "our MADs", "ratio", "dropped",
                 "records"], rows)
    if not selene.exists():
        print("selene-compute.topo is left out: it is not in the folder that NETDISC_CORPUS names.\n")
