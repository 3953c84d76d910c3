"""The checker's time and memory, against the interpreter's."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from parts.commands import OUT, SOFTWARP, make, on_engine, peak_mebibytes, printed, program

SCALE = OUT / "scale"
SCALE_SHAPES = ("update", "stencil", "gather", "count", "sum")
SCALE_THREADS = (1_000_000, 10_000_000)


def checking_cells(command: Sequence[str | Path], cores: int, runs: int) -> str:
    """The checker's time, and that over the interpreter's on one worker and on all. A finding fails."""
    contestants = (
        [SOFTWARP, "check", *command],
        on_engine("interp", 1, *command),
        on_engine("interp", cores, *command),
    )
    check, one, every = map(
        min, zip(*([printed("cuda", c) for c in contestants] for _ in range(runs)), strict=True)
    )
    return f"{check * 1e3:>10.1f}{check / one:>10.1f}{check / every:>10.1f}"


def measure(kernels: Sequence[str], rounds: int, cores: int) -> None:
    make(cores, SCALE)
    heading = f"{'ms':>10}{'One':>10}{'All':>10}"
    print(f"\nChecking, and its time over the interpreter's on one core and on all\n{'Kernel':<18}{heading}")
    for kernel in kernels:
        print(f"{kernel:<18}{checking_cells((program(kernel), '1'), cores, 1)}", flush=True)
    print(f"\n{'Shape':<8}{'Threads':>10}{heading}{'Device MiB':>12}{'Peak MiB':>10}{'Ratio':>8}")
    for shape, threads in itertools.product(SCALE_SHAPES, SCALE_THREADS):
        command = (SCALE, shape, str(threads))
        device = printed("bytes", on_engine("interp", cores, *command)) / 2**20
        peak = peak_mebibytes([SOFTWARP, "check", *command])
        memory = f"{device:>12.1f}{peak:>10.1f}{peak / device:>8.1f}"
        print(f"{shape:<8}{threads:>10}{checking_cells(command, cores, rounds)}{memory}", flush=True)
