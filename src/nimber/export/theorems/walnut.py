"""Command files for Walnut.

Walnut reads automata only from its library. So that one file is enough, an automaton is written as a morphism, which
`promote` turns into an automaton on one word whose letters are tuples of digits.
"""

from __future__ import annotations

from collections.abc import Sequence

from nimber.export.text import comment, wrapped
from nimber.export.theorems.script import FALSE, TRUE, Formula, Predicate, Script
from nimber.export.theorems.transitions import transitions
from nimber.proof.automaton import Automaton, symbol_digits
from nimber.proof.numeration import TRIBONACCI, ZECKENDORF, Numeration

_LARGEST_LITERAL = 2**31 - 1
_MOST_LETTERS, _MOST_ENTRIES = 32, 10_000
"""Walnut builds the adder of a morphism's letters, in cubic space. Beyond these sizes an automaton gets a file."""


class Walnut(Script):
    prover = "Walnut"

    def __init__(self, numeration: Numeration) -> None:
        super().__init__(numeration)
        self._files: list[str] = []
        self._zips: set[int] = set()
        self._has_arithmetic = True
        a = numeration.factors[0]
        if numeration in (ZECKENDORF, TRIBONACCI):
            self._system = "msd_fib" if numeration == ZECKENDORF else "msd_trib"
        elif numeration.is_classic and numeration.factors == (a, 1):
            self._system = f"msd_pelltype{a}"
            meaning = f"Ostrowski's numeration with the weights 1, {a + 1}, and u(i) = {a} u(i-1) + u(i-2)"
            self.blocks.append(f"# {meaning}\nost pelltype{a} [{a + 1}] [{a}];")
        else:  # Strings of digits have the same dictionary order in a base, which then only carries them.
            self._system, self._has_arithmetic = f"msd_{numeration.radix}", numeration.is_base

    @property
    def has_arithmetic(self) -> bool:
        return self._has_arithmetic

    def comparison(
        self, left: Sequence[tuple[int, str]], sign: str, right: Sequence[tuple[int, str]]
    ) -> Formula | None:
        terms = [*left, *right]
        if not self._has_arithmetic or any(factor > _LARGEST_LITERAL for factor, _ in terms):
            return None
        return Formula(f"({_sum(left)}{sign}{_sum(right)})", frozenset(name for _, name in terms if name))

    def less(self, x: str, y: str) -> Formula:
        return Formula(f"({x}<{y})", frozenset((x, y)))

    def equal(self, x: str, y: str) -> Formula:
        return Formula(f"({x}={y})", frozenset((x, y)))

    def zero(self, x: str) -> Formula:
        return Formula(f"({x}=0)", frozenset((x,)))

    def _quantified(self, variables: Sequence[str], body: str, *, exists: bool) -> str:
        return f"{'E' if exists else 'A'}{','.join(variables)} {body}"

    def _call(self, name: str, formal: Sequence[str], actual: Sequence[str]) -> str:
        """A definition takes its variables in alphabetical order."""
        return f"${name}({','.join(variable for _, variable in sorted(zip(formal, actual, strict=True)))})"

    def _command(self, command: str, body: str) -> str:
        """Walnut joins lines with no space between, so the first break must come after the numeration and a bracket."""
        return "\n".join(wrapped(f'{command} "?{self._system} {body}";'.replace(" ", "\0", 3))).replace("\0", " ")

    def _definition(self, name: str, variables: Sequence[str], body: str) -> str:
        return self._command(f"def {name}", body)

    def automaton(self, name: str, variables: Sequence[str], automaton: Automaton, meaning: str) -> Predicate:
        count, letters = len(variables), automaton.table.shape[1]
        if letters > _MOST_LETTERS or automaton.table.size > _MOST_ENTRIES:
            self._files.append(f"{name}_table")
            self.blocks.append(self._file(self._files[-1], automaton))
            body = f"${name}_table({','.join(variables)})"
        else:
            if count not in self._zips:
                self._zips.add(count)
                self.blocks.append(self._zip(count))
            rows = [f"{s}->{''.join(f'[{to}]' for to in row)}" for s, row in enumerate(automaton.table.tolist())]
            table = ",\n    ".join(rows)
            self.blocks.append(
                f"# The automaton of ${name}: for each state, the next state on each letter of $zip{count}\n"
                f'morphism {name}_table "{table}";\npromote State_{name} {name}_table;'
            )
            accepts = [f"State_{name}[w_]=@{state}" for state in automaton.accepting.nonzero()[0].tolist()]
            body = f"Ew_ $zip{count}({','.join(variables)},w_) & ({' | '.join(accepts or [f'State_{name}[w_]!=@0'])})"
        return self.define(name, variables, Formula(body, frozenset(variables)), meaning)

    def _zip(self, count: int) -> str:
        symbols = symbol_digits(self.numeration.radix, count).tolist()
        letters = " | ".join(f"[{','.join(map(str, [*digits, letter]))}]" for letter, digits in enumerate(symbols))
        systems = " ".join([*[self._system] * count, f"msd_{len(symbols)}"])
        expression = "\n".join(wrapped(f'({letters})*";', "    "))
        return f'# The last word has a letter for each tuple of digits\nreg zip{count} {systems} "\n{expression}'

    def _file(self, name: str, automaton: Automaton) -> str:
        lines = [" ".join([self._system] * len(automaton.tracks))]
        rows = transitions(automaton)
        for state in range(len(automaton)):
            lines.append(f"{state} {int(automaton.accepting[state])}")
            lines += [f"{' '.join(map(str, digits))} -> {following}" for digits, following in rows.get(state, [])]
        return "\n".join(f"#{name}: {line}" for line in lines)

    def text(self, head: Sequence[str]) -> str:
        usage = [
            "Run, in the folder of Walnut 7: save this as 'Command Files/law.txt', then ./walnut.sh law.txt </dev/null",
            f"Each of the {len(self.claims)} commands `eval` must print TRUE, and no command an error: Walnut exits "
            "with 0 either way. A definition takes its variables in alphabetical order.",
        ]
        if not self._has_arithmetic:
            usage.append(f"Walnut does not know this numeration, so {self._system} only carries and orders its digits.")
        lines = [comment("#", [*head, "", *usage])]
        if self._files:
            lines.append("# First write out each automaton that is too large for a command:")
        for name in self._files:
            lines.append(f"#   sed -n 's/^#{name}: //p' 'Command Files/law.txt' > 'Automata Library/{name}.txt'")
        constants = {TRUE: "0=0", FALSE: "0=1"}
        claims = [
            f"{comment('#', [f'Claim: {says}'])}\n{self._command(f'eval {name}', constants.get(formula, formula.text))}"
            for name, says, formula in self.claims
        ]
        return "\n\n".join(["\n".join(lines), *self.blocks, *claims]) + "\n"


def _sum(terms: Sequence[tuple[int, str]]) -> str:
    written = [name if factor == 1 and name else f"{factor}*{name}" if name else str(factor) for factor, name in terms]
    return "+".join(written) or "0"
