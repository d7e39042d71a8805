"""Values for a clause's loops that would give the typed move, were it not for a bound or a guard."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import isqrt
from typing import Any, NamedTuple

from nimber.model.game import Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.formulas import Formulas, Names, entered
from nimber.play.refusals.change import Change, target_parts
from nimber.play.refusals.conditions import Conditions, or_else
from nimber.play.refusals.wording import because, said
from nimber.rules.shape_words import cell_variables
from nimber.rules.tree import Clause, Expr, For, If, Name, Op, Step, free_names

_SHORT_LOOP = 40
_MOST_ITEMS = 2000
_MOST_CHANGES = 4
_MOST_REASONS = 3

say = Wording(
    "fit",
    amount=("the amount", "这个数量"),
    amount_of=("the amount for {name}", "{name} 的变化量"),
    that_move=("for that move, {why}", "要这样走，{why}"),
)


class Fault(NamedTuple):
    """A `test` that fails at `names`. It is a guard, or says that a loop has its value."""

    test: Expr
    names: Names
    is_bound: bool


class Fit(NamedTuple):
    clause: Clause
    faults: tuple[Fault, ...]
    result: Parts

    @property
    def distance(self) -> tuple[int, int]:
        return sum(fault.is_bound for fault in self.faults), len(self.faults)


Choices = Callable[[For, Names], Iterable[Any]]
"""The values to try for a loop."""


def loop_names(clause: Clause) -> list[str]:
    return [name for step in clause.steps if isinstance(step, For) for name in step.names]


def scopes(formulas: Formulas, steps: Sequence[Step], names: Names, choices: Choices) -> Iterator[tuple[Names, ...]]:
    """For each choice of the loops, the names before each step and then those of the target. No guard is tested."""
    if not steps:
        yield (names,)
        return
    step, entries = steps[0], [names]
    if isinstance(step, For):
        entries, items = [], []
        with suppress(Declined):
            items = formulas.items(step.values, names, 1) if step.is_let else list(choices(step, names))
        for item in items:
            with suppress(Declined):
                entries.append(entered(step, item, names))
    for entry in entries:
        for inner in scopes(formulas, steps[1:], entry, choices):
            yield (names, *inner)


def faults(formulas: Formulas, clause: Clause, names: Sequence[Names]) -> tuple[Fault, ...]:
    """What fails, up to the first step that cannot be tested. `names` is one of the `scopes`."""
    found = []
    with suppress(Declined):
        for step, before, after in zip(clause.steps, names, names[1:], strict=False):
            if isinstance(step, If):
                for test in step.test.args if isinstance(step.test, Op) and step.test.op == "and" else (step.test,):
                    if not formulas.value(test, before):
                        found.append(Fault(test, before, is_bound=False))
            elif not step.is_let and not step.unpack:
                (name,) = step.names
                if not formulas.contains(step.values, before, after[name]):
                    if name in free_names(step.values):
                        raise Declined
                    found.append(Fault(Op("in", (Name(name), step.values)), after, is_bound=True))
    return tuple(found)


def _guesses(change: Change) -> list[Any]:
    """Values that a loop is likely to have had: the typed numbers, their places, and what the amounts are made of."""
    part, rules = change.part, change.rules
    places = change.changed[:_MOST_CHANGES]
    numbers = [x for each in change.target for x in each if isinstance(x, int)]
    typed = [change.given[place] for place in places] or numbers[: 2 * _MOST_CHANGES]
    amounts = [abs(part[place] - change.given[place]) for place in places]
    if rules.one_coordinate:
        amounts = [abs(part[0] - sum(numbers))]
    guesses: list[Any] = [*amounts, *typed]
    for amount in amounts:
        guesses += [isqrt(amount), amount.bit_length() - 1, amount // 2]
        guesses += [amount // x for x in part[: len(rules.names)] if x and amount % x == 0]
    for cell in (place - len(rules.names) for place in places if place >= len(rules.names)):
        guesses += [cell, *(divmod(cell, rules.shape.cols) if rules.shape and rules.shape.cols else ())]
    return list(dict.fromkeys(guesses))


def _is_typed(change: Change, result: Parts) -> bool:
    if change.rules.one_coordinate and not change.rules.signed:
        return sorted(filter(any, result)) == sorted(filter(any, change.target))
    if change.is_whole:
        return result == change.target
    return list(map(len, result)) == [len(change.part)] and all(result[0][i] == x for i, x in change.given.items())


def _is_at_a_typed_cell(change: Change, clause: Clause, names: Names) -> bool:
    """Where only some cells are typed, a move at another vertex is not the one meant, though it may change them too."""
    if change.is_whole or change.rules.shape is None:
        return True
    vertices = [names[name] for name in cell_variables(clause, change.rules.rest) & {*loop_names(clause)}]
    return not vertices or any(place - len(change.rules.names) in vertices for place in change.given)


def nearest_fits(change: Change) -> list[Fit]:
    """Those that give the typed move with the fewest faults."""
    formulas, guesses = change.formulas, _guesses(change)

    def choices(loop: For, names: Names) -> list[Any]:
        items = formulas.items(loop.values, names, _SHORT_LOOP + 1)
        if items and isinstance(items[0], tuple) and len(change.given) > 1 and not loop.unpack:
            return list(dict.fromkeys([change.target[0], *items]))
        if len(items) > _SHORT_LOOP:
            is_by_place = change.rules.letters is not None or not isinstance(items[0], int)
            items = formulas.items(loop.values, names, _MOST_ITEMS) if is_by_place else items[:2]
        if loop.unpack or not all(isinstance(item, int) for item in items):
            return items
        return list(dict.fromkeys([*items, *guesses]))

    found = []
    for clause in formulas.tree.rule.clauses:
        for names in scopes(formulas, clause.steps, formulas.names_at(change.part), choices):
            with suppress(Declined):
                result = formulas.result(clause.target, names[-1])
                if (
                    _is_typed(change, result)
                    and _is_at_a_typed_cell(change, clause, names[-1])
                    and (failed := faults(formulas, clause, names))
                ):
                    found.append(Fit(clause, failed, result))
    return nearest(found)


def nearest(fits: Sequence[Fit]) -> list[Fit]:
    least = min((fit.distance for fit in fits), default=None)
    return [fit for fit in fits if fit.distance == least]


def _aliases(change: Change, clause: Clause, names: Names) -> dict[str, str]:
    """Words for each loop that is the amount by which a heap changed."""
    found: dict[str, str] = {}
    loops, heaps = loop_names(clause), list(filter(change.is_heap, change.changed))
    for part in target_parts(clause.target):
        for place, (expr, own) in enumerate(zip(part, change.rules.names, strict=False)):
            match expr:
                case Op("+" | "-", (Name(name), Name(loop))) if name == own and loop in loops:
                    if place in heaps and names.get(loop) == abs(change.part[place] - change.given[place]):
                        found[loop] = said(say("amount" if len(heaps) == 1 else "amount_of", name=own))
    return found


def reasons(change: Change, fits: Sequence[Fit]) -> str:
    """The first fault of each fit, as alternatives."""
    found: dict[str, None] = {}
    for clause, (fault, *_), result in fits:
        covers = len(result) == 1 and all(
            new == old or (old, new) == (1, 0) for old, new in zip(change.part, result[0], strict=False)
        )
        aliases = _aliases(change, clause, fault.names)
        conditions = Conditions(change.formulas, fault.names, loop_names(clause), aliases, covers=covers)
        found[conditions.unmet(fault.test)] = None
        if len(found) > _MOST_REASONS:
            raise Declined
    if not found:
        raise Declined
    return or_else(list(found))


def is_telling(change: Change, fits: Sequence[Fit]) -> bool:
    """Whether the faults say more than the legal amounts would. A range or a short list of amounts does not."""

    def tells(fit: Fit) -> bool:
        test, _, is_bound = fit.faults[0]
        if is_bound:
            return has_one_clause and isinstance(test, Op) and getattr(test.args[1], "op", None) == "divisors"
        if has_one_clause or change.rules.rest is not None:
            return True
        return free_names(test).isdisjoint(loop_names(fit.clause))

    has_one_clause = len(change.formulas.tree.rule.clauses) == 1
    return all(not fit.distance[0] or len(fit.faults) == 1 for fit in fits) and all(map(tells, fits))


def failed_step(change: Change, fits: Sequence[Fit]) -> Message:
    """What one clause asks is not said of every move, unless the rule has no other."""
    why = reasons(change, fits)
    if len(change.formulas.tree.rule.clauses) > 1:
        why = said(say("that_move", why=why))
    return because(change.did(), why)
