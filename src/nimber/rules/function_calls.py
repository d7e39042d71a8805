"""Calling a user's function at a position, and reading what it gives as targets."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from types import FrameType
from typing import Any

from nimber.model.budget import current
from nimber.model.errors import InputError, NimberError
from nimber.model.game import Part, value_text
from nimber.model.phrases import joined, phrase, told
from nimber.rules.python.outer import uncached
from nimber.rules.python.signature import Signature
from nimber.rules.watched import OtherKind, WatchedList, WatchedTuple, asks_for_types, watched

_SEQUENCES = (tuple, list, WatchedTuple, WatchedList)


class WrongKind(InputError):
    """The function compares a tuple that it is given with a list, or a list with a tuple."""


class Caller:
    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        signature: Signature,
        params: Mapping[str, Any],
        *,
        watches: bool = False,
    ) -> None:
        """If it `watches`, a state raises `WrongKind` where it is compared with a sequence of the other kind."""
        self._watches = watches and not asks_for_types(function)
        self._function, self._name, self._signature = function, name, signature
        self._trailing = tuple(params.get(name) for name in signature.trailing)
        self._keywords = {name: value for name, value in params.items() if name not in signature.trailing}

    def _coordinates(self, part: Part) -> tuple[Any, ...]:
        """The function may change a list or a set that it is given, so each call has a new one."""
        if self._watches:
            return (watched(part, self._signature.state),) if self._signature.state else (*watched(part, tuple),)
        if self._signature.state is not None:
            return (thawed(part) if self._signature.state is list else part,)
        if self._signature.kind is set and isinstance(part[0], frozenset):
            return (set(part[0]),)
        return part

    def text(self, part: Part) -> str:
        return self._name + value_text(self._coordinates(part))

    def yielded(self, part: Part, streams: AbstractContextManager[None]) -> Iterator[Any]:
        """Each target as the function gives it. Its code runs only inside `streams`."""
        try:
            coordinates = self._coordinates(part)
            with streams:
                returned = self._call(coordinates)
            if inspect.isgenerator(returned):
                returned = yield from _stepped(returned, streams)
            if isinstance(returned, Iterable) and not isinstance(returned, str | bytes):
                self._refuse_slips(part, coordinates[:1], returned)
                yield from returned if type(returned) in (list, tuple, set) else _stepped(iter(returned), streams)
                return
        except OtherKind as other:
            raise WrongKind(self._mismatch(self.text(part), other)) from None
        except (NimberError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            cause = describe(error, inspect.unwrap(self._function))
            reason = phrase("{call} raised {cause}", call=self.text(part), cause=cause)
            raise InputError(joined(". ", filter(None, (reason, self._advice(error))))) from error
        if returned is not None:
            reason = phrase(
                "{call} returned {value}: yield each target, or return a list of targets",
                call=self.text(part),
                value=value_text(returned),
            )
            raise InputError(reason)

    def _call(self, coordinates: tuple[Any, ...]) -> Any:
        """A cache would give a used iterator at the next call, and cannot take a list: then it is passed over."""
        inner: Any = uncached(self._function)
        if inner is not self._function:
            if not any(isinstance(value, list | set | dict) for value in self._all(coordinates)):
                returned = self._function(*coordinates, *self._trailing, **self._keywords)
                if not isinstance(returned, Iterator):
                    return returned
            self._function = inner
        return inner(*coordinates, *self._trailing, **self._keywords)

    def _all(self, coordinates: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*coordinates, *self._trailing, *self._keywords.values())

    def _refuse_slips(self, part: Part, state: tuple[Any, ...], returned: Any) -> None:
        if isinstance(returned, Mapping) and not _is_a_set(returned):
            reason = phrase(
                "{call} returned a dict, whose keys or values could be the targets: "
                "return its .values(), or its .keys()",
                call=self.text(part),
            )
            raise InputError(reason)
        is_lent = self._signature.state is list or self._signature.kind is set
        if is_lent and type(returned) is list and sum(target is state[0] for target in returned) > 1:
            name = self._signature.argument
            reason = phrase(
                "{call} returned {name} itself for several moves: append {name}.copy()", call=self.text(part), name=name
            )
            raise InputError(reason)

    def _mismatch(self, call: str, other: OtherKind) -> str:
        signature, place = self._signature, _place(other, inspect.unwrap(self._function))
        if signature.state is None:
            return phrase(
                "{call} compares a tuple with a list{place}, and they are never equal: a coordinate is always a "
                "tuple, so put list(...) around it there",
                call=call,
                place=place,
            )
        return phrase(
            "{call} compares a {kind} with a {other}{place}, and they are never equal. "
            "If {name} is a {other}, write `{name}: {other}`, or else `{name}: {kind}`",
            call=call,
            kind=signature.state.__name__,
            other=other.kind.__name__,
            place=place,
            name=signature.argument,
        )

    def _advice(self, error: BaseException) -> str:
        signature = self._signature
        if isinstance(error, IndexError) and signature.state is not None and signature.rest is not None:
            return phrase("If {name} has a fixed length, give that with --arity", name=signature.argument)
        may_be_mistyped = (signature.state or signature.kind) is not None or "'int'" in told(error)
        if not isinstance(error, TypeError | AttributeError) or not signature.argument or not may_be_mistyped:
            return ""
        advice = signature.how_to_say(list if signature.state is tuple else tuple)
        return phrase("If {name} is of another type, {advice} or `{name}: str`", name=signature.argument, advice=advice)


class Metered:
    """Inside `with`, each line of Python is a step of work, so the budget can end the building of a huge list."""

    def __init__(self, streams: AbstractContextManager[None]) -> None:
        self._streams, self._tick = streams, current().tick

    def _on_line(self, *_: object) -> Any:
        self._tick()
        return self._on_line

    def __enter__(self) -> None:
        self._streams.__enter__()
        self._usual = sys.gettrace()
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        return None if frame.f_code is Metered.__exit__.__code__ else self._on_line

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._usual)
        self._streams.__exit__(None, None, None)


def _is_a_set(targets: Mapping[Any, Any]) -> bool:
    """Whether its values only mark the keys. A 1 could be a target."""
    return any(all(value is mark for value in targets.values()) for mark in (None, True))


def _stepped(items: Iterator[Any], streams: AbstractContextManager[None]) -> Any:
    """Yields each of `items`, and returns what they return."""
    while True:
        try:
            with streams:
                item = next(items)
        except StopIteration as end:
            return end.value
        yield item


def thawed(value: Any) -> Any:
    """Nested tuples as nested lists."""
    return [item if type(item) is not tuple else thawed(item) for item in value]


def frozen(value: Any) -> Any:
    """Lists as tuples and sets as frozensets, at any depth."""
    if type(value) in _SEQUENCES:
        return tuple(item if type(item) is int else frozen(item) for item in value)
    return frozenset(value) if type(value) is set else value


def unwatched(value: Any) -> Any:
    """A target with plain tuples for those that were watched."""
    if type(value) is list:
        return list(map(unwatched, value))
    return tuple(map(unwatched, value)) if type(value) in (tuple, WatchedTuple) else value


def depth(value: Any) -> int:
    """How deeply tuples and lists nest in `value`."""
    if not isinstance(value, tuple | list):
        return 0
    return 1 + max((depth(item) for item in value if type(item) is not int), default=0)


def describe(error: BaseException, source: object) -> str:
    """An exception from a user's code, with the last line of `source` (a function or path) that it left."""
    return joined("", (type(error).__name__, ": ", told(error), _place(error, source)))


def _place(error: BaseException, source: object) -> str:
    path = source if isinstance(source, str) else getattr(getattr(source, "__code__", None), "co_filename", "")
    place, frame = "", error.__traceback__
    while frame is not None:
        if frame.tb_frame.f_code.co_filename == path:
            place = phrase(" ({path}, line {line})", path=path, line=frame.tb_lineno)
        frame = frame.tb_next
    return place
