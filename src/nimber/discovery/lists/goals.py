"""A game with goals as a sum: nobody moves to a losing goal, or to where the other player wins at once.

Such a move is no better than having none, so what is left is a game of normal play with no goal.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from nimber.laws.trials.pool import Pool
from nimber.model.budget import current, within
from nimber.model.game import Part, Parts, Ruleset
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.tree import FALSE, Expr, Name, literal, op

_PARTS_SEEN, _SECONDS = 1500, 0.4
_LONGEST_FACTOR, _MOST_SIGNS = 5, 8


class Goals:
    """Tests on one part, over the game's names: `won` and `lost` are its goals, and at `threat` a move wins at once.

    Each is `FALSE` if there is no such thing.
    """

    def __init__(self, tree: TreeGame, threat: Expr) -> None:
        self.won, self.lost = (_either([goal.test for goal in tree.rule.goals if goal.wins == wins]) for wins in (1, 0))
        self.threat = threat
        self.is_threat: Callable[[Part], bool] = evaluate(threat, tree.names, tree.rest, word=tree.letters is not None)

    def is_shunned(self, game: Ruleset, result: Parts) -> bool:
        return game.goal(result) is not None or any(map(self.is_threat, result))


def _either(tests: list[Expr]) -> Expr:
    return op("or", *tests) if len(tests) > 1 else tests[0] if tests else FALSE


def goals_of(pool: Pool) -> Goals | None:
    """None if no short test is found for the threats, or if the game is not of a kind that this covers."""
    tree = pool.statement.tree
    if tree is None or tree.misere or tree.unset or tree.rest is None or len({g.wins for g in tree.rule.goals}) > 1:
        return None
    if not tree.rule.goals[0].wins:
        return Goals(tree, FALSE)
    threats: dict[Part, bool] = {}

    def look() -> None:
        for part, _ in islice(pool.known_parts(pool.search(())), _PARTS_SEEN):
            if tree.goal((part,)) is None:
                threats[part] = any(tree.goal(result) for result in pool.search(()).graph.results(part))

    within(_SECONDS, look)
    signs = _signs({_contents(tree, part): is_threat for part, is_threat in threats.items()})
    return None if signs is None else Goals(tree, _either([op("in", literal(sign), Name(tree.rest)) for sign in signs]))


def _contents(tree: TreeGame, part: Part) -> frozenset[object]:
    """What `in` finds there: the items of a list, or the short factors of a word."""
    current().tick(20)
    if tree.letters is None:
        return frozenset(part[len(tree.names) :])
    word, sizes = part[-1], range(1, _LONGEST_FACTOR + 1)
    return frozenset(word[start : start + size] for start in range(len(word)) for size in sizes)


def _signs(threats: dict[frozenset[object], bool]) -> list[object] | None:
    """A few things that are found only in threats, and of which each threat has one."""
    harmless = frozenset[object]().union(*(contents for contents, is_threat in threats.items() if not is_threat))
    left = [contents - harmless for contents, is_threat in threats.items() if is_threat]
    signs: list[object] = []
    while left:
        if len(signs) == _MOST_SIGNS or not all(left):
            return None
        candidates = sorted(frozenset[object]().union(*left), key=lambda sign: (len(str(sign)), str(sign)))
        signs.append(max(candidates, key=lambda sign: sum(sign in contents for contents in left)))
        left = [contents for contents in left if signs[-1] not in contents]
    return signs
