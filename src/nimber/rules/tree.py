"""The rule tree, which feeds the evaluator, the compiler and the prover."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias


@dataclass(frozen=True, slots=True)
class Num:
    value: int


@dataclass(frozen=True, slots=True)
class Text:
    """A letter or a word, in quotes."""

    value: str
    at: int = field(default=0, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Name:
    id: str
    at: int = field(default=0, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Op:
    """An operator or a function of the language, applied to `args`.

    `op` is one of:

    - a binary operator, such as `+` or `<<`, or one of `neg`, `~`, `not`;
    - `and`, `or` (two or more arguments), `if` (test, then, else);
    - a comparison. A chain joins its operators with commas: `a < b <= c` is `Op("<,<=", (a, b, c))`;
    - `..` (low, high), `()` for a tuple, `[]` for a list, `star`, `index`;
    - `slice` (sequence, start, stop, step), with `Op("none")` for what is left out;
    - a function's name. Its last argument may be a keyword, such as `Op("default=", ...)`.
    """

    op: str
    args: tuple[Expr, ...] = ()
    at: int = field(default=0, compare=False, repr=False)


class For(NamedTuple):
    """A loop. With `unpack`, each value is a sequence that is spread over `names`.

    `let x = value` is a loop over the tuple of that one value, and `is_let` only says how it is written.
    """

    names: tuple[str, ...]
    values: Expr
    unpack: bool = False
    is_let: bool = False


class If(NamedTuple):
    test: Expr


Step: TypeAlias = For | If


class Comprehension(NamedTuple):
    item: Expr
    steps: tuple[Step, ...]
    is_list: bool


Expr: TypeAlias = Num | Text | Name | Op | Comprehension


class Clause(NamedTuple):
    target: Expr
    steps: tuple[Step, ...] = ()


class Goal(NamedTuple):
    """Whoever moves a part to where `test` holds wins, or loses, at once."""

    wins: bool
    test: Expr


class Rule(NamedTuple):
    """`rest` names a list of any length, or with `letters` a word over them, or with `on` a shape's cells."""

    names: tuple[str, ...]
    rest: str | None
    where: Expr | None
    clauses: tuple[Clause, ...]
    goals: tuple[Goal, ...] = ()
    letters: str | None = None
    on: str | None = None

    @property
    def bound(self) -> tuple[str, ...]:
        """The names that a position gives values to."""
        return self.names if self.rest is None else (*self.names, self.rest)


