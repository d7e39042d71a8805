"""The synthesiser's parts, each against the evaluator. The tests find every row of the grammar by themselves."""

from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from support import seeds

from nimber.discovery.lists.batch import Batch, Unsupported
from nimber.discovery.lists.cuts import CUTS
from nimber.discovery.lists.ragged import Lists
from nimber.discovery.lists.sizes import size_formula
from nimber.discovery.synthesis import kernels, terms
from nimber.discovery.synthesis.combining import Combiner
from nimber.discovery.synthesis.grammar import GRAMMAR, rows
from nimber.discovery.synthesis.phrasing import cases, opposite, plainly, shortcuts
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.hoisting import without_repeats
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text
from nimber.rules.tree import FALSE, TRUE, Name, Num, Text, free_names, substitute

LETTERS = {"c": Text("a"), "d": Text("b"), "letters": Text("abc")}
NAMES = ("m", "k", "h")
ON_LISTS = [row for row in GRAMMAR if row.kind in ("view", "fold", "groups")]
ONLY_BY_THE_EVALUATOR = ("split(", "h[i:i +")
"""What a view or a fold may have and still not run on arrays."""


def examples(rng, *, words=False, negative=False, count=60):
    """As (m, k, h). The first list is empty."""
    for length in [0, *rng.choices(range(9), k=count)]:
        top = rng.choice((1, 3, 20, 300))
        items = tuple(rng.randint(-3 * negative, top) for _ in range(length))
        yield rng.randint(0, 5), rng.randint(0, 5), "".join(rng.choices("abc", k=length)) if words else items


@cache
def function(formula):
    return evaluate(substitute(formula, LETTERS), NAMES, word=True)


def plain(value):
    if isinstance(value, str | tuple | list):
        return [ord(item) if isinstance(item, str) else int(item) for item in value]
    return int(value)


def by_the_evaluator(formula, point):
    try:
        return plain(function(formula)(point))
    except InputError:
        return None


def on_arrays(row, points):
    m, k, lists = zip(*points, strict=True)
    batch = Batch({"m": np.array(m), "k": np.array(k), "h": Lists.of(lists)}, len(points))
    formula = substitute(row.formula, LETTERS)
    if row.kind == "fold":
        values = batch.number(formula).tolist()
    else:
        found = batch.lists(formula)
        values = [items.tolist() for items in np.split(found.items, found.starts[1:])]
    return [None if failed else value for value, failed in zip(values, batch.failed, strict=True)]


def item_kinds(row):
    return {"numbers": [False], "letters": [True], "any": [False, True]}[row.takes]


@pytest.mark.parametrize("row", ON_LISTS, ids=lambda row: row.text)
def test_a_row_has_no_error_on_a_position_and_gives_the_same_on_arrays(row):
    for words in item_kinds(row):
        own = list(examples(Random(0), words=words))
        values = list(map(function(row.formula), own))
        assert len(set(map(str, values))) > 1
        if row.kind == "groups":
            continue
        points = own + list(examples(Random(1), words=words, negative=True))
        try:
            assert on_arrays(row, points) == [by_the_evaluator(row.formula, point) for point in points]
        except Unsupported:
            assert any(sign in row.text for sign in ONLY_BY_THE_EVALUATOR)


@pytest.mark.parametrize("row", [*rows("arithmetic"), *rows("value"), *rows("blend")], ids=lambda row: row.text)
def test_arithmetic_gives_the_same_on_arrays(row):
    pairs = list(product([*range(-4, 10), 64, 10**5], repeat=2))
    batch = Batch(dict(zip("ab", np.array(pairs).T, strict=True)), len(pairs))
    values, formula = batch.number(row.formula).tolist(), substitute(row.formula, {"a": Name("m"), "b": Name("k")})
    found = [None if failed else value for value, failed in zip(values, batch.failed, strict=True)]
    assert found == [by_the_evaluator(formula, (*pair, ())) for pair in pairs]


def test_the_compiled_tests_give_what_the_evaluator_does():
    numbers = np.random.default_rng(0).integers(-5, 13, (6, 150))
    first, second = np.arange(6), np.arange(6)[::-1]
    for at, row in enumerate(rows("test")):
        holds = evaluate(row.formula, ("a", "b"))
        pairs = (
            zip(one, other, strict=True) for one, other in zip(numbers.tolist(), numbers[::-1].tolist(), strict=True)
        )
        wanted = [kernels.vector(np.array(list(map(holds, each)))) for each in pairs]
        assert np.array_equal(kernels.tested(rows("test"), at, numbers, first, second), wanted), row.text


