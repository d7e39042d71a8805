"""Reproduces published periods, sequences and misère outcomes. Usage: published.py DATA_FOLDER

The folder holds octal_periods.jsonl, sequences.jsonl and misere.json. Each row there names its source.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import nimber

LARGEST_HEAP = 10**8
Row = dict[str, Any]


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


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def comparisons(folder: Path) -> Iterator[tuple[str, object, object]]:
    for row in rows(folder / "octal_periods.jsonl"):
        if row["recomputed"]:
            found = nimber.period(row["code"], timeout=0)
            wanted = ("proved", row["period"], row["preperiod"])
            yield f"period of {row['code']}", (found.verdict, found.period, found.preperiod), wanted
    for row in rows(folder / "sequences.jsonl"):
        if (pair := heap_terms(row)) is not None:
            yield f"{row['oeis'] or row['code']} ({row['what']})", *pair
    for row in json.loads((folder / "misere.json").read_text("utf-8"))["genus"]:
        if "first_heap" in row:
            values = nimber.table(nimber.game(row["code"], misere=True), row["first_heap"] + len(row["grundy"]) - 1)
            losing = [exponents[0] == 0 for exponents in row["exponents"]]
            yield f"misère {row['code']}", (values.values[row["first_heap"] :] == 0).tolist(), losing


def main(folder: Path) -> int:
    count = wrong = 0
    started = perf_counter()
    for name, found, wanted in comparisons(folder):
        count, wrong, seconds = count + 1, wrong + (found != wanted), perf_counter() - started
        if found != wanted or seconds > 1:
            print(
                f"{name}: {'agrees' if found == wanted else f'{found} is not {wanted}'} ({seconds:.1f} s)", flush=True
            )
        started = perf_counter()
    print(f"{count - wrong} of {count} agree")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
