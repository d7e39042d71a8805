"""The classic games: theorems against the definitions, at large sizes, and on published figures."""

import pickle
import random
from functools import cache, reduce
from itertools import count, product
from operator import xor

import numpy as np
import pytest
from support import BruteForce, run, run_json

import nimber
from nimber import Nimber
from nimber.arith import nim_field
from nimber.catalog.games import moore, turning_corners
from nimber.catalog.index import entries, find

HUGE = 10**1000


def box(*sides):
    return list(product(*map(range, sides)))


def positions(game, cells):
    return [cell for cell in cells if game._rules.fault(cell) is None]


def won(position, **options):
    """The answer for an N-position, whose winning moves must all lead to P-positions."""
    answer = nimber.solve(position, all=True, limit=3, explain=True, **options)
    assert (answer.outcome, answer.basis) == ("N", "theorem")
    assert answer.moves[0] == answer.move
    assert {nimber.solve(move).outcome for move in answer.moves} == {"P"}
    assert answer.text("zh") != answer.text("en")
    return answer


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    ("name", "params", "cells"),
    [
        ("staircase", {}, [(), (4,), *box(1, 3, 3, 3, 3), *box(1, 2, 2, 2, 2, 2)]),
        ("euclid", {}, box(40, 40)),
        ("welter", {}, [(), (5,), *box(9, 9), *box(7, 7, 7), (1, 3, 5, 7), (6, 0, 3, 5), (9, 0, 17)]),
        ("chomp", {}, [(1,), (4,), *box(9, 9), *box(9, 9, 9), *box(5, 5, 5, 5, 5)]),
        *[("moore", {"k": k}, [(), *box(6, 5, 4), *box(3, 3, 3, 3), *box(2, 2, 2, 2, 2)]) for k in (1, 2, 3, 9)],
        *[("k-fibonacci", {"k": k}, box(60, 16)) for k in (1, 2, 3, 4, 7)],
        *[("a-wythoff", {"a": a}, box(22, 22)) for a in (1, 2, 3, 5)],
    ],
    ids=lambda value: "" if isinstance(value, list) else str(value),
)
def test_outcomes_and_moves_follow_the_rule(name, params, cells, misere):
    game = nimber.game(name, params=params, misere=misere)
    brute = BruteForce(game)
    for part in positions(game, cells[:100] if name == "chomp" and misere else cells):
        answer = nimber.solve(game(*part), all=True, explain=True)
        assert answer.basis == ("search" if name == "chomp" else "theorem")
        assert answer.outcome == brute.outcome((part,)), part
        assert [move.parts for move in answer.moves] == brute.winning_moves((part,)), part


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("staircase", box(1, 5, 3, 4)),
        ("euclid", box(25, 25)),
        ("welter", [*box(7, 7, 7), (12, 1, 4, 8)]),
        ("mock-turtles", box(24)),
        ("ruler", box(40)),
        ("turning-corners", box(18, 7)),
    ],
    ids=lambda value: "" if isinstance(value, list) else value,
)
def test_moves_to_each_grundy_value(name, cells):
    game = nimber.game(name)
    brute, (theorem,) = BruteForce(game), game._rules.oracles
    for part in positions(game, cells):
        assert theorem.grundy(part) == brute.grundy(part)
        options = [(reduce(xor, map(brute.grundy, result), 0), result) for result in game._rules.moves(part)]
        for value in range(brute.grundy(part) + 10):
            assert list(theorem.moves_to(part, value)) == [r for v, r in options if v == value], (part, value)


@pytest.mark.parametrize(("name", "sides"), [("staircase", (1, 3, 2, 3)), ("euclid", (9, 9)), ("welter", (5, 5))])
def test_misere_sums_of_tame_games(name, sides):
    game, rng = nimber.game(name, misere=True), random.Random(2)
    brute, cells = BruteForce(game), positions(game, box(*sides))
    for _ in range(80):
        position = sum(game(*part) for part in rng.choices(cells, k=2 + (name == "euclid")))
        answer = nimber.solve(position, all=True, explain=True)
        assert (answer.outcome, answer.basis) == (brute.outcome(position.parts), "theorem")
        assert [move.parts for move in answer.moves] == brute.winning_moves(position.parts)


