"""A formula for every length that someone else gives: to `check`, in a law file, and as `solve` quotes it."""

import json
from itertools import count
from pathlib import Path

import pytest
from list_games import (
    EXPLODING,
    FLIP,
    HOP,
    LATIN,
    MOORE,
    NIM,
    NOT_TWICE,
    NOT_TWICE_START,
    ONE_FROM_EACH,
    RARE_MOVE,
    TAKE,
)
from support import run, run_json

import nimber
from nimber.formats import stored
from nimber.model import budget
from nimber.solver import list_laws

SAMPLE = Path(__file__).parent / "stored" / "law-v2-lists.json"


def sweep(*values):
    return pytest.param(*values, marks=pytest.mark.sweep)


def test_a_right_formula_with_no_proof_is_checked():
    found = nimber.check(f"{HOP} and runs(s)", "inversions(s) % 2 == 0", timeout=None)
    assert (found.verdict, found.counterexample) == ("checked", None)
    assert found.note == "the rule uses runs on a sequence"
    assert found.to_json()["tested"]["local"]["length"] > 40


@pytest.mark.parametrize(
    ("game", "formula", "shortest"),
    [
        (nimber.game(NIM), "sum(h) % 2 == 0", (2,)),
        (nimber.game(HOP), 'count(s, "10") % 2 == 0', ("100",)),
        sweep(nimber.game(NIM, misere=True), "xor(*h) == 0", ()),
        sweep(nimber.game(NOT_TWICE, start=NOT_TWICE_START), "sum(h) % 2 == 0", (2,)),
        sweep(nimber.game(TAKE.format("m")), "xor(*h) == 0", (1, 0)),
        sweep(nimber.game(TAKE.format(1000)), "xor(*h) == 0", (1001,)),
        sweep(nimber.game(NIM), "xor(*h) % 128 == 0", (128,)),
        sweep(nimber.game(NIM), "xor(*h) == 0 and len(h) != 17", (0,) * 17),
        sweep(nimber.game(NIM), "xor(*h[:70]) == 0", (0,) * 70 + (1,)),
        sweep(nimber.game(NIM + "; h[1:] if len(h) > 50"), "xor(*h) == 0", (0,) * 51),
        sweep(nimber.game(ONE_FROM_EACH.format(7)), "all(x % 2 == 0 for x in h)", (1,) * 8),
        sweep(nimber.game(MOORE.format(5)), "max(h, default=0) <= 1 and sum(h) % 6 == 0", (2,) * 6),
        sweep(nimber.game(NIM), "xor(*h) == 0 and h != (3, 1, 2, 0, 3, 1, 2)", (3, 1, 2, 0, 3, 1, 2)),
        (nimber.game(LATIN + 's[5:] if s[:5] == "hello"'), "True", ("hello",)),
        sweep(nimber.game(LATIN + 's[4:] if tuple(s[:4]) == ("g", "a", "m", "e")'), "True", ("game",)),
    ],
)
def test_a_wrong_formula_gets_its_shortest_counterexample(game, formula, shortest):
    found = nimber.check(game, formula, timeout=None)
    assert (found.verdict, found.counterexample) == ("refuted", shortest)


def test_a_move_that_no_test_met_is_named():
    found = nimber.check(f"{NIM}; {RARE_MOVE}", "xor(*h) == 0", timeout=None)
    assert found.verdict == "checked"
    assert "But beware" in found.text()
    assert f"has the move '{RARE_MOVE}'" in found.note


def test_a_refutation_shows_the_move():
    result = run("check", FLIP, 'count(s, "++") % 2 == 0', "--timeout", 0)
    assert result.exit_code == 1
    assert 'refuted at s = "++++"' in result.stdout
    assert "The move to +--+ shows it" in result.stdout


