"""CPU seconds of `nimber judge ID` on a largest legal input, start-up included.

    python benchmarks/judges.py [ID...]

Where a statement does not limit the number of cases, the input has 10,000, or as many as fit in 200,000 numbers.
Where it limits the total, both one long case and the most short cases are timed.
"""

import os
import subprocess
import sys
from random import Random

from nimber.judges.cases import legal, size
from nimber.judges.generating import Generator
from nimber.judges.problems import PROBLEMS, find_judge

random = Random(0)


def large(low, high):
    return random.randint(max(low, high - high // 10), high)


def inputs(key):
    judge = find_judge(key)
    if key == "cses1729":  # Odd amounts make every other heap lose, which is the most work.
        yield [{"n": 10**6, "k": 100, "S": [1, *random.sample(range(3, 10**6, 2), 99)]}]
        return
    generator, schema = Generator(judge, 1, 0), judge.schema
    pick = random.randint if key in ("hdu1524", "hdu1536") else large
    for length in (max, min) if judge.total else (max,):
        most = 1 if schema.repeat == "once" else schema.tests.high if schema.tests else 10_000
        room = judge.total if judge.total and length is max else float("inf") if schema.tests else 200_000
        cases = []
        while len(cases) < most and room > 0:
            if case := legal(judge, generator._draw(generator.top, pick, length)):
                cases.append(case)
                room -= size(schema.fields, case)[0]
        yield cases


def children_seconds():
    times = os.times()
    return times.children_user + times.children_system


for key in sys.argv[1:] or PROBLEMS:
    for cases in inputs(key):
        text, before = find_judge(key).input(cases), children_seconds()
        command = [sys.executable, "-m", "nimber", "judge", key]
        subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL, check=True)
        print(f"{key:10}{len(cases):>8,} cases{len(text):>12,} bytes{children_seconds() - before:7.2f} s", flush=True)