def test_moore_has_the_same_moves_when_they_are_too_many_to_sort(monkeypatch):
    position = nimber.game("moore", params={"k": 3})(9, 14, 7, 12, 5)
    in_order = [move.parts for move in nimber.solve(position, all=True).moves]
    monkeypatch.setattr(moore, "_SORTED_BITS", 50)
    assert sorted(move.parts for move in nimber.solve(position, all=True).moves) == in_order
    assert len(in_order) > 5


def test_a_constructed_corner_is_legal():
    rng = random.Random(3)
    for bits in [1, 2, 3, 4, 5, 8, 13, 40, 70] * 60:
        x, y = (rng.choice([rng.getrandbits(bits) + 1, 1 << rng.randrange(bits)]) for _ in "xy")
        value = nim_field.multiply(x, y)
        top = 1 << rng.choice([i for i in range(value.bit_length()) if value >> i & 1])
        u, w = turning_corners._factors(x, y, change := top + rng.randrange(top))
        assert (nim_field.multiply(u, w), x ^ u < x, y ^ w < y) == (change, True, True)


@pytest.mark.parametrize("misere", [False, True])
def test_huge_numbers(misere):
    def game(name, **params):
        return nimber.game(name, params=params, misere=misere)

    won(game("k-fibonacci", k=5)(HUGE))
    won(game("k-fibonacci", k=HUGE)(7 * HUGE + 12347))
    won(game("a-wythoff", a=7)(HUGE, HUGE + 10**999))
    won(game("a-wythoff", a=10**400)(HUGE, 3 * HUGE))
    won(game("euclid")(HUGE + 7, 3**900))


@pytest.mark.parametrize(("name", "params"), [("staircase", {}), ("welter", {}), ("moore", {"k": 40})])
def test_many_huge_heaps(name, params):
    rng = random.Random(4)
    heaps = [rng.randrange(HUGE) for _ in range(1000)]
    (after,) = won(nimber.game(name, params=params)(*heaps)).move.parts
    changes = [old - new for old, new in zip(heaps, after, strict=True) if old != new]
    if name == "staircase":
        assert sum(changes) == 0 > changes[0]
    else:
        assert min(changes) > 0
        assert len(changes) <= params.get("k", 1)


def test_huge_coins():
    won(nimber.game("mock-turtles")(HUGE, 3**2000, 17))
    won(nimber.game("ruler")(HUGE, 12))
    corners = nimber.game("turning-corners")
    for x, y in ((10**100, 3**200), (2**300, 2**77), (10**100, 5)):
        answer = nimber.solve(corners(x, y) + corners(3, 1))
        (a, b), *_ = answer.move.parts
        assert (a < x, b < y, nimber.solve(answer.move).outcome) == (True, True, "P")


def test_a_ruler_move_too_long_to_list_is_described():
    result = run("solve", "ruler", "2^40", "2^39")
    assert result.exit_code == 3
    assert f"from 1 to {2**40}" in result.output
    assert run("solve", "ruler", "--batch", "-", input="2^40 2^39\n").output == "N\n"


def test_published_sequences():
    triple = nimber.game("k-fibonacci", params={"k": 3})
    losing = [n for n in range(1, 106) if nimber.solve(triple(n)).outcome == "P"]
    assert losing == [1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40, 55, 76, 105]  # OEIS A003411
    wythoff = nimber.game("a-wythoff", params={"a": 2})
    for n, larger in enumerate([3, 6, 10, 13, 17, 20, 23, 27, 30, 34, 37, 40], 1):  # OEIS A001952
        assert nimber.solve(wythoff(larger - 2 * n, larger)).outcome == "P"
    turtles = [nimber.solve(nimber.game("mock-turtles")(n)).grundy for n in range(1, 13)]
    assert turtles == [1, 2, 4, 7, 8, 11, 13, 14, 16, 19, 21, 22]  # CGSuite's GameHeapTest
    squares = [Nimber(2**n) ** 2 for n in range(11)]
    assert squares == [1, 3, 6, 13, 24, 52, 103, 222, 384, 832, 1648]  # OEIS A006017


