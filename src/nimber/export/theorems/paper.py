"""A law as a paper states it: the game, the theorem and its proof, in one LaTeX document.

A law that is only checked is stated as a conjecture, with the evidence for it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from nimber.export.text import wrapped
from nimber.export.theorems.mathematics import Mathematics, glossary, prose, typewritten
from nimber.export.theorems.proofs import evidence_text, proof_text
from nimber.export.theorems.quotients import heap_table, quotient_claim
from nimber.export.theorems.transitions import digits_text, transitions
from nimber.laws.by_quotient import QuotientLaw
from nimber.laws.law import Checked, ProvedLaw
from nimber.laws.lists import CheckedList, ListLaw
from nimber.model.game import Ruleset
from nimber.model.version import VERSION
from nimber.proof.automaton import Automaton
from nimber.proof.list_statement import ListStatement
from nimber.proof.period_checker import ByWindow
from nimber.proof.statement import Statement
from nimber.rules.binding import integer_params
from nimber.rules.evaluator import tree_of
from nimber.rules.tree import Clause, Expr, Name, Op, Rule, literal, step_expr, walk

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newtheorem*{theorem}{Theorem}
\newtheorem*{conjecture}{Conjecture}
\theoremstyle{definition}
\newtheorem*{game}{The game}
\sloppy
\begin{document}"""
_MOST_VALUES = 2000
_WEIGHTS_SHOWN = 7


def paper(law: ProvedLaw | Checked | ListLaw) -> str:
    statement, math = law.statement, Mathematics()
    is_proved = not isinstance(law, Checked | CheckedList)
    claim, tables = _claim(law, math)
    paragraphs = [
        _environment("game", _game(statement.game, math)),
        _environment("theorem" if is_proved else "conjecture", [*_family(law, math), claim]),
    ]
    rules = [tree.written for tree in [tree_of(statement.game)] if tree] + [statement.family.opening]
    expressions = [x for rule in rules if rule for x in _expressions(rule)] + ([law.shown.tree] if law.shown else [])
    meanings = glossary(node.op for expr in expressions for node in walk(expr) if isinstance(node, Op))
    if r"[\![" in "".join(paragraphs):
        meanings.append(r"$[\![\,\cdot\,]\!]$ is $1$ if the test holds, and else $0$")
    if isinstance(statement, ListStatement):
        meanings.append(r"other functions are those of the rule language of \textsf{nimber}")
    if meanings:
        paragraphs.append(rf"\noindent Here {'; '.join(meanings)}.")
    if not isinstance(law, ProvedLaw | Checked) and law.reading:
        paragraphs.append(rf"\noindent {' '.join(prose(message.text()) for message in law.reading)}")
    paragraphs += tables
    if isinstance(law, Checked | CheckedList):
        paragraphs.append(rf"\medskip\noindent\emph{{Evidence.}} {evidence_text(law)}")
    else:
        paragraphs.append(_environment("proof", proof_text(law.proof, math)))
    body = "\n\n".join("\n".join(row for line in text.splitlines() for row in wrapped(line)) for text in paragraphs)
    return f"% Written by nimber {VERSION}.\n{_PREAMBLE}\n\n{body}\n\n\\end{{document}}\n"


def _environment(name: str, lines: Sequence[str]) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])


def _expressions(rule: Rule) -> Iterator[Expr]:
    yield from [] if rule.where is None else [rule.where]
    yield from (goal.test for goal in rule.goals)
    for clause in rule.clauses:
        yield from (clause.target, *map(step_expr, clause.steps))


def _header(rule: Rule, math: Mathematics) -> str:
    """What the names of `rule` range over."""
    kinds = []
    if rule.names:
        kinds.append(
            f"{'integers' if len(rule.names) > 1 else 'an integer'} ${math.items(map(Name, rule.names))} \\ge 0$"
        )
    if rule.rest is not None and rule.letters is not None:
        kinds.append(f"a word ${math.text(Name(rule.rest))}$ over the letters {typewritten(rule.letters)}")
    elif rule.rest is not None:
        kinds.append(rf"a list ${math.text(Name(rule.rest))}$ of integers $\ge 0$")
    return " and ".join(kinds) + ("" if rule.where is None else f" with ${math.test(rule.where)}$")


def _target(target: Expr, math: Mathematics) -> str:
    if isinstance(target, Op) and target.op == "[]" and not target.args:
        return "the empty position"
    is_sum = target.op == "[]" if isinstance(target, Op) else getattr(target, "is_list", False)
    return f"{'the sum of the games ' if is_sum else ''}${math.text(target)}$"


def _move(clause: Clause, math: Mathematics) -> str:
    conditions = ", ".join(f"${condition}$" for condition in math.conditions(clause.steps))
    return rf"\item{{}} {_target(clause.target, math)}{', where ' if conditions else ''}{conditions}"


