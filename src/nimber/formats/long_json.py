"""JSON that may be long, made a piece at a time so that the budget can end it."""

import json
from collections.abc import Mapping
from typing import Any

from nimber.model.budget import current

_PIECE = 1 << 16


def json_text(data: Mapping[str, Any]) -> str:
    """What `json.dumps` gives. The items of a list are taken to be about as long as its first."""
    pieces: list[str] = []
    for key, value in data.items():
        pieces.append(f"{', ' if pieces else ''}{json.dumps(key)}: ")
        if not (isinstance(value, list) and value):
            pieces.append(json.dumps(value))
            continue
        size = len(json.dumps(value[0])) + 2
        current().reserve(2 * size * len(value), "the JSON")  # In pieces, and joined.
        step = max(_PIECE // size, 1)
        for start in range(0, len(value), step):
            pieces += [", " if start else "[", json.dumps(value[start : start + step])[1:-1]]
            current().tick(len(pieces[-1]) >> 4)
        pieces.append("]")
    return "".join(["{", *pieces, "}"])
