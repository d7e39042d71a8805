"""Seeing that a rule only removes, or only fills, whether its cells are items, letters or bits.

The moves of one position show which cells can change, and to what. The rule is then evaluated for all the positions
in which some of those are gone. It only removes if every move needs some cells to be there, makes a fixed set of cells
go, and among them one that it needs. So no later position has a move that the first one lacks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from nimber.engines.removal.choices import Bits, Choice, NotRemoval, aligned
from nimber.engines.removal.symbolic import Scope, Symbolic, Word, letters_of
from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts
from nimber.rules.evaluator import TreeGame

MOST_MOVES = 2047
_MOST_CELLS = 1 << 14
_FIRST_MOVES = 8
_REPEATS = 4
"""A rule may give each move so many times."""


class Cell(NamedTuple):
    """An item or a letter of a part, with its word spelled out; or with `bit`, one bit of an item."""

    place: int
    bit: int | None
    kept: Any
    gone: Any


class Footprint(NamedTuple):
    """The cells of a move."""

    needs: tuple[int, ...]
    removes: tuple[int, ...]


def _spelled(part: Part) -> Sequence[Any]:
    return (*part[:-1], *part[-1]) if part and isinstance(part[-1], str | Word) else part


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _cells(root: Sequence[Any], results: Iterable[Parts]) -> list[Cell]:
    changes: dict[int, set[Any]] = {}
    for result in results:
        if len(result) != 1 or len(items := _spelled(result[0])) != len(root):
            raise NotRemoval
        current().tick(len(root) // 16)
        for place in [place for place, item in enumerate(items) if item != root[place]]:
            changes.setdefault(place, set()).add(items[place])
    cells = []
    for place, others in sorted(changes.items()):
        item = root[place]
        if len(others) == 1:
            cells.append(Cell(place, None, item, *others))
        elif isinstance(item, str) or max(item, *others).bit_length() > _MOST_CELLS:
            raise NotRemoval
        else:
            changed = {bit for other in others for bit in _members(other ^ item)}
            cells += [Cell(place, bit, item >> bit & 1, ~item >> bit & 1) for bit in sorted(changed)]
    return cells


class Removal:
    """`kills[m]` has a bit for each move that the move m rules out."""

    def __init__(self, root: Sequence[Any], cells: Sequence[Cell], moves: Sequence[Footprint]) -> None:
        self._root, self._cells = root, cells
        self._needed_by = [0] * len(cells)
        for number, move in enumerate(moves):
            for cell in move.needs:
                self._needed_by[cell] |= 1 << number
        self.kills = [self._ruled_out(move.removes) for move in moves]

    def _ruled_out(self, gone: Sequence[int]) -> int:
        moves = 0
        for cell in gone:
            moves |= self._needed_by[cell]
        return moves

    def position(self, part: Part) -> int | None:
        """The moves that `part` has; None unless it is the first part less some cells."""
        items, expected, gone = _spelled(part), list(self._root), []
        if len(items) != len(expected):
            return None
        current().tick(2 + len(items) // 16 + len(self._cells) // 4)
        for number, cell in enumerate(self._cells):
            item = items[cell.place]
            if (item if cell.bit is None else item >> cell.bit & 1) == cell.gone:
                gone.append(number)
                expected[cell.place] = cell.gone if cell.bit is None else expected[cell.place] ^ 1 << cell.bit
        return (1 << len(self.kills)) - 1 & ~self._ruled_out(gone) if expected == list(items) else None


def _changes_back(game: TreeGame, part: Part) -> bool:
    """Whether some bit of a number changes twice in a few first moves, as it soon does in most other games."""
    changed = [0] * len(part)
    for _ in range(_FIRST_MOVES):
        result = next(game.moves(part), None)
        if result is None or len(result) != 1 or len(result[0]) != len(part):
            break
        for place, (old, new) in enumerate(zip(part, result[0], strict=True)):
            if old != new and isinstance(old, int):
                if changed[place] & (old ^ new):
                    return True
                changed[place] |= old ^ new
        (part,) = result
    return False


def read_removal(game: TreeGame, part: Part) -> Removal | None:
    """The moves from `part` on, if the rule only removes and has no goals."""
    root = _spelled(part)
    if game.has_goals or game.signed or len(root) > _MOST_CELLS:
        return None
    results = WholePositions(game).results(part)
    try:
        if game.letters is None and not all(type(item) is int and item >= 0 for item in root):
            return None
        if _changes_back(game, part):
            return None
        # A few moves show most of what cannot be followed, before all are listed.
        first = list(islice(results, _FIRST_MOVES))
        list(islice(_Reader(game, root, _cells(root, first)).targets(), _FIRST_MOVES))
        cells = _cells(root, chain(first, islice(results, _REPEATS * MOST_MOVES)))
        if next(results, None) is not None:
            return None
        moves = list(dict.fromkeys(_Reader(game, root, cells).moves()))
    except (NotRemoval, ArithmeticError, InputError, LookupError, RecursionError, TypeError, ValueError):
        return None  # An error may be in a case that play never reaches.
    return Removal(root, cells, moves) if 0 < len(moves) <= MOST_MOVES else None


class _Reader:
    def __init__(self, game: TreeGame, root: Sequence[Any], cells: Sequence[Cell]) -> None:
        self._game, self._cells, self._symbolic = game, cells, Symbolic(game)
        self._choices = self._symbolic.choices
        self._items = list(root)
        rows: dict[int, dict[int, Choice]] = {}
        for number, cell in enumerate(cells):
            choice = self._choices.choice(number, cell.kept, cell.gone)
            if cell.bit is None:
                self._items[cell.place] = choice
            else:
                rows.setdefault(cell.place, {})[cell.bit] = choice
        for place, row in rows.items():
            width = max(root[place].bit_length(), max(row) + 1) + 1
            self._items[place] = Bits(tuple(row.get(bit, root[place] >> bit & 1) for bit in range(width)))

    def _scope(self, items: Sequence[Any]) -> Scope:
        game, scope = self._game, Scope({}, frozenset())
        for name, item in zip(game.names, items, strict=False):
            scope = scope.with_value(name, item)
        if game.rest is None:
            return scope
        rest = items[len(game.names) :]
        return scope.with_value(game.rest, tuple(rest) if game.letters is None else Word(rest))

    def _where(self, items: Sequence[Any]) -> Any:
        where = self._game.rule.where
        return where is None or self._symbolic.truth(self._symbolic.value(where, self._scope(items)))

    def _target_items(self, target: Any) -> Sequence[Any]:
        if type(target) is list:
            (target,) = target
        items = target if type(target) is tuple else (target,)
        if self._game.letters is not None:
            items = (*items[:-1], *letters_of(items[-1]))
        if len(items) != len(self._items):
            raise NotRemoval
        return items

    def _is_natural(self, item: Any) -> Any:
        if isinstance(item, Bits):
            return self._choices.negated(item.row[-1])
        return self._choices.lifted(lambda value: isinstance(value, str) or value >= 0, item)

    def targets(self) -> Iterator[tuple[Any, Sequence[Any]]]:
        """The items of each target, after the condition on which the rule gives it."""
        for clause in self._game.rule.clauses:
            for guard, scope in self._symbolic.turns(clause.steps, self._scope(self._items)):
                current().tick(len(self._items) // 8)
                yield guard, self._target_items(self._symbolic.value(clause.target, scope))

    def moves(self) -> Iterator[Footprint]:
        for guard, target in self.targets():
            changed = [(new, old) for new, old in zip(target, self._items, strict=True) if new is not old]
            tests = [guard, *(self._is_natural(new) for new, _ in changed)]
            condition = self._choices.every([*tests, self._where(target)])
            if isinstance(condition, Choice) or condition:
                needs = _needs(condition)
                removes = tuple(cell for new, old in changed for cell in self._removed(new, old, needs))
                if set(needs).isdisjoint(removes):
                    raise NotRemoval
                yield Footprint(needs, removes)

    def _removed(self, new: Any, old: Any, needs: Sequence[int]) -> Iterator[int]:
        """The cells of the item `old` that are gone in `new`. The others must be as they were."""
        for after, before in aligned(new, old) if isinstance(old, Bits) else [(new, old)]:
            if after is before:
                continue
            after = self._choices.given(after, needs)
            if isinstance(before, Choice) and after == before.gone:
                yield before.cell
            elif after != self._choices.given(before, needs):
                raise NotRemoval


def _needs(condition: Any) -> tuple[int, ...]:
    """The cells of a condition that says only that they are all there."""
    needs = []
    while isinstance(condition, Choice):
        if isinstance(condition.gone, Choice) or condition.gone:
            raise NotRemoval
        needs.append(condition.cell)
        condition = condition.kept
    return tuple(needs)
