"""Running a user's Python file for the sake of its functions.

A contest script goes on to read its input and print its answers. Here it has no input and no arguments, and what it
prints goes to standard error. A statement that asks for input is passed over, with those that depend on it.
"""

from __future__ import annotations
import __future__

import ast
import atexit
import errno
import linecache
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import reduce
from operator import or_
from types import ModuleType
from typing import Any, NamedTuple

from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase
from nimber.positions.script_names import Names
from nimber.positions.script_stopping import Stopped, stopping_at_input
from nimber.rules.function_calls import describe
from nimber.rules.streams import Input, NoInput, StandIns

GUARD = phrase('put the code that is not for nimber under `if __name__ == "__main__":`')
_FUTURE_FLAGS = reduce(or_, (getattr(__future__, name).compiler_flag for name in __future__.all_feature_names))


class Script(NamedTuple):
    module: ModuleType
    tree: ast.Module
    names: Names
    exit_line: int | None
    """Where it stopped by `sys.exit`, if it did."""


def run_script(source: str, path: str) -> Script:
    module = ModuleType("_nimber_game_" + re.sub(r"\W", "_", os.path.abspath(path)))
    module.__file__, sys.modules[module.__name__] = path, module
    linecache.cache[path] = (len(source), None, [line + "\n" for line in source.split("\n")], path)
    try:
        tree = ast.parse(source, path)
        flags = compile(tree, path, "exec", dont_inherit=True).co_flags & _FUTURE_FLAGS
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(_not_run(path, error)) from error
    names = Names(tree)
    with _apart(module, path) as given:
        for statement in tree.body:
            if names.depends_on_input(statement):
                names.pass_over(statement)
                continue
            if _reopened(statement) == "stdout":  # It would empty the file that holds the user's last answers.
                continue
            asked = given.asked
            try:
                _run(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), module, given)
            except (Exception, SystemExit, Stopped) as error:
                if isinstance(error, OSError) and _reopened(statement) == "stdin":
                    continue
                if isinstance(error, SystemExit) and not error.code and given.asked == asked:
                    return Script(module, tree, names, statement.lineno)
                if given.asked == asked:
                    has_functions = any(isinstance(x, ast.FunctionDef) for x in tree.body[: tree.body.index(statement)])
                    sentences = [_not_run(path, error)]
                    if has_functions or isinstance(error, OSError):
                        sentences.append(phrase("If the function does not need that line, {advice}", advice=GUARD))
                    raise InputError(joined(". ", sentences)) from error
            if given.asked > asked:
                names.pass_over(statement)
    return Script(module, tree, names, None)


def _not_run(path: str, error: BaseException) -> str:
    return phrase("{path} could not be run: {error}", path=path, error=describe(error, path))


def _reopened(statement: ast.stmt) -> str | None:
    """The stream in `sys.stdin = open(...)`."""
    match statement:
        case ast.Assign(
            [ast.Attribute(ast.Name("sys"), stream)], ast.Call(ast.Name("open"), [ast.Constant(str()), *_])
        ):
            return stream
    return None


def _run(code: Any, module: ModuleType, given: Input) -> None:
    """One statement, and the threads that it starts: scripts run `main` in one for the sake of a deeper stack."""
    before = set(threading.enumerate())
    try:
        with _descriptors_apart(), stopping_at_input(given, vars(module)):
            exec(code, vars(module))
            for thread in set(threading.enumerate()) - before:
                if not thread.daemon and getattr(getattr(thread, "_target", None), "__module__", "") == module.__name__:
                    thread.join()
    except OSError as error:
        given.asked += error.errno == errno.EBADF
        raise


class _Arguments(list[str]):
    """`sys.argv`, where an argument that is missing counts as input."""

    given: Input

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and index >= len(self):
            self.given.refuse()
        return super().__getitem__(index)


@contextmanager
def _apart(module: ModuleType, path: str) -> Iterator[Input]:
    """Whatever the script does to these parts of the process is undone."""
    stand_ins, arguments = StandIns(sys.stderr), _Arguments([path])
    arguments.given = stand_ins.input
    register, report = atexit.register, threading.excepthook

    def at_exit(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Callable[..., Any]:
        """The script's own would print after nimber has."""
        is_own = getattr(function, "__module__", None) == module.__name__ or function is print
        return function if is_own else register(function, *args, **keywords)

    def thread_failed(failure: Any) -> None:
        if failure.exc_type not in (NoInput, Stopped):
            report(failure)

    with ExitStack() as stack:
        stack.enter_context(stand_ins)
        for owner, name, value in [
            (sys, "argv", arguments),
            (sys, "stderr", sys.stderr),
            (sys, "__stdin__", sys.stdin),
            (sys, "__stdout__", sys.stdout),
            (atexit, "register", at_exit),
            (threading, "excepthook", thread_failed),
        ]:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
        stack.callback(sys.path.remove, folder)
        yield stand_ins.input


@contextmanager
def _descriptors_apart() -> Iterator[None]:
    """For `open(0)`, `os.read` and `os.write`. Reading fails, since what stands in is open only for writing."""
    with ExitStack() as stack:
        stack.callback(os.close, unreadable := os.open(os.devnull, os.O_WRONLY))
        for descriptor, other in ((0, unreadable), (1, 2)):
            with suppress(OSError):  # A program without a console may have none.
                stack.callback(os.close, kept := os.dup(descriptor))
                stack.callback(os.dup2, kept, descriptor)
                os.dup2(other, descriptor)
        yield
