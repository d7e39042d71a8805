"""From the law of single parts to the law of a family: openings, sums of heaps, or outcomes from values.

Nothing here guesses. Each step is a substitution, the Sprague-Grundy theorem, or logic on automata.
"""

from __future__ import annotations

from functools import reduce

from nimber.model.phrases import phrase
from nimber.proof import relations
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import VALUE
from nimber.proof.logic import all_of, equal
from nimber.proof.numeration import BINARY
from nimber.proof.prover import FORMULA_OUTSIDE, TOO_LARGE, Unproved
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported, fresh, member
from nimber.rules.flat import flat_expr
from nimber.rules.scalars import scalar
from nimber.rules.tree import Expr, Name, Op, substitute


def derived_formula(statement: Statement, of_parts: Expr) -> Expr:
    """The formula for `statement`, given that for its `base`."""
    assert statement.base is not None
    terms = [substitute(of_parts, scope) for scope in statement.scopes()]
    total = reduce(lambda left, right: Op("^", (left, right)), terms)
    return scalar("==", total, 0) if statement.base.grundy and not statement.grundy else total


def derived_automaton(statement: Statement, of_parts: Automaton) -> Automaton | None:
    """The automaton for `statement`, given that for its `base`. None if automata cannot say it."""
    assert statement.base is not None
    values = [fresh() for _ in statement.parts] if statement.base.grundy else []
    if len(values) > 1 and of_parts.numeration != BINARY:
        return None
    try:
        sets = statement.sets(of_parts.numeration)
        facts = [sets.where]
        for index, part in enumerate(statement.parts):
            tracks = [*part, *map(Name, (*statement.parameters, *values[index : index + 1]))]
            facts.append(sets.translator.member(of_parts, tracks, (sets.where,)))
        forms = [*({name: 1} for name in values), {VALUE: 1} if statement.grundy else {}]
        if len(values) > 1:
            facts.append(member(relations.bitwise("^", (False,) * len(forms)), forms))
        elif values:
            facts.append(equal(*forms))
        return sets.set_of(all_of(facts, values), *statement.tracks[len(statement.names) :])
    except (Unsupported, TooLarge):
        return None


def check_same(statement: Statement, formula: Expr, law: Automaton) -> None:
    """Raises `Unproved` unless `formula` says what the proved `law` does, at every position."""
    if (flat := flat_expr(formula)) is None:
        raise Unproved(FORMULA_OUTSIDE)
    try:
        claimed = statement.sets(law.numeration).law_of(flat, grundy=statement.grundy)
        mistakes = (claimed ^ law).exists([VALUE]).arranged(statement.names)
    except Unsupported:
        reason = phrase("automata on digits in {numeration} cannot say the formula", numeration=law.numeration.name)
        raise Unproved(reason) from None
    except TooLarge:
        raise Unproved(TOO_LARGE) from None
    if not mistakes.empty:
        raise Unproved(phrase("it differs from the proved law"), mistakes=mistakes)
