"""The functions that sum up a sequence, as folds."""

from __future__ import annotations

from functools import partial

from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.folding import folded
from nimber.proof.folds.monoids import machine
from nimber.proof.folds.reader import Context, Reader
from nimber.proof.folds.sequences import Items, Letter, Run, Value, number, term_of
from nimber.proof.folds.simplify import made, negated, simplified
from nimber.proof.folds.terms import Outside, Vector, is_a, names, nodes, table_text
from nimber.rules.linear import combine, linear
from nimber.rules.tree import FALSE, TRUE, Expr, Num, Text, op


def _each(items: Items, context: Context) -> list[tuple[Run, Context]]:
    return [(run, context.inside(run)) for run in map(sequences.renamed, items.runs)]


def _natural(reader: Reader, run: Run, inside: Context) -> Expr:
    """Folds hold natural numbers, so a negative one counts as a failure."""
    reader.fails(op("<", number(run.value), 0), inside)
    return number(run.value)


def _fold(monoid: str, run: Run, term: Expr, context: Context) -> Expr:
    return folded(monoid, run.variables, run.guard, (term,), context.facts)[0]


def total(items: Items, facts: Facts) -> Expr:
    """The sum of the positive items, less that of the others."""
    (gains,) = sequences.total("sum", 1, items, lambda run: (number(run.value),), facts)
    (losses,) = sequences.total("sum", 1, items, lambda run: (op("neg", number(run.value)),), facts)
    return made("-", gains, losses)


def bitwise(reader: Reader, name: str, items: Items, context: Context) -> Expr:
    monoid, sign = ("xor", "^") if name == "xor" else ("or", "|")
    found: Expr = FALSE
    for run, inside in _each(items, context):
        own = number(run.value) if run.is_single else _fold(monoid, run, _natural(reader, run, inside), context)
        found = made(sign, found, own)
    return found


def quantified(reader: Reader, name: str, items: Items, context: Context) -> Expr:
    """`any`, or `all`."""
    found = []
    for run, inside in _each(items, context):
        holds = reader.truth(run.value, inside)
        found.append(_fold("any", run, holds if name == "any" else negated(holds), context))
    some = made("or", FALSE, *found, facts=context.facts)
    return some if name == "any" else negated(some)


def by_letter(reader: Reader, name: str, word: Items, context: Context) -> Items:
    """`set`, or `counts`."""
    runs = []
    for rank in map(Num, range(len(reader.letters))):
        is_letter = partial(_is_letter, rank)
        (times,) = sequences.total("sum", 1, word, is_letter, context.facts)
        runs.append(Run((), made(">=", times, 1), Letter(rank) if name == "set" else times))
    return Items("tuple", tuple(runs))


def _is_letter(rank: Expr, run: Run) -> Vector:
    return (op("==", term_of(run.value), rank),)


def extreme(reader: Reader, name: str, items: Items, default: Value | None, context: Context) -> Expr:
    """`min`, or `max`."""
    has_any: Expr = FALSE
    best: Expr = FALSE
    for run, inside in _each(items, context):
        value, is_there = simplified(number(run.value), inside.facts), _fold("any", run, TRUE, context)
        if run.variables:
            _natural(reader, run, inside)
            monoid = _monotone(name, run, value) or name
            shift = int(monoid != "max")
            value = made("-", _fold(monoid, run, op("+", value, shift), context), shift)
            if shift and nodes(is_there, "fold"):
                is_there = made(">=", value, 0)
        best = made("if", has_any, op("if", is_there, op(name, best, value), best), value, facts=context.facts)
        has_any = made("or", has_any, is_there, facts=context.facts)
    if default is None:
        reader.fails(negated(has_any), context)
        return best
    is_one_fold = len(items.runs) == 1 and bool(items.runs[0].variables) and is_a(best, "fold")
    if name == "max" and default == FALSE and is_one_fold:  # Over no items that fold is 0 anyway.
        return best
    return made("if", has_any, best, number(default), facts=context.facts)


def _monotone(name: str, run: Run, value: Expr) -> str | None:
    """The extreme of numbers that rise or fall with their loop is the first or the last, which keeps remainders."""
    form = linear(value)
    if len(run.variables) > 1 or not (slope := form.get(run.variables[0])):
        return None
    if run.variables[0] in names(*combine(form, {run.variables[0]: slope}, -1)):
        return None
    return "first" if (slope > 0) == (name == "min") else "reversed first"


def last_state(reader: Reader, written: Value, symbols: Items, context: Context) -> Expr:
    """`automaton`."""
    rows = [reader.indexable(row, context).singles or [] for row in reader.indexable(written, context).singles or []]
    table = [[x.value for x in row if isinstance(x, Num) and 0 <= x.value < len(rows)] for row in rows]
    if not (rows and rows[0]) or {*map(len, rows), *map(len, table)} != {len(rows[0])}:
        raise Outside(phrase("has an automaton whose table is not written out"))
    monoid, elements, states = machine(table)
    for run, inside in _each(symbols, context):
        reader.fails(op(">=", _natural(reader, run, inside), len(elements)), inside)

    def element(run: Run) -> Vector:
        return (op("lookup", Text(table_text([elements])), 0, number(run.value)),)

    (product,) = sequences.total(monoid, 1, symbols, element, context.facts)
    return made("lookup", Text(table_text([states])), 0, product)
