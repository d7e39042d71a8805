"""Finding quotients, against published ones; and the checker, which must refuse every false claim."""

import json
import random
import shutil
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest
from support import BruteForce, run, run_json, seeds

import nimber
from nimber.discovery.quotients import pace
from nimber.discovery.quotients.finder import QuotientFinder
from nimber.engines.part_lists import CodeHeaps
from nimber.formats.stored import checksum
from nimber.model.budget import Budget, OutOfTime, OutOfWork
from nimber.proof.certify import certify
from nimber.proof.claims import PeriodClaim
from nimber.proof.prover import Unproved
from nimber.proof.quotients import QuotientClaim, SumStatement
from nimber.proof.statement import Statement
from nimber.rules.codes import read_code

PERIODIC = {
    "0.77": (40, 9, 12, 71),
    "0.123": (20, 5, 5, 5),
    "0.15": (42, 12, 10, 66),
    "0.34": (12, 3, 8, 7),
    "4.56": (8, 2, 4, 11),
    "0.716": (14, 4, 2, 22),
    "0.1232": (46, 12, 6, 6),
    "0.044": (40, 9, 36, 214),
    "0.644": (172, 7, 442, 3256),
    "0.4107": (506, 58, 24, 66),
}
"""Order, P-portion, period and preperiod, as Siegel's MisereSolver finds them."""

PARTIAL = [
    ("0.07", 24, 24),
    ("0.07", 25, 144),
    ("0.07", 33, 638),
    ("grundy", 28, 48),
    ("0.6", 16, 304),
    ("0.64", 13, 346),
]
"""A heap, and the order up to it, from the same program."""

KAYLES_RELATIONS = (
    "a^2=1 b^3=b bc^2=b c^3=c bd=bc cd=b^2 d^3=d be=bc ce=b^2 e^2=de bf=ab cf=ab^2c d^2f=f f^2=b^2 b^2g=g c^2g=g "
    "dg=cg eg=cg fg=ag g^2=b^2"
)


def rules_of(spec, misere=True):
    return nimber.game(spec, misere=misere)._rules


def claim_of(spec, top=float("inf")):
    finder = QuotientFinder(rules_of(spec))
    with Budget(600):
        finder.take_heaps(top)
    return finder.claim()


def refusal(spec, claim, parts=(), misere=True):
    with Budget(600), pytest.raises(Unproved) as caught:
        certify(SumStatement(rules_of(spec, misere), parts), claim)
    return str(caught.value)


@pytest.mark.parametrize("code", PERIODIC)
def test_published_quotients(code):
    found = nimber.quotient(code, timeout=600)
    assert (found.verdict, found.order, found.p_portion, found.period, found.preperiod) == ("proved", *PERIODIC[code])


@pytest.mark.parametrize(("code", "top", "order"), PARTIAL)
def test_published_partial_quotients(code, top, order):
    found = nimber.quotient(code, top, timeout=600)
    assert (found.verdict, found.order, found.max, found.period, found.note) == ("partial", order, top, None, None)


def test_the_presentation_of_kayles():
    found = nimber.quotient("kayles")
    assert found.generators == dict(zip("abcdefg", zip((1, 2, 5, 9, 12, 25, 27)), strict=True))
    assert " ".join(map("=".join, found.relations)) == KAYLES_RELATIONS
    assert found.p_elements == ["a", "b^2", "ac", "ac^2", "d", "ad^2", "e", "ade", "adf"]
    assert (found.elements[0,], found.elements[17,], len(found.elements)) == ("1", "d^2e", 71 + 12)


@pytest.mark.parametrize("top", [1, 2, 3, 4, 7, 8, 20, 40])
def test_nim_has_the_tame_quotients(top):
    order = 2 if top == 1 else 2 ** top.bit_length() + 2
    assert nimber.quotient("n -> n-k for k in 1..n", top).order == order


