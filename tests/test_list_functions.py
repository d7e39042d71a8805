"""`let` and the functions on lists: their flat form, their names, and Python functions that use them."""

import itertools
import re
from itertools import accumulate, combinations, product
from random import Random

import pytest
from support import run, run_json

import nimber
from nimber.model.budget import Budget, OutOfWork
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr, flat_rule
from nimber.rules.functions import LIST_FUNCTIONS
from nimber.rules.parser import parse_formula, parse_rule
from nimber.rules.printer import expr_text

NAMES = ("a", "b", "c")


def value(function, point):
    try:
        return function(point)
    except nimber.InputError:
        return "error"


FLAT = [
    "sum(x * y for x, y in zip(T, T[1:]))",
    "sum(i * x for i, x in enumerate(T, b)) + enumerate(T, start=2)[1][0]",
    "reversed(T)[0] + (T == reversed(T))",
    "sorted(T)[1] + 10 * sorted(T, reverse=True)[0] + (tuple(sorted(T)) == T)",
    "sum(x * y for x, y in combinations(T, 2)) + sum(1 for _ in combinations(T, 9))",
    "sum(x * x * y - z for x, y, z in rotations(T)) + rotations(T)[1][0]",
    "accumulate(T)[-1] + accumulate(T)[1]",
    "running_max(T)[1] + 10 * sum(running_min(T))",
    "len(set(T)) + 10 * sum(set((a, 3, b, 1, 3)))",
    "count(T, 1) + 10 * count((x for x in T if x > b), c) + 100 * count(zip(T, T[1:]), (1, 1))",
    "find(T, c) + 10 * find(T, 2) + 100 * leading(T, a)",
    "sum(remove(T, 0)) + remove(T, -1)[1]",
    "gaps(T)[0] * gaps(T)[1] + inversions(T)",
    "mex(*T) + 10 * mex(a) + mex() + bit_or(*T)",
    "sum(r * r for x in T let r = x % b)",
    "sum(1 for x in T if x let r = a // b)",
    "sum(x + y for z in T let x, y = (z, a - z) if y > 0)",
    "a * len(runs((1, 1, 2))) + sum(prime_factors(12)) + counts((3, 3, 1))[1] + set((3, 1))[0]",
]


@pytest.mark.parametrize("text", FLAT)
def test_the_flat_form_has_the_value_and_the_errors_of_the_formula(text):
    tree = parse_formula(re.sub(r"\bT\b", "(a, b, c)", text), NAMES)
    assert parse_formula(expr_text(tree), NAMES) == tree
    flat = flat_expr(tree)
    assert flat is not None
    slow, quick = evaluate(tree, NAMES), evaluate(flat, NAMES)
    for point in product(range(4), repeat=3):
        assert value(slow, point) == value(quick, point), point


@pytest.mark.parametrize("text", ["set((a, b))[0]", "len(runs((a, b)))", "remove((a, b), c)[0]", "remove((a,), 1)"])
def test_what_has_no_fixed_shape_has_no_flat_form(text):
    assert flat_expr(parse_formula(text, NAMES)) is None


@pytest.mark.parametrize(
    ("rule", "twin", "arity"),
    [
        ("n -> m for k in 1..3 let m = n - k", "n -> n-k for k in 1..3", None),
        ("n -> n-k for k in reversed(range(1, n // 2 + 1))", "n -> n-k for k in 1..n//2", None),
        ("n -> n - r let r = n % 3 + 1", "n -> n - n % 3 - 1", None),
        (
            "a, b -> (x, y-k) let x, y = sorted((a, b)) for k in 1..2",
            "a, b -> (min(a, b), max(a, b)-k) for k in 1..2",
            None,
        ),
        (
            "*h -> (*remove(h, i), v) for i, x in enumerate(h) for v in 0..x-1",
            "*h -> (*h[:i], *h[i+1:], v) for i in range(len(h)) for v in 0..h[i]-1",
            2,
        ),
    ],
)
def test_a_rule_is_proved_like_its_spelled_out_twin(rule, twin, arity):
    game, other = nimber.game(rule, arity=arity), nimber.game(twin, arity=arity)
    assert flat_rule(game._rules, arity) is not None
    assert (nimber.table(game, 20, grundy=True).values == nimber.table(other, 20, grundy=True).values).all()
    found, expected = nimber.discover(game), nimber.discover(other)
    assert (found.verdict, found.formula) == ("proved", expected.formula)


def test_a_loop_is_cut_short_through_let():
    game = nimber.game("n -> m for k in 1..10**20 let j = 2 * k let m = n - j")
    assert list(game._rules.moves((5,))) == [((3,),), ((1,),)]


@pytest.mark.parametrize("name", [*LIST_FUNCTIONS, "let", "of", "start", "reverse"])
def test_every_new_word_is_free_as_a_name(name):
    for text, params in (
        ("X -> X - 1 if X", {}),
        ("*X -> put(X, 0, X[0] - 1)", {}),
        ("n -> n - X for X in 1..1 if X", {}),
        ("n -> X let X = n - 1 if X >= 0", {}),
        ("n -> n - X[0] for k in X", {name: (1,)}),
    ):
        game = nimber.game(text.replace("X", name), params=params)
        assert list(game._rules.moves((3,))) == [((2,),)]
        assert parse_rule(game.rule) == parse_rule(game.name)
    assert list(nimber.game(f'{name} of "a" -> {name}[1:]')._rules.moves(("aa",))) == [(("a",),)]


