"""Proofs for every length: how long `check` takes on known laws, and `solve` on a long staircase.

    python benchmarks/list_proofs.py

The laws are those of `tests/list_theorems.py`, each in three spellings. Each run is a fresh process, timed by the wall.
"""

from __future__ import annotations

import json
import runpy
import subprocess
import sys
import time
from functools import reduce
from operator import xor
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from harness import Workshop, machine, require

SPELLED = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "list_theorems.py"))["SPELLED"]
STAIRS, RUNS = 10**5, 5


def timed(workshop: Workshop, *arguments: object) -> tuple[dict, float]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "nimber", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=workshop.environment)
    return json.loads(done.stdout), time.perf_counter() - started


def checks(workshop: Workshop) -> None:
    times, proved = [], 0
    for name, spellings in SPELLED.items():
        runs = [timed(workshop, "check", each.rule, each.formula, *["--misere"] * each.misere) for each in spellings]
        print(f"{name:22}", *(f"{found['verdict']:>8} {seconds:4.1f} s" for found, seconds in runs), flush=True)
        times += [seconds for _, seconds in runs]
        proved += sum(found["verdict"] == "proved" for found, _ in runs)
    print(
        f"\n{proved} of {len(times)} are proved, in a median of {median(times):.1f} s and at most {max(times):.1f} s."
    )


def staircase(workshop: Workshop) -> None:
    """The only winning move is at the last stair. The first run also compiles the bytecode of every library."""
    random = Random(0)
    stairs = [*(random.randrange(2**29) for _ in range(STAIRS - 1)), 10**9]
    runs = [timed(workshop, "solve", SPELLED["staircase"][0].rule, *stairs) for _ in range(1 + RUNS)]
    for found, _ in runs:
        after = list(map(int, found["move"][0]))
        require(found["basis"] == "proof" and reduce(xor, after[1::2]) == 0, "the move does not win")
    later = median(seconds for _, seconds in runs[1:])
    print(f"A winning move on {STAIRS:,} stairs: {runs[0][1]:.1f} s at first, and then a median of {later:.1f} s.")


def main() -> None:
    print(machine())
    with TemporaryDirectory() as directory:
        workshop = Workshop(Path(directory))
        staircase(workshop)
        checks(workshop)


if __name__ == "__main__":
    main()
