"""Misère quotients."""

from __future__ import annotations

import os
from typing import Any

from nimber.api.game import Game, as_game, public_game
from nimber.api.law import Law
from nimber.api.result import Result
from nimber.laws.by_quotient import QuotientLaw
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.game import Part
from nimber.model.messages import Wording
from nimber.model.phrases import english, phrase
from nimber.positions.arguments import whole
from nimber.positions.naming import variant
from nimber.solver.growing import Grown, grown

say = Wording("quotient_search", unknown=("Verdict: unknown beyond that: {note}.", "结论：更大的情形未知：{note}。"))


class Quotient(Result):
    """What `quotient` found.

    - `verdict`: "proved" (for every size), "partial" (it reached the `max` that was asked for) or "unknown" (it
      stopped short, and `note` says where). In each case it is exact for all sums of parts up to `max`.
    - `order`, `p_portion`: how many elements the monoid has, and how many of them lose.
    - `period`, `preperiod`: the least p, then the least n0 from 1, such that the heaps n and n + p have the same
      element for all n >= n0. They are None unless the verdict is "proved".
    - `generators` (each name with its part), `relations` (pairs of equal words) and `p_elements` give the monoid,
      and `elements` has the word of each part, such as `(3,)`, up to `max` or the end of the first period.
    - `law` answers for these sums when it is given to `game` as `law=`.
    """

    def __init__(self, game: Game, found: Grown, asked: int | None) -> None:
        self.game, self._found, self.law, self._note = game, found.law, Law(found.law), found.note
        self.note = english(found.note)
        self.verdict: str = found.law.verdict if found.note is None else "unknown"
        self.max = max(found.law.top, asked or 0) if isinstance(found.law, QuotientLaw) else found.law.top
        self.order, self.p_portion = found.law.quotient.order, len(found.law.quotient.p_portion)
        period = found.law.quotient.claim.period
        self.period = None if period is None else period.period
        self.preperiod = None if period is None else period.preperiod

    @property
    def generators(self) -> dict[str, Part]:
        return dict(self._found.presentation.generators)

    @property
    def relations(self) -> list[tuple[str, str]]:
        return list(self._found.presentation.relations)

    @property
    def p_elements(self) -> list[str]:
        return self._found.presentation.p_portion

    @property
    def elements(self) -> dict[Part, str]:
        return dict(self._found.presentation.elements)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a law file, which `verify` proves again."""
        self.law.save(path)

    def text(self, language: str = "en") -> str:
        lines = list(self._found.wording())
        if self.note is not None:
            lines[-1] = say("unknown", note=self._note)
        return "\n".join(line.text(language) for line in lines)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber quotient --json` prints."""
        keys = ("verdict", "order", "p_portion", "period", "preperiod", "max", "note")
        return {key: getattr(self, key) for key in keys} | self._found.presentation.facts()

    def __repr__(self) -> str:
        reach = f"up to {self.max}" if self.period is None else f"period {self.period} from {self.preperiod}"
        return f"<Quotient {self.verdict}: order {self.order}, {reach}>"


def quotient(
    game: Game | str, max: int | None = None, *, timeout: float | None = DEFAULT_TIMEOUT, memory: int | None = None
) -> Quotient:
    """Find the monoid in which parts multiply in misère play, and prove it. It takes coordinates up to `max`.

    A game with goals keeps its own convention, and any other is taken in misère play. When the budget ends, the
    verdict is "unknown", and the result holds what was proved by then.

    >>> import nimber
    >>> nimber.quotient("kayles")
    <Quotient proved: order 40, period 12 from 71>
    >>> nimber.quotient("0.07", 24)
    <Quotient partial: order 24, up to 24>
    """
    game = as_game(game)
    game._rules.refuse_shape(phrase("quotient"))
    game._rules.require_parameters()
    top = None if max is None else whole("max", max, 0)
    with Budget(timeout, memory):
        if game._rules.algebra.has_grundy:
            game = public_game(variant(game._setup, {}, misere=True, name=game.name))
        return Quotient(game, grown(game._family(), top), top)
