"""The names of a rule's header that no move changes, which a search may leave out of its keys."""

from __future__ import annotations

from collections.abc import Iterable

from nimber.rules.tree import Comprehension, Expr, For, Name, Op, Rule, Step


def unchanged(rule: Rule) -> frozenset[str]:
    """The leading numbers, and the list or word as a whole, that every part of every target copies as they are.

    It goes by the form of the targets, so a name that is left out may still never change.

    >>> from nimber.rules.parser import parse_rule
    >>> sorted(unchanged(parse_rule("i, k, *h -> (j, k, *h) for j in range(i) if h[j] < k")))
    ['h', 'k']
    """
    kept = frozenset(rule.bound)
    for clause in rule.clauses:
        kept &= _in_target(clause.target, rule) - _loop_names(clause.steps)
    return kept


def _loop_names(steps: Iterable[Step]) -> set[str]:
    return {name for step in steps if isinstance(step, For) for name in step.names}


def _in_target(target: Expr, rule: Rule) -> frozenset[str]:
    match target:
        case Op("if", (_, then, otherwise)):
            return _in_target(then, rule) & _in_target(otherwise, rule)
        case Op("[]", parts):
            return frozenset(rule.bound).intersection(*(_in_part(part, rule) for part in parts))
        case Comprehension(part, steps, is_list=True):
            return _in_part(part, rule) - _loop_names(steps)
    return _in_part(target, rule)


def _in_part(part: Expr, rule: Rule) -> frozenset[str]:
    if isinstance(part, Op) and part.op == "if":
        return _in_part(part.args[1], rule) & _in_part(part.args[2], rule)
    if len(rule.bound) == 1 and part == Name(rule.bound[0]):
        return frozenset(rule.bound)
    items = tuple_items(part)
    kept: set[str] = set()
    single = rule.names if rule.letters is None else rule.bound
    for name, item in zip(single, items, strict=False):
        if isinstance(item, Op) and item.op == "star":  # The places of the later items are not known.
            return frozenset(kept)
        if item == Name(name):
            kept.add(name)
    if rule.rest is not None and rule.letters is None and items[len(single) :] == [Op("star", (Name(rule.rest),))]:
        kept.add(rule.rest)
    return frozenset(kept)


def tuple_items(sequence: Expr) -> list[Expr]:
    """What a tuple is put together from, with a star on whatever is not written out."""
    match sequence:
        case Op("()", items):
            return list(items)
        case Op("+", (left, right)):
            return tuple_items(left) + tuple_items(right)
        case Op("tuple", (inner,)):
            return tuple_items(inner)
    return [Op("star", (sequence,))]
