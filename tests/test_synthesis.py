"""The synthesiser on a fixed few numbers: a formula comes back from its table, and noise gets none."""

import numpy as np
import pytest

from nimber.discovery.fixed.formulas import Synthesiser
from nimber.discovery.fixed.lessons import Lesson, symmetry_of
from nimber.discovery.templates import Sample
from nimber.engines.vector import on_box
from nimber.proof.checker import Checker
from nimber.proof.numeration import BINARY
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text


def sample_of(text, names, side, *, grundy=False, parameters=""):
    values, failed = on_box(parse_formula(text, names), names, [side] * len(names))
    return Sample(tuple(names), tuple(parameters), np.where(failed, -1, values if grundy else values == 0), grundy)


def first_formula(lesson):
    synthesiser = Synthesiser(lesson, {})
    return next((expr_text(each) for hard in (False, True) for each in synthesiser.formulas(thorough=hard)), None)


def assert_comes_back(text, names, side, **options):
    """As its printed form passes on a wider table, and is hardly longer."""
    found = first_formula(Lesson.of_table(sample_of(text, names, side, **options)))
    assert found is not None and len(found) <= len(text) + 12, found
    wanted, got = (sample_of(each, names, side * 3 // 2, **options).values for each in (text, found))
    assert np.array_equal(got[wanted >= 0], wanted[wanted >= 0]), found


@pytest.mark.parametrize(
    ("text", "names", "side"),
    [
        ("a & b == 0", "ab", 32),
        ("gcd(a, b) == 1", "ab", 32),
        ("a == 0 or b < a & -a", "ab", 48),
        ("valuation(a, 2) == valuation(b, 2)", "ab", 48),
        ("bit_length(a) == bit_length(b)", "ab", 48),
        ("max(a, b) <= floor_phi(min(a, b))", "ab", 48),
        ("all(x % 5 in (0, 3) for x in (a, b, c))", "abc", 16),
        ("sort(a, b, c, d)[1] == sort(a, b, c, d)[2]", "abcd", 8),
        ("min(a, b, c) + max(a, b, c) == 2 * sort(a, b, c)[1] + 1", "abc", 16),
        ("any(a == 0 and b == c + d for a, b, c, d in rotations((a, b, c, d)))", "abcd", 9),
        ("b == 0 or b % 5 == 2 and a == b // 3 + 4", "ab", 200),
    ],
)
def test_a_test_comes_back(text, names, side):
    assert_comes_back(text, names, side)


@pytest.mark.parametrize(
    ("text", "names", "side"),
    [
        ("xor(n, 1)", "n", 300),
        ("xor(n, n // 2)", "n", 300),
        ("isqrt(n)", "n", 300),
        ("n >> valuation(n, 2) + 1", "n", 300),
        ("(n + 1 >> valuation(n + 1, 2)) // 2", "n", 300),
        ("(0 if abs(a - b) <= 1 else min(a, b) + 1)", "ab", 30),
        ("sort(a, b, c)[1] - min(a, b, c)", "abc", 12),
    ],
)
def test_a_value_comes_back(text, names, side):
    assert_comes_back(text, names, side, grundy=True)


def test_the_period_is_a_term_of_the_parameter():
    table = sample_of("n % (3 * m + 1) < m", "nm", 120, parameters="m")
    assert first_formula(Lesson.of_table(table._replace(values=table.values[:, :12]))) == "n % (3 * m + 1) < m"


def test_an_automaton_teaches_what_the_table_does_not_show():
    text = "a == 2 * b or a == b and a > 12"
    checker = Checker(FlatRule(("a", "b"), None, (), ()), BINARY, misere=False)
    lesson = Lesson.of_table(sample_of(text, "ab", 12))
    lesson.ask(checker.law_of(flat_expr(parse_formula(text, "ab")), grundy=False), checker.domain)
    assert np.array_equal(sample_of(first_formula(lesson), "ab", 99).values, sample_of(text, "ab", 99).values)


@pytest.mark.parametrize(
    ("text", "block", "ring"),
    [
        ("a + b == c", (0, 1), ()),
        ("a + b + c == 4", (0, 1, 2), ()),
        ("a < b", (), ()),
        ("a < b < c or b < c < a or c < a < b", (), (0, 1, 2)),
    ],
)
def test_the_symmetry_of_a_table(text, block, ring):
    assert symmetry_of(sample_of(text, "abc", 6)) == (block, ring)


@pytest.mark.parametrize("shape", [(300,), (24, 24), (3,), (2, 2, 2), (1, 5)])
@pytest.mark.parametrize("grundy", [False, True])
def test_noise_gets_no_formula_and_a_tiny_table_no_wrong_one(shape, grundy):
    values, names = np.random.default_rng(1).integers(-1, 4, shape), "abc"[: len(shape)]
    sample = Sample(tuple(names), (), values if grundy else np.minimum(values, 1), grundy)
    if (found := next(Synthesiser(Lesson.of_table(sample), {}).formulas(thorough=False), None)) is not None:
        got, _ = on_box(found, names, shape)
        assert values.size < 10 and np.array_equal(
            (got if grundy else got == 0)[values >= 0], sample.values[values >= 0]
        )