@pytest.mark.parametrize(
    "text",
    [
        "len(zip(*[range(10**6)] * 10**4))",
        "sum(1 for _ in combinations(range(99), 50))",
        "len(prime_factors(2**1000000))",
        "inversions(range(10**6))",
    ],
)
def test_a_long_call_is_counted_as_work(text):
    with pytest.raises(OutOfWork), Budget().share(0.05):
        evaluate(parse_formula(text, NAMES), NAMES)((0, 0, 0))


# Python functions


def copies(*h):
    for i, x in enumerate(h):
        for k in range(1, x + 1):
            g = list(h)
            g[i] -= k
            if i and h.count(x) == 1:
                g[i - 1] += k
            yield tuple(g)


def methods(*h):
    for (i, x), (j, y) in combinations(enumerate(h), 2):
        g = sorted(h, reverse=True)
        g[i], g[j] = g[j], x
        del g[0]
        g.append(y)
        g.insert(-1, 7)
        g.remove(y)
        yield tuple(g)


def more_methods(*h):
    if h:
        g = [x + 1 for x in h]
        g.extend(accumulate(h))
        g.pop()
        g.reverse()
        yield tuple(g)
        g.sort()
        yield tuple(a + b for a, b in zip(g, reversed(h)))  # noqa: B905


def sets(*h):
    for x in set(h):
        if len(set(h)) > 1 and all(a <= b for a, b in itertools.pairwise(h)):
            yield (x, *sorted(set(h)), *(i * a + b for i, (a, b) in enumerate(itertools.pairwise(h))))


def flip(row):
    for i in range(len(row) - 1):
        if row[i : i + 2] == "++":
            g = list(row)
            g[i] = g[i + 1] = "-"
            yield "".join(g)


WALL = "b"


def pieces(k, s):
    if s.startswith("a") and not s.endswith("ab"):
        yield k - s.count("a"), "".join(reversed(s[s.find(WALL) + 1 :]))
    yield [(k, piece) for piece in s.split("b")]


@pytest.mark.parametrize("function", [copies, methods, more_methods, sets, flip, pieces])
def test_a_function_on_lists_or_strings_is_read(function):
    game, random = nimber.game(function), Random(1)
    twin = nimber.game(game.rule)._rules
    for _ in range(150):
        items = random.choices(game.letters or range(4), k=random.randrange(5))
        part = (*[2] * len(twin.names), "".join(items)) if game.letters else tuple(items)
        assert sorted(twin.moves(part)) == sorted(game._rules.moves(part)), part


def aliased(*h):
    g = list(h)
    other = g
    g[0] = 0
    yield tuple(other)


def held(*h):
    g, rows = list(h), []
    rows.append(g)
    g[0] = 0
    yield tuple(rows[0])


def carried(*h):
    g = list(h)
    for i in range(len(h)):
        g[i] = 0
        yield tuple(g)


def nested(*h):
    row = [1]
    g = [row, row]
    g[0] += [2]
    yield tuple(g[1])


def used_twice(*h):
    pairs = enumerate(h)
    yield from pairs
    yield from pairs


def compared(*h):
    if reversed(h) == h:
        yield ()


def in_the_order_of_a_set(*h):
    yield tuple(set(h))


def formats(s):
    yield "%sa" % s[1:]  # noqa: UP031


def one_letter(s):
    yield from (s[:i] for i in range(len(s)) if s[i] == "a")


def word_first(s, k):
    yield s[1:] + "ab", k - 1


@pytest.mark.parametrize(
    "function",
    [aliased, held, carried, nested, used_twice, compared, in_the_order_of_a_set, formats, one_letter, word_first],
)
def test_what_may_mean_something_else_is_opaque(function):
    assert nimber.game(function).rule is None


def test_a_function_on_a_string_still_takes_any_value():
    game = nimber.game(flip)
    assert (game.names, game.letters, game._setup.lists.letters) == (("row",), "+-", "+-")
    assert nimber.solve(game("x++y")).move.parts == (("x--y",),)
    assert nimber.solve(game(("+", "+"))).outcome == "P"
    assert (str(game("++", "+")), repr(game("++", "+"))) == ("flip '++' '+'", "nimber.game(flip)('++', '+')")


def test_start_gives_a_function_its_letters(tmp_path):
    game = nimber.game(one_letter, start='s of "ab" -> s')
    assert game.rule.startswith('s of "ab" ->')
    assert nimber.solve(game("bab")).move.parts == (("b",),)
    assert nimber.table(nimber.game(flip, start='n -> "+"*n'), 5).values.tolist() == [0, 0, 1, 1, 1, 0]
    (path := tmp_path / "g.py").write_text("def moves(s):\n    if s.isdigit():\n        yield s[1:]\n")
    assert run_json("solve", path, "--start", 's of "01" -> s', "001")["move"] == [["01"]]
    assert "cannot be a letter" in run("solve", path, "--start", 's of "×○" -> s', "○").stderr


@pytest.mark.parametrize(
    ("rule", "start", "advice"),
    [
        ("*h -> h[1:] if h[0] > 0", None, "test the length"),
        ("*h -> h[1:] if min(h) > 0", None, "default=0"),
        ("*h -> h[1:] + [0] if h", None, "write (x,) for [x]"),
        ("n -> n - 1", "*h -> h", "[x for x in h]"),
    ],
)
def test_a_usual_slip_with_a_list_gets_advice(rule, start, advice):
    with pytest.raises(nimber.InputError) as caught:
        nimber.solve(nimber.game(rule, start=start)(1, 2))
    assert advice in str(caught.value)
