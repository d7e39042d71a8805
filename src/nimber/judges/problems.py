"""The judge problems, each as its input format and the words of its answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from nimber.catalog.entry import find
from nimber.formats.numbers import read_number
from nimber.model.errors import InputError
from nimber.model.game import Parts
from nimber.solver.solver import Solver


class Judge(NamedTuple):
    """A case is `width` numbers, or with no width a count and then that many.

    With `counted` the input starts with the number of cases. Otherwise it runs to `end`, or to its end.
    """

    title: str
    wins: Callable[[list[int]], bool]
    say: tuple[str, str]
    width: int | None
    counted: bool = False
    end: list[int] | None = None

    def cases(self, words: Iterable[str]) -> Iterator[list[int]]:
        numbers = map(read_number, words)

        def take(source: Iterator[int], count: int) -> list[int]:
            taken = list(islice(source, max(0, min(count, 1 << 60))))
            if len(taken) != count:
                raise InputError(f"the input ends too soon: {self.title} needs {count} numbers, found {len(taken)}")
            return taken

        def case(source: Iterator[int]) -> list[int]:
            return take(source, self.width or take(source, 1)[0])

        if self.counted:
            yield from (case(numbers) for _ in range(take(numbers, 1)[0]))
            return
        for first in numbers:
            if (found := case(chain([first], numbers))) == self.end:
                return
            yield found

    def answers(self, words: Iterable[str]) -> Iterator[str]:
        return (self.say[not self.wins(case)] + "\n" for case in self.cases(words))


def _wins(name: str, parts: Parts, **params: int) -> bool:
    game = find(name).build(params)
    for part in parts:
        if fault := game.fault(part):
            raise InputError(f"{' '.join(map(str, part))} is not a position of {name}: {fault}")
    return Solver(game).outcome(parts) == "N"


JUDGES = {
    "hdu2147": Judge("HDU 2147", lambda c: _wins("kiki", (tuple(c),)), ("Wonderful!", "What a pity!"), 2, end=[0, 0]),
    "hdu1846": Judge("HDU 1846", lambda c: _wins("bash", ((c[0],),), m=c[1]), ("first", "second"), 2, counted=True),
    "p2252": Judge("Luogu P2252", lambda c: _wins("wythoff", (tuple(c),)), ("1", "0"), 2),
    "poj2234": Judge("POJ 2234", lambda c: _wins("nim", tuple(zip(c))), ("Yes", "No"), None),
    "hdu2516": Judge(
        "HDU 2516", lambda c: _wins("fibonacci", ((c[0], c[0] - 1),)), ("First win", "Second win"), 1, end=[0]
    ),
}


def find_judge(name: str) -> Judge:
    key = "".join(filter(str.isalnum, name.lower())).removeprefix("luogu")
    if key not in JUDGES:
        raise InputError(f"unknown judge problem {name[:60]!r}: the problems are {', '.join(JUDGES)}")
    return JUDGES[key]
