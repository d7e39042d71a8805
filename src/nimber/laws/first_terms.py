"""The first P-positions, or the first Grundy values, that an automaton accepts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from nimber.model.budget import current
from nimber.model.game import Part
from nimber.proof.automaton import Automaton
from nimber.proof.boxes import Boxed

_MOST_BITS = 80


def is_symmetric(automaton: Automaton, width: int) -> bool:
    """Whether the order of the first `width` tracks never matters. One swap and one turn make every order."""
    if width < 2:
        return False
    tracks = automaton.tracks
    orders = {(tracks[1], tracks[0], *tracks[2:]), (*tracks[1:width], tracks[0], *tracks[width:])}
    return all((automaton ^ automaton.renamed(order)).empty for order in orders)


def _members(automaton: Automaton, width: int, top: int) -> Iterator[Part]:
    for member in Boxed(automaton, [0] * width, [top] * width).members():
        current().tick(4 * top.bit_length())
        yield member


def first_positions(automaton: Automaton, wanted: int, rising: int) -> list[Part]:
    """By their largest number, and then in dictionary order. Only those whose first `rising` numbers rise."""
    width, found, bits = len(automaton.tracks), list[Part](), 1
    while len(found) < wanted and bits <= _MOST_BITS:
        members = _members(automaton, width, (1 << bits) - 1)
        found = [member for member in members if list(member[:rising]) == sorted(member[:rising])]
        bits += 1 + bits // 16  # Only a sparse set gets so far.
    return sorted(found, key=lambda member: (max(member), member))[:wanted]


def first_values(automaton: Automaton, wanted: int) -> list[Part]:
    """Positions by their sum, and then in dictionary order, each with its value after it."""
    width = len(automaton.tracks) - 1
    for doublings in count():
        top = (2 << doublings) - 1
        found = [member for member in _members(automaton, width, top) if sum(member[:-1]) <= top]
        if len(found) >= wanted or top >> _MOST_BITS:
            break
    return sorted(found, key=lambda member: (sum(member[:-1]), member))[:wanted]
