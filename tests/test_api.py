"""What every public function and result has in common."""

import copy
import pickle
import random

import pytest
from support import run_json

import nimber
from nimber.arith.decimal import brief, to_decimal
from nimber.arith.golden import lowest_fib, zeckendorf, zeckendorf_upwards
from nimber.model import budget
from nimber.solver import checking

NIM = nimber.game("nim")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_refuted_formula_in_json(language):
    found = run_json("check", "{1,3,4}", "n % 2 == 0", "--lang", language, code=1)
    assert (found["verdict"], found["counterexample"]) == ("refuted", ["4"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: nimber.moves(NIM(3), limit=-1),
        lambda: nimber.solve(NIM(3), limit=None),
        lambda: nimber.game("nim", start=3),
        lambda: nimber.load(3),
        lambda: nimber.verify(None),
        lambda: nimber.table(NIM, 3).save(None),
        lambda: nimber.chart(NIM, 3).save(3),
        lambda: nimber.period(NIM, "9"),
        lambda: nimber.period(NIM, 9, checkpoint=3),
    ],
)
def test_an_argument_of_the_wrong_kind_is_an_input_error(call):
    with pytest.raises(nimber.InputError):
        call()


def test_a_variant_keeps_or_changes_the_convention():
    misere = nimber.game("nim", misere=True)
    assert (nimber.game(misere).misere, nimber.game(misere, misere=False).misere) == (True, False)


def test_results_hold_the_very_game_that_was_given():
    assert nimber.solve(NIM(1, 2)).move.games[1] is NIM is nimber.table(NIM, 3).game


def test_results_hold_the_very_position_and_the_very_copy_that_were_given():
    position, twin = NIM(3, 4, 5), copy.copy(NIM)
    assert nimber.solve(position).position is position
    assert nimber.moves(twin(1, 2))[0].position.games[0] is twin


def test_an_answer_can_be_made_by_hand():
    answer = nimber.Answer(nimber.game("nim")(2, 2), "P")
    answer.basis, answer.grundy = "theorem", 0
    assert str(answer) == "nim 2 2 is P: the player to move loses.\nBasis: theorem"
    assert answer.to_json()["grundy"] == "0"


def test_an_answer_can_be_pickled_and_copied():
    answer = nimber.solve(nimber.game("nim")(3, 4, 5), all=True)
    for twin in (pickle.loads(pickle.dumps(answer)), copy.deepcopy(answer)):
        assert (twin.move, twin.to_json()) == (answer.move, answer.to_json())


def test_changing_the_json_of_an_answer_changes_no_other():
    position = NIM(3, 4, 5)
    answer = nimber.solve(position)
    answer.to_json()["move"][1][0] = 4
    assert answer.to_json()["move"] == nimber.solve(position).to_json()["move"] == [["1"], ["4"], ["5"]]


@pytest.mark.parametrize(("timeout", "seconds", "shown"), [(0, 3600, True), (100, 50, True), (2, 5, False)])
def test_only_the_timeout_keeps_check_from_showing_the_move(timeout, seconds, shown, monkeypatch):
    now, refutation = [0.0], checking.refutation

    def slow(*args):
        now[0] += seconds
        budget.current().check()
        return refutation(*args)

    monkeypatch.setattr(budget, "monotonic", lambda: now[0])
    monkeypatch.setattr(checking, "refutation", slow)
    found = nimber.check("{1,3,4}", "n % 2 == 0", timeout=timeout)
    assert (found.counterexample, found.move is not None) == ((4,), shown)


def test_one_long_number_is_not_a_long_list():
    assert run_json("solve", "bash", 5, "-p", "m=10^100000")["move"] == [["0"]]


@pytest.mark.parametrize("seed", range(20))
def test_long_numbers_by_halves(seed):
    rng = random.Random(seed)
    n = rng.getrandbits(rng.randint(500, 6000))
    terms = list(zeckendorf(n))
    assert sum(terms) == n
    for number in (n, terms[0], terms[0] - 1, terms[0] + 1, sum(terms[:3])):
        assert list(zeckendorf_upwards(number)) == list(zeckendorf(number))[::-1]
        assert lowest_fib(number) == min(zeckendorf(number))
    for number in (n, -n, 10 ** rng.randint(600, 2000)):
        text = to_decimal(number)
        assert brief(number) == f"{text[:12]}...{text[-12:]} ({len(text.lstrip('-'))} digits)"
