"""Carrying a proved law over to another spelling of its game.

Outcomes and values depend on nothing but the positions, the goals, the moves and the convention. So once those are
proved to be the same, the law holds in the other rule's names, coordinate for coordinate.
"""

from __future__ import annotations

from collections.abc import Mapping

from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.claims import ByAutomaton, ByPowers, ByZ3, Evidence
from nimber.proof.deciding import automaton_of
from nimber.proof.list_statement import ListStatement
from nimber.proof.numeration import BINARY
from nimber.proof.period_checker import ByWindow
from nimber.proof.prover import RULE_OUTSIDE, TOO_LARGE, Unproved
from nimber.proof.renaming import Values, nameless
from nimber.proof.same_moves import check_same_moves
from nimber.proof.statement import Shown, Statement
from nimber.proof.translate import member
from nimber.rules.binding import bind, integer_params
from nimber.rules.flat import FlatRule
from nimber.rules.scalars import replaced
from nimber.rules.tree import Goal, Name, Num

OTHER_POSITIONS = phrase("the law that it should follow from is about other positions")


def scope_of(statement: Statement | ListStatement, premise: Statement | ListStatement, values: Values) -> Values:
    """What stands for each name of `premise`."""
    ours, theirs = (
        (*each.family.names, each.family.rest) if isinstance(each, ListStatement) else each.family.names
        for each in (statement, premise)
    )
    if len(ours) != len(theirs):
        raise Unproved(OTHER_POSITIONS)
    return {**values, **dict(zip(theirs, map(Name, ours), strict=True))}


def is_renaming(statement: Statement | ListStatement, premise: Statement | ListStatement, values: Values) -> bool:
    """Whether their rules differ only in names, and in the order of their clauses."""
    ours, theirs = statement.tree, premise.tree
    return ours is not None and theirs is not None and nameless(ours.rule) == nameless(theirs.rule, values)


def check_lists(statement: ListStatement, premise: ListStatement, values: Values, least: int) -> None:
    """Raises `Unproved` unless the rules and the openings differ only in names. The law holds from `least`."""
    _check_terms(statement, premise, values, least)
    ours, theirs = (
        None if each.family.opening is None else nameless(bind(each.family.opening, integer_params(each.game)), given)
        for each, given in ((statement, {}), (premise, values))
    )
    if ours != theirs:
        raise Unproved(OTHER_POSITIONS)
    if not is_renaming(statement, premise, values):
        raise Unproved(
            phrase("rules on lists or words may differ only in their names and in the order of their clauses")
        )


def carried_evidence(
    statement: Statement, premise: Statement, values: Values, evidence: Evidence, shown: Shown | None
) -> Evidence:
    """`evidence` is about `premise`, and `shown` is its formula in the names of `statement`. Raises `Unproved`."""
    _check_terms(statement, premise, values, 0)
    ours, theirs, scope = statement.family, premise.family, scope_of(statement, premise, values)
    if ours.opening is not None or theirs.opening is not None or ours.heaps != theirs.heaps:
        raise Unproved(OTHER_POSITIONS)
    twin = None
    if not is_renaming(statement, premise, values):
        if statement.rule is None or premise.rule is None:
            raise Unproved(RULE_OUTSIDE)
        twin = _in_names_of(statement, premise.rule, scope)
        numeration = evidence.automaton.numeration if isinstance(evidence, ByAutomaton) else BINARY
        check_same_moves(statement.rule, twin, len(ours.names), numeration)
        if any(len(clause.parts) != 1 for clause in statement.rule.clauses + twin.clauses):
            twin = None
    if isinstance(evidence, ByWindow) and statement.is_one_heap:
        return ByWindow(statement, evidence.found)
    if statement.prover is None:
        raise Unproved(phrase("the law gives only outcomes, and a rule that leaves several parts needs values"))
    if isinstance(evidence, ByAutomaton):
        return ByAutomaton(_on_tracks_of(statement, evidence.automaton, scope), shown, twin)
    if statement.prover.rule.splits:
        raise Unproved(phrase("this law finds moves only in a spelling that leaves one part"))
    if isinstance(evidence, ByPowers) and shown is not None:
        return ByPowers(_on_tracks_of(statement, evidence.powers, scope), shown, twin)
    if isinstance(evidence, ByZ3) and shown is not None:
        return ByZ3(shown, twin=twin)
    raise Unproved(OTHER_POSITIONS)


def _check_terms(
    statement: Statement | ListStatement, premise: Statement | ListStatement, values: Values, least: int
) -> None:
    ours, theirs = ((each.game.misere, each.game.signed, each.grundy) for each in (statement, premise))
    if ours != theirs or set(values) != set(premise.parameters):
        raise Unproved(OTHER_POSITIONS)
    for name, value in values.items():
        if not (value.value >= least if isinstance(value, Num) else value.id in statement.parameters):
            raise Unproved(phrase("the law holds only for {name} from {least}", name=name, least=least))


def _in_names_of(statement: Statement, rule: FlatRule, scope: Values) -> FlatRule:
    width, kept = len(statement.family.names), tuple(map(Name, statement.parameters))
    clauses = (clause.replaced(scope) for clause in rule.clauses)
    return FlatRule(
        statement.names,
        None if rule.where is None else replaced(rule.where, scope),
        tuple(clause._replace(parts=tuple(part[:width] + kept for part in clause.parts)) for clause in clauses),
        tuple(Goal(goal.wins, replaced(goal.test, scope)) for goal in rule.goals),
    )


def _on_tracks_of(statement: Statement, automaton: Automaton, scope: Mapping[str, Name | Num]) -> Automaton:
    terms = (scope.get(track, Name(track)) for track in automaton.tracks)
    forms = [{term.id: 1} if isinstance(term, Name) else {"": term.value} for term in terms]
    try:
        return automaton_of(member(automaton, forms), automaton.numeration).arranged(statement.tracks)
    except TooLarge:
        raise Unproved(TOO_LARGE) from None
