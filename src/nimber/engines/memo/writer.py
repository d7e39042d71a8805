"""The source of a rule's kernel as it grows: its functions, its variables, and the sequences that are constant.

Only numbers and fixed spellings reach the source, and none of the user's names or words.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from nimber.engines.memo.kinds import LETTER, NUMBER, WORD, Unsupported, Value, sequence_of
from nimber.engines.native.words import MOST
from nimber.model.budget import current

Scope = dict[str, Value]

_MOST_ITEMS = 1 << 23


def indented(lines: Iterable[str], depth: int = 1) -> list[str]:
    return [" " * depth + line for line in lines]


class Writer:
    def __init__(self, letters: Iterable[str]) -> None:
        self.letters = sorted(set(letters))
        self._codes = {letter: code << 32 | 1 for code, letter in enumerate(self.letters)}
        self.items = list(self._codes.values())
        """What `State.items` starts with."""
        self.constants: list[int] = []
        self.functions: list[str] = []
        self.allocations = 0
        """It rises whenever code is written that may take room for a sequence."""
        self._serial = count()

    def fresh(self) -> str:
        return f"v{next(self._serial)}"

    def allocating(self, code: str) -> str:
        self.allocations += 1
        return code

    def function(self, lines: Sequence[str], scope: Scope) -> str:
        """Add a function with the body `lines`, which may read `scope`. Returns its call."""
        head = f"{self.fresh()}({', '.join(['state', *(value.code for value in scope.values())])})"
        self.functions.append("\n".join([f"def {head}:", *indented(lines)]))
        return head

    def word_items(self, word: str) -> list[int]:
        return [self._codes[letter] for letter in word]

    def constant(self, value: Any) -> Value:
        """A number, a word, or tuples of them. The source does not depend on the items of a sequence."""
        found = self._laid_out(value)
        if found.kind in (NUMBER, LETTER):
            return Value(f"({found.code})", found.kind)
        self.constants.append(int(found.code))
        return Value(f"state.constants[{len(self.constants) - 1}]", found.kind)

    def _laid_out(self, value: Any) -> Value:
        if isinstance(value, int):
            if abs(value) > MOST:
                raise Unsupported
            return Value(str(int(value)), NUMBER)
        if isinstance(value, str):
            if len(value) == 1:
                return Value(str(self._codes[value]), LETTER)
            items, kind = self.word_items(value), WORD
        else:
            inner = [self._laid_out(each) for each in value]
            items, kind = [int(each.code) for each in inner], sequence_of("tuple", [each.kind for each in inner])
        current().tick(1 + len(items))
        self.items += items
        if len(self.items) > _MOST_ITEMS:
            raise Unsupported
        return Value(str(len(self.items) - len(items) << 32 | len(items)), kind)