def test_judges_samples():
    stairs = [run_json("solve", "staircase", *h)["outcome"] for h in ((0, 2, 1), (1, 1, 1, 1), (5, 3))]
    assert stairs == ["N", "P", "N"]  # CSES 1099
    for n, k, take in ((16, 1, None), (11, 1, 1), (32, 2, 3), (34, 2, None), (19, 3, 4)):  # POJ 3922
        move = run_json("solve", "k-fibonacci", n, "-p", f"k={k}")["move"]
        assert (move and n - int(move[0][0])) == take


def test_chomp_openings():
    """From the results of github.com/Kitatai/chomp-memoized-search."""
    board = nimber.game("chomp", start="m, n -> (n,)*m")
    assert [move.parts for move in nimber.solve(board(7, 8), all=True).moves] == [((8, 8, 2, 2, 2, 2, 2),)]
    two = [((13, 13, 13, 11, 11, 11),), ((13, 13, 13, 13, 8, 8),)]
    assert [move.parts for move in nimber.solve(board(6, 13), all=True).moves] == two


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("k-fibonacci 10 -p k=0", "k of k-fibonacci is at least 1, not 0"),
        ("a-wythoff 3 4 -p a=-2", "a of a-wythoff is at least 1, not -2"),
        ("moore 3 4 -p k=1,2", "one number"),
        ("moore 3 4", "k has no value"),
        ("euclid 0 4", "a >= 1"),
        ("welter 3 5 3", "not a position"),
        ("chomp 2 3", "not a position"),
        ("ruler 0", "n >= 1"),
    ],
)
def test_bad_input(words, reason):
    result = run("solve", *words.split())
    assert result.exit_code == 2
    assert reason in result.output


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry.name)
def test_aliases_and_example(entry):
    assert {find(alias) for alias in (entry.name, *entry.aliases)} == {entry}
    assert run("solve", *entry.example.split(), "--explain").exit_code == 0


def test_nim_product_is_the_mex_of_its_definition():
    @cache
    def times(x, y):
        seen = {times(a, y) ^ times(x, b) ^ times(a, b) for a, b in box(x, y)}
        return next(value for value in count() if value not in seen)

    assert all(Nimber(x) * y == times(x, y) for x, y in box(20, 20))


@pytest.mark.parametrize("bits", [1, 2, 7, 16, 33, 64, 200])
def test_nimbers_are_a_field(bits):
    rng = random.Random(bits)
    for _ in range(10):
        a, b, c = (Nimber(rng.getrandbits(rng.choice([bits, bits, 5])) + 1) for _ in "abc")
        assert (a * b) * c == a * (c * b)
        assert a * (b + c) == a * b - a * c
        assert a / b * b == a == a.sqrt() * a.sqrt() == -a
        assert a**5 == a * a * a * a * a
        assert a**-2 * a**2 == a * a.inverse() == a**0 == 1
        root = Nimber(nim_field.quadratic_root(int(a)))
        assert root * root + root == a
    assert a ** (2**256) == a


def test_fermat_powers_multiply_as_conway_says():
    fermat = 2**4096
    assert Nimber(fermat) * HUGE == fermat * HUGE
    assert Nimber(fermat) ** 2 == 3 * fermat // 2


def test_nimber_as_a_python_value():
    assert sum(map(Nimber, (3, 4, 5))) == 2
    assert (3 - Nimber(1), 2 * Nimber(2), 1 / Nimber(2), np.int64(2) * Nimber(2)) == (2, 3, 3, 3)
    assert {Nimber(7): "x"}[7] == "x"
    assert (bool(Nimber()), Nimber(0) ** 0, Nimber(0) ** 3, Nimber(1) == "1") == (False, 1, 0, False)
    assert len(repr(Nimber(10**5000))) == len("Nimber()") + 5001
    assert pickle.loads(pickle.dumps(Nimber(9))) == Nimber(Nimber(9))
    for bad in (lambda: Nimber(-1), lambda: Nimber(1.5), lambda: Nimber(1) + -1, lambda: Nimber(0) ** -1):
        with pytest.raises(nimber.InputError):
            bad()
    with pytest.raises(ZeroDivisionError):
        Nimber(1) / 0
    with pytest.raises(TypeError):
        Nimber(2) ** Nimber(2)
