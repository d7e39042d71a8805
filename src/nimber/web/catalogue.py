"""The catalogue, as the page's menu."""

from __future__ import annotations

import re
from typing import Any

from nimber.catalog.entry import Entry
from nimber.catalog.index import entries

_SMALL = 30


def example_position(entry: Entry) -> str | None:
    """The position in the entry's example, if it is small enough to play by hand."""
    words = entry.example.partition(" -")[0].split()[1:]
    small = all(word == "+" or (word.isdigit() and int(word) <= _SMALL) for word in words)
    return " ".join(words) if small else None


def _listing(entry: Entry) -> dict[str, Any]:
    fields = {f"p.{name}": value for name, value in re.findall(r"-p (\w+)=(\S+)", entry.example)}
    if entry.opening:
        fields["start"] = entry.opening
    if (heaps := len((example_position(entry) or "").split())) > 1:
        rules = entry.build({})
        if rules.one_coordinate and not rules.may_split:
            fields["heaps"] = str(heaps)
    return {
        "name": entry.name,
        "chinese": next((alias for alias in entry.aliases if not alias.isascii()), None),
        "rule": entry.rule,
        "summary": entry.summary,
        "fields": fields,
    }


def catalogue() -> list[dict[str, Any]]:
    """Each game that needs no shape, with its summary in both languages, and the `fields` that choosing it sets."""
    return [_listing(entry) for entry in entries() if entry.on is None]
