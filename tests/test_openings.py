"""Laws of openings that are too dear for a table."""

import random
from itertools import product

import numpy as np
import pytest
from support import BruteForce, run, set_clock

import nimber
from nimber.discovery.opening_laws import guessed_from_few
from nimber.discovery.openings import Openings
from nimber.discovery.tables import Tables
from nimber.laws.tables import fits
from nimber.model.budget import Budget
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.proof.statement import Statement
from nimber.solver import finding

DIVISORS = "*h -> tuple(x for x in h if v % x != 0) for v in h"
NIM = "*h -> sort(*put(h, i, v)) for i in range(len(h)) for v in 0..h[i]-1"
FLIP = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'
NO_PAIR = 's of "x." -> s[:i] + "x" + s[i+1:] for i in range(len(s)) if s[i] == "."; wins if "xx" in s'
MERGE = "*h -> sort(h[i]+h[j], *remove(remove(h, j), i)) for j in range(len(h)) for i in range(j) if h[i]+h[j] <= m"
UP_TO_N, EQUAL_HEAPS = "n -> tuple(range(1, n+1))", "n, m -> (m,) * n"


@pytest.fixture(autouse=True)
def _only_work_counts(monkeypatch):
    set_clock(monkeypatch, 0)


def strike(*h):
    for v in h:
        yield tuple(x for x in h if v % x)


def statement_of(game, grundy=False):
    return Statement(game._family(None), grundy=grundy)


def guess(values, grundy=False):
    statement = statement_of(nimber.game("n -> n-1", start="n -> n"), grundy)
    return statement, guessed_from_few(statement, np.array(values), [(n,) for n in range(len(values))])


@pytest.mark.parametrize(
    ("rule", "start", "options", "grundy", "formula"),
    [
        (DIVISORS, UP_TO_N, {}, False, "n == 0"),
        (DIVISORS, UP_TO_N, {"misere": True}, False, "n == 1"),
        (strike, UP_TO_N, {}, False, "n == 0"),
        (NO_PAIR, 'n -> "." * n', {}, False, "n != 1"),
        (MERGE, "n -> (1,) * n", {"params": {"m": 2}}, False, "n % 4 < 2"),
        (NIM, "n -> (2,) * n", {}, True, "(0 if n % 2 == 0 else 2)"),
        (NIM, EQUAL_HEAPS, {}, False, "m == 0 or n % 2 == 0"),
    ],
)
def test_a_law_is_guessed_from_the_openings_that_can_be_searched(rule, start, options, grundy, formula):
    game = nimber.game(rule, start=start, **options)
    law = nimber.discover(game, grundy=grundy, timeout=0.5)
    assert (law.verdict, law.formula) == ("checked", formula)
    assert "openings that could be searched" in law.text() and "个开局" in law.text("zh")
    brute, family = BruteForce(game), game._family(None)
    for cell in product(range(5), repeat=len(law.names)):
        parts = family.parts(cell)
        wanted = brute.grundy(*parts) if grundy else brute.outcome(parts) == "P"
        assert eval(formula, dict(zip(law.names, cell, strict=True))) == wanted


@pytest.mark.parametrize(
    ("rule", "start"), [(NIM, "n, m where n != 2 -> (m,) * n"), (MERGE, "n where n != 2 -> (1,) * n")]
)
def test_interrupted_searches_agree_with_plain_search(rule, start):
    statement = statement_of(nimber.game(rule, start=start))
    with Budget(60):
        openings = Openings(statement, Tables(statement))
        openings.grow(0.15)
    table, width = openings.table, len(statement.family.names)
    assert (table == UNDECIDED).any() and (table[tuple(map(slice, openings.box))] != UNDECIDED).all()
    assert (table[2, :3] == NO_POSITION).all() and len(openings.order) > 40
    for cell in filter(lambda cell: max(cell) < 6, openings.order):
        game = nimber.game(rule, start=start, params=dict(zip(statement.parameters, cell[width:], strict=True)))
        assert "PN"[table[cell]] == BruteForce(game).outcome(game._family(None).parts(cell[:width]))


