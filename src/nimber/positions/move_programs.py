"""The program for a fixed few numbers that prints a winning move, or how many there are."""

from __future__ import annotations

from functools import cached_property

from nimber.export.moves.plan import Automata, Lookup, Opening, Tally, algebra_of, mover_for
from nimber.export.moves.relations import Relation
from nimber.export.plan import Function, Reader, Table, checked_parts, rule_of_parts
from nimber.export.text import entry_line, game_lines
from nimber.laws.law import ProvedLaw
from nimber.model.budget import Budget, OutOfWork, current
from nimber.model.errors import InputError
from nimber.model.oracle import Declined
from nimber.model.phrases import joined, phrase
from nimber.positions.arguments import read_limits
from nimber.positions.plans import Chooser
from nimber.positions.requests import Exported, Request, Writer
from nimber.positions.search_programs import TRIES_EACH_MOVE, moves_by_law, search_program
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import Checker
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.family import Family
from nimber.rules.flat import FlatRule
from nimber.rules.items import NotFlat
from nimber.rules.linear import Facts
from nimber.rules.tree import TRUE, Name
from nimber.solver.move_sets import MovesByLaw
from nimber.solver.tables import box_for

_SECONDS_FOR_AN_AUTOMATON = 5.0
_NO_AUTOMATON = (Declined, InputError, OutOfWork, TooLarge, Unsupported)


class _MoveAutomata:
    """Those that follow from the `automaton` of a law of single parts."""

    def __init__(self, statement: Statement, automaton: Automaton) -> None:
        self._statement, self._automaton = statement, automaton
        self._given, self._width = len(statement.tracks), len(statement.family.names)

    @cached_property
    def _checker(self) -> Checker:
        assert self._statement.rule is not None
        return Checker(self._statement.rule, self._automaton.numeration, misere=self._statement.game.misere)

    def lookup(self, index: int) -> Lookup | None:
        statement = self._statement
        try:
            with current().share(_SECONDS_FOR_AN_AUTOMATON):
                clause = self._checker.rule.clauses[index]
                reaches = self._checker.reaches(clause, self._automaton, grundy=statement.grundy)
                more = *statement.tracks[len(statement.names) :], *(loop.name for loop in clause.loops)
                relation = Relation(self._checker.set_of(reaches, *more), self._given)
        except _NO_AUTOMATON:
            return None
        return Lookup(clause._replace(parts=tuple(part[: self._width] for part in clause.parts)), relation)

    def tallies(self) -> list[Tally] | None:
        statement = self._statement
        try:
            with current().share(_SECONDS_FOR_AN_AUTOMATON):
                sets = MovesByLaw(statement.game, self._width, grundy=statement.grundy).sets
        except _NO_AUTOMATON:
            return None
        return [Tally(Relation(results, self._given), parts == 0) for parts, results in sets.items()]


def _automata(statement: Statement, law: ProvedLaw | None) -> Automata | None:
    try:
        with current().share(_SECONDS_FOR_AN_AUTOMATON):
            automaton = None if law is None else law.proof.automaton
    except _NO_AUTOMATON:
        return None
    if automaton is None or statement.rule is None:
        return None
    found = _MoveAutomata(statement, automaton)
    return Automata(found.lookup, found.tallies, Reader(automaton, statement.grundy).padding + statement.grundy)


def _stays_in_its_box(family: Family, rule: FlatRule) -> bool:
    """Whether no opening and no move can lead to a larger coordinate than the input has."""
    return family.opening is None and all(
        Facts(clause).at_least(Name(name), x)
        for clause in rule.clauses
        for part in clause.parts
        for name, x in zip(rule.names, part, strict=True)
    )


def move_program(request: Request, write: Writer) -> Exported:
    """It holds the law of single parts, for a move may leave the openings and the heaps of the input."""
    rules, family, dialogue = request.game.rules, request.game.family(request.heaps), request.dialogue
    assert dialogue is not None
    try:
        parts, valid = checked_parts(family)
        rule = rule_of_parts(rules, parts)
    except NotFlat:
        return moves_by_law(request) if request.max is None else search_program(request)
    has_sums = request.grundy or request.reads_sums or rule.splits or len(parts) > 1
    single = Family(rules, arity=None if rules.rest is None else len(rule.names))
    statement = Statement(single, grundy=request.grundy or (has_sums and rules.algebra.has_grundy))
    box = None if request.max is None else box_for(single, read_limits(request.max))
    chooser = Chooser(statement, box, request.target, request.timeout, request.memory)
    choice = chooser.for_a_list(phrase("use --search")) if has_sums and not statement.grundy else chooser.for_one_part()
    if isinstance(choice.plan.core, Table) or (choice.plan.limits and not _stays_in_its_box(family, rule)):
        return search_program(request)

    names = (*family.names, *rules.unset)
    plan = choice.plan._replace(valid=None if valid == TRUE else Function("is_position", names, valid, is_test=True))
    opening = Opening(family.names, parts, takes_sums=plan.takes_sums and family.heaps is None)
    with Budget(None, request.memory):
        replying, automata = request.replying(algebra_of(plan)), _automata(statement, choice.law)
        largest = None if request.contest is None else request.contest.largest
        mover = mover_for(plan, rule, opening, replying, automata, misere=rules.misere, largest=largest)
        head = [*game_lines(rules, family.opening), *choice.about]
        head += [f"Time: {TRIES_EACH_MOVE}."] if mover.is_slow else []
        code = write(plan, [*head, entry_line(family, dialogue, takes_sums=opening.takes_sums)], dialogue, mover)
    warning = joined("; ", filter(None, [choice.warning, TRIES_EACH_MOVE if mover.is_slow else None])) or None
    return Exported(code, request.target, choice.verdict, choice.formula, list(plan.limits) or None, warning)
