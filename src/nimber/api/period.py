"""Periods of games on one heap."""

from __future__ import annotations

import os
from contextlib import nullcontext
from typing import Any

from nimber.api.game import Game, as_game
from nimber.api.result import Result
from nimber.discovery.periods import PeriodFinder, PeriodFinding
from nimber.engines.checkpoint import Checkpoint
from nimber.formats.files import path_name, save
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.messages import Message, Wording
from nimber.model.phrases import english, phrase
from nimber.positions.arguments import whole
from nimber.proof.period_checker import ByWindow
from nimber.proof.sequence import HeapSequence
from nimber.proof.statement import Statement
from nimber.solver.opening_periods import OpeningSequence
from nimber.solver.quotient_periods import QuotientSequence

_Sequence = HeapSequence | OpeningSequence | QuotientSequence
_SHOWN = 60

say = Wording(
    "period",
    values=("Grundy values", "SG 函数值"),
    outcomes=("Outcomes", "胜负"),
    repeat=(
        "{what} repeat with period {period} from heap {preperiod} on.",
        "{what}从 {preperiod} 起以 {period} 为周期。",
    ),
    rise=(
        "From heap {preperiod} on, G(n + {period}) = G(n) + {saltus}: period {period}, saltus {saltus}.",
        "从 {preperiod} 起，G(n + {period}) = G(n) + {saltus}：周期 {period}，增量 {saltus}。",
    ),
    block=("Heaps {low} to {high}: {values}", "{low} 到 {high}：{values}"),
    guy_smith=(
        "Verdict: proved for every size, by the Guy-Smith theorem on heaps up to {max}.",
        "结论：已证明，对任意规模成立（Guy-Smith 定理，算到 {max}）。",
    ),
    window=(
        "Verdict: proved for every size, since a window as long as the largest move repeats by heap {max}.",
        "结论：已证明，对任意规模成立（算到 {max}，与最大取法等长的一段重复出现）。",
    ),
    checker=("Verdict: proved for every size, by the checker.", "结论：已证明，对任意规模成立（自动机检验）。"),
    quotient=(
        "Verdict: proved for every size, by the game's misère quotient.",
        "结论：已证明，对任意规模成立（由商幺半群得出）。",
    ),
    checked=(
        "Verdict: checked for heaps up to {max}, but not proved: {note}.",
        "结论：已验证到 {max}，但未证明：{note}。",
    ),
    unknown=(
        "Verdict: unknown. Heaps up to {max} show no period: {note}.",
        "结论：未知。算到 {max} 未见周期：{note}。",
    ),
)


