"""Making a failing input smaller, for as long as it still fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from nimber.formats.schema import Case
from nimber.judges.cases import legal, numbers, shorter, size, stretches, with_numbers
from nimber.judges.generating import settled
from nimber.judges.judge import Judge

_MOST_CUTS = 100


class Shrinker:
    """`cases` is at all times the smallest input known on which `fails` is true, so it may be stopped anywhere."""

    def __init__(self, judge: Judge, cases: list[Case], fails: Callable[[list[Case]], bool]) -> None:
        self._judge, self._fields, self.cases, self._fails = judge, judge.schema.fields, cases, fails

    def shrink(self) -> None:
        before = None
        while before != self.cases:
            before = self.cases
            while any(self._try(self.cases[:start] + self.cases[stop:]) for start, stop in stretches(len(self.cases))):
                pass
            for at in range(len(self.cases)):
                while self._replace(at, self._simpler(self.cases[at])):
                    pass
                for index in range(len(numbers(self._fields, self.cases[at]))):
                    self._lower(at, index)

    def _try(self, cases: list[Case]) -> bool:
        if failed := len(cases) >= self._judge.fewest_cases and self._fails(cases):
            self.cases = cases
        return failed

    def _replace(self, at: int, candidates: Iterable[Case]) -> bool:
        before = size(self._fields, self.cases[at])
        return any(
            (case := legal(self._judge, candidate)) is not None
            and size(self._fields, case) < before
            and self._try([*self.cases[:at], case, *self.cases[at + 1 :]])
            for candidate in candidates
        )

    def _simpler(self, case: Case) -> Iterator[Case]:
        """Fewer numbers, or all of them smaller. A fault often shows only on P-positions, so those are tried too."""
        values = numbers(self._fields, case)
        halved = with_numbers(self._fields, case, (value - value // 2 for value in values))
        for candidates in (shorter(self._fields, case), [halved], self._still_in_shape(case)):
            for candidate in candidates:
                yield candidate
                if (lost := settled(self._judge, candidate)) is not None:
                    yield lost
        yield with_numbers(self._fields, case, (value // 2 for value in values))

    def _still_in_shape(self, case: Case) -> Iterator[Case]:
        """A permutation stays one only if it is numbered anew, and neighbours may have to go together."""
        if (listed := self._judge.listed) is None:
            return
        items = case[listed.name]
        cuts = [items[:at] + items[at + width :] for width in (2, 1) for at in range(min(len(items), _MOST_CUTS))]
        for cut in (*cuts, items):
            yield {**case, listed.name: cut}
            ranks = {item: rank for rank, item in enumerate(sorted(set(cut)))}
            for least in (0, 1):
                renumbered = {**case, listed.name: [least + ranks[item] for item in cut]}
                yield renumbered
                for name, value in case.items():  # It may be a place in the list.
                    if isinstance(value, int) and 0 < value <= len(items):
                        yield {**renumbered, name: value - 1}

    def _lower(self, at: int, index: int) -> None:
        """Move one number towards 0, in ever smaller steps."""
        values = numbers(self._fields, self.cases[at])
        step = abs(values[index]) if index < len(values) else 0
        while step and index < len(values := numbers(self._fields, self.cases[at])):
            values[index] -= step if values[index] > 0 else -step
            if not self._replace(at, [with_numbers(self._fields, self.cases[at], iter(values))]):
                step //= 2
