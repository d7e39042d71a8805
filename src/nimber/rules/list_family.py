"""A family of lists or words of any length: the game's own positions, or the openings that `--start` names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from nimber.model.game import Part, Parts, Ruleset, foreign_letter, header_text
from nimber.rules.binding import integer_params
from nimber.rules.opening import opened, opener, parse_start, refuse_shared_names
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Expr, Rule, literal, substitute


class ListFamily:
    """Its coordinates are a number for each of `names`, and then the items of the list `rest`.

    With `letters`, `rest` is a word over them, and is one coordinate.
    """

    def __init__(self, game: Ruleset, *, start: str | None = None) -> None:
        self.game, self.start = game, start
        self.opening: Rule | None = None if start is None else parse_start(start)
        header = game if self.opening is None else self.opening
        assert header.rest is not None
        self.names, self.rest, self.letters = header.names, header.rest, header.letters
        refuse_shared_names((*self.names, self.rest), game)

    def __getstate__(self) -> dict[str, object]:
        """A copy compiles its opening again."""
        return {name: value for name, value in vars(self).items() if name != "_open"}

    @property
    def signature(self) -> str:
        return header_text(self.names, self.rest, self.letters)

    def takes(self, count: int) -> bool:
        """Whether a member may have `count` coordinates."""
        return count >= len(self.names) if self.letters is None else count == len(self.names) + 1

    @cached_property
    def _open(self) -> Callable[[Part], object]:
        assert self.opening is not None
        return opener(self.opening, self.game)

    def read(self, coordinates: Part) -> Parts | str:
        """The position that `coordinates` name, or else the reason why they name none."""
        if self.opening is None:
            return self.game.fault(coordinates) or (coordinates,)
        if self.letters is not None and (fault := foreign_letter(coordinates[-1], self.letters)):
            return fault
        return opened(self.game, self._open(coordinates))

    def parts(self, coordinates: Part) -> Parts | None:
        position = self.read(coordinates)
        return None if isinstance(position, str) else position

    def shaped(self, part: Part) -> Part | None:
        """`part` less the leading numbers that the opening adds: the only coordinates that plainly might open at it."""
        game = self.game
        added = len(game.names) - len(self.names)
        if added < 0 or game.rest is None or (game.letters is None) != (self.letters is None):
            return None
        return part[added:]

    def given(self, values: Sequence[int]) -> ListFamily:
        """The same family, with `values` for the parameters that have none."""
        game = self.game.with_params(dict(zip(self.game.unset, values, strict=True))) if values else self.game
        return ListFamily(game, start=self.start)

    def read_formula(self, text: str) -> Expr:
        """A formula over this family's names. Parameters that have values are replaced by them."""
        own = (*self.names, self.rest)
        formula = parse_formula(text, own, self.game.parameters, word=None if self.letters is None else self.rest)
        values = {name: literal(value) for name, value in integer_params(self.game).items() if name not in own}
        return substitute(formula, values)


def has_any_length(game: Ruleset, start: str | None) -> bool:
    """Whether the positions that a user writes for `game` are lists or words."""
    return (game if start is None else parse_start(start)).rest is not None