@pytest.mark.parametrize(
    "rule",
    [
        "n -> [i, n-k-i] for k in (1, 2) for i in 0..n-k",
        "pins -> [pins-k-left, left] for k in 1..2 for left in 0..(pins-k)//2",
        "n where n > 0 -> [] if n < 3; n-1; n-2; [i, n-k-i] for k in (1, 2) for i in 1..n",
    ],
)
def test_a_code_is_known_in_any_spelling(rule):
    found = nimber.quotient(rule)
    assert (found.verdict, found.order, found.period, found.preperiod) == ("proved", 40, 12, 71)


def test_compiled_and_interpreted_kernels_agree(monkeypatch):
    monkeypatch.setattr(pace, "_BY_PYTHON", 0)
    compiled = claim_of("0.15")
    monkeypatch.setattr(pace, "_BY_PYTHON", 1 << 60)
    monkeypatch.setattr(pace, "_PYTHON_SLICE", 7)
    monkeypatch.setattr(pace.Kernel, "loaded", False)
    interpreted = claim_of("0.15")
    assert all(np.array_equal(*pair) for pair in zip(compiled[:5], interpreted[:5], strict=True))


def test_a_search_that_is_stopped_goes_on_to_the_same_end():
    finder, seconds, stops = QuotientFinder(rules_of("0.152")), 0.0002, 0
    while finder.period is None:
        try:
            with Budget(600).share(seconds):
                finder.take_heaps(float("inf"))
        except OutOfWork:
            seconds, stops = seconds * 1.05, stops + 1
    assert stops > 20
    assert all(np.array_equal(*pair) for pair in zip(finder.claim()[:5], claim_of("0.152")[:5], strict=True))


@pytest.mark.parametrize("code", ["0.77", "4!.0", "0.3F", "C.1[72]", "4.[3]", "0.0", "8.01"])
def test_the_moves_of_a_code_are_those_of_its_rule(code):
    heaps, rules, sizes = CodeHeaps(read_code(code)), rules_of(code), np.arange(20)
    for heap in range(20):
        options = heaps.options(heap)
        listed = [
            row for group in options.groups for row in zip(*(sizes[each].tolist() for each in group), strict=True)
        ]
        assert sorted(listed) == sorted(sum(result, ()) for result in rules.moves((heap,)))
        assert (options.moves, options.stuck) == (len(listed), not listed)


def test_a_quotient_that_outgrows_the_budget_is_undecided_and_keeps_what_is_proved(tmp_path):
    path = tmp_path / "law.json"
    shown = run_json("quotient", "grundy", "--timeout", 600, "-o", path, code=3)
    assert [shown[key] for key in ("verdict", "order", "max", "period")] == ["unknown", 48, 28, None]
    assert shown["note"].startswith("at heap 29") and "infinite" not in shown["note"]
    law = nimber.verify(path)
    assert (law.verdict, law.max, law.to_json()["quotient"]["order"]) == ("partial", (28,), 48)


def test_what_was_found_early_is_kept_if_the_rest_cannot_be_checked(monkeypatch):
    def short_of_time(statement, claim):
        if len(claim.parts) > 1:
            raise OutOfTime("the time ran out")
        return certify(statement, claim)

    monkeypatch.setattr("nimber.laws.by_quotient.certify", short_of_time)
    monkeypatch.setattr("nimber.solver.growing._EARLY", -1)
    found = nimber.quotient("kayles", 30)
    assert (found.verdict, found.max, found.order) == ("unknown", 0, 1)
    assert found.note == "a quotient up to 30 was found, but not checked: the time ran out"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["n -> n-1; n if n == 3"], "a quotient needs play to end, and play can return to 3"),
        (["n -> n+1; n-1", "--max", "9"], "play can return to 0"),
        (["bash"], "the parameter m has no value"),
        (["cram", "--on", "2x2"], "a game on a grid has no quotient"),
        (["*h -> h[1:] if h"], "--arity"),
        (["kayles", "-o", "-"], "-o takes the name of a law file"),
    ],
)
def test_bad_input(words, cause):
    result = run("quotient", *words)
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(("rule", "top"), [("n where n <= 5 -> n+1; n+2", 5), ("n -> n+1; n+3; wins if n >= 10", 9)])
def test_a_finite_game_comes_to_an_end(rule, top):
    found = nimber.quotient(rule, timeout=600)
    assert (found.verdict, found.max) == ("partial", top)


