"""Moves on a shape, in the user's names for its cells."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from nimber.formats.cells import read_cells, read_settings
from nimber.formats.numbers import split_words
from nimber.formats.text import composed, unquoted
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Candidate, Part, Parts, Ruleset
from nimber.model.messages import Message
from nimber.play.refusals.change import Change
from nimber.play.refusals.explain import why_not, why_not_loops
from nimber.positions.boards import split_leading
from nimber.rules.evaluator import TreeGame
from nimber.rules.printer import clause_text
from nimber.rules.shape_words import cell_variables


def named_candidates(rules: TreeGame, part: Part) -> Iterator[Candidate]:
    """A loop over the vertices of a graph has their names as its values."""
    shape = rules.shape
    assert shape is not None
    holders = {clause_text(clause): cell_variables(clause, rules.rest) for clause in rules.written.clauses}
    for candidate in rules.candidates(part):
        loops = dict(candidate.loops)
        for name in holders[candidate.clause or ""] & loops.keys():
            if isinstance(cell := loops[name], int) and 0 <= cell < shape.size:
                loops[name] = shape.names[cell]
        yield candidate._replace(loops=loops)


def results_meant(rules: Ruleset, part: Part, text: str) -> list[Parts]:
    """The result of the move that `text` writes out; or else the first two that it could mean.

    It gives all the cells, or some that change as `NAME=VALUE`, or the values of the clause's loops.
    """
    assert isinstance(rules, TreeGame)
    if "=" in text:
        return _with_settings(rules, part, text)
    try:
        if found := _written_out(rules, part, text):
            return found
    except InputError:
        if "/" in text and not any(_by_loops(rules, part, text)):
            raise
    return list(islice(_by_loops(rules, part, text), 2))


def why_not_meant(rules: Ruleset, part: Part, text: str) -> Message | None:
    """Why `text`, for which `results_meant` has found nothing, is no move. None if nothing can be said."""
    assert isinstance(rules, TreeGame) and rules.shape is not None
    if "=" in text:
        given = _settings(rules, text)
    else:
        try:
            pieces = _pieces(rules, text)
        except InputError:
            pieces = []
        if len(pieces) != 1 or len(pieces[0]) not in (len(part), rules.shape.size):
            return why_not_loops(rules, part, split_words(composed(text)))
        if len(pieces[0]) == len(part):
            return why_not(Change(rules, part, (pieces[0],)))
        given = dict(enumerate(pieces[0], len(rules.names)))
    target = tuple(given.get(place, value) for place, value in enumerate(part))
    return why_not(Change(rules, part, (target,), given))


def _settings(rules: TreeGame, text: str) -> dict[int, int]:
    """The numbers that `text` gives, by their places in the part."""
    assert rules.shape is not None
    count = len(rules.names)
    leading, rest = split_leading(text, count)
    if rest[:1] == "=" or len(leading) < count or _is_half_a_place(rules, rest):
        leading, rest = [], text
    wanted = {count + cell: value for cell, value in read_settings(rest, rules.shape).items()}
    return wanted | dict(enumerate(leading))


def _with_settings(rules: TreeGame, part: Part, text: str) -> list[Parts]:
    count, wanted = len(rules.names), _settings(rules, text)
    cells = tuple(wanted.get(place, part[place]) for place in range(count, len(part)))
    exact: dict[Parts, None] = {}
    near: dict[Parts, None] = {}
    for result in rules.moves(part):
        current().tick(len(wanted))
        if len(result) == 1 and all(result[0][place] == value for place, value in wanted.items()):
            (exact if result[0][count:] == cells else near)[result] = None
    all_change = all(part[place] != value for place, value in wanted.items() if place >= count)
    return list(islice(exact or (near if all_change and cells != part[count:] else ()), 2))


def _is_half_a_place(rules: TreeGame, text: str) -> bool:
    """In `0,1=0` the row is no leading number."""
    return rules.shape is not None and bool(rules.shape.cols) and text.partition("=")[0].strip(" )").isdigit()


def _pieces(rules: TreeGame, text: str) -> list[Part]:
    assert rules.shape is not None
    count = len(rules.names)
    typed: list[Part] = []
    for piece in text.split(" + "):
        leading, rest = split_leading(piece, count)
        if len(cells := read_cells(rest, rules.shape)) != rules.shape.size:
            leading, cells = [], read_cells(piece, rules.shape)
        typed.append((*leading, *cells))
    return typed


def _written_out(rules: TreeGame, part: Part, text: str) -> list[Parts]:
    """The leading numbers may be left out, where the cells settle the move."""
    count, typed = len(rules.names), _pieces(rules, text)
    found: dict[Parts, None] = {}
    for result in rules.moves(part):
        current().tick()
        if len(result) == len(typed) and all(
            cells in (after, after[count:]) for cells, after in zip(typed, result, strict=True)
        ):
            found[result] = None
    return list(islice(found, 2))


def _by_loops(rules: TreeGame, part: Part, text: str) -> Iterator[Parts]:
    seen: set[Parts] = set()
    words, whole = split_words(composed(text)), unquoted(composed(text)).split()
    for candidate in named_candidates(rules, part):
        current().tick()
        values = [composed(str(value)) for value in candidate.loops.values()]
        is_meant = values == words or " ".join(values).split() == whole or (text == "()" and not candidate.result)
        if is_meant and candidate.dropped is None and candidate.result not in seen:
            seen.add(candidate.result)
            yield candidate.result
