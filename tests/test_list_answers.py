"""Answers from a law that is proved for every length, and the files that hold such a law."""

import json
import pickle
from functools import reduce
from operator import xor
from pathlib import Path
from random import Random

import pytest
from list_games import FLIP, TAKE, small_points
from list_theorems import NIM, OTHERS, SPELLED, Theorem
from support import BruteForce, run, run_json
from test_list_proofs import STAIRCASE, THEOREMS, proof_of

import nimber
from nimber.formats import stored
from nimber.laws.list_oracles import ListOracle
from nimber.laws.lists import ProvedList
from nimber.model.budget import Budget
from nimber.solver import finding, list_laws
from nimber.solver.solver import Solver

STORED = Path(__file__).parent / "stored"


def law_of(theorem):
    return nimber.Law(ProvedList(proof_of(theorem)))


@pytest.mark.parametrize("theorem", THEOREMS)
def test_the_method_for_long_lists_gives_the_winning_moves_of_search(theorem, monkeypatch):
    """Every move is tried only where a strategy stands for many."""
    law = ProvedList(proof_of(theorem))
    statement, plan = law.statement, getattr(law.proof.evidence, "plan", None)
    if plan is None or not plan.strategies:
        monkeypatch.setattr(ListOracle, "tried", None)
    family = statement.family.given([2] * len(statement.parameters))
    oracle, search, found = law.oracle(family.game), BruteForce(nimber.Game(family.game, None)), 0
    positions = [
        parts for point in small_points(statement) if (parts := family.parts(point[len(statement.parameters) :]))
    ]
    for parts in Random(0).sample(positions, min(len(positions), 25)):
        assert oracle.outcome(parts) == search.outcome(parts)
        if isinstance(oracle, ListOracle) and family.game.goal(parts) is None:
            results = set(oracle.results(parts[0], 0 if theorem.grundy else None))
            assert results == set(search.winning_moves(parts)), parts
        found += search.outcome(parts) == "N"
    assert found >= 3


def nim_sum(values):
    return reduce(xor, values, 0)


def work_to_answer(law, game, items):
    """The counted work for the outcome and a winning move, which must be one."""
    oracle = law.oracle(game)
    with Budget(None) as budget:
        assert oracle.outcome((items,)) == "N"
        result = next(oracle.winning_moves((items,))).result
        work = budget.work_done
    assert oracle.outcome(result) == "P"
    return work


@pytest.mark.parametrize(
    "name",
    [
        "staircase",
        "take 1 to 3",
        *(pytest.param(name, marks=pytest.mark.sweep) for name in ("moore", "one from any heaps")),
    ],
)
def test_the_work_for_a_winning_move_is_near_linear(name):
    """The only winning moves are at the far end."""
    law = ProvedList(proof_of(SPELLED[name][0]))
    short, long = (
        work_to_answer(law, law.statement.game, (12,) * length + (0, 10**9 + 3)) for length in (6000, 60_000)
    )
    assert long < 15 * short


def test_solve_finds_the_law_of_a_long_staircase_and_a_move():
    random = Random(0)
    stairs = [random.randint(0, 10**9) for _ in range(20_000)]
    answer = nimber.solve(STAIRCASE.game(*stairs), timeout=None)
    (after,) = answer.move.parts
    changed = [place for place, (old, new) in enumerate(zip(stairs, after, strict=True)) if old != new]
    assert (answer.outcome, answer.basis, nim_sum(after[1::2])) == ("N", "proof", 0)
    assert changed == [changed[0], changed[0] + 1]
    assert after[changed[0]] - stairs[changed[0]] == stairs[changed[1]] - after[changed[1]] > 0


def test_solve_takes_numbers_of_any_size():
    heaps = [10**40 + 1, 10**40, 7, 7, 7, 7, 2, 0]
    found = run_json("solve", NIM, "--misere", *heaps, "--all", "--timeout", 0)
    moves = [tuple(map(int, move[0])) for move in found["moves"]]
    assert (found["basis"], len(moves)) == ("proof", 5)
    assert {nim_sum(move) for move in moves} == {0}


