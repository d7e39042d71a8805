"""The evaluator skips the turns of a loop that give no move, and changes nothing else."""

from itertools import product
from random import Random

import pytest

import nimber
from nimber.model.budget import Budget
from nimber.model.errors import InputError


def listed(results):
    """What a generator yields, and then its error."""
    found = []
    try:
        for result in results:
            found.append(result)
    except InputError as error:
        found.append(str(error))
    return found


def random_rule(rng):
    def loop(name, other):
        low, high = rng.choice(["1", "0", "-4", "b - 3", other]), rng.choice(["7", "a", "a + b", "min(a, 3)", other])
        ranges = [f"{low}..{high}", f"range({low}, {high})", f"range({high})"] * 3
        return f" for {name} in " + rng.choice([*ranges, "(2, 1, 5)", "range(6, 0, -2)", f"0..6 // ({other} - 4)"])

    def guard(*names):
        x, y = rng.choice(names), rng.choice(names)
        safe = [f"{x} < a", f"2*{x} == b", f"1 <= {x} - {y} < 3", f"{x} > 2 or a", f"3*{x} >= b and {y} != 2"]
        return rng.choice([""] * 8 + [f" if {test}" for test in (*safe, f"9 // ({x} - 6)", f"is_prime(5 - {x})")])

    def coordinate(name):
        return rng.choice([name, f"{name} - k", f"{name} - 2*j", f"-(k - {name}) - j", f"3*k + j - {name}", "a - k*j"])

    a, b = coordinate("a"), coordinate("b")
    target = rng.choice([f"({a}, {b})"] * 4 + [f"sort({a}, {b})", f"[({a}, 0), (0, {b})]", f"({a}, 7 // (6 - k))", a])
    steps = loop("k", "b") + guard("k") + loop("j", "k") + guard("k", "j") + rng.choice([""] * 9 + [" for a in 0..2"])
    return f"a, b{rng.choice(['', '', ' where 12 // (a + b - 9)'])} -> {target}{steps}"


def test_moves_order_and_errors_are_those_of_the_whole_loop():
    rng, moves, errors = Random(1), 0, 0
    for turn in range(400):
        text = random_rule(rng)
        try:
            rules = nimber.game(text, signed=turn % 7 == 0)._rules
        except InputError:
            continue
        for part in product((0, 2, 5), (0, 1, 6)):
            expected = listed(c.result for c in rules.candidates(part) if c.dropped is None)
            found = listed(rules.moves(part))
            if "where" in text:  # An error in `where` names the source in one list, and the target in the other.
                found, expected = ([x if isinstance(x, tuple) else "error" for x in xs] for xs in (found, expected))
            assert found == expected, (text, part)
            moves += len(found)
            errors += any(isinstance(x, str) for x in found)
    assert moves > 5000 and errors > 100


@pytest.mark.parametrize(
    "clause",
    [
        "(a-k, b) for k in 1..{0}",
        "(a, v) for v in range(-{0}, b)",
        "sort(a-2*k, b+k) for k in 1..{0} if k % 3",
        "(a-i-j, b) for i in 1..{0} for j in 0..{0}",
        "(a-k, b-j) for k in 1..{0} for j in (0, 2)",
        "(a-1, k) for k in 0..{0} if k <= b",
        "[(k, 0), (a-k, b)] for k in 1..{0}",
    ],
)
def test_a_huge_loop_ends_at_its_last_move(clause):
    huge, near = (nimber.game("a, b -> " + clause.format(end))._rules for end in ("10**20", 30))
    with Budget().share(0.01):
        assert list(huge.moves((7, 5))) == [c.result for c in near.candidates((7, 5)) if c.dropped is None] != []


def test_solving_with_a_huge_loop():
    assert nimber.solve(nimber.game("n -> n-k for k in 1..10**20")(5), timeout=None).outcome == "N"


def test_dropped_targets_are_still_candidates():
    rules = nimber.game("n -> n-k for k in 1..4")._rules
    assert [c.dropped is None for c in rules.candidates((2,))] == [True, True, False, False]
