"""A game's law for others to check or to read: a script for another prover, a picture, or a theorem in LaTeX."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from nimber.export.theorems.checks import script_text, subject_of
from nimber.export.theorems.mona import Mona
from nimber.export.theorems.paper import paper
from nimber.export.theorems.picture import list_picture, picture
from nimber.export.theorems.script import Script
from nimber.export.theorems.transitions import mirrored
from nimber.export.theorems.walnut import Walnut
from nimber.formats.text import clipped
from nimber.laws.files import in_its_own_spelling
from nimber.laws.law import Checked, ProvedLaw, Unknown
from nimber.laws.lists import ListLaw, ProvedList, UnknownList, tested_text
from nimber.laws.wording import box_text
from nimber.model.budget import Budget, work_to_share
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import joined, phrase
from nimber.positions.setup import Setup
from nimber.proof.adders import adder
from nimber.proof.automaton import TooLarge
from nimber.proof.certify import Proof, attempt
from nimber.proof.claims import AutomatonClaim, ByAutomaton, ByPowers
from nimber.proof.list_statement import ListStatement
from nimber.proof.period_checker import ByWindow
from nimber.proof.prover import RULE_OUTSIDE, TOO_LARGE, Unproved
from nimber.proof.quotient_checker import ByQuotient
from nimber.proof.statement import Statement
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import Op, free_names, walk
from nimber.solver.finding import find_law
from nimber.solver.list_laws import find_list_law

_PROVERS: dict[str, type[Script]] = {"mona": Mona, "walnut": Walnut}
_SHARE_OF_EQUATION = 0.25
_MOST_STATES_TO_SPLIT, _LARGEST_ADDER = 256, 2000


class Stated(NamedTuple):
    text: str
    verdict: str
    formula: str | None
    warning: str | None = None


def stated(
    game: Setup, target: str, *, grundy: bool, heaps: int | None, timeout: float | None, memory: int | None
) -> Stated:
    """`target` is mona, walnut, dot or latex."""
    if game.rules.signed:
        raise InputError(phrase("a game with --signed cannot be exported: laws are about coordinates from 0"))
    if game.lists is not None:
        with Budget(timeout, memory):
            list_law = _list_law(game.lists, target, grundy=grundy, heaps=heaps)
        with Budget(None, memory):
            return _of_every_length(list_law, target)
    with Budget(timeout, memory):
        law = find_law(Statement(game.family(heaps), grundy=grundy))
    if isinstance(law, Unknown):
        raise UndecidedError(phrase("no law was found: {note}", note=law.note))
    formula = None if law.shown is None else law.shown.text
    with Budget(timeout, memory):
        if isinstance(law, Checked):
            return _conjecture(law, target)
        if target == "dot":
            return Stated(_picture(law), law.verdict, formula)
        if (own := in_its_own_spelling(law)) is None:
            raise InputError(
                phrase(
                    "--target {target} needs a proof for the rule as it is written, and the law has one only for the "
                    "spelling in its file: export that rule",
                    target=target,
                )
            )
        law = own
        if target == "latex":
            return Stated(paper(law), law.verdict, formula)
        subject = subject_of(law.proof, _by_equation(law, target))
        numeration = subject.automaton.numeration
        if target == "mona" and (states := len(adder(numeration))) > _LARGEST_ADDER:
            raise InputError(
                phrase(
                    "adding in {numeration} takes an automaton of {states:,} states, which is beyond MONA; try "
                    "--target walnut, or else --target latex states it",
                    numeration=numeration.name,
                    states=states,
                )
            )
        return Stated(script_text(subject, _PROVERS[target]), law.verdict, formula)


def _conjecture(law: Checked, target: str) -> Stated:
    box = box_text(law.statement.names, law.box)
    if target != "latex":
        formula = clipped(law.shown.text)
        refusal = phrase(
            "--target {target} needs a law that an automaton proves, and '{formula}' is only checked for "
            "{box}, not proved",
            target=target,
            formula=formula,
            box=box,
        )
        reason = joined(": ", filter(None, (refusal, law.note)))
        raise UndecidedError(joined(". ", (reason, phrase("--target latex states it as a conjecture"))))
    warning = phrase("this law is checked for {box}, not proved: it is stated as a conjecture", box=box)
    return Stated(paper(law), law.verdict, law.shown.text, warning)


def _picture(law: ProvedLaw) -> str:
    """That of the family, or else that of its single parts."""
    for proof in (law.proof, law.proof.parts):
        if proof.automaton is not None:
            return picture(proof.statement, proof.automaton)
    raise _no_automaton(law, "dot")


def _no_automaton(law: ProvedLaw, target: str) -> InputError:
    reason = _why_no_automaton(law, target)
    return InputError(phrase("--target {target} needs an automaton, and {reason}", target=target, reason=reason))


def _why_no_automaton(law: ProvedLaw, target: str) -> str:
    evidence, parts = law.proof.evidence, law.proof.parts.statement
    if isinstance(evidence, ByWindow):
        found = evidence.found
        return _or_latex(
            phrase(
                "this law, a period of {period} from {preperiod}, is too long for one",
                period=found.period,
                preperiod=found.preperiod,
            )
        )
    if isinstance(evidence, ByQuotient):
        order = evidence.quotient.order
        if target == "dot":
            return _or_latex(phrase("this law, a quotient of order {order:,}, has none for sums", order=order))
        return _or_latex(
            phrase(
                "this law, a quotient of order {order:,}, is about sums of any number of heaps, which none reads",
                order=order,
            )
        )
    if isinstance(evidence, ByPowers):
        return _or_latex(phrase("this law has values that count digits, which no automaton reads as numbers"))
    assert evidence.shown is not None and parts.rule is not None
    expressions = [evidence.shown.tree, *parts.rule.tests(), *(x for c in parts.rule.clauses for x in c.expressions())]
    operations = [node for expr in expressions for node in walk(expr) if isinstance(node, Op)]
    operands = [node.args[1] for node in operations if node.op in ("%", "//")]
    operands += [x for node in operations if node.op == "*" and all(map(free_names, node.args)) for x in node.args]
    varying = {name for operand in operands for name in free_names(operand)}
    if symbolic := [name for name in parts.parameters if name in varying]:
        return phrase(
            "this law is proved by z3: no automaton can divide or multiply by the symbolic {names}. "
            "Give a value, as in -p {name}=3, or else --target latex states it",
            names=joined(", ", symbolic),
            name=symbolic[0],
        )
    if varying:
        return _or_latex(phrase("this law is proved by z3: no automaton can divide or multiply by a variable"))
    return _or_latex(phrase("this law is proved by z3: its numbers are too large for one"))


def _or_latex(reason: str) -> str:
    return joined("; ", (reason, phrase("--target latex states it")))


def _by_equation(law: ProvedLaw, target: str) -> Proof:
    """A proof about single parts by an automaton. That of a period is tried afresh, as the other prover must."""
    of_parts, evidence = law.proof.parts, law.proof.evidence
    if isinstance(evidence, ByAutomaton):
        return of_parts
    if not isinstance(evidence, ByWindow) or of_parts.automaton is None:
        raise _no_automaton(law, target)
    heap, failure = of_parts.statement.base, Unproved(RULE_OUTSIDE)
    if heap is not None:
        failure = Unproved(TOO_LARGE)
        with suppress(TooLarge):
            automaton = evidence.found.automaton(heap.names[0], grundy=heap.grundy)
            result = attempt(heap, AutomatonClaim(automaton), _SHARE_OF_EQUATION * work_to_share())
            if not isinstance(result, Proof):
                failure = result
            elif (
                target == "mona" and heap.rule and heap.rule.splits and len(mirrored(automaton)) > _MOST_STATES_TO_SPLIT
            ):
                raise InputError(
                    phrase(
                        "this law is a period that a window of values proves. MONA reads the lowest digit first, and "
                        "that way its automaton is too large for moves that split; --target walnut can check it, and "
                        "--target latex states it"
                    )
                )
            else:
                return result
    raise InputError(
        phrase(
            "this law is a period that a window of values proves, which --target {target} cannot check, and "
            "a proof by automata failed: {failure}. --target latex states it, and --target dot draws it",
            target=target,
            failure=failure,
        )
    )


def _list_law(family: ListFamily, target: str, *, grundy: bool, heaps: int | None) -> ListLaw:
    if target in _PROVERS or heaps is not None:
        flag, remedy = f"--target {target}" if target in _PROVERS else "--heaps", _fewer(family)
        raise InputError(
            phrase(
                "{flag} needs a fixed few numbers, and {name} has any length: {remedy}",
                flag=flag,
                name=family.rest,
                remedy=remedy,
            )
        )
    law = find_list_law(ListStatement(family, grundy=grundy))
    if isinstance(law, UnknownList):
        raise UndecidedError(phrase("no law was found: {note}", note=law.note))
    return law


def _fewer(family: ListFamily) -> str:
    has_arity = family.letters is None and family.start is None
    return phrase("fix their count with --arity K") if has_arity else phrase("name a fixed few in --start")


def _of_every_length(law: ListLaw, target: str) -> Stated:
    text = paper(law) if target == "latex" else list_picture(law)
    if text is None:
        fewer = _fewer(law.statement.family)
        raise InputError(
            phrase(
                "--target dot needs an automaton, and this law for every length is a formula: {remedy}", remedy=fewer
            )
        )
    warning = None
    if not isinstance(law, ProvedList):
        warning = phrase("this law is checked on {tested}, not proved", tested=tested_text(law))
    return Stated(text, law.verdict, law.shown.text, warning)
