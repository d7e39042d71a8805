"""A period as a law: its certificate, and its formula."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from nimber.discovery.law import Certificate
from nimber.discovery.periodic.finder import PeriodFinder
from nimber.discovery.periodic.sequence import HeapSequence
from nimber.discovery.subject import Subject
from nimber.model.errors import RefutedError
from nimber.proof.automaton import TooLarge
from nimber.proof.periods import Periodic
from nimber.rules.tree import Expr

_MOST_TERMS = 5000
_AUTOMATON_SIZE = 2000


def is_one_heap(subject: Subject) -> bool:
    return subject.family.plain and subject.family.game.one_coordinate and not subject.parameters


def period_certificate(base: Subject) -> Certificate | None:
    """It looks for a period that a window proves, until the current budget ends."""
    sequence = HeapSequence(base.family.game)
    if sequence.window is None:
        return None
    finding = PeriodFinder(sequence).run()
    if finding.verdict != "proved" or finding.found is None:
        return None
    if finding.automaton is None:
        return _certificate(base, finding.found)
    return Certificate(True, finding.automaton) if base.grundy else None


def proved_again(base: Subject, preperiod: int, period: int) -> Certificate:
    """The certificate for a stored period, from values that are computed afresh."""
    if not is_one_heap(base) or (window := (sequence := HeapSequence(base.family.game)).window) is None:
        raise RefutedError("no theorem proves a period of its rule")
    sequence.extend(window.needs(preperiod, period))
    if not window.proves(claim := Periodic(preperiod, period, 0, sequence.values)):
        raise RefutedError("its proof fails: the values do not have that period")
    return _certificate(base, claim)


def _certificate(base: Subject, found: Periodic) -> Certificate:
    values = found.values[: found.size].copy()
    if base.family.game.fault((0,)) is not None:
        values = np.append([-1], values[1:] if found.preperiod else [*values[1:], values[0]])
        found = found._replace(preperiod=max(found.preperiod, 1))
    found, automaton = found._replace(values=values), None
    with suppress(TooLarge):
        automaton = found.automaton(base.names[0], grundy=base.grundy) if found.size <= _AUTOMATON_SIZE else None
    return Certificate(base.grundy, automaton, period_formula(base, found), period=found)


def period_formula(subject: Subject, found: Periodic) -> Expr | None:
    """None if it would be too long. Law files hold these formulas, and `verify` writes them again to compare."""
    write = _value_text if subject.grundy else _outcome_text
    text = write(subject.names[0], found)
    return None if text is None else subject.family.read_formula(text)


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
    start, period, _, values = found
    block, first = np.roll(values[start : found.size] == 0, start), values[:start]
    usual = np.resize(block, start)
    rests, extra, missing = (np.flatnonzero(x) for x in (block, (first == 0) & ~usual, (first > 0) & usual))
    if len(rests) + len(extra) + len(missing) > _MOST_TERMS:
        return None
    tests = [_among(f"{name} % {period}", rests.tolist())] * (len(rests) < period)
    tests += [_among(name, missing.tolist(), wanted=False)] * bool(len(missing))
    ways = [" and ".join(tests) or "True"] * bool(len(rests)) + [_among(name, extra.tolist())] * bool(len(extra))
    return " or ".join(ways) or "False"
