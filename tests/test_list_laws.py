"""`discover` for lists and words of any length. With no timeout, counted work alone decides what is found."""

import inspect
from functools import reduce
from itertools import groupby, takewhile
from operator import xor
from random import Random
from typing import Any, NamedTuple

import pytest
from list_games import (
    CHOMP,
    EXPLODING,
    FLIP,
    HOP,
    LATIN,
    MOORE,
    NIM,
    NOT_TWICE,
    NOT_TWICE_START,
    RARE_MOVE,
    TAKE,
    assert_agrees_with_search,
    function_of,
    statement_of,
)
from support import BruteForce, run, run_json, set_clock

import nimber
from nimber.laws.trials.draws import Draws


def nim_sum(values):
    return reduce(xor, values, 0)


DAWSONS_KAYLES = BruteForce(nimber.game("n -> [i, n-2-i] for i in 0..n-2"))


def flip_value(s):
    return nim_sum(DAWSONS_KAYLES.grundy((len(run),)) for run in s.split("-"))


def first_heap_loses(*h):
    ones = len(list(takewhile(lambda x: x == 1, h)))
    return ones % 2 == (ones < len(h))


def trailing_ones(n):
    return (n ^ n + 1).bit_length() - 1


def zeros_after_ones(s):
    return sum(s.count("0", i) for i in range(len(s)) if s[i] == "1")


class Case(NamedTuple):
    """`truth` takes the parameters, the leading numbers, and the items or the word. `formula` is pinned if given."""

    game: nimber.Game
    truth: Any
    kind: str = "formula"
    formula: str | None = None
    grundy: bool = False
    verdict: str = "proved"


