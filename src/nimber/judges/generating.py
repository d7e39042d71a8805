"""The cases that a program is tried on: every small one, then at each size the boundaries and random ones.

Random positions are nearly all N, so a solution that is wrong only near P-positions would pass them. Each is
therefore followed by the P-position that a winning move reaches, and by that position's neighbours.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, cycle, islice, product
from math import isqrt
from random import Random
from typing import NamedTuple

from nimber.formats.schema import Case, Field, Schema, every_field
from nimber.formats.schema_reader import amount
from nimber.judges.cases import Fields, counts, legal, numbers, size, with_numbers
from nimber.judges.judge import Judge, NotACase
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase

USUAL_MAX = 10**9
"""The limit of a number that the schema gives none."""

_USUAL_LENGTH, _USUAL_LETTERS = 10, 70
_LONGEST = 10**6
_WORD_SIZES = (7, 8, 15, 16, 24, 31, 32, 53, 63, 64)

Pick = Callable[[int, int], int]
"""Chooses a number between two limits."""


def with_limits(schema: Schema, maximum: Sequence[int] = ()) -> Schema:
    """`schema` with limits on every field, none of them above `maximum`.

    That is one number for all fields, or one for each that is not a count. A field without limits starts at
    0, or at 1 if it is a count. The limits of a word are those of the places of its letters.
    """
    lengths = counts(schema.fields)
    plain = [field for field in every_field(schema.fields) if not field.fields]
    names = [field.name for field in plain if field.name not in lengths and field.letters is None]
    words = counts([field for field in plain if field.letters is not None])
    if len(maximum) not in (0, 1, len(names)):
        raise InputError(
            phrase(
                "--max takes one number, or one for each of ({names}): got {count}",
                names=", ".join(names),
                count=len(maximum),
            )
        )
    caps = dict(zip(names, maximum, strict=False))

    def limited(field: Field) -> Field:
        if field.fields:
            return field._replace(fields=tuple(map(limited, field.fields)))
        if field.letters is not None:
            return field
        cap, counted = maximum[0] if len(maximum) == 1 else caps.get(field.name), field.name in lengths
        low = int(counted) if field.low is None else field.low
        high = field.high
        if high is None and field.name in words:
            high = _USUAL_LETTERS if cap is None else cap
        elif high is None:
            high = _USUAL_LENGTH if counted else USUAL_MAX if cap is None else cap
        if isinstance(high, int) and cap is not None:
            high = min(high, cap)
        if isinstance(low, int) and isinstance(high, int) and high < low:
            raise InputError(phrase("--max leaves no value for {name}", name=field.name))
        if any(isinstance(n, int) and n > _LONGEST for n in (field.count, low if counted else 0)):
            raise LimitError(phrase("a generated list holds at most {limit:,} numbers", limit=_LONGEST))
        return field._replace(low=low, high=high)

    return schema._replace(fields=tuple(map(limited, schema.fields)))


class Stage(NamedTuple):
    """Cases of about one size. They are made as they are asked for, and may repeat or be no position."""

    ceiling: int
    cases: Iterable[Case]


def limits_of(field: Field, known: Case) -> tuple[int, int]:
    return amount(field.low, known) or 0, amount(field.high, known) or 0


def _highest(fields: Fields) -> int:
    others = counts(fields) | {field.name for field in fields if field.letters is not None}
    own = [field.high for field in fields if isinstance(field.high, int) and field.name not in others]
    return max([*own, *(_highest(field.fields) for field in fields if field.fields)], default=1)


def _ceilings(top: int) -> Iterator[int]:
    for digits in chain((1, 2, 3, 4, 5, 6, 9, 12), (18 << doublings for doublings in count())):
        if 2 * 10**digits > top:
            break
        yield 10**digits
    yield top


def _fibonacci_pairs(above: int, ceiling: int) -> Sequence[tuple[int, int]]:
    pairs: deque[tuple[int, int]] = deque(maxlen=30)
    a, b = 1, 2
    while b <= ceiling:
        current().tick()
        if b > above:
            pairs.append((a, b))
        a, b = b, a + b
    return pairs


class Generator:
    """`judge` has limits on every field. `wanted` is about how many small and random cases to make."""

    def __init__(self, judge: Judge, wanted: int, seed: int) -> None:
        self._judge, self._fields, self._wanted, self._random = judge, judge.schema.fields, wanted, Random(seed)
        self._counts = counts(self._fields)
        self.top = _highest(self._fields)
        has_rows = any(inner.count is not None for field in self._fields for inner in field.fields)
        self._most_items = isqrt(_LONGEST) if has_rows else _LONGEST

    def stages(self) -> list[Stage]:
        ceilings = list(_ceilings(self.top))
        stages = [Stage(0, self._small(self._wanted // 3))]
        for above, ceiling in zip([0, *ceilings], ceilings, strict=False):
            share = self._wanted // 3 // (1 if ceiling == self.top else len(ceilings) - 1)
            cases = chain(self._boundaries(above, ceiling), islice(self._at_random(ceiling, share), share + 1))
            stages.append(Stage(ceiling, cases))
        return [*stages, Stage(self.top, self._longest())] if self._counts else stages

    def _small(self, most: int) -> Iterator[Case]:
        """Every case within some distance of the lower limits, smallest first."""
        found: list[Case] = []
        span = 0
        while span <= most and len(wider := list(islice(self._every(self._fields, {}, span), most + 2))) <= most + 1:
            found, span = wider, span + 1 + span // 4
        yield from sorted(found, key=partial(size, self._fields))

    def _every(self, fields: Fields, known: Case, span: int) -> Iterator[Case]:
        current().tick()
        if not fields:
            yield {}
            return
        field, length = fields[0], amount(fields[0].count, known)
        choices: Iterable[object]
        if field.fields:
            inner = list(islice(self._every(field.fields, known, span), self._wanted))
            choices = map(list, product(inner, repeat=1 if length is None else max(length, 0)))
        else:
            low, high = limits_of(field, known)
            low = max(low, min(-span // 2, high))
            values = range(low, min(high, low + (min(span, 3) if field.name in self._counts else span)) + 1)
            choices = values if length is None else map(list, product(values, repeat=max(length, 0)))
        for value in choices:
            for rest in self._every(fields[1:], {**known, field.name: value}, span):
                yield {field.name: value, **rest}

    def _draw(self, ceiling: int, pick: Pick, length: Pick | None = None) -> Case:
        """A case whose numbers stay below `ceiling`, as far as their limits allow."""

        def draw(fields: Fields, outer: Case) -> Case:
            known = dict(outer)
            for field in fields:
                items, (low, high) = amount(field.count, known), limits_of(field, known)
                current().tick(max(items or 1, 1))
                if field.fields:
                    repeats = self._random.randint(1, 5) if items is None else items
                    known[field.name] = [draw(field.fields, known) for _ in range(repeats)]
                elif field.name in self._counts:
                    known[field.name] = (length or self._length)(low, max(low, min(high, self._most_items)))
                else:
                    low, high = max(low, min(-ceiling, high - 9)), max(low, min(high, max(ceiling, low + 9)))
                    values = [min(max(pick(low, high), low), high) for _ in range(1 if items is None else items)]
                    known[field.name] = values[0] if items is None else values
            return {field.name: known[field.name] for field in fields}

        return draw(self._fields, {})

    def _length(self, low: int, high: int) -> int:
        return self._random.randint(low, min(high, low + self._random.choice((2, 4, 4, 8, 24))))

    def _boundaries(self, above: int, ceiling: int) -> Iterator[Case]:
        """The corners of the limits, the ends of machine words, and neighbouring Fibonacci numbers.

        The ratio of those is the closest to the golden one, so there floating point rounds the wrong way first.
        """

        def filled(values: Iterable[int]) -> Case:
            source = cycle(values)
            return self._draw(ceiling, lambda *_: next(source))

        yield from self._around(filled([ceiling]))
        if ceiling == self.top:
            yield from map(filled, product((ceiling, -ceiling), repeat=3))
        for bits in _WORD_SIZES:
            if above < 1 << bits <= ceiling + 1:
                yield from (filled([(1 << bits) + offset]) for offset in (-1, 0, 1))
        for a, b in _fibonacci_pairs(above, ceiling):
            yield from map(filled, [(b, a), (a - 1, b - 1)])

    def _at_random(self, ceiling: int, tries: int) -> Iterator[Case]:
        choose, between = self._random.choice, self._random.randint
        fibonacci = _fibonacci_pairs(0, ceiling) or [(1, 1)]

        def any_length(low: int, high: int) -> int:
            return low + between(0, (high - low) >> between(0, (high - low).bit_length()))

        def landmark(low: int, high: int) -> int:
            multiple = choose(fibonacci)[1] * between(1, 9)
            return choose((low, high, 1 << between(0, high.bit_length()), multiple)) + between(-1, 1)

        def golden() -> Pick:
            pair = choose(fibonacci)
            factor, offset = between(1, max(1, min(ceiling // pair[1], 20))), between(-1, 0)
            values = cycle(self._random.sample(pair, 2))
            return lambda *_: next(values) * factor + offset

        for _ in range(tries + 1):
            yield from self._around(self._draw(ceiling, choose((between, between, any_length, landmark, golden()))))

    def _longest(self) -> Iterator[Case]:
        yield from islice(self._around(self._draw(self.top, self._random.randint, max)), 2)
        yield from (self._draw(self.top, pick, max) for pick in (max, min))

    def _around(self, case: Case) -> Iterator[Case]:
        """`case`, a P-position that it leads to, and neighbours of that."""
        yield case
        if (lost := settled(self._judge, case)) is None or not (values := numbers(self._fields, lost)):
            return
        yield lost
        step, at = self._random.choice((-1, 1)), self._random.randrange(len(values))
        yield with_numbers(self._fields, lost, (value + step for value in values))
        yield with_numbers(self._fields, lost, (value + step * (i == at) for i, value in enumerate(values)))


def settled(judge: Judge, case: Case) -> Case | None:
    """Where winning moves lead from `case`. It can take several, if a case leaves out some of the position."""
    found = legal(judge, case)
    if found is None or judge.after_win is None:
        return None
    with suppress(NotACase):
        for _ in range(64):
            after = judge.after_win(found)
            if after is None or after == found or (after := legal(judge, after)) is None:
                break
            found = after
    return found
