"""Every error that nimber raises on purpose."""

from nimber.model.phrases import PhrasedError, english, phrase


class NimberError(PhrasedError):
    """The base of all of nimber's errors."""


class InputError(NimberError, ValueError):
    """A game, position, number, file or option that cannot be used as given."""


class RuleError(InputError):
    """A fault in rule or formula text, with the place where it is.

    `reason` is the message alone, and `source` the line of text. `line` and `column` count from 1.
    """

    def __init__(self, reason: str, text: str = "", offset: int = 0) -> None:
        super().__init__(reason, text, offset)
        start = text.rfind("\n", 0, offset) + 1
        self._reason = reason
        self.line = text.count("\n", 0, offset) + 1
        self.column = offset - start + 1
        self.source = text[start:].partition("\n")[0]
        self._several_lines = "\n" in text.strip()

    @property
    def reason(self) -> str:
        return english(self._reason)

    @reason.setter
    def reason(self, reason: str) -> None:
        self._reason = reason

    def _message(self) -> str:
        reason, line, column = self._reason, self.line, self.column
        headline = phrase("{reason} (column {column})", reason=reason, column=column)
        if self._several_lines:
            headline = phrase("{reason} (line {line}, column {column})", reason=reason, line=line, column=column)
        skip = max(0, column - 70)
        shown = "".join(c if c.isprintable() else " " for c in self.source[skip : skip + 100])
        return headline + f"\n  {shown}\n  {' ' * (column - 1 - skip)}^"


def told_reason(error: RuleError) -> str:
    """Its `reason`, still translatable."""
    return error._reason


class LimitError(InputError):
    """Input, or a value that a rule computes, is past one of the stated limits."""


class CyclesError(InputError):
    """Grundy values were asked for, but play can cycle."""


class UndecidedError(NimberError):
    """No exact answer was reached within the budget. The message says what was tried."""


class RefutedError(NimberError):
    """A stored law does not pass its proof. The message gives the reason."""


def missing_extra(feature: str, package: str, extra: str) -> InputError:
    return InputError(
        phrase(
            '{feature} needs {package}: in a checkout of nimber, run pip install ".[{extra}]"',
            feature=feature,
            package=package,
            extra=extra,
        )
    )