QUICK = {
    "nim": Case(nimber.game(NIM), lambda *h: nim_sum(h) == 0, "pieces", formula="xor(*h) == 0"),
    # Codeforces 1396B
    "a start that adds a leading number": Case(
        nimber.game(NOT_TWICE, start=NOT_TWICE_START),
        lambda *h: 2 * max(h) <= sum(h) and sum(h) % 2 == 0,
        formula="2 * max(h) <= sum(h) and sum(h) % 2 == 0",
        verdict="checked",
    ),
    "a parameter": Case(nimber.game(TAKE.format("m")), lambda m, *h: nim_sum(x % (m + 1) for x in h) == 0, "pieces"),
    "runs of a word": Case(nimber.game(FLIP), lambda s: flip_value(s) == 0, "pieces"),
}
MORE = {
    "misère": Case(nimber.game(NIM, misere=True), lambda *h: nim_sum(h) == (max(h, default=0) <= 1)),
    # CodeChef GAMEOFPILES1
    "a goal": Case(
        nimber.game(
            "*h -> put(h, i, h[i]-1) for i in range(len(h)); wins if min(h) == 0",
            start="*h where len(h) >= 1 and min(h) >= 1 -> h",
        ),
        lambda *h: min(h) > 1 and sum(h) % 2 == 0,
    ),
    "a leading number": Case(
        nimber.game("k, *h where k >= 1 -> (k, *put(h, i, h[i]-k)) for i in range(len(h))"),
        lambda k, *h: sum(x // k for x in h) % 2 == 0,
        "pieces",
    ),
    "a large constant": Case(
        nimber.game(TAKE.format(1000)),
        lambda *h: nim_sum(x % 1001 for x in h) == 0,
        "pieces",
        formula="xor(*[n % 1001 for n in h]) == 0",
    ),
    "the rule's own splits": Case(
        nimber.game('s of "+-" -> [s[:i], s[i+2:]] for i in range(len(s)-1) if s[i:i+2] == "++"'),
        flip_value,
        "pieces",
        grundy=True,
    ),
    "a list that opens as a sum of heaps": Case(
        nimber.game("lasker", start="*h -> [x for x in h]"),
        lambda *h: nim_sum(x + {3: 1, 0: -1}.get(x % 4, 0) for x in h if x) == 0,
        "pieces",
    ),
    "heaps that open in brackets": Case(
        nimber.game("n -> n-k for k in 1..n//2", start="*h -> [(x,) for x in h]"),
        lambda *h: nim_sum((x + 1) // (x + 1 & -x - 1) // 2 for x in h) == 0,
        "pieces",
        verdict="checked",
    ),
    # Luogu P2148
    "pairs of heaps": Case(
        nimber.game(
            "*h -> h[:i] + (a, x-a) + h[i+2:] for i in range(0, len(h), 2) for x in h[i:i+2] for a in 1..x-1",
            start="*h where len(h) % 2 == 0 and min(h, default=1) >= 1 -> h",
        ),
        lambda *h: nim_sum(trailing_ones(a - 1 | b - 1) for a, b in zip(h[::2], h[1::2], strict=True)) == 0,
        "pieces",
        verdict="checked",
    ),
    "the least item": Case(
        nimber.game("*h where len(h) >= 1 -> tuple(x-k for x in h) for k in 1..20"),
        lambda *h: min(h) % 21 == 0,
        formula="min(h) % 21 == 0",
    ),
    "records": Case(
        nimber.game("*h -> h[:find(h, max(h))] if h"),
        lambda *h: sum(x > max(h[:i], default=-1) for i, x in enumerate(h)) % 2 == 0,
        formula="len(set(running_max(h))) % 2 == 0",
        verdict="checked",
    ),
    "values": Case(nimber.game(TAKE.format(3)), lambda *h: nim_sum(x % 4 for x in h), "pieces", grundy=True),
    "staircase": Case(
        nimber.game("*h -> put(put(h, i, h[i]-k), i-1, h[i-1]+k) for i in 1..len(h)-1 for k in 1..h[i]"),
        lambda *h: nim_sum(h[1::2]) == 0,
        formula="xor(*h[1::2]) == 0",
    ),
    "a narrow where": Case(
        nimber.game(
            "*h where all(x < y for x, y in zip(h, h[1:])) -> "
            "put(h, i, v) for i in range(len(h)) for v in (h[i-1]+1 if i > 0 else 0)..h[i]-1"
        ),
        lambda *h: nim_sum([y - x - 1 for x, y in zip((-1, *h), h, strict=False)][::-2]) == 0,
    ),
    "only the first heap": Case(
        nimber.game("*h where all(x >= 1 for x in h) -> put(h, 0, v) if h for v in 1..h[0]-1; h[1:] if h"),
        first_heap_loses,
    ),
    "the plain spelling": Case(
        nimber.game("*h -> tuple(x-d for x, d in zip(h, ds)) for ds in product((0, 1), repeat=len(h)) if sum(ds) > 0"),
        lambda *h: not any(x % 2 for x in h),
        formula="all(x % 2 == 0 for x in h)",
    ),
    "Moore's Nim": Case(
        nimber.game(MOORE.format(4)),
        lambda *h: all(sum(x >> bit & 1 for x in h) % 5 == 0 for bit in range(40)),
        formula="all(sum((x >> b) & 1 for x in h) % 5 == 0 for b in range(bit_length(max(h, default=0))))",
        verdict="checked",
    ),
    "inversions": Case(nimber.game(HOP), lambda s: zeros_after_ones(s) % 2 == 0),
    "an automaton": Case(
        nimber.game('s of "ab" -> s[1:] if s; s[2:] if s[:1] == "a" and len(s) > 1; s[3:] if s[:3] == "bba"'),
        lambda s: BruteForce(MORE["an automaton"].game).outcome(((s,),)) == "P",
        "automaton",
    ),
    "Chinese letters": Case(
        nimber.game('s of "黑白" -> s[:i] + s[i+1:] for i in range(len(s)) if s[i] == "黑"'),
        lambda s: s.count("黑") % 2 == 0,
        formula='count(s, "黑") % 2 == 0',
    ),
    "runs of equal letters": Case(
        nimber.game('s of "abc" -> s[:i] + s[i+1:] for i in 1..len(s)-1 if s[i] == s[i-1]'),
        lambda s: (len(s) - len(list(groupby(s)))) % 2 == 0,
    ),
}


def large_points(game):
    """Random lists are nearly all N, so each also comes with last items that could make it P, and five times over."""
    statement = statement_of(game)
    draws, random = Draws(statement), Random(0)
    for length, top in 12 * [(3, 5), (6, 3000), (13, 2), (40, 9), (90, 10**9)]:
        if (point := draws.member(length - random.randrange(2), top)) is None:
            continue
        yield point
        if not statement.is_word:
            near = [(*point[:-1], last) for last in (*range(8), nim_sum(point[:-1]), sum(point[:-1]) + 1)]
            near.append(point + 4 * statement.items(point))
            yield from (other for other in near if draws.parts(other) is not None)


@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(name, marks=pytest.mark.sweep) for name in MORE)])
def test_a_law_is_found_and_holds_far_beyond_search(name):
    case = (QUICK | MORE)[name]
    law = nimber.discover(case.game, grundy=case.grundy, timeout=None)
    assert (law.verdict, law.max, law.to_json()["kind"]) == (case.verdict, None, case.kind)
    assert law.formula == (case.formula or law.formula)
    assert_agrees_with_search(case.game, law.formula, grundy=case.grundy)
    claim, points = function_of(case.game, law.formula), list(large_points(case.game))
    truths = [case.truth(*point) for point in points]
    assert len(set(truths)) > 1
    assert list(map(claim, points)) == truths


