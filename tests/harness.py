"""Starts programs under Softwarp, in each configuration that must give the same answer."""

import argparse
import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

CONFIGURATIONS = {
    "interp": {"SOFTWARP_ENGINE": "interp"},
    "jit": {"SOFTWARP_ENGINE": "jit"},
    "jit-general": {"SOFTWARP_ENGINE": "jit", "SOFTWARP_JIT_FORM": "general"},
}
# Narrower vectors than the host's widest, which run only when they are named.
NARROWED = {
    f"{name}-{vectors}": variables | {"SOFTWARP_VECTORS": vectors}
    for name, variables in CONFIGURATIONS.items()
    for vectors in ("avx2", "baseline")
}
# These run under `softwarp profile` or `softwarp check`, and only when they are named.
OBSERVED: dict[str, dict[str, str]] = {
    "profile": {"SOFTWARP_COUNTERS_ONLY": "1"},
    "profile-64": {"SOFTWARP_COUNTERS_ONLY": "1", "SOFTWARP_DEVICE": "mi300x"},
    "timing": {},
    "timing-64": {"SOFTWARP_DEVICE": "mi300x"},
    "timing-t4": {"SOFTWARP_DEVICE": "t4"},
    "check": {},
}
KNOWN = CONFIGURATIONS | NARROWED | OBSERVED
# A check that has a finding also changes the exit status.
REPORT = re.compile(
    r"^(\nsoftwarp: profile of |softwarp: no kernel |softwarp: no findings in "
    r"|\n\S+: warning: .*softwarp: no findings ).*",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Outcome:
    """How a program ended. The status is a shell's (128 + signal), or None after a time-out."""

    status: int | None
    stdout: str
    stderr: str


def execute(
    command: Sequence[str | Path], env: Mapping[str, str], timeout: float, *, interrupt: bool = False
) -> Outcome:
    """Runs a command with `env` added. With `interrupt`, presses Ctrl-C after its first line."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SOFTWARP_")}
    with subprocess.Popen(
        command,
        env=inherited | dict(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    ) as process:
        first_line = b""
        status = None
        try:
            if interrupt and process.stdout and (first_line := process.stdout.readline()):
                os.killpg(process.pid, signal.SIGINT)
            stdout, stderr = process.communicate(timeout=timeout)
            status = process.returncode if process.returncode >= 0 else 128 - process.returncode
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            stdout, stderr = process.communicate()
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return Outcome(status, (first_line + stdout).decode(errors="replace"), stderr.decode(errors="replace"))


@dataclass(frozen=True)
class Softwarp:
    """The command of one build tree, in one configuration."""

    build: Path
    configuration: str

    @property
    def command(self) -> list[str]:
        """The words that start a program."""
        observer = "check" if self.configuration == "check" else "profile"
        return [str(self.build / "bin" / "softwarp"), observer if self.configuration in OBSERVED else "run"]

    @property
    def env(self) -> dict[str, str]:
        """Selects the engine, and keeps the tests out of the user's cache."""
        return KNOWN[self.configuration] | {"SOFTWARP_CACHE": str(self.build / "cache")}

    def without_report(self, outcome: Outcome) -> Outcome:
        """What the program itself did."""
        return (
            replace(outcome, stderr=REPORT.sub("", outcome.stderr))
            if self.configuration in OBSERVED
            else outcome
        )


def add_softwarp_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options that `chosen_softwarps` reads."""
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--config", action="append", choices=KNOWN, help="default: every engine")


def chosen_softwarps(options: argparse.Namespace) -> list[Softwarp]:
    """The configurations that the command line asks for."""
    return [Softwarp(options.build.resolve(), name) for name in options.config or CONFIGURATIONS]
