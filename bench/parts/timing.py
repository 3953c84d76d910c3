"""The rate of the profiler's timing model, and the effect of its sampling."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from parts.commands import BENCH, OUT, REPORT, SOFTWARP, execute, make, peak_mebibytes, printed, program

LONG_SAXPY = OUT / "long_saxpy"
UNEVEN = Path("../tests/timing/programs/uneven.cu")


def predictions(*arguments: str | Path) -> tuple[str, list[dict[str, Any]]]:
    """The program's output, and its launches."""
    output = execute(SOFTWARP, "profile", "--threads", "1", "--json", REPORT, *arguments).stdout
    return output, json.loads((BENCH / REPORT).read_text())["launches"]


def sampling_cells(sampled: Mapping[str, Any], whole: Mapping[str, Any]) -> str:
    share = sampled["metrics"]["softwarp__ctas_timed.sum"] / sampled["metrics"]["launch__grid_size"]
    ratio = sampled["metrics"]["gpu__time_duration.sum"] / whole["metrics"]["gpu__time_duration.sum"]
    return f"{share:>10.0%}{ratio - 1:>+10.1%}"


def measure(kernels: Sequence[str], cores: int) -> None:
    print(
        "\nTiming on one core: millions of warp instructions a second unsampled, and the effect of sampling"
    )
    print(f"{'Kernel':<18}{'/s':>10}{'Timed':>10}{'Error':>10}")
    for kernel in kernels:
        output, (*_, whole) = predictions("--unsampled", program(kernel), "1")
        _, (*_, sampled) = predictions(program(kernel), "1")
        rate = whole["metrics"]["smsp__inst_executed.sum"] / float(output.split()[-1]) / 1e6
        print(f"{kernel:<18}{rate:>10.1f}{sampling_cells(sampled, whole)}", flush=True)
    uneven = (predictions("--device", "t4", *options, UNEVEN)[1] for options in ((), ("--unsampled",)))
    for shape, sampled, whole in zip(("even", "rising", "step", "periodic", "random"), *uneven, strict=True):
        print(f"{shape + ' blocks':<28}{sampling_cells(sampled, whole)}")
    make(cores, LONG_SAXPY)
    data = printed("bytes", (SOFTWARP, "run", LONG_SAXPY)) / 2**20
    start = time.monotonic()
    peak = peak_mebibytes((SOFTWARP, "profile", LONG_SAXPY))
    print(f"SAXPY of 100 million: {time.monotonic() - start:.1f} s, {peak - data:.0f} MiB beyond its data")
