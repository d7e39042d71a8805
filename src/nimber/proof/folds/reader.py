"""Evaluating an expression of the rule language on a list of any length, which gives terms in place of numbers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.facts import NOTHING, Facts
from nimber.proof.folds.folding import folded
from nimber.proof.folds.sequences import Items, Letter, Run, Value, chosen, number, sequence
from nimber.proof.folds.simplify import made, negated, simplified, truth
from nimber.proof.folds.spellings import bit_test, sorted_test
from nimber.proof.folds.terms import LENGTH, Outside, bounds, fresh, is_test, put
from nimber.rules.functions import OPERATORS
from nimber.rules.scalars import SCALAR_OPS
from nimber.rules.tree import FALSE, TRUE, Comprehension, Expr, For, If, Name, Num, Op, Step, Text, is_comparison, op

_WRITTEN_OUT, _WRAPPING = 6, 3


class Context(NamedTuple):
    """The values of the user's names, the loops that are open, and the tests that have passed."""

    values: Mapping[str, Value]
    loops: tuple[Name, ...] = ()
    tests: tuple[Expr, ...] = ()
    facts: Facts = NOTHING

    def given(self, test: Expr) -> Context:
        return self._replace(tests=(*self.tests, test), facts=self.facts.given(test))

    def inside(self, run: Run) -> Context:
        return self._replace(loops=(*self.loops, *run.variables)).given(simplified(run.guard, self.facts))


