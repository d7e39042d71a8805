"""Every oracle, for every catalogue game and for seeded random rules, against the definitions."""

import random
from contextlib import suppress
from itertools import product

import pytest
from support import BruteForce, random_rule

import nimber
from nimber.catalog.entry import entries
from nimber.engines.compiled import compiled_table
from nimber.engines.search import Search
from nimber.model.budget import Budget, OutOfTime
from nimber.model.oracle import Declined
from nimber.solver.methods import general_oracles

SLOW_TO_DISCOVER = {
    "a-wythoff",
    "chomp",
    "euclid",
    "k-fibonacci",
    "mock-turtles",
    "moore",
    "ruler",
    "staircase",
    "turning-corners",
    "welter",
}
"""Catalogue games for which looking for a law would take most of the suite's time."""

COIN_GAMES = {"mock-turtles", "ruler", "turning-corners"}
"""Their moves multiply the parts, so that only the smallest positions can be searched whole."""


def catalogue_games():
    for entry in entries():
        names = nimber.game(entry.name)._rules.parameters
        for values, misere in product(product((1, 2, 3), repeat=len(names)), (False, True)):
            game = nimber.game(entry.name, params=dict(zip(names, values, strict=True)), misere=misere)
            yield pytest.param(game, id=str(game))


def small_parts(game, sides=(14, 9, 4)):
    rules = game._rules
    arity = len(rules.names) + 3 * (rules.rest is not None)
    cells = product(range(sides[min(arity, 3) - 1]), repeat=arity)
    return [cell for cell in cells if rules.fault(cell) is None]


def hold_oracles_to_brute_force(game, parts):
    brute, rules = BruteForce(game), game._rules
    answered = 0
    general = [o for o in general_oracles(Search(rules)) if o.basis != "proof" or game.name not in SLOW_TO_DISCOVER]
    for oracle, part in product([*rules.oracles, *general], parts):
        # The search for a law takes half of its budget where there is none, and then declines.
        seconds, fine = (4, (Declined, OutOfTime)) if oracle.basis == "proof" else (60, (Declined,))
        with Budget(seconds), suppress(*fine):
            assert oracle.outcome((part,)) == brute.outcome((part,)), (oracle, part)
            answered += 1
            if rules.goal((part,)) is None:
                found = [move.result for move in oracle.winning_moves((part,))]
                assert list(dict.fromkeys(found)) == brute.winning_moves((part,)), (oracle, part)
        with Budget(seconds), suppress(*fine):
            if rules.adds_by_xor:
                assert oracle.grundy(part) == brute.grundy(part), (oracle, part)
    assert answered >= len(parts)


def hold_sums_to_brute_force(game, parts, rng):
    brute = BruteForce(game)
    for _ in range(8):
        chosen = rng.choices(parts, k=rng.randint(1, 3 if len(parts[0]) == 1 else 2))
        position = sum(game(*part) for part in chosen)
        answer = nimber.solve(position, all=True, remoteness=True, explain=True)
        assert answer.outcome == brute.outcome(position.parts), position
        assert [move.parts for move in answer.moves] == brute.winning_moves(position.parts), position
        assert answer.remoteness == brute.remoteness(position.parts), position
        assert answer.explanation
        assert answer.text("zh") != answer.text("en")
        if answer.moves:
            assert brute.remoteness(answer.move.parts) == answer.remoteness - 1
            assert nimber.solve(position).move == answer.moves[0]


@pytest.mark.parametrize("game", list(catalogue_games()))
def test_catalogue_game(game):
    alone, in_sums = ((6, 3), (4, 3)) if game.name in COIN_GAMES else ((14, 9, 4), (7, 4, 3))
    hold_oracles_to_brute_force(game, small_parts(game, alone))
    hold_sums_to_brute_force(game, small_parts(game, in_sums), random.Random(1))


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry.name)
def test_catalogue_rule_prints_and_parses_back(entry):
    assert nimber.game(nimber.game(entry.name).rule)._rules.rule == nimber.game(entry.rule)._rules.rule


@pytest.mark.parametrize("seed", range(120))
def test_random_rule(seed):
    rng = random.Random(seed)
    goal = rng.choice(["", "", "", "; wins if {0} == 2", "; loses if {0} == 1; wins if {0} == 3"])
    text = random_rule(rng)
    game = nimber.game(text + goal.format(text[0]), misere=rng.random() < 0.3)
    hold_oracles_to_brute_force(game, small_parts(game, (12, 6)))
    hold_sums_to_brute_force(game, small_parts(game, (6, 4)), rng)


@pytest.mark.parametrize("seed", range(16))
def test_numba_kernel_of_a_random_rule(seed):
    rng = random.Random(1000 + seed)
    game = nimber.game(random_rule(rng))
    brute, grundy = BruteForce(game), seed % 2 == 0
    box = (60,) if len(game.names) == 1 else (14, 11)
    values = compiled_table(game._rules, box, grundy=grundy, force_jit=True)
    for cell in product(*map(range, box)):
        expected = -1 if game._rules.fault(cell) else brute.grundy(cell)
        assert values[cell] == (expected if grundy else min(expected, 1)), (game, cell)
