"""Users' text inside a program: the comment at its head."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from textwrap import TextWrapper, wrap

from nimber.export.costs import table_cost
from nimber.export.dialogue.plan import Dialogue
from nimber.export.monoid import Monoid
from nimber.export.plan import Plan, Reader, Table
from nimber.laws.law import Finding
from nimber.model.game import Ruleset
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton
from nimber.proof.periods import Periodic
from nimber.rules.binding import integer_params
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.printer import expr_text, rule_text
from nimber.rules.tree import Num, Rule, literal


def comment(mark: str, lines: Iterable[str]) -> str:
    """Only printable ASCII is kept, without what could join lines or spell a trigraph."""
    safe = (re.sub(r"[^ -~]|[\\?]|(?<=\*)/", lambda found: f"<U+{ord(found[0]):04X}>", line) for line in lines)
    rows = (row for line in safe for row in wrap(line, 110, subsequent_indent="    ", break_on_hyphens=False) or [""])
    return "\n".join(f"{mark} {row}".rstrip() for row in rows)


def wrapped(code: str, indent: str = "") -> list[str]:
    """A long line as several. It breaks at spaces, so none may stand in a literal of a long line."""
    wrapper = TextWrapper(116, indent, indent + "    ", break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(code)


def warning(finding: Finding) -> str | None:
    if finding.verdict == "proved":
        return None
    box = _bounds(finding.statement.names, [size - 1 for size in finding.box])
    return phrase("this law is checked for {box}, not proved: it may be wrong beyond that", box=box)


def _bounds(names: Sequence[str], limits: Sequence[int]) -> str:
    return ", ".join(f"{name} <= {expr_text(Num(limit))}" for name, limit in zip(names, limits, strict=True))


def game_lines(game: Ruleset, opening: Rule | None) -> list[str]:
    """How every head begins. The first two lines hold no text of the user's: Python looks there for an encoding."""
    tree = tree_of(game)
    lines = ["Written by nimber export.", ""]
    lines.append(f"Rule: {rule_text(tree.written)}" if tree else f"Rule: the Python function {game.name}")
    lines.append(f"Convention: {'misere play, who cannot move wins' if game.misere else 'who cannot move loses'}")
    values = [f"{name} = {expr_text(literal(value))}" for name, value in integer_params(game).items()]
    values += [f"{name} = {value!r}" for name, value in game.params.items() if name not in integer_params(game)]
    lines.append(f"Parameters: {', '.join([*values, *(f'{name} (symbolic)' for name in game.unset)]) or 'none'}")
    if opening is not None:
        lines.append(f"Openings: {rule_text(opening)}")
    return lines


def quotient_lines(plan: Plan) -> list[str]:
    monoid = plan.core
    assert isinstance(monoid, Monoid)
    order = monoid.order - monoid.goals
    law = (
        f"Law: P when the product of the parts' elements is in the P-portion, in a quotient of order {order} "
        f"with a P-portion of size {sum(element < order for element in monoid.p_portion)}"
    )
    if monoid.goals:
        law += ". A part that is at a goal decides the sum"
    if monoid.start is None:
        bounds = _bounds(plan.answer.names, plan.limits)
        return [f"Verdict: partial; exact for every sum with {bounds}, and larger input is refused", law]
    period = len(monoid.elements) - monoid.start
    return ["Verdict: proved", f"{law}. The elements of the heaps have the period {period} from {monoid.start}"]


def entry_line(family: Family, dialogue: Dialogue, *, takes_sums: bool) -> str:
    return dialogue.line([*family.names, *(["..."] if takes_sums else []), *family.game.unset])


def formula_lines(finding: Finding, law: str | None = None) -> list[str]:
    """`law` words one that a program does not hold as a formula."""
    if law is None and finding.shown is not None:
        law = f"{'the Grundy value is' if finding.statement.grundy else 'P when'} {finding.shown.text}"
    lines = [f"Verdict: {finding.verdict}", *([] if law is None else [f"Law: {law}"])]
    return lines if (doubt := warning(finding)) is None else [*lines, f"WARNING: {doubt}"]


def automaton_text(automaton: Automaton) -> str:
    return f"an automaton of {len(automaton)} states on digits in {automaton.numeration.name}"


def law_lines(finding: Finding, plan: Plan, target: str) -> list[str]:
    core = plan.core
    if plan.limits:
        verdict = f"Verdict: no proved law; exact by search for {_bounds(finding.statement.names, plan.limits)}"
        return [verdict, *(table_cost(core, target) if isinstance(core, Table) else [])]
    if isinstance(core, Periodic):
        return formula_lines(finding, f"the values of a heap have the period {core.period} from {core.preperiod}")
    return formula_lines(finding, automaton_text(core.automaton) if isinstance(core, Reader) else None)