@pytest.mark.parametrize(
    ("takes", "basis"),
    [("(1, 3, 4)", "proof"), pytest.param("divisors(h[i]) if is_prime(k)", "search", marks=pytest.mark.sweep)],
)
def test_whatever_is_known_of_one_heap_answers_for_a_list(takes, basis):
    heaps = list(range(300, 340))
    one = BruteForce(nimber.game(f"n -> n-k for k in {takes.replace('h[i]', 'n')}"))
    values = [one.grundy((n,)) for n in range(340)]
    game = nimber.game(f"*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in {takes}")
    answer = nimber.solve(game(*heaps), grundy=True, timeout=None)
    assert (answer.grundy, answer.basis) == (nim_sum(values[n] for n in heaps), basis)
    assert answer.move.parts in set(game._rules.moves(tuple(heaps)))
    assert nim_sum(values[n] for n in answer.move.parts[0]) == 0


def test_a_long_word_is_answered_from_its_runs():
    answer = nimber.solve(nimber.game(FLIP)("+" * 5000 + "-+++-" + "+" * 5000), timeout=None)
    assert (answer.outcome, answer.basis) == ("N", "proof")
    assert nimber.solve(answer.move, timeout=None).outcome == "P"


def test_a_contests_cases_are_answered_from_one_proof():
    cases = f"2\n9\n{10**9} 1 2 3 4 5 6 7 8\n9\n{10**9} 1 2 3 4 5 6 {10**9} 8\n"
    result = run("solve", STAIRCASE.rule, "--input", "T: n; h[n]", "--timeout", 0, input=cases)
    assert result.stdout.split() == ["P", "N"]


@pytest.mark.parametrize("saved", [False, True])
def test_one_law_serves_every_value_that_the_cases_give_a_parameter(saved, tmp_path, monkeypatch):
    rule, options, random = TAKE.format("m"), [], Random(0)
    if saved:
        nimber.discover(rule, grundy=True, timeout=None).save(tmp_path / "law.json")
        options = ["--law", tmp_path / "law.json"]
        monkeypatch.setattr(list_laws, "_law", None)
    monkeypatch.setattr(Solver, "search", None)
    cases = [(m, [random.randint(10**8, 10**9) for _ in range(length)]) for m in range(1, 9) for length in (2, 5, 9)]
    text = f"{len(cases)}\n" + "".join(f"{len(h)} {m}\n{' '.join(map(str, h))}\n" for m, h in cases)
    result = run("solve", rule, "--input", "T: k m; h[k]", "--timeout", 0, *options, input=text)
    assert result.stdout.split() == ["N" if nim_sum(x % (m + 1) for x in h) else "P" for m, h in cases]


def test_lists_of_many_lengths_get_one_law(monkeypatch):
    proved_law, lengths = finding.proved_law, []

    def of_one_length(statement):
        lengths.append(statement and len(statement.family.names))
        return proved_law(statement)

    monkeypatch.setattr(finding, "proved_law", of_one_length)
    lists = [[10**9 * (place % 4 == 1) + 10**8 for place in range(length)] for length in (2, 3, 4, 5, 6, 3)]
    lines = "".join(" ".join(map(str, h)) + "\n" for h in lists)
    result = run("solve", STAIRCASE.rule, "--batch", "-", "--timeout", 0, input=lines)
    assert result.stdout.split() == ["N" if nim_sum(h[1::2]) else "P" for h in lists]
    assert lengths == [2]


@pytest.mark.parametrize("name", ["staircase", "take 1 to 3"])
def test_a_game_that_holds_a_law_can_be_pickled(name):
    theorem = SPELLED[name][0]
    game = nimber.game(theorem.rule, law=law_of(theorem))
    move = nimber.solve(game(8, 10**20 + 1, 4)).move
    assert nimber.solve(pickle.loads(pickle.dumps(game))(8, 10**20 + 1, 4)).move.parts == move.parts


def test_a_law_explains_only_the_positions_that_it_covers(tmp_path):
    ones = Theorem(NIM, "sum(h) % 2 == 1", misere=True, start="*h where all(x <= 1 for x in h) -> h")
    law_of(ones).save(tmp_path / "law.json")
    inside, outside = (
        run("solve", NIM, "--misere", "--law", tmp_path / "law.json", "--explain", *heaps).stdout
        for heaps in ((1, 1, 1), (2, 2))
    )
    assert "exactly when sum(h) % 2 == 1.\nThat is so of every position where all(x <= 1 for x in h)." in inside
    assert "is P" in outside
    assert "sum(h)" not in outside


