"""CPU seconds of `export --search --target cpp` on contest problems at their full size. Each must take under 2 s.

    python benchmarks/exported_searches.py PROBLEMS.jsonl [--python]

A line of the file is a problem, and those with `"search": true` are run. Each has an `id`, a `rule`, `misere`,
`params`, a `start`, `checks`, and two pieces of Python, which are run: `reference` defines `wins(case, **params)`, and
`generator` defines `draw(rng, size, top)`. Every answer is held against the reference. With --python, the Python
program is timed too.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from harness import Result, Workshop, report, require

import nimber

LARGEST = {"CF1033C": (10**5, 10**5), "ABC354E": (36, 10**9), "ABC278F": (32, 26), "POJ2068": (20, 8191)}
"""The size and the top for the generator."""
USUAL = (6, 9)


def permutations(chance):
    size = 10**5
    rising, shuffled = list(range(1, size + 1)), chance.sample(range(1, size + 1), size)
    for order in (rising, rising[::-1], shuffled):
        for least in (1, 2, 3):
            yield [[order.index(least), *order]]


def cards(chance):
    yield [[10**9] * 36]
    yield [[x for card in range(18) for x in (10**9, 10**9 - card)]]
    for fronts, backs in ((1, 18), (2, 18), (2, 9), (2, 6), (3, 6), (3, 9), (4, 5)):
        for _ in range(4):
            yield [[10**9 - chance.randrange(count) for _ in range(18) for count in (fronts, backs)]]


def chains(chance):
    for letters in (1, 2, 3, 4):
        for _ in range(8):
            yield [[chance.randint(1, letters) for _ in range(32)]]


def rings(chance):
    """Cases with other limits share no position, so each is an input."""
    for least in (1, 8, 15):
        for _ in range(4):
            yield [[8191, *(chance.randint(least, 16) for _ in range(20))]]


def digits(_):
    yield ["999999"]
    yield [f"{number:06}" for number in range(10**6)]
    yield [f"{number:06}" for number in reversed(range(10**6))]


HARDEST = {"CF1033C": permutations, "ABC354E": cards, "ABC278F": chains, "POJ2068": rings, "HDU1404": digits}
"""Each gives inputs, which are lists of cases."""


def defined(source, name):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


def seconds_for(command, cases, wins, name):
    text = "".join((case if isinstance(case, str) else " ".join(map(str, case))) + "\n" for case in cases)
    before = os.times()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    after = os.times()
    require(done.stdout.split() == ["N" if wins(case) else "P" for case in cases], f"{name}: a wrong answer")
    return after.children_user + after.children_system - before.children_user - before.children_system


def results(shop, problem):
    name, chance = problem["id"], Random(0)
    game = nimber.game(problem["rule"], params=problem["params"], misere=problem["misere"], start=problem["start"])
    source, script = shop.directory / "search.cpp", shop.directory / "search.py"
    source.write_text(nimber.export(game, "cpp", search=True))
    script.write_text(nimber.export(game, "python", search=True))
    built = shop.compile_cpp(source, "-O2")
    wins, draw = defined(problem["reference"], "wins"), defined(problem["generator"], "draw")
    size, top = LARGEST.get(name, USUAL)
    small = [draw(chance, chance.randint(1, min(size, 12)), min(top, 50))[0] for _ in range(300)]
    for command in ([built], [sys.executable, script]):
        seconds_for(command, [*small, *(check["input"] for check in problem["checks"])], wins, name)
    inputs = {"generated": [[draw(chance, size, top)[0]] for _ in range(10)]}
    if name in HARDEST:
        inputs["hardest"] = list(HARDEST[name](chance))
    for kind, texts in inputs.items():
        times = [seconds_for([built], cases, wins, name) for cases in texts]
        work = f"{name}, the slowest of {len(texts)} {kind} inputs"
        if "--python" in sys.argv:
            slowest = texts[times.index(max(times))]
            work += f" (Python: {seconds_for([sys.executable, script], slowest, wins, name):.1f} s)"
        yield Result(work, 1000 * max(times), 2000, "ms", target=1)


paths = [word for word in sys.argv[1:] if word != "--python"]
require(len(paths) == 1, "name one file of problems")
problems = [json.loads(line) for line in Path(paths[0]).read_text(encoding="utf-8").splitlines() if line.strip()]
with tempfile.TemporaryDirectory() as directory:
    workshop = Workshop(Path(directory))
    found = [result for problem in problems if problem.get("search") for result in results(workshop, problem)]
sys.exit(report(found))
