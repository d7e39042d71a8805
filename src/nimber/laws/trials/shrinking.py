"""Making a point smaller, for as long as something stays true of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from nimber.laws.trials.draws import Draws, size_of
from nimber.model.budget import OutOfWork, current
from nimber.proof.list_statement import Point

_FEW_LETTERS = 3
_LOWERINGS: tuple[Callable[[int], int], ...] = (
    lambda x: 0,
    lambda x: min(x, 1),
    lambda x: x // 2,
    lambda x: (x + 1) // 2,
    lambda x: max(x - 2, 0),
    lambda x: max(x - 1, 0),
)


def shrunk(draws: Draws, point: Point, holds: Callable[[Point], bool], seconds: float) -> Point:
    """The smallest member that is found, within `seconds` of work, at which `holds` is true as it is at `point`."""
    statement, tried = draws.statement, set[Point]()

    def serves(smaller: Point) -> bool:
        if smaller in tried or size_of(statement, smaller) >= size_of(statement, point):
            return False
        tried.add(smaller)
        return draws.parts(smaller) is not None and holds(smaller)

    with suppress(OutOfWork), current().share(seconds):
        passed = 0  # After a success it goes on from the same change, since those before it have just failed.
        while True:
            changes = islice(enumerate(_simpler(draws, point)), passed, None)
            if (found := next((change for change in changes if serves(change[1])), None)) is not None:
                passed, point = found
            elif passed:
                passed = 0
            else:
                break
    return point


def _simpler(draws: Draws, point: Point) -> Iterator[Point]:
    """The boldest changes first. Equal items are lowered together too, since many laws turn on a tie."""
    statement, letters = draws.statement, draws.statement.family.letters
    numbers, items = point[: len(statement.numbers)], statement.items(point)
    yield from (statement.with_items(numbers, half) for half in (items[: len(items) // 2], items[len(items) // 2 :]))
    if letters is None:
        yield from ((*numbers, *map(change, items)) for change in _LOWERINGS)
    else:
        yield from ((*numbers, letter * len(items)) for letter in letters[:_FEW_LETTERS])
    for width in sorted({len(items) // 4, 3, 2, 1} - {0}, reverse=True):
        for start in range(len(items) - width + 1):
            yield statement.with_items(numbers, items[:start] + items[start + width :])
    for place, letter in enumerate(items if letters is not None else ""):
        earlier = (letters or "").partition(letter)[0][:_FEW_LETTERS]
        yield from ((*numbers, items[:place] + other + items[place + 1 :]) for other in earlier)
    for place, value in enumerate(numbers if statement.is_word else point):
        floor = draws.least if place < len(statement.parameters) else 0
        for lower in _lower_numbers(value):
            if lower >= floor:
                yield (*point[:place], lower, *point[place + 1 :])
                if place >= len(numbers) and items.count(value) > 1:
                    yield (*numbers, *(lower if x == value else x for x in items))
                    yield (*point[:place], *_first_two_lowered(point[place:], lower))


def _first_two_lowered(items: Point, lower: int) -> list[int]:
    """The first item and the next that equals it, which keeps the parity of their count."""
    places = [place for place, item in enumerate(items) if item == items[0]][:2]
    return [lower if place in places else item for place, item in enumerate(items)]


def _lower_numbers(value: int) -> list[int]:
    steps = (12, 4, 3, 2, 1, *(1 << bits for bits in range(3, value.bit_length(), 2)))
    return sorted({x for x in (0, 1, 2, value // 2, value % 12, *(value - step for step in steps)) if 0 <= x < value})
