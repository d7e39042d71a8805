"""Errors as the page gets them: with their kind, the field at fault, and their place in a rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nimber.model.budget import OutOfBudget, OutOfTime, OutOfWork
from nimber.model.errors import InputError, NimberError, RuleError, UndecidedError, told_reason
from nimber.model.messages import LANGUAGES
from nimber.model.phrases import phrase, told, translated

Reply = dict[str, Any]

EVERY_LANGUAGE = "all"
"""As the field `lang`, it asks for each text as an object with a key for each language."""


class _FieldError(InputError):
    """The error in `__cause__` belongs to the field that `args[0]` names."""


class UnsetError(InputError):
    """The parameter that `args[0]` names has no value."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except (_FieldError, UnsetError):
        raise
    except InputError as error:
        raise _FieldError(field) from error


def worded(language: str, wording: Callable[[str], Any] | str) -> Any:
    """`wording` is a phrase, or gives its text for a language. `language` is the field `lang`."""
    if language == EVERY_LANGUAGE:
        return {each: worded(each, wording) for each in LANGUAGES}
    known = language if language in LANGUAGES else LANGUAGES[0]
    return translated(wording, known) if isinstance(wording, str) else wording(known)


def failure(error: BaseException, language: str) -> Reply:
    """The page has its own words for every `kind` but "input", "undecided" and "fault"."""

    def of_kind(kind: str, wording: str) -> Reply:
        return {"kind": kind, "text": worded(language, wording)}

    match error:
        case _FieldError(__cause__=BaseException() as cause):
            return failure(cause, language) | {"field": error.args[0]}
        case UnsetError():
            return of_kind("unset", phrase("the parameter {name} has no value", name=error)) | {"name": told(error)}
        case RuleError():
            return of_kind("input", told_reason(error)) | {
                "line": error.line,
                "column": error.column,
                "source": error.source,
            }
        case OutOfBudget():
            return of_kind("time" if isinstance(error, OutOfTime | OutOfWork) else "memory", told(error))
        case NimberError():
            return of_kind("undecided" if isinstance(error, UndecidedError) else "input", told(error))
    return of_kind("fault", phrase("a fault in nimber: {kind}: {error}", kind=type(error).__name__, error=error))
