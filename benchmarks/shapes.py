"""The shape kernels against plain C++ loops, from rule text. See docs/performance.md."""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from harness import Result, Workshop, interleaved, report, require

import nimber

WYTHOFF = "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; (a-k, b-k) for k in 1..min(a, b)"
FIBONACCI = "n, cap -> (n-k, 2*k) for k in 1..min(n, cap)"
MOVES = sorted(Random(1).sample(range(1, 1001), 100))

# For each loop of plain_loops.cpp: the work, the rule, the side of the box, and the least speed-up.
CASES = {
    "wythoff": ("Wythoff, 2000^2", WYTHOFF, 2000, 100),
    "fibonacci": ("Fibonacci nim, 5000^2", FIBONACCI, 5000, 100),
    "subtraction": ("100 moves up to 1000, 10^8", f"n -> n-k for k in {tuple(MOVES)}", 10**8, 5),
}


def measure(name: str, workshop: Workshop, program: Path) -> Result:
    work, rule, size, target = CASES[name]
    theirs, ours = workshop.directory / "values.bin", workshop.directory / "values.npy"
    baseline = float(workshop.run([program, name, str(size), *map(str, MOVES)], theirs))
    expected = np.fromfile(theirs, np.int16)

    def table() -> np.ndarray:
        return nimber.table(nimber.game(rule), size - 1, grundy=True).values

    require(np.array_equal(table().ravel(), expected), f"{work}: nimber and C++ differ")
    [warm] = interleaved(table, repeats=7, clock=process_time)

    command = ["env", f"NIMBER_CACHE_DIR={workshop.directory / name}", sys.executable, "-m", "nimber", "table", rule]
    command += ["--max", str(size - 1), "--grundy", "--format", "npy", "-o", str(ours)]
    first, cached = (
        interleaved(lambda: workshop.run(command), repeats=repeats, clock=perf_counter)[0].best for repeats in (1, 2)
    )
    require(np.array_equal(np.load(ours, mmap_mode="r").ravel(), expected), f"{work}: the file and C++ differ")
    print(f"{work}: the whole process takes {first:.2f} s at first, and {cached:.2f} s cached", flush=True)
    return Result(work, warm.best * 1e3, baseline * 1e3, "ms", target, speedup=True)


_SMALL = """
import sys, time, nimber
nimber.table(nimber.game("n -> n-1"), 1)
started = time.process_time()
nimber.table(nimber.game(sys.argv[1]), 199, grundy=sys.argv[2] == "Grundy values")
print(time.process_time() - started, "numba" in sys.modules)
"""


def small(kind: str) -> Result:
    """A chart's worth of cells, in a process that has imported nimber and has not met the rule."""
    runs = [subprocess.check_output([sys.executable, "-c", _SMALL, WYTHOFF, kind], text=True).split() for _ in range(5)]
    require(all(loaded == "False" for _, loaded in runs), "a small table loaded numba")
    return Result(f"Wythoff, 200^2, {kind}, interpreted", min(float(run[0]) for run in runs) * 1e3, 200, "ms", 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*CASES, "small"])
    only = parser.parse_args().only
    results = [small(kind) for kind in ("outcomes", "Grundy values") if only in (None, "small")]
    with TemporaryDirectory() as directory:
        workshop = Workshop(Path(directory))
        program = workshop.compile_cpp(Path(__file__).with_name("plain_loops.cpp"))
        workshop.run([sys.executable, "-m", "nimber", "table", "n -> n-1", "--max", "1"])  # Caches the bytecode.
        workshop.run([sys.executable, "-c", "import numba"])
        results += [measure(name, workshop, program) for name in CASES if only in (None, name)]
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
