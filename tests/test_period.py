"""Codes as games, their shapes, periods, and answers from periods."""

import json
import random
from functools import reduce
from itertools import islice
from operator import not_, xor

import pytest
from support import BruteForce, run, run_json

import nimber
from nimber.discovery.periods import PeriodFinder
from nimber.laws.by_period import PeriodOracle
from nimber.laws.splits import Splits
from nimber.model.budget import Budget
from nimber.proof.periods import Periodic, Window
from nimber.proof.shapes import shape_of
from nimber.proof.statement import Statement
from nimber.rules.codes import read_code

KAYLES = "n -> [i, n-k-i] for k in (1, 2) for i in 0..n-k"


def by_definition(code, count):
    """The Grundy values of a code, with nothing of nimber's but the digits."""
    code, values = read_code(code), [0]
    for n in range(1, count):
        seen = set()
        for k in range(n + 1):
            digit, m = code.digit(k), n - k
            splits = [()] * (m == 0) + [(m,)] * (m > 0)
            splits += [(i, m - i) for i in range(1, m) if digit & 4 and not (code.unequal and k == 0 and 2 * i == m)]
            splits += [(i, j, m - i - j) for i in range(1, m) if digit & 8 for j in range(1, m - i)]
            seen |= {reduce(xor, (values[x] for x in left), 0) for left in splits if digit >> len(left) & 1}
        values.append(next(value for value in range(len(seen) + 1) if value not in seen))
    return values


def random_code(rng, digits="01234567"):
    return rng.choice(["0", "0", "4", "4!"]) + "." + "".join(rng.choices(digits, k=rng.randint(1, 3)))


@pytest.mark.parametrize("seed", range(30))
def test_a_code_means_what_its_digits_say(seed):
    rng = random.Random(seed)
    code = random_code(rng, "0123456789ABCDEF") + rng.choice(["", "", "[3]", "[07]", "[1A2]"])
    game = nimber.game(code)
    brute = BruteForce(game)
    assert [brute.grundy((n,)) for n in range(22)] == by_definition(code, 22)
    assert nimber.table(game, 21, grundy=True).values.tolist() == by_definition(code, 22)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0.7G", "digits from 0 to F"), ("3.7", "starts with"), ("0.[3", "brackets"), ("0.[]", "brackets")],
)
def test_a_bad_code_is_refused(text, cause):
    with pytest.raises(nimber.InputError, match=cause):
        nimber.game(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (KAYLES, "0.77"),
        ("h -> [x, h-2-x] for x in 0..h", "0.07"),
        ("n where n >= 1 -> [i, n-i] for i in 1..n if 2*i != n", "4!.0"),
        ("n -> v for v in 0..n-1; [i, n-i] for i in 1..n-1", "4.[3]"),
        ("n -> [max(i-1, 0), max(n-i-2, 0)] for i in 0..n-1", "0.137"),
        ("n -> [i, j, n-1-i-j] for i in 0..n for j in 0..n", "0.F"),
        (KAYLES + " if n != 150", None),
        (KAYLES + " if i != 200 or n < 250", None),
        (KAYLES + " if i % 2 == 0", None),
        (KAYLES.replace("n ->", "n where n != 90 ->"), None),
        (KAYLES + "; n", None),
    ],
)
def test_the_code_of_a_rule_is_proved_not_guessed(text, code):
    game = nimber.game(text)
    assert shape_of(game._rules).code == (code and read_code(code))
    if code is not None:
        brute = BruteForce(game)
        expected = [-1 if game._rules.fault((n,)) else brute.grundy((n,)) for n in range(30)]
        assert nimber.table(game, 29, grundy=True).values.tolist() == expected


# From github.com/tczajka/octal-games (57e893a) and Winning Ways.
@pytest.mark.parametrize(
    ("game", "period", "preperiod"),
    [
        ("kayles", 12, 71), (KAYLES, 12, 71), ("dawson", 34, 52), ("dawson-kayles", 34, 53), ("0.4", 34, 54),
        ("4.0", 2, 1), ("0.1", 1, 2), ("0.45", 20, 498), ("0.156", 349, 3479), ("4.005", 79, 31),
        ("0.0330003", 5, 0), ("{1,2}", 3, 0), ("{1,3}", 2, 0), ("{2,4,7}", 3, 8), ("0.127", 4, 46578),
    ],
)  # fmt: skip
def test_published_periods(game, period, preperiod):
    found = run_json("period", game)
    assert [found[key] for key in ("verdict", "period", "preperiod", "saltus")] == ["proved", period, preperiod, 0]


@pytest.mark.parametrize("code", ["0.4", "0.04", "0.004"])
@pytest.mark.parametrize("top", range(1, 9))
def test_leading_zeros_prove_no_period(code, top):
    assert nimber.period(code, top).verdict != "proved"


@pytest.mark.parametrize(("code", "top"), [("0.9", 18), ("0.8B", 14), ("n -> n-k*k for k in 1..n", 24)])
def test_a_repeating_prefix_is_no_proof(code, top):
    assert nimber.period(code, top).verdict != "proved"


@pytest.mark.parametrize(("game", "found"), [("lasker", (1, 4, 4)), ("0.[3]", (0, 1, 1)), ("0.[03]", (0, 2, 1))])
def test_the_checker_proves_a_saltus(game, found):
    result = nimber.period(game)
    assert (result.verdict, result.preperiod, result.period, result.saltus) == ("proved", *found)