def test_both_languages():
    assert "order 20, and its P-portion has size 5" in run("quotient", "0.123").stdout
    assert "阶为 20" in run("quotient", "0.123", "--lang", "zh").stdout


def test_a_survey_has_the_task(tmp_path):
    games, path = ["0.77", "0.07"], tmp_path / "rows.jsonl"
    rows = nimber.survey(["0.77", "nosuch"], task="quotient", timeout=600, jobs=1, output=path)
    assert [(row.get("verdict"), row.get("period")) for row in rows] == [("proved", 12), (None, None)]
    rows = nimber.survey(games, task="quotient", max=24, timeout=600, jobs=1, output=path)
    assert [(row["version"], row["verdict"], row["order"]) for row in rows] == [(2, "partial", 24)] * 2
    assert nimber.survey(games, task="quotient", max=24, timeout=600, output=path, on_row=pytest.fail) == rows


def test_stored_survey_rows_are_resumed(tmp_path):
    path = shutil.copy(Path(__file__).parent / "stored" / "survey-v2.jsonl", tmp_path)
    rows = nimber.survey(["0.77", "0.07"], task="quotient", max=24, output=path, on_row=pytest.fail)
    assert [(row["verdict"], row["order"]) for row in rows] == [("partial", 24)] * 2


# The checker


def is_true(game, claim, most_parts):
    """Whether `claim` labels every sum of a few parts as plain search does."""
    brute, rows = BruteForce(game), {0: np.arange(len(claim.losing))}
    for element in (queue := [0]):
        for step in claim.steps:
            if step[element] not in rows:
                rows[step[element]] = step[rows[element]]
                queue.append(step[element])
    for count in range(most_parts + 1):
        for places in combinations_with_replacement(range(len(claim.parts)), count):
            total = 0
            for place in places:
                total = rows[claim.elements[place]][total]
            if claim.losing[total] != (brute.outcome(tuple(claim.parts[place] for place in places)) == "P"):
                return False
    return True


@pytest.mark.parametrize(("code", "top"), [("0.77", 30), ("0.123", 12), ("0.07", 25), ("4!.0", 20)])
def test_every_changed_label_element_and_product_is_refused(code, top):
    claim, rng = claim_of(code, top)._replace(period=None), random.Random(top)
    order = len(claim.losing)

    def changed(array, place, value):
        array = array.copy()
        array[place] = value
        return array

    def other(value):
        return (value + rng.randrange(1, order)) % order

    for element in range(order):
        assert refusal(code, claim._replace(losing=changed(claim.losing, element, not claim.losing[element])))
    for place, element in enumerate(claim.elements):
        assert refusal(code, claim._replace(elements=changed(claim.elements, place, other(element))))
    for _ in range(50):
        place = rng.randrange(len(claim.steps)), rng.randrange(order)
        assert refusal(code, claim._replace(steps=changed(claim.steps, place, other(claim.steps[place]))))


@pytest.mark.parametrize(("code", "heap"), [("0.77", 9), ("0.77", 25), ("0.07", 25), ("0.07", 27)])
def test_no_old_element_serves_a_heap_that_enlarges_the_quotient(code, heap):
    claim = claim_of(code, heap - 1)
    longer = claim._replace(parts=[*claim.parts, (heap,)])
    reasons = {refusal(code, longer._replace(elements=np.append(claim.elements, x))) for x in range(len(claim.losing))}
    assert "one of its N-positions has no move to a P-position" in reasons


@pytest.mark.parametrize("seed", seeds(12, always=3))
def test_the_checker_accepts_just_the_true_claims(seed):
    """Every way to give the heaps up to 4 an element of the quotient of Nim's heaps up to 2."""
    rng, nim = random.Random(seed), claim_of("{1,2}", 2)
    code = f"0.{rng.choice('1357')}{rng.randrange(8)}{rng.randrange(8)}"
    game, accepted = nimber.game(code, misere=True), 0
    for elements in product(range(6), repeat=3):
        claim = nim._replace(parts=[(heap,) for heap in range(5)], elements=np.array([0, 1, *elements]))
        try:
            with Budget(600):
                certify(SumStatement(game._rules, ()), claim)
        except Unproved:
            assert 2 not in elements or not is_true(game, claim, 6)
        else:
            accepted += 1
            assert is_true(game, claim, 6)
    assert accepted <= 2


