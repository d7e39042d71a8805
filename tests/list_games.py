"""Games on lists and words that several tests share, and a way to hold a formula against plain search."""

from itertools import product

from support import BruteForce

import nimber
from nimber.proof.list_statement import ListStatement

NIM = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
TAKE = "*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..{}"
NOT_TWICE = "t, *h -> (i+1, *put(h, i, h[i]-1)) for i in range(len(h)) if i+1 != t"
NOT_TWICE_START = "*h where len(h) >= 1 and min(h) >= 1 -> (0, *h)"
HOP = 's of "01" -> s[:i] + "01" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "10"'
FLIP = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'
CHOMP = "*h -> tuple(min(x, v) if j >= i else x for j, x in enumerate(h)) for i in range(len(h)) for v in 0..h[i]-1"
MOORE = "*h -> g for g in product(*[range(x+1) for x in h]) if 1 <= sum(a != b for a, b in zip(g, h)) <= {}"
ONE_FROM_EACH = (
    "*h -> tuple(h[i] - (i in c) for i in range(len(h))) for r in 1..{} for c in combinations(range(len(h)), r)"
)
LATIN = 's of "abcdefghijklmnopqrstuvwxyz" -> '
RARE_MOVE = "h[1:] if h == (7, 3, 1, 8, 2, 6, 6) and gcd(*h) == 1"
"""No test meets it, and no proof reads it."""
EXPLODING = "*h -> put(h, 0, h[0] - 1) for k in 1..10**15 if len(h) > 0"


def statement_of(game, *, grundy=False):
    return ListStatement(game._setup.lists, grundy=grundy)


def function_of(game, formula):
    """It takes the parameters, then the leading numbers, and then the items or the word."""
    statement = statement_of(game)
    return statement.function(statement.family.read_formula(formula))


def small_points(statement):
    letters = statement.family.letters
    for numbers in product(range(1, 4), repeat=len(statement.numbers)):
        for length in range(7 if letters else 5):
            for items in product(letters or range(4), repeat=length):
                yield statement.with_items(numbers, "".join(items) if letters else items)


def assert_agrees_with_search(game, formula, *, grundy=False):
    statement, claim = statement_of(game), function_of(game, formula)
    count, searches, compared = len(statement.parameters), {}, 0
    for point in small_points(statement):
        if point[:count] not in searches:
            family = statement.family.given(point[:count])
            searches[point[:count]] = family, BruteForce(nimber.Game(family.game, None))
        family, search = searches[point[:count]]
        if (parts := family.parts(point[count:])) is None:
            continue
        if grundy:
            assert [claim(point)] == list(map(search.grundy, parts)), point
        else:
            assert bool(claim(point)) == (search.outcome(parts) == "P"), point
        compared += 1
    assert compared >= 15
