"""Writing a report, beside merely loading the fabric."""
import harness
from benchmark import Bench, benchmark, count, measure, print_table

FAULTS = "unplug pod00-leaf03:40; rate pod00-leaf05:2 1xHDR"


@benchmark
def report(bench: Bench) -> None:
    """netdisc report of a snapshot, beside the time to load it, in real seconds (best of 5)"""
    tools, rows = bench.tools, []
    fabrics = [(topology, ["--fault", FAULTS], "simulated") for topology in bench.growing_sizes()]
    fabrics += [(topology, [], "Selene") for topology in harness.CORPUS.glob("selene-compute.topo")]
    for topology, faults, name in fabrics:
        tools.run("netdisc", "discover", "--sim", topology, *faults, "-o", "scan.snap")
        # This reads the whole file and prints one node, which it finds without an index of names.
        load = measure(tools, "netdisc", "cut", "scan.snap", "--from", "0", "--hops", 0, runs=5)
        cost = measure(tools, "netdisc", "report", "scan.snap", "-o", "report.html", status=None, runs=5)
        page = (tools.cwd / "report.html").read_bytes()
        assert b"<b>few-uplinks:</b>" in page
        rows.append([name, f"{count(topology)[0]:,}", f"{load.seconds:.3f}", f"{cost.seconds:.3f}",
                     f"{cost.seconds / load.seconds:.1f}x", f"{cost.cpu_seconds:.2f}", f"{cost.peak_mib:.0f}",
                     f"{len(page) / 2**20:.2f}"])
    print_table(["fabric", "nodes", "load", "report", "of load", "CPU s", "peak MiB", "file MiB"], rows)
