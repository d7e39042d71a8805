"""The solver's speed targets, each beside its baseline: compiled tables, start-up, and `solve --batch`."""

from __future__ import annotations

import argparse
import ctypes
import filecmp
import random
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, partial
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np
from harness import Result, Workshop, interleaved, report, require

import nimber

HERE = Path(__file__).parent
NIMBER = Path(sysconfig.get_path("scripts"), "nimber")
RULE = "a, b -> (a-1, b); (a, b-2); (a-2, b-1); (a-3, b-3)"
SIZE, CACHED_SIZE = 5000, 1000
LINES = 10**6


def with_nimber(grundy: bool) -> Any:
    return nimber.table(nimber.game(RULE), SIZE - 1, grundy=grundy).values


def with_cpp(library: ctypes.CDLL, grundy: bool) -> Any:
    """numpy allocates the table, as it does for nimber, so both sides get the same kind of memory page."""
    table = np.empty((SIZE, SIZE), np.int32 if grundy else np.int8)
    fill = library.grundy_values if grundy else library.outcomes
    fill(ctypes.c_void_p(table.ctypes.data), ctypes.c_int64(SIZE))
    return table


def with_cache(grundy: bool) -> list[list[int]]:
    """Cells are asked for in rising order, so the recursion is never deep."""

    def moves(a: int, b: int) -> Iterator[tuple[int, int]]:
        if a >= 1:
            yield a - 1, b
        if b >= 2:
            yield a, b - 2
        if a >= 2 and b >= 1:
            yield a - 2, b - 1
        if a >= 3 and b >= 3:
            yield a - 3, b - 3

    @cache
    def value(a: int, b: int) -> int:
        seen = {value(x, y) for x, y in moves(a, b)}
        mex = 0
        while mex in seen:
            mex += 1
        return mex

    @cache
    def wins(a: int, b: int) -> bool:
        return not all(wins(x, y) for x, y in moves(a, b))

    cell = value if grundy else wins
    table = [[cell(a, b) for b in range(CACHED_SIZE)] for a in range(CACHED_SIZE)]
    cell.cache_clear()
    return table


def tables(workshop: Workshop) -> Iterator[Result]:
    library = ctypes.CDLL(str(workshop.compile_cpp(HERE / "four_moves.cpp", "-shared", "-fPIC")))
    for name, grundy in (("Grundy values", True), ("outcomes", False)):
        contenders = partial(with_nimber, grundy), partial(with_cpp, library, grundy), partial(with_cache, grundy)
        values = with_nimber(grundy)  # This also compiles the kernel.
        require(np.array_equal(values, with_cpp(library, grundy)), f"{name} differ from those of C++")
        corner = values[:CACHED_SIZE, :CACHED_SIZE]
        require(np.array_equal(corner, with_cache(grundy)), f"{name} differ from those of functools.cache")
        ours, cpp = interleaved(*contenders[:2], repeats=15, clock=process_time)
        (cached,) = interleaved(contenders[2], repeats=2, clock=process_time)
        yield Result(f"{name}, {SIZE}^2, against C++", ours.best * 1e3, cpp.best * 1e3, "ms", 1.3)
        per_cell = ours.best * 1e9 / SIZE**2, cached.best * 1e9 / CACHED_SIZE**2
        yield Result(f"{name}, a cell, against functools.cache at {CACHED_SIZE}^2", *per_cell, "ns", 200, speedup=True)


def start(workshop: Workshop) -> Iterator[Result]:
    answer = workshop.directory / "answer.txt"
    solve = partial(workshop.run, [NIMBER, "solve", "wythoff", "8", "13"])
    import_click = partial(workshop.run, [sys.executable, "-c", "import click"])
    solve(answer)  # The first runs fill the bytecode cache.
    import_click()
    require("is P" in answer.read_text(), "wythoff 8 13 is not answered with P")
    ours, click = interleaved(solve, import_click, repeats=41, clock=perf_counter)
    yield Result("solve wythoff 8 13, against import click", ours.median * 1e3, click.median * 1e3, "ms", 2)


def write_positions(path: Path, count: int) -> Path:
    """Seeded positions with heaps of up to ten digits, in either order. About half are P."""
    chance = random.Random(0)
    with path.open("w") as file:
        for _ in range(count):
            gap = chance.randrange(10**9)
            small = (gap + isqrt(5 * gap * gap)) // 2 + chance.getrandbits(1)
            print(*((small, small + gap) if chance.getrandbits(1) else (small + gap, small)), file=file)
    return path


def batch(workshop: Workshop) -> Iterator[Result]:
    many, few = (write_positions(workshop.directory / f"{count}.txt", count) for count in (LINES, LINES // 10))
    answers, expected = workshop.directory / "answers.txt", workshop.directory / "expected.txt"
    solve: list[str | Path] = [NIMBER, "solve", "wythoff", "--batch"]
    workshop.run([*solve, few])  # This fills the bytecode cache.
    ours, loop = interleaved(
        partial(workshop.run, [*solve, many], answers),
        partial(workshop.run, [sys.executable, HERE / "wythoff_loop.py", many], expected),
        repeats=3,
        clock=perf_counter,
    )
    require(filecmp.cmp(answers, expected, shallow=False), "--batch and the plain loop answer differently")
    yield Result(f"--batch, {LINES:,} lines, against a Python loop", ours.best * 1e3, loop.best * 1e3, "ms", 3)
    large, small = (workshop.peak_megabytes([*solve, path]) for path in (many, few))
    yield Result(f"--batch, peak memory, against {LINES // 10:,} lines", large, small, "MiB", 1.1)


def main() -> int:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (tables, start, batch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=benchmarks, action="append", help="run this part alone")
    names = parser.parse_args().only or benchmarks
    with TemporaryDirectory() as directory:
        workshop = Workshop(Path(directory))
        return report([result for name in names for result in benchmarks[name](workshop)])


if __name__ == "__main__":
    sys.exit(main())
