"""Bounds on the positions of a search and on their moves, as formulas that a reader can work out."""

from __future__ import annotations

from collections import Counter

from nimber.rules.evaluator import TreeGame
from nimber.rules.flat import flat_rule
from nimber.rules.hoisting import constant_of
from nimber.rules.linear import ONE, Facts, Linear, combine, difference, linear, written
from nimber.rules.printer import expr_text
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import Clause, Expr, For, Name, Num, Op, Rule, Text, free_names, op

_Ends = dict[str, tuple[Expr, Expr] | None]
_LONGEST = 120


def most_positions(game: TreeGame, names: tuple[str, ...]) -> str | None:
    """A bound on the parts that play reaches, if it plainly raises no coordinate, and changes only the `names`."""
    if game.rest is not None or (rule := flat_rule(game)) is None:
        return None
    for clause in rule.clauses:
        facts = Facts(clause)
        for part in clause.parts:
            if not all(facts.at_least(Name(old), new) for old, new in zip(rule.names, part, strict=True)):
                return None
    return f"{names[0]} + 1" if len(names) == 1 else " * ".join(f"({name} + 1)" for name in names)


def most_moves(rule: Rule) -> str | None:
    """None where the loops do not plainly show one.

    >>> from nimber.rules.parser import parse_rule
    >>> most_moves(parse_rule("*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1; h[1:]"))
    'len(h) * max(h) + 1'
    """
    counts = [_of_clause(clause, rule) for clause in rule.clauses]
    total: Linear = {}
    for count, times in Counter(counts).items():
        if count is None:
            return None
        total = combine(total, linear(count), times)
    text = expr_text(written(total))
    return text if len(text) <= _LONGEST else None


def _of_clause(clause: Clause, rule: Rule) -> Expr | None:
    loops: _Ends = {}
    counts: list[Expr] = []
    for step in clause.steps:
        if not isinstance(step, For):
            continue
        ends = None
        match step.values:
            case Op("..", (low, high)):
                ends = low, high
            case Op("range", (stop,)):
                ends = Num(0), scalar("-", stop, 1)
            case Op("range", (start, stop, *step_size)) if all((constant_of(size) or 0) > 0 for size in step_size):
                ends = start, scalar("-", stop, 1)
            case Op("()", items) if not any(isinstance(item, Op) and item.op == "star" for item in items):
                counts.append(Num(len(items)))
            case Text(letters):
                counts.append(Num(len(letters)))
            case Name(name) if name not in loops:
                counts.append(op("len", step.values))
            case _:
                return None
        if ends is not None:
            if (count := _at_most(combine(difference(ends[1], ends[0]), {ONE: 1}, 1), loops, rule)) is None:
                return None
            counts.append(written(count))
        if not loops.keys().isdisjoint(step.names) or set(step.names) & set(rule.bound):
            return None
        loops |= dict.fromkeys(step.names, ends)
    return fold("*", counts, 1)


def _at_most(form: Linear, loops: _Ends, rule: Rule) -> Linear | None:
    """A form that is no less in any turn of the `loops`, and has none of their names."""
    total: Linear = {}
    for term, factor in form.items():
        bound: Linear | None = None
        match term:
            case Op("index", (Name(rule.rest), _)):
                bound = {op("max", term.args[0]): factor} if factor > 0 else {}
            case _ if free_names(term).isdisjoint(loops):
                bound = {} if factor < 0 and isinstance(term, Name | Num) else {term: factor}
            case Name(name) if (ends := loops[name]) is not None:
                bound = _at_most(combine({}, linear(ends[factor > 0]), factor), loops, rule)
        if bound is None:
            return None
        total = combine(total, bound, 1)
    return total