class Reader(ABC):
    """`letters` is the alphabet, in order. `failure` is a test that holds wherever Python might raise an error."""

    def __init__(self, letters: str) -> None:
        self.letters = letters
        self.failure: Expr = FALSE

    def fails(self, test: Expr, context: Context) -> None:
        if (test := simplified(test, context.facts)) != FALSE:
            (somewhere,) = folded("any", context.loops, op("and", *context.tests, test), (TRUE,), NOTHING)
            self.failure = made("or", self.failure, somewhere)

    def term(self, expr: Expr, context: Context) -> Expr:
        return simplified(number(self.value(expr, context)), context.facts)

    def test(self, expr: Expr, context: Context) -> Expr:
        if isinstance(expr, Op) and expr.op in ("and", "or"):
            tests = []
            for arg in expr.args:
                tests.append(self.test(arg, context))
                context = context.given(tests[-1] if expr.op == "and" else negated(tests[-1]))
            return made(expr.op, *tests)
        return self.truth(self.value(bit_test(expr), context), context)

    def truth(self, value: Value, context: Context) -> Expr:
        if isinstance(value, Letter | Items):
            return truth(self.length(value, context), context.facts)
        return truth(value, context.facts)

    def value(self, expr: Expr, context: Context) -> Value:
        if isinstance(expr, Num):
            return expr
        if isinstance(expr, Name):
            if expr.id not in context.values:
                raise Outside(phrase("has the name {name}, which the positions of the game lack", name=expr.id))
            return context.values[expr.id]
        if isinstance(expr, Text):
            if not set(expr.value) <= set(self.letters):
                raise Outside(phrase("has a letter that no position has"))
            word = [Letter(Num(self.letters.index(letter))) for letter in expr.value]
            return word[0] if len(word) == 1 else Items.of("word", word)
        if isinstance(expr, Comprehension):
            return self._comprehension(expr, context)
        if is_comparison(expr.op):
            return self._chain(expr, context)
        match expr:
            case Op("not", (test,)):
                return negated(self.test(test, context))
            case Op("and" | "or" as name, (first, *others)):
                head, rest = self.term(first, context), Op(name, tuple(others)) if len(others) > 1 else others[0]
                goes_on = truth(head) if name == "and" else negated(truth(head))
                return made(
                    "if", goes_on, self.term(rest, context.given(goes_on)), int(name == "or") if is_test(head) else head
                )
            case Op("if", (test, then, otherwise)):
                holds = self.test(test, context)
                ways = ((then, holds), (otherwise, negated(holds)))
                values = [FALSE if way == FALSE else self.value(case, context.given(way)) for case, way in ways]
                return chosen(holds, *values)
            case Op("()" | "[]" as brackets, args):
                written = self.display("tuple" if brackets == "()" else "list", args, context)
                return replace(written, runs=tuple(map(_lasting, written.runs)))
            case Op("index", (items, index)):
                indexed = self.indexable(self.value(items, context), context)
                return sequences.at(indexed, self.place(indexed, self.term(index, context), context), context.facts)
            case Op("+", (left, right)):
                return self._sum(self.value(left, context), self.value(right, context), context)
        return self.called(expr, context)

    @abstractmethod
    def called(self, expr: Op, context: Context) -> Value:
        """A function, a slice, or an operator that `value` does not know."""

    def operation(self, name: str, args: Sequence[Expr], context: Context) -> Expr:
        """An operator or a function on numbers."""
        if name not in SCALAR_OPS:
            raise Outside(phrase("uses {operator}", operator=name))
        row = OPERATORS[name]
        for arg, floor in zip(args, row.floors, strict=False):
            self.fails(FALSE if floor is None else op("<", arg, floor), context)
        if row.divides:
            self.fails(op("==", args[-1], 0), context)
        if name == "%" and args[1] == LENGTH:  # The next place on a ring, or the one before.
            is_near = op("and", op(">=", args[0], -1), op("<=", args[0], LENGTH))
            if simplified(is_near, context.facts) == TRUE:
                inner = op("if", op("<", args[0], 0), op("-", LENGTH, 1), args[0])
                return made("if", op("==", args[0], LENGTH), 0, inner, facts=context.facts)
        return made("-", -1, *args) if name == "~" else made(name, *args, facts=context.facts)

    # Sequences

    def display(self, kind: str, args: Sequence[Expr], context: Context) -> Items:
        """What stands between brackets, with its stars."""
        pieces = [
            sequence(self.value(arg.args[0], context))
            if isinstance(arg, Op) and arg.op == "star"
            else Items.of(kind, [self.value(arg, context)])
            for arg in args
        ]
        return _joined(kind, pieces)

    def _sum(self, left: Value, right: Value, context: Context) -> Value:
        if not isinstance(left, Letter | Items):
            return self.operation("+", (left, number(right)), context)
        ours, theirs = sequence(left), sequence(right)
        if ours.kind != theirs.kind or ours.kind in ("range", "generator"):
            raise Outside(phrase("adds sequences of two types"))
        return _joined(ours.kind, (ours, theirs))

    def ordered(self, value: Value, context: Context) -> Items:
        """A sort is read only where its order does not matter, or where it is proved to change nothing."""
        self.fails(sequence(value).disorder, context)
        return replace(sequence(value), disorder=FALSE)

    def listed(self, value: Value, context: Context) -> Items:
        return self.ordered(value, context).of_kind("tuple")

    def indexable(self, value: Value, context: Context) -> Items:
        self.length(value, context)
        return self.ordered(value, context)

    def length(self, value: Value, context: Context) -> Expr:
        if sequence(value).kind == "generator":
            raise Outside(phrase("takes a generator for a sequence"))
        return sequences.length(sequence(value), context.facts)

    def from_left(self, index: Expr, size: Expr, context: Context) -> Expr:
        """An index that is negative only at times is followed for a few places, and past those it is a failure."""
        if made("<", index, 0, facts=context.facts) == TRUE:
            return made("+", size, index)
        place, lowest = index, bounds(index)[0]
        if lowest < -_WRAPPING:
            self.fails(op("<", index, 0), context)
            return place
        for wrapped in range(int(lowest), 0):
            place = made("if", op("==", index, wrapped), op("+", size, wrapped), place, facts=context.facts)
        return place

    def place(self, items: Items, index: Expr, context: Context) -> Expr:
        size = self.length(items, context)
        place = self.from_left(index, size, context)
        self.fails(op("or", op("<", place, 0), op(">=", place, size)), context)
        return place

    # Loops

    def turns(self, steps: Sequence[Step], context: Context) -> Iterator[tuple[Context, list[Run], Expr]]:
        """The context inside `steps`, for each choice of a run in every loop; those runs; and their disorder."""
        if not steps:
            yield context, [], FALSE
            return
        step, *later = steps
        if isinstance(step, If):
            test = self.test(step.test, context)
            looped = Items("tuple", (Run((), test, FALSE),))
        else:
            looped = sequence(self.value(step.values, context))
        for run in map(sequences.renamed, looped.runs):
            inside = context.inside(run)
            if inside.tests[-1] == FALSE:
                continue
            if isinstance(step, For):
                inside = inside._replace(values={**inside.values, **self._named(step, run.value, inside)})
            for innermost, runs, disorder in self.turns(later, inside):
                yield innermost, [run, *runs], looped.disorder if disorder == FALSE else TRUE

    def _named(self, loop: For, value: Value, context: Context) -> dict[str, Value]:
        values = [value]
        if loop.unpack:
            items = self.indexable(value, context)
            self.fails(op("!=", self.length(items, context), len(loop.names)), context)
            values = [sequences.at(items, Num(place), context.facts) for place in range(len(loop.names))]
        return dict(zip(loop.names, values, strict=True))

    def _comprehension(self, expr: Comprehension, context: Context) -> Items:
        runs: list[Run] = []
        disorder: Expr = FALSE
        for inside, looped, own_disorder in self.turns(expr.steps, context):
            guard = made("and", *inside.tests[len(context.tests) :], TRUE, facts=context.facts)
            new = Run(inside.loops[len(context.loops) :], guard, self.value(expr.item, inside))
            if all(run.is_single for run in looped[1:]):
                new = replace(new, length=looped[0].length, first=looped[0].first)
            runs.append(_lasting(new))
            disorder = op("or", disorder, own_disorder)
        outermost = [run.variables[0] for run in runs if run.variables]
        if len(set(outermost)) < len(outermost):  # Runs that come from one loop would have to be interleaved.
            runs, disorder = [replace(run, length=None) for run in runs], TRUE
        return Items("list" if expr.is_list else "generator", tuple(runs), simplified(disorder))

    # Comparisons

    def _chain(self, expr: Op, context: Context) -> Expr:
        if (simpler := sorted_test(expr)) is not expr:
            return self.test(simpler, context)
        tests, left = [], self.value(expr.args[0], context)
        for sign, arg in zip(expr.op.split(","), expr.args[1:], strict=True):
            right = self.value(arg, context)
            tests.append(self.compared(sign, left, right, context))
            left, context = right, context.given(tests[-1])
        return made("and", *tests, TRUE)

    def compared(self, sign: str, left: Value, right: Value, context: Context) -> Expr:
        if sign in ("!=", "not in"):
            return negated(self.compared("==" if sign == "!=" else "in", left, right, context))
        if sign == "in":
            return self._contains(sequence(right), left, context)
        if isinstance(left, Letter) and isinstance(right, Letter):
            return made(sign, left.rank, right.rank, facts=context.facts)
        if not isinstance(left, Letter | Items):
            return made(sign, left, number(right), facts=context.facts)
        ours, theirs = self.indexable(left, context), self.indexable(right, context)
        if sign != "==" or ours.kind != theirs.kind:
            raise Outside(phrase("orders sequences, or compares two types of them"))
        if theirs.singles is not None:
            ours, theirs = theirs, ours
        size = self.length(ours, context)
        if (is_as_long := made("==", size, self.length(theirs, context), facts=context.facts)) == FALSE:
            return FALSE
        context, differences = context.given(is_as_long), list[Expr]()
        for run in numbers(FALSE, size, 1, context).runs:
            inside = context.inside(run)
            pair = (sequences.at(side, number(run.value), inside.facts) for side in (ours, theirs))
            differs = self.compared("!=", next(pair), next(pair), inside)
            differences += folded("any", run.variables, run.guard, (differs,), context.facts)
        return made("and", is_as_long, *map(negated, differences))

    def _contains(self, items: Items, wanted: Value, context: Context) -> Expr:
        if items.kind == "word" and not isinstance(wanted, Letter):
            if (letters := self.ordered(wanted, context).singles) is None or sequence(wanted).kind != "word":
                raise Outside(phrase("looks for a word that is not written out"))
            items = self.ordered(items, context)
            start, size = fresh(), self.length(items, context)
            inside = context.inside(Run((start,), op("<=", op("+", start, len(letters)), size), FALSE))
            there = (sequences.at(items, made("+", start, at), inside.facts) for at in range(len(letters)))
            matches = (self.compared("==", *pair, inside) for pair in zip(there, letters, strict=True))
            return folded("any", (start,), inside.tests[-1], (made("and", TRUE, *matches),), context.facts)[0]
        found: list[Expr] = []
        for run in map(sequences.renamed, items.runs):
            if run.variables == (run.value,):
                value = number(wanted)
                found.append(op("and", op(">=", value, 0), put(run.guard, {run.variables[0]: value})))
            else:
                is_equal = self.compared("==", run.value, wanted, context.inside(run))
                found += folded("any", run.variables, run.guard, (is_equal,), context.facts)
        return made("or", FALSE, *found, facts=context.facts)


def numbers(start: Expr, stop: Expr, step: int, context: Context) -> Items:
    """`range(start, stop, step)`. A short one is written out, so that its numbers can be offsets."""
    run = sequences.progression(start, stop, step, context.facts)
    assert run.length is not None
    if isinstance(run.length, Num) and run.length.value <= _WRITTEN_OUT:
        return Items.of("range", [made("+", start, step * at) for at in range(run.length.value)])
    return Items("range", (run,))


def _lasting(run: Run) -> Run:
    """A generator is read as if it were used at once, and only once. So none may be kept for later."""
    if isinstance(run.value, Items) and run.value.kind == "generator":
        raise Outside(phrase("keeps a generator for later"))
    return run


def _joined(kind: str, pieces: Sequence[Items]) -> Items:
    disorder = made("or", FALSE, *(piece.disorder for piece in pieces))
    return Items(kind, tuple(run for piece in pieces for run in piece.runs), disorder)
