"""Dropping the moves that repeat others, in time that does not grow with the length of the sum."""

from collections.abc import Iterable, Iterator

from nimber.model.budget import current
from nimber.model.game import Move, Part, Parts


def _one_to_the_left(parts: Parts, move: Move) -> Move | None:
    """The move in the part before that would lead to the same position, if there is one."""
    at, result = move
    if at == 0:
        return None
    if not result:
        return Move(at - 1, ()) if parts[at - 1] == parts[at] else None
    return Move(at - 1, (parts[at - 1], *result[:-1])) if result[-1] == parts[at] else None


def distinct(parts: Parts, moves: Iterable[Move]) -> Iterator[Move]:
    """`moves`, less each one that leads to the same ordered position as an earlier one.

    Two moves do so exactly when one, shifted to the left part by part, becomes the other.

    >>> [move.part for move in distinct(((1,), (1,), (2,)), [Move(0, ()), Move(1, ()), Move(2, ())])]
    [0, 2]
    """
    seen: set[Move] = set()
    for move in moves:
        same: Move | None = move
        while same is not None and same not in seen:
            current().tick(2 + len(same.result))
            seen.add(same)
            same = _one_to_the_left(parts, same)
        if same is None:
            yield move


def in_first_copies(parts: Parts, moves: Iterable[Move]) -> Iterator[Move]:
    """`moves`, less those in a part that equals an earlier one: they differ only in the order of the parts."""
    first: dict[Part, int] = {}
    return (move for move in moves if first.setdefault(parts[move.part], move.part) == move.part)
