"""A law, and the certificate that makes it a proved one."""

from __future__ import annotations

from typing import Literal, NamedTuple

from nimber.proof.automaton import Array, Automaton
from nimber.proof.periods import Periodic
from nimber.rules.family import Family
from nimber.rules.tree import Expr

Verdict = Literal["proved", "checked", "unknown"]


class Certificate(NamedTuple):
    """The P-set or the Grundy function of single parts, for the checker.

    It is an `automaton` over the coordinates (and the value), a `formula` for z3, or both if they agree.
    With `whole`, the "parts" are all the heaps of `--heaps` together, since they do not add by xor.
    With a `period`, a window of values is the proof, and the automaton and the formula only restate it.
    """

    grundy: bool
    automaton: Automaton | None = None
    formula: Expr | None = None
    whole: bool = False
    period: Periodic | None = None


class Finding(NamedTuple):
    """What is known about the positions of `family`, for every value of the symbolic parameters.

    `formula` and `automaton` are over `names`. They hold on positions, and say nothing elsewhere. A
    `checked` formula agrees with the table on `box` (sizes), and `note` says what kept it from a proof.
    Where nothing fits, `table` holds what is known.
    """

    family: Family
    grundy: bool
    verdict: Verdict
    formula: Expr | None = None
    automaton: Automaton | None = None
    certificate: Certificate | None = None
    box: tuple[int, ...] = ()
    note: str = ""
    table: Array | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The coordinates, then the symbolic parameters."""
        return (*self.family.names, *self.family.game.unset)
