"""The one door to `proved`: a fault planted in any guesser never comes out with that verdict."""

import ast
from pathlib import Path

import numpy as np
import pytest
from support import FIBONACCI, WYTHOFF

import nimber
from nimber.catalog.games.ruler import LowestBit
from nimber.catalog.games.wythoff import GoldenPairs
from nimber.discovery import learner, naming, periods, symbolic, tables
from nimber.discovery.fixed.formulas import Synthesiser
from nimber.proof import certify as door
from nimber.proof.automaton import Automaton
from nimber.proof.certify import Corollary, Proof, certify
from nimber.proof.claims import AutomatonClaim, FormulaClaim, PeriodClaim
from nimber.proof.numeration import BINARY
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.parser import parse_formula
from nimber.solver import finding

FAR = 10**6
"""A planted formula is right below this, so that no table shows its fault."""


@pytest.fixture
def refused(monkeypatch):
    """The claims that `certify` has turned down. A plant that never reaches it would test nothing."""
    claims = []

    def watched(statement, claim):
        try:
            return certify(statement, claim)
        except Unproved:
            claims.append(claim)
            raise

    for module in (door, naming, finding):
        monkeypatch.setattr(module, "certify", watched)
    monkeypatch.setattr(tables, "MOST_CELLS", 1 << 12)
    monkeypatch.setattr(tables, "_MORE_CELLS_FOR_FLAW", 1)
    return claims


def statement_of(spec, *, grundy=False, heaps=None, **options):
    return Statement(nimber.game(spec, **options)._family(heaps), grundy=grundy)


def formula_claim(statement, text):
    return FormulaClaim(statement.family.read_formula(text))


def plant_formula(monkeypatch, text, when=lambda sample, effort: True):
    formulas = tables.formulas

    def planted(sample, effort):
        return iter([parse_formula(text, sample.names)]) if when(sample, effort) else formulas(sample, effort)

    monkeypatch.setattr(tables, "formulas", planted)
    monkeypatch.setattr(Synthesiser, "formulas", lambda *_, **__: iter(()))


@pytest.mark.parametrize(
    ("rule", "grundy", "wrong"),
    [
        ("n -> n-k for k in 1..min(n, 3)", False, f"n % 4 == 0 and n != {FAR}"),
        ("n -> n-k for k in 1..min(n, 3)", True, f"n % 4 + (n == {FAR})"),
        ("bash", False, f"n % (m + 1) == 0 or m == {FAR}"),
        (WYTHOFF, False, f"min(a, b) == floor_phi(abs(a - b)) or a == {FAR}"),
    ],
)
def test_a_wrong_template(rule, grundy, wrong, monkeypatch, refused):
    plant_formula(monkeypatch, wrong)
    monkeypatch.setattr(learner, "automata", lambda *_, **__: ())
    assert nimber.discover(rule, grundy=grundy, timeout=600).verdict != "proved"
    assert any(isinstance(claim, FormulaClaim) for claim in refused)


def test_a_wrong_shorter_formula(monkeypatch, refused):
    """The learner proves an automaton, and the formula that is offered for it is wrong."""
    monkeypatch.setattr(tables, "formulas", lambda *_: iter(()))
    plant_formula(monkeypatch, f"n % 4 == 0 and n != {FAR}", lambda sample, effort: effort == 2)
    law = nimber.discover("{1,2,3}", timeout=600)
    assert (law.verdict, law.formula, law.outcome(FAR)) == ("proved", None, "P")
    assert any(isinstance(claim, Corollary) for claim in refused)


@pytest.mark.parametrize("has_automaton", [False, True])
def test_a_wrong_synthesised_formula(has_automaton, monkeypatch, refused):
    monkeypatch.setattr(tables, "formulas", lambda *_: iter(()))
    monkeypatch.setattr(
        Synthesiser, "formulas", lambda *_, **__: iter([parse_formula(f"n % 4 == 0 and n != {FAR}", "n")])
    )
    if not has_automaton:
        monkeypatch.setattr(learner, "automata", lambda *_, **__: ())
    law = nimber.discover("n -> n-k for k in 1..min(n, 3)", timeout=600)
    assert (law.verdict, law.formula) == ("proved" if has_automaton else "unknown", None)
    assert any(isinstance(claim, Corollary if has_automaton else FormulaClaim) for claim in refused)


def test_a_wrong_formula_for_openings(monkeypatch, refused):
    plant_formula(monkeypatch, "n < 4", lambda sample, effort: sample.names == ("n",))
    law = nimber.discover(nimber.game(FIBONACCI, start="n -> (n, n-1)"), timeout=600)
    assert (law.verdict, law.formula) == ("proved", "n == 0 or n - 1 < lowest_fib(n)")
    assert any(isinstance(claim, Corollary) for claim in refused)


