"""Printing answers."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from nimber.api.result import Result
from nimber.cli import progress
from nimber.model.errors import UndecidedError


def show(text: str, end: str = "\n") -> None:
    progress.clear()
    sys.stdout.write(text + end)


def show_json(data: Any) -> None:
    import json

    show(json.dumps(data))


def show_result(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result.to_json(language()))
    else:
        show(result.text(language()))


def language() -> str:
    """What --lang chose, or else the locale's language."""
    if (ctx := click.get_current_context(silent=True)) is not None and "language" in ctx.meta:
        return str(ctx.meta["language"])
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if name is None and sys.platform == "win32":
        from locale import getlocale

        name = getlocale()[0]
    return "zh" if (name or "").lower().startswith(("zh", "chinese")) else "en"


def use_colour() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # Its older console prints the escape codes as text.
        from rich.console import Console

        return not Console().legacy_windows
    return True


@contextmanager
def json_if_undecided(wanted: bool, keys: Mapping[str, Any]) -> Iterator[None]:
    """With `--json`, exit code 3 prints an object too: `keys`, and the message as `error`."""
    try:
        yield
    except UndecidedError as error:
        if wanted:
            show_json({**keys, "error": str(error)})
        raise
