"""What a program for lists or words computes and reads, in terms that no target language shapes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from nimber.export.dialogue.plan import Calls, Dialogue
from nimber.export.lists.cost import is_near_linear
from nimber.export.text import game_lines
from nimber.formats.text import clipped
from nimber.laws.lists import ListLaw, ProvedList, tested_text
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase
from nimber.proof.list_statement import ListStatement
from nimber.rules.binding import bind, integer_params
from nimber.rules.hoisting import without_repeats
from nimber.rules.printer import expr_text
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import Expr, Op

_QUOTED = 1000
"""The characters of a law that the head shows. Judges limit the size of a program, and its code has the rest."""


class Unsupported(InputError):
    """A formula that a target has no program for."""


class Signature(NamedTuple):
    """A program's functions take the `numbers`, the list `rest` or a word over `letters`, and the `parameters`.

    Only a search may have no `rest`, or parameters that are `lists`.
    """

    numbers: tuple[str, ...]
    rest: str | None
    letters: str | None
    parameters: tuple[str, ...]
    lists: frozenset[str] = frozenset()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.numbers, *([] if self.rest is None else [self.rest]), *self.parameters)

    @property
    def shape(self) -> list[str]:
        """What a line of input holds."""
        return [name + "..." if name == self.rest and self.letters is None else name for name in self.names]

    @property
    def ranks(self) -> dict[str, int]:
        return {name: int(name == self.rest or name in self.lists) for name in self.names}

    @property
    def variables(self) -> tuple[list[str], list[str]]:
        """What the code that reads a line calls the numbers and the parameters, which users name as they like."""
        numbers = [f"number{place + 1}" for place in range(len(self.numbers))]
        return numbers, [f"parameter{place + 1}" for place in range(len(self.parameters))]

    @property
    def has_list(self) -> bool:
        """Whether a part has any number of tokens in a line of input."""
        return self.rest is not None and self.letters is None

    def keeps(self, mark: str) -> bool:
        """Whether `mark` has its usual meaning in a line of input, and is not a letter."""
        return mark not in (self.letters or "")

    def prepared(self, formula: Expr) -> Expr:
        return without_repeats(formula, self.ranks)

    def is_quick(self, formula: Expr) -> bool:
        return is_near_linear(self.prepared(formula), self.ranks)


class Function(NamedTuple):
    """With `is_test`, only the truth of `body` matters."""

    name: str
    body: Expr
    is_test: bool


class ListPlan(NamedTuple):
    """`valid` holds the tests of the `where` that the program makes, and `waived` the others.

    The law says nothing of parameters below `least`. `overrun` is why a law that lists its values can fail.
    """

    signature: Signature
    answer: Function
    valid: Function | None = None
    waived: tuple[Expr, ...] = ()
    least: int = 0
    overrun: str | None = None

    @property
    def grundy(self) -> bool:
        return not self.answer.is_test

    @property
    def expected(self) -> str:
        """What a line holds, for a message."""
        return f"expected a position: {' '.join(self.signature.shape)}"

    @property
    def domain(self) -> str:
        return f"the law is for {', '.join(self.signature.parameters)} from {self.least}"

    @property
    def calls(self) -> Calls:
        return Calls(
            "value" if self.grundy else "test",
            checks=self.valid is not None,
            take_lists=True,
            parameters=len(self.signature.parameters),
            least=self.least,
            domain=self.domain,
            overrun=self.overrun,
        )

    @property
    def functions(self) -> list[Function]:
        return [self.answer] if self.valid is None else [self.answer, self.valid]


def _where(statement: ListStatement) -> list[Expr]:
    if (opening := statement.family.opening) is not None:
        where = bind(opening, integer_params(statement.game)).where
    else:
        where = None if statement.tree is None else statement.tree.rule.where
    return [] if where is None else conjuncts(where)


def list_plan(law: ListLaw, can_write: Callable[[Signature, Expr], bool], *, function_only: bool) -> ListPlan:
    """`can_write` says whether the target has code for a test."""
    statement, family = law.statement, law.statement.family
    signature = Signature(family.names, family.rest, family.letters, statement.parameters)
    answer = Function("grundy" if statement.grundy else "is_p", law.shown.tree, is_test=not statement.grundy)
    tests = _where(statement)
    made = [] if function_only else [test for test in tests if signature.is_quick(test) and can_write(signature, test)]
    valid = Function("is_position", all_of(made), is_test=True) if made else None
    waived = tuple(test for test in tests if test not in made)
    return ListPlan(signature, answer, valid, waived, law.least, _overrun(law))


def _overrun(law: ListLaw) -> str | None:
    if law.listed_to is None:
        return None
    return phrase("the law lists values only for pieces of size up to {size}", size=law.listed_to)


def all_of(tests: list[Expr]) -> Expr:
    return tests[0] if len(tests) == 1 else Op("and", tuple(tests))


def list_warning(law: ListLaw) -> str | None:
    if isinstance(law, ProvedList):
        return None
    warning = phrase(
        "this law is checked on {tested}, not proved: it may be wrong beyond that", tested=tested_text(law)
    )
    if (overrun := _overrun(law)) is None:
        return warning
    return joined("; ", (warning, phrase("{overrun}, and the program refuses more", overrun=overrun)))


def list_law_lines(law: ListLaw) -> list[str]:
    about = "the Grundy value is" if law.statement.grundy else "P when"
    lines = [f"Verdict: {law.verdict}", f"Law: {about} {clipped(law.shown.text, _QUOTED)}"]
    lines += [f"  {clipped(message.text(), _QUOTED)}" for message in law.reading]
    return lines if (warning := list_warning(law)) is None else [*lines, f"WARNING: {warning}"]


def entry_lines(plan: ListPlan, dialogue: Dialogue | None) -> list[str]:
    """The end of a head: what the program takes, and what it prints."""
    lines = [f"Limit: {plan.domain}"] if plan.least else []
    if plan.waived:
        lines.append(f"Not enforced: where {clipped(expr_text(all_of(list(plan.waived))), _QUOTED)}")
    return lines if dialogue is None else [*lines, dialogue.line(plan.signature.shape)]


def list_header(law: ListLaw, plan: ListPlan, dialogue: Dialogue | None) -> list[str]:
    about = game_lines(law.statement.game, law.statement.family.opening)
    return [*about, *list_law_lines(law), *entry_lines(plan, dialogue)]
