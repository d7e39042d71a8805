"""A game given as a Python function. The function is always what defines the moves."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from nimber.model.budget import current
from nimber.model.errors import InputError, NimberError
from nimber.model.game import Candidate, Parameters, Part, Parts, Ruleset, part_text, value_text
from nimber.rules.evaluator import TreeGame
from nimber.rules.python_reader import Reading, read_function
from nimber.rules.snapshot import Snapshot
from nimber.rules.targets import read_target
from nimber.rules.tree import Rule


class FunctionGame(Ruleset):
    """Positional arguments are the coordinates, and keyword-only arguments the parameters.

    A function that is read, and takes a string last, is a game on words. Its `letters` say what laws are about:
    the function itself is still called with any value.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        params: Parameters,
        *,
        misere: bool = False,
        signed: bool = False,
        hint: str = "",
    ) -> None:
        """`hint` holds letters that its words are known to have, beside those in its source."""
        self.function, self.misere, self.signed = function, misere, signed
        self.name = getattr(function, "__name__", type(function).__name__)
        try:
            arguments = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            raise InputError(f"{self.name} has no signature to take the coordinates from") from None
        self.names = tuple(a.name for a in arguments if a.kind <= a.POSITIONAL_OR_KEYWORD)
        self.rest = next((a.name for a in arguments if a.kind == a.VAR_POSITIONAL), None)
        if not self.names and self.rest is None:
            raise InputError(f"{self.name} takes no coordinates: write def {self.name}(n)")
        keywords = [a for a in arguments if a.kind == a.KEYWORD_ONLY]
        self.parameters = tuple(a.name for a in keywords)
        given = {a.name: a.default for a in keywords if a.default is not a.empty} | dict(params)
        self.params = Snapshot({name: given[name] for name in self.parameters if name in given})
        self._arguments = dict(self.params)
        self.unset = tuple(name for name in self.parameters if name not in given)
        for name, default in (defaults := getattr(function, "__kwdefaults__", None) or {}).items():
            if isinstance(default, Iterator) and default is given.get(name):
                defaults[name] = self.params[name]  # It is used up now, and the function may be needed again.
        self._reading: Reading | None = None
        self._tree: TreeGame | None = None
        if self.rest is None and (hint or _has_text(function)):
            self.letters = _letters(read_function(function).rule, hint)
        if self.letters is not None:
            self.names, self.rest = self.names[:-1], self.names[-1]

    @property
    def tree(self) -> TreeGame | None:
        """The same game as a rule tree, or None if the function is opaque."""
        if self._reading is None or self._reading.stale():
            self._reading, self._tree = read_function(self.function), None
            rule = self._reading.rule
            if rule is not None and rule.letters is not None:
                fits = self.letters is not None and set(rule.letters) <= set(self.letters)
                rule = rule._replace(letters=self.letters) if fits else None
            elif self.letters is not None:
                rule = None
            if rule is not None:
                try:
                    self._tree = TreeGame(rule, self.name, self.params, misere=self.misere, signed=self.signed)
                except InputError:  # A parameter is not made of integers.
                    return None
        return self._tree

    def with_params(self, params: Parameters) -> FunctionGame:
        params = {**self.params, **params}
        return FunctionGame(self.function, params, misere=self.misere, signed=self.signed, hint=self.letters or "")

    def fault(self, part: Part) -> str | None:
        if not self.signed and any(isinstance(value, int) and value < 0 for value in part):
            return "a coordinate is negative"
        return None

    def _yielded(self, part: Part) -> Iterator[Any]:
        try:
            returned = self.function(*part, **self._arguments)
            if inspect.isgenerator(returned):
                returned = yield from returned
            if isinstance(returned, Iterable) and not isinstance(returned, str | bytes):
                yield from returned
                return
        except (NimberError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"{self._call_text(part)} raised {describe(error, self.function)}") from error
        if returned is not None:
            raise InputError(
                f"{self._call_text(part)} returned {value_text(returned)}: "
                "yield each target, or return a list of targets"
            )

    def _call_text(self, part: Part) -> str:
        return self.name + value_text(part)

    def _targets(self, part: Part) -> Iterator[Parts]:
        self.require_parameters()
        budget = current()
        for target in self._yielded(part):
            budget.tick()
            try:
                parts = read_target(self, target, integers=False)
            except ValueError as error:
                raise InputError(f"at the position {part_text(part)}: {error}") from None
            yield parts

    def moves(self, part: Part) -> Iterator[Parts]:
        return (parts for parts in self._targets(part) if not any(map(self.fault, parts)))

    def candidates(self, part: Part) -> Iterator[Candidate]:
        for parts in self._targets(part):
            yield Candidate(parts, None, {}, next(filter(None, map(self.fault, parts)), None))


def _has_text(function: object) -> bool:
    """Whether `function` may use a string, which is quicker to see than to read it."""
    if not isinstance(function, FunctionType):
        return False
    values: list[object] = [function.__code__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            values.append(cell.cell_contents)
    for value in values:
        if isinstance(value, CodeType):
            values += [*value.co_consts, *map(function.__globals__.get, value.co_names)]
        elif type(value) is tuple:
            values += value
        elif isinstance(value, str) and value is not function.__doc__:
            return True
    return False


def _letters(rule: Rule | None, hint: str) -> str | None:
    """One letter in the source is only what the function looks for: it says nothing of the others."""
    if rule is None or rule.letters is None or (not hint and len(rule.letters) < 2):
        return None
    letters = "".join(dict.fromkeys(hint + rule.letters))
    if not letters.isprintable() or re.search(r"""[\s"'\\]""", letters):
        return None
    return letters


def describe(error: BaseException, source: object) -> str:
    """An exception from a user's code, with the last line of `source` (a function or path) that it left."""
    path = source if isinstance(source, str) else getattr(getattr(source, "__code__", None), "co_filename", "")
    place, frame = "", error.__traceback__
    while frame is not None:
        if frame.tb_frame.f_code.co_filename == path:
            place = f" ({path}, line {frame.tb_lineno})"
        frame = frame.tb_next
    return f"{type(error).__name__}: {error}{place}"
