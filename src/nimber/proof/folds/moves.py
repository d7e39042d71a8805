"""The clauses of a rule, read into moves: where in the list they are made, what they choose, and what they leave."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.calls import FullReader
from nimber.proof.folds.facts import NOTHING, Facts
from nimber.proof.folds.filters import indexable
from nimber.proof.folds.folding import is_index, stretches
from nimber.proof.folds.reader import Context, Reader
from nimber.proof.folds.sequences import Items, Letter, Run, Value, number, sequence
from nimber.proof.folds.simplify import made, negated, simplified
from nimber.proof.folds.spellings import without_masks
from nimber.proof.folds.terms import LENGTH, Fold, Outside, fresh, item, own_item_alone, put
from nimber.rules.evaluator import evaluate
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import FALSE, TRUE, Clause, Expr, For, Name, Op, Rule, Step, op

_LISTINGS = ("divisors", "bits", "digits", "prime_factors")


class Meaning(NamedTuple):
    """The `value` of an expression, except where it `fails`.

    It may not truly fail there, so that must be shown never to happen. It must never be assumed not to.
    """

    value: Expr
    fails: Expr = FALSE


class Position(NamedTuple):
    numbers: tuple[Expr, ...]
    items: Items


class Move(NamedTuple):
    """Some turns of a clause. For all `places` in the list and natural `choices` that pass `guard`, it leaves `parts`.

    With `arrays`, it also chooses a number for each item. `loops` holds the value of each loop of the clause.
    """

    clause: Clause
    places: tuple[Name, ...]
    choices: tuple[Name, ...]
    arrays: bool
    guard: Expr
    parts: tuple[Position, ...]
    loops: tuple[Value, ...]

    @property
    def facts(self) -> Facts:
        return NOTHING.given(*(op("<", place, LENGTH) for place in self.places), self.guard)


def leading_number(place: int) -> Name:
    return Name(f"number{place}")


def parameter(place: int) -> Name:
    return Name(f"parameter{place}")


class Header:
    """Reads expressions over the names of `rule`, and the symbolic `parameters`. `letters` is the game's alphabet."""

    def __init__(self, rule: Rule, parameters: Sequence[str], letters: str) -> None:
        assert rule.rest is not None
        self.rule, self.letters = rule, letters
        if letters:
            items = Items.counted("word", LENGTH, lambda place: Letter(self.own_item(place)))
        else:
            items = Items.counted("tuple", LENGTH, self.own_item)
        self.position = Position(tuple(map(leading_number, range(len(rule.names)))), items)
        self._has_numbers = bool(rule.names or parameters)
        values: dict[str, Value] = {name: parameter(place) for place, name in enumerate(parameters)}
        self.context = Context(values | dict(zip(rule.names, self.position.numbers, strict=True)) | {rule.rest: items})

    def own_item(self, place: Expr) -> Expr:
        return item(place, 0, len(self.letters))

    def test(self, expr: Expr | None) -> Meaning:
        reader = FullReader(self.letters)
        return Meaning(TRUE if expr is None else reader.test(expr, self.context), reader.failure)

    def term(self, expr: Expr) -> Meaning:
        reader = FullReader(self.letters)
        return Meaning(reader.term(expr, self.context), reader.failure)

    @cached_property
    def is_position(self) -> Meaning:
        """`where`. If it raises an error on the empty list, as `min(h) > 0` does, the empty list is no position."""
        where = self.test(self.rule.where)
        if self.rule.where is not None and not self._has_numbers:
            try:
                evaluate(self.rule.where, (), self.rule.rest, word=bool(self.letters))(("",) if self.letters else ())
            except InputError:
                return Meaning(*(made("and", op(">=", LENGTH, 1), test) for test in where))
        return where

    @cached_property
    def _of_each_item(self) -> list[Fold]:
        """The tests that `where` asks no item to pass."""
        folds = []
        for test in conjuncts(self.test(self.rule.where).value):
            match test:
                case Op("not", (Op("fold") as never,)) if own_item_alone(fold := Fold.of(never)) is not None:
                    folds.append(fold)
        return folds

    def _is_known(self, index: Expr) -> Expr:
        tests = (op("not", put(fold.terms[0], {fold.variable: index})) for fold in self._of_each_item)
        return made("and", TRUE, *tests)

    def moves(self, clause: Clause, game: Rule) -> tuple[list[Move], Expr]:
        """The moves of a clause to positions of `game`, legal or not, from where `where` holds; and where it fails."""
        clause = without_masks(clause, self.rule)
        reader, moves = _ClauseReader(self.letters, clause), list[Move]()
        for inside, runs, _ in reader.turns(clause.steps, self.context):
            parts = _parts(reader, reader.value(clause.target, inside), len(game.names), inside)
            parts = tuple(part._replace(items=indexable(part.items, self._is_known, inside.facts)) for part in parts)
            loops = tuple(run.value for step, run in zip(clause.steps, runs, strict=True) if _is_loop(step))
            move = Move(clause, (), (), reader.has_arrays, made("and", TRUE, *inside.tests), parts, loops)
            moves += _placed(_simplified(move, inside.facts), inside.loops)
            if len(moves) > sequences.MOST_RUNS:
                raise Outside(phrase("has too many kinds of move"))
        return moves, reader.failure


