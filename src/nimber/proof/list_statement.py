"""What a law of lists or words of any length is about."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from nimber.model.game import Part
from nimber.model.phrases import phrase
from nimber.proof.folds.game import ListGame
from nimber.proof.folds.terms import Outside
from nimber.proof.statement import Shown, require_values_of_sequences
from nimber.proof.sweeps.questions import Question
from nimber.proof.sweeps.sets import Sets
from nimber.proof.sweeps.sweep import Sweep
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import evaluate, tree_of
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
        game.refuse_shape("law")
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

    def __getstate__(self) -> dict[str, object]:
        """A pickled law leaves behind what its proof has built."""
        return {name: value for name, value in vars(self).items() if name not in ("reading", "sets", "_sweeps")}

    @cached_property
    def reading(self) -> ListGame:
        """The rule as terms. Raises `Outside`."""
        if self.tree is None or self.game.signed:
            raise Outside(phrase("is an opaque function") if self.tree is None else phrase("has negative numbers"))
        return ListGame(self.tree.rule, self.parameters)

    @cached_property
    def sets(self) -> Sets:
        return Sets()

    @cached_property
    def _sweeps(self) -> dict[Question, Sweep]:
        return {}

    def sweep(self, question: Question) -> Sweep:
        """Raises `Outside`."""
        if question not in self._sweeps:
            self._sweeps[question] = Sweep(question, self.sets)
        return self._sweeps[question]

    def shown(self, formula: Expr) -> Shown:
        text = expr_text(formula)
        return Shown(text, self.family.read_formula(text))

    def function(self, formula: Expr) -> Callable[[Point], Any]:
        return evaluate(formula, self.numbers, self.family.rest, word=self.is_word)

    def items(self, point: Point) -> Any:
        """The list, as a tuple, or the word."""
        return point[-1] if self.is_word else point[len(self.numbers) :]

    def with_items(self, numbers: Part, items: Any) -> Point:
        return (*numbers, items) if self.is_word else (*numbers, *items)

    def typed(self, point: Point) -> Part:
        """The coordinates first, and then the parameters."""
        count = len(self.parameters)
        return (*point[count:], *point[:count])