@pytest.mark.parametrize(
    ("count", "is_p"),
    [
        (8, lambda n: n % 2 == 0),
        (12, lambda n: n < 5),
        (12, lambda n: n not in (1, 2)),
        (12, lambda n: n % 3 == 1),
        (14, lambda n: n == 0 or n % 4 == 3),
        (20, lambda n: n & (n - 1) == 0),
        (20, lambda n: n > 1 and all(n % d for d in range(2, n))),
    ],
)
def test_a_short_law_is_told_from_few_values(count, is_p):
    values = [int(not is_p(n)) for n in range(100)]
    statement, formula = guess(values[:count])
    assert formula is not None and fits(formula, statement, np.array(values))


@pytest.mark.parametrize(
    "outcomes",
    [
        pytest.param("PNPNP", id="too few"),
        pytest.param("PPPPNNNN", id="a threshold with little beyond it"),
        pytest.param("PNPNPNPNPNPP", id="the last one breaks the pattern"),
        pytest.param("PNPNNNPNNNNN", id="Treblecross, where multiples of 6 would predict no P-position"),
    ],
)
def test_a_formula_with_too_little_evidence_is_not_stated(outcomes):
    assert guess(list(map("PN".index, outcomes)))[1] is None


def test_noise_seldom_gets_a_law():
    rng = random.Random(1)
    assert sum(guess([rng.randrange(2) for _ in range(12)])[1] is not None for _ in range(40)) <= 1


def test_the_box_of_a_law_is_verified_again(tmp_path):
    law = nimber.discover(nimber.game(NIM, start=EQUAL_HEAPS), timeout=0.3)
    law.save(tmp_path / "law.json")
    again = nimber.verify(tmp_path / "law.json")
    assert (again.verdict, again.formula, again.max) == ("checked", law.formula, law.max)
    assert min(law.max) >= 3


def test_the_openings_are_shown_when_nothing_fits():
    result = run("discover", FLIP, "--start", 'n -> "+" * n', "--timeout", 1)
    assert result.exit_code == 3
    assert "  n = 0 1 2 3 4 5 6 7 8 9 10" in result.stdout and "      P P N N N P N N N P  N" in result.stdout


@pytest.mark.parametrize("strategies", [finding.STRATEGIES, (finding.Strategy(lambda _: True, lambda *_: None, 1),)])
def test_openings_are_known_even_if_the_time_is_over_at_once(monkeypatch, strategies):
    """The clock jumps past the deadline as soon as that is set, and then stands still."""
    monkeypatch.setattr(finding, "STRATEGIES", strategies)
    statement = statement_of(nimber.game(NIM, start=EQUAL_HEAPS))
    with Budget(1):
        monkeypatch.setattr("nimber.model.budget.monotonic", lambda: 1e12)
        found = finding.find_law(statement)
    assert min(found.box) >= 3 and "ran out" in found.note


@pytest.mark.parametrize(
    ("rule", "start", "formula", "counterexample"),
    [
        (DIVISORS, UP_TO_N, "n == 0", None),
        (DIVISORS, UP_TO_N, "n in (0, 11, 12)", (11,)),
        (NIM, EQUAL_HEAPS, "m == 0 or n % 2 == 0", None),
        (NIM, EQUAL_HEAPS, "m == 0 or n % 2 == 0 or (n, m) in ((1, 9), (5, 4))", (5, 4)),
    ],
)
def test_check_goes_as_far_as_the_openings_can_be_searched(rule, start, formula, counterexample):
    found = nimber.check(nimber.game(rule, start=start), formula, timeout=0.5)
    assert (found.verdict, found.counterexample) == ("refuted" if counterexample else "checked", counterexample)
    assert counterexample or min(found.max) >= 4


def test_a_formula_that_fails_at_an_opening_is_an_error():
    with pytest.raises(nimber.InputError, match="division by zero"):
        nimber.check(nimber.game(DIVISORS, start=UP_TO_N), "n == 0 or 1 // (n-2) == 7", timeout=0.2)


def test_a_law_of_openings_is_exported_though_they_are_words():
    result = run("export", NO_PAIR, "--start", 'n where n >= 1 -> "." * n', "--timeout", 0.5, "--function-only")
    program = {}
    exec(result.stdout, program)
    assert "WARNING: this law is checked for n <= " in result.stdout
    assert [bool(program["is_p"](n)) for n in (1, 2, 10**9)] == [False, True, True]


def test_cheap_openings_still_get_whole_tables():
    """With a goal, no quotient proves the law."""
    law = nimber.discover(nimber.game("n -> n-k for k in 1..3; wins if n < 0", start="n -> [n, 1]", misere=True))
    assert (law.verdict, law.formula) == ("checked", "n % 4 == 0") and law.max[0] >= 511
