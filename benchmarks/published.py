"""Reproduces published periods, sequences and outcomes. Usage: published.py DATA_FOLDER [KIND...]

The folder holds octal_periods.jsonl, sequences.jsonl, misere.json and boards.json. Each row there names its source.
The kinds are periods, heaps, classics, misere and chomp; the default is all of them.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from math import comb
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import nimber

LARGEST_HEAP = 10**8
MOST_SHAPES = 50_000
Row = dict[str, Any]
Comparisons = Iterator[tuple[str, object, object]]

# A queen or a knight, moving to an earlier cell in the order of antidiagonals.
MAHARAJA = """x, y -> (x-k, y) for k in 1..x; (x, y-k) for k in 1..y; (x-k, y-k) for k in 1..min(x, y)
    (x+k, y-k) for k in 1..y; (x-1, y-2); (x-2, y-1); (x+1, y-2); (x-2, y+1)"""


def taking(amounts: list[int]) -> str:
    return "{" + ",".join(map(str, amounts)) + "}"


def fibonacci_numbers(top: int) -> list[int]:
    numbers = [1, 2]
    while numbers[-1] < top:
        numbers.append(numbers[-1] + numbers[-2])
    return numbers


def heap_rule(row: Row, top: int) -> str | None:
    """The games on one heap that the data describes in words."""
    if "code" in row:
        return str(row["code"])
    words = row["game"]
    if "perfect square" in words:
        return "n -> n-k*k for k in 1..isqrt(n)"
    if "factorial" in words:
        return f"n -> n-k for k in {tuple(k for k in np.cumprod(range(1, 13)).tolist() if k <= top)}"
    return taking(fibonacci_numbers(top)) if "remove a Fibonacci number" in words else None


def heap_terms(row: Row) -> tuple[list[int], list[int]] | None:
    terms = [term for term in row["terms"][: row["terms_checked"]] if term <= LARGEST_HEAP]
    top = row["offset"] + len(terms) - 1 if row["what"] == "grundy" else max(terms)
    if (rule := heap_rule(row, top)) is None:
        return None
    values = nimber.table(rule, top, grundy=True).values
    losing = [n for n in np.flatnonzero(values == 0).tolist() if n >= terms[0]]
    found: dict[str, Callable[[], list[int]]] = {
        "grundy": lambda: values[row["offset"] :].tolist(),
        "p_positions": lambda: losing,
        "odd_p_positions": lambda: [n for n in losing if n % 2],
        "first_heap_with_value": lambda: [int((values == value).argmax()) for value in range(len(terms))],
    }
    return found[row["what"]](), terms


def antidiagonals(size: int, first: int) -> list[tuple[int, int]]:
    return list(islice(((first + total - y, first + y) for total in count() for y in range(total + 1)), size))


def value(position: nimber.Position) -> int | None:
    return nimber.solve(position, grundy=True).grundy


def loses(position: nimber.Position) -> bool:
    return nimber.solve(position).outcome == "P"


def misere_value(name: str, cell: tuple[int, int]) -> int:
    """The Nim heap that makes the sum a P-position."""
    game, nim = nimber.game(name, misere=True), nimber.game("nim", misere=True)
    return next(heap for heap in count() if loses(game(*cell) + nim(heap)))


def losing_openings(factor: int, top: int) -> list[int]:
    """The first winning take removes the smallest term of a heap, so it skips no losing opening."""
    game, found = nimber.game("k-fibonacci", params={"k": factor}), []
    while top:
        if (move := nimber.solve(game(top)).move) is None:
            found.append(top)
            top -= 1
        else:
            top = move.parts[0][0]
    return found[::-1]


@cache
def three_rows(top: int = 165) -> list[tuple[int, int, int]]:
    """Chomp's P-positions, by their third row and then their second."""
    cells = np.argwhere(nimber.table(nimber.game("chomp", arity=3), top).values == 0).tolist()
    return sorted(map(tuple, cells), key=lambda cell: cell[::-1])


def chomp_terms(what: str, size: int) -> list[int]:
    losing = three_rows()
    return {
        "count_of_p_positions_with_p<=n": [sum(p <= n for p, _, _ in losing) for n in range(size)],
        "p_such_that_(p,n,n)_is_P": [p for p, q, r in losing if q == r],
        "p_of_the_P_positions_(p,p,r)": [p for p, q, _ in losing if p == q],
        "r_of_the_P_positions_(p,p,r)": [r for p, q, r in losing if p == q],
    }[what][:size]


