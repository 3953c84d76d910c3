"""Measure the size of HTML reports, the time that they take to open, and what filming adds to a profile.

Run it from the repository's root as: .deps/browser/bin/python -m bench.pages
"""

import statistics
import time
from pathlib import Path

from tests.harness import ROOT
from tests.html.fixture import VIEWS, browser, scratch, softwarp

CROWD = str(ROOT / "tests/html/programs/crowd.cu")
RUNS = {
    "transpose.cu": [str(ROOT / "examples/transpose.cu")],
    "coalescing.cu": [str(ROOT / "examples/profile/coalescing.cu")],
    "hiding.cu": [str(ROOT / "examples/timing/hiding.cu")],
    "100,000 launches": [CROWD, "--", "launches"],
    "1,024 kernels": [CROWD, "--", "kernels"],
    "200 irregular kernels": ["--device", "g80", CROWD, "--", "recordings"],
}
REPEATS = 3


def seconds_to_profile(*arguments: str | Path) -> float:
    start = time.perf_counter()
    status, stderr = softwarp("profile", *arguments)
    assert status == 0, stderr
    return time.perf_counter() - start


def seconds_to_open(page: Path, view: str) -> float:
    """From the start of the navigation until the view has been painted."""
    browser().get("about:blank")
    browser().get(f"{page.as_uri()}#view={view}")
    painted = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
    return float(browser().execute_async_script(painted)) / 1000


def main() -> None:
    page = scratch() / "report.html"
    print("| Run | Size, MB | Opens in, s | Slowest view, s | Profile, s | With `--html`, s |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, arguments in RUNS.items():
        plain = min(seconds_to_profile(*arguments) for _ in range(REPEATS))
        filmed = min(seconds_to_profile("--html", page, *arguments) for _ in range(REPEATS))
        opening = [statistics.median(seconds_to_open(page, view) for _ in range(REPEATS)) for view in VIEWS]
        print(
            f"| {name} | {page.stat().st_size / 1e6:.2f} | {opening[0]:.2f} | {max(opening):.2f} "
            f"| {plain:.1f} | {filmed:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
