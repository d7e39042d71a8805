"""A family of positions with a fixed number of coordinates: what tables, charts and laws range over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from string import ascii_letters

from nimber.model import limits
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Parts, Ruleset, part_text
from nimber.rules.binding import bind, integer_params
from nimber.rules.evaluator import evaluate
from nimber.rules.parser import parse_formula, parse_rule
from nimber.rules.targets import read_target
from nimber.rules.tree import Expr, Name, Num, Op, Rule, fresh_name, literal, parameters, substitute


class Family:
    """The game's own positions, or the openings that `start` names, or sums of `heaps` parts."""

    def __init__(
        self, game: Ruleset, *, start: str | None = None, arity: int | None = None, heaps: int | None = None
    ) -> None:
        self.game, self.start, self.arity, self.heaps = game, start, arity, heaps
        self.opening: Rule | None = None if start is None else parse_start(start)
        for flag, count in (("arity", arity), ("heaps", heaps)):
            if count is not None and not (isinstance(count, int) and count >= 1):
                raise InputError(f"--{flag} is a whole number from 1, not {count!r}")
            if count is not None and count > limits.COORDINATES:
                raise LimitError(f"--{flag} passes the limit of {limits.COORDINATES} coordinates")
        if arity is not None and not game.takes(arity):
            raise InputError(f"--arity {arity} does not fit a position of ({game.signature})")
        if self.opening is not None:
            self.names = self.opening.names
        elif game.rest is None:
            self.names = game.names
        elif arity is None:
            raise InputError(f"*{game.rest} has any number of coordinates: fix their count with --arity K")
        else:
            self.names = (*game.names, *(f"{game.rest}[{i}]" for i in range(arity - len(game.names))))
        self._width = len(self.names)
        if heaps is not None:
            if self._width != 1:
                raise InputError(f"--heaps needs a game of one coordinate, not ({', '.join(self.names)})")
            taken = (*game.parameters, *(parameters(self.opening) if self.opening else ()))
            unused = [letter for letter in ascii_letters if letter not in taken]
            unused += [fresh_name(letter + "_", taken) for letter in ascii_letters]
            self.names = tuple(unused[:heaps])
        for name in self.names:
            if name in game.unset:  # A law is over both, and could not tell them apart.
                raise InputError(
                    f"{name} is both a name in --start and a parameter with no value: rename it in --start, "
                    f"or set the parameter with -p {name}=3"
                )

    @property
    def plain(self) -> bool:
        """Whether the coordinates are those of one part."""
        return self.opening is None and self.heaps is None

    @cached_property
    def _open(self) -> Callable[[Part], object]:
        assert self.opening is not None
        rule = bind(self.opening, integer_params(self.game))
        if unset := parameters(rule):
            raise InputError(f"the name {unset[0]} in --start is neither a coordinate nor a parameter with a value")
        target = Op("[]", (rule.clauses[0].target,))
        return evaluate(target if rule.where is None else Op("and", (rule.where, target)), rule.names)

    def read(self, coordinates: Part) -> Parts | str:
        """The position that `coordinates` name, or else the reason why they name none."""
        parts: list[Part] = []
        for at in range(0, len(coordinates), self._width):
            piece = coordinates[at : at + self._width]
            if self.opening is None:
                parts += (piece,)
            elif not isinstance(target := self._open(piece), list):
                return "it fails the 'where' of --start"
            else:
                try:
                    parts += read_target(self.game, target[0], integers=True)
                except ValueError as error:
                    raise InputError(f"in --start: {error}") from None
        for part in parts:
            if (fault := self.game.fault(part)) is not None:
                return fault if self.opening is None else f"it opens at {part_text(part)}, where {fault}"
        return tuple(parts)

    def parts(self, coordinates: Part) -> Parts | None:
        position = self.read(coordinates)
        return None if isinstance(position, str) else position

    def given(self, values: Sequence[int]) -> Family:
        """The same family, with `values` for the parameters that have none."""
        game = self.game.with_params(dict(zip(self.game.unset, values, strict=True))) if values else self.game
        return Family(game, start=self.start, arity=self.arity, heaps=self.heaps)

    def read_formula(self, text: str) -> Expr:
        """A formula over this family's names. Parameters that have values are replaced by them."""
        game = self.game
        rest = game.rest if self.plain else None
        formula = parse_formula(text, (*self.names, *([rest] if rest else [])), game.parameters)
        values = {name: literal(value) for name, value in integer_params(game).items() if name not in self.names}
        if rest is not None:
            values[rest] = Op("()", tuple(map(Name, self.names[len(game.names) :])))
        return substitute(formula, values, _indexed)


def _indexed(name: str, *args: Expr) -> Expr:
    """A constant index into a tuple of names is looked up, so that `h[0]` is one name again."""
    match name, args:
        case "index", (Op("()", items), Num(at)) if 0 <= at < len(items) and all(isinstance(x, Name) for x in items):
            return items[at]
    return Op(name, args)


def parse_start(text: str) -> Rule:
    rule = parse_rule(text, opening=True)
    if rule.rest is not None or rule.goals or len(rule.clauses) != 1 or rule.clauses[0].steps:
        raise InputError('--start maps names to one position, with no loop or goal: "n -> (n, n-1)"')
    return rule
