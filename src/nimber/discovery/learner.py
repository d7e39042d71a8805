"""Guessing an automaton from a table: prefixes whose blocks of the table agree become one state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from nimber.discovery.tables import Tables
from nimber.engines.vector import axes
from nimber.model.budget import current
from nimber.model.game import P_CELL
from nimber.proof.automaton import Array, Automaton, TooLarge, from_table
from nimber.proof.checker import VALUE
from nimber.proof.members import accepted
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.relations import shifted_pairs
from nimber.proof.statement import Statement

NUMERATIONS = (
    BINARY,
    ZECKENDORF,
    Numeration(2, 1),
    Numeration(3),
    Numeration(3, 1),
    Numeration(2, 2),
    Numeration(5),
    Numeration(10),
)
_MAX_STATES = 500
_MAX_SYMBOLS = 256
_MAX_POINTS = 1 << 17
_CELLS_TO_INFER, _CELLS_FOR_LINES, _DEAR_TABLE = 5000, 30_000, 0.2


def agrees(automaton: Automaton, table: Array, *, grundy: bool) -> bool:
    """Whether `automaton` is right at every position of `table`. A corner is tried first, to fail quickly."""
    corner = table[(slice(max(2, round(4096 ** (1 / table.ndim)))),) * table.ndim]
    if not grundy and not accepted(automaton, list(np.nonzero(table == P_CELL))).all():
        return False
    for part in (corner, table) if corner.size < table.size else (table,):
        columns = list(axes(automaton.tracks[: table.ndim], part.shape).values())
        if grundy:
            right = accepted(automaton, [*columns, np.maximum(part, 0).astype(np.int64)])
        else:
            right = accepted(automaton, columns) == (part == P_CELL)
        if not (right | (part < 0)).all():
            return False
    return True


def automata(earlier: Array, table: Array, tables: Tables, statement: Statement) -> Iterator[Automaton]:
    """Automata that agree with `table`. They are learned from an `earlier` one, which it then puts to the test."""
    names, grundy, shown = statement.names, statement.grundy, list[Numeration]()

    def guesses() -> Iterator[Automaton]:
        yield from _by_blocks(earlier, names, tables.sides, NUMERATIONS, grundy=grundy, shifted=True)
        from nimber.discovery.lines import line_automata  # Most laws are found sooner than these load.
        from nimber.discovery.numerations import inferred, short_recurrences

        if table.size >= _CELLS_TO_INFER or table.ndim == 1:
            shown.extend(inferred(table, grundy=grundy))
            new = [numeration for numeration in shown if numeration not in NUMERATIONS]
            yield from _by_blocks(earlier, names, tables.sides, new, grundy=grundy, shifted=False)
        source = table if tables.seconds > _DEAR_TABLE else earlier  # The next would cost as much as a proof.
        if source.size >= _CELLS_FOR_LINES and not grundy and not tables.sides:
            yield from line_automata(source, names, [*shown, *short_recurrences()])

    return (guess for guess in guesses() if agrees(guess, table, grundy=grundy))


def _by_blocks(
    table: Array,
    names: Sequence[str],
    sides: Mapping[int, int],
    numerations: Sequence[Numeration],
    *,
    grundy: bool,
    shifted: bool,
) -> Iterator[Automaton]:
    if not numerations:
        return
    side = min((size for axis, size in enumerate(table.shape) if axis not in sides), default=4 * max(table.shape))
    points = np.argwhere(table >= 0 if grundy else table == P_CELL)
    if grundy:
        points = np.column_stack([points, table[table >= 0]])
    while len(points) > _MAX_POINTS:
        side //= 2
        points = points[points.max(axis=1) < side]
    tracks = (*names, VALUE) if grundy else tuple(names)
    if shifted and len(tracks) == table.ndim == 2:
        yield from _shifted(table, points, tracks)
    for numeration in numerations:
        with suppress(TooLarge):
            if (found := _learn(points, side, numeration, tracks)) is not None:
                yield found


def _shifted(table: Array, points: Array, tracks: tuple[str, ...]) -> Iterator[Automaton]:
    """Pairs in which one heap is the other shifted by a digit. The partner of 1 gives the radix."""
    partners = points[points[:, 0] == 1, 1].tolist()
    if len(partners) == 1 and 2 <= partners[0] <= 10:
        halves = (shifted_pairs(Numeration(partners[0] - 1, b)) for b in range(1, partners[0]))
        wholes = (pairs.renamed(tracks) | pairs.renamed(tracks[::-1]) for pairs in halves)
        fitting = [whole for whole in wholes if agrees(whole, table, grundy=False)]
        if len(fitting) == 1:  # Otherwise a larger table must choose: refuting one takes longer.
            yield fitting[0]


def _learn(points: Array, side: int, numeration: Numeration, tracks: Sequence[str]) -> Automaton | None:
    symbols, length = numeration.radix ** len(tracks), numeration.length(side) - 1
    if symbols > _MAX_SYMBOLS or length < 2 or symbols**length >> 62:
        return None
    *weights, limit = islice(numeration.weights(), length + 1)
    rest = points[points.max(axis=1, initial=0) < limit].astype(np.int64)
    words = np.zeros(len(rest), np.int64)
    for weight in reversed(weights):
        digits, rest = np.divmod(rest, weight)
        words = words * symbols + digits @ numeration.radix ** np.arange(len(tracks) - 1, -1, -1)
    words.sort()
    blocks = [_blocks(words, symbols**height) for height in range(length + 1)]

    def signature(prefix: int, used: int) -> tuple[int, ...]:
        return tuple([block.get(prefix, 0) for block in blocks[: length - used + 1]])

    # State 0 is the empty prefix, and state 1 rejects everything.
    prefixes, rows = [(0, 0), (-1, 0)], []
    known: dict[tuple[int, ...], int] = {}

    def register(state: int) -> None:
        whole = signature(*prefixes[state])
        for size in range(1, len(whole) + 1):
            known.setdefault(whole[:size], state)

    register(1)
    register(0)
    for prefix, used in prefixes:
        current().tick(symbols * length)
        if len(prefixes) > _MAX_STATES or used + 1 >= length:
            return None
        row = []
        for symbol in range(symbols):
            key = signature(prefix * symbols + symbol, used + 1)
            if key not in known:
                prefixes.append((prefix * symbols + symbol, used + 1))
                register(len(prefixes) - 1)
            row.append(0 if prefix == symbol == 0 else known[key])
        rows.append(row)
    accepting = np.array([prefix in blocks[0] for prefix, _ in prefixes])
    return from_table(numeration, tracks, np.array(rows), accepting)


def _blocks(words: Array, size: int) -> dict[int, int]:
    """For each prefix, a hash of the set of endings that follow it."""
    if not len(words):
        return {}
    prefixes, endings = np.divmod(words, size)
    mixed = (endings.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    starts = np.flatnonzero(np.diff(prefixes, prepend=-1))
    sums = np.add.reduceat(mixed ^ (mixed >> np.uint64(32)), starts)
    return dict(zip(prefixes[starts].tolist(), sums.tolist(), strict=True))