def pair_terms(name: str, params: dict[str, int], row: Row, terms: list[int]) -> list[int | None]:
    game, what, size = nimber.game(name, params=params), row["what"], len(terms)
    if what.startswith("p_positions"):
        side = what.endswith("larger_heap")
        cells = np.argwhere(nimber.table(game, terms[-1] * (2 - side)).values == 0).tolist()
        pairs = [(x, y) for x, y in cells if 0 < x <= y][:size]
        return [pair[side] if loses(game(*pair)) else None for pair in pairs]
    if what == "grundy_of_(n,n)":
        return nimber.table(game, size - 1, grundy=True).values.diagonal().tolist()
    cells = antidiagonals(size, row["offset"])
    return [misere_value(name, cell) if what.startswith("misere") else value(game(*cell)) for cell in cells]


def classic_terms(row: Row, terms: list[int]) -> list[Any] | None:
    words = row["game"]
    pair_games = {
        "Wythoff's game": ("wythoff", {}),
        "2-Wythoff": ("a-wythoff", {"a": 2}),
        "Euclid": ("euclid", {}),
        "Turning Corners": ("turning-corners", {}),
        "a piece on (x,y)": (MAHARAJA, {}),
    }
    for start, (name, params) in pair_games.items():
        if words.startswith(start):
            return pair_terms(name, params, row, terms)
    if words.startswith(("Mock Turtles", "Ruler")):
        game = nimber.game(words.partition(":")[0].replace(" ", "-"))
        return [value(game(n)) for n in range(1, len(terms) + 1)]
    if words.endswith("times the move before"):
        return losing_openings(int(words.split()[-5]), terms[-1])
    if words.startswith("Chomp"):
        return chomp_terms(row["what"], len(terms))
    return [int(nimber.Nimber(2**n) ** 2) for n in range(len(terms))] if row["what"] == "nim_arithmetic" else None


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def periods(folder: Path) -> Comparisons:
    for row in rows(folder / "octal_periods.jsonl"):
        if row["recomputed"]:
            found = nimber.period(row["code"], timeout=0)
            wanted = ("proved", row["period"], row["preperiod"])
            yield f"period of {row['code']}", (found.verdict, found.period, found.preperiod), wanted


def heaps(folder: Path) -> Comparisons:
    for row in rows(folder / "sequences.jsonl"):
        if (pair := heap_terms(row)) is not None:
            yield f"{row['oeis'] or row['code']} ({row['what']})", *pair


def classics(folder: Path) -> Comparisons:
    for row in rows(folder / "sequences.jsonl"):
        if (found := classic_terms(row, row["terms"])) is not None:
            yield f"{row['oeis'] or row['game'].partition(':')[0]} ({row['what']})", found, row["terms"]


def misere(folder: Path) -> Comparisons:
    for row in json.loads((folder / "misere.json").read_text("utf-8"))["genus"]:
        if "first_heap" in row:
            values = nimber.table(nimber.game(row["code"], misere=True), row["first_heap"] + len(row["grundy"]) - 1)
            losing = [exponents[0] == 0 for exponents in row["exponents"]]
            yield f"misère {row['code']}", (values.values[row["first_heap"] :] == 0).tolist(), losing


def chomp(folder: Path) -> Comparisons:
    data = json.loads((folder / "boards.json").read_text("utf-8"))["chomp"]
    for board in data["rectangles"]:
        height, width = board["rows"], board["cols"]
        if comb(height + width, height) <= MOST_SHAPES:
            moves = nimber.solve(nimber.game("chomp")(*[width] * height), all=True).moves
            bites = [[move.parts[0].count(width), move.parts[0][-1]] for move in moves]
            yield f"Chomp {height} x {width}", bites, board["winning_first_bites"]
    for lengths in data["three_row_p_positions"]["row_lengths"]:
        yield f"Chomp {lengths}", loses(nimber.game("chomp")(*lengths)), True


KINDS = {kind.__name__: kind for kind in (periods, heaps, classics, misere, chomp)}


def main(folder: Path, kinds: list[str]) -> int:
    total = wrong = 0
    started = perf_counter()
    for name, found, wanted in (comparison for kind in kinds for comparison in KINDS[kind](folder)):
        total, wrong, seconds = total + 1, wrong + (found != wanted), perf_counter() - started
        if found != wanted or seconds > 1:
            print(
                f"{name}: {'agrees' if found == wanted else f'{found} is not {wanted}'} ({seconds:.1f} s)", flush=True
            )
        started = perf_counter()
    print(f"{total - wrong} of {total} agree")
    return int(wrong > 0)


if __name__ == "__main__":
    usable = len(sys.argv) > 1 and set(sys.argv[2:]) <= set(KINDS)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:] or list(KINDS)) if usable else __doc__)
