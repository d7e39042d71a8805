"""A law with no short formula is still described, and each description is true as far as it says."""

import random
from functools import cache
from itertools import product

import numpy as np
import pytest
from support import WYTHOFF, BruteForce, run, run_json

import nimber
from nimber.laws import descriptions, kinds, morphisms, recurrences
from nimber.laws.first_terms import first_positions, first_values
from nimber.model.budget import Budget
from nimber.proof.automaton import from_table
from nimber.proof.certify import certify
from nimber.proof.claims import AutomatonClaim
from nimber.proof.numeration import BINARY, TRIBONACCI, ZECKENDORF, Numeration

HALVING = "n -> n-1; n//2 if n > 0"
FRAENKEL = (
    "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; "
    "(a-k, b-l) for k in 1..a for l in 1..b if max(k, l) < 2*min(k, l) + 1"
)


def without_formula(rule, grundy=False):
    proof = nimber.discover(rule, grundy=grundy, timeout=0)._finding.proof
    return nimber.Law(kinds.law_of(certify(proof.statement, AutomatonClaim(proof.automaton))))


@cache
def law_of(rule, grundy=False):
    law = without_formula(rule, grundy)
    assert (law.verdict, law.formula) == ("proved", None)
    return law


def fixed_point(images, length):
    word = [next(iter(images))]
    while len(word) < length:
        word = [letter for old in word for letter in images[old]]
    return word[:length]


def test_pairs_as_a_paper_gives_them():
    law = law_of(FRAENKEL)
    facts, search = law.to_json(), BruteForce(nimber.game(FRAENKEL))
    losing = [[str(a), str(b)] for b in range(16) for a in range(b + 1) if search.outcome(((a, b),)) == "P"]
    assert facts["symmetric"] and facts["p_positions"][: len(losing)] == losing and len(facts["p_positions"]) == 24
    expected = {"formula": "A_n = mex, B_n = 2 A_n + n", "from": 0, "verdict": "checked", "terms": 1000}
    assert facts["recurrence"] == expected
    assert "(mex), and B_n = 2 A_n + n.\n  That fits the first 1000 P-positions, and is not proved." in law.text()
    assert "B_n = 2 A_n + n。\n  这与前 1000 个必败点相符，但未证明。" in law.text("zh")


def test_a_morphism_spells_the_differences_far_beyond_what_it_was_fitted_to():
    law = law_of(HALVING)
    morphism = law.to_json()["morphism"]
    assert (morphism["images"], morphism["spells"]) == ({"a": "abb", "b": "a"}, "differences")
    steps = [int(morphism["coding"][letter]) for letter in fixed_point(morphism["images"], 3000)]
    losing = np.cumsum([int(morphism["from"][0]), *steps]).tolist()
    assert [n for n in range(losing[-50], losing[-1] + 1) if law.outcome(n) == "P"] == losing[-50:]


def test_values_and_verify(tmp_path):
    law_of(HALVING, grundy=True).save(tmp_path / "law.json")
    facts, search = run_json("verify", tmp_path / "law.json"), BruteForce(nimber.game(HALVING))
    assert facts["values"] == [search.grundy((n,)) for n in range(48)]
    assert facts["morphism"]["images"] == {"a": "abc", "b": "ac", "c": "b"}
    assert "First values: 0, 1, 0, 2, 1, 2," in run("verify", tmp_path / "law.json").stdout


def test_a_short_formula_and_an_answer_need_no_description(monkeypatch):
    monkeypatch.setattr("nimber.laws.descriptions.Description", None)
    assert "p_positions" not in nimber.discover(WYTHOFF).to_json()
    assert nimber.solve(nimber.game(HALVING)(10**30)).basis == "proof"


def test_a_long_formula_is_described(monkeypatch):
    monkeypatch.setattr("nimber.laws.by_automaton._SHORT_FORMULA", 5)
    text = nimber.discover(nimber.game("fibonacci", start="n -> (n, n-1)")).text()
    assert "First P-positions: 1, 2, 3, 5, 8," in text and "For n >= 2, A_n = A_(n-1) + A_(n-2)." in text