COMPARISONS = frozenset(("==", "!=", "<", "<=", ">", ">=", "in", "not in"))
ARITHMETIC = frozenset(("+", "-", "*", "//", "%", "**", "neg"))
BINARY_LEVELS = (("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "//", "%"))
"""The left-associative operators, from the loosest to the tightest."""
GRID_NAMES = ("rows", "cols")
"""In a rule on a grid they are its size, and no parameters."""
TRUE, FALSE = Num(1), Num(0)


def op(name: str, *args: Expr | int) -> Op:
    """`Op`, with plain integers allowed as arguments."""
    return Op(name, tuple(Num(a) if isinstance(a, int) else a for a in args))


def let(name: str, value: Expr) -> For:
    return For((name,), Op("()", (value,)), is_let=True)


def quoted_words(exprs: Iterable[Expr]) -> list[str]:
    return [node.value for expr in exprs for node in walk(expr) if isinstance(node, Text)]


def is_star(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.op == "star"


def is_comparison(name: str) -> bool:
    return name.partition(",")[0] in COMPARISONS


def literal(value: Any) -> Expr:
    """The tree for an integer, a word, or nested tuples of them."""
    if isinstance(value, str):
        return Text(value)
    return Op("()", tuple(map(literal, value))) if isinstance(value, tuple) else Num(int(value))


def step_expr(step: Step) -> Expr:
    return step.values if isinstance(step, For) else step.test


def children(expr: Expr) -> tuple[Expr, ...]:
    if isinstance(expr, Comprehension):
        return (expr.item, *map(step_expr, expr.steps))
    return expr.args if isinstance(expr, Op) else ()


def walk(expr: Expr) -> Iterator[Expr]:
    """`expr` and everything inside it."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def expressions(rule: Rule) -> Iterator[Expr]:
    """Every expression of `rule`. A clause comes as a comprehension, which has the same scopes."""
    if rule.where is not None:
        yield rule.where
    for clause in rule.clauses:
        yield Comprehension(clause.target, clause.steps, is_list=True)
    for goal in rule.goals:
        yield goal.test


def free_uses(expr: Expr) -> list[Name]:
    """Each use of a name that no loop inside `expr` binds."""
    if not isinstance(expr, Comprehension):
        return [expr] if isinstance(expr, Name) else [use for child in children(expr) for use in free_uses(child)]
    uses = free_uses(expr.item)
    for step in reversed(expr.steps):
        hidden = step.names if isinstance(step, For) else ()
        uses = free_uses(step_expr(step)) + [use for use in uses if use.id not in hidden]
    return uses


def free_names(expr: Expr) -> set[str]:
    return {name.id for name in free_uses(expr)}


def fresh_name(name: str, taken: Collection[str]) -> str:
    """`name`, with as many underscores as make it new."""
    while name in taken:
        name += "_"
    return name


def substitute(expr: Expr, values: Mapping[str, Expr], build: Callable[..., Expr] | None = None) -> Expr:
    """Put `values` in place of free names, all at once. A loop variable that would capture one is renamed.

    `build(op, *args)`, if it is given, makes each operator anew, and so may simplify it.
    """
    if isinstance(expr, Op):
        args = [substitute(arg, values, build) for arg in expr.args]
        return Op(expr.op, tuple(args), expr.at) if build is None else build(expr.op, *args)
    if not isinstance(expr, Comprehension):
        return values.get(expr.id, expr) if isinstance(expr, Name) else expr
    steps: list[Step] = []
    for place, step in enumerate(expr.steps):
        new = substitute(step_expr(step), values, build)
        if isinstance(step, For):
            names, values = _entered(step, expr._replace(steps=expr.steps[place + 1 :]), values)
            steps.append(step._replace(names=names, values=new))
        else:
            steps.append(If(new))
    return Comprehension(substitute(expr.item, values, build), tuple(steps), expr.is_list)


def _entered(loop: For, body: Expr, values: Mapping[str, Expr]) -> tuple[tuple[str, ...], dict[str, Expr]]:
    """The names for `loop`, and what is to be substituted in its `body`."""
    used = free_names(body)
    inner = {name: values[name] for name in used if name in values and name not in loop.names}
    # The coordinate `h[0]` is one name, but once it is printed a loop over `h` would capture it.
    arriving = {name.partition("[")[0] for value in inner.values() for name in free_names(value)}
    names = list(loop.names)
    for place, name in enumerate(loop.names):
        if name in arriving:
            names[place] = fresh_name(name, {*arriving, *used, *names})
            inner[name] = Name(names[place])
    return tuple(names), inner


def parameter_uses(rule: Rule) -> list[Name]:
    """Each use of a parameter, in the order of the text."""
    given = (*rule.bound, *GRID_NAMES) if rule.on == "grid" else rule.bound
    uses = [name for expr in expressions(rule) for name in free_uses(expr) if name.id not in given]
    return sorted(uses, key=lambda name: name.at)


def parameters(rule: Rule) -> tuple[str, ...]:
    """The names of the parameters, in order of first appearance."""
    return tuple(dict.fromkeys(name.id for name in parameter_uses(rule)))


def map_rule(rule: Rule, change: Callable[[Expr], Expr]) -> Rule:
    """Apply `change` to each of the rule's `expressions`. It must keep a comprehension one."""

    def clause(old: Clause) -> Clause:
        new = change(Comprehension(old.target, old.steps, is_list=True))
        assert isinstance(new, Comprehension)
        return Clause(new.item, new.steps)

    return rule._replace(
        where=None if rule.where is None else change(rule.where),
        clauses=tuple(map(clause, rule.clauses)),
        goals=tuple(Goal(goal.wins, change(goal.test)) for goal in rule.goals),
    )