def test_each_condition_has_its_reason():
    claim, short = claim_of("0.77"), claim_of("0.77", 12)
    doubled = QuotientClaim(np.array([[1, 2, 3, 0]]), np.array([0, 1, 0, 1], bool), [(0,), (1,)], np.array([0, 1]))
    assert "not the least" in refusal("0.77", doubled)
    assert "do not give every element" in refusal("0.77", short._replace(steps=short.steps[:-1]))
    assert "no part" in refusal("0.77", short._replace(parts=short.parts[:-1], elements=short.elements[:-1]))
    assert "a part has no element" in refusal("0.77", short, [(13,)])
    assert "no move" in refusal("0.77", short, misere=False)
    assert "not before it" in refusal("0.77", short._replace(parts=short.parts[::-1]))
    assert "not a part" in refusal("0.77", short._replace(parts=[*short.parts[:-1], (-1,)]))
    assert "do not fit" in refusal("0.77", short._replace(elements=short.elements[1:]))
    assert "does not have" in refusal("0.77", short._replace(elements=short.elements - 1))
    for period in [PeriodClaim(70, 12), PeriodClaim(71, 6), PeriodClaim(71, 24), PeriodClaim(72, 12), (71, 12, 1)]:
        assert "that period" in refusal("0.77", claim._replace(period=PeriodClaim(*period)))
    assert "no theorem" in refusal("n -> n-k for k in 1..n", claim_of("{1,2}", 2)._replace(period=PeriodClaim(1, 1)))


def test_a_partial_quotient_proves_nothing_about_every_size():
    statement = Statement(nimber.game("0.77", misere=True)._family(2), grundy=False)
    with pytest.raises(Unproved, match="only a quotient with a period"):
        certify(statement, claim_of("0.77", 100))


def test_a_fault_planted_in_the_search_is_never_an_answer(monkeypatch):
    monkeypatch.setattr("nimber.discovery.quotients.candidate.Candidate._least_helpless", lambda *_: None)
    with pytest.raises(nimber.UndecidedError, match="fails the checker"):
        nimber.quotient("kayles", 40)
    game = nimber.game("kayles", misere=True)
    answer = nimber.solve(game(31), timeout=600)
    assert (answer.basis, answer.outcome) == ("search", "N")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda law, fields: fields["p_portion"].pop(), 1),
        (lambda law, fields: fields["elements"].__setitem__(9, 0), 1),
        (lambda law, fields: fields["steps"][2].reverse(), 1),
        (lambda law, fields: law.update(max=[31]), 1),
        (lambda law, fields: law.update(verdict="proved"), 1),
        (lambda law, fields: law.update(misere=False), 1),
        (lambda law, fields: law.update(rule="n -> n-1; n-2"), 1),
        (lambda law, fields: fields.update(period=[1, 1]), 1),
        (lambda law, fields: fields.update(parts=[["1", "2"]] * 31), 1),
        (lambda law, fields: fields.update(parts=[[1]] * 31), 2),
        (lambda law, fields: fields.update(period=[12]), 2),
        (lambda law, fields: fields.update(order=41), 2),
        (lambda law, fields: fields.update(steps=[None]), 2),
        (lambda law, fields: fields.pop("elements"), 2),
        (lambda law, fields: law.update(formula="n == 1"), 2),
    ],
)
def test_a_corrupted_law_file_is_refused(change, code, tmp_path):
    path = tmp_path / "law.json"
    nimber.quotient("kayles", 30).save(path)
    assert run("verify", path).exit_code == 0
    law = json.loads(path.read_text(encoding="utf-8"))
    change(law, law["certificate"]["quotient"])
    path.write_text(json.dumps(law | {"checksum": checksum(law)}), encoding="utf-8")
    assert run("verify", path).exit_code == code