def test_a_wrong_automaton(monkeypatch, refused):
    rule = "n -> n-k for k in 1..min(n, 3)"
    wrong = statement_of(rule).sets(BINARY).law_of(parse_formula(f"n % 4 == 0 and n != {FAR}", "n"), grundy=False)
    monkeypatch.setattr(tables, "formulas", lambda *_: iter(()))
    monkeypatch.setattr(Synthesiser, "formulas", lambda *_, **__: iter(()))
    monkeypatch.setattr(learner, "automata", lambda *_, **__: [wrong])
    assert nimber.discover(rule, timeout=600).verdict == "unknown"
    assert any(isinstance(claim, AutomatonClaim) for claim in refused)


@pytest.mark.parametrize("game", ["kayles", "{1,3,4}", "lasker", "n -> n-k for k in 1..min(n, 3)"])
def test_a_wrong_period(game, monkeypatch, refused):
    least = periods.least_period

    def planted(values, tail):
        found = least(values, tail)
        return found and found._replace(period=found.period + 1)

    monkeypatch.setattr(periods, "least_period", planted)
    assert nimber.period(game, 255).verdict != "proved"
    assert any(isinstance(claim, PeriodClaim) for claim in refused)


def test_a_wrong_catalogue_formula(monkeypatch, refused):
    monkeypatch.setattr(GoldenPairs, "losing_formula", f"min(a, b) == floor_phi(abs(a - b)) or a == {FAR}")
    monkeypatch.setattr(LowestBit, "grundy_formula", f"(n & -n) + (n == {FAR})")
    assert nimber.discover("wythoff", timeout=600).formula == "min(a, b) == floor_phi(abs(a - b))"
    assert any(isinstance(claim, FormulaClaim) for claim in refused)
    assert nimber.discover("ruler", grundy=True, timeout=600).verdict == "checked"


def test_a_wrong_law_from_smaller_numbers(monkeypatch, refused):
    wrong = parse_formula("n % 10**9 == 0", "n")
    monkeypatch.setattr(symbolic.Twin, "formula", lambda *_: wrong)
    monkeypatch.setattr(tables, "_MARGIN_PAST_FLAW", 0)
    assert nimber.discover("n -> n-k for k in 1..10**9", timeout=600).verdict != "proved"
    assert FormulaClaim(wrong) in refused


def test_the_text_that_is_shown_is_what_is_checked(monkeypatch):
    statement = statement_of("{1,2}")
    claim = formula_claim(statement, "n % 3 == 0")
    assert certify(statement, claim).shown.text == "n % 3 == 0"
    monkeypatch.setattr("nimber.proof.statement.expr_text", lambda _: "n % 3 == 1")
    with pytest.raises(Unproved, match="defining equation"):
        certify(statement, claim)


@pytest.mark.parametrize(
    "other",
    [
        {"spec": "{1,2,3}"},
        {"spec": "{1,2}", "misere": True},
        {"spec": "{1,2}", "grundy": True},
        {"spec": "{1,2}", "heaps": 2},
        {"spec": "{1,2}", "start": "n -> [n, n]"},
    ],
)
def test_a_proof_serves_no_other_statement(other):
    statement = statement_of("{1,2}")
    proof = certify(statement, formula_claim(statement, "n % 3 == 0"))
    with pytest.raises(Unproved, match="about other positions"):
        certify(statement_of(**other), Corollary(proof))


def test_an_automaton_is_made_to_keep_its_invariants():
    """This one accepts by the length of the digit string, so it is no set of numbers as it stands."""
    statement = statement_of("n -> n-k for k in 1..n")
    by_length = Automaton(BINARY, ("n",), np.array([[1, 1], [1, 1]]), np.array([True, False]))
    proved = certify(statement, AutomatonClaim(by_length)).automaton
    assert [proved.accepting[state] for state in (0, proved.table[0, 0], proved.table[0, 1])] == [True, True, False]
    with pytest.raises(Unproved, match="does not read"):
        certify(statement, AutomatonClaim(by_length.renamed(("m",))))


def test_only_certify_builds_a_proof():
    with pytest.raises(TypeError, match="only certify"):
        Proof(object(), statement_of("nim"), None, None, None)


def test_only_certify_says_proved():
    """Elsewhere the word may be compared with, listed among the verdicts, or be the key of a message."""
    saying = []
    for path in Path(nimber.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            for child in ast.iter_child_nodes(node):
                is_the_word = isinstance(child, ast.Constant) and child.value == "proved"
                if is_the_word and not isinstance(node, ast.Compare | ast.Tuple | ast.Set | ast.Dict):
                    saying.append(path)
    assert set(saying) == {Path(door.__file__)}
