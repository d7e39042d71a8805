"""The formula with its automaton, and the misère quotient."""

from __future__ import annotations

from nimber.api.game import public_game
from nimber.api.law import Law, discover, finding_of
from nimber.api.quotient import quotient
from nimber.api.result import Result
from nimber.export.theorems.picture import diagram, list_diagram
from nimber.laws.law import ProvedLaw
from nimber.laws.lists import ProvedList
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton
from nimber.proof.statement import Statement
from nimber.views.diagram import Diagram, laid_out
from nimber.web.failures import Reply
from nimber.web.question import Question

SHARE = 0.8
"""Of the time, for the search. The rest is for what it has found by then."""
_SHARE_FOR_A_QUOTIENT = 0.5
"""Many quotients grow for ever, and so take all of it."""
_MOST_STATES, _MOST_ARROWS = 30, 80


def _automaton(law: Law) -> tuple[Diagram, str] | None:
    """That of a proved law, with a sentence on what it reads."""
    finding = finding_of(law)
    if isinstance(finding, ProvedList) and (found := list_diagram(finding)) is not None:
        if law.grundy:
            return found[0], phrase(
                "It reads {items}. The last state has the Grundy value after its /.", items=found[1]
            )
        return found[0], phrase("It reads {items}, and ends in a red state just on P-positions.", items=found[1])
    for proof in (finding.proof, finding.proof.parts) if isinstance(finding, ProvedLaw) else ():
        if (automaton := proof.automaton) is not None:
            return _with_reading(proof.statement, automaton)
    return None


def _with_reading(statement: Statement, automaton: Automaton) -> tuple[Diagram, str]:
    drawn, names, numeration = diagram(automaton), ", ".join(statement.names), automaton.numeration.name
    if statement.grundy:
        reading = phrase(
            "It reads the digits of {names} and of a value together, in {numeration}, the highest first. It ends in "
            "a red state just if that is the Grundy value.",
            names=names,
            numeration=numeration,
        )
    else:
        reading = phrase(
            "It reads the digits of {names} in {numeration}, the highest first, and ends in a red state just on "
            "P-positions.",
            names=names,
            numeration=numeration,
        )
    if len(drawn.states) < len(automaton):
        reading += phrase(" A missing arrow leads to a state that rejects everything, which is left out.")
    return drawn, reading


def _picture(question: Question, law: Law) -> Reply | None:
    """`drawings` has it lying and upright, unless it is too large to draw."""
    if (found := _automaton(law)) is None:
        return None
    drawn, reading = found
    reply = {"states": len(drawn.states), "reading": question.worded(reading)}
    fits = len(drawn.states) <= _MOST_STATES and len(drawn.edges) <= _MOST_ARROWS
    return reply | {"drawings": [laid_out(drawn), laid_out(drawn, upright=True)]} if fits else reply


def _sentences(result: Result, language: str) -> list[str]:
    """The text of a quotient without its lists and their headings, which the page sets as tables."""
    lines = result.text(language).splitlines()
    return [line for line in lines if not line.startswith(" ") and not line.endswith((":", "："))]


def formula(question: Question) -> Reply:
    """`lead` is the words before the formula, and `lines` are the rest of what `discover` prints."""
    law = discover(
        public_game(question.charted), grundy=question.grundy, heaps=question.heaps, **question.budget(SHARE)
    )
    monoid = law.to_json().get("quotient")

    def lead(language: str) -> str | None:
        return law.text(language).splitlines()[0].removesuffix(law.formula).strip() if law.formula else None

    def lines(language: str) -> list[str]:
        every = law.text(language).splitlines() if monoid is None else _sentences(law, language)
        return every[1:] if law.formula else every

    return {
        "verdict": law.verdict,
        "formula": law.formula,
        "lead": question.worded(lead),
        "lines": question.worded(lines),
        "automaton": _picture(question, law),
        "quotient": monoid,
    }


def misere_quotient(question: Question) -> Reply:
    """It is exact as far as it goes, so it is at least "partial"."""
    question.require_parameters()
    found = quotient(public_game(question.opened), **question.budget(_SHARE_FOR_A_QUOTIENT))
    return {
        "verdict": found.law.verdict,
        "lead": question.worded(phrase("In misère play, unlike the chart:")) if question.has_grundy else None,
        "lines": question.worded(lambda language: _sentences(found, language)),
        "quotient": found.to_json(),
    }
