"""What a launch, a compilation and a whole program cost, and how well `auto` chooses."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parts.commands import BENCH, OUT, Command, execute, goal, make, on_engine, printed

EMPTY_LAUNCH = OUT / "empty_launch"
LAUNCHES = OUT / "launches"
# A program of first_launch.cu, whose name gives its steps, and the milliseconds that compiling may take.
FIRST_LAUNCHES = {OUT / "first_launch_4": 150, OUT / "first_launch_240": 3000}
# Launches, and the blocks of each.
RUNS = {"short": ("1", "16"), "middling": ("20", "256"), "long": ("400", "256")}
ENGINES = ("auto", "jit", "interp")


@contextmanager
def with_empty_cache(command: Command) -> Iterator[Command]:
    """The command with a cache of its own, which its first run fills."""
    with tempfile.TemporaryDirectory() as folder:
        yield ["env", f"SOFTWARP_CACHE={folder}", *command]


def wall_milliseconds(command: Command) -> float:
    start = time.perf_counter()
    execute(*command)
    return (time.perf_counter() - start) * 1e3


def count_instructions(ptx: Path) -> int:
    return len(re.findall(r"^\s+[@a-z].*;$", (BENCH / ptx).read_text(), re.MULTILINE))


def cold_and_cached(command: Command) -> tuple[float, float]:
    with with_empty_cache(command) as isolated:
        return printed("cuda", isolated) * 1e3, printed("cuda", isolated) * 1e3


def measure_compiling(program: Path, limit: float, rounds: int, cores: int) -> None:
    size = f"{count_instructions(program.with_suffix('.ptx'))} instructions"
    for place, arguments in (("a program's first kernel", ()), ("a later kernel", ("primed",))):
        times = [cold_and_cached(on_engine("jit", cores, program, *arguments)) for _ in range(rounds)]
        cold, cached = map(min, zip(*times, strict=True))
        goal(f"Compiling {size} as {place}, ms", cold, most=limit)
        goal("  and loading it from the cache, ms", cached, most=10)


def measure_auto(name: str, rounds: int, cores: int) -> None:
    cold: dict[str, list[float]] = {engine: [] for engine in ENGINES}
    warm: dict[str, list[float]] = {engine: [] for engine in ENGINES}
    for _ in range(rounds):
        for engine in ENGINES:
            with with_empty_cache(on_engine(engine, cores, LAUNCHES, *RUNS[name])) as command:
                cold[engine].append(wall_milliseconds(command))
                # The interpreter has no use for the cache.
                warm[engine].append(cold[engine][-1] if engine == "interp" else wall_milliseconds(command))
    for which, times in (("first", cold), ("second", warm)):
        auto, jit, interpreter = (min(times[engine]) for engine in ENGINES)
        cells = f"{auto:>10.0f}{jit:>10.0f}{interpreter:>10.0f}{auto / min(jit, interpreter):>15.2f}"
        print(f"{name + ', ' + which + ' run':<24}{cells}", flush=True)


def measure(rounds: int, cores: int) -> None:
    make(cores, EMPTY_LAUNCH, LAUNCHES, *FIRST_LAUNCHES, *(p.with_suffix(".ptx") for p in FIRST_LAUNCHES))
    print()
    for engine in ("auto", "jit"):
        medians = [printed("cuda", on_engine(engine, cores, EMPTY_LAUNCH)) for _ in range(rounds)]
        goal(
            f"An empty launch and its synchronisation on {engine}, µs",
            statistics.median(medians) * 1e6,
            most=10,
        )
    for program, limit in FIRST_LAUNCHES.items():
        measure_compiling(program, limit, rounds, cores)
    tiny = on_engine("auto", cores, LAUNCHES, "1", "1")
    goal("A tiny program, ms", statistics.median(wall_milliseconds(tiny) for _ in range(4 * rounds)), most=50)
    print(f"\n{'Whole programs, ms':<24}{'auto':>10}{'jit':>10}{'interp':>10}{'auto / better':>15}")
    for name in RUNS:
        measure_auto(name, rounds, cores)
