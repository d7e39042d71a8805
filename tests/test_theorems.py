"""Published theorems come back from their rules, proved, and in few words where the language has them."""

from itertools import product

import pytest
from support import BruteForce
from theorems import EXACTLY_TWO, RAT, SINGLE, SLOW_NIM, circular_nim, even_wythoff

import nimber
from nimber.proof.certify import certify
from nimber.proof.claims import FormulaClaim
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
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


@pytest.mark.parametrize(
    ("rule", "formula", "side"),
    [
        (
            "a, b where a >= 1 and b >= 1 -> (i, a-i) for i in 1..a-1; (i, b-i) for i in 1..b-1",
            "valuation(((a - 1) | (b - 1)) + 1, 2)",
            20,
        ),
        ("n -> n-k for k in (n+1)//2..n if k > 0", "bit_length(n)", 70),
    ],
)
def test_a_value_that_counts_digits_is_proved_and_answers_for_sums(rule, formula, side, tmp_path):
    game = nimber.game(rule)
    law = nimber.discover(game, grundy=True, timeout=600)
    assert (law.verdict, law.formula) == ("proved", formula)
    agrees_with_search(game, law, side, grundy=True)
    law.save(tmp_path / "law.json")
    oracle, search = nimber.verify(tmp_path / "law.json")._finding.oracle(game._rules), BruteForce(game)
    for part, value in product(product(range(1, 10), repeat=len(law.names)), (0, 1, 2, 3, 10**20)):
        wanted = {result for result in game._rules.moves(part) if search.grundy(result[0]) == value}
        assert set(oracle.moves_to(part, value)) == wanted
    with_law, width = nimber.game(rule, law=law), len(law.names)
    answer = nimber.solve(with_law(*[2**90] * width) + with_law(*[6] * width))
    assert (answer.outcome, answer.basis, nimber.solve(answer.move).outcome) == ("N", "proof", "P")
    assert "2^g - 1" in nimber.export(with_law, "latex", grundy=True)
    with pytest.raises(nimber.InputError, match="count digits"):
        nimber.export(with_law, "mona", grundy=True)


@pytest.mark.parametrize(
    "formula",
    [
        "bit_length(n) + 1",
        "bit_length(n) - 1",
        "bit_length(n + 1)",
        "valuation(n, 2)",
        "(bit_length(n) if n != 10**9 else 0)",
        "(bit_length(n) if n < 2**40 else bit_length(n) + 1)",
        "(bit_length(n) if n != 10**9 else -1)",
    ],
)
def test_a_wrong_count_of_digits_is_refused(formula):
    statement = Statement(nimber.game("n -> v for v in 0..n//2 if v < n")._family(), grundy=True)
    with pytest.raises(Unproved, match="breaks the defining equation"):
        certify(statement, FormulaClaim(statement.family.read_formula(formula)))


def test_a_rule_that_sorts_four_heaps():
    """Welter's game (1954): no two coins share a square."""
    moves = "; ".join(f"sort({', '.join('abcd'.replace(name, 'v'))}) for v in 0..{name}-1" for name in "abcd")
    rule = f"a, b, c, d where a < b < c < d -> {moves}"
    assert nimber.check(rule, "xor(a, b, c, d) == 0", timeout=600).verdict == "proved"
    statement = Statement(nimber.game(rule)._family(), grundy=False)
    with pytest.raises(Unproved, match="breaks the defining equation"):
        certify(statement, FormulaClaim(statement.family.read_formula("xor(a, b, c, d) == 0 and d != 999")))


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
