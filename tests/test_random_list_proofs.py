"""No proved law of a random rule on lists or words is contradicted by search, and nor is any move that it gives."""

from itertools import product
from random import Random

import pytest
from list_games import statement_of
from list_texts import random_number, random_rule, random_test
from support import BruteForce

import nimber
from nimber.discovery.lists.plans import Planner
from nimber.laws.lists import ProvedList
from nimber.model.budget import Budget, within
from nimber.proof.certify import ListProof
from nimber.solver.list_proofs import list_proof

GUESSES, TRIED, WORK = 40, 2, 8
LIKELY = {
    False: (
        *(
            "xor(*h)",
            "sum(h) % 2",
            "len(h) % 2",
            "(sum(h) + len(h)) % 2",
            "xor(*h[1::2])",
            "xor(*h[::2])",
            "max(h, default=0)",
        ),
        *(
            "xor(*[x % 3 for x in h])",
            "sum(h[::2]) % 2",
            "sum(h[1:]) % 2",
            "sum(h[:-1]) % 2",
            "xor(*h[1:])",
            "xor(*h[:-1])",
        ),
        *(
            "sum(x > 0 for x in h) % 2",
            "sum(x // 2 for x in h) % 2",
            "any(x % 2 for x in h)",
            "sum(x % 2 for x in h) % 2",
        ),
    ),
    True: (
        "len(s) % 2",
        'count(s, "a") % 2',
        'count(s, "b") % 2',
        'count(s, "c") % 2',
        "inversions(s) % 2",
        'leading(s, "a") % 2',
    ),
}
"""For lists and for words: values that many games have, or nearly have."""


def lists(word, longest, top):
    for length in range(longest + 1):
        for items in product("abc" if word else range(top + 1), repeat=length):
            yield ("".join(items),) if word else items


def searched(game, word, grundy, longest, top):
    """The value of each small position. None if the rule fails, or if play may not end."""
    rules, search, values = game._rules, BruteForce(game), {}
    try:
        for part in lists(word, longest, top):
            if rules.fault(part) is None:
                values[part] = search.grundy(part) if grundy else search.outcome((part,)) == "P"
    except (nimber.InputError, RecursionError):
        return None
    return values


def fits(statement, formula, values):
    function = statement.function(formula)
    try:
        return all((function(part) if statement.grundy else bool(function(part))) == x for part, x in values.items())
    except nimber.InputError:
        return False


def compare(seed):
    """For the formulas that fit the very smallest positions: how many are proved, and how many are false."""
    random = Random(seed)
    word, kind = seed % 4 == 0, random.choice(("normal", "normal", "misere", "grundy"))
    rule = random_rule(random, word=word)
    grundy = kind == "grundy" and " if " not in rule.rpartition("; ")[2][:9]
    try:
        game = nimber.game(rule, misere=kind == "misere")
        statement = statement_of(game, grundy=grundy)
        tiny = within(1, lambda: searched(game, word, grundy, 2, 2))
    except nimber.InputError:
        return 0, 0
    if not tiny or len(set(tiny.values())) < 2:
        return 0, 0
    texts = (random_number(random, word=word, depth=1) + random.choice(("", " % 2", " % 3")) for _ in range(GUESSES))
    texts = texts if grundy else (random_test(random, word=word) for _ in range(GUESSES))
    texts = [*(text if grundy else f"{text} == {int(kind == 'misere')}" for text in LIKELY[word]), *texts]
    formulas = [formula for formula in map(statement.family.read_formula, texts) if fits(statement, formula, tiny)]
    values = formulas and within(3, lambda: searched(game, word, grundy, 5 if word else 4, 3))
    proved = false = 0
    for formula in formulas[:TRIED] if values else ():
        is_true = fits(statement, formula, values)
        with Budget(None).share(WORK):
            proof = list_proof(statement, formula)
        false += not is_true
        if isinstance(proof, ListProof):
            assert is_true, (rule, kind, proof.shown.text)
            assert_gives_the_winning_moves(game, proof, random.sample(list(values), min(len(values), 12)))
            proved += 1
    return proved, false


def assert_gives_the_winning_moves(game, proof, parts):
    """By the method for long lists."""
    rules, search = game._rules, BruteForce(game)
    oracle = ProvedList(proof).oracle(rules)
    for part in parts:
        if rules.goal((part,)) is None:
            winning = {result for result in rules.moves(part) if search.outcome(result) == "P"}
            assert set(oracle.results(part, 0 if proof.statement.grundy else None)) == winning, (game.rule, part)


@pytest.mark.parametrize("start", [0, *(pytest.param(start, marks=pytest.mark.sweep) for start in (30, 60, 90))])
def test_no_proved_law_is_contradicted(start, monkeypatch):
    monkeypatch.setattr(Planner, "breach", lambda *_: None)  # Or few false formulas would come to a sweep.
    proved, false = map(sum, zip(*map(compare, range(start, start + 30)), strict=True))
    assert proved >= 3
    assert false >= 3
