"""Why a function could not be read into a rule, and at which line."""

from __future__ import annotations

import ast
import linecache
import os
from collections.abc import Iterator
from contextlib import contextmanager

from nimber.model.phrases import phrase

_LONGEST_QUOTE = 60


class Opaque(Exception):
    """The function leaves the language. `reason` has no subject: the line is that."""

    def __init__(self, reason: str, node: ast.AST | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line: int | None = getattr(node, "lineno", None)
        self.path: str | None = None

    def __str__(self) -> str:
        if self.line is None or self.path is None:
            return phrase("it {reason}", reason=self.reason)
        text = " ".join(linecache.getline(self.path, self.line).split()).replace("; ", ";")
        if len(text) > _LONGEST_QUOTE:
            text = text[: _LONGEST_QUOTE - 3] + "..."
        if self.path.startswith("<"):
            return phrase("line {line} (`{text}`) {reason}", line=self.line, text=text, reason=self.reason)
        file = os.path.basename(self.path)
        return phrase(
            "line {line} of {file} (`{text}`) {reason}", line=self.line, file=file, text=text, reason=self.reason
        )


@contextmanager
def blaming(node: ast.AST | None, path: str | None = None) -> Iterator[None]:
    """Give this place to an `Opaque` that has none yet."""
    try:
        yield
    except Opaque as error:
        error.line = error.line or getattr(node, "lineno", None)
        error.path = error.path or path
        raise
