"""Morphisms with a coding: that of an automaton on one track, which is exact, and those that only fit a word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from nimber.model.budget import current
from nimber.proof.automaton import Automaton, everything

T = TypeVar("T")

_MOST_LETTERS, _LONGEST_IMAGE, _LARGEST_SIZE = 8, 8, 24
_LATEST_START, _WIDEST_WINDOW = 12, 3
_SHORTEST_WORD, _LEAST_USES = 200, 4

Images = dict[int, Sequence[int]]


class Morphism(NamedTuple, Generic[T]):
    """The letters are numbers. The `coding` of the fixed point that begins with 0 spells a word from `start` on."""

    images: tuple[tuple[int, ...], ...]
    coding: tuple[T, ...]
    start: int = 0

    @property
    def size(self) -> int:
        return sum(map(len, self.images))


def of_automaton(automaton: Automaton) -> Morphism[bool] | None:
    """It spells whether 0, 1, 2... are accepted. None if it is large.

    A letter is a state, and its image lists the states after each valid digit. The valid strings of one length are
    the first numbers in order, so if each is one digit more than a valid string, their states are the image of those.
    """
    valid = everything(automaton.numeration, automaton.tracks)
    states, images, dead = [(0, 0)], [], valid.dead()
    for state, spelling in states:
        after = [(int(x), int(y)) for x, y in zip(automaton.table[state], valid.table[spelling], strict=True)]
        after = [pair for pair in after if pair[1] != dead]
        states += [pair for pair in dict.fromkeys(after) if pair not in states]
        if len(states) > _MOST_LETTERS or not valid.accepting[spelling]:
            return None
        images.append(tuple(map(states.index, after)))
    found = Morphism(tuple(images), tuple(bool(automaton.accepting[state]) for state, _ in states))
    return found if images[0][0] == 0 and len(images[0]) > 1 and found.size <= _LARGEST_SIZE else None


def fitting(word: Sequence[T]) -> Morphism[T] | None:
    """The smallest that is found to spell `word`, but for a few first items. A letter is a window of a few items.

    >>> fitting([bin(n).count("1") % 2 for n in range(256)])
    Morphism(images=((0, 1), (1, 0)), coding=(0, 1), start=0)
    """
    if len(word) < _SHORTEST_WORD:
        return None
    recodings = list(_recodings(word))
    for size in range(3, _LARGEST_SIZE + 1):
        for start, coding, letters in recodings:
            for images in _images(letters, {}, 0, 0, size) if len(coding) < size else ():
                if len(images) == len(coding):
                    return Morphism(tuple(tuple(images[letter]) for letter in range(len(coding))), coding, start)
    return None


def _recodings(word: Sequence[T]) -> Iterator[tuple[int, tuple[T, ...], list[int]]]:
    """A start, the item that each letter stands for, and the word from there in those letters."""
    for width in range(1, _WIDEST_WINDOW + 1):
        for start in range(_LATEST_START + 1):
            current().tick(len(word) // 2)
            windows = list(zip(*(word[start + shift :] for shift in range(width)), strict=False))
            letters = {window: letter for letter, window in enumerate(dict.fromkeys(windows))}
            if 2 <= len(letters) <= _MOST_LETTERS:
                yield start, tuple(window[0] for window in letters), [letters[window] for window in windows]


def _images(word: Sequence[int], images: Images, read: int, written: int, room: int) -> Iterator[Images]:
    """Each way to add images of `room` letters in all, so that `word` is its own image.

    So far, the image of `word[:read]` is `word[:written]`.
    """
    while written < len(word) and (image := images.get(word[read])) is not None:
        current().tick()
        if word[written : written + len(image)] != image[: len(word) - written]:
            return
        read, written = read + 1, written + len(image)
    if written >= len(word):
        uses = Counter(word[:read])
        if all(uses[letter] >= _LEAST_USES for letter in images):  # An image that is used once fits anything.
            yield images
        return
    for length in range(1 if read else 2, min(_LONGEST_IMAGE, room) + 1):
        current().tick(4)
        longer = images | {word[read]: word[written : written + length]}
        yield from _images(word, longer, read + 1, written + length, room - length)
