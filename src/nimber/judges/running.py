"""Running the user's program on one input, with no shell, and leaving nothing of it behind."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Literal, NamedTuple

from nimber.formats.text import clipped
from nimber.model.errors import InputError
from nimber.model.phrases import foreign, phrase, told

Program = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
"""A command line, a path, or a list of arguments."""

_POLL = 0.02
_MOST_STDERR = 1 << 26
_KEPT_STDERR = 1 << 12
_SHELL_WORDS = {"|", "||", "&&", "&", ";", "<", ">", ">>", "2>", "2>&1"}
_SHLEX_FAULTS = (phrase("no closing quotation"), phrase("no escaped character"))


class Run(NamedTuple):
    """`stopped` says why the program was killed, if it was. `stderr` holds only the end of that stream."""

    stopped: Literal["timeout", "flood"] | None
    exit_code: int | None
    stdout: str
    stderr: str
    seconds: float


def split_command(program: Program, *, windows: bool = sys.platform == "win32") -> list[str]:
    r"""The arguments of a command line. Quotes group words. On Windows a backslash is part of a path.

    >>> split_command(r'C:\py\python.exe "my sol.py"', windows=True)
    ['C:\\py\\python.exe', 'my sol.py']
    """
    if isinstance(program, os.PathLike):
        words = [os.path.abspath(program)]
    elif isinstance(program, str):
        words = [program] if os.path.isfile(program) else _words(program, windows)
    elif isinstance(program, Sequence) and all(isinstance(word, str | os.PathLike) for word in program):
        words = [os.fspath(word) for word in program]
    else:
        raise InputError(
            phrase("a program is a command line or a list of arguments, not a {kind}", kind=type(program).__name__)
        )
    if not words or not words[0] or any("\0" in word for word in words):
        raise InputError(phrase('no program is named: write its command line, such as ./sol or "python sol.py"'))
    return words


def _words(line: str, windows: bool) -> list[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        said = told(error).lower()
        reason = next((fault for fault in _SHLEX_FAULTS if fault == said), said)
        raise InputError(
            phrase("cannot read the command line {line!r}: {reason}", line=clipped(line), reason=reason)
        ) from None
    if operator := next((word for word in words if word in _SHELL_WORDS and word in line.split()), None):
        raise InputError(
            phrase(
                "the program runs without a shell, so {operator} has no meaning: put it in a script", operator=operator
            )
        )
    return words


def _cannot_start(name: str, error: OSError) -> InputError:
    hint = ""
    if name.endswith(".py"):
        hint = phrase(': write "python {name}"', name=name)
    elif name.endswith((".cpp", ".cc", ".c", ".rs", ".java", ".go")):
        hint = phrase(": compile it first")
    elif os.path.isfile(name) and not os.path.dirname(name):
        hint = phrase(": write ./{name}", name=name)
    reason = foreign(str(error.strerror))
    return InputError(phrase("cannot run {name} ({reason})", name=clipped(name, 200), reason=reason) + hint)


@contextmanager
def _held_signals() -> Iterator[list[int]]:
    """A signal that would end this process is noted, and takes effect on leaving, once the program is dead."""
    held: list[int] = []
    fatal = [kind for kind in signal.Signals if kind.name in ("SIGTERM", "SIGHUP")]
    in_main = threading.current_thread() is threading.main_thread()
    taken = [kind for kind in fatal if in_main and signal.getsignal(kind) == signal.SIG_DFL]
    for kind in taken:
        signal.signal(kind, lambda number, _: held.append(number))
    try:
        yield held
    finally:
        for kind in taken:
            signal.signal(kind, signal.SIG_DFL)
        for number in held:
            signal.raise_signal(number)


def run(command: Sequence[str], text: str, seconds: float, most_output: int) -> Run:
    """Run `command` on `text`. Files take the place of pipes, so that nothing the program does can block us."""
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr, _held_signals() as held:
        stdin.write(text.encode())
        stdin.seek(0)
        started = monotonic()
        try:
            process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True)
        except OSError as error:
            raise _cannot_start(command[0], error) from None
        stopped: Literal["timeout", "flood"] | None = None
        try:
            while stopped is None and process.returncode is None and not held:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL)
                if _length(stdout) > most_output or _length(stderr) > _MOST_STDERR:
                    stopped = "flood"
                elif process.returncode is None and monotonic() - started > seconds:
                    stopped = "timeout"
            spent = monotonic() - started
        finally:
            _kill(process)
        stdout.seek(0)
        stderr.seek(max(_length(stderr) - _KEPT_STDERR, 0))
        out, err = stdout.read(most_output), stderr.read(_KEPT_STDERR)
    code = None if stopped else process.returncode
    return Run(stopped, code, out.decode("utf-8-sig", "replace"), err.decode(errors="replace"), spent)


def _length(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End the program, and whatever it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.returncode is None:
        import psutil

        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
    process.kill()
    process.wait()
