"""Every error that nimber raises on purpose."""

from nimber.model.phrases import phrase


class NimberError(Exception):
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
        self.reason = reason
        self.line = text.count("\n", 0, offset) + 1
        self.column = offset - start + 1
        self.source = text[start:].partition("\n")[0]
        self._several_lines = "\n" in text.strip()

    @property
    def headline(self) -> str:
        """The reason and its place, without the line of text."""
        reason, line, column = self.reason, self.line, self.column
        if self._several_lines:
            return phrase("{reason} (line {line}, column {column})", reason=reason, line=line, column=column)
        return phrase("{reason} (column {column})", reason=reason, column=column)

    def __str__(self) -> str:
        skip = max(0, self.column - 70)
        shown = "".join(c if c.isprintable() else " " for c in self.source[skip : skip + 100])
        return self.headline + f"\n  {shown}\n  {' ' * (self.column - 1 - skip)}^"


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
