"""A survey's two files: the list of games, and the results as JSON Lines."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import FileIO
from typing import Any

from nimber.formats.files import PathName, trying_to
from nimber.formats.numbers import read_number, read_parameters
from nimber.formats.stored import opened
from nimber.formats.text import clipped, plain, rule_line, unquoted
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

Row = dict[str, Any]

VERSION = 2
TASKS = {"period": 1, "discover": 1, "quotient": 2}
"""Each with the least version that holds it, in which its rows are written."""
PROCESS_DIED = "the process died twice on this game"
WORKERS_DIED = "each Dask worker that held this game died"
FAULT = "a fault in nimber"
"""How the errors of mishaps begin. Stored rows are known by these words, so they must not change."""
_KIND = "survey"
_OPENING = f'{{"format": "nimber {_KIND}"'.encode()
_LONGEST_ROW = 1 << 29
_SHAPE = {"line": int, "game": str, "task": str, "options": dict}
# In `n -> n -p for p in 1..3`, -p is a subtraction.
_OPTION = re.compile(r"""\s(--[a-z][a-zè-]+|-mis[eè]re\b|-p(?=\s*['"]?\w+\s*=(?!=)))=?""", re.IGNORECASE)
_HEADERS = ("game", "games", "code", "codes", "rule", "rules", "游戏", "规则")


def _unquoted(text: str) -> str:
    return unquoted(text).strip()


def listed_games(lines: Iterable[str]) -> dict[int, str]:
    """The games by line number, less comments and a header such as `game`."""
    bare = ("\n".join(rule_line(row).strip() for row in plain(line).split("\n")) for line in lines)
    games = {number: text for number, rows in enumerate(bare, 1) if (text := rows.strip().rstrip(","))}
    if games and _unquoted(games[first := min(games)]).lower().rstrip(":") in _HEADERS:
        del games[first]
    return games


def read_line(line: str) -> tuple[str, dict[str, Any]]:
    """The game on a line, and its options. Quotes are optional.

    >>> read_line("'{1,3,4}' --misere")
    ('{1,3,4}', {'params': {}, 'misere': True})
    >>> read_line("n -> n -p for p in 1..m -p m=3")
    ('n -> n -p for p in 1..m', {'params': {'m': 3}})
    """
    spec, *rest = _OPTION.split(_unquoted(line))
    options: dict[str, Any] = {}
    settings = []
    for written, value in zip(rest[::2], map(_unquoted, rest[1::2]), strict=True):
        flag = re.sub("-+mis[eè]re", "--misere", written.lower())  # A word processor makes one dash of two.
        if flag in ("-p", "--param"):
            settings.append(value)
        elif flag in ("--misere", "--signed"):
            if value:
                raise InputError(
                    phrase("{flag} takes no value, and {value!r} follows it", flag=flag, value=clipped(value))
                )
            options[flag[2:]] = True
        elif flag not in ("--start", "--arity", "--heaps"):
            raise InputError(
                phrase(
                    "a line takes -p, --misere, --start, --arity, --heaps and --signed, not {flag}", flag=clipped(flag)
                )
            )
        elif not value or flag[2:] in options:
            raise InputError(phrase("{flag} takes one value", flag=flag))
        else:
            options[flag[2:]] = value if flag == "--start" else read_number(value)
    return _unquoted(spec), {"params": read_parameters(settings), **options}


def make_row(line: int, game: str, task: str, options: Mapping[str, Any], result: Mapping[str, Any]) -> Row:
    head = {"format": f"nimber {_KIND}", "version": TASKS[task], "line": line, "game": game, "task": task}
    head["options"] = dict(options)
    return head | {key: value for key, value in result.items() if key not in head}


def is_mishap(row: Mapping[str, Any]) -> bool:
    """Whether this is an error that may be the machine's and not the game's, so that another try could do better."""
    return str(row.get("error")).startswith((PROCESS_DIED, WORKERS_DIED, FAULT))


class Results:
    """A results file, open for more rows. `rows` are those that it held."""

    def __init__(self, file: FileIO, name: str, *, regular: bool) -> None:
        self._file, self._name = file, name
        self.rows: list[Row] = []
        if regular:
            self._lock()
            self._resume()

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(phrase("another survey is writing to {name}", name=self._name)) from None
            except OSError:  # Some network file systems have no locks.
                pass

    def _resume(self) -> None:
        """Read every row, and only then mend the end of the file."""
        whole, last = 0, b"\n"
        # Latin-1 gives back every byte, and text mode knows every kind of line end.
        with open(self._file.fileno(), encoding="latin-1", newline="", closefd=False) as reader:
            reader.seek(0)
            for number, data in enumerate(iter(lambda: reader.readline(_LONGEST_ROW).encode("latin-1"), b""), 1):
                if not data.endswith((b"\n", b"\r")) and len(data) < _LONGEST_ROW and self._torn(data):
                    self._file.truncate(whole)
                    break
                if data.strip():
                    self.rows.append(self._row(data, number))
                whole, last = whole + len(data), data[-1:]
        if last != b"\n":
            self._write(b"\n")

    def _torn(self, data: bytes) -> bool:
        """Whether `data` is the start of a row. A power cut can leave zero bytes in place of the rest."""
        with suppress(ValueError, RecursionError):
            json.JSONDecoder().raw_decode(data.decode("latin-1"))
            return False
        start = data.rstrip(b"\0")[: len(_OPENING)]
        return _OPENING.startswith(start) and bool(start or self.rows)

    def _row(self, data: bytes, number: int) -> Row:
        name = phrase("line {number} of {name}", number=number, name=self._name)
        try:
            row = opened(data.decode("utf-8-sig", errors="replace"), _KIND, VERSION, name)
            shaped = all(type(row.get(key)) is kind for key, kind in _SHAPE.items())
            if not shaped or not isinstance(row.get("verdict", row.get("error")), str):
                raise InputError(phrase("{name} is damaged: it lacks a key that every row has", name=name))
            if row["task"] not in TASKS:
                raise InputError(
                    phrase("{name} is damaged: its task is {task!r}", name=name, task=clipped(row["task"], 40))
                )
        except InputError as error:
            raise InputError(phrase("{error}. The file was left as it is", error=error)) from None
        return row

    def _write(self, data: bytes) -> None:
        while data:
            data = data[self._file.write(data) :]

    def add(self, row: Row) -> None:
        with trying_to("write", self._name):
            self._write(json.dumps(row).encode() + b"\n")


@contextmanager
def open_results(path: PathName) -> Iterator[Results]:
    """A file that holds anything but rows is refused unchanged. A pipe or device is only written to."""
    name = os.fspath(path)
    regular = os.path.isfile(path) or not os.path.exists(path)
    with trying_to("write", name):
        file = FileIO(path, "a+" if regular else "a")
    with file:
        with trying_to("write", name):
            results = Results(file, name, regular=regular)
        yield results