def _game(game: Ruleset, math: Mathematics) -> list[str]:
    if (tree := tree_of(game)) is None:
        lines = [f"The moves are those of the Python function {typewritten(game.name)}."]
    else:
        rule = tree.written
        lines = [f"A position consists of {_header(rule, math)}."]
        if rule.clauses:
            moves = ";\n".join(_move(clause, math) for clause in rule.clauses)
            lines += [f"A move leads from ${math.position(rule.bound)}$ to any of the following that is a position:"]
            lines += [_environment("itemize", [moves + "."])]
        for goal in rule.goals:
            result = "wins" if goal.wins else "loses"
            lines.append(f"A player who moves to a position with ${math.test(goal.test)}$ {result} at once.")
        if len({goal.wins for goal in rule.goals}) > 1:
            lines.append("Where several of these hold, the first one counts.")
    values = [f"${math.text(Name(name))} = {math.text(literal(x))}$" for name, x in integer_params(game).items()]
    values += [typewritten(f"{name} = {x!r}") for name, x in game.params.items() if name not in integer_params(game)]
    if values:
        lines.append(f"Throughout, {', '.join(values)}.")
    ending = r"wins (mis\`ere play)" if game.misere else "loses"
    return [*lines, f"Two players move in turn, and a player who cannot move {ending}."]


def _family(law: ProvedLaw | Checked | ListLaw, math: Mathematics) -> list[str]:
    """What the names in the claim stand for."""
    statement, lines = law.statement, []
    if statement.parameters:
        least = 0 if isinstance(law, ProvedLaw | Checked) else law.least
        kind = "integers" if len(statement.parameters) > 1 else "an integer"
        lines.append(rf"Let ${math.items(map(Name, statement.parameters))} \ge {least}$ be {kind}.")
    if (opening := statement.family.opening) is not None:
        start, target = math.position(opening.bound), _target(opening.clauses[0].target, math)
        lines.append(f"For {_header(opening, math)}, let the opening ${start}$ be {target}, if that is a position.")
    return lines


def _subject(statement: Statement | ListStatement, math: Mathematics) -> str:
    family = statement.family
    kind = "position" if family.opening is None else "opening"
    if isinstance(statement, ListStatement):
        return f"{kind} ${math.position((*family.names, statement.family.rest))}$"
    if statement.family.heaps is not None:
        return f"sum of the {kind}s ${math.items(map(Name, family.names))}$"
    return f"{kind} ${math.position(family.names)}$"


def _claim(law: ProvedLaw | Checked | ListLaw, math: Mathematics) -> tuple[str, list[str]]:
    """The sentence, and the tables to which it refers."""
    statement, subject = law.statement, _subject(law.statement, math)
    loses = f"The {subject} is a $\\mathcal P$-position (the player to move loses) if and only if"
    if isinstance(law, QuotientLaw):
        claim = quotient_claim(law)
        if law.shown is not None:
            claim += f"\n{loses} ${math.test(law.shown.tree)}$."
        elif statement.family.opening is not None:
            claim += "\nEach opening is such a sum."
        return claim, heap_table(law)
    if law.shown is not None and statement.grundy:
        return f"The Grundy value of the {subject} is ${math.text(law.shown.tree)}$.", []
    if law.shown is not None:
        return f"{loses} ${math.test(law.shown.tree)}$.", []
    assert isinstance(law, ProvedLaw)
    proof = law.proof
    if isinstance(proof.evidence, ByWindow):
        found = proof.evidence.found
        meant = "Grundy value" if statement.game.algebra.has_grundy else "outcome"
        claim = f"The {meant} of a heap $n$ is that of $n + {found.period}$ for every $n \\ge {found.preperiod}$."
        values = ("--" if value < 0 else str(value) for value in found.values[:_MOST_VALUES].tolist())
        shown = f"The values of the heaps from $0$ to ${min(found.size, _MOST_VALUES) - 1}$"
        key = "" if statement.game.algebra.has_grundy else r", with $0$ for a $\mathcal P$-position,"
        return claim, [rf"\noindent {shown}{key} are {', '.join(values)}."]
    if proof.automaton is None:
        proof = proof.parts
        subject = _subject(proof.statement, math)
    assert proof.automaton is not None
    tracks = math.items(map(Name, proof.statement.names))
    if proof.statement.grundy:
        says = rf"The {subject} has the Grundy value $\gamma$ if and only if"
        tracks += r", \gamma"
    else:
        says = f"The {subject} is a $\\mathcal P$-position (the player to move loses) if and only if"
    name = proof.automaton.numeration.name
    digits = f"the digits of ${tracks}$" + ("" if name.startswith("the ") else f" in {prose(name)}")
    return f"{says} the automaton below accepts {digits}.", _table(proof.automaton)


def _table(automaton: Automaton) -> list[str]:
    numeration, rows = automaton.numeration, transitions(automaton)
    weights = ", ".join(map(str, islice(numeration.weights(), _WEIGHTS_SHOWN)))
    accepting = ", ".join(str(state) for state in rows if automaton.accepting[state]) or "none"
    lines = [
        rf"\noindent The digits are the greedy ones for the weights ${weights}, \dots$, with zeros in front to make "
        "the lengths equal. The automaton reads one digit of each number at a time, the highest first. It starts in "
        f"state 0, a missing transition leads to a state that rejects everything, and the accepting states are: "
        f"{accepting}."
    ]
    items = [
        rf"\item[{state}] " + ", ".join(rf"$({digits_text(digits)})\,{{\to}}\,{to}$" for digits, to in row)
        for state, row in rows.items()
    ]
    if items:
        lines.append(
            _environment(
                "description", [r"\small\raggedright\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}", *items]
            )
        )
    return lines
