"""A game keeps the values that its parameters had when it was made."""

from array import array
from collections import Counter, deque, namedtuple
from itertools import count, repeat
from types import MappingProxyType

import numpy as np
import pytest

import nimber
from nimber.model.errors import LimitError

OUTCOMES = "PNPNNNNPNP"
Pair = namedtuple("Pair", "small large")


def readable(n, *, S):
    for k in S:
        yield n - k


def opaque(n, *, S):
    return list(map(lambda k: n - k, S))  # noqa: C417


def nested(n, *, S):
    return list(map(lambda k: n - k, [k for row in S for k in row]))  # noqa: C417


GAMES = [readable, opaque, "n -> n-k for k in S"]


def outcomes(game):
    solved = "".join(nimber.solve(game(n)).outcome for n in range(10))
    assert solved == "".join("PN"[cell] for cell in nimber.table(game, 9).values)
    return solved


@pytest.mark.parametrize("spec", GAMES)
def test_an_iterator_is_read_once(spec):
    game = nimber.game(spec, params={"S": map(int, ["1", "3", "4"])})
    assert outcomes(game) == OUTCOMES and game.params == {"S": (1, 3, 4)}
    assert outcomes(nimber.game(game)) == OUTCOMES
    assert list(game._rules.with_params({"S": iter([2])}).with_params({}).moves((5,))) == [((3,),)]


@pytest.mark.parametrize("spec", GAMES)
def test_an_iterator_that_is_used_up_is_refused(spec):
    params = {"S": iter([1, 3, 4])}
    nimber.game(spec, params=params)
    with pytest.raises(nimber.InputError, match="S is an iterator that is empty, or was used up"):
        nimber.game(spec, params=params)


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("endless", [count, lambda: [count()], lambda: repeat(count())])
def test_an_endless_iterator_meets_the_limit(spec, endless):
    with pytest.raises(LimitError, match="S passes the limit of 100,000"):
        nimber.game(spec, params={"S": endless()})


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("kind", [list, set, deque, np.array, lambda items: array("i", items)])
def test_a_collection_may_change_later(spec, kind):
    def spoil(value):
        if isinstance(value, np.ndarray):
            value[:] = 2
        elif not isinstance(value, tuple):
            value.pop()

    given = kind([1, 3, 4])
    game, twin = (nimber.game(spec, params={"S": given}) for _ in range(2))
    spoil(given)
    spoil(game.params["S"])
    assert outcomes(game) == OUTCOMES
    assert game == twin != nimber.game(spec, params={"S": given})
    assert nimber.solve(game(3) + twin(3)).outcome == "P"
    assert type(game.params["S"]) is (type(given) if callable(spec) else tuple)


@pytest.mark.parametrize("view", [lambda d: d, dict.keys, dict.values, MappingProxyType])
def test_a_dictionary_and_its_views_may_change_later(view):
    given = {1: 1, 3: 3, 4: 4}
    game = nimber.game(readable, params={"S": view(given)})
    given.clear()
    assert outcomes(game) == OUTCOMES


def test_what_is_nested_is_kept_too():
    inner = [3, 4]
    game = nimber.game(nested, params={"S": Pair(iter([1]), inner)})
    inner.clear()
    assert outcomes(game) == OUTCOMES and game.params["S"].large == [3, 4]
    assert repr(nimber.game(opaque, params={"S": Counter({1: 2})}).params["S"]) == "Counter({1: 2})"
    inner.append(inner)
    with pytest.raises(LimitError, match="holds itself"):
        nimber.game(nested, params={"S": inner})


def test_a_default_argument_is_a_parameter_like_any_other():
    taken = [4]

    def subtract(n, *, S=iter([1, 3]), T=taken):  # noqa: B008
        return [n - k for k in (*S, *T)]

    games = [nimber.game(subtract) for _ in range(2)]
    taken.clear()
    assert list(map(outcomes, games)) == [OUTCOMES, OUTCOMES]


def test_a_function_may_take_more_values_than_rule_text():
    assert outcomes(nimber.game(lambda n, *, S: [n - k for k in S[:3]], params={"S": [1, 3, 4] * 40_000})) == OUTCOMES
    with pytest.raises(LimitError, match="S passes the limit"):
        nimber.game("n -> n-k for row in S for k in row", params={"S": [range(10**12)]})
