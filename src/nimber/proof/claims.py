"""What a guesser, a user or a law file may claim about a statement, and what a checker makes of it.

A claim is plain data, and nothing in it is trusted. A checker turns it into evidence, or raises `Unproved`.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol

from nimber.proof.automaton import Automaton
from nimber.proof.statement import Shown
from nimber.rules.flat import FlatRule
from nimber.rules.tree import Expr


class FormulaClaim(NamedTuple):
    """`formula` is true exactly on P-positions, or is the Grundy value. Without `by_z3`, only automata are tried."""

    formula: Expr
    by_z3: bool = True


class AutomatonClaim(NamedTuple):
    """`automaton` accepts exactly the P-positions, or each position with its Grundy value."""

    automaton: Automaton


class PeriodClaim(NamedTuple):
    """From the heap `preperiod` on, the values of one heap gain `saltus` in each `period`."""

    preperiod: int
    period: int
    saltus: int = 0


class Evidence(Protocol):
    """How a claim was proved, with the law as a formula and as an automaton where it has them."""

    @property
    def shown(self) -> Shown | None: ...

    @property
    def automaton(self) -> Automaton | None: ...


class ByAutomaton(NamedTuple):
    """`twin` is the spelling that the law was proved for, if that is another one with the very same moves."""

    automaton: Automaton
    shown: Shown | None = None
    twin: FlatRule | None = None


class ByPowers(NamedTuple):
    """`powers` accepts each position with its base to the power of its Grundy value, less 1."""

    powers: Automaton
    shown: Shown
    twin: FlatRule | None = None
    automaton: None = None


class ByZ3(NamedTuple):
    shown: Shown
    automaton: None = None
    twin: FlatRule | None = None
