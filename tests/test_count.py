"""Every way of counting, against a walk through the box."""

import random
from functools import reduce
from itertools import combinations_with_replacement, product
from operator import xor

import pytest
from support import BruteForce, random_rule, run, run_json

import nimber
from nimber.proof import period_checker
from nimber.solver import many_moves
from nimber.solver.counting import counter

KAYLES = "n -> [i, n-k-i] for k in (1, 2) for i in 0..n-k"


@pytest.fixture(params=["search", "law", "long period"])
def method(request, monkeypatch):
    monkeypatch.setattr(counter, "_QUICK_TABLE", 1e9 if request.param == "search" else -1)
    monkeypatch.setattr(counter, "_LEAST_FOR_A_LAW", 30)
    if request.param == "long period":
        monkeypatch.setattr(period_checker, "_AUTOMATON_SIZE", 0)
    return request.param


@pytest.mark.parametrize(
    ("text", "misere", "where"),
    [
        ("wythoff", False, "a % 3 != 1"), ("kiki", True, None), ("fibonacci", False, "cap < n"),
        ("dawson", False, "5 <= n < 90"), ("{1,3,4}", True, None), ("n where n != 4 -> n-1; n-3", False, None),
    ],
)  # fmt: skip
def test_positions_in_a_box(text, misere, where, method):
    game, rng = nimber.game(text, misere=misere), random.Random(5)
    brute, names = BruteForce(game), game.names

    def outcome_of(cell):
        return brute.outcome((cell,)) if misere else "PN"[brute.grundy(cell) > 0]

    for outcome, rising in product("PN", (False, True)):
        low = [rng.randint(0, 6) for _ in names]
        high = [rng.randint(9, 120 // len(names) ** 2) for _ in names]
        cells = product(*(range(a, b + 1) for a, b in zip(low, high, strict=True)))
        cells = [c for c in cells if not game._rules.fault(c) and eval(where or "1", dict(zip(names, c, strict=True)))]
        cells = [c for c in cells if outcome_of(c) == outcome and (not rising or list(c) == sorted(c))]
        cells.sort(key=lambda cell: max(x - least for x, least in zip(cell, low, strict=True)))
        total = f"7 - 3*{names[0]} + {names[-1]}"
        asked = {"min": low, "where": where, "outcome": outcome, "sorted": rising, "sum": total}
        found = nimber.count(game, high, list=True, limit=5, **asked)
        assert (found.count, found.sum) == (len(cells), sum(7 - 3 * cell[0] + cell[-1] for cell in cells))
        assert (found.positions, found.truncated) == (cells[:5], len(cells) > 5)
        assert (found.basis == "search") == (method == "search")


@pytest.mark.parametrize("text", ["nim", "kayles", "{2,5}"])
@pytest.mark.parametrize("heaps", [1, 2, 3, 4])
def test_sums_of_heaps(text, heaps, method):
    brute = BruteForce(nimber.game(text))
    for outcome, unordered, mod in [("P", False, None), ("N", False, 1000), ("P", True, 64), ("N", True, None)]:
        sums = combinations_with_replacement(range(2, 12), heaps) if unordered else product(range(2, 12), repeat=heaps)
        kept = [s for s in sums if (reduce(xor, (brute.grundy((n,)) for n in s)) == 0) == (outcome == "P")]
        found = nimber.count(
            text, 11, where="n > 1", heaps=heaps, outcome=outcome, sorted=unordered, mod=mod, sum="2*n+1"
        )
        expected = len(kept), sum(2 * n + 1 for s in kept for n in s)
        assert (found.count, found.sum) == tuple(x % mod if mod else x for x in expected)


@pytest.mark.parametrize(("text", "misere"), [("nim", True), ("kayles", True), ("n -> n-1; n if n == 2", False)])
def test_sums_that_do_not_add_by_xor(text, misere):
    game = nimber.game(text, misere=misere)
    for outcome in "PND":
        kept = [c for c in product(range(1, 5), repeat=2) if nimber.solve(game(*c)).outcome == outcome]
        assert nimber.count(game, 4, where="n", heaps=2, outcome=outcome).count == len(kept)


@pytest.mark.parametrize("seed", range(20))
def test_random_rule(seed):
    game = nimber.game(random_rule(random.Random(seed)))
    brute = BruteForce(game)
    values = [brute.grundy(c) for c in product(range(6), repeat=len(game.names)) if not game._rules.fault(c)]
    assert nimber.count(game, 5).count == values.count(0)
    assert nimber.count(game, 5, heaps=2).count == sum(a == b for a in values for b in values)


@pytest.mark.parametrize("asked", [{}, {"outcome": "N"}, {"heaps": 3}, {"heaps": 2, "sorted": True}])
def test_a_large_parameter(asked, monkeypatch):
    game, found = nimber.game("bash", params={"m": 1234}), []
    for quick in (1e9, -1):
        monkeypatch.setattr(counter, "_QUICK_TABLE", quick)
        monkeypatch.setattr(counter, "_LEAST_FOR_A_LAW", 30)
        found.append(nimber.count(game, 6000, min=700, sum="n", **asked))
    assert [(each.count, each.sum) for each in found] == [(found[0].count, found[0].sum)] * 2
    assert [each.basis for each in found] == ["search", "proof"]


def test_any_size():
    assert nimber.count("n where n <= 8 -> n+2 if n % 3 == 0; n-1", 10**18, outcome="N").basis == "search"
    ranged = nimber.game("n -> n-k for k in lo..hi", params={"lo": 10**9, "hi": 3 * 10**9})
    assert nimber.count(ranged, 4 * 10**18 - 1).count == 10**18
    assert nimber.solve(ranged(10**18 + 10**9)).move.parts == ((10**18,),)
    assert nimber.count(nimber.game("bash", params={"m": 10**9}), 10**18).count == 10**18 // (10**9 + 1) + 1
    assert run_json("count", "nim", "--max", "2^200-1", "--heaps", 3) == {"count": str(4**200), "basis": "proof"}
    found = nimber.count("nim", 2**60 - 1, heaps=10**18, mod=10**9 + 7)
    assert found.count == pow(2**60, 10**18 - 1, 10**9 + 7)
    assert nimber.count("{1,2}", 3 * 10**100, sum="n").sum == 3 * 10**100 * (10**100 + 1) // 2
    assert nimber.count(nimber.game("fibonacci", start="n -> (n, n-1)"), 10**18).count == 86
    assert nimber.count("wythoff", 10**30, min=10**20, sorted=True, list=True, limit=1).truncated


@pytest.mark.parametrize("seed", range(25))
def test_bounds_in_where_of_any_size(seed):
    rng = random.Random(seed)
    top, gap, factor = rng.randint(50, 200), rng.randint(0, 90), rng.randint(1, 3)
    where = rng.choice(
        [
            f"a < b <= {top}",
            f"b <= {top} and {factor}*a <= b + {gap}",
            f"a + b <= {top}",
            f"a <= {top} and b - a < {gap}",
            f"{top} >= a >= {factor}*b - {gap}",
        ]
    )
    game = nimber.game(f"a, b where {where} -> (a-1, b); (a, b-1); (a-{rng.randint(2, 99)}, b)")
    losing = {}
    for cell in product(range(301), repeat=2):
        if not game._rules.fault(cell):
            losing[cell] = not any(losing[target] for (target,) in game._rules.moves(cell))
    assert nimber.count(game, 300).count == nimber.count(game, 10**18).count == sum(losing.values())


def test_a_bound_above_64():
    assert nimber.count("a, b where a < b <= 100 -> (a-1, b); (a, b-1)", 100).count == 2550


def test_a_long_period():
    assert nimber.count("{5000}", 10**18, timeout=600).count == 10**18 // 2 + 1
    assert nimber.count("{5000}", 10**18 - 1, where="n % 2 == 0", timeout=600).count == 10**18 // 4


@pytest.mark.parametrize("asked", [{}, {"outcome": "N", "where": "a % 2"}, {"sorted": True}])
def test_a_small_box_far_from_the_origin(asked):
    low, high = (10**20, 16180339887498948482 * 10 - 3), (10**20 + 5, 16180339887498948482 * 10 + 9)
    cells = product(*(range(a, b + 1) for a, b in zip(low, high, strict=True)))
    losing = asked.get("outcome") != "N"
    kept = [(a, b) for a, b in cells if (b * b < a * b + a * a) == losing and (a % 2 or "where" not in asked)]
    found = nimber.count("euclid", high, min=low, sum="a + 2*b", list=True, timeout=600, **asked)
    assert (found.count, found.sum, found.basis) == (len(kept), sum(a + 2 * b for a, b in kept), "theorem")
    assert sorted(found.positions) == kept != []


def test_one_far_position():
    assert run_json("count", "euclid", "--min", "10^6", "--max", "10^6")["count"] == "1"


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["nim", "--max", 9, "--heaps", "10^18"], 2, "--mod"),
        (["nim", "--max", 9, "--sum", "n*n"], 2, "linear"),
        (["nim", "--max", 9, "--mod", 0], 2, "from 1"),
        (["nim", "--max", 9, "--where", "9 // n"], 2, "division by zero"),
        (["nim", "--max", "10^9", "--heaps", 99, "--misere"], 3, "xor"),
        (["n -> n-d for d in divisors(n) if d < n", "--max", "10^18"], 3, "no law was proved"),
    ],
)
def test_refusals(args, code, cause):
    result = run("count", *args)
    assert result.exit_code == code
    assert cause in result.stderr


