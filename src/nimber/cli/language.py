"""The language of all that a person reads on the command line."""

from __future__ import annotations

import os
import sys

import click

from nimber.model.phrases import translated


def language() -> str:
    """What --lang chose, or else the locale's language."""
    if (ctx := click.get_current_context(silent=True)) is not None and "language" in ctx.meta:
        return str(ctx.meta["language"])
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if name is None and sys.platform == "win32":
        from locale import getlocale

        name = getlocale()[0]
    return "zh" if (name or "").lower().startswith(("zh", "chinese")) else "en"


def language_for(output: str | None) -> str:
    """A file is the same in every language."""
    return language() if output in (None, "-") else "en"


def worded(text: str) -> str:
    return translated(text, language())
