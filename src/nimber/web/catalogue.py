"""The catalogue, as the page's menu."""

from __future__ import annotations

import re
from typing import Any

from nimber.catalog.entry import Entry
from nimber.catalog.index import entries
from nimber.model.game import Ruleset
from nimber.play.coins import is_coin_game

_SMALL = 30

EXAMPLES = (
    {
        "rule": "*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..m",
        "summary": ("Any number of heaps: take from 1 to m from one of them.", "任意多堆：从一堆中取 1 到 m 个。"),
        "fields": {"p.m": "2"},
    },
    {
        "rule": 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"',
        "summary": ("A word: turn two neighbouring + into -.", "字符串：把两个相邻的 + 变成 -。"),
        "fields": {},
    },
    {
        "rule": 's of "01" -> s[:i] + "01" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "10"',
        "summary": ("A word: move a 1 one place to the right, onto a 0.", "字符串：把一个 1 向右移一格，与 0 交换。"),
        "fields": {},
    },
)
"""Rules on lists and words, which the menu offers as a start for one's own."""


def example_position(entry: Entry) -> str | None:
    """The position in the entry's example, if it is small enough to play by hand."""
    words = entry.example.partition(" -")[0].split()[1:]
    small = all(word == "+" or (word.isdigit() and int(word) <= _SMALL) for word in words)
    return " ".join(words) if small and entry.on is None else None


def _group(rules: Ruleset) -> str:
    if rules.on is not None:
        return "shapes"
    if is_coin_game(rules):
        return "coins"
    return "lists" if rules.rest is not None else "rows" if rules.may_split else "heaps"


def _listing(entry: Entry) -> dict[str, Any]:
    fields = {f"p.{name}": value for name, value in re.findall(r"-p (\w+)=(\S+)", entry.example)}
    if entry.opening:
        fields["start"] = entry.opening
    rules = entry.build({})
    if rules.on == "grid":
        fields["on"] = entry.example.partition("--on ")[2]
    if (heaps := len((example_position(entry) or "").split())) > 1 and rules.one_coordinate and not rules.may_split:
        fields["heaps"] = str(heaps)
    return {
        "name": entry.name,
        "chinese": next((alias for alias in entry.aliases if not alias.isascii()), None),
        "rule": entry.rule,
        "summary": entry.summary,
        "fields": fields,
        "group": _group(rules),
    }


def catalogue() -> list[dict[str, Any]]:
    """Each game that needs no shape, with its summary in both languages, and the `fields` that choosing it sets."""
    return [_listing(entry) for entry in entries() if entry.on is None]


def boards() -> list[dict[str, Any]]:
    """The same for the games on a shape, which have no chart."""
    return [_listing(entry) for entry in entries() if entry.on is not None]
