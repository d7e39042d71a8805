"""The envelope of stored JSON: what it is, its version, and a checksum of its contents."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from nimber.model.errors import InputError


def checksum(contents: Mapping[str, Any]) -> str:
    """Of everything but the checksum itself. Spacing and the order of keys do not count."""
    rest = {key: value for key, value in contents.items() if key != "checksum"}
    return sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def sealed(kind: str, version: int, contents: Mapping[str, Any]) -> dict[str, Any]:
    whole = {"format": f"nimber {kind}", "version": version, **contents}
    return whole | {"checksum": checksum(whole)}


def opened(text: str, kind: str, newest: int, name: str) -> dict[str, Any]:
    """The object in `text`, if it is of this kind and of a version that this release reads."""
    try:
        contents = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a {kind} file: {error}") from None
    if not isinstance(contents, dict) or contents.get("format") != f"nimber {kind}":
        raise InputError(f"{name} is not a nimber {kind} file")
    if type(version := contents.get("version")) is not int or version < 1:
        raise InputError(f"{name} is damaged: it has no version")
    if version > newest:
        raise InputError(f"{name} has version {version}, and this nimber reads up to {newest}: upgrade nimber")
    return contents
