"""The guesser: short formulas come back from their tables, and noise gets none."""

import random
from math import isqrt

import numpy as np
import pytest

from nimber.discovery.templates import Sample, comparisons, formulas
from nimber.discovery.templates.classics import column_sums
from nimber.model.budget import Budget, OutOfBudget
from nimber.rules.evaluator import evaluate
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text


def tabulated(text, names, shape, *, where="1", grundy=False):
    formula, allowed = (evaluate(parse_formula(part, names), names) for part in (text, where))
    values = np.full(shape, -1)
    for cell in np.ndindex(*shape):
        if allowed(cell):
            values[cell] = formula(cell) if grundy else not formula(cell)
    return values


def guessed(text, names, shape, *, parameters=(), bounded=frozenset(), grundy=False, where="1"):
    """The first guess from the table of `text`, after its printed form has passed on a table twice as wide."""
    values = tabulated(text, names, shape, where=where, grundy=grundy)
    guess = next(formulas(Sample(names, parameters, values, grundy, bounded)))
    wider = [side if axis in bounded else 2 * side for axis, side in enumerate(shape)]
    wanted, got = (tabulated(one, names, wider, where=where, grundy=grundy) for one in (text, expr_text(guess)))
    assert np.array_equal(got, wanted), expr_text(guess)
    return guess


@pytest.mark.parametrize(
    ("text", "names", "side"),
    [
        ("n % 7 in (0, 2)", "n", 128),
        ("n % 3 == 0 and n != 6", "n", 128),
        ("(n + 2) % 9 < 4", "n", 128),
        ("n == lowest_fib(n)", "n", 128),
        ("(n % 3 == 0 if n < 3000 else n % 3 == 1)", "n", 8192),
        ("a % 2 == 1 and b % 2 == 1", "ab", 24),
        ("abs(a - b) <= 1", "ab", 24),
        ("a % 5 == b % 5", "ab", 24),
        ("a == 2 * b + 1", "ab", 24),
        ("b == 7 * a", "ab", 64),
        ("min(a, b) == floor_phi(abs(a - b))", "ab", 24),
        ("a == 0 or b < lowest_fib(a)", "ab", 24),
        ("a ^ b ^ c == 0", "abc", 12),
        ("xor(a + 1, b + 1, c + 1) == 0", "abc", 12),
        ("a ^ b ^ c == (0 if max(a, b, c) > 1 else 1)", "abc", 12),
        ("a == c", "abcd", 6),
    ],
)
def test_a_classic_law_comes_back_word_for_word(text, names, side):
    assert expr_text(guessed(text, tuple(names), [side] * len(names))) == text


@pytest.mark.parametrize(
    ("text", "names", "side"),
    [
        ("n & (n + 1) == 0", "n", 128),
        ("n % 2 == 1 or popcount(n) == 1 and valuation(n, 2) % 2 == 1", "n", 128),
        ("n % 2 == 1 or popcount(n) == 1 and valuation(n, 2) % 2 == 1", "n", 1000),
        ("n % 31 % 2 == 0 and n % 31 < 15", "n", 128),
        ("(a + b == 1 or a == b == 2 if max(a, b) <= 2 else min(a, b) == floor_phi(abs(a - b)))", "ab", 24),
        ("(a - b) % 2 == 0 and min(a, b) == isqrt(2 * ((a - b) // 2) ** 2)", "ab", 32),
        ("(a - b) % 3 == 0 and min(a, b) == (isqrt(13 * ((a - b) // 3) ** 2) - abs(a - b) // 3) // 2", "ab", 48),
        ("min(a // 2, b // 2) == floor_phi(abs(a // 2 - b // 2))", "ab", 48),
        ("a + b + c + d == 3 * (a | b | c | d) and (a & b & c & d) == 0", "abcd", 8),
        ("xor(a, b, c, d, e) == 0", "abcde", 4),
    ],
)
def test_a_law_comes_back_no_longer(text, names, side):
    guess = guessed(text, tuple(names), [side] * len(names))
    assert comparisons(guess) <= comparisons(parse_formula(text, names))


def test_bounded_axes_need_no_period():
    bounded = frozenset({2})
    assert comparisons(guessed("xor(a % 11, b % 11, c) == 0", ("a", "b", "c"), (32, 32, 4), bounded=bounded)) == 1
    text = "(a, b) in ((0, 0), (1, 2), (2, 1), (3, 5), (5, 3), (7, 4))"
    assert comparisons(guessed(text, ("a", "b"), (64, 6), bounded=frozenset({1}))) <= 6


