"""Finding, installing and building the peers: ISPC and PoCL."""

import platform
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from parts.commands import BENCH, OUT, execute, make

OPENCL = OUT / "opencl.so"
POCL = OUT / "pocl"

# ISPC's targets that are worth trying, by the feature that they need in /proc/cpuinfo.
TARGETS = {
    "sse4_2": ("sse4-i32x8",),
    "avx2": ("avx2-i32x8", "avx2-i32x16"),
    "avx512vl": ("avx512skx-i32x8", "avx512skx-i32x16", "avx512skx-i16x32", "avx512skx-i8x64"),
    "asimd": ("neon-i32x4", "neon-i32x8"),
}

# Workers that spin for long cost ISPC whole time slices as soon as two threads share a core. Workers that
# never spin cost it a wake-up at each of a kernel's launches.
OPENMP = {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "3000"}


def install(folder: Path, *packages: str) -> Path:
    """The prefix of conda-forge's packages, which are installed on first use."""
    prefix = (BENCH / folder).resolve()
    if not (prefix / "lib").exists():
        if not shutil.which("micromamba"):
            sys.exit(
                f"bench: found no micromamba, which would install {packages[0]}. Put it on the path;\n"
                "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
            )
        print(f"Installing conda-forge's {packages[0]} in {prefix}", file=sys.stderr)
        channel = ("--override-channels", "--channel", "conda-forge")
        execute("micromamba", "create", "--yes", "--prefix", prefix, *channel, *packages)
    return prefix


def find_ispc() -> Path:
    on_path = shutil.which("ispc")
    return Path(on_path).absolute() if on_path else install(OUT / "ispc", "ispc") / "bin/ispc"


def host_targets() -> list[str]:
    features = set(Path("/proc/cpuinfo").read_text().split())
    targets = [target for feature, group in TARGETS.items() if feature in features for target in group]
    if not targets:
        sys.exit(f"bench: no ISPC target is known for this {platform.machine()} CPU; add one to TARGETS")
    return targets


def ispc_libraries(name: str) -> list[Path]:
    """Every build of a kernel's ISPC version, or of `peaks`. A library's folder names its variant."""
    (source,) = BENCH.rglob(f"{name}.ispc")
    stores = ("", "+bypass") if "stores.isph" in source.read_text() else ("",)
    return [OUT / "peers" / f"{target}{kind}" / f"{name}.so" for target in host_targets() for kind in stores]


def build_peers(names: Sequence[str], cores: int) -> str:
    """Returns the peers' versions."""
    ispc = find_ispc()
    (package,) = install(POCL, "pocl=7", "opencl-headers").glob("conda-meta/pocl-7*.json")
    make(cores, f"ISPC={ispc}", OPENCL, *(library for name in names for library in ispc_libraries(name)))
    return f"{execute(ispc, '--version').stdout.splitlines()[0]}\nPoCL {package.name.split('-')[1]}"


def ispc_variables(cores: int) -> dict[str, str]:
    return {**OPENMP, "OMP_NUM_THREADS": str(cores)}


def pocl_variables(cores: int) -> dict[str, str]:
    return {
        # PoCL's LLVM needs a newer C++ library than the system's, which the program would load first.
        "LD_PRELOAD": f"{POCL}/lib/libstdc++.so.6:{POCL}/lib/libOpenCL.so.1",
        "OCL_ICD_VENDORS": f"{POCL}/etc/OpenCL/vendors",
        "POCL_CACHE_DIR": str((BENCH / OUT / "pocl-cache").resolve()),
        "POCL_DEVICES": "cpu",
        "POCL_CPU_MAX_CU_COUNT": str(cores),
    }
