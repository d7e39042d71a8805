"""Answers about lists and words of any length, from a law that is proved."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from nimber.laws.equations import say as law_say
from nimber.laws.sweep_moves import SweepMoves
from nimber.model.algebra import XOR
from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, Oracle, only
from nimber.proof.certify import ListProof
from nimber.proof.list_checker import BySweeps
from nimber.proof.renaming import Values, renamed
from nimber.rules.evaluator import evaluate
from nimber.rules.hoisting import evaluate_quickly
from nimber.rules.printer import expr_text
from nimber.rules.tree import TRUE, Expr

_FEW_MOVES = 0.02
"""The seconds of work within which every move is simply tried, so that they come in the rule's order."""

say = Wording(
    "list_answers",
    within=("That is so of every position where {test}.", "这对满足 {test} 的所有局面成立。"),
    heaps=(
        "It is a sum of heaps, whose Grundy values follow. One heap is the game {heap}",
        "它是若干独立堆的和，下面是各堆的 SG 函数值。单堆游戏为 {heap}",
    ),
)


class ListOracle(Oracle):
    """`has_values` if the law gives Grundy values, and not only outcomes. `given` has the symbolic parameters."""

    basis: Basis = "proof"

    def __init__(self, game: Ruleset, parameters: Sequence[str], least: int, *, has_values: bool) -> None:
        super().__init__(game)
        self.given, self._least, self._has_values = tuple(game.params[name] for name in parameters), least, has_values

    @abstractmethod
    def value(self, part: Part) -> int:
        """The Grundy value, or else whether it is P, of a position at no goal. It may decline."""

    @abstractmethod
    def results(self, part: Part, value: int | None) -> Iterator[Parts]:
        """What the moves to the Grundy value `value` leave, or with None those to P. The first come quickly."""

    def _covered(self, part: Part) -> Part:
        """A Python function takes any value, and the law is only about numbers and words."""
        numbers = part if self.game.letters is None else part[:-1]
        if not self.game.takes(len(part)) or not all(type(x) is int and x >= 0 for x in numbers):
            raise Declined
        if self.game.letters is not None and not (
            isinstance(part[-1], str) and set(part[-1]) <= set(self.game.letters)
        ):
            raise Declined
        if not all(type(x) is int and x >= self._least for x in self.given):
            raise Declined
        return part

    def grundy(self, part: Part) -> int:
        if not self._has_values:
            raise Declined
        return self.value(self._covered(part))

    def outcome(self, parts: Parts) -> Outcome:
        if self._has_values:
            return XOR.outcome(map(self.grundy, parts))
        if not parts:
            return "N" if self.game.misere else "P"
        return self.game.goal(parts) or ("P" if self.value(self._covered(only(parts))) else "N")

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return self._results(part, value)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        self.outcome((part := only(parts),))
        return (Move(0, result) for result in self._results(part, 0 if self._has_values else None))

    def _results(self, part: Part, value: int | None) -> Iterator[Parts]:
        few = within(_FEW_MOVES, lambda: list(self.tried(part, value)))
        return self.results(part, value) if few is None else iter(few)

    def tried(self, part: Part, value: int | None) -> Iterator[Parts]:
        """`results`, by trying every move."""
        for result in self.game.moves(part):
            current().tick(len(part[-1] if self.game.letters else part) // 4 + 5)
            if self.outcome(result) == "P" if value is None else XOR.total(map(self.grundy, result)) == value:
                yield result


class SweepOracle(ListOracle):
    def __init__(self, game: Ruleset, proof: ListProof, evidence: BySweeps) -> None:
        statement, plan = proof.statement, evidence.plan
        super().__init__(game, statement.parameters, plan.least, has_values=statement.grundy)
        self._proof, self._evidence, self._formula = proof, evidence, plan.general or proof.shown.tree

    def __getstate__(self) -> dict[str, object]:
        """A copy compiles its functions again."""
        return {name: value for name, value in vars(self).items() if name not in ("_law", "_is_within", "_moves")}

    @cached_property
    def _law(self) -> Callable[[Part], Any]:
        return self._function(self._formula)

    @cached_property
    def _is_within(self) -> Callable[[Part], Any]:
        return self._function(self._evidence.plan.within or TRUE)

    def _function(self, expr: Expr) -> Callable[[Part], Any]:
        game, names = self.game, (*self._proof.statement.parameters, *self.game.names)
        quick, plain = (
            way(expr, names, game.rest, word=game.letters is not None) for way in (evaluate_quickly, evaluate)
        )

        def function(part: Part) -> Any:
            with suppress(InputError):  # What the quick way works out early may never be needed.
                return quick((*self.given, *part))
            return plain((*self.given, *part))

        return function

    def value(self, part: Part) -> int:
        with suppress(InputError):
            if self._is_within(part):
                return int(self._law(part)) if self._has_values else bool(self._law(part))
        raise Declined

    @cached_property
    def _moves(self) -> SweepMoves:
        return SweepMoves(self._proof, self._evidence, self.game)

    def results(self, part: Part, value: int | None) -> Iterator[Parts]:
        yield from self._moves.results(self.given, part, value)
        if not self._moves.finds_all:
            yield from self.tried(part, value)

    def explain(self, parts: Parts) -> Sequence[Message]:
        for part in parts:
            self.value(self._covered(part))  # It declines where the law does not hold.
        return self.stated({})

    def stated(self, names: Values) -> list[Message]:
        """The law, with other `names`."""
        formula = expr_text(renamed(self._formula, names))
        lines = [law_say("values" if self._has_values else "formula", formula=formula)]
        if (scope := self._evidence.plan.within) is not None:
            lines.append(say("within", test=expr_text(renamed(scope, names))))
        return lines
