"""The fields of a law file, each read with the type that it must have."""

from __future__ import annotations

from typing import Any

from nimber.model.errors import InputError
from nimber.model.phrases import phrase

_KINDS = {
    int: phrase("a whole number"),
    bool: phrase("true or false"),
    str: phrase("a string"),
    list: phrase("a list"),
    dict: phrase("an object"),
}


class Fields:
    def __init__(self, contents: dict[str, Any]) -> None:
        self._contents = contents

    def __contains__(self, key: str) -> bool:
        return self._contents.get(key) is not None

    def get(self, key: str, kind: type, *, optional: bool = False) -> Any:
        """With `optional` it may be null, but it must be there."""
        if key not in self._contents:
            raise InputError(phrase("it has no {key!r}", key=key))
        if type(value := self._contents[key]) is not kind and not (optional and value is None):
            raise InputError(phrase("its {key!r} is not {kind}", key=key, kind=_KINDS[kind]))
        return value


def integers(values: Any, what: str, below: int, least: int = 0) -> list[int]:
    if not isinstance(values, list) or not all(type(value) is int and least <= value < below for value in values):
        raise InputError(phrase("{what} must be a list of whole numbers below {below}", what=what, below=below))
    return values
