"""Why a move on a shape is not legal, if it is typed by some cells or by the values of its loops."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from nimber.formats.numbers import is_number, read_number
from nimber.formats.text import clipped, composed
from nimber.model.game import Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.refusals.change import Change
from nimber.play.refusals.conditions import Conditions
from nimber.play.refusals.fits import Fault, Fit, faults, loop_names, nearest, reasons, scopes
from nimber.play.refusals.wording import because, said
from nimber.rules.shape_words import cell_variables
from nimber.rules.tree import Clause, For, Op

_MOVES_SEEN = 40
"""They only choose the wording, so they need not be all."""

say = Wording(
    "cells",
    chose=("chose {typed}", "选了 {typed}"),
    set=("set {name} to {value}", "把 {name} 设为 {value}"),
    not_free=("that cell is not free", "这一格不是空格"),
    already=("it holds {value} already", "它已经是 {value} 了"),
    no_vertex=("{word} is no vertex", "{word} 不是顶点"),
)


def already_set(change: Change) -> Message:
    """A cell is typed as if it changed, but has that value."""
    shape, count = change.rules.shape, len(change.rules.names)
    cells = {place: value for place, value in change.given.items() if place >= count}
    kept = [place for place, value in cells.items() if change.part[place] == value]
    if shape is None or change.is_whole or not kept or len(set(cells.values())) > 1:
        raise Declined
    turns = {
        (old, new)
        for result in islice(change.rules.moves(change.part), _MOVES_SEEN)
        for after in result
        for old, new in zip(change.part[count:], after[count:], strict=True)
        if old != new
    }
    place, value = kept[0], cells[kept[0]]
    if all(new != value for _, new in turns):
        raise Declined
    why = say("not_free" if shape.kind == "grid" and turns == {(1, 0)} else "already", value=value, place=place)
    return because(said(say("set", name=change.name(place), value=value)), said(why))


def wrong_loops(change: Change, words: Sequence[str]) -> Message:
    """`words` are the values of the loops of some clause, as `nimber moves` shows them."""
    formulas, did = change.formulas, said(say("chose", typed=clipped(" ".join(words))))
    fits, strangers = [], []
    for clause in formulas.tree.rule.clauses:
        if len(loop_names(clause)) != len(words) or not words:
            continue
        values = _values(change, clause, words)
        strangers += [word for word, value in zip(words, values, strict=True) if value is None]
        if None in values:
            continue
        typed = dict(zip(loop_names(clause), values, strict=True))

        def choices(loop: For, _: object, typed: dict[str, Any] = typed) -> list[Any]:
            return [] if loop.unpack else [typed[loop.names[0]]]

        for names in scopes(formulas, clause.steps, formulas.names_at(change.part), choices):
            result: Parts = ()
            with suppress(Declined):
                result = formulas.result(clause.target, names[-1])
            if failed := faults(formulas, clause, names):
                if not _is_empty_loop(change, failed[0]):
                    fits.append(Fit(clause, failed, result))
            elif (where := formulas.tree.rule.where) is not None:
                for names_after in map(formulas.names_at, result):
                    if not formulas.value(where, names_after):
                        return because(did, Conditions(formulas, names_after).unmet(where))
    if not fits and strangers and change.rules.on != "grid":
        return because(did, said(say("no_vertex", word=clipped(strangers[0]))))
    return because(did, reasons(change, nearest(fits)))


def _is_empty_loop(change: Change, fault: Fault) -> bool:
    """No value would do for it, so its clause was not the one meant."""
    if not fault.is_bound or not isinstance(fault.test, Op):
        return False
    return isinstance(values := change.formulas.value(fault.test.args[1], fault.names), range) and not values


def _values(change: Change, clause: Clause, words: Sequence[str]) -> list[int | None]:
    shape = change.rules.shape
    assert shape is not None
    holders = cell_variables(clause, change.rules.rest)
    cells = {composed(str(name)): cell for cell, name in enumerate(shape.names)} if holders else {}
    values: list[int | None] = []
    for name, word in zip(loop_names(clause), words, strict=True):
        if name in holders:
            values.append(cells.get(word))
        elif is_number(word):
            values.append(read_number(word))
        else:
            raise Declined
    return values
