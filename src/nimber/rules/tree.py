"""The rule tree, which feeds the evaluator, the compiler and the prover."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias


@dataclass(frozen=True, slots=True)
class Num:
    value: int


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
    - a function's name. Its last argument may be `Op("default=", ...)` or `Op("repeat=", ...)`.
    """

    op: str
    args: tuple[Expr, ...] = ()
    at: int = field(default=0, compare=False, repr=False)


class For(NamedTuple):
    """A loop. With `unpack`, each value is a sequence that is spread over `names`."""

    names: tuple[str, ...]
    values: Expr
    unpack: bool = False


class If(NamedTuple):
    test: Expr


Step: TypeAlias = For | If


class Comprehension(NamedTuple):
    item: Expr
    steps: tuple[Step, ...]
    is_list: bool


Expr: TypeAlias = Num | Name | Op | Comprehension


class Clause(NamedTuple):
    target: Expr
    steps: tuple[Step, ...] = ()


class Goal(NamedTuple):
    """Whoever moves a part to where `test` holds wins, or loses, at once."""

    wins: bool
    test: Expr


class Rule(NamedTuple):
    names: tuple[str, ...]
    rest: str | None
    where: Expr | None
    clauses: tuple[Clause, ...]
    goals: tuple[Goal, ...] = ()

    @property
    def bound(self) -> tuple[str, ...]:
        """The names that a position gives values to."""
        return self.names if self.rest is None else (*self.names, self.rest)


COMPARISONS = frozenset(("==", "!=", "<", "<=", ">", ">=", "in", "not in"))
ARITHMETIC = frozenset(("+", "-", "*", "//", "%", "**", "neg"))
BINARY_LEVELS = (("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"), ("*", "//", "%"))
"""The left-associative operators, from the loosest to the tightest."""
TRUE, FALSE = Num(1), Num(0)


def op(name: str, *args: Expr | int) -> Op:
    """`Op`, with plain integers allowed as arguments."""
    return Op(name, tuple(Num(a) if isinstance(a, int) else a for a in args))


def is_comparison(name: str) -> bool:
    return name.partition(",")[0] in COMPARISONS


def literal(value: Any) -> Expr:
    """The tree for an integer or for nested tuples of integers."""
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


def map_free(expr: Expr, change: Callable[[Name], Expr], bound: frozenset[str] = frozenset()) -> Expr:
    """Apply `change` to each name that neither `bound` nor a loop inside `expr` binds."""
    if isinstance(expr, Name):
        return expr if expr.id in bound else change(expr)
    if isinstance(expr, Op):
        return Op(expr.op, tuple(map_free(arg, change, bound) for arg in expr.args), expr.at)
    if isinstance(expr, Comprehension):
        steps: list[Step] = []
        for step in expr.steps:
            if isinstance(step, For):
                steps.append(step._replace(values=map_free(step.values, change, bound)))
                bound = bound.union(step.names)
            else:
                steps.append(If(map_free(step.test, change, bound)))
        return Comprehension(map_free(expr.item, change, bound), tuple(steps), expr.is_list)
    return expr


def free_uses(expr: Expr) -> list[Name]:
    """Each use of a name that no loop inside `expr` binds."""
    uses: list[Name] = []

    def note(name: Name) -> Expr:
        uses.append(name)
        return name

    map_free(expr, note)
    return uses


def free_names(expr: Expr) -> set[str]:
    return {name.id for name in free_uses(expr)}


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Put `values` in place of free names. No loop inside `expr` may bind a name that they use."""
    return map_free(expr, lambda name: values.get(name.id, name))


def parameter_uses(rule: Rule) -> list[Name]:
    """Each use of a parameter, in the order of the text."""
    uses = [name for expr in expressions(rule) for name in free_uses(expr) if name.id not in rule.bound]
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
