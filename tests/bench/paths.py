"""Path queries to the real OpenSM."""
from benchmark import FULL_PODS, Bench, benchmark, count, print_table

WAYS = {"libibmad": "libibmad's ib_path_query_via() in a loop", "madfsm": "madfsm, the best path",
        "madfsm-all": "madfsm, all paths"}


@benchmark
def paths(bench: Bench) -> None:
    """path queries by GID to OpenSM on plain ibsim, in real seconds, the median of five runs taken in turn"""
    queries = max(200, 10_000 * bench.pods // FULL_PODS)
    topology = bench.fattree(16, 2)
    seconds: dict[str, list[float]] = {way: [] for way in WAYS}
    answers = set()
    with bench.ibsim(topology, opensm=True) as sim:
        for way in list(WAYS) * 5:
            elapsed, lids = sim.run(bench.tools.build / "tests/bench/paths", way, queries,
                                    count(topology)[0]).stdout.split()
            seconds[way].append(float(elapsed))
            answers.add(lids)
    medians = {way: sorted(times)[len(times) // 2] for way, times in seconds.items()}
    print_table([f"{queries:,} queries", "seconds", "speed-up", "answers"],
                [[WAYS[way], f"{median:.3f}", f"{medians['libibmad'] / median:.1f}x",
                  "same" if len(answers) == 1 else "DIFFERENT"] for way, median in medians.items()])
