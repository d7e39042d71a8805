"""Choosing how to count: a table where that is quick, and otherwise a proved law or period."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import inf, prod
from typing import TypeVar

from nimber.discovery.discover import discover
from nimber.discovery.law import Finding
from nimber.discovery.periodic.codes import heap_engine
from nimber.discovery.subject import Subject
from nimber.discovery.symbolic import symbolic_twins
from nimber.engines.compiled import estimate
from nimber.model import limits
from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.oracle import Basis, Declined
from nimber.proof.automaton import TooLarge
from nimber.proof.translate import Unsupported
from nimber.rules.family import Family
from nimber.rules.printer import expr_text
from nimber.rules.tree import literal, substitute
from nimber.solver.counting.by_law import LawCounter, PeriodCounter
from nimber.solver.counting.by_remainder import RemainderCounter
from nimber.solver.counting.by_table import TableCounter
from nimber.solver.counting.question import Question, Tally
from nimber.solver.counting.sums import of_sums

T = TypeVar("T")
Counter = TableCounter | LawCounter | PeriodCounter | RemainderCounter

_QUICK_TABLE = 0.3
_SEARCH_SECONDS_A_CELL = 2e-5
_LEAST_FOR_A_LAW = 3.0


def count(
    question: Question, *, heaps: int | None, rising: bool, modulus: int | None, law: Finding | None
) -> tuple[Tally, Basis]:
    """With `heaps`, `question` is about one part. With `rising`, coordinates, or else parts, are in order."""
    family = question.family
    if family.plain:  # The rule's own `where` may leave few positions in a huge box.
        sides = Subject(family, grundy=False).sides
        ends = enumerate(zip(question.low, question.high, strict=True))
        high = tuple(min(top, max(sides.get(i, top + 1) - 1, low)) for i, (low, top) in ends)
        question = question._replace(high=high)
    if heaps is not None:
        by_xor = family.game.adds_by_xor and not question.listed
        fits = heaps <= limits.COORDINATES and len(family.names) == 1
        if by_xor:
            try:
                spectrum, basis = _ask(question, lambda counter: counter.spectrum(), law, grundy=True)
            except CyclesError:
                if not fits:
                    raise
            else:
                return of_sums(spectrum, heaps, question.outcome, unordered=rising, modulus=modulus), basis
        if not fits:
            why = "--list writes them out" if question.listed else "these parts do not add by xor"
            kind = InputError if question.listed else UndecidedError
            raise kind(f"{why}, so --heaps takes at most {limits.COORDINATES} parts of one coordinate")
        question = question.side_by_side(heaps)
    return _ask(question.only_sorted() if rising else question, lambda counter: counter.tally(), law, grundy=False)


def _table_seconds(question: Question, grundy: bool) -> float:
    family, box = question.family, [top + 1 for top in question.high]
    if prod(box) > limits.CELLS or not current().fits(prod(box) * (8 if question.where is None else 36)):
        return inf
    if family.plain and (engine := heap_engine(family.game)) is not None:
        return engine.estimate(box[0])
    with suppress(Declined):
        if family.plain:
            return estimate(family.game, box, grundy=grundy) + prod(box) * 1e-8
    return prod(box) * _SEARCH_SECONDS_A_CELL


def _ask(question: Question, ask: Callable[[Counter], T], law: Finding | None, *, grundy: bool) -> tuple[T, Basis]:
    seconds, budget, tried = _table_seconds(question, grundy), current(), list[str]()
    counter: Counter
    if seconds > _QUICK_TABLE or law is not None:
        try:
            allowed = inf if seconds > 5 * budget.work_left else budget.work_left / 3
            with budget.share(min(allowed, max(seconds, _LEAST_FOR_A_LAW))):
                counter = _by_law(question, law, grundy)
            return ask(counter), counter.basis
        except Declined as refusal:
            tried += refusal.args
        except (Unsupported, TooLarge):
            tried.append("automata cannot count on the law with this --where")
        except OutOfBudget as error:
            tried.append(str(error))
    try:
        if seconds == inf:
            if prod(top + 1 for top in question.high) > limits.CELLS:
                raise UndecidedError("the box is too large for a table")
            raise UndecidedError("a table of the box does not fit the memory budget; --memory gives more")
        counter = TableCounter(question, grundy=grundy)
    except (UndecidedError, LimitError) as error:
        raise UndecidedError("the count is not known: " + "; ".join(dict.fromkeys([*tried, str(error)]))) from None
    return ask(counter), counter.basis


def _by_law(question: Question, law: Finding | None, grundy: bool) -> Counter:
    family = question.family
    for twin in symbolic_twins(family.game) if family.plain and len(family.names) == 1 else ():
        with suppress(InputError, Declined), current().share(current().work_left / 2):
            general = discover(Family(twin), grundy=grundy, name=False)
            if general.certificate is not None and general.formula is not None:
                values = {name: literal(family.game.params[name]) for name in twin.unset}
                return RemainderCounter(question, substitute(general.formula, values), grundy=grundy)
    if law is None or (law.grundy, law.names, law.family.start) != (grundy, family.names, family.start):
        try:
            law = discover(family, grundy=grundy, name=False)
        except CyclesError:
            raise
        except InputError:  # The rule fails somewhere in a table, perhaps outside the box.
            raise Declined from None
    if law.certificate is None:
        fitting = law.formula and f"the law '{expr_text(law.formula)}' fits small positions, but is not proved"
        raise Declined(fitting or "no law was proved")
    if law.certificate.period is not None and law.certificate.automaton is None and family.plain:
        return PeriodCounter(question, law.certificate.period)
    return LawCounter(question, law)
