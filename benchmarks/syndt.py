"""How much of the SynDT benchmark `discover` proves, and how fast.

Usage: python benchmarks/syndt.py PATH/syndt.jsonl [--misere] [--every N] [--log FILE]

Each line of the file holds `name`, `family`, `unbounded` and `rule`. Every proved law, and its printed
formula, is then held against plain search on a box. That is not timed.
"""

import argparse
import json
import statistics
import sys
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import Any

import nimber
from nimber.discovery.templates import comparisons
from nimber.engines.search import Search
from nimber.rules.evaluator import evaluate

SECONDS = 10
SIDES = {1: 90, 2: 16, 3: 7}


def disagrees(game: nimber.Game, law: nimber.Law) -> bool:
    rules, proof = game._rules, law._finding.proof
    search = Search(rules)
    formula = proof.shown and evaluate(proof.shown.tree, law.names)
    for cell in product(range(SIDES.get(len(law.names), 4)), repeat=len(law.names)):
        if rules.fault(cell) is None:
            claims = [bool(formula(cell))] if formula else []
            claims += [proof.automaton.accepts(cell)] if proof.automaton else []
            if set(claims) != {search.outcome((cell,)) == "P"}:
                return True
    return False


def measure(row: dict[str, Any], misere: bool) -> dict[str, Any]:
    started = time.perf_counter()
    game = nimber.game(row["rule"], misere=misere)
    law = nimber.discover(game, timeout=SECONDS)
    seconds = time.perf_counter() - started
    shown, proved = law._finding.shown, law.verdict == "proved"
    return row | {
        "verdict": law.verdict,
        "formula": law.formula,
        "note": law._finding.note,
        "seconds": seconds,
        "short": proved and shown is not None and comparisons(shown.tree) <= 8,
        "wrong": proved and disagrees(game, law),
    }


def summary(label: str, results: list[dict[str, Any]]) -> str:
    proved, short = sum(r["verdict"] == "proved" for r in results), sum(r["short"] for r in results)
    median, count = 1000 * statistics.median(r["seconds"] for r in results), len(results)
    return f"| {label} | {count} | {proved} ({proved / count:.1%}) | {short} ({short / count:.1%}) | {median:.0f} ms |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--misere", action="store_true")
    parser.add_argument("--every", type=int, default=1, help="take every N-th game only")
    parser.add_argument("--log", type=Path, help="write each game's result here, as JSON Lines")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.path.read_text(encoding="utf-8").splitlines()]
    results = []
    for row in rows[:: arguments.every]:
        results.append(measure(row, arguments.misere))
        if arguments.log:
            with arguments.log.open("a" if len(results) > 1 else "w", encoding="utf-8") as log:
                log.write(json.dumps(results[-1]) + "\n")
    families = defaultdict(list)
    for result in results:
        families[result["family"]].append(result)
    print("| family | games | proved | at most 8 comparisons | median |\n|---|---|---|---|---|")
    for family, members in families.items():
        print(summary(family, members))
    print(summary("two or more unbounded coordinates", [r for r in results if r["unbounded"] >= 2]))
    print(summary("all", results))
    wrong = [result["name"] for result in results if result["wrong"]]
    print(f"\nProved laws that search contradicts: {', '.join(wrong) or 'none'}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
