"""The automaton of a law as a picture, in Graphviz's DOT language."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import wrap

from nimber.export.text import game_lines
from nimber.export.theorems.transitions import Rows, digits_text, transitions
from nimber.formats.text import clipped
from nimber.laws.lists import ListLaw
from nimber.proof.automaton import Automaton
from nimber.proof.statement import Statement
from nimber.rules.evaluator import evaluate
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr, Num, Op, free_names
from nimber.views.diagram import Diagram
from nimber.views.dot import automaton_dot

_WIDTH, _QUOTED, _SYMBOLS_A_LINE = 80, 400, 3


def _edges(rows: Rows) -> Iterator[tuple[int, int, str]]:
    for state, row in rows.items():
        labels = defaultdict(list)
        for digits, following in row:
            labels[following].append(digits_text(digits) if len(digits) == 1 else f"({digits_text(digits)})")
        for following, symbols in labels.items():
            lines = (symbols[at : at + _SYMBOLS_A_LINE] for at in range(0, len(symbols), _SYMBOLS_A_LINE))
            yield state, following, "\n".join(map(" ".join, lines))


def _title(lines: Sequence[str]) -> list[str]:
    kept = (line for line in lines if line and line != "Parameters: none")
    return ["", *(row for line in kept for row in wrap(clipped(line, _QUOTED), _WIDTH, subsequent_indent="    "))]


def diagram(automaton: Automaton) -> Diagram:
    """A state that rejects everything is left out."""
    rows = transitions(automaton) or {0: []}
    return Diagram({state: bool(automaton.accepting[state]) for state in rows}, list(_edges(rows)))


def picture(statement: Statement, automaton: Automaton) -> str:
    """`automaton` is proved to decide `statement`."""
    drawn = diagram(automaton)
    tracks = ", ".join([*statement.names, *(["the Grundy value"] if statement.grundy else [])])
    accepted = "each position with its value" if statement.grundy else "the P-positions"
    lines = [
        *game_lines(statement.game, statement.family.opening)[1:],
        f"It reads the digits of ({tracks}) in {automaton.numeration.name}, the highest first, and is proved to accept "
        f"just {accepted}.",
    ]
    if len(drawn.states) < len(automaton):
        lines.append("A missing arrow leads to a state that rejects everything, which is left out.")
    return automaton_dot(drawn.states, drawn.edges, _title(lines))


def list_diagram(law: ListLaw) -> tuple[Diagram, str] | None:
    """With the expression that it reads. None unless the whole formula is an automaton on the items or letters."""
    states: dict[int, str | bool]
    match law.shown.tree:
        case Op("index", (Op("()", values), Op("automaton", (table, symbols)))) if law.statement.grundy:
            states = {state: expr_text(value) for state, value in enumerate(values)}
        case Op("==" | "in", (Op("automaton", (Op("()", steps) as table, symbols)), last)) if not law.statement.grundy:
            accepting: Sequence[Expr] = last.args if isinstance(last, Op) else [last]
            states = {state: Num(state) in accepting for state in range(len(steps))}
        case _:
            return None
    if free_names(law.shown.tree) != free_names(symbols) or free_names(table):
        return None
    nexts = evaluate(table, ())(())
    rows: Rows = {state: [((symbol,), to) for symbol, to in enumerate(row)] for state, row in enumerate(nexts)}
    return Diagram(states, list(_edges(rows))), expr_text(symbols)


def list_picture(law: ListLaw) -> str | None:
    if (found := list_diagram(law)) is None:
        return None
    drawn, symbols = found
    ending = "a state shows its Grundy value after the /" if law.statement.grundy else "it accepts the P-positions"
    lines = [
        *game_lines(law.statement.game, law.statement.family.opening)[1:],
        f"It reads {symbols}, and {ending}.",
        "Verdict: proved" if law.verdict == "proved" else "Verdict: checked, but not proved",
    ]
    return automaton_dot(drawn.states, drawn.edges, _title(lines))
