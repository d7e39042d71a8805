"""Published theorems come back from their rules, proved, and in few words where the language has them."""

from itertools import product

import pytest
from support import BruteForce
from theorems import EXACTLY_TWO, RAT, SINGLE, SLOW_NIM, circular_nim, even_wythoff

import nimber
from nimber.rules.evaluator import evaluate

sweep = pytest.mark.sweep
SPLIT_ONE = "for x, n in ((a, b), (a, c), (b, a), (b, c), (c, a), (c, b)) for i in 1..n-1"
THREE = "a, b, c where min(a, b, c) >= 1"


def agrees_with_search(game, law, side, grundy=False):
    statement, proof = law._finding.statement, law._finding.proof
    count, formula = len(statement.family.names), proof.shown and evaluate(proof.shown.tree, law.names)
    for given in product(range(1, 5), repeat=len(statement.parameters)):
        own = nimber.game(game, params=dict(zip(statement.parameters, given, strict=True)))
        search = BruteForce(own)
        for cell in (cell for cell in product(range(side), repeat=count) if own._rules.fault(cell) is None):
            if grundy:
                assert formula(cell + given) == search.grundy(cell)
                continue
            is_p = search.outcome((cell,)) == "P"
            assert formula is None or bool(formula(cell + given)) == is_p
            assert proof.automaton is None or proof.automaton.accepts(cell + given) == is_p


@pytest.mark.parametrize(
    ("rule", "options", "side", "longest"),
    [
        pytest.param(EXACTLY_TWO, {"arity": 4}, 5, 25, id="the three smallest are equal"),
        pytest.param(SLOW_NIM, {"arity": 5}, 4, 110, id="parities in order", marks=sweep),
        pytest.param(circular_nim(5, 3), {}, 3, 90, id="a rotation"),
        pytest.param(circular_nim(6, 4), {}, 3, 100, id="simulation", marks=sweep),
        pytest.param(RAT, {}, 12, 80, id="the Rat game", marks=sweep),
        pytest.param(f"{THREE} -> (x, i, n-i) {SPLIT_ONE}", {}, 9, 60, id="equal valuations"),
        pytest.param(
            f"{THREE} -> (i, j, n-i-j) for n in (a, b, c) for i in 1..n for j in 1..n-i-1", {}, 9, 40, id="each"
        ),
        pytest.param(f"{SINGLE}; (a-k, b-k) for k in 1..min(a, b) - t", {}, 14, 80, id="a parameter", marks=sweep),
        pytest.param("n where 1 <= a < b -> n-a; n-b", {}, 40, 50, id="nested remainders"),
        pytest.param("s, last -> (s-t, t) for t in 1..2*last", {}, 22, 40, id="a multiple inside"),
        pytest.param("n where 1 <= lo <= hi -> n-k for k in lo..hi", {"misere": True}, 30, 50, id="misere"),
    ],
)
def test_a_theorem_is_named(rule, options, side, longest):
    game = nimber.game(rule, **options)
    law = nimber.discover(game, timeout=600)
    assert law.verdict == "proved" and len(law.formula) <= longest, law.formula
    agrees_with_search(game, law, side)


def test_values_by_counts_of_digits():
    """Fraenkel, "Aperiodic subtraction games" (2011)."""
    game = nimber.game("n -> n-1; n//2 if n > 0")
    law = nimber.discover(game, grundy=True, timeout=600)
    assert law.verdict == "proved" and len(law.formula) <= 80 and "popcount" in law.formula
    agrees_with_search(game, law, 200, grundy=True)


def test_a_value_that_no_automaton_holds_is_checked(monkeypatch):
    monkeypatch.setattr("nimber.discovery.tables.MOST_CELLS", 1 << 12)
    rule = "a, b where a >= 1 and b >= 1 -> (i, a-i) for i in 1..a-1; (i, b-i) for i in 1..b-1"
    law = nimber.discover(rule, grundy=True, timeout=600)
    assert (law.verdict, law.formula) == ("checked", "valuation(((a - 1) | (b - 1)) + 1, 2)")


@pytest.mark.parametrize(
    ("factor", "gap", "digits"), [(2, 1, "4 u(i-1) - u(i-2)"), pytest.param(3, 3, "6 u(i-1) + 5 u(i-2)", marks=sweep)]
)
def test_p_positions_along_a_line(factor, gap, digits):
    game = nimber.game(even_wythoff(factor, gap))
    law = nimber.discover(game, timeout=600)
    assert law.verdict == "proved" and digits in law.text()
    agrees_with_search(game, law, 24)


def test_a_law_up_to_sorting_keeps_its_words_in_a_file(tmp_path):
    law = nimber.discover(nimber.game(EXACTLY_TWO, arity=4), timeout=600)
    law.save(tmp_path / "law.json")
    assert nimber.verify(tmp_path / "law.json").formula == law.formula == "count(h, min(h)) > 2"
