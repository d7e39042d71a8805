"""The parameters of a game, as they were when it was made."""

from __future__ import annotations

from collections.abc import (
    Callable,
    ItemsView,
    Iterator,
    KeysView,
    Mapping,
    MutableMapping,
    MutableSequence,
    MutableSet,
    ValuesView,
)
from copy import copy
from operator import is_
from typing import Any

from nimber.model.errors import LimitError
from nimber.model.game import Parameters
from nimber.model.phrases import phrase
from nimber.rules.binding import few_items


def copied(name: str, value: Any, array: Callable[[Any], Any] = copy) -> Any:
    """`value` in new containers of the same types. An iterator becomes a tuple, and any other object is shared."""

    def inner(item: Any) -> Any:
        return item if type(item) is int else copied(name, item, array)

    if isinstance(value, Iterator):
        return few_items(name, value, inner)
    if isinstance(value, tuple):
        items = tuple(map(inner, value))
        return value if all(map(is_, items, value)) else getattr(value, "_make", tuple)(items)
    if isinstance(value, ValuesView):
        return tuple(map(inner, value))
    if isinstance(value, KeysView):
        return dict.fromkeys(value).keys()
    if isinstance(value, ItemsView):
        return inner(dict(value)).items()
    if isinstance(value, Mapping | MutableSequence):
        twin = copy(value) if isinstance(value, MutableMapping | MutableSequence) else dict(value)
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            if (new := inner(item)) is not item:
                twin[key] = new
        return twin
    if hasattr(value, "__array_interface__"):
        return array(value)
    return copy(value) if isinstance(value, MutableSet) else value


class Snapshot(Mapping[str, Any]):
    """It keeps copies and hands out copies, so that nobody else can change what it holds."""

    def __init__(self, params: Parameters) -> None:
        try:
            self._values = {name: copied(name, value) for name, value in params.items()}
        except RecursionError:
            raise LimitError(phrase("a parameter nests too deeply, or holds itself")) from None

    def __getitem__(self, name: str) -> Any:
        return copied(name, self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        """Arrays are compared as lists, since their own `==` gives no truth value."""
        ours, theirs = (copied("", params, lambda array: array.tolist()) for params in (self, other))
        return bool(ours == theirs)
