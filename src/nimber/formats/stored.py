"""The envelope of stored JSON: what it is, its version, and a checksum of its contents."""

from __future__ import annotations

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from nimber.model.errors import InputError
from nimber.model.phrases import foreign, joined, phrase, told

_FILES = {"law": phrase("law file"), "checkpoint": phrase("checkpoint file"), "survey": phrase("survey file")}


def checksum(contents: Mapping[str, Any]) -> str:
    """Of everything but the checksum itself. Spacing and the order of keys do not count."""
    rest = {key: value for key, value in contents.items() if key != "checksum"}
    return sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def sealed(kind: str, version: int, contents: Mapping[str, Any]) -> dict[str, Any]:
    whole = {"format": f"nimber {kind}", "version": version, **contents}
    return whole | {"checksum": checksum(whole)}


def _why_not_json(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return foreign(told(error))
    place = phrase(
        "line {line} column {column} (char {offset})", line=error.lineno, column=error.colno, offset=error.pos
    )
    return joined(": ", (foreign(error.msg), place))


def opened(text: str, kind: str, newest: int, name: str) -> dict[str, Any]:
    """The object in `text`, if it is of this kind and of a version that this release reads."""
    file = _FILES[kind]
    try:
        contents = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = _why_not_json(error)
        raise InputError(
            phrase("{name} is damaged, or is not a {file}: {reason}", name=name, file=file, reason=reason)
        ) from None
    if not isinstance(contents, dict) or contents.get("format") != f"nimber {kind}":
        raise InputError(phrase("{name} is not a nimber {file}", name=name, file=file))
    if type(version := contents.get("version")) is not int or version < 1:
        raise InputError(phrase("{name} is damaged: it has no version", name=name))
    if version > newest:
        raise InputError(
            phrase(
                "{name} has version {version}, and this nimber reads up to {newest}: upgrade nimber",
                name=name,
                version=version,
                newest=newest,
            )
        )
    return contents
