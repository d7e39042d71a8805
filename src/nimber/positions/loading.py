"""Games from files: rule text, or a function in a Python file."""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Callable, Mapping
from types import FunctionType, MethodType
from typing import Any

from nimber.formats.files import read_bytes
from nimber.formats.text import decode, plain, rule_line, unquoted
from nimber.formats.words import refuse_respelled_letters
from nimber.model import limits
from nimber.model.errors import InputError, RuleError, told_reason
from nimber.model.phrases import joined, phrase, translated
from nimber.positions.naming import build, variant
from nimber.positions.script_guards import check_guarded
from nimber.positions.script_names import as_parameter
from nimber.positions.scripts import GUARD, run_script
from nimber.positions.setup import Setup
from nimber.rules.codes import looks_like_a_code
from nimber.rules.python.outer import uncached

_PYTHON_BYTES = 1 << 24
_ON_A_SHAPE = r"\(?(?:\w+, *)*\*\w+\)? on (?:grid|graph|tree)\b"
_STARTS_A_RULE = _ON_A_SHAPE + r"|\{|[\"'(*]*\w[\w,* )]*?(?:->| where\b| of *[\"'].*(?:->| where\b|[\"']$))"
_TITLE = r"[^\W\d][\w '\",.:!?()-]*(?<!,)|[-=]{3,}"
_MAY_MATTER = r"\b(?:where|if|mis[eè]re)\b"

Unwrap = Callable[[object], Setup | None]
"""Gives the game in a value that a Python file has made with `nimber.game`, and None for any other."""


def build_from_file(
    spec: str, params: Mapping[str, Any], unwrap: Unwrap, *, language: str = "en", **options: Any
) -> Setup:
    """`language` is that of the warnings about a Python file."""
    spec = spec if os.path.exists(spec) else unquoted(spec)
    if match := re.fullmatch(r"(.*\.py)(?::([\w.]*))?", spec, re.IGNORECASE | re.DOTALL):
        found = _function(match[1], match[2], unwrap, language)
        if (game := unwrap(found)) is None:
            return build(found, params, **options)
        return variant(game, params, **{name: value for name, value in options.items() if value is not False})
    typed = decode(read_bytes(spec, 4 * limits.RULE_LENGTH), spec)
    refuse_respelled_letters("\n".join(map(rule_line, typed.splitlines())))
    lines = _rule_lines(plain(typed))
    text, content = "\n".join(lines), "\n".join(filter(None, map(str.strip, lines)))
    if not content:
        raise InputError(phrase("{path} holds no rule", path=spec))
    try:
        return build(text if "->" in content else content, params, name=os.path.basename(spec), **options)
    except RuleError as error:
        error.reason = joined(": ", (spec, told_reason(error)))
        raise


def _rule_lines(text: str) -> list[str]:
    """The lines of a rule file, with comments and a title blanked, so that errors keep their places."""
    lines = list(map(rule_line, text.split("\n")))
    for at, line in enumerate(map(str.strip, lines)):
        if re.match(_STARTS_A_RULE, line, re.IGNORECASE) or (line and looks_like_a_code(line)):
            return [""] * at + lines[at:]
        if line and (not re.fullmatch(_TITLE, line) or re.search(_MAY_MATTER, line, re.IGNORECASE)):
            break
    return lines


def _function(path: str, name: str | None, unwrap: Unwrap, language: str) -> Any:
    script = run_script(decode(read_bytes(path, _PYTHON_BYTES), path).replace("\r\n", "\n"), path)
    module = script.module

    def is_function(value: object) -> bool:
        function = uncached(value)
        is_own = isinstance(function, FunctionType | MethodType) and function.__module__ == module.__name__
        return is_own or unwrap(value) is not None

    own = [key for key, value in vars(module).items() if is_function(value)]
    methods = [
        f"{key}.{method}"
        for key, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
        for method in vars(value)
        if not method.startswith("_") and is_function(getattr(value, method, None)) and not _needs_self(value, method)
    ]
    # Beside a plain function, a cached one is most likely the script's own solver.
    likely = [key for key in own if isinstance(value := getattr(module, key), FunctionType) or unwrap(value)]
    likely = likely or own or methods
    name = name or (likely[0] if len(likely) == 1 and "moves" not in own else "moves")
    *owners, last = name.split(".")
    if (unknown := script.names.from_input(name.partition(".")[0])) is not None:
        needed, line = unknown
        advice = as_parameter(needed, vars(module).get(needed))
        raise InputError(
            phrase(
                "{name} needs {needed}, which line {line} of {path} sets from the script's input, and it has "
                "none: put its value in that line's place, or {advice}",
                name=name,
                needed=needed,
                line=line,
                path=path,
                advice=advice,
            )
        )
    owner: object = module
    for key in owners:
        owner = getattr(owner, key, None)
    found = getattr(owner, last, None)
    if isinstance(owner, type) and _needs_self(owner, last):
        raise InputError(
            phrase(
                "{name} needs an object for its self: make it a @staticmethod whose arguments are the position, "
                "or add `game = {owner}(...)` to the file and name {path}:game.{method}",
                name=name,
                owner=owner.__name__,
                path=path,
                method=last,
            )
        )
    is_other_class = isinstance(found, type) and not hasattr(found, "__iter__") and not hasattr(found, "__getitem__")
    if not callable(found) or is_other_class:
        choice = phrase("write {path}:NAME with one of {names}", path=path, names=joined(", ", own + methods))
        if not own + methods:
            choice = phrase("it defines no function or static method")
        if script.exit_line is not None:
            choice = phrase("it exits at line {line}, so {advice}", line=script.exit_line, advice=GUARD)
        raise InputError(phrase("{path} has no function {name}: {choice}", path=path, name=name, choice=choice))
    for warning in check_guarded(name, script.names, vars(module), script.tree, path):
        print(translated(phrase("Warning: {warning}", warning=warning), language), file=sys.stderr)  # noqa: T201
    return found


def _needs_self(owner: type, name: str) -> bool:
    function = uncached(inspect.getattr_static(owner, name, None))
    return isinstance(function, FunctionType) and function.__code__.co_varnames[:1] == ("self",)
