"""The rate and the memory of the profiler when it only counts."""

import json
import statistics
from collections.abc import Sequence
from pathlib import Path

from parts.commands import BENCH, REPORT, SOFTWARP, peak_mebibytes, printed, program

# A program launches once, then three times in each round: 10 launches, and 100.
MEMORY_KERNEL, MEMORY_ROUNDS = "transpose", (3, 33)


def counted(kernel: str, rounds: int, cores: int) -> list[str | Path]:
    options = ("--counters-only", "--threads", str(cores), "--json", REPORT)
    return [SOFTWARP, "profile", *options, program(kernel), str(rounds)]


def counted_launches() -> list[float]:
    """The warp instructions of each launch in the last report."""
    launches = json.loads((BENCH / REPORT).read_text())["launches"]
    return [launch["metrics"]["smsp__inst_executed.sum"] for launch in launches]


def counting_rate(kernel: str, cores: int) -> float:
    """Print the kernel's row, and return millions of warp instructions a second for each core."""
    seconds = printed("cuda", counted(kernel, 1, cores))
    millions = min(counted_launches()) / 1e6
    rate = millions / seconds / cores
    print(f"{kernel:<18}{millions:>10.1f}{seconds * 1e3:>10.1f}{rate:>10.1f}", flush=True)
    return rate


def measure(kernels: Sequence[str], cores: int) -> None:
    print("\nCounting on all cores, in millions of warp instructions")
    print(f"{'Kernel':<18}{'A launch':>10}{'ms':>10}{'/s/core':>10}")
    rates = [counting_rate(kernel, cores) for kernel in kernels]
    print(
        f"{'Geometric mean':<38}{statistics.geometric_mean(rates):>10.1f}\n{'Least':<38}{min(rates):>10.1f}"
    )
    if MEMORY_KERNEL in kernels:
        for rounds in MEMORY_ROUNDS:
            peak = peak_mebibytes(counted(MEMORY_KERNEL, rounds, cores))
            print(f"Peak memory, {len(counted_launches())} launches of {MEMORY_KERNEL}: {peak:.1f} MiB")
