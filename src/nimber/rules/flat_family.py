"""The flat form of a family of positions, with each symbolic parameter as one more coordinate."""

from __future__ import annotations

from collections.abc import Sequence

from nimber.rules.binding import bind, integer_params
from nimber.rules.family import Family
from nimber.rules.flat import FlatClause, FlatRule, flat_rule
from nimber.rules.items import Items, number, sequence
from nimber.rules.linear import ONE, facts_of
from nimber.rules.scalars import conjuncts, replaced, scalar
from nimber.rules.tree import Expr, Goal, Name
from nimber.rules.unroll import test, unroll


def flat_family(family: Family) -> FlatRule | None:
    """The moves between the family's own positions. Openings have none, since a move leaves the family."""
    rule = None if family.opening is not None else flat_rule(family.game, family.arity)
    if rule is not None and family.heaps is not None:
        rule = _side_by_side(rule, family.names)
    if rule is None:
        return None
    kept = tuple(map(Name, family.game.unset))
    clauses = tuple(clause._replace(parts=tuple(part + kept for part in clause.parts)) for clause in rule.clauses)
    return rule._replace(names=(*family.names, *family.game.unset), clauses=clauses)


def _side_by_side(heap: FlatRule, names: Sequence[str]) -> FlatRule | None:
    """Several heaps of a game as one position. A heap that splits or vanishes would change their number."""
    if any(len(clause.parts) != 1 for clause in heap.clauses):
        return None
    scopes = [{heap.names[0]: Name(name)} for name in names]
    kept, clauses = tuple(map(Name, names)), []
    for index, scope in enumerate(scopes):
        for clause in heap.clauses:
            steps, (moved,) = clause.replaced(scope)
            clauses.append(FlatClause(steps, ((*kept[:index], *moved, *kept[index + 1 :]),)))
    where = None if heap.where is None else scalar("and", *(replaced(heap.where, scope) for scope in scopes))
    goals = tuple(Goal(goal.wins, scalar("or", *(replaced(goal.test, s) for s in scopes))) for goal in heap.goals)
    return FlatRule(tuple(names), where, tuple(clauses), goals)


def written_parts(family: Family) -> tuple[list[tuple[Expr, ...]], list[Expr]]:
    """The parts that the family's names stand for, and the tests of its opening. Raises `NotFlat`."""
    names: tuple[Expr, ...] = tuple(map(Name, family.names))
    pieces: list[tuple[Expr, ...]] = [(name,) for name in names] if family.heaps else [names]
    if family.opening is None:
        return pieces, []
    rule, parts, tests = bind(family.opening, integer_params(family.game)), [], []
    for piece in pieces:
        scope = dict(zip(rule.names, piece, strict=True))
        target = unroll(rule.clauses[0].target, scope)
        for part in target.values if isinstance(target, Items) and target.is_list else [target]:
            parts.append(tuple(map(number, sequence(part).values if isinstance(part, Items) else [part])))
        if rule.where is not None:
            tests.append(test(rule.where, scope))
    return parts, tests


def largest_values(rule: FlatRule | None) -> dict[int, int]:
    """For each axis that `where` bounds, a number that it never passes.

    A comparison bounds each coordinate that it subtracts, once all the terms that it adds are bounded.
    """
    if rule is None or rule.where is None:
        return {}
    forms = [form for comparison in conjuncts(rule.where) for form in facts_of(comparison)]
    tops: dict[Expr, int] = {}
    for _ in rule.names:
        for form in forms:
            added = [term for term, factor in form.items() if factor > 0 and term != ONE]
            subtracted = [term for term, factor in form.items() if factor < 0 and term != ONE]
            if all(term in tops for term in added) and all(isinstance(term, Name) for term in subtracted):
                room = form.get(ONE, 0) + sum(tops[term] * form[term] for term in added)
                for term in subtracted:
                    top = max(room // -form[term], 0)
                    tops[term] = min(top, tops.get(term, top))
    return {axis: tops[Name(name)] for axis, name in enumerate(rule.names) if Name(name) in tops}
