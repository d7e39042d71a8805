"""Checking a period of one heap: by a window of its values, or else by the defining equation."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import numpy as np

from nimber.model.game import NO_POSITION
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.claims import ByAutomaton, PeriodClaim
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import at_most
from nimber.proof.members import least
from nimber.proof.periods import Periodic
from nimber.proof.prover import RULE_OUTSIDE, TOO_LARGE, Unproved
from nimber.proof.statement import Shown, Statement
from nimber.proof.translate import Unsupported

_MOST_TERMS = 5000
_AUTOMATON_SIZE, _CHECKER_SIZE = 2000, 4096


class ByWindow:
    """The period `found` is proved. Its formula and its automaton are written out from the proved values."""

    def __init__(self, statement: Statement, found: Periodic) -> None:
        self._statement = statement
        values = found.values[: found.size]
        if statement.game.fault((0,)) is not None:  # The engine gave heap 0 a value, which the period may need.
            later = values[1:] if found.preperiod else np.roll(values, -1)
            values, found = np.append([NO_POSITION], later), found._replace(preperiod=max(found.preperiod, 1))
        self.found = found._replace(values=values)

    @cached_property
    def shown(self) -> Shown | None:
        """None if it would be too long. Law files hold this text, so its spelling must never change."""
        write = _value_text if self._statement.grundy else _outcome_text
        text = write(self._statement.names[0], self.found)
        return None if text is None else self._statement.shown(self._statement.family.read_formula(text))

    @cached_property
    def automaton(self) -> Automaton | None:
        with suppress(TooLarge):
            if self.found.size <= _AUTOMATON_SIZE:
                return self.found.automaton(self._statement.names[0], grundy=self._statement.grundy)
        return None


def check_period(statement: Statement, claim: PeriodClaim) -> ByWindow | ByAutomaton:
    if not statement.is_one_heap or claim.period < 1 or claim.preperiod < 0:
        raise Unproved(phrase("no theorem proves such a period of this rule"))
    sequence = statement.sequence
    if sequence.window is None or claim.saltus:
        return ByAutomaton(_by_equation(statement, claim))
    sequence.extend(sequence.window.needs(claim.preperiod, claim.period))
    if not sequence.window.proves(found := Periodic(*claim, sequence.values)):
        raise Unproved(phrase("the values do not have that period"))
    return ByWindow(statement, found)


def _by_equation(statement: Statement, claim: PeriodClaim) -> Automaton:
    prover = statement.prover
    if prover is None or not prover.automata_read_rule:
        raise Unproved(RULE_OUTSIDE)
    if statement.grundy != statement.sequence.grundy:
        raise Unproved(phrase("a period of Grundy values is not proved by outcomes"))
    if claim.preperiod + claim.period > _CHECKER_SIZE:
        raise Unproved(TOO_LARGE)
    statement.sequence.extend(claim.preperiod + claim.period)
    found = Periodic(*claim, statement.sequence.values)
    try:
        law = found.automaton(statement.names[0], grundy=statement.grundy)
        domain = prover.checker(law.numeration).domain
        if (heap := least(misplaced := _misplaced(found, domain))) is not None:
            raise Unproved(phrase("'where' breaks the pattern at heap {heap:,}", heap=heap[0]), mistakes=misplaced)
        law = (law & domain).arranged(statement.tracks)
    except TooLarge:
        raise Unproved(TOO_LARGE) from None
    except Unsupported:
        raise Unproved(RULE_OUTSIDE) from None
    prover.check_automaton(law)
    return law


def _misplaced(found: Periodic, domain: Automaton) -> Automaton:
    """The heaps at which `found` is wrong about what is a position. The engine gives heap 0 a value anyway."""
    gaps = found.values[: found.size] < 0
    positions = Periodic(found.preperiod, found.period, 0, gaps).automaton(domain.tracks[0], grundy=False)
    positive = automaton_of(at_most({"": 1}, {domain.tracks[0]: 1}), domain.numeration)
    return (positions ^ domain) & positive


def _listed(numbers: Iterable[int]) -> str:
    return str(tuple(map(int, numbers)))


def _value_text(name: str, found: Periodic) -> str | None:
    start, period, _, values = found
    if found.size > _MOST_TERMS:
        return None
    block = np.roll(values[start : found.size], start)
    repeating = str(block[0]) if period == 1 else f"{_listed(block)}[{name} % {period}]"
    if (values[:start] < 0).all():
        return repeating
    first = str(values[0]) if start == 1 else f"{_listed(np.maximum(values[:start], 0))}[{name}]"
    return f"({first} if {name} < {start} else {repeating})"


def _among(term: str, numbers: list[int], *, wanted: bool = True) -> str:
    if len(numbers) == 1:
        return f"{term} {'==' if wanted else '!='} {numbers[0]}"
    return f"{term} {'in' if wanted else 'not in'} {_listed(numbers)}"


def _outcome_text(name: str, found: Periodic) -> str | None:
    """The remainders that lose, less the early heaps that win all the same, and with those that lose besides."""
    start, period, _, values = found
    loses, early = np.roll(values[start : found.size] == 0, start), values[:start]
    usually_loses = np.resize(loses, start)
    remainders = np.flatnonzero(loses)
    also_lose = np.flatnonzero((early == 0) & ~usually_loses)
    do_not_lose = np.flatnonzero((early > 0) & usually_loses)
    if len(remainders) + len(also_lose) + len(do_not_lose) > _MOST_TERMS:
        return None
    ways = []
    if len(remainders):
        tests = []
        if len(remainders) < period:
            tests.append(_among(f"{name} % {period}", remainders.tolist()))
        if len(do_not_lose):
            tests.append(_among(name, do_not_lose.tolist(), wanted=False))
        ways.append(" and ".join(tests) or "True")
    if len(also_lose):
        ways.append(_among(name, also_lose.tolist()))
    return " or ".join(ways) or "False"
