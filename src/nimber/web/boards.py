"""Shapes and moves as the page draws them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from nimber.formats.cells import cell_name, settings_text
from nimber.formats.text import clipped
from nimber.model.game import Move
from nimber.model.shape import Shape
from nimber.play.handles import Handle, handles
from nimber.positions.sums import Sum, part_words, parts_json
from nimber.views.layout import hung, kept_apart, spread
from nimber.web.failures import Reply

_MOST_CELLS, _MOST_VERTICES = 900, 120
_CLOSEST = 0.7
"""A vertex is drawn about half as wide as an edge is long."""


def drawing(shape: Shape) -> Reply:
    """The place and the name of each cell, and the edges. A shape that is too large to draw has no `points`."""
    reply: Reply = {"kind": shape.kind, "size": shape.size, "cols": shape.cols}
    if shape.size > (_MOST_CELLS if shape.cols else _MOST_VERTICES):
        return reply
    cells = range(shape.size)
    edges = [(cell, other) for cell in cells for other in shape.neighbours(cell) if cell <= other]
    if shape.cols:
        points = [[cell % shape.cols, cell // shape.cols] for cell in cells]
    elif shape.kind == "tree":
        points = hung(shape.order, shape.children, shape.depth).tolist()
    else:
        points = kept_apart(spread(shape.size, edges), _CLOSEST).round(3).tolist()
    names = [cell_name(shape, cell) for cell in cells]
    return reply | {"points": points, "names": names, "edges": [] if shape.kind == "grid" else edges}


def described(position: Sum, moves: Sequence[Move]) -> list[Reply]:
    """On a word or a shape, `handles` has each set of places that stands for a move. A shape's move has a `label`."""
    rules = position.home.rules
    handles_in = cache(lambda index: handles(rules, position.parts[index]))
    listed = []
    for move in moves:
        entry: Reply = {"part": move.part, "result": parts_json(move.result)}
        if rules.letters is not None or rules.shape is not None:
            entry["handles"] = handles_in(move.part)(move.result)
        if rules.shape is not None:
            entry["label"] = _label(position, rules.shape, move, entry["handles"])
        listed.append(entry)
    return listed


def _label(position: Sum, shape: Shape, move: Move, found: Sequence[Handle]) -> str:
    """The names of the cells to point at. Unless the move only clears cells, what it leaves in them.

    A pass has none.
    """
    part = position.parts[move.part]
    if move.result == (part,):
        return ""
    names = " ".join(cell_name(shape, cell) for cell in found[0]) if found else ""
    if len(move.result) == 1:
        before, after = part[-shape.size :], move.result[0][-shape.size :]
        changed = [cell for cell in range(shape.size) if before[cell] != after[cell]]
        only_clears = all((before[cell], after[cell]) == (1, 0) for cell in changed)
        text = names if names and only_clears else settings_text(shape, after, changed)
    else:
        text = names
    text = text or " + ".join(part_words(position.home, piece) for piece in move.result) or "∅"
    return clipped(text if len(position.parts) == 1 else f"{move.part + 1}: {text}")
