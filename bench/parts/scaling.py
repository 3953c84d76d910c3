"""How the JIT's time and memory follow the number of cores and the size of the data."""

import os
from collections.abc import Sequence

from parts.commands import OUT, Paced, goal, make, on_engine, peak_mebibytes, printed, program

COMPUTE_BOUND = (
    "black_scholes",
    "chebyshev_double",
    "convolution",
    "hash",
    "mandelbrot",
    "nbody",
    "sgemm_registers",
    "sgemm_tile16",
    "sgemm_tile32",
)

GROWTH = OUT / "growth"
SHAPES = ("update", "sum")
MEBIBYTES = (192, 1920)
# The resident size moves by a huge page or two from run to run.
MEMORY_NOISE = 4


def measure_cores(kernel: str, rounds: int) -> None:
    """The whole process is confined, so that no other thread of it can lend a hand."""
    cpus = [str(cpu) for cpu in sorted(os.sched_getaffinity(0))]
    runs = []
    for count in (1, 2):
        command = on_engine("jit", count, program(kernel), "-p", str(rounds))
        runs.append(Paced(["taskset", "-c", ",".join(cpus[:count]), *command]))
        runs[-1].wait()
    for run in runs * rounds:
        run.take_turn()
    one, two = (float(run.finish()["cuda"]) * 1e3 for run in runs)
    goal(f"{kernel}: {one:.2f} ms on one core over {two:.2f} on two", one / two, least=1.8)


def measure_growth(shape: str, cores: int) -> None:
    commands = [on_engine("jit", cores, GROWTH, shape, str(size)) for size in MEBIBYTES]
    small, large = (printed("cuda", command) * 1e3 for command in commands)
    goal(f"{shape}: {large:.1f} ms over {small:.1f}", large / small, most=11)
    # The code is cached by now, so neither peak is the compiler's.
    small, large = (peak_mebibytes(command) - size for command, size in zip(commands, MEBIBYTES, strict=True))
    goal(f"{shape}: MiB beyond the data, {large:.1f} less {small:.1f}", large - small, most=MEMORY_NOISE)


def measure(kernels: Sequence[str], rounds: int, cores: int) -> None:
    print("\nTwo cores" if cores > 1 else "\nTwo cores: there is only one")
    for kernel in COMPUTE_BOUND:
        if kernel in kernels and cores > 1:
            measure_cores(kernel, rounds)
    make(cores, GROWTH)
    print(f"\n{MEBIBYTES[1]} MiB of data against {MEBIBYTES[0]}, with ten times the grid")
    for shape in SHAPES:
        measure_growth(shape, cores)
