"""The machine's peak bandwidth and arithmetic, as the loops of peaks.ispc reach them."""

import ctypes
import mmap
import time

from parts.commands import BENCH
from parts.peers import ispc_libraries

ARITHMETIC = ("fp32", "fp64", "int32")
BANDWIDTH = ("read", "copy", "triad", "update")

HUGE_PAGE = 2 << 20
LEAST_BYTES = 1 << 20  # a task's span of each of three arrays
RUNS_PER_TURN = 3
FINALISTS = 4


class Peak:
    """One loop in all its builds. It takes turns as a contestant does, so that it meets the same load."""

    def __init__(self, name: str, working_set: int = 0) -> None:
        self.size = max(working_set, LEAST_BYTES)
        self.memory = mmap.mmap(-1, self.size + 2 * HUGE_PAGE, flags=mmap.MAP_PRIVATE)
        self.memory.madvise(mmap.MADV_HUGEPAGE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        self.data = ctypes.c_void_p(start + -start % HUGE_PAGE)
        ctypes.memset(self.data, 0x3E, self.size)  # floats near 0.19: nothing overflows or becomes subnormal
        self.loops = {
            path: ctypes.CDLL(str(BENCH / path))[f"peak_{name}"] for path in ispc_libraries("peaks")
        }
        self.rates = dict.fromkeys(self.loops, 0.0)

    @property
    def rate(self) -> float:
        """Bytes or operations a second, in the best run so far."""
        return max(self.rates.values())

    def take_turn(self) -> None:
        """Every build runs in the first turn, and the fastest few in the others."""
        ranked = sorted(self.rates, key=lambda path: -self.rates[path])
        for path in ranked[:FINALISTS] if self.rate else ranked:
            loop = self.loops[path]
            loop.restype = ctypes.c_double
            for _ in range(RUNS_PER_TURN):
                began = time.perf_counter()
                amount = loop(self.data, self.size // 4)
                self.rates[path] = max(self.rates[path], amount / (time.perf_counter() - began))


def peak_rate(name: str, working_set: int = 0) -> float:
    peak = Peak(name, working_set)
    peak.take_turn()
    return peak.rate