def test_the_law_outlasts_the_budget():
    law = without_formula(HALVING)
    with Budget().share(0):
        assert "Verdict: proved" in law.text() and law.to_json()["verdict"] == "proved"
    assert "First P-positions" in law.text()


def test_only_the_morphism_of_the_automaton_is_called_proved(monkeypatch):
    monkeypatch.setattr(morphisms, "fitting", lambda word: None)
    law = without_formula(HALVING)
    morphism = law.to_json()["morphism"]
    assert (morphism["verdict"], morphism["spells"]) == ("proved", "outcomes") and "That is proved" in law.text()
    spelled = [morphism["coding"][letter] for letter in fixed_point(morphism["images"], 100)]
    assert spelled == [law.outcome(n) for n in range(100)]


def random_automaton(rng, numeration, tracks):
    table = np.array([[rng.randrange(2) for _ in range(numeration.radix ** len(tracks))] for _ in range(2)])
    return from_table(numeration, tracks, table, np.array([rng.random() < 0.5, True]))


@pytest.mark.parametrize("numeration", [BINARY, ZECKENDORF, TRIBONACCI, Numeration(2, 1), Numeration(1, 0, 0, 1, 0)])
def test_the_morphism_of_an_automaton_is_exact(numeration):
    rng = random.Random(1)
    for _ in range(12):
        automaton = random_automaton(rng, numeration, ["n"])
        if (found := morphisms.of_automaton(automaton)) is not None:
            spelled = [found.coding[letter] for letter in fixed_point(dict(enumerate(found.images)), 200)]
            assert spelled == [automaton.accepts([n]) for n in range(200)]


@pytest.mark.parametrize("numeration", [BINARY, ZECKENDORF])
def test_no_early_position_is_left_out(numeration):
    rng = random.Random(2)
    for _ in range(6):
        automaton = random_automaton(rng, numeration, ["a", "b"])
        small = sorted((x for x in product(range(20), repeat=2) if automaton.accepts(x)), key=lambda x: (max(x), x))
        assert first_positions(automaton, 24, 0)[: len(small)] == small[:24]


def test_values_of_two_coordinates_go_by_diagonals():
    law = nimber.discover("a, b -> (v, b) for v in range(a); (a, v) for v in range(b)", grundy=True)
    cells = [(a, total - a) for total in range(4) for a in range(total + 1)]
    assert first_values(law._finding.proof.automaton, 10) == [(a, b, a ^ b) for a, b in cells]


def test_the_tribonacci_word():
    word = fixed_point({"a": "ab", "b": "ac", "c": "a"}, 1000)
    assert morphisms.fitting(["x", *word]) == (((0, 1), (0, 2), (0,)), ("a", "b", "c"), 1)


def test_a_late_start_and_an_irregular_one():
    weights = [1, 2, 3, 4, 6]
    while len(weights) < 100:
        weights.append(weights[-1] + weights[-4])
    assert recurrences.linear(list(zip(weights)), "A")[:2] == ("A_n = A_(n-1) + A_(n-4)", 5)
    pairs, used = [(0, 0), (0, 1), (1, 1), (0, 2)], {0, 1, 2}
    for n in range(4, 100):
        least = min(set(range(400)) - used)
        pairs.append((least, least + n - 1))
        used.update(pairs[-1])
    assert recurrences.by_mex(pairs) == ("B_n = A_n + n - 1", 4, True)
    pairs[70] = (pairs[70][0], pairs[70][1] + 1000)
    assert recurrences.by_mex(pairs) is None


def test_noise_fits_nothing():
    rng = random.Random(3)
    word = [rng.randrange(1, 4) for _ in range(1000)]
    assert descriptions._attempted(lambda: morphisms.fitting(word), 0.2) is None
    assert recurrences.linear(list(zip(np.cumsum(word).tolist())), "A") is None
