"""Proofs by z3, for rules with symbolic parameters or with constants too large for an automaton.

A parameter is one more coordinate, which every move leaves as it is. Divisors must be provably positive.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import z3  # type: ignore[import-untyped]

from nimber.model.budget import OutOfBudget
from nimber.model.errors import UndecidedError
from nimber.model.game import Part, Parts
from nimber.model.phrases import phrase
from nimber.proof.smt_claims import Claim
from nimber.proof.smt_terms import Move, Session, Term, Terms, read
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.linear import Facts, difference, surely_ends, written
from nimber.rules.scalars import fold, is_total, operands, replaced
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, free_names, walk


def proves(rule: FlatRule, formula: Expr, *, misere: bool, grundy: bool) -> bool:
    """Whether it is proved that `formula` gives the P-positions, or the Grundy values, at every size.

    That includes that there is a position, that play ends, and that neither rule nor formula raises an error.
    """
    if rule.splits or (grundy and (misere or rule.goals)):
        return False
    session = Session()

    def work() -> bool:
        return (
            _is_safe(session, rule, formula)
            and _has_position(session, rule)
            and (_is_mex(session, rule, formula) if grundy else _is_kernel(session, rule, formula, misere=misere))
        )

    return _settled(session, work) and ends(rule)


def ends(rule: FlatRule) -> bool:
    """Whether it is proved that play ends from every position."""
    return surely_ends(rule) or ranking(rule) is not None


def ranking(rule: FlatRule) -> tuple[Expr, ...] | None:
    """Natural measures that every move is proved to lower in dictionary order, or None if none are found."""
    session = Session()
    used: list[Expr] = []
    return tuple(used) if _settled(session, partial(_is_ranked, session, rule, used)) else None


def results(rule: FlatRule, formula: Expr, part: Part, *, misere: bool, value: int | None) -> Iterator[Parts]:
    """What the moves from `part` leave that is P, or has the Grundy value `value`, by the law `formula`.

    Each result comes once: clause by clause, with the values of the loops rising.
    """
    session = Session()
    found = _results(Terms(session, rule), formula, part, misere, value)
    while (result := session.run(lambda: next(found, None))) is not None:
        yield result


def _settled(session: Session, work: Callable[[], bool]) -> bool:
    try:
        return session.run(work)
    except OutOfBudget:
        raise
    except UndecidedError:
        return False


def _is_safe(session: Session, rule: FlatRule, formula: Expr) -> bool:
    claim = Claim(session, rule)
    claim.value(formula, claim.source, claim.is_source)
    for clause in rule.clauses:
        claim.move(clause, claim.source, claim.is_playing)
    return claim.never(claim.any_of(claim.hazards))


def _has_position(session: Session, rule: FlatRule) -> bool:
    terms = Terms(session, rule)
    return session.model([terms.is_position({name: terms.fresh() for name in rule.names}, terms.true)]) is not None


def _never_reaches(claim: Claim, when: Term, formula: Expr, value: Term | None, *, misere: bool = False) -> bool:
    moves = (claim.move(clause, claim.source, when) for clause in claim.rule.clauses)
    return all(claim.never(claim.reaches(move, formula, value, misere=misere)) for move in moves)


def _stuck(claim: Claim, wanted: Callable[[Move], Term]) -> Term:
    """A test that holds, at least, wherever play goes on and no move is `wanted`."""

    def build(clause: FlatClause) -> Term:
        return wanted(claim.move(clause, claim.source, claim.true))

    return z3.And(claim.is_playing, *(claim.for_no_move(partial(build, clause)) for clause in claim.rule.clauses))


def _is_kernel(session: Session, rule: FlatRule, formula: Expr, *, misere: bool) -> bool:
    """Goals are as the formula says, no move leads from P to P, and one does from each N."""

    def start() -> tuple[Claim, Term]:
        claim = Claim(session, rule)
        return claim, claim.test(formula, claim.source, claim.is_source)

    claim, is_p = start()
    if not claim.never(claim.is_source, z3.Not(claim.is_playing), is_p != claim.is_won):
        return False
    if not _never_reaches(claim, z3.And(claim.is_playing, is_p), formula, None, misere=misere):
        return False
    if misere:
        claim, is_p = start()
        if not claim.never(is_p, _stuck(claim, lambda move: move.legal)):
            return False
    claim, is_p = start()
    no_win = _stuck(claim, lambda move: claim.reaches(move, formula, None, misere=misere))
    if misere:  # A position with no move is N as it stands.
        can_move = claim.any_of([claim.move(clause, claim.source, claim.true).legal for clause in rule.clauses])
        no_win = z3.And(no_win, can_move)
    return claim.never(z3.Not(is_p), no_win)


def _is_mex(session: Session, rule: FlatRule, formula: Expr) -> bool:
    """No value is negative, no move keeps the value, and some move reaches each smaller one."""
    claim = Claim(session, rule)
    value = claim.value(formula, claim.source, claim.is_source)
    if not (claim.never(claim.is_source, value < 0) and _never_reaches(claim, claim.is_source, formula, value)):
        return False
    claim = Claim(session, rule)
    value = claim.value(formula, claim.source, claim.is_source)
    smaller = claim.any_quotient()
    missed = _stuck(claim, lambda move: claim.reaches(move, formula, smaller, misere=False))
    return claim.never(smaller >= 0, smaller < value, missed)


def _is_ranked(session: Session, rule: FlatRule, used: list[Expr]) -> bool:
    """Put a ranking into `used`: each measure in turn rises in no move that is left, and falls in some."""
    claim = Claim(session, rule)
    moves = [claim.move(clause, claim.source, claim.is_playing) for clause in rule.clauses]
    if not claim.never(claim.any_of(claim.hazards)):
        return False
    left = [(move.legal, part) for move in moves for part in move.parts if not claim.never(move.legal)]
    naturals = Facts(FlatClause((), ()))
    measures = [m if naturals.at_least(m, Num(0)) else Op("max", (m, Num(0))) for m in _measures(rule)]
    while left:
        count = len(left)
        for measure in measures:
            rank = partial(claim.value, measure, when=claim.true)
            before = rank(claim.source)
            if left and all(claim.never(legal, rank(part) > before) for legal, part in left):
                level = [(legal, part) for legal, part in left if not claim.never(legal, rank(part) >= before)]
                if len(level) < len(left):
                    used.append(measure)
                left = level
        if len(left) == count:
            return False
    return True


def _measures(rule: FlatRule) -> list[Expr]:
    """Guesses at what play uses up: coordinates, their sum, and the room that each bound leaves."""
    names: list[Expr] = [Name(name) for name in rule.names]
    gaps = [pair for test in rule.tests() for pair in _compared(test)]
    for clause in rule.clauses:
        pairs = [pair for expr in clause.expressions() for pair in _compared(expr)]
        for loop in clause.loops:
            pairs += product(operands(loop.high, "min"), operands(loop.low, "max"))
        for loop in reversed(clause.loops):
            pairs = [(replaced(x, {loop.name: loop.low}), replaced(y, {loop.name: loop.low})) for x, y in pairs]
        gaps += pairs
    rooms = [fold("+", [written(difference(x, y))], 1) for pair in gaps for x, y in (pair, pair[::-1])]
    measures = dict.fromkeys([fold("+", names), *names, *rooms, Op("max", tuple(names))])
    return [m for m in measures if free_names(m) and is_total(m)]


def _compared(expr: Expr) -> list[tuple[Expr, Expr]]:
    return [(node.args[0], node.args[1]) for node in walk(expr) if isinstance(node, Op) and node.op in COMPARISONS]


def _results(terms: Terms, formula: Expr, part: Part, misere: bool, value: int | None) -> Iterator[Parts]:
    source = dict(zip(terms.rule.names, map(terms.number, part), strict=True))
    is_playing, _ = terms.goals(source, terms.true)
    seen: list[Parts] = []
    for clause in terms.rule.clauses:
        move = terms.move(clause, source, is_playing)
        wanted = terms.reaches(move, formula, None if value is None else terms.number(value), misere=misere)
        if terms.session.model([terms.any_of(terms.hazards)]) is not None:
            raise UndecidedError(phrase("z3 is given only positive divisors"))
        terms.hazards.clear()
        tests = [wanted, *(_differs(terms, move, old) for old in seen if len(old) == len(move.parts))]
        while (model := _earliest(terms, move, tests)) is not None:
            seen.append(tuple(tuple(read(model, x) for x in target.values()) for target in move.parts))
            tests.append(_differs(terms, move, seen[-1]))
            yield seen[-1]


def _differs(terms: Terms, move: Move, result: Parts) -> Term:
    pairs = (zip(target.values(), part, strict=True) for target, part in zip(move.parts, result, strict=True))
    return terms.any_of([x != terms.number(y) for pair in pairs for x, y in pair])


def _earliest(terms: Terms, move: Move, tests: list[Term]) -> Any:
    """The model of `tests` that the loops of `move` come to first, or None."""
    if (best := terms.session.model(tests)) is None:
        return None
    for variable, start in move.loops:
        low, reach = read(best, start), 0
        while (better := terms.session.model([*tests, variable < best.eval(variable, True)])) is not None:
            middle = min(low + reach, (low + read(better, variable)) // 2)
            if (best := terms.session.model([*tests, variable <= terms.number(middle)])) is None:
                best, low, reach = better, middle + 1, min((reach + 2) ** 2, read(better, variable) - low)
        tests = [*tests, variable == best.eval(variable, True)]
    return best
