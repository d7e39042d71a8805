"""Laws: finding, saving and verifying them."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from nimber.api.game import Game
from nimber.api.naming import as_game
from nimber.api.result import Result
from nimber.discovery import discover as discovery
from nimber.discovery.families import Derivation
from nimber.discovery.law import Finding
from nimber.discovery.law_file import law_text, read_law
from nimber.discovery.law_oracle import LawOracle
from nimber.discovery.periodic.oracle import PeriodOracle
from nimber.discovery.subject import Subject
from nimber.discovery.verifying import verified
from nimber.discovery.wording import describe, evidence
from nimber.formats.files import path_name, read_bytes, write_atomically
from nimber.formats.text import decode
from nimber.model import limits
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, RefutedError, UndecidedError
from nimber.model.game import Outcome, Parts, Ruleset, value_text
from nimber.model.oracle import Oracle
from nimber.rules.evaluator import tree_of
from nimber.rules.printer import expr_text, rule_text
from nimber.solver.solver import Solver


class Law(Result):
    """What `discover` found.

    - `verdict`: "proved" (for every size), "checked" (it agrees with the table up to `max`) or "unknown".
    - `formula`: text that is true exactly on P-positions, or equals the Grundy value; None where only an
      automaton is known.
    - `names`: the coordinates, then the `symbolic` parameters.
    - `note`: what kept the law from a proof.
    """

    def __init__(self, finding: Finding) -> None:
        self._finding = finding
        self.verdict, self.grundy, self.names = finding.verdict, finding.grundy, finding.names
        self.formula = None if finding.formula is None else expr_text(finding.formula)
        self.symbolic = finding.family.game.unset
        self.note = finding.note or None
        self.max = tuple(size - 1 for size in finding.box) or None

    @cached_property
    def _base(self) -> Subject | None:
        return Derivation(Subject(self._finding.family, grundy=self.grundy)).base

    def _oracle(self, game: Ruleset) -> Oracle:
        """The law as an oracle for `game`, which has its rule and a value for every parameter."""
        if self._finding.certificate is None or self._base is None:
            raise UndecidedError(f"this law is {self.verdict}, and only a proved law gives answers")
        if (found := self._finding.certificate.period) is not None:
            return PeriodOracle(game, found)
        return LawOracle(game, self._base, self._finding.certificate)

    def _solver(self, numbers: tuple[int, ...]) -> tuple[Solver, Parts]:
        if len(numbers) != len(self.names) or not all(isinstance(x, int) and x >= 0 for x in numbers):
            raise InputError(f"this law takes whole numbers from 0 for {', '.join(self.names)}")
        count = len(self._finding.family.names)
        family = self._finding.family.given(numbers[count:])
        if isinstance(parts := family.read(numbers[:count]), str):
            raise InputError(f"{value_text(numbers)} is not a position: {parts}")
        game = family.game.with_params({})
        game.oracles = (self._oracle(game),)
        return Solver(game), parts

    def outcome(self, *numbers: int) -> Outcome:
        """The outcome at these values of `names`, of any size. Only a proved law answers."""
        solver, parts = self._solver(numbers)
        return solver.outcome(parts)

    def value(self, *numbers: int) -> int:
        """The Grundy value at these values of `names`, from a proved law for Grundy values."""
        if not self.grundy:
            raise InputError("a law for the P-positions gives no Grundy values: discover with grundy=True")
        solver, parts = self._solver(numbers)
        return solver.grundy(parts) or 0

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a law file, which `verify` proves again."""
        text = law_text(self._finding)
        with write_atomically(path) as file:
            file.write(text.encode())

    def text(self, language: str = "en") -> str:
        return "\n".join(message.text(language) for message in describe(self._finding))

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What `nimber discover --json` prints."""
        finding = self._finding
        automaton = finding.automaton or (finding.certificate and finding.certificate.automaton)
        found = finding.certificate and finding.certificate.period
        return {
            "verdict": self.verdict,
            "formula": self.formula,
            "names": list(self.names),
            "symbolic": list(self.symbolic),
            "grundy": self.grundy,
            "automaton": {"numeration": automaton.numeration.name, "states": len(automaton)} if automaton else None,
            "period": {"period": found.period, "preperiod": found.preperiod} if found else None,
            "max": self.max and list(self.max),
            "note": self.note,
            **evidence(finding),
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

    >>> import nimber
    >>> law = nimber.discover(nimber.game("n -> n-k for k in 1..3"))
    >>> law.verdict, law.formula, law.outcome(10**100)
    ('proved', 'n % 4 == 0', 'P')
    """
    game = as_game(game)
    family = game._family(heaps)
    if (law := game._rules.laws.get("supplied")) is not None:
        stored = law._finding.family
        asked = grundy, family.start, family.arity, heaps, family.game.params
        if asked == (law.grundy, stored.start, stored.arity, stored.heaps, stored.game.params):
            return Law(law._finding)
    with Budget(timeout, memory):
        return Law(discovery.discover(family, grundy=grundy))


def verify(path: str | os.PathLike[str], *, timeout: float | None = DEFAULT_TIMEOUT, memory: int | None = None) -> Law:
    """Read a law file, and prove it again with the checker alone.

    Raises `RefutedError` if the proof fails or the file was edited, and `InputError` if it cannot be read.
    """
    name = path_name(path)
    with Budget(timeout, memory):
        claim, untouched = read_law(decode(read_bytes(path, limits.LAW_BYTES), name), name)
        try:
            finding = verified(claim)
        except RefutedError as error:
            raise RefutedError(f"{name} is refused: {error}") from None
    if not untouched:
        raise RefutedError(f"{name} is refused: it was edited after it was written, so its checksum is wrong")
    return Law(finding)


def attach(law: Law, game: Game) -> None:
    """Let `game`, which nothing else holds yet, answer from `law`."""
    if not isinstance(law, Law):
        raise InputError(f"law is what nimber.discover or nimber.verify gives, not a {type(law).__name__}")
    if law.verdict != "proved":
        raise InputError(f"this law is {law.verdict}, and only a proved law gives answers")
    theirs, ours = tree_of(law._finding.family.game), tree_of(game._rules)
    assert theirs is not None
    if ours is not None:
        theirs = theirs.with_params({name: value for name, value in ours.params.items() if name in theirs.unset})
    if ours is None or (ours.rule, ours.misere, ours.signed) != (theirs.rule, theirs.misere, theirs.signed):
        play = "misère" if theirs.misere else "normal"
        raise InputError(f"the law is for another game, or another spelling: {rule_text(theirs.rule)}, in {play} play")
    game._rules.laws["supplied"] = law
    if not game._rules.unset:
        game._rules.oracles = (*game._rules.oracles, law._oracle(game._rules))
