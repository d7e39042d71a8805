"""From a proved law to the script with which another prover checks it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from nimber.export.text import game_lines
from nimber.export.theorems.digits import Unsayable, is_natural
from nimber.export.theorems.equation import Restatement
from nimber.export.theorems.expressions import Expressions
from nimber.export.theorems.numbers import Numbers
from nimber.export.theorems.script import Formula, Predicate, Script, all_of, iff
from nimber.formats.text import clipped
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.model.version import VERSION
from nimber.proof.automaton import Automaton
from nimber.proof.certify import Proof
from nimber.proof.statement import Shown, Statement
from nimber.proof.termination import Ranking
from nimber.rules.flat import flat_expr
from nimber.rules.scalars import replaced, scalar
from nimber.rules.tree import Expr, Name, Num, Op

_QUOTED = 2000


class Subject(NamedTuple):
    """`automaton` is said to decide `parts`, from which the law of `statement` follows. Each may have a formula."""

    statement: Statement
    shown: Shown | None
    parts: Statement
    shown_of_parts: Shown | None
    automaton: Automaton
    ranking: Ranking


def subject_of(proof: Proof, of_parts: Proof) -> Subject:
    """`of_parts` is a proof by an automaton that `proof` follows from, or `proof` itself."""
    parts, automaton = of_parts.statement, of_parts.automaton
    assert automaton is not None and parts.prover is not None
    ranking = parts.prover.ranking(automaton.numeration)
    assert ranking is not None
    return Subject(proof.statement, proof.shown, parts, of_parts.shown, automaton, ranking)


def script_text(subject: Subject, kind: type[Script]) -> str:
    script = kind(subject.automaton.numeration)
    statement, parts = subject.statement, subject.parts
    variables = {name: script.variable(name) for name in dict.fromkeys((*parts.names, *statement.names))}
    expressions = Expressions(Numbers(script))
    assert parts.rule is not None
    try:
        game = Restatement(expressions, parts.rule, variables)
        law = game.law(subject.automaton, grundy=parts.grundy, misere=parts.game.misere)
        game.claim_that_play_ends(subject.ranking)
    except Unsayable as term:
        raise InputError(
            phrase(
                "{prover} cannot be told {term} in this rule; --target latex states the law",
                prover=script.prover,
                term=term,
            )
        ) from None
    except RecursionError:
        raise InputError(
            phrase("the rule is nested too deeply for {prover}; --target latex states the law", prover=script.prover)
        ) from None
    formulas = _Formulas(expressions, game, law, variables)
    if statement.key == parts.key:
        formulas.claim_of_parts(parts, subject.shown)
    else:
        formulas.claim_of_parts(parts, subject.shown_of_parts)
        formulas.claim_of_family(statement, subject.shown)
    return script.text(_head(subject, script, variables))


class _Formulas:
    """The claims that formulas say what the automaton does. One that cannot be made is named as not checked."""

    def __init__(
        self, expressions: Expressions, game: Restatement, law: Predicate, variables: Mapping[str, str]
    ) -> None:
        self._expressions, self._script, self._game, self._law = expressions, expressions.script, game, law
        self._scope: dict[str, Expr] = {name: Name(variable) for name, variable in variables.items()}
        self._variables = variables

    @contextmanager
    def _if_sayable(self, what: str) -> Iterator[None]:
        trusted = len(self._script.unchecked)
        try:
            yield
        except (Unsayable, RecursionError) as error:
            del self._script.unchecked[trusted:]
            digits = f"on digits in {self._script.numeration.name}"
            reason = f"{error} cannot be said {digits}" if isinstance(error, Unsayable) else "it is too long"
            self._script.trust(f"{what}: {reason}")

    def _tracks(self, statement: Statement) -> list[str]:
        tracks = [self._variables[name] for name in statement.names]
        return [*tracks, self._script.variable("g")] if statement.grundy else tracks

    def _claim(self, name: str, statement: Statement, shown: Shown, tracks: list[str], *sides: Formula) -> None:
        """`sides` are that the tracks hold a position, and what the automaton says of them."""
        if (flat := flat_expr(_looked_up(shown.tree))) is None:
            raise Unsayable(shown.tree)
        formula = replaced(flat, self._scope)
        holds = self._expressions.test(scalar("==", Name(tracks[-1]), formula) if statement.grundy else formula)
        is_position, by_automaton = sides
        same = self._expressions.numbers.every(tracks, iff(by_automaton, all_of(is_position, holds)))
        self._script.claims.append((name, f"by the automaton, {_law_text(statement, shown)}", same))

    def claim_of_parts(self, parts: Statement, shown: Shown | None) -> None:
        if shown is None:
            return
        with self._if_sayable(f"that {_law_text(parts, shown)}"):
            tracks = self._tracks(parts)
            self._claim("formula", parts, shown, tracks, self._game.position(*self._game.source), self._law(*tracks))

    def claim_of_family(self, statement: Statement, shown: Shown | None) -> None:
        step = f"the step from single parts to the positions ({', '.join(statement.names)})"
        if shown is None:
            self._script.trust(f"{step}, for which there is no formula to check")
            return
        assert statement.base is not None
        with self._if_sayable(step):
            tracks = self._tracks(statement)
            kept = [Name(name) for name in statement.parameters]
            parts = [[replaced(x, self._scope) for x in (*part, *kept)] for part in statement.parts]
            if statement.base.grundy:
                decides = self._game.value_of_sum(self._law, parts, Name(tracks[-1]) if statement.grundy else Num(0))
            else:
                decides = self._expressions.holds(self._law, parts[0])
            is_position = self._expressions.test(replaced(statement.where, self._scope))
            self._claim("family", statement, shown, tracks, is_position, all_of(is_position, decides))


def _looked_up(expr: Expr) -> Expr:
    """An item of a listed tuple becomes a test for each different item, as the flat form takes only short ones."""
    match expr:
        case Op("index", (Op("()", items), place)) if items and is_natural(place):
            value, *others = dict.fromkeys(items)
            for other in others:
                tests = [Op("==", (place, Num(at))) for at, item in enumerate(items) if item == other]
                value = Op("if", (scalar("or", *tests), other, value))
            return value
        case Op(name, args):
            return Op(name, tuple(map(_looked_up, args)))
    return expr


def _law_text(statement: Statement, shown: Shown) -> str:
    position = f"({', '.join(statement.names)})" if len(statement.names) > 1 else statement.names[0]
    says = "has the Grundy value" if statement.grundy else "is P exactly when"
    return f"{position} {says} {clipped(shown.text, _QUOTED)}"


def _head(subject: Subject, script: Script, variables: Mapping[str, str]) -> list[str]:
    statement, automaton = subject.statement, subject.automaton
    lines = game_lines(statement.game, statement.family.opening)
    lines[0] = f"Written by nimber {VERSION}, for {script.prover}."
    if statement.family.heaps is not None:
        lines.append(f"Heaps: {', '.join(statement.family.names)}")
    if subject.shown is not None:
        lines.append(f"Law: {_law_text(statement, subject.shown)}")
    lines.append(f"Automaton: {len(automaton)} states, on digits in {automaton.numeration.name}")
    if renamed := [f"{variable} for {name}" for name, variable in variables.items() if variable != name]:
        lines.append(f"Variables: {', '.join(renamed)}")
    lines += ["", f"{script.prover} checks that:", *(f"- {says}" for _, says, _ in script.claims)]
    by_eye = "that the definitions below say the rule above: compare them with it"
    return [*lines, "It does not check:", *(f"- {fact}" for fact in (by_eye, *script.unchecked))]