def test_the_verdict_says_what_was_tested_and_gives_no_answer():
    rule = NIM.replace("range(len(h))", "range(gcd(len(h), 0))")
    law = nimber.discover(rule, timeout=None)
    assert law.note == "the rule has a loop that goes over something other than the list"
    tested = law.to_json()["tested"]
    assert tested["searched"]["positions"] > 1000
    assert tested["local"]["length"] >= 40
    for language, verdict in (("en", "checked at many lengths, but not proved"), ("zh", "但未证明")):
        assert verdict in law.text(language)
        assert all(f"{reach['positions']:,}" in law.text(language) for reach in tested.values())
    for use in (lambda: law.outcome(1, 2, 3), lambda: nimber.game(rule, law=law)):
        with pytest.raises(nimber.NimberError, match="only a proved law gives answers"):
            use()


@pytest.mark.sweep
def test_a_slower_machine_finds_the_same(monkeypatch):
    def found():
        return nimber.discover(nimber.game(NOT_TWICE, start=NOT_TWICE_START), timeout=10_000).to_json()

    first = found()
    set_clock(monkeypatch, 3)
    assert found() == first


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["x", "n", "run", "block", "i", "max"])
def test_the_name_of_the_list_does_not_matter(name):
    game = nimber.game(f"*{name} -> put({name}, j, {name}[j]-k) for j in range(len({name})) for k in (1, 3, 4)")
    law = nimber.discover(game, timeout=None)
    assert_agrees_with_search(game, law.formula)
    assert [function_of(game, law.formula)((700, last)) for last in range(7)] == [1, 0, 1, 0, 0, 0, 0]


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["x", "n", "i", "c", "p0", "a"])
def test_the_name_of_a_parameter_does_not_matter(name):
    game = nimber.game(f"*h -> put(h, j, h[j]-k) for j in range(len(h)) for k in 1..{name}")
    law = nimber.discover(game, timeout=None)
    assert law.names == ("*h", name)
    assert_agrees_with_search(game, law.formula)


@pytest.mark.sweep
def test_an_opaque_function_gets_a_law_too():
    def moves(*h):
        for i, x in enumerate(h):
            yield from ((*h[:i], v, *h[i + 1 :]) for v in range(x) if inspect.isfunction(moves))

    game = nimber.game(moves)
    assert game.rule is None
    assert nimber.discover(game, timeout=None).formula == "xor(*h) == 0"


def test_arity_still_asks_for_a_fixed_number_of_heaps():
    law = nimber.discover(nimber.game(NIM, arity=2), timeout=None)
    assert (law.verdict, len(law.names)) == ("proved", 2)


@pytest.mark.sweep
def test_with_no_law_the_small_p_positions_are_shown_by_length():
    game = nimber.game(CHOMP, start="*h where h == sort(*h)[::-1] and min(h, default=1) >= 1 -> h", misere=True)
    law, search = nimber.discover(game, timeout=None), BruteForce(game)
    assert (law.verdict, law.formula) == ("unknown", None)
    assert "length 2, numbers up to" in law.text()
    assert "(2 1)  (3 2)  (4 3)" in law.text()
    assert "长度 2" in law.text("zh")
    shown = [tuple(map(int, position)) for position in law.to_json()["p_positions"]]
    assert len(shown) > 20
    assert {search.outcome((position,)) for position in shown if sum(position) < 25} == {"P"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["*h where sum(h) < 0 -> h[1:]"], "none passed 'where sum(h) < 0'"),
        ([NIM, "--start", "*h where len(h) > 500 -> h"], "none passed 'where len(h) > 500' of --start"),
        (['s of "ab" where "c" in s -> s[1:]'], "small words of length up to"),
        (['s of "ab" where "c" in s -> s[1:]'], """none passed 'where "c" in s'"""),
        ([f"{NIM}; {RARE_MOVE}"], f"has the move '{RARE_MOVE}'"),
        ([EXPLODING], "the rule has too many moves"),
        (["*h -> h[::-1] if h"], "a law cannot describe draws"),
    ],
)
def test_a_rule_that_cannot_be_learnt_from_says_why(arguments, message):
    found = run_json("discover", *arguments, "--timeout", 0, code=3)
    assert found["verdict"] == "unknown"
    assert message in found["note"]


@pytest.mark.sweep
def test_a_guess_that_is_too_deep_to_write_down_is_passed_over():
    law = nimber.discover(LATIN + 's[:i] + s[i+3:] for i in range(len(s)) if s[i:i+3] == "cat"', timeout=None)
    assert law.verdict == "unknown"


def test_a_letter_outside_the_alphabet_is_named():
    result = run("discover", 's of "ab" -> s[1:] + "c" if s[:1] == "a"', "--timeout", 0)
    assert result.exit_code == 2
    assert "'c'" in result.stderr
    assert '"ab"' in result.stderr


def test_a_budget_that_ends_gives_the_verdict_unknown(monkeypatch):
    set_clock(monkeypatch, 10**6)
    assert nimber.discover(CHOMP, timeout=1).verdict == "unknown"
