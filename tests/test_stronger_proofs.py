"""Counts of digits, sorted heaps, simulation and mirror images, each against the plain way."""

import random

import numpy as np
import pytest
from support import seeds
from theorems import circular_nim, even_wythoff

import nimber
from nimber.engines.vector import on_box
from nimber.proof import deciding, orders, subsets
from nimber.proof.automaton import from_table
from nimber.proof.checker import Checker
from nimber.proof.logic import Member, all_of, any_of, at_most, equal
from nimber.proof.members import accepted
from nimber.proof.mirrors import renaming
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.relations import linear
from nimber.proof.translate import Unsupported
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.parser import parse_formula


def set_of(text, names, numeration=BINARY):
    checker = Checker(FlatRule(tuple(names), None, (), ()), numeration, misere=False)
    return checker.law_of(flat_expr(parse_formula(text, names)), grundy=False)


def assert_means_the_same(text, names, side, numeration=BINARY):
    values, failed = on_box(parse_formula(text, names), names, [side] * len(names))
    assert not failed.any()
    found = accepted(set_of(text, names, numeration), list(np.indices([side] * len(names))))
    assert np.array_equal(found, values != 0), text


def random_count_test(rng, base):
    def count(kinds):
        argument = rng.choice(["a", "b", "a + 1", "abs(a - b)", "min(a, 9)", "a % 8", "2 * b"])
        return rng.choice(kinds if base == 2 else ["valuation({}, 3)"]).format(argument)

    places = ["valuation({}, 2)", "bit_length({})"]
    every, sign = [*places, "popcount({})"], rng.choice(["==", "!=", "<", "<=", ">", ">="])
    small, factor = rng.randint(-2, 4), rng.choice([1, 1, 2, -1])
    return rng.choice(
        [
            f"{factor} * {count(every)} {sign} {small}",
            f"{factor} * {count(places)} {sign} {factor} * {count(places)} + {small}",
            f"({count(every)} - 2 * {count(every)} + b) % {rng.randint(2, 4)} {sign} {small % 3}",
            f"min({count(every)}, 3) + {count(every)} % 2 {sign} b",
            f"max({count(places)}, {count(places)}) {sign} {count(places)}",
            f"abs({count(places)} - {count(places)}) {sign} 1",
            f"({count(every)} if a < b else 2) % 2",
            count(every),
        ]
    )


@pytest.mark.parametrize("seed", seeds(30, always=8))
def test_counts_of_digits_mean_what_the_evaluator_means(seed):
    rng, base = random.Random(seed), 3 if seed % 4 == 3 else 2
    for _ in range(8):
        assert_means_the_same(random_count_test(rng, base), "ab", 36, Numeration(base))


@pytest.mark.parametrize(
    "text",
    [
        "valuation(a, 2) == b",
        "popcount(a) == popcount(b)",
        "valuation(a, 3) == 1",
        "valuation(a, b + 2) == 1",
        "valuation(a - 1, 2) == 1",
        "popcount(a - 5) >= 0",
        "popcount(a - 5) - popcount(a - 5) + popcount(b) == 1",
        "0 * bit_length(b - 1) == 0",
        "popcount(a - b) % 1 == 0",
    ],
)
def test_what_no_automaton_says_or_what_may_fail_is_not_translated(text):
    with pytest.raises(Unsupported):
        set_of(text, "ab")


def test_a_guard_keeps_a_count_from_failing():
    assert_means_the_same("a > 0 and valuation(a - 1, 2) % 2 == 1", "a", 300)


@pytest.mark.parametrize(
    ("rule", "formula"),
    [
        ("n -> n-1; n//3 if n > 0", None),
        ("n -> n-1 if popcount(n) % 2 == 1; n-2", None),
        ("n -> 0 if valuation(n, 3) % 2 == 1", "valuation(n, 3) % 2 == 0"),
    ],
)
def test_counts_in_a_rule_or_another_base(rule, formula):
    found = nimber.check(rule, formula, timeout=600) if formula else nimber.discover(rule, timeout=600)
    assert found.verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "sort(a, b, c, d)[0] == sort(a, b, c, d)[2]",
        "sort(a, b, c, d)[1] + a == sort(a, b, c, d)[3] + (b > c)",
        "tuple(x % 2 for x in sort(d, c, b, a)) == (0, 1, 1, 0) or min(a, e) > 3",
        "sort(a, b, c, d, e)[3] == 2 * min(a, b)",
    ],
)
def test_a_sorted_formula_is_taken_order_by_order(text):
    assert orders.sorted_names(flat_expr(parse_formula(text, "abcde")))
    assert_means_the_same(text, "abcde", 6)


@pytest.mark.parametrize("seed", range(30))
def test_simulation_changes_no_projection(seed, monkeypatch):
    rng, numeration = np.random.default_rng(seed), [BINARY, ZECKENDORF][seed % 2]
    states = int(rng.integers(3, 9))
    table = np.where(rng.random((states, 8)) < 0.5, states - 1, rng.integers(0, states, (states, 8)))
    table[-1] = states - 1
    source = from_table(numeration, "xyz", table, np.append(rng.random(states - 1) < 0.4, False))
    plain, simulated, used = source.exists("z"), subsets._simulated, []
    monkeypatch.setattr(subsets, "_FEW_SUBSETS", 0)
    monkeypatch.setattr(subsets, "_simulated", lambda *given: used.append(True) or simulated(*given))
    assert (source.exists("z") ^ plain).empty and used


def test_a_mirror_image_needs_a_symmetric_set():
    def move(law, near, far, step):
        reaches = [Member(law, ("x", "y")), at_most({step: 1, "": 1}, {near: 1})]
        return all_of([*reaches, equal({"xy".replace(step, ""): 1}, {far: 1})], "xy")

    less = linear(BINARY, {"x": 1, "y": -1}, -1, equal=False).arranged("xy")
    apart = less | less.renamed("yx")
    assert renaming(move(apart, "a", "b", "x"), move(apart, "b", "a", "y")) == dict(zip("abxy", "bayx", strict=True))
    assert renaming(move(less, "a", "b", "x"), move(less, "b", "a", "y")) is None
    assert renaming(at_most({"a": 1}, {"b": 1}), at_most({"a": 1}, {"b": 1, "": 1})) is None
    assert renaming(any_of([move(apart, "a", "b", "x"), equal({"x": 1}, {})]), move(apart, "b", "a", "y")) is None


@pytest.mark.parametrize("rule", [even_wythoff(2, 1), circular_nim(4, 2)])
@pytest.mark.parametrize("is_symmetric", [False, True])
def test_mirror_images_change_no_flaw(rule, is_symmetric, monkeypatch):
    game = nimber.game(rule)
    names, found, calls = game.names, [], []
    text = f"({' + '.join(names)}) % 3 == 0" if is_symmetric else "a == 2 * b"
    for worth in (np.inf, -1):
        monkeypatch.setattr(deciding, "_WORTH_A_MIRROR", worth)
        monkeypatch.setattr(deciding, "renaming", lambda *pair: calls.append(renaming(*pair)) or calls[-1])
        checker = Checker(nimber.rules.flat.flat_rule(game._rules), BINARY, misere=False)
        found.append(checker.flaws(set_of(text, names), grundy=False))
    assert (found[0] ^ found[1]).empty and (any(calls) or not is_symmetric)
