"""Discovery of fabrics up to the size of a full subnet."""
import harness
from benchmark import Bench, benchmark, count, measure, print_table


@benchmark
def scale(bench: Bench) -> None:
    """discovery of three-level fat trees on plain ibsim, in real seconds, output included"""
    rows = []
    for topology in bench.growing_sizes():
        nodes, ports = count(topology)
        with bench.ibsim(topology) as sim:
            ours = measure(sim, "netdisc", "discover")
            records = harness.node_records(ours.output.read_text())
            theirs = measure(sim, "ibnetdiscover")
            same = records == harness.node_records(theirs.output.read_text())
        rows.append([f"{nodes:,}", f"{theirs.seconds:.2f}", f"{ours.seconds:.2f}",
                     f"{theirs.seconds / ours.seconds:.1f}x", f"{theirs.peak_mib:.1f}", f"{ours.peak_mib:.1f}",
                     f"{ours.seconds * 1e6 / ports:.1f}", f"{ours.peak_mib * 2**20 / ports:.0f}",
                     "same" if same else "DIFFERENT"])
    print_table(["nodes", "ibnetdiscover s", "netdisc s", "speed-up", "its MiB", "our MiB", "our us/port",
                 "our bytes/port", "records"], rows)