def _is_loop(step: Step) -> bool:
    return isinstance(step, For) and not step.is_let


class _ClauseReader(FullReader):
    """In the loops of a clause, neither the order nor the repeats matter, and a choice may be made for each item."""

    def __init__(self, letters: str, clause: Clause) -> None:
        super().__init__(letters)
        self._looped = {id(step.values) for step in clause.steps if isinstance(step, For)}
        self._arrays = count(1)
        self.has_arrays = False

    def value(self, expr: Expr, context: Context) -> Value:
        if id(expr) in self._looped and isinstance(expr, Op):
            if expr.op == "set" and len(expr.args) == 1:
                return super().value(expr.args[0], context)
            if expr.op in _LISTINGS and len(expr.args) == 1:
                self.fails(op("<", of := self.term(expr.args[0], context), 0), context)
                choice = fresh()
                return Items("generator", (Run((choice,), op("among", choice, op(expr.op, of)), choice),))
            if expr.op == "product":
                return self._product(expr.args, context)
        return super().value(expr, context)

    def _product(self, args: Sequence[Expr], context: Context) -> Items:
        match args:
            case [each, Op("repeat=", (times,))]:
                options = self.value(each, context)
                factors = Items.counted("tuple", self.term(times, context), lambda _: options)
            case _:
                factors = self.ordered(self.display("tuple", args, context), context)
        if sequences.length(factors, context.facts) != LENGTH:
            raise Outside(phrase("has a product that is not over the items"))
        array, place, self.has_arrays = next(self._arrays), fresh(), True
        each_place = Run((place,), op("<", place, LENGTH), FALSE, LENGTH)
        inside, pick = context.inside(each_place), item(place, array)
        options = self.indexable(sequences.at(factors, place, inside.facts), inside)
        is_outside = made(">=", pick, self.length(options, inside), facts=inside.facts)
        picks = Items("tuple", (replace(each_place, value=sequences.at(options, pick, inside.facts)),))
        guard = negated(simplified(Fold("any", 0, place, (is_outside,)).closed()))
        return Items("generator", (Run((), guard, picks),))


def _parts(reader: Reader, target: Value, width: int, context: Context) -> tuple[Position, ...]:
    parts = sequence(target).singles if sequence(target).kind == "list" else [target]
    if parts is None:
        raise Outside(phrase("leaves any number of parts"))
    return tuple(_position(reader, sequence(part), width, context) for part in parts)


def _position(reader: Reader, part: Items, width: int, context: Context) -> Position:
    leading, rest = Items("tuple", part.runs[:width]).singles, replace(part, runs=part.runs[width:])
    if part.kind == "word" and reader.letters and not width:
        return Position((), part)
    if part.kind != "tuple" or leading is None or len(leading) < width:
        raise Outside(phrase("has a target that is not plainly a position"))
    if reader.letters:
        if rest.singles is None or len(rest.singles) != 1 or (rest := sequence(rest.singles[0])).kind != "word":
            raise Outside(phrase("has a target that is not plainly a position"))
    else:
        for run in rest.runs:
            number(run.value)
    if width:
        rest = reader.ordered(replace(rest, disorder=made("or", part.disorder, rest.disorder)), context)
    return Position(tuple(map(number, leading)), rest)


def changed_move(move: Move, change: Callable[[Expr], Expr]) -> Move:
    """With `change` applied to each of its terms."""

    def changed(part: Position) -> Position:
        return Position(tuple(map(change, part.numbers)), sequence(sequences.changed(part.items, change)))

    loops = tuple(sequences.changed(value, change) for value in move.loops)
    return move._replace(guard=change(move.guard), parts=tuple(map(changed, move.parts)), loops=loops)


def _simplified(move: Move, facts: Facts) -> Move:
    """All but its guard, where that gives the `facts`."""
    return changed_move(move, lambda term: simplified(term, facts))._replace(guard=move.guard)


def _renamed(move: Move, old: Name, new: Name) -> Move:
    return changed_move(move, lambda term: put(term, {old: new}))


def _placed(move: Move, variables: Sequence[Name]) -> Iterator[Move]:
    """With each of `variables` as a place in the list, or else as a choice."""
    if not variables:
        yield move
        return
    variable, *later = variables
    terms = [term for part in move.parts for term in (*part.numbers, *sequences.terms_in(part.items))]
    if not is_index(variable, (move.guard, *terms)):
        choice = Name(f"choice{len(move.choices)}")
        yield from _placed(_renamed(move, variable, choice)._replace(choices=(*move.choices, choice)), later)
        return
    hidden = {*later, *(name for part in move.parts for name in sequences.variables_in(part.items))}
    inside = NOTHING.given(*(op("<", place, LENGTH) for place in move.places))
    for place, guard, moved in stretches(variable, move.guard, terms, inside, hidden)[0]:
        there = changed_move(move, moved)._replace(guard=guard)
        if place is not None:
            name = Name(f"place{len(move.places)}")
            there = _renamed(there, place, name)._replace(places=(*move.places, name))
        yield from _placed(_simplified(there, there.facts), later)
