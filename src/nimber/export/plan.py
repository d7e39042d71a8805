"""What an exported program computes, in terms that no target language shapes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product
from math import prod
from typing import NamedTuple

from nimber.export.counts.automata import Counted
from nimber.export.monoid import Monoid
from nimber.laws.by_period import PeriodLaw
from nimber.laws.law import Checked, ProvedLaw
from nimber.model import limits
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Ruleset, part_text
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton, reachable
from nimber.proof.certify import Proof
from nimber.proof.periods import Periodic
from nimber.proof.statement import Statement
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.flat import FlatClause, FlatRule, flat_rule
from nimber.rules.flat_family import flat_family, written_parts
from nimber.rules.items import Items, NotFlat, Value, number
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import Expr, Name, Num, Op, free_names, op
from nimber.rules.unroll import test, unroll

_SWEPT_CELLS = 1 << 26
_PROBED_PARTS, _PROBED_MOVES = 2_000, 50_000

COUNT = "count_positions"
"""The function of a program that counts."""

Coordinates = tuple[Expr, ...]


class PlayReturns(InputError):
    """The game has a cycle, which no law and no table allows."""


class Function(NamedTuple):
    """A function of integers that is one flat expression. With `is_test`, only its truth matters."""

    name: str
    names: tuple[str, ...]
    body: Expr
    is_test: bool


class Reader(NamedTuple):
    """The function `read_digits`: whether `automaton` accepts, or with `grundy` the number on its last track."""

    automaton: Automaton
    grundy: bool

    @property
    def padding(self) -> int:
        """How many more digits than its position a value can have."""
        if not self.grundy:
            return 0
        _, steps = reachable(self.automaton.table[:, : self.automaton.numeration.radix])
        return steps


class Table(NamedTuple):
    """The function `table_value`: a Grundy value with `grundy`, and otherwise 0 for P and 1 for N.

    It takes a part, or with `whole` a list of parts that do not add by xor. The parts inside `box` (sizes)
    are filled in order before the first answer, and any other when it is needed.
    """

    rule: FlatRule
    grundy: bool
    whole: bool
    misere: bool
    box: tuple[int, ...]

    @property
    def at_goals(self) -> list[int]:
        """The value of a position at each goal."""
        return [0 if goal.wins else 1 for goal in self.rule.goals]

    @property
    def functions(self) -> list[Function]:
        """`is_part`, and `goal_at`, which counts the goals before the first one that holds."""
        rule = self.rule
        found = [] if rule.where is None else [Function("is_part", rule.names, rule.where, is_test=True)]
        if not rule.goals:
            return found
        first: Expr = Num(len(rule.goals))
        for index, goal in reversed(list(enumerate(rule.goals))):
            first = scalar("if", goal.test, index, first)
        return [*found, Function("goal_at", rule.names, first, is_test=False)]

    def legal(self, clause: FlatClause) -> Expr:
        """The test that the target of `clause` is a move."""
        kept = tuple(map(Name, self.rule.names))
        signs = [scalar(">=", x, 0) for part in clause.parts for x in part if x not in kept]
        return scalar("and", *signs, *(Op("is_part", part) for part in clause.parts if self.rule.where is not None))


class Plan(NamedTuple):
    """`answer` and `valid` take `width` coordinates, then the parameters. `limits` are their largest values.

    A `Periodic` core is the function `period_value`, which gives the value of a heap. With a `Monoid`, the values
    of parts are its elements, which are multiplied where Grundy values are xored.
    """

    answer: Function
    valid: Function | None
    width: int
    core: Reader | Periodic | Table | Monoid | Counted | None = None
    limits: tuple[int, ...] = ()

    @property
    def takes_sums(self) -> bool:
        """Whether `answer` is the value of a part, so that a position may have any number of them."""
        return not self.answer.is_test and self.answer.name != COUNT

    @property
    def too_large(self) -> str:
        """The message for input that passes the `limits`."""
        return f"beyond the --max of this {'quotient' if isinstance(self.core, Monoid) else 'table'}"

    def beyond(self, tops: Iterable[int]) -> Expr:
        """The test that some argument is above its top."""
        return scalar("or", *(op(">", Name(name), top) for name, top in zip(self.answer.names, tops, strict=True)))


def law_plan(law: ProvedLaw | Checked) -> Plan:
    statement = law.statement
    try:
        if isinstance(law, Checked):
            return _plan(statement, number(unroll(law.shown.tree, {})), _valid(statement.family))
        parts, valid = checked_parts(statement.family)
        if isinstance(law, PeriodLaw) and (statement.grundy or law.shown is None or len(parts) > 1):
            return _period_plan(statement, law.found, parts, valid)
        if law.shown is not None:
            return _plan(statement, number(unroll(law.shown.tree, {})), valid)
    except NotFlat:
        raise InputError(phrase("this law cannot be exported: it needs sequences as it runs")) from None
    return automaton_plan(statement, law.proof.parts)


def automaton_plan(statement: Statement, proof: Proof) -> Plan:
    """`proof` has an automaton, and is about the statement itself or about each of its parts."""
    assert proof.automaton is not None
    parts, valid = checked_parts(statement.family)
    if proof.statement is statement:
        parts = [tuple(map(Name, statement.family.names))]
    total = fold("^", (Op("read_digits", (*part, *map(Name, statement.parameters))) for part in parts))
    body = scalar("==", total, 0) if proof.statement.grundy and not statement.grundy else total
    return _plan(statement, body, valid)._replace(core=Reader(proof.automaton, proof.statement.grundy))


def _period_plan(statement: Statement, period: Periodic, parts: Sequence[Coordinates], valid: Expr) -> Plan:
    if period.size > limits.EXPORTED_VALUES:
        raise LimitError(
            phrase(
                "the period {period:,} from {preperiod:,} is proved, but a program lists at most "
                "{most:,} values: `nimber table --grundy --max {last}` writes them all",
                period=period.period,
                preperiod=period.preperiod,
                most=limits.EXPORTED_VALUES,
                last=period.size - 1,
            )
        )
    total = fold("^", (Op("period_value", part) for part in parts))
    return _plan(statement, total if statement.grundy else scalar("==", total, 0), valid)._replace(core=period)


def table_plan(family: Family, box: Sequence[int], *, grundy: bool) -> Plan:
    """`box` has a size for each coordinate. The largest serves the symbolic parameters too."""
    statement, game = Statement(family, grundy=grundy), family.game
    if tree_of(game) is None:
        raise InputError(
            phrase("an opaque Python function cannot be exported as a table: {reason}", reason=game.opacity)
        )
    try:
        parts, valid = checked_parts(family)
        arity = len(rule_of_parts(game, parts).names)
    except NotFlat:
        raise InputError(phrase("this rule cannot be exported as a table: it needs sequences as it runs")) from None
    rule = flat_family(Family(game, arity=arity))
    assert rule is not None
    box = (*box, *[max(box)] * len(game.unset))
    refuse_cycles(family, box)
    sums = rule.splits or len(parts) > 1
    values, whole = grundy or (sums and game.algebra.has_grundy), sums and not game.algebra.has_grundy
    swept = box if family.plain else (max(box),) if family.opening is None else ()
    if whole or game.unset or prod(swept) > _SWEPT_CELLS:
        swept = ()
    nodes = tuple(Op("()", (*part, *map(Name, game.unset))) for part in parts)
    total = fold("^", (Op("table_value", (node,)) for node in ([Op("[]", nodes)] if whole else nodes)))
    plan = _plan(statement, total if grundy else scalar("==", total, 0), valid)
    return plan._replace(core=Table(rule, values, whole, game.misere, swept), limits=tuple(size - 1 for size in box))


def _plan(statement: Statement, body: Expr, valid: Expr) -> Plan:
    answer = Function("grundy" if statement.grundy else "is_p", statement.names, body, is_test=not statement.grundy)
    check = None if valid == Num(1) else Function("is_position", statement.names, valid, is_test=True)
    return Plan(answer, check, len(statement.family.names))


def rule_of_parts(game: Ruleset, parts: Sequence[Coordinates]) -> FlatRule:
    """The flat rule that all of `parts` move by. Raises `NotFlat` if they have none."""
    arities = {len(part) for part in parts}
    if len(arities) != 1 or not game.takes(arity := arities.pop()) or (rule := flat_rule(game, arity)) is None:
        raise NotFlat
    return rule


def checked_parts(family: Family) -> tuple[list[Coordinates], Expr]:
    """The parts that the family's names stand for, and the test that they are a position."""
    parts, tests = written_parts(family)
    if family.opening is not None:
        tests += [scalar(">=", x, 0) for part in parts for x in part if not isinstance(x, Name)]
        if unknown := set().union(*map(free_names, tests)).difference(family.names, family.game.unset):
            raise InputError(
                phrase("the name {name} in --start is neither a coordinate nor a parameter", name=min(unknown))
            )
    if (tree := tree_of(family.game)) is not None and tree.rule.where is not None:
        for part in parts:
            scope: dict[str, Value] = dict(zip(tree.names, part, strict=False))
            if tree.rest is not None:
                scope[tree.rest] = Items.of(part[len(tree.names) :])
            tests.append(test(tree.rule.where, scope))
    return parts, scalar("and", *tests)


