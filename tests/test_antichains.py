"""The projection that builds no product, held to the one that does."""

import random
from functools import reduce
from operator import and_

import pytest

import nimber
from nimber.proof import relations
from nimber.proof.antichains import projection
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.prover import Prover, Unproved
from nimber.rules.flat import flat_rule

S_T_WYTHOFF = (
    "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b;"
    "(a-k, b-j) for k in 1..a for j in 1..b if j <= k < 2*j + 2 or k <= j < 2*k + 2"
)


@pytest.mark.parametrize("seed", range(120))
def test_it_is_the_projection_of_the_product(seed):
    rng = random.Random(seed)
    numeration = rng.choice([BINARY, ZECKENDORF, Numeration(2, 1), Numeration(2, 2)])
    tests = [
        ({name: rng.choice([-2, -1, 1, 2]) for name in rng.sample("axy", rng.randint(1, 3))}, rng.randint(-5, 5))
        for _ in range(rng.randint(1, 3))
    ]
    pairs = (
        relations.shifted_pairs(numeration).renamed("xy")
        if not numeration.is_base
        else relations.number(numeration, "y", 9)
    )
    other = rng.choice([pairs, relations.number(numeration, "x", 6), relations.lowest_weight(numeration).renamed("xy")])
    gone, equal = rng.choice(["x", "y", "xy", "xy", "axy"]), rng.random() < 0.2

    def parts(loose):
        signs = zip(tests, (equal, False, False), strict=False)
        return [other, *(relations.linear(numeration, *test, equal=sign, loose=loose) for test, sign in signs)]

    assert (projection(parts(True), set(gone)) ^ reduce(and_, parts(False)).exists(gone)).empty


def test_a_wythoff_game_with_a_wide_alphabet_is_proved_and_its_neighbours_are_refuted():
    game = nimber.game(S_T_WYTHOFF)
    assert nimber.discover(game, timeout=0).verdict == "proved"
    prover = Prover(flat_rule(game._rules, 2), misere=False, grundy=False)
    for b in (1, 2, 3):
        pairs = relations.shifted_pairs(Numeration(3, b))
        law = pairs.renamed("ab") | pairs.renamed("ba")
        if b == 2:
            prover.check_automaton(law)
        else:
            with pytest.raises(Unproved, match="breaks the defining equation"):
                prover.check_automaton(law)
