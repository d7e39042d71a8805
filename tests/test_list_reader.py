"""The reader of lists of any length, held to the evaluator: on formulas, on moves, and on a formula after a move."""

from functools import reduce
from itertools import product
from random import Random

import pytest
from list_games import statement_of
from list_texts import random_number, random_rule

import nimber
from nimber.proof.folds.monoids import times
from nimber.proof.folds.sequences import term_of
from nimber.proof.folds.terms import LENGTH, Outside, looked_up
from nimber.rules.functions import OPERATORS
from nimber.rules.tree import Name, Num

ANY_NUMBER = range(14)
"""No loop of these tests goes further."""


def value_of(term, names, arrays):
    """A term by its definition, with no simplifying."""
    if isinstance(term, Num):
        return term.value
    if isinstance(term, Name):
        return len(arrays[0]) if term == LENGTH else names[term]

    def value(arg):
        return value_of(arg, names, arrays)

    match term.op, term.args:
        case "item", (index, array, _):
            return arrays[array.value][at] if 0 <= (at := value(index)) < len(arrays[0]) else 0
        case "fold", (variable, monoid, component, *terms):
            operands = [tuple(Name(f"{side}{at}") for at in range(len(terms))) for side in "ab"]
            products = times(monoid.value, *operands)

            def multiplied(a, b):
                return [value_of(x, dict(zip(operands[0] + operands[1], a + b, strict=True)), arrays) for x in products]

            rows = ([value_of(x, names | {variable: at}, arrays) for x in terms] for at in range(len(arrays[0])))
            return reduce(multiplied, rows, [0] * len(terms))[component.value]
        case "exists", (variable, test):
            return any(value_of(test, names | {variable: x}, arrays) for x in ANY_NUMBER)
        case "table", (bits, *numbers):
            numbers = list(map(value, numbers))
            rows = (sum((x >> place & 1) << at for at, x in enumerate(numbers)) for place in range(16))
            return sum((bits.value >> row & 1) << place for place, row in enumerate(rows))
        case "lookup", (table, row, column):
            return looked_up(table.value, value(row), value(column))
        case "bit", (number, place):
            return value(number) >> value(place) & 1
        case "among", (x, listing):
            return value(x) in value(listing)
        case "if", (test, then, otherwise):
            return value(then if value(test) else otherwise)
        case "and" | "or", tests:
            return (all if term.op == "and" else any)(map(value, tests))
    return OPERATORS[term.op].call(*map(value, term.args))


def positions(random, *, word, longest=6):
    for length in range(longest + 1):
        for _ in range(1 + 2 * min(length, 2)):
            items = random.choices(range(3) if word else range(random.choice((2, 4, 6))), k=length)
            yield tuple(sorted(items) if random.random() < 0.25 else items)


def typed(items, word):
    return ("".join("abc"[x] for x in items),) if word else tuple(items)


def evaluated(function, *args):
    """None for an error."""
    try:
        return function(*args)
    except nimber.InputError:
        return None


def compare_formula(random, word):
    """How many values were compared."""
    statement = statement_of(nimber.game('s of "abc" -> s[1:] if s' if word else "*h -> h[1:] if h"))
    text = random_number(random, word=word)
    try:
        formula = statement.family.read_formula(text)
        meaning = statement.reading.header.term(formula)
    except (Outside, nimber.InputError):
        return 0
    function, compared = statement.function(formula), 0
    for items in positions(random, word=word):
        if not value_of(meaning.fails, {}, [items]):
            assert value_of(meaning.value, {}, [items]) == evaluated(function, typed(items, word)), (text, items)
            compared += 1
    return compared


def turns(move, items):
    picks = product(range(max(items, default=0) + 2), repeat=len(items)) if move.arrays else [()]
    for array, places in product(picks, product(range(len(items)), repeat=len(move.places))):
        for choices in product(ANY_NUMBER, repeat=len(move.choices)):
            yield dict(zip((*move.places, *move.choices), (*places, *choices), strict=True)), [items, array]


def left_by(move, names, arrays):
    (part,), found = move.parts, []
    for run in part.items.runs:
        for values in product(range(len(arrays[0]) + 4), repeat=len(run.variables)):
            inside = names | dict(zip(run.variables, values, strict=True))
            if value_of(run.guard, inside, arrays):
                found.append(value_of(term_of(run.value), inside, arrays))
    return sorted(found) if value_of(part.items.disorder, names, arrays) else found


def compare_moves(random, word):
    """How many moves were compared. At each, a random formula is carried over to its target too."""
    rule, text = random_rule(random, word=word), random_number(random, word=word, depth=1)
    try:
        statement = statement_of(nimber.game(rule))
        game, formula = statement.reading, statement.family.read_formula(text)
        meaning, legal = game.header.term(formula), list(map(game.is_legal, game.moves))
        carried = [[game.in_each_part(term, move)[0] for term in meaning] for move in game.moves]
    except (Outside, nimber.InputError):
        return 0
    function, compared = statement.function(formula), 0
    for items in positions(random, word=word, longest=3 if any(move.arrays for move in game.moves) else 5):
        arrays = [items, [0] * len(items)]
        if statement.game.fault(typed(items, word)) or any(value_of(failure, {}, arrays) for failure in game.failures):
            continue
        found = set()
        for move, is_legal, (value, fails) in zip(game.moves, legal, carried, strict=True):
            for names, arrays in turns(move, items):
                if value_of(is_legal, names, arrays):
                    found.add((target := typed(left_by(move, names, arrays), word),))
                    if not value_of(fails, names, arrays):
                        assert value_of(value, names, arrays) == evaluated(function, target), (rule, text, items)
        assert found == set(statement.game.moves(typed(items, word))), (rule, items)
        compared += len(found)
    return compared


SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(2, 8))]


@pytest.mark.parametrize("word", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_formula_has_the_evaluators_value_unless_it_is_said_to_fail(seed, word):
    random = Random(seed)
    assert sum(compare_formula(random, word) > 0 for _ in range(60)) >= 40


@pytest.mark.parametrize("word", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_moves_are_the_evaluators_and_a_formula_follows_them(seed, word):
    random = Random(seed)
    assert sum(compare_moves(random, word) > 0 for _ in range(20)) >= 10
