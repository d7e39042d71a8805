"""What tests share: a brute force that knows nothing of nimber's engines, random rules, and a CLI runner."""

import importlib
import json
import os
import subprocess
import sys
import time
from functools import cache, reduce
from itertools import count
from operator import xor

import pytest
from click.testing import CliRunner

from nimber.cli.main import cli
from nimber.engines import compiled
from nimber.model import budget
from nimber.model.oracle import Declined
from nimber.rules.flat import flat_rule

WYTHOFF = "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; (a-k, b-k) for k in 1..min(a, b)"
FIBONACCI = "n, cap -> (n-k, 2*k) for k in 1..min(n, cap)"
KAYLES = "n -> [i, n-k-i] for k in (1, 2) for i in 0..n-k"
SQUARES = "n -> n-k*k for k in 1..isqrt(n)"


def run(*args, input=None):
    """Run the command line in this process. Any exception that escapes it fails the test."""
    return CliRunner().invoke(cli, [str(arg) for arg in args], input=input, catch_exceptions=False)


def needs_module(name):
    """An optional package. CI installs them all, so there a missing one is a failure."""
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def run_json(*args, code=0, input=None):
    result = run(*args, "--json", input=input)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


def run_process(*args, **options):
    command = [sys.executable, "-m", "nimber", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def set_clock(monkeypatch, speed):
    """Make the budget's clock run `speed` times as fast, as it seems to on a machine that many times slower."""
    start = time.monotonic()
    monkeypatch.setattr(budget, "monotonic", lambda: start + (time.monotonic() - start) * speed)


def _flat(game, box):
    if (rule := flat_rule(game, len(box))) is None:
        raise Declined
    return rule


def compiled_table(game, box, **options):
    """The table by a generated kernel, whichever method the filler of boxes would choose."""
    return compiled.fill(_flat(game, box), box, misere=game.misere, **options)


def estimate(game, box, *, grundy):
    return compiled.estimate(_flat(game, box), box, grundy=grundy, misere=game.misere)


class BruteForce:
    """The definitions, by recursion on whole positions. Play must end."""

    def __init__(self, game):
        self.rules = game._rules
        for name in ("grundy", "_outcome", "_remoteness"):
            setattr(self, name, cache(getattr(self, name)))

    def options(self, parts):
        if self.rules.goal(parts):
            return []
        found = (parts[:i] + r + parts[i + 1 :] for i, part in enumerate(parts) for r in self.rules.moves(part))
        return list(dict.fromkeys(found))

    def grundy(self, part):
        seen = {reduce(xor, map(self.grundy, result), 0) for result in self.rules.moves(part)}
        return next(value for value in count() if value not in seen)

    def outcome(self, parts):
        return self._outcome(tuple(sorted(parts)))

    def _outcome(self, parts):
        if not (options := self.options(parts)):
            return self.rules.goal(parts) or ("N" if self.rules.misere else "P")
        return "N" if "P" in map(self.outcome, options) else "P"

    def winning_moves(self, parts):
        return [option for option in self.options(parts) if self.outcome(option) == "P"]

    def remoteness(self, parts):
        return self._remoteness(tuple(sorted(parts)))

    def _remoteness(self, parts):
        if winning := self.winning_moves(parts):
            return 1 + min(map(self.remoteness, winning))
        return 1 + max(map(self.remoteness, self.options(parts)), default=-1)


def questions(brute, part):
    """Each question about `part`: its kind, whether it needs Grundy values, how it is put, and its answer."""
    rules, parts = brute.rules, (part,)
    yield "outcome", False, lambda oracle: oracle.outcome(parts), brute.outcome(parts)
    if rules.goal(parts) is None:

        def winning(oracle):
            return list(dict.fromkeys(move.applied(parts) for move in oracle.winning_moves(parts)))

        yield "winning_moves", False, winning, brute.winning_moves(parts)
    if not rules.algebra.has_grundy:
        return
    value = brute.grundy(part)
    yield "grundy" if value else "grundy of P", True, lambda oracle: oracle.grundy(part), value
    options = {result: reduce(xor, map(brute.grundy, result), 0) for result in rules.moves(part)}
    for target in sorted({0, 1, value // 2, value, value + 1}):

        def moves_to(oracle, target=target):
            return list(dict.fromkeys(oracle.moves_to(part, target)))

        reaching = [result for result in options if options[result] == target]
        yield "moves_to" if target else "moves_to 0", True, moves_to, reaching


def seeds(count, *, always):
    """Seeds for `parametrize`. The first `always` run by default, and the rest only with --sweeps."""
    return [seed if seed < always else pytest.param(seed, marks=pytest.mark.sweep) for seed in range(count)]


def random_rule(rng, *, linear=False, splits=True, large=False):
    """A rule of one or two coordinates in which play ends. With `linear`, it stays in linear arithmetic.

    With `large`, about half of its constants are from 65 to 130, and its `where` may bound the coordinates.
    """

    def raised(small):
        return rng.randint(65, 130) if large and rng.random() < 0.5 else small

    def constant(low, high):
        return raised(rng.randint(low, high))

    def amount(names):
        x = rng.choice(names)
        plain = [str(constant(1, 4)), x, f"{x}//2", f"{x}%{raised(3)}+1", f"min({x}, {constant(2, 5)})"]
        fancy = [f"isqrt({x})", f"gcd({x}, 6)", f"popcount({x})", f"({x}&3)", f"2**({x}%3)", f"lowest_fib({x})"]
        return rng.choice(plain if linear else plain + fancy)

    def test(names):
        x, y = rng.choice(names), rng.choice(names)
        plain = [
            f"{x} % 2 == {rng.randint(0, 1)}",
            f"{x} > {constant(0, 6)}",
            f"{x} + {y} != {raised(5)}",
            f"{x} in (1, 2, {raised(6)})",
        ]
        fancy = [f"is_prime({x})", f"{x} * {y} % 3", f"not {x} >> 1 & 1"]
        return rng.choice(plain if linear else plain + fancy)

    names = rng.choice((["n"], ["a", "b"]))
    if len(names) == 1:
        targets = ["n-k"] * 3 + ["(n-k)//2", "n-2*k"] + ["[k-1, n-k]", "[] if n == k"] * splits
    else:
        targets = ["(a-k, b)", "(a, b-k)", "(a-k, b-k)", "(a-2*k, b+k)", "(b, a-k)", "sort(a-k, b)", "(a-k, b-1)"]
        targets += ["[(a-k, b), (k-1, 0)]"] * splits
    clauses = []
    for _ in range(rng.randint(1, 3)):
        target, _, own = rng.choice(targets).partition(" if ")
        values = f"1..{amount(names)}" if rng.random() < 0.7 else str(tuple(map(raised, rng.sample(range(1, 7), 2))))
        guard = test([*names, "k"])
        guards = [guard, own] if rng.random() < 0.35 else [own]
        clauses.append(" if ".join([f"{target} for k in {values}", *filter(None, guards)]))
    hole = f"{rng.choice(names)} != {constant(0, 7)}"
    conditions = [hole] if rng.random() < 0.2 else []
    if large and rng.random() < 0.5:
        conditions.append(f"{rng.choice([*names, ' <= '.join(names), ' + '.join(names)])} <= {rng.randint(65, 130)}")
    where = f" where {' and '.join(conditions)}" if conditions else ""
    return f"{', '.join(names)}{where} -> {'; '.join(clauses)}"