def test_values_are_checked_too():
    found = run_json("check", TAKE.format(2), "xor(*h)", "--grundy", "--timeout", 0, code=1)
    assert found["counterexample"] == ["3"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [("xor(*h) == 0 and max(h) >= 0", "give it default=0"), ("sorted(h)", "a number or a truth value")],
)
def test_a_formula_that_fails_is_bad_input(formula, message):
    with pytest.raises(nimber.InputError, match=message):
        nimber.check(NIM, formula, timeout=None)


@pytest.mark.sweep
def test_nothing_is_called_checked_where_nothing_could_be_searched():
    found = nimber.check(f"{EXPLODING} and gcd(*h)", "sum(h[:1]) % 2 == 0", timeout=None)
    assert found.verdict == "unknown"
    assert "too many moves" in found.note


@pytest.mark.sweep
@pytest.mark.parametrize("arguments", [[FLIP, "--grundy"], [TAKE.format("m")], [TAKE.format("m"), "-p", "m=2"]])
def test_a_saved_law_is_tested_again(arguments, tmp_path):
    path = tmp_path / "law.json"
    found = run_json("discover", *arguments, "-o", path, "--timeout", 0)
    again = run_json("verify", path, "--timeout", 0)
    assert json.loads(path.read_text())["version"] == 2
    assert again | {"tested": None} == found | {"tested": None}


def resealed(tmp_path, **changes):
    contents = {key: value for key, value in json.loads(SAMPLE.read_text()).items() if key != "checksum"} | changes
    path = tmp_path / "law.json"
    path.write_text(json.dumps(contents | {"checksum": stored.checksum(contents)}))
    return path


def test_a_file_with_a_wrong_law_is_refused_whatever_its_checksum(tmp_path):
    with pytest.raises(nimber.RefutedError, match=r'its formula is wrong at s = "\+\+"$'):
        nimber.verify(resealed(tmp_path, formula="len(s) >= 0"), timeout=None)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"verdict": "proved"}, "it has no 'certificate'"),
        ({"verdict": "guessed"}, "its verdict is 'guessed'"),
        ({"rule": "n -> n - 1"}, "neither lists nor words"),
        ({"lists": {"kind": "oracle", "least": 0, "reading": []}}, "'kind'"),
        ({"lists": {"kind": "pieces", "least": 0, "reading": [{"key": "lists.pieces", "values": {}}]}}, "'reading'"),
        ({"lists": {"kind": "pieces", "least": 0, "reading": [3]}}, "'reading'"),
        ({"lists": []}, "its 'lists' is not an object"),
        ({"lists": None}, "'lists'"),
        ({"formula": "len(t) == 0"}, "unknown name t"),
        ({"version": 5}, "version 5"),
    ],
)
def test_a_damaged_file_is_bad_input(changes, message, tmp_path):
    with pytest.raises(nimber.InputError, match=message):
        nimber.verify(resealed(tmp_path, **changes))


def test_a_law_of_a_fixed_few_numbers_is_still_written_as_version_1(tmp_path):
    nimber.discover("{1,2}", timeout=None).save(tmp_path / "law.json")
    assert json.loads((tmp_path / "law.json").read_text())["version"] == 1


@pytest.mark.sweep
def test_solve_quotes_a_checked_law_and_does_not_answer_from_it(monkeypatch):
    """The clock stands still until the law is found, and then the time is up."""
    find = list_laws.find_list_law

    def find_in_all_the_time(statement):
        law = find(statement)
        monkeypatch.setattr(budget, "monotonic", count(0, 0.5).__next__)
        return law

    monkeypatch.setattr(budget, "monotonic", lambda: 0.0)
    monkeypatch.setattr(list_laws, "find_list_law", find_in_all_the_time)
    result = run("solve", f"{NIM} if gcd(*h) > 0", *range(1000, 1012), "--timeout", 10)
    assert result.exit_code == 3
    assert "the law 'xor(*h) == 0' is checked, but not proved, and by it the position is P" in result.stderr
