"""Misère quotients: every published row, the speed beside Siegel's MisereSolver, and how far the search gets.

    python benchmarks/quotients.py quotients.jsonl [--peer COMMAND] [--only rows|peer|answers|reach ...]

`--peer` runs MisereSolver, of github.com/aaron-siegel/cgsuite. As `COMMAND CODE HEAP` it must take the heaps up to HEAP
once or more, and print a line for each time: the order, the size of the P-portion, and the CPU seconds.
"""

from __future__ import annotations

import argparse
import json
import random
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from harness import Result, Workshop, interleaved, report, require

import nimber

BESIDE_THE_PEER = {"0.07": (33, 10), "0.644": (7400, 4)}
"""The last heap, and the least speed-up that is wanted."""
FOR_REACH = ("0.07", "0.64", "0.35", "grundy", "0.6", "0.54")
NIMBER = (sys.executable, "-m", "nimber")
PARTS = ("rows", "peer", "answers", "reach")


def rows(path: Path) -> None:
    """Each order on the way, each final quotient, and each sum that the file lists."""
    started, counts = process_time(), [0, 0, 0]
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        code = row["code"]
        for heap, order in row["partial"].items():
            require(nimber.quotient(code, int(heap), timeout=0).order == order, f"{code} has another order at {heap}")
        if row["order"] is not None:
            found = nimber.quotient(code)
            facts = ("order", "p_portion", "period", "preperiod")
            require(all(getattr(found, fact) == row[fact] for fact in facts), f"{code} gives {found!r}")
        for check in row["checks"]:
            answer = nimber.solve(nimber.game(code, misere=True)(*check["heaps"]))
            require(answer.outcome == check["outcome"], f"{code} is wrong at {check['heaps']}")
        counts = [sum(pair) for pair in zip(counts, (1, len(row["partial"]), len(row["checks"])), strict=True)]
    print("{} games, {} orders and {} sums are matched".format(*counts), f"in {process_time() - started:.0f} s\n")


def beside_the_peer(shop: Workshop, peer: str, repeats: int) -> Iterator[Result]:
    """nimber's time is that of finding and checking. Both are warm."""
    output = shop.directory / "peer.txt"
    for code, (heap, target) in BESIDE_THE_PEER.items():
        found, ours, theirs = nimber.quotient(code, heap), [], []
        for _ in range(repeats):
            ours += interleaved(partial(nimber.quotient, code, heap), repeats=1, clock=process_time)
            shop.run([*shlex.split(peer), code, str(heap)], output)
            for order, losing, seconds in map(str.split, output.read_text().splitlines()):
                require((int(order), int(losing)) == (found.order, found.p_portion), f"the peer differs on {code}")
                theirs.append(float(seconds))
        yield Result(f"{code} to heap {heap}", 1000 * min(ours).best, 1000 * min(theirs), "ms", target, speedup=True)


def answers(shop: Workshop, repeats: int) -> Iterator[Result]:
    """Whole processes by the wall clock, with no compiled kernel stored."""
    rng, heaps = random.Random(1), shop.directory / "heaps.txt"
    heaps.write_text(" ".join(str(rng.randint(1, 10**18)) for _ in range(10**5)) + "\n")
    cases = {"Kayles, one heap of 50": (["50"], 1.0), "Kayles, 10^5 heaps": (["--batch", str(heaps), "--json"], 3.0)}
    for name, (words, seconds) in cases.items():

        def solve(words: list[str] = words) -> None:
            with TemporaryDirectory() as cache:
                shop.environment["NIMBER_CACHE_DIR"] = cache
                shop.run([*NIMBER, "solve", "kayles", "--misere", *words])

        solve()
        (timing,) = interleaved(solve, repeats=repeats, clock=perf_counter)
        yield Result(name, 1000 * timing.best, 1000 * seconds, "ms", 1)


def reach() -> None:
    for code in FOR_REACH:
        started, found = process_time(), nimber.quotient(code)
        print(f"{code}: heap {found.max}, order {found.order}, in {process_time() - started:.0f} s; {found.note}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    require(options.peer or "peer" not in options.only, "the comparison needs --peer")
    if "rows" in options.only:
        rows(options.rows)
    if "reach" in options.only:
        reach()
    with TemporaryDirectory() as directory:
        shop, results = Workshop(Path(directory)), []
        if "peer" in options.only:
            results += beside_the_peer(shop, options.peer, options.repeats)
        if "answers" in options.only:
            results += answers(shop, options.repeats)
        return report(results)


if __name__ == "__main__":
    sys.exit(main())
