"""Printing answers."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nimber.cli import progress
from nimber.model.errors import UndecidedError


def show(text: str, end: str = "\n") -> None:
    progress.clear()
    sys.stdout.write(text + end)


def show_json(data: Any) -> None:
    import json

    show(json.dumps(data))


def show_result(result: Any, as_json: bool) -> None:
    """Print a result that has `text` and `to_json`."""
    if as_json:
        show_json(result.to_json())
    else:
        show(result.text())


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def json_if_undecided(wanted: bool, keys: Mapping[str, Any]) -> Iterator[None]:
    """With `--json`, exit code 3 prints an object too: `keys`, and the message as `error`."""
    try:
        yield
    except UndecidedError as error:
        if wanted:
            show_json({**keys, "error": str(error)})
        raise