@pytest.mark.parametrize(
    ("text", "parameters", "where", "grundy"),
    [
        ("n % (m + 1) == 0", ("m",), "1", False),
        ("n % (m + 1) == 1", ("m",), "1", False),
        ("n % (m + 1)", ("m",), "1", True),
        ("n % (lo + hi) < lo", ("lo", "hi"), "1 <= lo <= hi", False),
        ("n % (lo + hi) // lo", ("lo", "hi"), "1 <= lo <= hi", True),
        ("(n % (k + 1) % 3 == 0 and n % (k + 1) != k if k % 3 == 0 else n % 3 == 0)", ("k",), "k >= 3", False),
    ],
)
def test_symbolic_parameters(text, parameters, where, grundy):
    shape = [24, 24] if len(parameters) == 1 else [12, 12, 12]
    guess = guessed(text, ("n", *parameters), shape, parameters=parameters, where=where, grundy=grundy)
    assert expr_text(guess) == text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        *((text, "n") for text in ("n", "0", "n % 4", "n // 2", "valuation(n, 2)", "(0, 1, 0, 1, 2, 3, 2)[n % 7]")),
        ("(n + 1 if n % 4 == 3 else (n - 1 if n % 4 == 0 and n > 0 else n))", "n"),
        ("4 * (n // 6) + (0, 1, 3, 0, 2, 2)[n % 6]", "n"),
        ("(9 if n == 2 else (0, 2, 1, 5, 1)[n % 5])", "n"),
        ("a ^ b", "ab"),
        ("xor(a % 3, b // 2)", "ab"),
    ],
)
def test_grundy_functions(text, names):
    guess = guessed(text, tuple(names), [128] if len(names) == 1 else [24, 24], grundy=True)
    assert comparisons(guess) <= comparisons(parse_formula(text, names))


@pytest.mark.parametrize("seed", range(40))
def test_random_eventually_periodic_rows_extrapolate(seed):
    rng = random.Random(seed)
    rows, length, start = rng.randint(1, 3), rng.randint(1, 7), rng.randint(0, 4)
    block = np.array([[rng.random() < 0.7 for _ in range(rows)] for _ in range(start + length)], np.int8)
    values = block[[n if n < start else start + (n - start) % length for n in range(200)]]
    guess = next(formulas(Sample(("a", "b"), (), values[:80], False, frozenset({1})), effort=1 + seed % 2))
    assert np.array_equal(tabulated(expr_text(guess), ("a", "b"), values.shape), values)


@pytest.mark.parametrize("shape", [(128,), (5000,), (24, 24), (12, 12, 12)])
@pytest.mark.parametrize("grundy", [False, True])
def test_noise_gets_no_formula(shape, grundy):
    values = np.random.default_rng(1).integers(0, 4, shape)
    assert not list(formulas(Sample(tuple("abc"[: len(shape)]), (), values if grundy else np.sign(values), grundy)))


def test_subtract_a_square_gets_no_formula():
    wins = []
    for n in range(2000):
        wins.append(any(not wins[n - k * k] for k in range(1, isqrt(n) + 1)))
    for size in (256, 2000):
        assert not list(formulas(Sample(("n",), (), np.array(wins[:size], np.int8), False), effort=2))


@pytest.mark.parametrize("seed", range(60))
def test_any_guess_agrees_with_a_tiny_table(seed):
    rng = np.random.default_rng(seed)
    shape, grundy = tuple(rng.integers(1, 5, rng.integers(1, 4)).tolist()), seed % 3 == 0
    names, values = tuple("abc"[: len(shape)]), rng.integers(-1, 3 if grundy else 2, shape)
    bounded = frozenset(axis for axis in range(len(shape)) if rng.random() < 0.5)
    for guess in formulas(Sample(names, names[1:] if seed % 4 == 0 else (), values, grundy, bounded)):
        function = evaluate(parse_formula(expr_text(guess), names), names)
        for cell in map(tuple, np.argwhere(values >= 0).tolist()):
            assert (function(cell) if grundy else not function(cell)) == values[cell]


def test_comparisons_count_members_links_and_entries():
    counts = {"a ^ b": 0, "a % 7 in (0, 2)": 2, "2 <= a <= 4": 2, "(a, b) != (1, 2)": 1, "(0, 1, 1)[a % 3] == b": 4}
    assert {text: comparisons(parse_formula(text, "ab")) for text in counts} == counts


def test_the_budget_stops_a_search():
    values = np.random.default_rng(1).integers(0, 2, (64, 64))
    with pytest.raises(OutOfBudget), Budget(1e-9):
        list(formulas(Sample(("a", "b"), (), values, False), effort=2))


def test_many_heaps_make_no_test_too_deep_to_evaluate():
    sample = Sample(tuple("abcdefghijklm"), (), np.zeros((2,) * 13, np.int8), False)
    assert not list(column_sums(sample)) and list(column_sums(sample._replace(names=tuple("abcd"))))
