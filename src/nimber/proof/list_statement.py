"""What a law of lists or words of any length is about."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from nimber.model.game import Part
from nimber.proof.statement import Shown, require_values_of_sequences
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import evaluate, tree_of
from nimber.rules.hoisting import evaluate_quickly
from nimber.rules.list_family import ListFamily
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr

Point = Part
"""A value for each symbolic parameter, and then the coordinates of a member of the family."""


class ListStatement:
    """Which members of `family` are P, or with `grundy` what their values are, at every length and size.

    `numbers` names the numbers that stand before the list in a `Point`.
    """

    def __init__(self, family: ListFamily, *, grundy: bool) -> None:
        game = family.game
        if grundy:
            game.require_grundy()
        require_values_of_sequences(game)
        self.family, self.game, self.grundy, self.tree = family, game, grundy, tree_of(game)
        self.parameters = game.unset
        self.numbers = (*game.unset, *family.names)
        self.is_word = family.letters is not None
        self.names = (*family.names, family.rest if self.is_word else f"*{family.rest}", *game.unset)
        """As users see them, and as `typed` orders a point."""

    @cached_property
    def key(self) -> Hashable:
        """Equal for two statements only if they say the same. An opaque function equals only itself."""
        game, family = self.game, self.family
        rule = id(game) if self.tree is None else self.tree.rule
        opening = None if family.opening is None else bind(family.opening, integer_params(game))
        return rule, game.misere, game.signed, opening, self.names, self.grundy

    def shown(self, formula: Expr) -> Shown:
        text = expr_text(formula)
        return Shown(text, self.family.read_formula(text))

    def function(self, formula: Expr) -> Callable[[Point], Any]:
        return evaluate(formula, self.numbers, self.family.rest, word=self.is_word)

    def quick_function(self, law: Expr) -> Callable[[Point], Any]:
        """For a formula that has no error at any point. It takes time near linear in the list."""
        return evaluate_quickly(law, self.numbers, self.family.rest, word=self.is_word)

    def items(self, point: Point) -> Any:
        """The list, as a tuple, or the word."""
        return point[-1] if self.is_word else point[len(self.numbers) :]

    def with_items(self, numbers: Part, items: Any) -> Point:
        return (*numbers, items) if self.is_word else (*numbers, *items)

    def typed(self, point: Point) -> Part:
        """The coordinates first, and then the parameters."""
        count = len(self.parameters)
        return (*point[count:], *point[:count])
