"""Rules that sort every target. A player who changes one heap need not put it in its new place."""

from __future__ import annotations

from collections import Counter

from nimber.model.game import Part, Ruleset
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.tree import Expr, Op


def _before_sorting(target: Expr) -> Expr | None:
    match target:
        case Op("sort", items):
            return Op("()", items)
        case Op("tuple", (Op("sorted", (items, *_)),)):
            return Op("tuple", (items,))
    return None


def sorts(rules: Ruleset) -> bool:
    tree = tree_of(rules)
    clauses = () if tree is None or rules.shape is not None else tree.written.clauses
    return bool(clauses) and all(_before_sorting(clause.target) is not None for clause in clauses)


def unsorted(rules: Ruleset) -> Ruleset | None:
    """The same moves, with each number left in its place. None if there is a `where`, which may need the order."""
    tree = tree_of(rules)
    if tree is None or tree.written.where is not None:
        return None
    clauses = (
        clause._replace(target=_before_sorting(clause.target) or clause.target) for clause in tree.written.clauses
    )
    return TreeGame(tree.written._replace(clauses=tuple(clauses)), rules.name, rules.params, signed=rules.signed)


def is_reordered(part: Part, numbers: Part) -> bool:
    """Whether `numbers` change just one heap of `part`, and have moved others from their places."""
    in_place = sum(old == new for old, new in zip(part, numbers, strict=False))
    return in_place < (Counter(part) & Counter(numbers)).total() == len(part) - 1
