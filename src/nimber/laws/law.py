"""What is known about a statement: nothing, a formula that is checked on a box, or a proved law."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

from nimber.engines.boxes import full_box
from nimber.laws.counting import AutomatonCounter, Counter, Question
from nimber.laws.fields import Fields
from nimber.model.game import Ruleset
from nimber.model.messages import Message
from nimber.model.oracle import Basis, Declined, Oracle
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array
from nimber.proof.certify import Claim, Proof
from nimber.proof.statement import Shown, Statement

Verdict = Literal["proved", "checked", "unknown"]


@dataclass(frozen=True)
class Unknown:
    """`note` says why there is no law, and `table` holds what is known. If `cut_short`, a larger budget may help.

    Where so many `openings` were searched one at a time, the table may have undecided cells outside `box`.
    """

    statement: Statement
    note: str
    table: Array | None = None
    cut_short: bool = False
    openings: int = 0

    verdict: ClassVar[Verdict] = "unknown"
    shown: ClassVar[None] = None

    @property
    def box(self) -> tuple[int, ...]:
        return () if self.table is None else full_box(self.table)


@dataclass(frozen=True)
class Checked:
    """The formula agrees with the table on `box` (sizes), and `note` says what kept it from a proof.

    Where so many `openings` were searched one at a time, it agrees with them all, and some may lie outside the box.
    """

    statement: Statement
    shown: Shown
    box: tuple[int, ...]
    note: str = ""
    openings: int = 0

    verdict: ClassVar[Verdict] = "checked"


class ProvedLaw(ABC):
    """What can be done with a `proof`. Each kind of evidence has its subclass.

    A formula holds on positions, and says nothing elsewhere.
    """

    basis: ClassVar[Basis] = "proof"
    box: ClassVar[tuple[int, ...]] = ()
    note: ClassVar[str] = ""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.statement = proof, proof.statement
        self.verdict: Verdict = proof.verdict

    @property
    def shown(self) -> Shown | None:
        return self.proof.shown

    @abstractmethod
    def oracle(self, game: Ruleset, basis: Basis | None = None) -> Oracle:
        """Answers about the parts of `game`, which has the law's rule and a value for every parameter."""

    def counter(self, question: Question) -> Counter:
        """Raises `Declined`, `Unsupported` or `TooLarge` if the law cannot count these positions."""
        if self.proof.automaton is None:
            raise Declined(phrase("the proved law has no automaton to count on"))
        return AutomatonCounter(question, self.statement, self.proof.automaton, self.basis)

    @abstractmethod
    def wording(self) -> Sequence[Message]:
        """The verdict, with how it was proved."""

    def facts(self) -> dict[str, Any]:
        """What `discover --json` says about the proof."""
        if (automaton := self.proof.evidence.automaton) is None:
            return {}
        return {"automaton": {"numeration": automaton.numeration.name, "states": len(automaton)}}

    @abstractmethod
    def stored(self) -> dict[str, Any]:
        """The `certificate` of a law file."""

    @classmethod
    @abstractmethod
    def load(cls, certificate: Fields, parts: Statement) -> Claim | None:
        """The claim about `parts` that a law file makes, or None if its certificate is of another kind."""


Finding: TypeAlias = ProvedLaw | Checked | Unknown
