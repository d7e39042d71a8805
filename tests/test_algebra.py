"""The algebra of sums is a parameter: a third one needs no change to the solver."""

import random
from itertools import product

import pytest
from support import BruteForce

import nimber
from nimber.model.algebra import WHOLE, XOR, Algebra, Move
from nimber.model.messages import Wording
from nimber.model.oracle import NoGrundyValue
from nimber.rules.evaluator import TreeGame
from nimber.solver.repeats import distinct

say = Wording("quotient", product=("The product is {product}.", "乘积是 {product}。"))


class SmallMisereNim(Algebra):
    """The quotient of misère Nim with heaps up to 2: a^2 = 1 and b^3 = b, where a and b^2 lose."""

    def __init__(self, rules):
        self.rules = rules

    def _product(self, values):
        ones, twos = map(sum, zip((0, 0), *values, strict=True))
        return ones % 2, twos and 2 - twos % 2

    def value(self, oracle, summand):
        ((heap,),) = summand
        if heap > 2:
            raise NoGrundyValue
        return int(heap == 1), int(heap == 2)

    def outcome(self, values):
        return "P" if self._product(values) in ((1, 0), (0, 2)) else "N"

    def targets(self, values):
        """With no inverses, a target is the product of the other parts."""
        values = list(values)
        others = {value: self._product(values[: (i := values.index(value))] + values[i + 1 :]) for value in set(values)}
        return [others[value] for value in values]

    def moves(self, oracle, summand, target):
        results = self.rules.moves(summand[0])
        return (Move(0, result) for result in results if self.outcome([target, self.value(oracle, result)]) == "P")

    def reasoning(self, values, names=()):
        return [say("product", product=self._product(values))]


@pytest.fixture
def with_quotient(monkeypatch):
    game = nimber.game("n -> n-k for k in 1..n", misere=True)
    algebra = SmallMisereNim(game._rules)
    monkeypatch.setattr(TreeGame, "algebra", algebra)
    return game


def test_a_third_algebra_agrees_with_the_definitions(with_quotient):
    brute = BruteForce(with_quotient)
    for heaps in (heaps for count in range(1, 5) for heaps in product(range(4), repeat=count)):
        position = with_quotient(*heaps)
        answer = nimber.solve(position, all=True, count=True, grundy=True, remoteness=True, explain=True)
        winning = brute.winning_moves(position.parts)
        assert (answer.outcome, answer.grundy) == (brute.outcome(position.parts), None)
        assert ([move.parts for move in answer.moves], answer.count) == (winning, len(winning))
        assert answer.remoteness == brute.remoteness(position.parts)
        assert answer.explanation[0].startswith("The product") == (len(heaps) > 1 and max(heaps) <= 2)


def test_a_third_algebra_answers_what_no_search_could(with_quotient):
    answer = nimber.solve(with_quotient(*[1, 2] * 1001), count=True)
    assert (answer.outcome, answer.count, answer.move.parts[:2]) == ("N", 1001, ((1,), (1,)))


@pytest.mark.parametrize(
    ("rule", "misere", "why"),
    [("nim", True, "in misère play"), ("n -> n-1; wins if n == 0", False, "in a game with goals")],
)
def test_without_grundy_values_the_parts_are_valued_together(rule, misere, why):
    rules = nimber.game(rule, misere=misere)._rules
    assert (rules.algebra, rules.algebra.summands(((1,), (2,)))) == (WHOLE, (((1,), (2,)),))
    with pytest.raises(nimber.InputError, match=f"there are no Grundy values {why}"):
        rules.require_grundy()


def test_with_grundy_values_each_part_is_valued_alone():
    rules = nimber.game("nim")._rules
    rules.require_grundy()
    assert (rules.algebra, rules.algebra.summands(((1,), (2,)))) == (XOR, (((1,),), ((2,),)))


def test_moves_are_distinct_exactly_when_their_positions_are():
    rng = random.Random(1)

    def some_parts(least, most):
        return tuple((rng.randrange(2),) for _ in range(rng.randint(least, most)))

    for _ in range(1000):
        parts = some_parts(1, 7)
        moves = [Move(rng.randrange(len(parts)), some_parts(0, 3)) for _ in range(30)]
        first = {}
        for move in moves:
            first.setdefault(move.applied(parts), move)
        assert list(distinct(parts, moves)) == list(first.values())
