"""The JIT beside ISPC, PoCL and the machine's peaks."""

import os
import statistics
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from parts.commands import Paced, goal, on_engine, program
from parts.peaks import ARITHMETIC, BANDWIDTH, Peak, peak_rate
from parts.peers import OPENCL, build_peers, ispc_libraries, ispc_variables, pocl_variables

OUT_OF_CACHE = 384 << 20
HEADING = (
    f"{'':<18}{'Milliseconds':^32}{'JIT /':>7}{'Ported':>8}{'PoCL':>7}{'':>16}{'Share of it':>13}\n"
    f"{'Kernel':<18}{'JIT':>8}{'ISPC':>8}{'Ported':>8}{'Tuned':>8}{'ISPC':>7}{'/ JIT':>8}{'/ JIT':>7}"
    f"  {'Peak, G/s':<15}{'JIT':>6}{'ISPC':>6}  Best ISPC target"
)


@dataclass(frozen=True)
class Result:
    """The times are seconds. `at_peak` is what the kernel would take at the peak that bounds it."""

    kernel: str
    jit: float
    ispc: float
    target: str
    ported: float
    tuned: float
    peak: str
    peak_rate: float
    at_peak: float
    streaming: bool

    @property
    def pocl(self) -> float:
        return min(self.ported, self.tuned)

    def row(self) -> str:
        times = "".join(f"{time * 1e3:>8.2f}" for time in (self.jit, self.ispc, self.ported, self.tuned))
        ratios = f"{self.jit / self.ispc:>7.2f}{self.ported / self.jit:>8.2f}{self.pocl / self.jit:>7.2f}"
        peak = f"{self.peak + '*' * self.streaming:<8}{self.peak_rate / 1e9:>7.1f}"
        shares = f"{self.at_peak / self.jit:>6.0%}{self.at_peak / self.ispc:>6.0%}"
        return f"{self.kernel:<18}{times}{ratios}  {peak}{shares}  {self.target}"


def race(kernel: str, rounds: int, cores: int) -> Result:
    """PoCL brings its own LLVM, so it cannot share the JIT's process. It shares the interpreter's."""
    libraries = ispc_libraries(kernel)
    with_ispc = Paced(on_engine("jit", cores, program(kernel), "-p", str(rounds), *libraries))
    opencl = ("-c", OPENCL, str(rounds), f"kernels/{kernel}.cl")
    with_pocl = Paced(on_engine("interp", cores, program(kernel), "-p", *opencl), pocl_variables(cores))
    with_ispc.wait()
    with_pocl.wait()
    peak = Peak(with_ispc.figures["peak"], int(with_ispc.figures["working_set"]))
    for _ in range(rounds):
        with_ispc.take_turn()
        with_pocl.take_turn()
        peak.take_turn()
    jit, interpreter = with_ispc.finish(), with_pocl.finish()
    if jit["digest"] != interpreter["digest"]:
        sys.exit(f"bench: the JIT's results for {kernel} are not the interpreter's")
    ispc, target = min((float(jit[str(library)]), library.parent.name) for library in libraries)
    amount, ported, tuned = float(jit["amount"]), float(interpreter["ported"]), float(interpreter["tuned"])
    # A peer that beats the peak's loop has shown that the machine can do more.
    rate = max(peak.rate, amount / min(ispc, ported, tuned))
    result = Result(
        kernel=kernel,
        jit=float(jit["cuda"]),
        ispc=ispc,
        target=target,
        ported=ported,
        tuned=tuned,
        peak=jit["peak"],
        peak_rate=rate,
        at_peak=amount / rate,
        streaming=jit["streaming"] == "1",
    )
    print(result.row(), flush=True)
    return result


def print_goals(results: Sequence[Result]) -> None:
    def worst(ratios: Mapping[str, float], what: str, least: float) -> None:
        kernel = min(ratios, key=lambda name: ratios[name])
        goal(f"{what}, least ({kernel})", ratios[kernel], least=least)

    over_ispc = {r.kernel: r.jit / r.ispc for r in results}
    slowest = max(over_ispc, key=lambda name: over_ispc[name])
    goal("JIT / ISPC, geometric mean", statistics.geometric_mean(over_ispc.values()), most=1.2)
    goal(f"JIT / ISPC, most ({slowest})", over_ispc[slowest], most=2)
    if shares := {r.kernel: r.at_peak / r.jit for r in results if r.streaming}:
        worst(shares, "Streaming share of bandwidth", 0.9)
    for what, ratios in (
        ("PoCL ported / JIT", {r.kernel: r.ported / r.jit for r in results}),
        ("PoCL at its best / JIT", {r.kernel: r.pocl / r.jit for r in results}),
    ):
        goal(f"{what}, geometric mean", statistics.geometric_mean(ratios.values()), least=2.5)
        worst(ratios, what, 1)


def measure(kernels: Sequence[str], rounds: int, cores: int) -> None:
    print(f"\n{build_peers([*kernels, 'peaks'], cores)}")
    os.environ.update(ispc_variables(cores))  # for the peaks in this process, and for the peers in others
    print("Peak G operations/s:", ", ".join(f"{peak} {peak_rate(peak) / 1e9:.1f}" for peak in ARITHMETIC))
    rates = (f"{peak} {peak_rate(peak, OUT_OF_CACHE) / 1e9:.1f}" for peak in BANDWIDTH)
    print(f"Peak GB/s over {OUT_OF_CACHE >> 20} MiB: {', '.join(rates)}\n\n{HEADING}", flush=True)
    results = [race(kernel, rounds, cores) for kernel in kernels]
    print("* streams. Every result of the JIT's has the interpreter's bits.\n")
    print_goals(results)
