"""What is known about lists or words of any length: a proved formula, one that has passed its tests, or no law."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple, TypeAlias

from nimber.laws.kinds import law_of
from nimber.laws.law import Verdict
from nimber.laws.list_oracles import SweepOracle
from nimber.laws.piece_oracles import PiecesOracle
from nimber.laws.spelled_lists import SpelledOracle
from nimber.model.game import Ruleset
from nimber.model.messages import Message
from nimber.model.oracle import Oracle
from nimber.model.phrases import phrase
from nimber.proof.certify import ByPieces, BySpelling, ListProof
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.statement import Shown

KINDS = ("formula", "pieces", "automaton")

_FEW_POSITIONS, _SHORT = 100, 10


class Reach(NamedTuple):
    """How many positions passed a test, the greatest length among them, and the largest number."""

    positions: int = 0
    length: int = 0
    largest: int = 0


class Tested(NamedTuple):
    """`searched` positions agree with an exact search. At the `local` ones the defining equation holds."""

    searched: Reach
    local: Reach

    @property
    def is_weak(self) -> bool:
        """Whether little is known beyond the positions that can be searched."""
        return self.local.positions < _FEW_POSITIONS or self.local.length < _SHORT


@dataclass(frozen=True)
class CheckedList:
    """`kind` is one of `KINDS`. For pieces and automata, `reading` says the formula in plain words."""

    statement: ListStatement
    shown: Shown
    tested: Tested
    kind: str = "formula"
    reading: tuple[Message, ...] = ()
    least: int = 0
    """The value that the symbolic parameters start from."""
    note: str = ""
    """What kept it from a proof."""
    lengths: tuple[int, ...] = ()
    """Those at which it is proved for every size."""

    verdict: ClassVar[Verdict] = "checked"

    @property
    def listed_to(self) -> int | None:
        """The size of the largest piece that the law covers, if it only lists their values."""
        sizes = (message.values["largest"] for message in self.reading if message.key == "lists.listed")
        return next((size for size in sizes if isinstance(size, int)), None)


@dataclass(frozen=True)
class ProvedList:
    """`kind` and `reading` are as for a `CheckedList`."""

    proof: ListProof
    kind: str = "formula"
    reading: tuple[Message, ...] = ()

    note: ClassVar[str] = ""
    listed_to: ClassVar[None] = None

    @property
    def verdict(self) -> Verdict:
        return self.proof.verdict

    @property
    def statement(self) -> ListStatement:
        return self.proof.statement

    @property
    def shown(self) -> Shown:
        return self.proof.shown

    @property
    def least(self) -> int:
        return self.proof.least

    def oracle(self, game: Ruleset) -> Oracle:
        """Answers about `game`, which has the law's rule and a value for every parameter."""
        if isinstance(evidence := self.proof.evidence, BySpelling):
            return SpelledOracle(game, self.proof, evidence)
        if not isinstance(evidence, ByPieces):
            return SweepOracle(game, self.proof, evidence)
        heap = partial(law_of(evidence.heap).oracle, basis="proof")
        if game.rest is not None:
            return PiecesOracle(game, self.statement, pieces_of(self.statement, self.least), self.least, heap)
        return (
            heap(game) if all(game.params[name] >= self.least for name in self.statement.parameters) else Oracle(game)
        )


class WholeLength(NamedTuple):
    """Every member of one `length` that has no number past `top`, and no letter past that place in the alphabet."""

    length: int
    top: int
    values: tuple[tuple[Point, int], ...]


@dataclass(frozen=True)
class UnknownList:
    """`note` says why there is no law. `small` holds what a person would want to stare at.

    With `symmetric`, the order of the items never mattered.
    """

    statement: ListStatement
    note: str
    small: tuple[WholeLength, ...] = ()
    symmetric: bool = False

    verdict: ClassVar[Verdict] = "unknown"
    shown: ClassVar[None] = None


ListLaw: TypeAlias = ProvedList | CheckedList
ListFinding: TypeAlias = ProvedList | CheckedList | UnknownList


def tested_text(law: CheckedList) -> str:
    """What the law was tested on, for a warning."""
    searched, local = law.tested
    return phrase(
        "{positions:,} positions of length up to {length}",
        positions=searched.positions + local.positions,
        length=max(searched.length, local.length),
    )
