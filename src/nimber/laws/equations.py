"""Answers from a law that was proved by its defining equation, over the numbers of a position."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from nimber.laws.law import ProvedLaw
from nimber.model.algebra import XOR
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, Oracle
from nimber.proof.certify import Proof
from nimber.rules.evaluator import evaluate

say = Wording(
    "law",
    formula=("nimber has proved that P holds exactly when {formula}.", "nimber 已证明：必败当且仅当 {formula}。"),
    values=("nimber has proved that the Grundy value is {formula}.", "nimber 已证明：SG 函数值等于 {formula}。"),
)


class EquationLaw(ProvedLaw):
    """Its methods take the numbers that `parts` names: the coordinates, and then the symbolic parameters."""

    def __init__(self, proof: Proof) -> None:
        super().__init__(proof)
        self.parts, self.formula = proof.parts.statement, proof.parts.shown

    def __reduce__(self) -> tuple[type, tuple[Proof]]:
        """Its compiled functions are left behind."""
        return type(self), (self.proof,)

    def oracle(self, game: Ruleset, basis: Basis | None = None) -> Oracle:
        return EquationOracle(game, self, basis or self.basis)

    @cached_property
    def _evaluated(self) -> Callable[[Part], Any]:
        assert self.formula is not None
        return evaluate(self.formula.tree, self.parts.names)

    def value(self, numbers: Part) -> int:
        """The Grundy value, or else a true value for a P-position."""
        return int(self._evaluated(numbers))

    @abstractmethod
    def results(self, numbers: Part, value: int | None) -> Iterator[Parts]:
        """What the moves to the Grundy value `value` leave, or with None those to P-positions."""

    def explanation(self) -> Message:
        assert self.formula is not None
        return say("values" if self.parts.grundy else "formula", formula=self.formula.text)


class EquationOracle(Oracle):
    def __init__(self, game: Ruleset, law: EquationLaw, basis: Basis) -> None:
        super().__init__(game)
        self.basis, self._law, self._grundy = basis, law, law.parts.grundy
        self._given = tuple(game.params[name] for name in law.parts.parameters)
        self._arity = len(law.parts.family.names)
        self._side_by_side = law.parts.family.heaps is not None

    def _numbers(self, parts: Parts) -> Part:
        numbers = tuple(x for part in parts for x in part)
        if len(numbers) != self._arity or len(parts) != (self._arity if self._side_by_side else 1):
            raise Declined
        if not all(type(x) is int and x >= 0 for x in numbers + self._given):
            raise Declined
        return numbers + self._given

    def grundy(self, part: Part) -> int:
        if not self._grundy:
            raise Declined
        return self._law.value(self._numbers((part,)))

    def outcome(self, parts: Parts) -> Outcome:
        if not parts:
            return "N" if self.game.misere else "P"
        if self._grundy and not self._side_by_side:
            return XOR.outcome(map(self.grundy, parts))
        value = self._law.value(self._numbers(parts))
        loses = value == 0 if self._grundy else value != 0
        return "P" if loses else "N"

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        if not self._grundy:
            raise Declined
        return self._results(self._numbers((part,)), value)

    def _results(self, numbers: Part, value: int | None) -> Iterator[Parts]:
        return (tuple(part[: self._arity] for part in result) for result in self._law.results(numbers, value))

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        for result in self._results(self._numbers(parts), 0 if self._grundy else None):
            if self._side_by_side:
                (heaps,) = result
                index = next(i for i, part in enumerate(parts) if part[0] != heaps[i])
                yield Move(index, ((heaps[index],),))
            else:
                yield Move(0, result)

    def explain(self, parts: Parts) -> Sequence[Message]:
        self._numbers(parts)
        return [self._law.explanation()]
