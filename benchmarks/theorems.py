"""How many published theorems `discover` proves from the rule alone, and how briefly it states them.

Usage: python benchmarks/theorems.py PATH/theorems.jsonl [ID ...]

Each line of the file holds `id`, `rule`, `options`, and a Python function `law` that is known to be right on `box`.
Each theorem gets a fresh process and 30 s. A proved law is then held against that function, which is not timed.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from typing import Any

SECONDS = 30
SHORT = 120
"""Characters in a formula."""


def contradicted(row: dict[str, Any], law: Any) -> bool:
    """Whether the formula or the automaton of a proved law differs from the published function at a position."""
    from nimber.rules.evaluator import evaluate

    published: dict[str, Any] = {}
    exec(row["law"], published)
    statement, proof = law._finding.statement, law._finding.proof
    formula = proof.shown and evaluate(proof.shown.tree, law.names)
    count = len(statement.family.names)
    for cell in product(*map(range, row["box"])):
        if statement.family.given(cell[count:]).parts(cell[:count]) is None:
            continue
        value = published["law"](*cell)
        if statement.grundy:
            right = [formula(cell) == value] if formula else []
            right += [proof.automaton.accepts((*cell, value))] if proof.automaton else []
        else:
            right = [bool(formula(cell)) == bool(value)] if formula else []
            right += [proof.automaton.accepts(cell) == bool(value)] if proof.automaton else []
        if not all(right):
            return True
    return False


def measure(row: dict[str, Any]) -> dict[str, Any]:
    started = time.perf_counter()
    import nimber

    options = row["options"]
    game = nimber.game(row["rule"], **{key: options[key] for key in ("misere", "arity", "start") if key in options})
    law = nimber.discover(game, grundy=options.get("grundy", False), heaps=options.get("heaps"), timeout=SECONDS)
    seconds = time.perf_counter() - started
    wrong = law.verdict == "proved" and contradicted(row, law)
    return {
        "verdict": law.verdict,
        "formula": law.formula,
        "note": law._finding.note,
        "seconds": seconds,
        "wrong": wrong,
    }


def in_fresh_process(row: dict[str, Any]) -> dict[str, Any]:
    done = subprocess.run([sys.executable, __file__, "-"], input=json.dumps(row), text=True, stdout=subprocess.PIPE)
    done.check_returncode()
    return json.loads(done.stdout)


def main() -> int:
    if sys.argv[1:] == ["-"]:
        print(json.dumps(measure(json.load(sys.stdin))))
        return 0
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("ids", nargs="*", help="take only these theorems")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.path.read_text(encoding="utf-8").splitlines()]
    results = {}
    print("| theorem | verdict | seconds | formula, or why there is no proof |\n|---|---|---|---|")
    for row in rows:
        if row["id"] in arguments.ids or not arguments.ids:
            result = results[row["id"]] = in_fresh_process(row)
            text = " ".join(filter(None, [result["formula"] and f"`{result['formula']}`", result["note"]]))
            print(f"| {row['id']} | {result['verdict']} | {result['seconds']:.1f} | {text} |", flush=True)
    proved = [result for result in results.values() if result["verdict"] == "proved" and result["seconds"] <= SECONDS]
    short = [result for result in proved if result["formula"] and len(result["formula"]) <= SHORT]
    print(f"\nOf {len(results)}, {len(proved)} are proved within {SECONDS} s, and {len(short)} with a short formula.")
    wrong = [name for name, result in results.items() if result["wrong"]]
    print(f"Proved laws that the published one contradicts: {', '.join(wrong) or 'none'}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
