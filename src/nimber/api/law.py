"""Laws: finding, saving and verifying them."""

from __future__ import annotations

import os
from typing import Any

from nimber.api.game import Game, as_game
from nimber.api.result import Result
from nimber.formats.files import path_name, read_bytes, save
from nimber.formats.text import decode
from nimber.laws.by_quotient import PartialLaw
from nimber.laws.files import law_text, verified
from nimber.laws.law import Finding
from nimber.laws.list_wording import describe_list, list_facts
from nimber.laws.lists import ListFinding
from nimber.laws.wording import describe, facts
from nimber.model import limits
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.game import Outcome, Part, Parts, Ruleset
from nimber.model.phrases import english, phrase
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.solver.finding import find_law
from nimber.solver.solver import Solver
from nimber.solver.supplied import game_at, list_game_at, supply


class Law(Result):
    """What `discover` found.

    - `verdict`: "proved" (for every size), "checked" or "unknown". A checked law agrees with the table up to `max`;
      one for lists or words of any length has no `max`, and its `text` says what it was tested on. A "partial" law
      comes only from `quotient`: it is exact for sums of parts up to `max`.
    - `formula`: text that is true exactly on P-positions, or equals the Grundy value; None where only an
      automaton on digits is known.
    - `names`: the coordinates, then the `symbolic` parameters.
    - `note`: what kept the law from a proof.
    """

    def __init__(self, finding: Finding | ListFinding | PartialLaw) -> None:
        self._finding, statement = finding, finding.statement
        self.verdict, self.grundy, self.names = finding.verdict, statement.grundy, statement.names
        self.formula = None if finding.shown is None else finding.shown.text
        self.symbolic = statement.parameters
        self.note = english(finding.note or None)
        self.max = None if isinstance(finding, ListFinding) else tuple(size - 1 for size in finding.box) or None

    def _at(self, numbers: Part) -> tuple[Ruleset, Parts]:
        if isinstance(self._finding, ListFinding):
            return list_game_at(self._finding, numbers)
        return game_at(self._finding, numbers)

    def outcome(self, *numbers: int | str) -> Outcome:
        """The outcome at these values of `names`, of any size, with a list spread out. Only a proved law answers."""
        game, parts = self._at(numbers)
        return Solver(game).outcome(parts)

    def value(self, *numbers: int | str) -> int:
        """The Grundy value at these values of `names`, from a proved law for Grundy values."""
        if not self.grundy:
            raise InputError(phrase("a law for the P-positions gives no Grundy values: discover with grundy=True"))
        game, parts = self._at(numbers)
        return Solver(game).grundy(parts) or 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a law file, which `verify` proves again."""
        save(path, [law_text(self._finding)])

    def text(self, language: str = "en") -> str:
        finding = self._finding
        messages = describe_list(finding) if isinstance(finding, ListFinding) else describe(finding)
        return "\n".join(message.text(language) for message in messages)

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber discover --json` prints."""
        finding = self._finding
        return {
            "verdict": self.verdict,
            "formula": self.formula,
            "names": list(self.names),
            "symbolic": list(self.symbolic),
            "grundy": self.grundy,
            "automaton": None,
            "period": None,
            "max": self.max and list(self.max),
            "note": self.note,
            **(list_facts(finding, language) if isinstance(finding, ListFinding) else facts(finding)),
        }

    def __repr__(self) -> str:
        return f"<Law {self.verdict}{'' if self.formula is None else ': ' + self.formula}>"


def discover(
    game: Game | str,
    *,
    grundy: bool = False,
    heaps: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> Law:
    """Find a formula for the P-positions, or for the Grundy values, and prove it.

    A parameter with no value stays symbolic. When the budget ends, the verdict is "checked" or "unknown".
    For a word, or a list with no `arity`, the law is about every length.

    >>> import nimber
    >>> law = nimber.discover(nimber.game("n -> n-k for k in 1..3"))
    >>> law.verdict, law.formula, law.outcome(10**100)
    ('proved', 'n % 4 == 0', 'P')
    """
    game = as_game(game)
    if (lists := game._setup.lists) is not None and heaps is None:
        from nimber.solver.list_laws import find_list_law

        with Budget(timeout, memory):
            return Law(find_list_law(ListStatement(lists, grundy=grundy), with_lengths=True))
    family = game._family(heaps)
    with Budget(timeout, memory):
        return Law(find_law(Statement(family, grundy=grundy)))


def verify(path: str | os.PathLike[str], *, timeout: float | None = DEFAULT_TIMEOUT, memory: int | None = None) -> Law:
    """Read a law file, and prove it again with the checker alone.

    Raises `RefutedError` if the proof fails or the file was edited, and `InputError` if it cannot be read.
    """
    name = path_name(path)
    with Budget(timeout, memory):
        return Law(verified(decode(read_bytes(path, limits.LAW_BYTES), name), name))


def finding_of(law: Law) -> Finding | ListFinding | PartialLaw:
    return law._finding


def attach(law: Law, game: Game) -> None:
    """Let `game`, which nothing else holds yet, answer from `law`."""
    if not isinstance(law, Law):
        raise InputError(
            phrase("law is what nimber.discover or nimber.verify gives, not a {kind}", kind=type(law).__name__)
        )
    supply(game._rules, law._finding, game._setup.start)
