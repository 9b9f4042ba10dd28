"""Comparing two saved fabrics."""
import re

from benchmark import Bench, benchmark, count, measure, print_table


def without_host(topology: str, name: str) -> str:
    """Drops the host's record, and its line in the record of its leaf."""
    kept = [record for record in topology.split("\n\n") if f'# "{name}"\n' not in record]
    return re.sub(rf'\n\[.*# "{name}" lid .*', "", "\n\n".join(kept))


@benchmark
def diff(bench: Bench) -> None:
    """a diff of two saved full-size fabrics that differ in one host, in real seconds"""
    tools, old, new = bench.tools, bench.full_size(), bench.tools.cwd / "changed.topo"
    new.write_text(without_host(old.read_text(), "node00777 mlx5_0"))
    for name, topology in ("old", old), ("new", new):
        tools.run("netdisc", "discover", "--sim", topology, "-o", f"{name}.snap")
        tools.run("netdisc", "show", f"{name}.snap", "-o", f"{name}.cache")

    theirs = measure(tools, "ibnetdiscover", "--load-cache", "new.cache", "--diff", "old.cache")
    assert "node00777" in theirs.output.read_text()
    costs = {"ibnetdiscover --load-cache --diff": theirs}
    for label, ending in ("snapshots", "snap"), ("the same caches", "cache"):
        ours = measure(tools, "netdisc", "diff", f"old.{ending}", f"new.{ending}", status=1, runs=3)
        assert "node00777" in ours.output.read_text()
        costs[f"netdisc diff, {label} (best of 3)"] = ours
    print_table([f"{count(old)[0]:,} nodes", "seconds", "speed-up", "MiB"],
                [[name, f"{cost.seconds:.3f}", f"{theirs.seconds / cost.seconds:.1f}x", f"{cost.peak_mib:.1f}"]
                 for name, cost in costs.items()])
