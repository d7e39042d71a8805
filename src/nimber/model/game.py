"""What every engine may ask of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from nimber.arith.decimal import brief
from nimber.model.algebra import WHOLE, XOR, Adviser, Algebra
from nimber.model.algebra import Move as Move
from nimber.model.algebra import Outcome as Outcome
from nimber.model.algebra import Part as Part
from nimber.model.algebra import Parts as Parts
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.messages import PARTS_SHOWN
from nimber.model.phrases import joined, phrase
from nimber.model.shape import Shape, kind_word

T = TypeVar("T")

Parameters = Mapping[str, Any]

P_CELL, N_CELL, D_CELL, NO_POSITION, UNDECIDED = 0, 1, 2, -1, -2
"""The codes in a table of outcomes. The last two also stand in a table of Grundy values."""

FEW_PARTS = 8
"""A sum of no more parts than this is not worth charging to the budget part by part."""
_RUN = 32
_LETTERS_SHOWN = 80

OUTCOMES: tuple[Outcome, ...] = ("P", "N", "D")


class Candidate(NamedTuple):
    """A target as the rule produced it. `dropped` says why it is not a move, if it is not."""

    result: Parts
    clause: str | None
    loops: Mapping[str, Any]
    dropped: str | None


class Ruleset(ABC):
    """A game with its parameters and its convention of play."""

    name: str
    names: tuple[str, ...] = ()
    rest: str | None = None
    """The name of a final `*h`, which takes any number of further coordinates; or of a final word."""
    letters: str | None = None
    """Those that the word may have, if `rest` is one. It is then one coordinate, a `str`."""
    on: str | None = None
    """The kind of shape whose cells `rest` fills, if it has one."""
    shape: Shape | None = None
    """That shape, once it is given."""
    misere: bool = False
    signed: bool = False
    has_goals: bool = False
    may_split: bool = True
    """False only if every move is known to leave at most one part."""
    params: Parameters = MappingProxyType({})
    parameters: tuple[str, ...] = ()
    """The names of all parameters, in order of first appearance."""
    unset: tuple[str, ...] = ()
    """The parameters that have no value."""
    state: type | None = None
    """`tuple` or `list`, for a Python function that takes the coordinates together in one."""
    trailing: tuple[str, ...] = ()
    """The parameters that a position may give after its coordinates, as a call of the Python function would."""
    oracles: Sequence[Adviser] = ()
    """An `Oracle` for what is known about this game beyond its rule: a theorem, or a law that the user supplied."""

    @abstractmethod
    def moves(self, part: Part) -> Iterator[Parts]:
        """The result of each move, in the rule's order, repeats included. Goals are not looked at."""

    @abstractmethod
    def fault(self, part: Part) -> str | None:
        """Why `part`, which has the right length, is not a position; None if it is one."""

    @abstractmethod
    def candidates(self, part: Part) -> Iterator[Candidate]:
        """Every target of `part`, legal or not."""

    def with_params(self, params: Parameters) -> Ruleset:
        """The same rule, with more of its parameters set."""
        raise NotImplementedError

    def goal(self, parts: Parts) -> Outcome | None:
        """The outcome for the player to move if one of `parts` has ended the game at a goal."""
        return None

    @cached_property
    def laws(self) -> dict[Hashable, Any]:
        """The proved laws of this game that have been found or supplied, kept here by `solver/finding.py`."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy finds its laws again, for they hold compiled code."""
        return {name: value for name, value in vars(self).items() if name != "laws"}

    @property
    def opacity(self) -> str:
        """For a Python function that cannot be read into a rule, a clause that says why. Otherwise it is empty."""
        return ""

    @property
    def one_coordinate(self) -> bool:
        return len(self.names) == 1 and self.rest is None

    @property
    def algebra(self) -> Algebra[Any, Any]:
        """How the parts of a sum combine, as long as play cannot cycle."""
        return WHOLE if self.misere or self.has_goals else XOR

    @property
    def signature(self) -> str:
        return header_text(self.names, self.rest, self.letters, self.on)

    def takes(self, count: int) -> bool:
        """Whether a part may have `count` coordinates."""
        if self.letters is not None:
            return count == len(self.names) + 1
        if self.shape is not None:
            return count == len(self.names) + self.shape.size
        return count == len(self.names) or (self.rest is not None and count > len(self.names))

    def require_grundy(self) -> None:
        if self.algebra.has_grundy:
            return
        if self.misere:
            raise InputError(phrase("there are no Grundy values in misère play"))
        raise InputError(phrase("there are no Grundy values in a game with goals"))

    def refuse_shape(self, what: str) -> None:
        """`what` cannot be had for a game on a shape."""
        if self.on is not None:
            reason = phrase(
                "a game on a {kind} has no {what}: solve, moves, play and export --search take such a game",
                kind=kind_word(self.on),
                what=what,
            )
            raise InputError(reason)

    def require_numbers(self) -> None:
        """Refuse a Python function whose positions are known not to be numbers, and for which no words are known."""
        return None

    def require_parameters(self) -> None:
        """Refuse a game that still lacks its shape, or the value of a parameter."""
        if self.on is not None and self.shape is None:
            if self.on == "grid":
                advice = phrase("add --on 5x7 (in Python, on=(5, 7))")
            else:
                advice = phrase("add --on FILE (in Python, on=), which lists its edges")
            reason = phrase("the game is played on a {kind}, and none is given", kind=kind_word(self.on))
            raise InputError(joined(": ", (reason, advice)))
        if self.unset:
            name = self.unset[0]
            reason = phrase(
                "the parameter {name} has no value: set it with -p {name}=3 (in Python, params=), "
                "or mend the name if it is a typo",
                name=name,
            )
            raise InputError(reason)


