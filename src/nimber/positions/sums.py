"""A position as a sum of parts, each with its own game, and how it is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any, TypeVar

from nimber.arith.decimal import to_decimal
from nimber.formats.words import word_text
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset
from nimber.model.phrases import phrase, told
from nimber.positions.setup import Setup
from nimber.rules.evaluator import TreeGame
from nimber.rules.targets import coordinate
from nimber.solver.union import Union

_COPIES_A_STEP = 16
_BOARDS_DRAWN = 12

T = TypeVar("T")


class Sum:
    """`games` runs parallel to `parts`. `home` gives the convention of play even to a position with no parts.

    A move names its part by index, in that part's own coordinates.
    """

    def __init__(self, home: Setup, parts: Parts, games: tuple[Setup, ...] | None = None) -> None:
        self.home, self.parts = home, parts
        self.games = (home,) * len(parts) if games is None else games

    def as_one_game(self) -> tuple[Ruleset, Parts]:
        """The game that the solver sees, and the parts in it. `untagged` brings its moves back."""
        members: list[Setup] = []
        indexes: dict[int, int] = {}
        for game in self.games:
            if id(game) not in indexes:
                indexes[id(game)] = next((i for i, m in enumerate(members) if m.key == game.key), len(members))
                if indexes[id(game)] == len(members):
                    members.append(game)
        if len(members) < 2:
            return (members[0] if members else self.home).rules, self.parts
        parts = ((indexes[id(game)], *part) for game, part in zip(self.games, self.parts, strict=True))
        return Union([member.rules for member in members]), tuple(parts)

    def after(self, move: Move) -> Sum:
        return Sum(self.home, move.applied(self.parts), games_after(self.games, move))

    @cached_property
    def _words(self) -> list[str]:
        return list(map(part_words, self.games, self.parts))

    @cached_property
    def _cells(self) -> list[list[str]]:
        return parts_json(self.parts)

    def text(self, *, named: bool = False) -> str:
        """As the command line takes it. A sum of several games always has their names."""
        return _joined(self.games, self._words, named)

    def text_after(self, move: Move) -> str:
        """The `text` of the position after `move`. The parts that stay are written once for all moves."""
        result = [part_words(self.games[move.part], part) for part in move.result]
        words = self._words[: move.part] + result + self._words[move.part + 1 :]
        return _joined(games_after(self.games, move), words, named=False)

    def json_after(self, move: Move) -> list[list[str]]:
        current().tick(len(self.parts) // _COPIES_A_STEP)
        return self._cells[: move.part] + parts_json(move.result) + self._cells[move.part + 1 :]

    def drawn(self, move: Move | None = None, *, labelled: bool = False) -> list[str]:
        """The lines that draw each grid of the position, or each that `move` leaves."""
        games, parts = self.games, self.parts
        if move is not None:
            games, parts = (games[move.part],) * len(move.result), move.result
        lines: list[str] = []
        for game, part in zip(games, parts[:_BOARDS_DRAWN], strict=False):
            if (shape := game.rules.shape) is not None and shape.cols:
                from nimber.formats.cells import grid_rows
                from nimber.views.board import board_lines

                if board := board_lines(grid_rows(shape, part[-shape.size :]), labelled=labelled):
                    lines += ["", *board] if lines else board
        return lines

    def unusual_roots(self) -> list[str]:
        """Those of its trees that are not their first cell, which a reader might take for the root."""
        shapes = filter(None, (game.rules.shape for game, _, _ in runs(self.games)))
        return list(dict.fromkeys(str(shape.names[shape.root]) for shape in shapes if shape.root))

    def shapes_json(self) -> dict[str, Any]:
        """The key `shapes`, with that of each part; or no key, if none has a shape."""
        shapes = [game.rules.shape for game in self.games]
        if not any(shapes):
            return {}
        from nimber.formats.cells import shape_json

        return {"shapes": [shape and shape_json(shape) for shape in shapes]}

    def changes_json(self, move: Move) -> dict[str, str] | None:
        """The new value of each cell that `move` changes, by name. None unless it leaves one part on a shape."""
        if (shape := self.games[move.part].rules.shape) is None or len(move.result) != 1:
            return None
        from nimber.formats.cells import cell_name

        pairs = enumerate(zip(self.parts[move.part][-shape.size :], move.result[0][-shape.size :], strict=True))
        return {cell_name(shape, cell): written(new) for cell, (old, new) in pairs if new != old}

    def __str__(self) -> str:
        return self.text(named=True)


def position_at(game: Setup, coordinates: Sequence[Any]) -> Sum:
    """The position with these coordinates. Several heaps, or several words, are a sum."""
    if not callable(game.spec):
        game.rules.require_parameters()
        return Sum(game, _parts_at(game, coordinates))
    from nimber.positions.states import fitted

    game, summands = fitted(game, coordinates)
    game.rules.require_parameters()  # Only now, since the position may have set some.
    return Sum(game, tuple(part for summand in summands for part in _parts_at(game, summand)))


def _parts_at(game: Setup, coordinates: Sequence[Any]) -> Parts:
    integers, tick, values = isinstance(game.rules, TreeGame), current().tick, []
    has_words = game.header.letters is not None or game.rules.letters is not None
    try:
        for value in coordinates:
            tick()
            if has_words and isinstance(value, str):
                values.append(str(value))
            else:
                values.append(coordinate(value, integers=integers and not has_words))
    except ValueError as error:
        raise InputError(told(error)) from None
    return game.parts(tuple(values))


def games_after(games: tuple[T, ...], move: Move) -> tuple[T, ...]:
    """Each part that `move` leaves belongs to the game of the part that was moved."""
    at = move.part
    current().tick(len(games) // _COPIES_A_STEP)
    return games[:at] + games[at : at + 1] * len(move.result) + games[at + 1 :]


def require_one_convention(games: Iterable[Setup]) -> None:
    if len({game.rules.misere for game in games}) > 1:
        raise InputError(phrase("a sum cannot mix normal and misère play"))


def added(terms: Sequence[Sum]) -> Sum:
    require_one_convention(term.home for term in terms)
    parts = tuple(chain.from_iterable(term.parts for term in terms))
    return Sum(terms[0].home, parts, tuple(chain.from_iterable(term.games for term in terms)))


def untagged(move: Move, rules: Ruleset) -> Move:
    """A move in the game that `as_one_game` gave, as a move of the sum."""
    return Move(move.part, tuple(part[1:] for part in move.result)) if isinstance(rules, Union) else move


def written(value: Any) -> str:
    """A coordinate or a parameter in full, as Python would read it."""
    if type(value) is tuple:
        inside = ", ".join(map(written, value))
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    if type(value) is frozenset and value:
        return "{" + ", ".join(sorted(map(written, value), key=lambda text: (len(text), text))) + "}"
    if type(value) is not int:
        return repr(value)
    current().tick(1 + (value.bit_length() >> 6))
    return to_decimal(value)


def parts_json(parts: Parts) -> list[list[str]]:
    return [[value if isinstance(value, str) else written(value) for value in part] for part in parts]


def runs(games: Sequence[Setup]) -> Iterator[tuple[Setup, slice, bool]]:
    """Each stretch of parts of one game, and whether they stand together as heaps, with no + between them."""
    start = 0
    for game, run in groupby(games):
        end = start + len(list(run))
        rules = game.rules
        if rules.letters is not None and not rules.names:
            as_heaps = game.named or "+" in rules.letters
        else:
            as_heaps = rules.one_coordinate and game.named and not rules.trailing
        yield game, slice(start, end), as_heaps
        start = end


def part_words(game: Setup, part: Part) -> str:
    """As the command line takes it. The coordinates of a Python function are written as in Python."""
    if game.rules.letters is not None and isinstance(game.rules, TreeGame):
        return " ".join([*map(written, part[:-1]), word_text(part[-1])])
    if game.rules.state is not None:
        return written(part)
    if (shape := game.rules.shape) is not None:
        from nimber.formats.cells import cells_text

        return " ".join([*map(written, part[: -shape.size]), cells_text(shape, part[-shape.size :])])
    return " ".join(map(written, part)) or "()"


def _differs_only_in_size(game: Setup, other: Setup) -> bool:
    """Rows show the size of their grid, so the game need not be named again."""
    on_grids = all(each.rules.shape is not None and each.rules.shape.cols for each in (game, other))
    return on_grids and (game.spec, game.rules.params) == (other.spec, other.rules.params)


def _joined(games: Sequence[Setup], words: list[str], named: bool) -> str:
    stretches = list(runs(games))
    if len(stretches) > 1 and all(_differs_only_in_size(game, games[0]) for game, _, _ in stretches):
        stretches = [(games[0], slice(None), False)]
    terms = []
    for game, stretch, as_heaps in stretches:
        numbers, name = (" " if as_heaps else " + ").join(words[stretch]), game.rules.name
        if game.placed and (named or len(stretches) > 1):
            numbers += f" ({', '.join(f'{each}={written(game.rules.params[each])}' for each in game.placed)})"
        if len(stretches) > 1 or (named and game.named):
            quote = "'" if '"' in name else '"'
            numbers = f"{quote}{name}{quote} {numbers}" if " " in name or ">" in name else f"{name} {numbers}"
        terms.append(numbers)
    return " + ".join(terms) or phrase("(nothing)")
