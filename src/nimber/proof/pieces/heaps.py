"""Showing that a game on a list or a word is a sum of heaps, and reading off the game on one heap.

By the Sprague-Grundy theorem, the value of a position is then the xor of the values of its heaps.
"""

from __future__ import annotations

from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds.moves import leading_number, parameter
from nimber.proof.folds.terms import Outside
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.items import OfItems, of_items
from nimber.proof.pieces.layouts import NOT_A_SUM
from nimber.proof.pieces.runs import Rewrite, clause_of, rewrites_of
from nimber.proof.statement import Statement
from nimber.rules.evaluator import TreeGame
from nimber.rules.family import Family
from nimber.rules.linear import linear, written
from nimber.rules.printer import rule_text
from nimber.rules.tree import (
    FALSE,
    TRUE,
    Comprehension,
    Expr,
    For,
    Name,
    Op,
    Rule,
    fresh_name,
    map_rule,
    op,
    substitute,
)


class Pieces(NamedTuple):
    """`heap` is the statement about the values of one piece.

    The pieces are `items`, or the runs that `rewrites` act on, or else the parts of the sum that `--start` opens at.
    """

    heap: Statement
    items: OfItems | None = None
    rewrites: tuple[Rewrite, ...] = ()

    @property
    def letter(self) -> str:
        """That of the runs, if the pieces are runs."""
        return self.rewrites[0].old[0] if self.rewrites else ""


def pieces_of(statement: ListStatement, least: int = 0) -> Pieces:
    """For symbolic parameters from `least`. Raises `Outside`."""
    game, family = statement.game, statement.family
    if not game.algebra.has_grundy or game.signed or statement.tree is None:
        raise Outside(phrase("has parts that do not add"))

    def heap_of(rule: Rule) -> Statement:
        tests: list[Expr] = [op(">=", Name(name), least) for name in statement.parameters if least]
        tests += [] if rule.where in (None, TRUE) else [rule.where]
        rule = rule._replace(where=op("and", *tests) if len(tests) > 1 else next(iter(tests), None))
        return Statement(Family(TreeGame(rule, rule_text(rule), {})), grundy=True)

    if game.one_coordinate and not family.names and not statement.is_word and _opens_at_heaps(statement):
        return Pieces(heap_of(statement.tree.rule))
    reading, heap = statement.reading, Name(fresh_name("n", statement.numbers))
    if not _opens_as_it_is(statement) or any(failure != FALSE for failure in reading.failures):
        raise Outside(NOT_A_SUM)
    if statement.is_word:
        rewrites = rewrites_of(reading)
        clauses = tuple(clause_of(rewrite, heap) for rewrite in rewrites)
        return Pieces(heap_of(map_rule(Rule((heap.id,), None, None, clauses), _readable)), rewrites=rewrites)
    given: dict[Expr, Name] = {parameter(at): Name(name) for at, name in enumerate(statement.parameters)}
    given |= {leading_number(at): Name(name) for at, name in enumerate(family.names)}
    items = of_items(reading, heap, given)
    return Pieces(heap_of(map_rule(Rule((heap.id,), None, items.where, items.clauses), _readable)), items)


def _readable(expr: Expr) -> Expr:
    """With `a - b` for `a + -1 * b`."""
    return substitute(expr, {}, lambda name, *args: written(linear(Op(name, args))) if name == "+" else Op(name, args))


def _opens_at_heaps(statement: ListStatement) -> bool:
    assert statement.family.opening is not None
    whole = Name(statement.family.rest)
    match statement.family.opening.clauses[0].target:
        case Comprehension(Name(name) | Op("()", (Name(name),)), (For((looped,), values, False),), True):
            return name == looped and values == whole
        case target:
            return target == op("[]", op("star", whole))


def _opens_as_it_is(statement: ListStatement) -> bool:
    family, game = statement.family, statement.game
    if family.opening is None:
        return True
    if len(family.names) != len(game.names) or set(family.letters or "") != set(game.letters or ""):
        return False
    whole = Name(family.rest)
    spelled = op("()", *map(Name, family.names), whole if statement.is_word else op("star", whole))
    return family.opening.clauses[0].target in (spelled, *([] if family.names else [whole]))
