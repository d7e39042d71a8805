"""Noticing a function whose moves change between calls, for which no answer would mean anything.

The first positions of each piece of work are asked twice, and later ones now and then. Some are remembered, and are
asked again as the work goes on. Order and repeats do not count.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, sum_text
from nimber.model.phrases import phrase

_FIRST_CALLS, _THEN_EVERY, _REMEMBERED = 32, 61, 256
_FEW_TARGETS, _MOST_TARGETS = 64, 100_000


class Unsteady(InputError):
    def __init__(self, call: str, target: str = "") -> None:
        super().__init__(call, target)

    def _message(self) -> str:
        call, target = self.args
        return phrase(
            "the moves of {call} change between calls: one call gives {target}, and another does not. They "
            "may depend only on the arguments: look for a cached generator, a shared iterator, random "
            "numbers, or a global or cached value that is changed",
            call=call,
            target=target or "[]",
        )


def asked_twice(ask: Callable[[], Iterable[Hashable]], call: str, text: Callable[[Any], str]) -> tuple[list[Any], bool]:
    """The first targets of a call, and whether those are all. Raises `Unsteady` if another call has others."""
    first = list(islice(one := iter(ask()), _FEW_TARGETS + 1))
    second = list(islice(other := iter(ask()), _FEW_TARGETS + 1))
    most = _FEW_TARGETS
    if first != second:  # They may only be in another order.
        most = _MOST_TARGETS
        first += islice(one, most)
        second += islice(other, most)
        for these, those in ((first, second), (second, first)):
            if len(those) <= most and (missing := set(these).difference(those)):
                raise Unsteady(call, min(map(text, missing)))
    return first, len(first) <= most


class Steadiness:
    """`ask` calls the function afresh, and `call_text` shows a call."""

    def __init__(self, ask: Callable[[Part], Iterable[Parts]], call_text: Callable[[Part], str]) -> None:
        self._ask, self._call_text = ask, call_text
        self._known: dict[Part, frozenset[Parts]] = {}
        self._calls = self._tests = 0

    def watched(self, part: Part, targets: Iterator[Parts]) -> Iterator[Parts]:
        """`targets`, which are those of a call at `part` that has not begun."""
        self._calls += 1
        known = self._known.get(part)
        if known is None and (self._calls <= _FIRST_CALLS or self._calls % _THEN_EVERY == 0):
            known = self._tested(part)
        return targets if known is None else self._compared(part, targets, known)

    def _tested(self, part: Part) -> frozenset[Parts] | None:
        """All the targets of `part`, unless they are many."""
        try:
            targets, are_all = asked_twice(lambda: self._ask(part), self._call_text(part), sum_text)
        except Unsteady:
            raise
        except InputError:  # A target that fails matters only once it is needed.
            return None
        if self._known:
            self._tests += 1
            earlier = next(islice(self._known, self._tests % len(self._known), None))
            for _ in self._compared(earlier, islice(self._ask(earlier), 2 * _MOST_TARGETS), self._known[earlier]):
                pass
        if are_all and len(targets) <= _FEW_TARGETS and len(self._known) < _REMEMBERED:
            self._known[part] = frozenset(targets)
        return frozenset(targets) if are_all else None

    def _compared(self, part: Part, targets: Iterator[Parts], known: frozenset[Parts]) -> Iterator[Parts]:
        seen = set()
        for target in targets:
            if target not in known:
                raise Unsteady(self._call_text(part), sum_text(target))
            seen.add(target)
            yield target
        if missing := known - seen:
            raise Unsteady(self._call_text(part), min(map(sum_text, missing)))
