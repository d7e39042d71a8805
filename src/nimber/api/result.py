"""What every result has in common."""

from abc import ABC, abstractmethod
from typing import Any


class Result(ABC):
    @abstractmethod
    def text(self, language: str = "en") -> str:
        """What the command prints, in "en" or "zh"."""

    @abstractmethod
    def to_json(self, language: str = "en") -> dict[str, Any]:
        """What the command prints with `--json`."""

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        verdict = self.text().partition("\n")[0].removeprefix("Verdict: ").rstrip(".")
        return f"<{type(self).__name__}: {verdict}>"

    def _repr_html_(self) -> str:
        from nimber.views.html import card

        return card(self.text())
