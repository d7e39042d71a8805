"""Scripts for MONA, in the logic WS1S. A number is the sets of the places at which each bit of its digits is 1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from nimber.export.text import comment, wrapped
from nimber.export.theorems.script import Formula, Predicate, Script
from nimber.export.theorems.transitions import Rows, digits_text, mirrored, transitions
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.numeration import Numeration

_MOST_STATES_DOWNWARDS = 64
"""MONA reads from the lowest place, so it must guess a run from the highest. With more states, that can explode."""
_GROUP = 16
"""MONA joins the cases of an automaton one by one, which takes quadratic time unless they are nested."""


class Mona(Script):
    prover = "MONA"

    def __init__(self, numeration: Numeration) -> None:
        super().__init__(numeration)
        self._width = (numeration.radix - 1).bit_length()
        self.blocks.append("# The place above p is in Q\npred above(var1 p, var2 Q) = p+1 in Q;")
        pairs = list(zip(self._sets(["x"]), self._sets(["y"]), strict=True))
        same = [f"(q in {x} <=> q in {y})" for x, y in pairs]
        smaller = ""
        for x, y in pairs:
            lower = f" | ((p in {x} <=> p in {y}) & {smaller})" if smaller else ""
            smaller = f"((p notin {x} & p in {y}){lower})" if lower else f"(p notin {x} & p in {y})"
        body = f"ex1 p: {smaller} & (all1 q: q > p => ({' & '.join(same)}))"
        self._less = self.define(
            "less", "xy", Formula(body, frozenset("xy")), "x < y, by the highest digit that differs"
        )

    def _sets(self, variables: Iterable[str]) -> list[str]:
        suffixes = [f"_{bit}" for bit in range(self._width)] if self._width > 1 else [""]
        return [variable.upper() + suffix for variable in variables for suffix in suffixes]

    def less(self, x: str, y: str) -> Formula:
        return self._less(x, y)

    def equal(self, x: str, y: str) -> Formula:
        pairs = zip(self._sets([x]), self._sets([y]), strict=True)
        return Formula(f"({' & '.join(f'{ours} = {theirs}' for ours, theirs in pairs)})", frozenset((x, y)))

    def zero(self, x: str) -> Formula:
        return Formula(f"({' & '.join(f'{places} = empty' for places in self._sets([x]))})", frozenset((x,)))

    def _quantified(self, variables: Sequence[str], body: str, *, exists: bool) -> str:
        return f"{'ex2' if exists else 'all2'} {', '.join(self._sets(variables))}: {body}"

    def _call(self, name: str, formal: Sequence[str], actual: Sequence[str]) -> str:
        return f"{name}({', '.join(self._sets(actual))})"

    def _signature(self, name: str, variables: Sequence[str]) -> str:
        return f"pred {name}({', '.join(f'var2 {places}' for places in self._sets(variables))}) ="

    def _definition(self, name: str, variables: Sequence[str], body: str) -> str:
        return "\n".join(wrapped(f"{self._signature(name, variables)} {body};"))

    def automaton(self, name: str, variables: Sequence[str], automaton: Automaton, meaning: str) -> Predicate:
        body = None
        if len(automaton) > _MOST_STATES_DOWNWARDS:
            with suppress(TooLarge):
                body = self._upwards(variables, mirrored(automaton))
                meaning += (
                    ". This is the mirror image of nimber's automaton: it reads from the place 0 up, starts in "
                    "state 1, and accepts by going to state 0"
                )
        if body is None:
            rows = transitions(automaton)
            body = self._run(variables, rows, ("p+1", "p"), [state for state in rows if automaton.accepting[state]])
        self.blocks.append(f"{comment('#', [meaning])}\n{self._signature(name, variables)}\n  {body};")
        return self.predicate(name, variables, variables)

    def _upwards(self, variables: Sequence[str], mirror: Automaton) -> str:
        """Sets are finite, so a run must end in the state that empty sets spell."""
        accept = ((0,) * len(variables), 0)
        rows: Rows = {0: [accept]}
        for state, row in transitions(mirror).items():
            rows[state + 1] = [(digits, following + 1) for digits, following in row]
            if mirror.accepting[state]:
                rows[state + 1].append(accept)
        return self._run(variables, rows, ("p", "p+1"), [1] if 1 in rows else [])

    def _run(self, variables: Sequence[str], rows: Rows, places: tuple[str, str], lowest: Sequence[int]) -> str:
        """The sets q spell in binary the states before and after the digits at p, at `places`, and `lowest` at 0."""
        states, cases = [f"q{bit}" for bit in range(max(rows, default=0).bit_length())], []
        for state, row in rows.items():
            steps = []
            for digits, following in row:
                read = [_spelled("p", self._sets([x]), digit) for x, digit in zip(variables, digits, strict=True)]
                step = " & ".join(filter(None, [*read, _spelled(places[1], states, following)]))
                steps.append(f"({step})  # {state}: {digits_text(digits)} -> {following}")
            cases.append(f"({_spelled(places[0], states, state) or 'true'} & {_any_line(steps)})")
        ends = [f"({_spelled('0', states, state) or 'true'})  # state {state} at the place 0" for state in lowest]
        quantifier = f"ex2 {', '.join(states)}: " if states else ""
        return f"{quantifier}{_any_line(ends)} & all1 p: {_any_line(cases)}"

    def text(self, head: Sequence[str]) -> str:
        if self._width == 1:
            sets = "The number x is the set X of the places where its digit is 1."
        else:
            sets = "The number x is the sets X_0, X_1, ...: X_i holds the places where its digit has the bit i."
        usage = [
            "Run: mona -q FILE. The answer must be that the formula is valid.",
            f"{sets} The lowest place is 0. An automaton reads from the highest place down and starts in state 0; the "
            "sets q0, q1, ... spell its state in binary, and a missing transition rejects.",
        ]
        claims = [
            "\n".join([comment("#", [f"Claim: {says}"]), *wrapped(f"{'& ' if index else ''}{formula.text}")])
            for index, (_, says, formula) in enumerate(self.claims)
        ]
        return "\n\n".join([comment("#", [*head, "", *usage]), "ws1s;", *self.blocks, *claims]) + ";\n"


def _spelled(place: str, sets: Sequence[str], number: int) -> str:
    """MONA has 65,535 variables and spends one on each `p+1`, so that stands only in `above`."""
    bits = [(number >> bit & 1, name) for bit, name in enumerate(sets)]
    if place == "p+1":
        return " & ".join(f"{'' if bit else '~'}above(p, {name})" for bit, name in bits)
    return " & ".join(f"{place} {'in' if bit else 'notin'} {name}" for bit, name in bits)


def _any_line(cases: Sequence[str]) -> str:
    """A disjunction, with each case on lines of its own."""
    while len(cases) > _GROUP:
        cases = [_any_line(cases[at : at + _GROUP]) for at in range(0, len(cases), _GROUP)]
    lines = "\n| ".join(cases or ["false"])
    return f"(\n  {lines}\n)".replace("\n", "\n  ")
