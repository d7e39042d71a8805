"""The compiled searches against igs, against C++ written for one game, and against plain search. In CPU seconds.

    python benchmarks/searches.py --igs PATH [--only cram|lists|compiling ...] [--repeats N]

`--igs` is `igsolve` of github.com/beling/impartial-games, which is run as `igsolve --tt hash-map cram ROWS COLS`.
"""

from __future__ import annotations

import argparse
import re
import resource
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from harness import Result, Workshop, interleaved, report, require

import nimber
from nimber.engines.memo.oracle import MemoOracle
from nimber.engines.search import Search

CRAM = nimber.game("cram").rule
BOARDS = {(5, 7): 1, (4, 9): 1, (3, 13): 2, (5, 8): 1, (3, 15): 1, (4, 11): 1}
"""With their values, from the README of igs and from igs itself."""
LISTS = {
    "sorted": (
        "*h -> sort(*put(h, i, h[i]-k)) for i in range(len(h)) for k in 1..min(h[i], 3); "
        "sort(*put(put(h, i, h[i]-1), j, h[j]-1)) for i in range(len(h)) for j in range(i)",
        (14,) * 7,  # 116,280 positions follow.
    ),
    "chomp": (
        "*h -> h[:i] + tuple(min(x, j) for x in h[i:]) for i in range(len(h)) for j in range(h[i]) if i + j > 0",
        (11,) * 10,  # 352,715 do.
    ),
}
FIRST_RUNS = {
    "Cram 5x6": ("solve", CRAM, "--on", "5x6", "--grundy"),
    "Cram 5x8": ("solve", CRAM, "--on", "5x8"),
    "the sorted list": ("solve", LISTS["sorted"][0], "7x14"),
    "period 0.376": ("period", "0.376"),
}


def all_processes() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def cram(shop: Workshop, igs: Path, repeats: int) -> Iterator[Result]:
    """nimber's time is the whole of `solve` from the rule's text, with a winning move."""
    output = shop.directory / "igs.txt"

    def ours(size: tuple[int, int]) -> None:
        value = nimber.solve(nimber.game(CRAM, on=size)(), grundy=True, timeout=0).grundy
        require(value == BOARDS[size], f"nimber gives {value} for {size}")

    def theirs(size: tuple[int, int]) -> None:
        shop.run([igs, "--tt", "hash-map", "cram", *map(str, size)], output)
        require(re.search(rf"position: {BOARDS[size]}\b", output.read_text()), f"igs differs at {size}")

    for size in (5, 7), (3, 15):  # One board for each width of a set of moves.
        ours(size)
    totals, behind = [0.0, 0.0], 0
    for size in BOARDS:
        times = interleaved(partial(ours, size), partial(theirs, size), repeats=repeats, clock=all_processes)
        totals = [total + time.best for total, time in zip(totals, times, strict=True)]
        print(f"Cram {size[0]}x{size[1]}: nimber {times[0].best:.2f} s, igs {times[1].best:.2f} s", flush=True)
        behind += times[0].best >= times[1].best
    yield Result("Cram, the six boards, against igs", *totals, "s", 1.5)
    yield Result("Cram, boards on which igs is quicker", behind, len(BOARDS), "boards", 4 / 6)


def list_rule(shop: Workshop, built: Path, name: str, repeats: int) -> Iterator[Result]:
    """A search starts from the rule's text and finds the value. `solve` also chooses it, and finds a winning move."""
    (rule, part), output, values = LISTS[name], shop.directory / "value.txt", set()

    def search() -> None:
        values.add(MemoOracle(Search(nimber.game(rule)._rules)).grundy(part))

    def solve() -> None:
        values.add(nimber.solve(nimber.game(rule)(*part), grundy=True).grundy)

    def by_hand() -> None:
        shop.run([built, name, *map(str, part)], output)
        values.add(int(output.read_text()))

    solve()
    times = interleaved(search, solve, by_hand, repeats=repeats, clock=all_processes)
    compiled, whole, cpp = (1000 * time.best for time in times)
    plain = 1000 * seconds_of(lambda: values.add(Search(nimber.game(rule)._rules).grundy(part)))
    require(len(values) == 1, f"the values of {name} differ: {values}")
    yield Result(f"{name}, the search against plain search", compiled, plain, "ms", 100, speedup=True)
    yield Result(f"{name}, the search against C++", compiled, cpp, "ms", 2)
    yield Result(f"{name}, all of solve against C++", whole, cpp, "ms", 2)


def lists(shop: Workshop, repeats: int) -> Iterator[Result]:
    built = shop.compile_cpp(Path(__file__).with_name("list_searches.cpp"))
    for name in LISTS:
        yield from list_rule(shop, built, name, repeats)


def seconds_of(work: Callable[[], object]) -> float:
    started = all_processes()
    work()
    return all_processes() - started


def compiling(shop: Workshop) -> Iterator[Result]:
    """What a process with an empty cache takes beyond the next one."""
    for number, (name, command) in enumerate(FIRST_RUNS.items()):
        run = partial(shop.run, [sys.executable, "-m", "nimber", *command])
        run()  # This one also compiles Python's bytecode.
        shop.environment["NIMBER_CACHE_DIR"] = str(shop.directory / f"cache{number}")
        first, second = seconds_of(run), seconds_of(run)
        yield Result(f"compiling, {name}", first - second, 5, "s", 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--igs", type=Path)
    parser.add_argument(
        "--only", nargs="+", choices=("cram", "lists", "compiling"), default=("cram", "lists", "compiling")
    )
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    require(options.igs or "cram" not in options.only, "Cram needs --igs")
    with TemporaryDirectory() as directory:
        shop = Workshop(Path(directory))
        parts = {
            "cram": cram(shop, options.igs, options.repeats),
            "lists": lists(shop, options.repeats),
            "compiling": compiling(shop),
        }
        return report([result for name in options.only for result in parts[name]])


if __name__ == "__main__":
    sys.exit(main())
