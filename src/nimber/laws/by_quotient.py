"""A quotient as a law: of every size if it has a period, and otherwise partial."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from nimber.arith.decimal import nested_decimals
from nimber.formats.numbers import read_number
from nimber.laws.fields import Fields, integers
from nimber.laws.law import ProvedLaw
from nimber.laws.presentations import Presentation
from nimber.laws.quotient_oracle import QuotientOracle
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Ruleset, cells_of
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Oracle
from nimber.model.phrases import phrase
from nimber.proof.certify import Proof, certify
from nimber.proof.claims import PeriodClaim
from nimber.proof.quotient_checker import ByQuotient
from nimber.proof.quotients import MOST_ELEMENTS, Quotient, QuotientClaim, SumStatement
from nimber.proof.statement import Statement
from nimber.rules.family import Family

_LONGEST_STORED = 1 << 40

say = Wording(
    "quotient_law",
    every_size=(
        "Verdict: proved for every size, by a quotient that is checked on all sums of heaps up to {max}.",
        "结论：已证明，对任意规模成立（商幺半群已对 {max} 以内的堆的所有和验证）。",
    ),
    positions=("It is exact for every sum of positions up to {max}.", "对 {max} 以内的局面的任意和是精确的。"),
    openings=("It is exact for every sum of openings up to {max}.", "对 {max} 以内的开局的任意和是精确的。"),
    partial=("Verdict: partial. It says nothing of larger ones.", "结论：部分解，对更大的不作断言。"),
)


def parts_up_to(family: Family, low: int, top: int) -> list[Part]:
    """The parts of those positions of `family` whose largest coordinate is from `low` to `top`. Goals are left out."""
    parts, width = list[Part](), len(family.names)
    for size in range(low, top + 1):
        for axis in range(width):  # The first coordinate that has the size.
            for cell in cells_of([size] * axis + [1] + [size + 1] * (width - axis - 1)) if size or not axis else ():
                current().tick(4)
                position = family.parts((*cell[:axis], size, *cell[axis + 1 :]))
                if position is not None and family.game.goal(position) is None:
                    parts += position
    return parts


class QuotientLaw(ProvedLaw):
    basis = "quotient"

    def __init__(self, proof: Proof) -> None:
        super().__init__(proof)
        assert isinstance(proof.evidence, ByQuotient)
        self.quotient = proof.evidence.quotient

    @cached_property
    def presentation(self) -> Presentation:
        return Presentation(self.quotient)

    @property
    def top(self) -> int:
        """The largest heap that the proof looks at."""
        return len(self.quotient.claim.parts) - 1

    def oracle(self, game: Ruleset, basis: Basis | None = None) -> Oracle:
        return QuotientOracle(game, self.quotient)

    def wording(self) -> Sequence[Message]:
        return [*self.presentation.wording(), say("every_size", max=f"{self.top:,}")]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"quotient": self.presentation.facts()}

    def stored(self) -> dict[str, Any]:
        return _stored(self.quotient)

    @classmethod
    def load(cls, certificate: Fields, parts: Statement) -> QuotientClaim | None:
        if "quotient" not in certificate:
            return None
        fields = Fields(certificate.get("quotient", dict))
        order = integers([fields.get("order", int)], phrase("the order"), MOST_ELEMENTS + 1, least=1)[0]
        steps = [integers(row, phrase("a row of 'steps'"), order) for row in fields.get("steps", list)]
        if any(len(row) != order for row in steps):
            raise InputError(phrase("each row of its 'steps' must have a product for every element"))
        losing = np.zeros(order, bool)
        losing[integers(fields.get("p_portion", list), "'p_portion'", order)] = True
        elements = integers(fields.get("elements", list), "'elements'", order)
        listed, period = fields.get("parts", list, optional=True), fields.get("period", list, optional=True)
        if period is not None and len(integers(period, phrase("a period"), _LONGEST_STORED)) != 2:
            raise InputError(phrase("its 'period' is a preperiod and a period"))
        return QuotientClaim(
            np.array(steps, np.intp).reshape(-1, order),
            losing,
            [(heap,) for heap in range(len(elements))] if listed is None else [_part(x, parts.game) for x in listed],
            np.array(elements, np.intp),
            None if period is None else PeriodClaim(*period),
        )


class PartialLaw:
    """The quotient of all sums of the positions of `statement` up to `top`, and of the parts that follow from them."""

    verdict: ClassVar[str] = "partial"
    shown: ClassVar[None] = None
    note: ClassVar[str] = ""

    def __init__(self, statement: Statement, top: int, claim: QuotientClaim) -> None:
        """Raises `Unproved`."""
        self.statement, self.top = statement, top
        self.box = (top + 1,) * len(statement.family.names)
        self.quotient = certify(SumStatement(statement.game, parts_up_to(statement.family, 0, top)), claim)

    @cached_property
    def presentation(self) -> Presentation:
        return Presentation(self.quotient)

    def oracle(self, game: Ruleset) -> Oracle:
        return QuotientOracle(game, self.quotient)

    def wording(self) -> Sequence[Message]:
        scope = say("positions" if self.statement.family.opening is None else "openings", max=f"{self.top:,}")
        return [*self.presentation.wording(), scope, say("partial")]

    def facts(self) -> dict[str, Any]:
        return {"quotient": self.presentation.facts()}

    def stored(self) -> dict[str, Any]:
        return _stored(self.quotient)


def _stored(quotient: Quotient) -> dict[str, Any]:
    claim = quotient.claim
    are_heaps = all(part == (heap,) for heap, part in enumerate(claim.parts))
    fields = {
        "order": quotient.order,
        "steps": claim.steps.tolist(),
        "p_portion": quotient.p_portion,
        "parts": None if are_heaps else nested_decimals(claim.parts),
        "elements": claim.elements.tolist(),
        "period": None if claim.period is None else [claim.period.preperiod, claim.period.period],
    }
    return {"quotient": fields}


def _part(texts: Any, game: Ruleset) -> Part:
    """Its coordinates are strings: numbers, and last of all the word if the game has one."""
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(phrase("each of its 'parts' must be a list of strings"))
    numbers = len(texts) - (game.letters is not None)
    return (*map(read_number, texts[:numbers]), *texts[numbers:])
