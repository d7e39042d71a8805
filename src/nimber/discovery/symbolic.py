"""The same game with its parameters left symbolic, so that one law covers values that no table could show."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from nimber.model.game import Parameters, Ruleset
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.tree import Expr, Name, op

_LARGE = 1000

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


def symbolic_twins(game: Ruleset) -> list[Ruleset]:
    """For a game with a large parameter: the game for all values, then for those that are ordered like its own."""
    tree = tree_of(game)
    if tree is None or not any(isinstance(value, int) and value > _LARGE for value in tree.params.values()):
        return []
    others = {name: value for name, value in tree.params.items() if not isinstance(value, int) or value < 0}
    twin = TreeGame(tree.written, tree.name, others, misere=tree.misere, signed=tree.signed)
    return [twin, restricted(twin, region_of(tree.params, twin.unset))]
