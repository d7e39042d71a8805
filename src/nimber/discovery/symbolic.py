"""The same game with its numbers left symbolic, so that small tables show a law for numbers that no table reaches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, count

from nimber.model.game import Parameters
from nimber.proof.automaton import Automaton
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Member, all_of, equal
from nimber.proof.statement import Statement
from nimber.rules.constants import constants, with_constants
from nimber.rules.evaluator import TreeGame
from nimber.rules.family import Family
from nimber.rules.tree import Expr, Name, Num, map_rule, op, substitute

LARGE = 1000
_LEAST_WORTH_A_NAME = 3
_MOST_PARAMETERS = 3

Region = tuple[tuple[str, str, str | int], ...]
"""Comparisons that the parameters satisfy, each as a sign and its two sides."""


def region_of(params: Parameters, names: Sequence[str]) -> Region:
    """Which parameters are positive, and their order. A law such as that of `lo..hi` needs 1 <= lo <= hi."""
    signs = ((">=", name, 1) if params[name] else ("==", name, 0) for name in names)
    order = (("<=", a, b) if params[a] <= params[b] else ("<", b, a) for a, b in combinations(names, 2))
    return (*signs, *order)


def restricted(game: TreeGame, region: Region) -> TreeGame:
    """No move changes a parameter, so play inside `region` is as it was."""
    if not region:
        return game
    tests: list[Expr] = [op(sign, Name(a), Name(b) if isinstance(b, str) else b) for sign, a, b in region]
    tests += [] if game.written.where is None else [game.written.where]
    rule = game.written._replace(where=op("and", *tests) if len(tests) > 1 else tests[0])
    return TreeGame(rule, game.name, game.params, misere=game.misere, signed=game.signed)


class Twin:
    """`statement` is the original's, with a new parameter for each of `numbers`, and these in the same order."""

    def __init__(self, original: Statement, tree: TreeGame, numbers: Sequence[int]) -> None:
        self._original = original
        text = repr(tree.written)
        unused = (name for name in map("p{}".format, count()) if repr(name) not in text)
        self._values = dict(zip(unused, numbers, strict=False))
        names: Mapping[int, Expr] = {value: Name(name) for name, value in self._values.items()}
        rule = map_rule(tree.rule, lambda expr: with_constants(expr, names.get))
        game = restricted(TreeGame(rule, tree.name, {}, misere=tree.misere), region_of(self._values, [*self._values]))
        family = Family(game, arity=original.family.arity, heaps=original.family.heaps)
        self.statement = Statement(family, grundy=original.grundy)
        self._renamed = dict(zip(family.names, original.family.names, strict=True))

    def formula(self, general: Expr) -> Expr:
        """A formula of the twin, at the original's numbers."""
        scope: dict[str, Expr] = {name: Num(value) for name, value in self._values.items()}
        scope |= {ours: Name(theirs) for ours, theirs in self._renamed.items()}
        return with_constants(substitute(general, scope), Num)

    def automaton(self, general: Automaton) -> Automaton:
        """Raises `TooLarge`."""
        tracks = tuple(self._renamed.get(track, track) for track in general.tracks)
        fixed = [equal({name: 1}, {"": value}) for name, value in self._values.items()]
        section = automaton_of(all_of([Member(general, tracks), *fixed], self._values), general.numeration)
        return section.arranged(self._original.tracks)


def twins(statement: Statement) -> Iterator[Twin]:
    """First with names for the large numbers and for the values of parameters, then for all but the least."""
    if (tree := statement.tree) is None:
        return
    numbers = constants(tree.rule)
    given = [value for value in tree.params.values() if isinstance(value, int) and value >= _LEAST_WORTH_A_NAME]
    large = tuple(number for number in numbers if number > LARGE or number in given)
    most = tuple(number for number in numbers if number >= _LEAST_WORTH_A_NAME)
    for chosen in dict.fromkeys([large, most]):
        if 0 < len(chosen) <= _MOST_PARAMETERS:
            yield Twin(statement, tree, chosen)
