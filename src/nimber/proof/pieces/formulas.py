"""Reading a formula as the xor of one value for each piece."""

from __future__ import annotations

from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds.terms import Outside
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.heaps import Pieces
from nimber.rules.scalars import scalar
from nimber.rules.tree import (
    FALSE,
    TRUE,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Text,
    free_names,
    op,
    substitute,
    walk,
)

_SIZE, _RUN, _PLACE = Name("=size"), Name("=run"), Name("=place")
_NOT_PIECES = phrase("is not the xor of a value for each piece")


class _Each(NamedTuple):
    """A sequence that has `value` for each piece that passes `guard`. A piece is `_SIZE`, or of a word `_RUN`.

    With `every_letter`, the runs of the other letters are among them.
    """

    guard: Expr
    value: Expr
    every_letter: bool = False


def value_of_piece(statement: ListStatement, pieces: Pieces, formula: Expr) -> Expr:
    """Over the names of the heap. `formula` is the xor of it over all pieces, or for outcomes says that this is 0."""
    match op("not", formula) if statement.grundy else formula:
        case Op("==", (total, Num(0)) | (Num(0), total)) | Op("not", (total,)):
            items = _spread_over_xor(total)
        case _:
            raise Outside(_NOT_PIECES)
    whole, letters = Name(statement.family.rest), statement.family.letters or ""
    loops = (step for node in walk(items) if isinstance(node, Comprehension) for step in node.steps)
    if any(isinstance(step, For) and whole.id in step.names for step in loops):
        raise Outside(_NOT_PIECES)
    guard, value, every_letter = _each(items, whole, pieces.letter, letters)
    value = op("if", guard, value, 0)

    def of_letter(letter: str) -> Expr:
        def build(name: str, *args: Expr) -> Expr:
            match name, args:
                case "len", (run,) if run == _RUN:
                    return _SIZE
                case "index", (run, Num(0)) if run == _RUN and every_letter:
                    return Text(letter)
                case "==" | "!=", (Text(one), Text(other)):
                    return Num(int((one == other) == (name == "==")))
                case "if", _:
                    return scalar(name, *args)
            return Op(name, args)

        return substitute(value, {}, build)

    own, heap = of_letter(pieces.letter), pieces.heap.family.names[0]
    others = [of_letter(letter) for letter in letters if every_letter and letter != pieces.letter]
    if set(others) - {FALSE} or not free_names(own) <= {_SIZE.id, *pieces.heap.parameters}:
        raise Outside(_NOT_PIECES)
    return substitute(own, {_SIZE.id: Name(heap)})


def _spread_over_xor(total: Expr) -> Expr:
    match total:
        case Op("xor", (Op("star", (items,)),)):
            return items
    raise Outside(_NOT_PIECES)


def _each(items: Expr, whole: Name, letter: str, letters: str) -> _Each:
    match items:
        case Name() if items == whole and not letter:
            return _Each(TRUE, _SIZE)
        case Op("range", (Op("len", (listed,)),)) if listed == whole and not letter:
            return _Each(TRUE, _PLACE)
        case Op("runs", (word,)) if word == whole and letter:
            return _Each(TRUE, _RUN, every_letter=True)
        case Op("split", (word, Text(wall))) if (
            word == whole and len(wall) == 1 and {wall, letter} == set(letters) != {wall}
        ):
            return _Each(TRUE, _RUN)
        case Comprehension(result, (For((name,), source, False), *steps)):
            guard, value, every_letter = _each(source, whole, letter, letters)
            values = {name: _plain(value)}
            for step in steps:
                if isinstance(step, If):
                    guard = scalar("if", guard, _at(step.test, values, whole), 0)
                elif step.is_let and not step.unpack and isinstance(step.values, Op):
                    values = values | {step.names[0]: _plain(_at(step.values.args[0], values, whole))}
                else:
                    raise Outside(_NOT_PIECES)
            return _Each(guard, _at(result, values, whole), every_letter)
    raise Outside(_NOT_PIECES)


def _plain(value: Expr) -> Expr:
    """What is named on the way must never fail, since it may not be used."""
    if value not in (_SIZE, _RUN, _PLACE, op("len", _RUN)):
        raise Outside(_NOT_PIECES)
    return value


def _at(expr: Expr, values: dict[str, Expr], whole: Name) -> Expr:
    return substitute(
        expr, values, lambda name, *args: _SIZE if (name, args) == ("index", (whole, _PLACE)) else Op(name, args)
    )
