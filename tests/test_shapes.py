"""The shape kernels against plain search, and which rules get them."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest
from support import FIBONACCI, WYTHOFF, BruteForce, compiled_table, estimate

import nimber
from nimber.engines import compiled, jit
from nimber.engines.plan import plan_for
from nimber.engines.resume import Resume
from nimber.engines.shapes.lines import lines_of
from nimber.engines.shapes.subtraction import subtraction_set
from nimber.engines.vector import on_box
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.model.oracle import Declined
from nimber.rules.flat import flat_rule
from nimber.rules.tighten import tightened

MODES = [(True, False), (False, False), (False, True)]
"""Whether Grundy values are asked for, and whether play is misère."""

MIXED = (
    "a, b where (a + b) % 11 != 7 -> (a-k, b) for k in 1..a if b % 3; (a, b-k) for k in 2..14; "
    "(a-k, b-2*k) for k in 1..a; (a-1, b-1); (a-2, b//2)"
)
SUBTRACTION = "n -> n-k for k in (2, 3, 7, 19, 63, 64, 65, 130, 600)"


@pytest.fixture(autouse=True)
def interpreted_unless_forced(monkeypatch):
    monkeypatch.setattr(jit, "is_loaded", lambda _: False)
    monkeypatch.setattr(compiled, "_PYTHON_SECONDS", 1e9)


def searched(game, box, grundy):
    brute, values = BruteForce(game), np.full(box, NO_POSITION)
    where = flat_rule(game._rules).where
    allowed = np.ones(box, bool)
    if where is not None:
        allowed = on_box(where, game._rules.names, box)[0] != 0
    for cell in np.ndindex(*box):
        if allowed[cell]:
            values[cell] = brute.grundy(cell) if grundy else "PN".index(brute.outcome((cell,)))
    return values


def check(text, box, modes=MODES, **options):
    for grundy, misere in modes:
        game = nimber.game(text, misere=misere)
        found = compiled_table(game._rules, box, grundy=grundy, **options)
        assert np.array_equal(found, searched(game, box, grundy)), (text, box, grundy, misere)


def shapes(text, box, **parameters):
    return lines_of(plan_for(tightened(flat_rule(nimber.game(text, params=parameters)._rules)), box), grundy=True)


def random_lines(rng):
    def clause():
        x, y = rng.choice([(1, 0), (0, 1), (1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (0, 2)])
        target = f"(a - {x}*k - {rng.choice('0001')}, b - {y}*k - {rng.choice('0002')})"
        low = rng.choice(["1", "1", "1", "2", "3", "1 + a//3", "max(1, b-12)", "1 + b % 2"])
        high = rng.choice(["a + b", "999", "max(a, b)", "12", "(a+b)//2", "b", "30 - a", "a + b - a*b % 5"])
        guard = rng.choice([""] * 5 + ["k % 2", "a % 3", "a > b", "k != 4", "(a-k) % 3", "k < a", "is_prime(k)"])
        ray = f"{target} for k in {low}..{high}" + f" if {guard}" * bool(guard)
        others = [
            "(v, b) for v in 0..a-1",
            "(a, v) for v in b//2..b-1",
            "(a-1, v) for v in 0..b",
            "(a-k, b//2) for k in 1..a",
            "(a-k, min(b, k)) for k in 1..a",
            "(a-k, b-k-j) for j in 0..1 for k in 1..a",
            "(a-k*k, b) for k in 1..a",
            "(a-2, b-1)",
            "[] if a == b + 3",
        ]
        return ray if rng.random() < 0.7 else rng.choice(others)

    where = rng.choice([""] * 3 + [" where a <= b + 9", " where (a + 2*b) % 7 != 3"])
    return f"a, b{where} -> " + "; ".join(clause() for _ in range(rng.randint(1, 3)))


def test_random_lines_and_near_misses():
    rng, recognised = Random(4), 0
    for turn in range(45):
        text, box = random_lines(rng), (rng.randint(16, 28), rng.randint(16, 28))
        recognised += bool(shapes(text, box).lines)
        check(text, box, [MODES[turn % 3]])
    assert recognised > 12


@pytest.mark.parametrize("seed", range(12))
def test_random_ranges(seed):
    rng = Random(seed)
    cap = rng.choice(["k", "2*k", "3*k", "k+1", "2*k-1"])
    check(f"n, c -> (n-k, {cap}) for k in {rng.randint(1, 2)}..min(n, c)", (30, rng.choice((5, 30))))
    high = rng.choice(["40", "n//2", "n-7", "70", "50 + n % 3"])
    check(f"n -> n-k for k in {rng.randint(1, 9)}..{high}" + rng.choice(["", "; n-90", " if k % 3 == 1"]), (200,))


@pytest.mark.parametrize("seed", range(12))
def test_random_subtraction_sets(seed):
    rng = Random(seed)
    moves = tuple(sorted(rng.sample(range(rng.choice((1, 1, 70)), rng.choice((90, 200))), rng.randint(6, 15))))
    text = rng.choice(["n -> n-k for k in {}", "h -> h-k for k in {} if k <= h", "n -> n-k for k in 1..200 if k in {}"])
    assert subtraction_set(flat_rule(nimber.game(text.format(moves))._rules), 400) == moves
    check(text.format(moves), (rng.randint(300, 450),))


@pytest.mark.parametrize("ending", [" if k < n", " if n % 2", " if n < 150", "; n//2 if n", "; [] if n == 9"])
def test_nearly_a_subtraction_set(ending):
    text = "n -> n-k for k in (1, 3, 4, 9, 11, 20, 33)" + ending
    assert subtraction_set(flat_rule(nimber.game(text)._rules), 200) is None
    check(text, (200,))


@pytest.mark.parametrize(
    ("text", "box"), [(MIXED, (40, 90)), (FIBONACCI, (40, 40)), (SUBTRACTION, (1500,))], ids=["mixed", "range", "set"]
)
def test_compiled_kernels(text, box):
    check(text, box, [MODES[0], MODES[2]], force_jit=True)


@pytest.mark.parametrize(("least", "most", "count"), [(1, 400, 300), (64, 900, 40)])
def test_compiled_subtraction_with_large_values_or_no_short_move(least, most, count):
    moves = tuple(sorted(Random(2).sample(range(least, most), count)))
    rules, expected = nimber.game(f"n -> n-k for k in {moves}")._rules, []
    for n in range(2500):
        options = {expected[n - move] for move in moves if move <= n}
        expected.append(min(set(range(count + 1)) - options))
    assert max(expected) > 128 or least >= 64
    assert compiled_table(rules, (2500,), grundy=True, force_jit=True).tolist() == expected


def test_compiled_rays_over_many_words():
    rules = nimber.game(WYTHOFF)._rules
    values = compiled_table(rules, (90, 700), grundy=True, force_jit=True)
    assert np.array_equal(values, compiled_table(rules, (90, 700), grundy=True))


@pytest.mark.parametrize(
    "text",
    [
        WYTHOFF,
        "y, x -> (y-t, x-t) for t in 1..y; (y, x-t) for t in 1..x; (y-t, x) for t in 1..y",
        "a, b -> (v, b) for v in 0..a-1; (a, v) for v in range(b); (v, b-a+v) for v in 0..a-1",
        "a, b -> (a-k, b) for k in 1..999; (a, b-k) for k in 1..a+b if k <= b; (a-k, b-k) for k in 1..a if b >= k",
        "a, b -> (a-k*x, b-k*y) for x, y in ((1, 0), (0, 1), (1, 1)) for k in 1..a+b",
        "a, b -> (a-i, b-j) for i in 0..a for j in 0..b if i + j > 0 and (i == 0 or j == 0 or i == j)",
        "a, b where a < 500 and b < 500 -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; (a-k, b-k) for k in 1..a",
    ],
)
def test_any_spelling_of_three_rays(text):
    found = shapes(text, (300, 300))
    assert sorted(line.step for line in found.lines) == [(0, 1), (1, 0), (1, 1)]
    assert not found.plain
    check(text, (20, 20), MODES[:1])


def test_other_clauses_stand_beside_lines():
    found = shapes(WYTHOFF + "; (a-1, b-2); (a-k*k, b-1) for k in 1..a", (300, 300))
    assert (len(found.lines), len(found.plain)) == (3, 2)
    assert [line.slides for line in shapes("n -> n-k for k in 1..m", (10**5,), m=900).lines] == [True]
    check("a, b, c -> (a-k, b, c) for k in 1..a; (a, b-k, c-k) for k in 1..b; (a, b, c-k) for k in 1..c", (12, 13, 14))


def test_goals_beside_lines():
    check(WYTHOFF + "; wins if a + b == 9", (25, 25), MODES[1:2])


def test_an_error_in_a_ray_is_not_skipped():
    with pytest.raises(Declined):
        compiled_table(nimber.game("n -> n-k for k in 1..n if 5 // (n-k-30)")._rules, (99,), grundy=False)


@pytest.mark.parametrize("size", [125, 126, 127, 128, 129, 32_765, 32_770])
def test_values_never_wrap(size):
    values = compiled_table(nimber.game("n -> n-k for k in 1..n")._rules, (size,), grundy=True)
    assert values.tolist() == list(range(size))


@pytest.mark.parametrize("far", ["10**18", "10**20"])
@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("n -> n-k for k in 1..{0}", (40,)),
        ("n -> k for k in -{0}..n-1", (40,)),
        ("a, b -> (a-k, b) for k in 1..{0}; (a-i, b-j) for i in 0..{0} for j in 1..{0}", (9, 8)),
    ],
)
def test_kernels_end_a_loop_at_its_last_move(text, box, far):
    for grundy, misere in MODES:
        huge, near = (nimber.game(text.format(end), misere=misere) for end in (far, 50))
        assert np.array_equal(compiled_table(huge._rules, box, grundy=grundy), searched(near, box, grundy))


def test_estimates_follow_the_shape():
    for text, box in ((WYTHOFF, (2000, 2000)), (FIBONACCI, (5000, 5000)), ("n -> n-k for k in 1..9999", (10**7,))):
        assert estimate(nimber.game(text)._rules, box, grundy=True) < 1


class Keeper(Resume):
    def __init__(self, known=None):
        self.known, self.kept = known, []

    def offer(self, snapshot):
        self.kept.append(snapshot().copy())


@pytest.mark.parametrize("force_jit", [False, True])
@pytest.mark.parametrize(("grundy", "misere"), [MODES[0], MODES[2]])
@pytest.mark.parametrize(
    ("text", "box"), [(MIXED, (40, 90)), (FIBONACCI, (40, 40)), (SUBTRACTION, (3000,))], ids=["mixed", "range", "set"]
)
def test_resuming_gives_the_same_values(text, box, grundy, misere, force_jit):
    rules, keeper = nimber.game(text, misere=misere)._rules, Keeper()
    whole = compiled_table(rules, box, grundy=grundy, resume=keeper)
    assert keeper.kept
    holed = whole.copy()
    holed.reshape(-1)[whole.size // 2 + 3] = UNDECIDED
    smaller = whole[tuple(slice(size // 2) for size in box)]
    larger = compiled_table(rules, [size + 9 for size in box], grundy=grundy)
    for known in (*keeper.kept, holed, smaller, larger, np.zeros((2, 2, 2), np.int8)):
        again = compiled_table(rules, box, grundy=grundy, resume=Keeper(known), force_jit=force_jit)
        assert np.array_equal(again, whole)


@pytest.mark.parametrize("text", ["n -> n-k for k in 1..50", SUBTRACTION, "n -> n-1; n-2"])
def test_known_values_are_not_computed_again(text):
    marked = np.zeros(128, np.int32)
    assert not compiled_table(nimber.game(text)._rules, (900,), grundy=True, resume=Keeper(marked))[:128].any()


def test_resuming_with_a_value_that_comes_from_outside_the_box():
    rules = nimber.game("n -> 0 if n == 1; 10 + k for k in 0..50 if n == 0; n-k for k in 1..n-10")._rules
    assert compiled_table(rules, (2,), grundy=True, resume=Keeper(np.array([51]))).tolist() == [51, 0]


def test_a_chart_does_not_load_numba():
    script = (
        f"import sys, nimber; game = nimber.game({WYTHOFF + '; (a-1, b-2)'!r})\n"
        "nimber.table(game, 199); nimber.table(game, 199, grundy=True); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=240).returncode == 0
