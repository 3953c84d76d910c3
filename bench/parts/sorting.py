"""thrust::sort on the JIT beside std::sort."""

from parts.commands import OUT, execute, figures, goal, make, on_engine

SORT = OUT / "sort"


def measure(rounds: int, cores: int) -> None:
    make(cores, SORT)
    printed = figures(execute(*on_engine("jit", cores, SORT, str(rounds))).stdout)
    first, cuda, host = (float(printed[label]) * 1e3 for label in ("first", "cuda", "host"))
    print(f"\nSorting 10 million keys. The first thrust::sort, with its compiling or loading: {first:.0f} ms")
    goal(f"thrust::sort's {cuda:.0f} ms over std::sort's {host:.0f}", cuda / host, most=1)