@pytest.mark.parametrize("seed", range(12))
def test_tests_are_combined_into_a_formula_that_fits(seed):
    columns = np.random.default_rng(seed).random((12, 300)) < 0.5
    columns[0] = False
    a, b, c = columns[1 + seed % 9 :][:3]
    wanted = [~a, a ^ b, a & ~b, a | b, np.where(a, b, c), a & b & c][seed % 6]
    names = [f"t{index}" for index in range(len(columns))]
    vectors, costs = np.array(list(map(kernels.vector, columns))), np.array([0] + [2] * 11)
    found = Combiner(terms.Tests(vectors, costs, None), wanted).combinations(most=20)
    assert found
    for each in found:
        formula = evaluate(each.spelled(lambda index: Name(names[index]) if index else FALSE), names)
        assert [bool(formula(tuple(point))) for point in columns.T.astype(int).tolist()] == wanted.tolist()


def random_test(rng):
    """One test of the grammar, on one fold of some views."""

    def row(kind):
        fitting = [each for each in rows(kind) if each.takes != "letters" and "b" not in free_names(each.formula)]
        return rng.choice(fitting).formula

    view = rng.choice((Name("h"), parse_formula("sorted(h)", "h")))
    for _ in range(rng.randint(0, 2)):
        view = substitute(row("view"), {"h": view})
    test = rng.choice((row("test"), rows("test")[0].formula, rows("test")[1].formula))
    test = substitute(test, {"a": substitute(row("fold"), {"h": view})})
    return opposite(test) if rng.random() < 0.5 else test


@pytest.mark.parametrize("seed", seeds(12, always=3))
def test_plain_phrasing_and_hoisting_keep_the_meaning(seed):
    rng = Random(seed)
    points = list(examples(rng, count=30))
    for _ in range(150):
        formula = random_test(rng)
        wanted = [by_the_evaluator(formula, point) for point in points]
        if None in wanted:
            continue
        phrased = shorter = parse_formula(expr_text(plainly(formula)), NAMES)
        for same in (phrased, without_repeats(phrased, {name: int(name == "h") for name in NAMES}, defers=False)):
            assert [by_the_evaluator(same, point) for point in points] == wanted, expr_text(formula)
        for shortcut in shortcuts(shortest=2, positive={"m"}):
            shorter = shortcut(shorter)
        for point, value in zip(points, wanted, strict=True):
            if len(point[2]) >= 2 and point[0]:
                assert by_the_evaluator(shorter, point) == value, expr_text(formula)


def test_cases_mean_the_first_that_holds():
    answers = [TRUE, FALSE, Name("r")]
    for first, second, last in product(answers, repeat=3):
        formula = evaluate(cases([(Name("p"), first), (Name("q"), second)], last), "pqr")
        for p, q, r in product((0, 1), repeat=3):
            chosen = first if p else second if q else last
            assert bool(formula((p, q, r))) == bool(evaluate(chosen, "r")((r,)))


@pytest.mark.parametrize("cut", CUTS, ids=lambda cut: cut.steps)
def test_a_cut_finds_the_piece_in_the_position_that_has_it_alone(cut):
    given = {**LETTERS, "i": Num(2), "n": Num(5), "left": Text("b"), "right": Text(""), "letter": Text("b")}
    alone = evaluate(substitute(parse_formula(cut.alone, tuple(given)), given), ())(())
    sizes = function(parse_formula(f"[n {cut.steps}]", (*NAMES, *LETTERS)))
    assert 5 in sizes((0, 0, alone))
    assert not any(sizes((0, 0, alone[:0])))


@pytest.mark.parametrize(
    "formula",
    [
        "n % 7",
        "n // 3",
        "valuation(n, 2)",
        "len(prime_factors(n))",
        "(n - 1 if n % 2 else n // 2)",
        "(0, 3, 1, 1, 2)[n % 5]",
        "(n + (-1, 0, 0, 1)[n % 4] if n else 0)",
        "(4 if n == 11 else n % 3)",
    ],
)
def test_the_values_of_pieces_get_a_formula_that_goes_on(formula):
    true = evaluate(parse_formula(formula, "n"), "n")
    found = evaluate(size_formula(np.array([true((n,)) for n in range(60)])), "n")
    assert all(found((n,)) == true((n,)) for n in (*range(400), 10**9 + 6))


def test_values_with_no_pattern_get_no_formula():
    assert size_formula(np.random.default_rng(0).integers(0, 6, 60)) is None
