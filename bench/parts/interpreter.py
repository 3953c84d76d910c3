"""The interpreter's rate."""

import re
from collections.abc import Sequence

from parts.commands import SOFTWARP, execute, program

INTERPRETED_KERNELS = ("sgemm_tile16", "mandelbrot")


def interpreter_rate(kernel: str) -> float:
    """Warp instructions a second on one worker, in the fastest launch."""
    command = (SOFTWARP, "run", "--engine", "interp", "--threads", "1", program(kernel), "1")
    log = execute(*command, variables={"SOFTWARP_STATS": "1"}).stderr
    launches = re.findall(r"^softwarp: stats .* warp_instructions=(\d+) seconds=(\S+)$", log, re.MULTILINE)
    return max(int(instructions) / float(seconds) for instructions, seconds in launches)


def measure(kernels: Sequence[str]) -> None:
    print()
    for kernel in INTERPRETED_KERNELS:
        if kernel in kernels:
            rate = interpreter_rate(kernel) / 1e6
            print(f"Interpreter, one core, {kernel}: {rate:.1f} million warp instructions a second")
