"""Runs a job on Softwarp's model, or on a real GPU."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from accuracy.jobs import DURATION, Job
from tests.harness import execute
from tests.profile.fixture import BUILD_TREE

PATIENCE_SECONDS = 1800


def predict(job: Job) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        device, report = Path(folder, f"{job.device}.ini"), Path(folder, "report.json")
        device.write_text(f"format = 1\nextends = {job.device}\n{job.settings}\n")
        command: list[str | Path] = [BUILD_TREE / "bin/softwarp", "profile", "--device", device]
        if job.timed_kernel:
            command += ["--kernel", job.timed_kernel, "--json", report]
        command += [*(f"--nvcc-flag={flag}" for flag in job.flags), *job.sources, "--", *job.arguments]
        outcome = execute(command, {"SOFTWARP_CACHE": str(BUILD_TREE / "cache")}, PATIENCE_SECONDS)
        if outcome.status != 0:
            raise RuntimeError(f"{job} failed:\n{outcome.stderr}")
        if job.timed_kernel:
            return [launch["metrics"][DURATION] for launch in json.loads(report.read_text())["launches"]]
        return [float(figure) for figure in outcome.stdout.split()]


def measure(jobs: Sequence[Job], arch: str) -> list[list[float]]:
    """Each job's figures. All are built before the first runs, so that no compiler disturbs a timing."""
    recipes = [(*job.flags, *job.sources) for job in jobs]
    with tempfile.TemporaryDirectory() as folder:
        binaries = {recipe: Path(folder, str(i)) for i, recipe in enumerate(recipes)}
        commands = [["nvcc", f"-arch={arch}", *recipe, "-o", binary] for recipe, binary in binaries.items()]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(subprocess.check_call, commands))
        outputs = [
            subprocess.check_output([binaries[recipe], *job.arguments], text=True)
            for job, recipe in zip(jobs, recipes, strict=True)
        ]
    return [[float(figure) for figure in output.split()] for output in outputs]