@pytest.mark.parametrize("by_law", [False, True])
@pytest.mark.parametrize(
    ("text", "numbers"),
    [("nim", (3, 5, 7, 9)), ("wythoff", (9, 10)), (KAYLES, (11, 4)), ("n -> [] if n == 1; n-2; n-3", (1, 1, 1, 5))],
)
def test_winning_moves_are_counted_and_ranked(text, numbers, by_law, monkeypatch):
    if by_law:
        monkeypatch.setattr(many_moves, "_FEW", -4 * (1 if text == "wythoff" else len(numbers)))
    game = nimber.game(text)
    left = [sum(map(sum, parts)) for parts in BruteForce(game).winning_moves(game(*numbers).parts)]
    assert left
    for take, expected in (("least", max(left)), ("most", min(left))):
        answer = nimber.solve(game(*numbers), count=True, take=take)
        assert (answer.count, sum(map(sum, answer.move))) == (len(left), expected)
        assert nimber.solve(answer.move).outcome == "P"


def test_a_cap_is_not_stones():
    position = nimber.game("fibonacci")(83, 82)
    assert [nimber.solve(position, take=take).move.parts for take in ("least", "most")] == [((81, 4),), ((76, 14),)]


def test_too_many_moves_to_list():
    answer = nimber.solve(
        nimber.game("n -> n-k for k in 1..n if n % 2 == 1 and k % 2 == 1")(10**50 + 1), count=True, take="most"
    )
    assert (answer.count, answer.move.parts) == (10**50 // 2 + 1, ((0,),))
