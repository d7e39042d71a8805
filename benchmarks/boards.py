"""Published values of Cram, Node Kayles, Arc Kayles, queens and Chomp, as far as a minute each reaches.

    python benchmarks/boards.py boards.json placements.jsonl [--timeout SECONDS] [--only FAMILY ...]

`boards.json` has `cram` with `boards` and `misere_boards` (`rows`, `cols`, and `grundy` or `misere_grundy`);
`chomp` with `rectangles` (`winning_first_bites`) and `three_row_p_positions`; and `node_kayles` with `graphs`
(`family`, `n`, `grundy`).
A line of `placements.jsonl` has a `game`, a `size`, and a `grundy` or an `outcome`.
Once a board runs out of time, the larger ones of its family get only a few seconds.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from harness import machine

import nimber

AFTER_A_MISS = 5


class Case(NamedTuple):
    """`expected` is a Grundy value, an outcome, or the set of positions after a winning move."""

    family: str
    size: tuple[int, ...]
    position: Any
    expected: int | str | frozenset[tuple[int, ...]]


def petersen(n: int) -> list[tuple[int, int]]:
    return [edge for i in range(n) for edge in ((i, (i + 1) % n), (i, n + i), (n + i, n + (i + 2) % n))]


def on_shape(family: str, size: tuple[int, ...], expected: int | str) -> Case:
    name, _, kind = family.partition(", ")
    on = petersen(size[0]) if kind == "Petersen" else size
    return Case(family, size, nimber.game(name, on=on, misere=kind == "misère")(), expected)


def bitten(rows: int, cols: int, bite: list[int]) -> tuple[int, ...]:
    return tuple(cols if row < bite[0] else bite[1] for row in range(rows))


def boards(data: dict[str, Any]) -> Iterator[Case]:
    for board in data["cram"]["boards"]:
        yield on_shape("cram", (board["rows"], board["cols"]), board["grundy"])
    for board in data["cram"]["misere_boards"]:
        yield on_shape("cram, misère", (board["rows"], board["cols"]), "N" if board["misere_grundy"] else "P")
    for graph in data["node_kayles"]["graphs"]:
        family, n = graph["family"], graph["n"]
        if family.startswith("grid"):
            yield on_shape("node-kayles, grid", (int(family[5]), n), graph["grundy"])
        elif family.startswith("petersen"):
            yield on_shape("node-kayles, Petersen", (n,), graph["grundy"])
        elif n:
            yield on_shape("queens", (n, n), graph["grundy"])
    chomp = nimber.game("chomp")
    for rows in data["chomp"]["three_row_p_positions"]["row_lengths"]:
        yield Case("chomp, P-positions", tuple(rows), chomp(*rows), "P")
    for bar in data["chomp"]["rectangles"]:
        size = bar["rows"], bar["cols"]
        left = frozenset(bitten(*size, bite) for bite in bar["winning_first_bites"])
        yield Case("chomp, all winning bites", size, chomp(*[size[1]] * size[0]), left)


def placement(line: dict[str, Any]) -> Case:
    numbers = tuple(map(int, re.findall(r"\d+", line["size"])))
    match line["game"]:
        case "chomp, corner poisoned":
            rows = bitten(*numbers[:2], list(numbers[2:4]))
            return Case("chomp, P-positions", rows, nimber.game("chomp")(*rows), line["outcome"])
        case "node kayles, generalized Petersen":
            return on_shape("node-kayles, Petersen", numbers[:1], line["grundy"])
        case "arc kayles, path":
            return on_shape("arc-kayles, path", (1, numbers[0]), line["grundy"])
    family = {"node kayles, grid": "node-kayles, grid", "non-attacking queens": "queens"}.get(
        line["game"], line["game"]
    )
    return on_shape(family, numbers, line["grundy"])


def found(case: Case, timeout: float) -> Any:
    if isinstance(case.expected, int):
        return nimber.solve(case.position, grundy=True, timeout=timeout).grundy
    if isinstance(case.expected, str):
        return nimber.solve(case.position, timeout=timeout).outcome
    return frozenset(move.parts[0] for move in nimber.solve(case.position, all=True, timeout=timeout).moves)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("boards", type=Path)
    parser.add_argument("placements", type=Path)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--only", nargs="+", default=[""])
    options = parser.parse_args()
    lines = options.placements.read_text("utf-8").splitlines()
    cases = [*boards(json.loads(options.boards.read_text("utf-8"))), *(placement(json.loads(line)) for line in lines)]
    distinct = {
        (case.family, case.size, case.expected): case for case in cases if case.family.startswith(tuple(options.only))
    }
    verdicts: dict[str, dict[str, list[tuple[int, ...]]]] = {}
    print(machine())
    for case in distinct.values():
        sizes = verdicts.setdefault(case.family, {"right": [], "wrong": [], "undecided": []})
        is_larger = any(all(map(int.__le__, missed, case.size)) for missed in sizes["undecided"])
        started = perf_counter()
        try:
            verdict = (
                "right" if found(case, AFTER_A_MISS if is_larger else options.timeout) == case.expected else "wrong"
            )
        except nimber.UndecidedError:
            verdict = "undecided"
        sizes[verdict].append(case.size)
        if (seconds := perf_counter() - started) > 3 or verdict != "right":
            print(f"{case.family} {case.size}: {verdict} in {seconds:.1f} s", flush=True)
    print("\n| family | right | wrong | undecided |\n|---|---|---|---|")
    for family, sizes in verdicts.items():
        print(f"| {family} | " + " | ".join(str(len(each)) for each in sizes.values()) + " |")
    return int(any(sizes["wrong"] for sizes in verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())
