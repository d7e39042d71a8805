"""Users' text inside a program: the comment at its head, and the names of its variables."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Iterable, Sequence
from textwrap import TextWrapper, wrap

from nimber.export.costs import table_cost
from nimber.export.monoid import Monoid
from nimber.export.plan import Plan, Reader, Table
from nimber.laws.law import Finding
from nimber.model.game import Ruleset
from nimber.proof.periods import Periodic
from nimber.rules.binding import integer_params
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.functions import LIST_FUNCTIONS, OPERATORS
from nimber.rules.printer import expr_text, rule_text
from nimber.rules.tree import Num, Rule, literal

_CPP_WORDS = """alignas alignof asm auto bitand bitor bool case catch char compl concept const consteval constexpr
constinit decltype default delete do double enum explicit export extern false float friend goto inline int long
mutable namespace new noexcept nullptr operator private protected public register requires short signed sizeof
static struct switch template this throw true typedef typeid typename typeof union unsigned using virtual void
volatile xor std errno stdin stdout stderr linux unix i386 mips sparc sun"""
_OUR_WORDS = "natural refuse grundy take part visit moves"
_HELPERS = [row.helper or name for name, row in OPERATORS.items() if name not in LIST_FUNCTIONS]
_RESERVED = frozenset((*keyword.kwlist, *dir(builtins), *_CPP_WORDS.split(), *_OUR_WORDS.split(), *_HELPERS))


class Names(dict[str, str]):
    """The variable for each name of the rule. Names with `_` or with several capitals are left to the program."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {*_RESERVED, *reserved}

    def __missing__(self, name: str) -> str:
        self[name] = self.fresh(name)
        return self[name]

    def fresh(self, name: str) -> str:
        """A variable like `name` that has not been given out before."""
        stem = re.sub("[^A-Za-z0-9]", "", name.replace("$", "k"))
        stem = stem if len(stem) == 1 else stem.lower()
        variable = stem = stem if stem[:1].isalpha() else "x" + stem
        count = 0
        while variable in self._taken:
            count += 1
            variable = f"{stem}{count}"
        self._taken.add(variable)
        return variable


def comment(mark: str, lines: Iterable[str]) -> str:
    """Only printable ASCII is kept, without what could join lines or spell a trigraph."""
    safe = (re.sub(r"[^ -~]|[\\?]|(?<=\*)/", lambda found: f"<U+{ord(found[0]):04X}>", line) for line in lines)
    rows = (row for line in safe for row in wrap(line, 110, subsequent_indent="    ", break_on_hyphens=False) or [""])
    return "\n".join(f"{mark} {row}".rstrip() for row in rows)


def wrapped(code: str, indent: str = "") -> list[str]:
    """A long line as several. It breaks at spaces, so none may stand in a literal of a long line."""
    wrapper = TextWrapper(116, indent, indent + "    ", break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(code)


def warning(finding: Finding, plan: Plan) -> str | None:
    if finding.verdict == "proved" or plan.limits:
        return None
    box = _bounds(finding.statement.names, [size - 1 for size in finding.box])
    return f"this law is checked for {box}, not proved: it may be wrong beyond that"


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


def input_line(shape: Iterable[str], input: str | None, words: tuple[str, str]) -> str:
    reads = f"a position a line ({' '.join(shape)})" if input is None else input
    return f"Input: {reads}. Output: {words[1]} if the player to move loses, or else {words[0]}."


def header(
    family: Family, plan: Plan, about: Sequence[str], *, function_only: bool, input: str | None, words: tuple[str, str]
) -> list[str]:
    """`about` says what the program answers from."""
    lines = [*game_lines(family.game, family.opening), *about]
    if not function_only:
        shape = [*family.names, *(["..."] if plan.takes_sums else []), *family.game.unset]
        lines.append(input_line(shape, input, words))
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


def law_lines(finding: Finding, plan: Plan, target: str) -> list[str]:
    lines = []
    if plan.limits:
        lines.append(f"Verdict: no proved law; exact by search for {_bounds(finding.statement.names, plan.limits)}")
        lines += table_cost(plan.core, target) if isinstance(plan.core, Table) else []
    else:
        lines.append(f"Verdict: {finding.verdict}")
        if isinstance(plan.core, Reader):
            automaton = plan.core.automaton
            lines.append(f"Law: an automaton of {len(automaton)} states on digits in {automaton.numeration.name}")
        elif isinstance(plan.core, Periodic):
            lines.append(f"Law: the values of a heap have the period {plan.core.period} from {plan.core.preperiod}")
        elif finding.shown is not None:
            lines.append(f"Law: {'the Grundy value is' if plan.takes_sums else 'P when'} {finding.shown.text}")
    if (doubt := warning(finding, plan)) is not None:
        lines.append(f"WARNING: {doubt}")
    return lines
