"""Proving that play ends, by a ranking function: natural measures in dictionary order.

Each part of each target must rank below its source. For a move that splits, that is enough by the multiset order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

from nimber.model.budget import current, within
from nimber.proof.automaton import TooLarge
from nimber.proof.checker import Checker
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Formula, all_of, variables
from nimber.proof.translate import Unsupported
from nimber.rules.flat import FlatRule
from nimber.rules.linear import descends, surely_ends
from nimber.rules.scalars import fold, replaced, scalar
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, free_names, walk

Ranking: TypeAlias = tuple[Expr, ...]
"""Measures of a position, each a natural number. Every move lowers the tuple in dictionary order."""

_AUTOMATA_FIRST_SECONDS, _Z3_SECONDS = 0.15, 3.0
"""Automata get about as much work as it takes to load z3."""


def plain_ranking(rule: FlatRule) -> Ranking | None:
    """The coordinates or their sum, if the form of the rule shows that these fall."""
    if not surely_ends(rule):
        return None
    names = tuple(Name(name) for name in rule.names)
    return names if descends(rule) else (fold("+", names),)


def find_ranking(rule: FlatRule, checker: Callable[[], Checker], *, by_z3: bool) -> Ranking | None:
    """A proved ranking, or None if none is found. Raises `Unsupported` or `TooLarge` where automata cannot decide."""
    if (found := plain_ranking(rule)) is not None:
        return found
    if by_z3:
        with suppress(Unsupported, TooLarge):
            if (found := within(_AUTOMATA_FIRST_SECONDS, lambda: _by_automata(checker()))) is not None:
                return found
        with current().loading():
            from nimber.proof.smt import ranking

        if (found := within(_Z3_SECONDS, lambda: ranking(rule))) is not None:
            return found
    return _by_automata(checker())


def measures(rule: FlatRule) -> Iterator[Expr]:
    """Candidates, each >= 0: sums of the coordinates, and the room left by each comparison in the rule."""
    names = [Name(name) for name in rule.names]
    yield fold("+", names)
    yield from names
    for order in (names, names[::-1]) if len(names) > 1 else ():
        yield fold("+", (scalar("*", weight, name) for weight, name in enumerate(order, 1)))
    yield scalar("max", *names)
    yield scalar("min", *names)
    tests = [*rule.tests(), *(expr for clause in rule.clauses for expr in clause.expressions())]
    rooms = [scalar("-", loop.high, loop.low) for clause in rule.clauses for loop in clause.loops]
    for node in (node for test in tests for node in walk(test) if isinstance(node, Op)):
        if node.op in COMPARISONS:
            rooms += [scalar("-", *node.args), scalar("-", *node.args[::-1])]
        elif node.op == "-":
            rooms.append(node)
    for room in dict.fromkeys(rooms):
        room = replaced(room, {name: Num(0) for name in free_names(room).difference(rule.names)})
        if free_names(room):
            yield scalar("max", scalar("+", room, 1), 0)


def _by_automata(checker: Checker) -> Ranking | None:
    """Take any measure that no remaining move raises, and set aside the moves that lower it, until none is left."""
    rule = checker.rule

    def possible(*facts: Formula) -> bool:
        formula = all_of(facts)
        return not automaton_of(all_of([formula], variables(formula)), checker.numeration).empty

    def compared(sign: str, measure: Expr, part: tuple[Expr, ...], known: Formula) -> Formula:
        after = replaced(measure, dict(zip(rule.names, part, strict=True)))
        return checker.translator.test(scalar(sign, after, measure), (known,))

    left = [(all_of([checker.playing, checker.move(c)]), part) for c in rule.clauses for part in c.parts]
    unused = list(dict.fromkeys(measures(rule)))
    used: list[Expr] = []
    while left:
        keeps = (m for m in unused if not any(possible(move, compared(">", m, part, move)) for move, part in left))
        if (measure := next(keeps, None)) is None:
            return None if any(possible(move) for move, _ in left) else tuple(used)
        unused.remove(measure)
        if not any(possible(move, compared("<", measure, part, move)) for move, part in left):
            continue
        used.append(measure)
        level = [(all_of([move, compared("==", measure, part, move)]), part) for move, part in left]
        left = [(move, part) for move, part in level if possible(move)]
    return tuple(used)
