"""From `rule` and `start` alone to a C++ program, for problems on lists and words: how many are right, by shape.

    python benchmarks/lists.py PROBLEMS.jsonl [MORE.jsonl ...] [--only ID ...]

A row has a `rule`, and perhaps `start`, `misere` and `shape`. What is right is said by `reference`, the source of
`wins(case, **params)`, with `generator`, that of `draw(rng, length, top)`. Both are run, so the file must be one that
you trust. Or it is said by a `formula` that is true on P-positions. Each problem is one fresh `nimber export`.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from harness import Workshop, machine

import nimber
from nimber.laws.trials.draws import Draws
from nimber.proof.list_statement import ListStatement

SIZES = [(2, 4), (3, 6), (5, 3), (5, 30), (8, 12), (12, 100), (40, 1000), (200, 30), (200, 10**9)]
"""A length, and the largest number."""
CASES_A_SIZE = 150
SECONDS = 25
VERDICTS = ("right", "late", "wrong", "none", "proved")


def cases_by_reference(row: dict, symbolic: list[str]) -> Iterator[tuple[list, bool]]:
    """The words of a line of input, and whether the position is P."""
    reference, generator, random = {}, {}, Random(0)
    exec(row["reference"], reference)
    exec(row["generator"], generator)
    for length, top in SIZES * CASES_A_SIZE:
        case, params = generator["draw"](random, length, top)
        words = [case] if isinstance(case, str) else list(case)
        yield [*words, *(params[name] for name in symbolic)], not reference["wins"](case, **params)


def cases_by_formula(row: dict) -> Iterator[tuple[list, bool]]:
    """Random positions are nearly all N, so each is also tried with other last items."""
    statement = ListStatement(nimber.game(row["rule"], start=row.get("start"))._setup.lists, grundy=False)
    draws, is_p = Draws(statement), statement.function(statement.family.read_formula(row["formula"]))
    for length, top in SIZES * CASES_A_SIZE:
        if (point := draws.member(length, top)) is None:
            continue
        near = [] if statement.is_word else [(*point[:-1], last) for last in range(min(top, 40))]
        losing = (other for other in near if draws.parts(other) is not None and is_p(other))
        for each in (point, next(losing, point)):
            yield list(each), bool(is_p(each))


def attempt(row: dict, workshop: Workshop) -> tuple[str, float, str]:
    """The verdict, the seconds that the export took, and what went wrong, or the law after its own verdict."""
    source = workshop.directory / "law.cpp"
    command = [sys.executable, "-m", "nimber", "export", row["rule"], "--target", "cpp", "-o", source, "--json"]
    if row.get("start"):
        command += ["--start", row["start"]]
    if row.get("misere"):
        command.append("--misere")
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=workshop.environment)
    seconds = time.perf_counter() - started
    if done.returncode != 0:
        return "none", seconds, done.stderr.strip()
    exported = json.loads(done.stdout)
    formula = f"{exported['verdict']:7} {exported['formula']}"
    symbolic = list(nimber.game(row["rule"])._rules.unset)
    cases = list(cases_by_reference(row, symbolic) if "reference" in row else cases_by_formula(row))
    lines = "".join(
        (" ".join('""' if word == "" else str(word) for word in words) or "()") + "\n" for words, _ in cases
    )
    ran = subprocess.run([workshop.compile_cpp(source)], input=lines, capture_output=True, text=True)
    if ran.stdout.split() != ["P" if is_p else "N" for _, is_p in cases]:
        return "wrong", seconds, f"{ran.stderr.strip()} {formula}"
    return "right" if seconds <= SECONDS else "late", seconds, formula


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", metavar="ID")
    arguments = parser.parse_args()
    print(machine())
    with TemporaryDirectory() as directory:
        for path in arguments.files:
            counts: dict[str, Counter] = {}
            times = []
            for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
                name = row.get("id") or row["name"]
                if row.get("kind", "list") not in ("list", "word") or name not in (arguments.only or [name]):
                    continue
                verdict, seconds, law = attempt(row, Workshop(Path(directory)))
                print(f"{name:36} {verdict:5} {seconds:5.1f} s  {law[:110]}", flush=True)
                counts.setdefault(row.get("shape", "all"), Counter())[verdict] += 1
                counts[row.get("shape", "all")]["proved"] += law.startswith("proved")
                if verdict == "right":
                    times.append(seconds)
            counts["all"] = sum(counts.values(), Counter())
            print(f"\n| {path.name} | {' | '.join(VERDICTS)} |\n|{'---|' * (1 + len(VERDICTS))}")
            for shape, count in counts.items():
                print(f"| {shape} | {' | '.join(str(count[verdict]) for verdict in VERDICTS)} |")
            if times:
                print(f"\nA right law took a median of {median(times):.1f} s, and at most {max(times):.1f} s.\n")


if __name__ == "__main__":
    main()