def test_a_law_answers_by_itself():
    law = pickle.loads(pickle.dumps(law_of(OTHERS["a symbolic limit"])))
    assert law.names == ("*h", "m")
    assert (law.outcome(10**30 + 3, 3, 9), law.outcome(10**30 + 3, 4, 9), law.outcome(9)) == ("P", "N", "P")
    assert pickle.loads(pickle.dumps(law_of(OTHERS["values of the staircase"]))).value(1, 10**30, 5) == 10**30
    assert law_of(SPELLED["a token steps right"][0]).outcome("1" * 999 + "0" * 999) == "N"
    for wrong in ((), (1, -1), ("1", 2)):
        with pytest.raises(nimber.InputError, match="this law takes whole numbers from 0 for"):
            law.outcome(*wrong)


def test_a_law_of_openings_answers_only_where_play_goes():
    theorem = OTHERS["letters between others"]
    law = law_of(theorem)
    with pytest.raises(nimber.InputError, match="is not a position"):
        law.outcome("aab")
    game = nimber.game(theorem.rule, law=law)
    answers = [nimber.solve(game(word), timeout=None) for word in ("abcab" * 100, "aabcc")]
    assert [answer.basis for answer in answers] == ["proof", "search"]


SAVED = ["staircase", "one from any heaps", "sorted openings", "a symbolic limit", "runs", "heaps by --start"]


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_law_is_proved_again(name, tmp_path):
    law = law_of(OTHERS.get(name) or SPELLED[name][0])
    law.save(tmp_path / "law.json")
    assert nimber.verify(tmp_path / "law.json", timeout=None).to_json() == law.to_json()
    assert law.verdict == "proved"


def test_a_saved_law_gives_answers_and_programs():
    path, rule = STORED / "law-v2-sweeps.json", SPELLED["one from any heaps"][0].rule
    found = run_json("solve", rule, *[10**20 + 1] * 50, "--law", path, "--timeout", 0)
    assert (found["move"], found["basis"]) == ([[str(10**20)] * 50], "proof")
    assert "Verdict: proved" in run("export", rule, "--law", path, "--timeout", 0).stdout
    assert "another game" in run("solve", TAKE.format(2), 1, 2, "--law", path, "--timeout", 0).stderr


def resealed(tmp_path, sample, formula=None, **changes):
    contents = json.loads((STORED / sample).read_text())
    del contents["checksum"]
    contents["certificate"] |= changes
    contents["formula"] = formula or contents["formula"]
    path = tmp_path / "law.json"
    path.write_text(json.dumps(contents | {"checksum": stored.checksum(contents)}))
    return path


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("law-v2-sweeps.json", {"formula": "all(x % 2 == 0 for x in h[:70])"}),
        ("law-v2-sweeps.json", {"strategies": []}),
        ("law-v2-sweeps.json", {"strategies": [{"clause": 0, "choices": {"d": "tuple(1 for x in h)"}}]}),
        ("law-v2-sweeps.json", {"strategies": [{"clause": -1, "choices": {}}]}),
        ("law-v2-sweeps.json", {"order": ""}),
        ("law-v2-sweeps.json", {"within": "len(h) == 1"}),
        ("law-v2-pieces.json", {"formula": 'xor(*[len(run) // 2 for run in split(s, "-")]) == 0'}),
        ("law-v2-pieces.json", {"heap": {}}),
    ],
)
def test_a_changed_file_is_refused_whatever_its_checksum(sample, changes, tmp_path):
    with pytest.raises(nimber.RefutedError, match="its proof fails"):
        nimber.verify(resealed(tmp_path, sample, **changes), timeout=None)


@pytest.mark.parametrize(
    ("sample", "changes", "message"),
    [
        ("law-v2-sweeps.json", {"order": "up"}, "'order' is unknown"),
        ("law-v2-sweeps.json", {"measures": [3]}, "not a string"),
        ("law-v2-sweeps.json", {"measures": ["sum(g)"]}, "unknown name g"),
        ("law-v2-sweeps.json", {"strategies": [3]}, "it has no 'choices'"),
        ("law-v2-sweeps.json", {"heap": {}}, "that of one heap, but the rule does not act on one item"),
        ("law-v2-pieces.json", {"heap": 3}, "'heap' is not an object"),
        ("law-v2-pieces.json", {"heap": {"period": "x"}}, "'preperiod'"),
    ],
)
def test_a_damaged_certificate_is_bad_input(sample, changes, message, tmp_path):
    with pytest.raises(nimber.InputError, match=f"(?s)is damaged: .*{message}"):
        nimber.verify(resealed(tmp_path, sample, **changes), timeout=None)
