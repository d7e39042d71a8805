"""Choosing how to count: a table where that is quick, and otherwise a proved law."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf, prod
from typing import TypeVar

from nimber.formats.text import clipped
from nimber.laws.counting import Counter, Question, Tally
from nimber.model import limits
from nimber.model.budget import OutOfBudget, current, work_to_share
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.game import Outcome
from nimber.model.messages import joined_notes
from nimber.model.notes import introduced
from nimber.model.oracle import Basis, Declined
from nimber.model.phrases import joined, phrase, told
from nimber.proof.automaton import TooLarge
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.family import Family
from nimber.rules.flat import flat_expr
from nimber.rules.flat_family import flat_family, largest_values
from nimber.rules.linear import ONE, linear
from nimber.rules.tree import Name, Num
from nimber.solver.counting import by_quotient, by_table
from nimber.solver.counting.sums import of_sums
from nimber.solver.finding import proved_law
from nimber.solver.supplied import supplied_law
from nimber.solver.tables import SolvingFiller, box_for

T = TypeVar("T")

_QUICK_TABLE = 0.3
_SEARCH_SECONDS_A_CELL = 2e-5
_MOST_OVERESTIMATE = 5
_LEAST_FOR_A_LAW = 3.0
_FEW_POSITIONS = 1 << 18


def question_for(
    family: Family,
    least: Sequence[int],
    most: Sequence[int],
    where: str | None,
    summed: str | None,
    outcome: Outcome,
    listed: int | None,
) -> Question:
    """It asks for one position more than are `listed`, which tells whether the list is cut short."""
    if family.game.signed:
        raise InputError(phrase("count takes coordinates from 0, and not a game with --signed"))
    low, high = (tuple(size - 1 for size in box_for(family, x, flag)) for flag, x in (("min", least), ("max", most)))
    names = list(map(Name, family.names))
    flat = Num(0) if summed is None else flat_expr(family.read_formula(summed))
    if flat is None or not set(form := linear(flat)) <= {*names, ONE}:
        example = " + ".join(family.names)
        raise InputError(
            phrase(
                "--sum takes a linear expression, such as {example}, and not {text}",
                example=example,
                text=clipped(summed or ""),
            )
        )
    test = None if where is None else family.read_formula(where)
    factors = tuple(form.get(name, 0) for name in names)
    return Question(family, low, high, test, factors, outcome, 0 if listed is None else listed + 1, form.get(ONE, 0))


def count(question: Question, *, heaps: int | None, rising: bool, modulus: int | None) -> tuple[Tally, Basis]:
    """With `heaps`, `question` is about one part. With `rising`, coordinates, or else parts, are in order."""
    if min(question.sides) < 1:
        return Tally(0, 0), "search"
    (number, total, positions), basis = _counted(question, heaps, rising, modulus)
    total += question.constant * number * (heaps or 1)
    return Tally(number % modulus, total % modulus, positions) if modulus else Tally(number, total, positions), basis


def _counted(question: Question, heaps: int | None, rising: bool, modulus: int | None) -> tuple[Tally, Basis]:
    family = question.family
    largest = largest_values(flat_family(family))  # The rule's own `where` may leave few positions in a huge box.
    ends = enumerate(zip(question.low, question.high, strict=True))
    question = question._replace(high=tuple(max(low, min(top, largest.get(axis, top))) for axis, (low, top) in ends))
    if heaps is not None:
        fits = heaps <= limits.COORDINATES and len(family.names) == 1
        if family.game.algebra.has_grundy and not question.listed:
            try:
                spectrum, basis = _ask(question, lambda counter: counter.spectrum(), grundy=True)
            except CyclesError:
                if not fits:
                    raise
            else:
                return of_sums(spectrum, heaps, question.outcome, unordered=rising, modulus=modulus), basis
        tried: list[str] = []
        if (seconds := _seconds_for_a_quotient(question, heaps, fits=fits)) > 0:
            try:
                return by_quotient.of_sums(question, heaps, seconds, unordered=rising, modulus=modulus), "quotient"
            except Declined as refusal:
                tried += refusal.args
        if not fits:
            why = phrase("--list writes them out") if question.listed else phrase("these parts do not add by xor")
            kind = InputError if question.listed else UndecidedError
            limit = phrase(
                "{why}, so --heaps takes at most {most} parts of one coordinate", why=why, most=limits.COORDINATES
            )
            raise kind(joined_notes([*tried, limit]))
        question = question.side_by_side(heaps)
    return _ask(question.only_sorted() if rising else question, lambda counter: counter.tally(), grundy=False)


def _seconds_for_a_quotient(question: Question, heaps: int, *, fits: bool) -> float:
    """Few where the heaps side by side may have a law of their own, and none where they have a quick table."""
    game = question.family.game
    if game.algebra.has_grundy or question.listed:
        return 0.0
    if fits and _table_seconds(question.side_by_side(heaps), grundy=False) <= _QUICK_TABLE:
        return 0.0
    if fits and not game.may_split:
        return min(_LEAST_FOR_A_LAW, work_to_share() / 4)
    return work_to_share() / 2


def _table_seconds(question: Question, grundy: bool) -> float:
    box = [top + 1 for top in question.high]
    if prod(box) > limits.CELLS or not current().fits(prod(box) * (8 if question.where is None else 36)):
        return inf
    with suppress(Declined):
        return SolvingFiller(question.family, grundy=grundy).estimate(box) + prod(box) * 1e-8
    return prod(box) * _SEARCH_SECONDS_A_CELL


def _ask(question: Question, ask: Callable[[Counter], T], *, grundy: bool) -> tuple[T, Basis]:
    statement, budget, tried = Statement(question.family, grundy=grundy), current(), list[str]()
    seconds = _table_seconds(question, grundy)
    out_of_reach = seconds == inf or seconds > _MOST_OVERESTIMATE * budget.work_left
    one_by_one = out_of_reach and prod(question.sides) <= _FEW_POSITIONS and any(question.low)
    if one_by_one:
        for_a_law = min(budget.work_left / 3, _LEAST_FOR_A_LAW)
    else:
        for_a_law = inf if out_of_reach else min(budget.work_left / 3, max(seconds, _LEAST_FOR_A_LAW))
    counter: Counter
    if seconds > _QUICK_TABLE or supplied_law(statement) is not None:
        try:
            with budget.share(for_a_law):
                counter = proved_law(statement).counter(question)
            return ask(counter), counter.basis
        except Declined as refusal:
            if isinstance(refusal.__cause__, CyclesError):
                raise refusal.__cause__ from None
            tried += refusal.args
        except (Unsupported, TooLarge):
            if question.where is None:
                tried.append(phrase("automata cannot count on the law"))
            else:
                tried.append(phrase("automata cannot count on the law with this --where"))
        except OutOfBudget as error:
            tried.append(told(error))
    try:
        if one_by_one:
            counter = by_table.one_by_one(question, grundy=grundy)
        elif seconds < inf:
            counter = by_table.from_the_origin(question, grundy=grundy)
        elif prod(top + 1 for top in question.high) > limits.CELLS:
            raise UndecidedError(phrase("the box is too large for a table"))
        else:
            too_large = phrase("a table of the box does not fit the memory budget")
            raise UndecidedError(joined("; ", (too_large, phrase("--memory gives more"))))
    except (UndecidedError, LimitError) as error:
        reasons = joined_notes([*tried, told(error)])
        raise UndecidedError(introduced(phrase("the count is not known: "), reasons)) from None
    return ask(counter), counter.basis
