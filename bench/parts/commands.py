"""Building the benchmark's programs, running them, and reading what they print."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

BENCH = Path(__file__).resolve().parents[1]
# Relative to BENCH, where every command runs: make cannot take a path with spaces.
OUT = Path("../build/bench")
SOFTWARP = Path("../build/bin/softwarp")
REPORT = OUT / "counters.json"

KERNELS = sorted(source.stem for source in BENCH.glob("kernels/*.cu"))

Command = Sequence[str | Path]


def execute(
    *command: str | Path, variables: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a command that must succeed. Its output is shown only if it does not."""
    environment = {**os.environ, **(variables or {})}
    result = subprocess.run(command, cwd=BENCH, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{result.stderr}bench: {command[0]} failed with status {result.returncode}")
    return result


def program(kernel: str) -> Path:
    return OUT / "bin" / kernel


def make(cores: int, *arguments: str | Path) -> None:
    execute("make", "--silent", f"--jobs={cores}", f"OUT={OUT}", *arguments)


def printed(label: str, command: Command) -> float:
    """A figure of a program's. That of `cuda` is the seconds of its fastest launch."""
    return float(re.findall(rf"^{label} (\S+)$", execute(*command).stdout, re.MULTILINE)[0])


def peak_mebibytes(command: Command) -> float:
    """The most that was resident in the command or in any one of its children.

    A process starts with the peak of the one that it was forked from, so a small one must stand between.
    """
    return int(execute("time", "--format=%M", *command).stderr.splitlines()[-1]) / 1024


def on_engine(engine: str, workers: int, *command: str | Path) -> list[str | Path]:
    return [SOFTWARP, "run", "--engine", engine, "--threads", str(workers), *command]


def figures(output: str) -> dict[str, str]:
    """A program's "label value" lines."""
    return dict(re.findall(r"^(\S+) (\S+)$", output, re.MULTILINE))


class Paced:
    """A kernel's program that was given -p. It prepares at once, and then runs a round when it is told to."""

    def __init__(self, command: Command, variables: Mapping[str, str] | None = None) -> None:
        environment, pipe = {**os.environ, **(variables or {})}, subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=BENCH, env=environment, stdin=pipe, stdout=pipe, text=True
        )
        self.figures: dict[str, str] = {}

    def wait(self) -> None:
        """Read its figures until it is ready for a round, or has ended."""
        assert self.process.stdout
        while (line := self.process.stdout.readline()) not in ("ready\n", ""):
            self.figures.update(figures(line))
        if not line and self.process.wait() != 0:
            sys.exit(f"bench: status {self.process.returncode} from {self.process.args!r}")

    def take_turn(self) -> None:
        print(file=self.process.stdin, flush=True)
        self.wait()

    def finish(self) -> dict[str, str]:
        """After its last round, one more turn makes it print its times."""
        self.take_turn()
        return self.figures


def goal(what: str, value: float, *, most: float | None = None, least: float | None = None) -> None:
    """Print a figure beside the limit that the project has set for it."""
    met = (most is None or value <= most) and (least is None or value >= least)
    limit = f"at most {most:g}" if most is not None else f"at least {least:g}"
    print(f"{what:<62}{value:>9.2f}  {limit:<14}{'met' if met else 'MISSED'}", flush=True)
