"""The sieve with a stencil, and the sieve in pairs, against plain search."""

import random
from itertools import product

import pytest
from support import WYTHOFF, BruteForce, random_rule, seeds
from theorems import RAT, SPLYTHOFF, TWO_OF_THREE, even_wythoff

import nimber
from nimber.engines import sieve
from nimber.engines.pair_sieve import pair_sieve
from nimber.model.oracle import Declined
from nimber.rules.flat import flat_rule
from nimber.rules.tighten import tightened


def assert_is_right(game, table):
    search = BruteForce(game)
    for cell in product(*map(range, table.shape)):
        wanted = "." if game._rules.fault(cell) else search.outcome((cell,))
        assert "PN."[table[cell]] == wanted, cell


@pytest.mark.parametrize(
    ("rule", "box"),
    [
        (RAT, (13, 13, 13)),
        (TWO_OF_THREE + "; wins if a + b == 5; loses if c == 2", (8, 8, 8)),
        (WYTHOFF, (12, 20)),
        (even_wythoff(2, 2), (15, 15)),
        ("a, b -> sort(a-k, b-j) for k in 0..a for j in 0..b if k + j > 0 and k != 2*j", (9, 9)),
        ("a, b where a != b -> (a-k, b) for k in 2..a; (a-1, k) for k in 0..b", (12, 9)),
    ],
)
def test_the_sieve_in_pairs(rule, box):
    game = nimber.game(rule)
    assert_is_right(game, pair_sieve(flat_rule(game._rules), box))


@pytest.mark.parametrize(
    ("rule", "box"),
    [
        ("a, b -> (a-1, b+1); (a, b-1)", (5, 5)),
        ("a, b -> (b, a-1)", (4, 9)),
        ("a, b -> sort(a-1, b)", (4, 9)),
        ("a, b -> (a-1, b // (a-3))", (5, 5)),
        ("a, b -> (a-k*k, b) for k in 1..a", (5, 5)),
        (SPLYTHOFF + "; (a, b)", (5, 5)),
    ],
)
def test_it_declines_where_play_may_leave_the_box_or_cycle_or_fail(rule, box):
    with pytest.raises(Declined):
        pair_sieve(flat_rule(nimber.game(rule)._rules), box)


@pytest.mark.parametrize("seed", seeds(8, always=2))
def test_both_on_random_rules(seed, monkeypatch):
    monkeypatch.setattr(sieve, "_CELLS_AN_OFFSET", 10**9)
    rng, filled = random.Random(seed), [0, 0]
    for _ in range(25):
        game = nimber.game(random_rule(rng, linear=True, splits=False))
        rule = flat_rule(game._rules)
        box = (7,) * len(rule.names)
        for at, fill in enumerate([pair_sieve, lambda *given: sieve.sieve(*given, misere=False)]):
            try:
                table = fill(tightened(rule) if at else rule, box)
            except Declined:
                continue
            assert_is_right(game, table)
            filled[at] += 1
    assert min(filled) >= 5


@pytest.mark.parametrize("misere", [False, True])
def test_the_stencil_serves_a_clause_of_two_loops(misere):
    game = nimber.game(even_wythoff(3, 2).replace("a, b ->", "a, b where a + b != 7 ->"), misere=misere)
    rule = tightened(flat_rule(game._rules))
    steps = [sieve._steps(rule, clause, sieve.Ranges(rule, (20, 20)), (20, 20)) for clause in rule.clauses]
    assert not any(each.tests for each in steps) and sieve._stencil(sieve._merged(steps), (20, 20)) is not None
    assert_is_right(game, sieve.sieve(rule, (20, 20), misere=misere))