def header_text(names: Sequence[str], rest: str | None, letters: str | None, on: str | None = None) -> str:
    """What stands before the arrow of a rule.

    >>> header_text(["t"], "h", None), header_text([], "s", "01")
    ('t, *h', 's of "01"')
    """
    if rest is None:
        return ", ".join(names)
    if on is not None:
        return ", ".join([*names, f"*{rest} on {on}"])
    return ", ".join([*names, f"*{rest}" if letters is None else f'{rest} of "{letters}"'])


def foreign_letter(word: str, letters: str) -> str | None:
    """Why `word` is not one over `letters`; None if it is."""
    if not (rest := word.lstrip(letters)):
        return None
    return phrase(
        'its letter {place} is {letter!r}, which is not one of "{letters}"',
        place=len(word) - len(rest) + 1,
        letter=rest[0],
        letters=letters,
    )


def cells_of(box: Sequence[int]) -> Iterator[Part]:
    """Each cell in row order. `product` and `np.ndindex` would first list every side, at 40 bytes an item.

    >>> list(cells_of((2, 2)))
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    if not box:
        return iter([()])
    return ((*head, last) for head in cells_of(box[:-1]) for last in range(box[-1]))


def length_steps(part: Part) -> int:
    """The steps of work that its length adds to each handling of `part`: none for a few small numbers.

    >>> length_steps((8, 13)), length_steps((1,) * 1000), length_steps((1 << 100_000,))
    (0, 62, 48)
    """
    try:
        bits = sum(map(int.bit_length, part))
    except TypeError:  # A Python function's coordinates may be words, tuples or anything else.
        return sum(len(x) if hasattr(x, "__len__") else 1 for x in part) // 16
    return len(part) // 16 + bits // 2048


def counted(parts: Sequence[Part]) -> Iterable[Part]:
    """`parts`, charged to the budget as they are used, unless they are few."""
    if len(parts) <= FEW_PARTS:
        return parts
    return chain.from_iterable(_charged(parts[start : start + _RUN]) for start in range(0, len(parts), _RUN))


def _charged(run: Sequence[Part]) -> Sequence[Part]:
    current().tick(len(run) + length_steps(tuple(chain.from_iterable(run))))
    return run


def once_each(items: Iterable[Hashable], find: Callable[[int], Iterable[T]]) -> Iterator[tuple[int, T]]:
    """Each index of `items` with each thing that `find` gives for it. Equal items share what was found first.

    >>> list(once_each("aba", lambda index: [10 * index]))
    [(0, 0), (1, 10), (2, 0)]
    """
    known: dict[Hashable, list[T]] = {}
    for index, item in enumerate(items):
        current().tick()
        if (found := known.get(item)) is not None:
            yield from ((index, each) for each in found)
            continue
        found = known[item] = []
        for each in find(index):
            found.append(each)
            yield index, each


def value_text(value: object) -> str:
    """A coordinate, or a tuple or list of them, for a message."""
    if isinstance(value, int):
        return brief(value)
    if isinstance(value, tuple | list):
        inside = ", ".join(map(value_text, value[:40])) + (", ..." if len(value) > 40 else "")
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, str) and len(value) > _LETTERS_SHOWN:
        return phrase("{start!r}... ({count:,} letters)", start=value[:_LETTERS_SHOWN], count=len(value))
    return repr(value)


def part_text(part: Part) -> str:
    """A part for a message.

    >>> part_text((3,)), part_text((3, 5))
    ('3', '(3, 5)')
    """
    return value_text(part[0] if len(part) == 1 else part)


def sum_text(parts: Sequence[Part]) -> str:
    """A position for a message. A long one is cut, and says so.

    >>> sum_text([(3,), (4,)]), sum_text([(7,)] * 1000)[-25:]
    ('3 + 4', '7 + 7 + ... (1,000 parts)')
    """
    text = " + ".join(map(part_text, parts[:PARTS_SHOWN]))
    if len(parts) <= PARTS_SHOWN:
        return text
    return phrase("{start} + ... ({count:,} parts)", start=text, count=len(parts))