class Period(Result):
    """What `period` found.

    - `verdict`: "proved" (for every size), "checked" (it holds up to `max`) or "unknown".
    - `period`, `preperiod`, `saltus`: the least p, then the least n0, with G(n + p) = G(n) + saltus for all
      n >= n0. They are None if the verdict is "unknown".
    - `values`: a NumPy array for the heaps from 0 to `max`. They are Grundy values if `grundy` is true. In
      misère play and with goals they are outcomes, coded like a table.
    """

    period: int | None
    preperiod: int | None
    saltus: int | None

    def __init__(self, game: Game, sequence: _Sequence, finding: PeriodFinding) -> None:
        self.game, self.verdict, self.grundy = game, finding.verdict, sequence.grundy
        self.preperiod, self.period, self.saltus = finding.found[:3] if finding.found else (None, None, None)
        self.max, self.values = max(finding.heaps - 1, 0), sequence.values[: finding.heaps]
        self._note = finding.note or (None if self.verdict == "proved" else phrase("--max gives more"))
        self.note = english(self._note)
        self._wording: str = self.verdict
        if isinstance(sequence, QuotientSequence):
            self._wording = "quotient"
        elif finding.proof is not None and not isinstance(finding.proof.evidence, ByWindow):
            self._wording = "checker"
        elif finding.proof is not None and sequence.window is not None:
            self._wording = "guy_smith" if sequence.window.heaps > 1 else "window"

    def _lines(self, language: str) -> list[Message]:
        verdict = say(self._wording, max=f"{self.max:,}", note=self._note)
        if self.period is None or self.preperiod is None:
            return [verdict]
        what = say("values" if self.grundy else "outcomes").text(language)
        facts = {"what": what, "period": self.period, "preperiod": self.preperiod, "saltus": self.saltus}
        block = self.values[self.preperiod :][: min(self.period, _SHOWN)].tolist()
        words = ("-" if value < 0 else str(value) if self.grundy else "PND"[value] for value in block)
        shown = say("block", low=self.preperiod, high=self.preperiod + len(block) - 1, values=" ".join(words))
        return [say("rise" if self.saltus else "repeat", **facts), shown, verdict]

    def text(self, language: str = "en") -> str:
        return "\n".join(line.text(language) for line in self._lines(language))

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber period --json` prints."""
        keys = ("verdict", "period", "preperiod", "saltus", "grundy", "max", "note")
        return {key: getattr(self, key) for key in keys}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Draw the values, with the period marked, as a PNG file. It needs the extra `plot`."""
        from nimber.views.pictures import period_png

        require_png(path)
        mark = None if self.period is None or self.preperiod is None else (self.preperiod, self.period, self.verdict)
        save(path, [period_png(str(self.game), self.game._family().names[0], self.values, mark, grundy=self.grundy)])

    def __repr__(self) -> str:
        found = "" if self.period is None else f": {self.period} from {self.preperiod}"
        saltus = f", saltus {self.saltus}" if self.saltus else ""
        return f"<Period {self.verdict}{found}{saltus}>"


def require_png(path: str | os.PathLike[str]) -> None:
    from nimber.views.plots import require_matplotlib

    if not path_name(path).lower().endswith(".png"):
        raise InputError(phrase("a period is drawn as .png, and not as {path}", path=path_name(path)))
    require_matplotlib()


def period(
    game: Game | str,
    max: int | None = None,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Period:
    """Find the least period of a game on one heap, and prove it. It looks at heaps up to `max`.

    A game of lists or words needs a `start` of one number, and its period is never more than "checked".

    When the budget ends, the verdict is "checked" or "unknown". `checkpoint` names a file that keeps the
    values for a later run; with one, the default `timeout` does not apply.

    >>> import nimber
    >>> nimber.period(nimber.game("0.77"))
    <Period proved: 12 from 71>
    """
    game = as_game(game)
    rules = game._rules
    rules.refuse_shape(phrase("period"))
    rules.require_parameters()
    limit = None if max is None else whole("max", max, 0) + 1
    if rules.letters is not None or (rules.rest is not None and game._setup.start is not None):
        if len((family := game._family()).names) != 1:
            raise InputError(
                phrase("a period needs a --start of one number, not of ({names})", names=", ".join(family.names))
            )
        if checkpoint is not None:
            raise InputError(phrase("the period of a row of openings keeps no checkpoint: table does"))
        with Budget(timeout, memory):
            openings = OpeningSequence(family)
            return Period(game, openings, openings.find_period(limit))
    if not rules.one_coordinate:
        raise InputError(
            phrase("a period belongs to a game on one heap, not to ({names}): try discover", names=rules.signature)
        )
    if game._setup.start is not None:
        raise InputError(phrase("a period belongs to a game on one heap, not to a family of openings: try discover"))
    grundy = rules.algebra.has_grundy
    with Budget(None if checkpoint is not None and timeout is DEFAULT_TIMEOUT else timeout, memory):
        if not grundy and checkpoint is None:
            by_quotient = QuotientSequence(Statement(game._family(), grundy=False))
            if (proved := by_quotient.find_period(limit)) is not None:
                return Period(game, by_quotient, proved)
        kept = None if checkpoint is None else Checkpoint(checkpoint, game._family(), grundy=grundy)
        with kept or nullcontext():
            finder = PeriodFinder(Statement(game._family(), grundy=grundy, resume=kept))
            finding = finder.run(limit, thorough=max is not None)
    return Period(game, finder.sequence, finding)
