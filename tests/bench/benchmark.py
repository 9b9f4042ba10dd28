"""What a benchmark is given. Any module of this folder adds one by decorating a function with @benchmark."""
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence

import harness

FULL_PODS = 44


@dataclass
class Bench:
    tools: harness.Tools  # the release build, working in a scratch folder
    pods: int  # of a "full-size" fabric; FULL_PODS gives 48,896 nodes

    def fattree(self, *shape: int) -> Path:
        return harness.write_fattree(self.tools.cwd, *shape)

    def full_size(self) -> Path:
        return self.fattree(64, 3, self.pods)

    def growing_sizes(self) -> list[Path]:
        return [self.fattree(64, 3, pods) for pods in sorted({max(1, self.pods // part) for part in (11, 4, 2, 1)})]

    def ibsim(self, topology: Path, opensm: bool = False) -> harness.Ibsim:
        """Use it in a `with` statement."""
        return harness.Ibsim(self.tools.build, topology, opensm)


BENCHMARKS: dict[str, Callable[[Bench], None]] = {}


def benchmark(function: Callable[[Bench], None]) -> Callable[[Bench], None]:
    """The function's name selects it, and its docstring heads its output."""
    BENCHMARKS[function.__name__] = function
    return function


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: Path  # standard output, until the next measure() with the same tools


def measure(tools: harness.Tools, *argv: harness.Argument, status: Optional[int] = 0, runs: int = 1) -> Cost:
    """Runs a program in real time, with its output going to a file, and gives the fastest of its runs."""
    usage, output = tools.cwd / "usage", tools.cwd / "output"
    costs = []
    for _ in range(runs):
        # A child of this process would start with Python's peak memory as its own; a child of time(1) does not.
        with open(output, "wb") as file:
            start = time.perf_counter()
            tools.run("time", "--quiet", "-f", "%U %S %M", "-o", usage, *argv, status=status, timeout=None,
                      stdout=file)
            seconds = time.perf_counter() - start
        user, system, peak_kib = map(float, usage.read_text().split())
        costs.append(Cost(seconds, user + system, peak_kib / 1024, output))
    return min(costs, key=lambda cost: cost.seconds)


def count(topology: Path) -> tuple[int, int]:
    """The nodes, and the linked ports."""
    text = topology.read_text()
    return text.count("\nSwitch\t") + text.count("\nCa\t"), text.count("\n[")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """In Markdown, aligned so that it also reads well in a terminal."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n", flush=True)