@pytest.mark.parametrize("seed", range(40))
def test_whatever_a_window_proves_goes_on(seed):
    rng = random.Random(seed)
    code = random_code(rng, "0123456789BC" if seed % 4 == 0 else "01234567")
    values = nimber.table(code, 90 if seed % 4 == 0 else 600, grundy=True).values
    window = shape_of(nimber.game(code)._rules).window
    assert isinstance(window, Window)
    for start in range(12):
        for period in range(1, 9):
            if window.proves(Periodic(start, period, 0, values)):
                assert (values[start + period :] == values[start:-period]).all(), (code, start, period)


def test_the_verdict_says_how_far_it_looked():
    assert run_json("period", "0.6", "--max", 500, code=3) | {"note": None} == {
        "verdict": "unknown", "period": None, "preperiod": None, "saltus": None, "grundy": True, "max": 500,
        "note": None,
    }  # fmt: skip
    assert [nimber.period("0.77", top).verdict for top in (166, 167)] == ["checked", "proved"]
    assert nimber.period(lambda n: [n - k for k in (1, 2) if k <= n and len(str(n))], 100).verdict == "checked"


def test_misere_play_has_a_period_of_outcomes():
    found = nimber.period(nimber.game("{1,2}", misere=True))
    assert (found.verdict, found.period, found.grundy, found.values[:3].tolist()) == ("proved", 3, False, [1, 0, 1])
    kayles = nimber.table(nimber.game("kayles", misere=True), 21).values
    assert [n for n in range(22) if kayles[n] == 0] == [1, 4, 9, 12, 20]
    finder = PeriodFinder(Statement(nimber.game("kayles", misere=True)._family(), grundy=False))
    with Budget().share(0.3):  # The values that were searched outlive the budget.
        assert (finder.run().heaps > 10, finder.finding.cut_short) == (True, True)
    assert nimber.period(nimber.game("4.0", misere=True), 14).verdict == "proved"
    assert nimber.period(nimber.game("0.07", misere=True), 30).verdict == "checked"


def test_a_period_must_be_right_about_what_is_a_position():
    found = nimber.period("n where n < 1000 -> n-1")
    assert (found.verdict, found.period, found.preperiod) == ("proved", 1, 1000)
    assert nimber.period("n where n < 1000 -> n-1", 300).verdict == "checked"


def test_discover_gives_a_verdict_however_little_time_it_has():
    assert nimber.discover("0.6", timeout=1e-4).verdict == "unknown"


def test_a_period_needs_one_heap():
    assert "one heap" in run("period", "wythoff").stderr


@pytest.mark.parametrize("game", ["0.77", KAYLES, "0.137", "4!.3", "0.35", "{2,5,7}", "0.B"])
def test_moves_by_the_code_are_all_the_moves(game):
    rules, found = nimber.game(game)._rules, nimber.period(game, 300)
    if found.verdict != "proved" or found.saltus:
        periodic = Periodic(len(found.values), 1, 0, found.values)
    else:
        periodic = Periodic(found.preperiod, found.period, 0, found.values)
    oracle, code = PeriodOracle(rules, periodic), shape_of(rules).code
    for heap, value in [(0, 0), (1, 0), (2, 1), (9, 2), (200, 0), (201, 3), (255, 5)]:
        by_code = Splits(rules, periodic, xor, not_).by_code(code, heap, value)
        assert set(by_code) == set(oracle.moves_to((heap,), value)), (heap, value)


@pytest.mark.parametrize("game", ["0.77", KAYLES, "dawson", "lasker", "{2,5,7}"])
def test_a_winning_move_at_any_size(game):
    game = nimber.game(game)
    for position in (game(10**100, 17), game(5, 10**100 + 3), game(10**100 + 1)):
        answer = nimber.solve(position, all=True, limit=3)
        assert answer.basis == "period"
        assert (answer.move is None) == (answer.outcome == "P")
        for move in islice(answer.moves, 3):
            assert nimber.solve(move).outcome == "P"
            assert sum(x for (x,) in move) <= sum(x for (x,) in position)


def test_a_code_joins_a_sum():
    assert run_json("solve", "nim", 3, "+", ".77", 5, "+", "0.[3]", 7)["grundy"] == str(3 ^ 4 ^ 7)


@pytest.mark.parametrize("options", [[], ["--grundy"], ["--heaps", 2]])
@pytest.mark.parametrize("game", ["dawson", "n where n >= 1 -> [i, n-i] for i in 1..n"])
def test_discover_uses_a_period(game, options, tmp_path):
    law = run_json("discover", game, *options, "-o", tmp_path / "law.json")
    assert law["verdict"] == "proved"
    assert law["period"] is not None
    assert run_json("verify", tmp_path / "law.json")["formula"] == law["formula"]
    assert run_json("solve", game, "10^30", "--law", tmp_path / "law.json")["basis"] == "period"
    if "--heaps" not in options:
        values = nimber.table(game, 300, grundy=True).values.tolist()
        claimed = [eval(law["formula"], {"n": n}) for n in range(1, 301)]
        assert claimed == [value if options else value == 0 for value in values[1:]]


@pytest.mark.parametrize(("key", "value"), [("period", 17), ("preperiod", 51), ("period", 0)])
def test_a_false_period_in_a_law_file_is_refused(key, value, tmp_path):
    nimber.discover("dawson").save(path := tmp_path / "law.json")
    contents = json.loads(path.read_text())
    contents["certificate"][key] = value
    path.write_text(json.dumps(contents))
    with pytest.raises(nimber.RefutedError, match="proof fails"):
        nimber.verify(path)