def _valid(family: Family) -> Expr:
    """The test for a position. Of an opening that is a list or a word, only the `where` of --start is tested."""
    if family.opening is None:
        return checked_parts(family)[1]
    if family.game.letters is None:
        with suppress(NotFlat):
            return checked_parts(family)[1]
    opening = bind(family.opening, integer_params(family.game))
    if opening.where is None:
        return Num(1)
    names = tuple(map(Name, family.names))
    pieces = [(name,) for name in names] if family.heaps else [names]
    return scalar("and", *(test(opening.where, dict(zip(opening.names, piece, strict=True))) for piece in pieces))


def refuse_cycles(family: Family, box: Sequence[int]) -> None:
    """Look for a cycle among the small positions. The program itself refuses any that lies further out."""
    count, side = len(family.names), max(2, int(_PROBED_PARTS ** (1 / len(box))))
    sides = [range(min(size, side)) for size in box]
    left = _PROBED_MOVES
    for given in islice(product(*sides[count:]), 16):
        chosen = family.given(given)
        cells = islice(product(*sides[:count]), _PROBED_PARTS)
        queue = [part for cell in cells for part in chosen.parts(cell) or ()]
        graph: dict[Part, list[Part]] = {}
        for part in queue:
            if left > 0 and part not in graph and chosen.game.goal((part,)) is None:
                graph[part] = [piece for result in islice(chosen.game.moves(part), left) for piece in result]
                queue += graph[part]
                left -= len(graph[part])
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as cycle:
            part = cycle.args[1][0]
            raise PlayReturns(
                phrase(
                    "this game cannot be exported: play can return to {part}. With a third answer in --say, for a "
                    "draw, the program searches each position",
                    part=part_text(part),
                )
            ) from None
