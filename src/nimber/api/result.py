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

    def _repr_html_(self) -> str:
        from nimber.views.html import card

        return card(self.text())
