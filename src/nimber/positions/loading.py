"""Games from files: rule text, or a function in a Python file."""

from __future__ import annotations

import linecache
import os
import re
import sys
from collections.abc import Callable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from nimber.formats.files import read_bytes
from nimber.formats.text import decode, plain, rule_line, unquoted
from nimber.formats.words import refuse_respelled_letters
from nimber.model import limits
from nimber.model.errors import InputError, RuleError
from nimber.positions.naming import build, variant
from nimber.positions.setup import Setup
from nimber.rules.codes import looks_like_a_code
from nimber.rules.function_game import describe

_PYTHON_BYTES = 1 << 24
_ON_A_SHAPE = r"\(?(?:\w+, *)*\*\w+\)? on (?:grid|graph|tree)\b"
_STARTS_A_RULE = _ON_A_SHAPE + r"|\{|[\"'(*]*\w[\w,* )]*?(?:->| where\b| of *[\"'].*(?:->| where\b|[\"']$))"
_TITLE = r"[^\W\d][\w '\",.:!?()-]*(?<!,)|[-=]{3,}"
_MAY_MATTER = r"\b(?:where|if|mis[eè]re)\b"

Unwrap = Callable[[object], Setup | None]
"""Gives the game in a value that a Python file has made with `nimber.game`, and None for any other."""


def build_from_file(spec: str, params: Mapping[str, Any], unwrap: Unwrap, **options: Any) -> Setup:
    spec = spec if os.path.exists(spec) else unquoted(spec)
    if match := re.fullmatch(r"(.*\.py)(?::(\w*))?", spec, re.IGNORECASE | re.DOTALL):
        found = _function(match[1], match[2], unwrap)
        if (game := unwrap(found)) is None:
            return build(found, params, **options)
        return variant(game, params, **{name: value for name, value in options.items() if value is not False})
    typed = decode(read_bytes(spec, 4 * limits.RULE_LENGTH), spec)
    refuse_respelled_letters("\n".join(map(rule_line, typed.splitlines())))
    lines = _rule_lines(plain(typed))
    text, content = "\n".join(lines), "\n".join(filter(None, map(str.strip, lines)))
    if not content:
        raise InputError(f"{spec} holds no rule")
    try:
        return build(text if "->" in content else content, params, name=os.path.basename(spec), **options)
    except RuleError as error:
        error.reason = f"{spec}: {error.reason}"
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


def _function(path: str, name: str | None, unwrap: Unwrap) -> Any:
    source = decode(read_bytes(path, _PYTHON_BYTES), path).replace("\r\n", "\n")
    module = ModuleType("_nimber_game_" + re.sub(r"\W", "_", os.path.abspath(path)))
    module.__file__, sys.modules[module.__name__] = path, module
    linecache.cache[path] = (len(source), None, [line + "\n" for line in source.split("\n")], path)
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} could not be run: {describe(error, path)}") from error
    finally:
        sys.path.remove(folder)
    own = [
        key
        for key, value in vars(module).items()
        if unwrap(value) or (isinstance(value, FunctionType) and value.__module__ == module.__name__)
    ]
    name = name or (own[0] if len(own) == 1 else "moves")
    if not callable(found := vars(module).get(name)):
        choice = f"write {path}:NAME with one of {', '.join(own)}" if own else "it defines no function"
        raise InputError(f"{path} has no function {name}: {choice}")
    return found
