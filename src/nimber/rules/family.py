"""A family of positions with a fixed number of coordinates: what tables, charts and laws range over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from string import ascii_letters

from nimber.model import limits
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Parts, Ruleset, header_text
from nimber.model.phrases import phrase
from nimber.rules.binding import integer_params
from nimber.rules.opening import opened, opener, parse_start, refuse_shared_names
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Expr, Name, Num, Op, Rule, fresh_name, literal, map_rule, parameters, substitute


class Family:
    """The game's own positions, or the openings that `start` names, or sums of `heaps` parts.

    `arity` counts the coordinates of a `*h`: that of `start` if it has one, or else the game's. In `opening` that
    list is written out.
    """

    def __init__(
        self, game: Ruleset, *, start: str | None = None, arity: int | None = None, heaps: int | None = None
    ) -> None:
        self.game, self.start, self.arity, self.heaps = game, start, arity, heaps
        self.opening: Rule | None = None if start is None else parse_start(start)
        for flag, count in (("arity", arity), ("heaps", heaps)):
            if count is not None and not (isinstance(count, int) and count >= 1):
                raise InputError(phrase("--{flag} is a whole number from 1, not {count!r}", flag=flag, count=count))
            if count is not None and count > limits.COORDINATES:
                reason = phrase("--{flag} passes the limit of {limit} coordinates", flag=flag, limit=limits.COORDINATES)
                raise LimitError(reason)
        header = game if self.opening is None else self.opening
        if header.letters is not None:
            raise InputError(_needs_numbers(header, arity))
        if arity is not None and self.opening is not None and self.opening.rest is not None:
            if arity < len(header.names):
                signature = header_text(header.names, header.rest, None)
                reason = phrase("--arity {arity} does not fit an opening of ({header})", arity=arity, header=signature)
                raise InputError(reason)
        elif arity is not None and not game.takes(arity):
            reason = phrase("--arity {arity} does not fit a position of ({header})", arity=arity, header=game.signature)
            raise InputError(reason)
        self.names = header.names
        self.lists: dict[str, Expr] = {}
        """The name of a `*h`, and the tuple of the coordinates that it stands for."""
        if header.rest is not None:
            if arity is None:
                raise InputError(
                    phrase("*{name} has any number of coordinates: fix their count with --arity K", name=header.rest)
                )
            items = tuple(f"{header.rest}[{i}]" for i in range(arity - len(header.names)))
            self.names += items
            self.lists = {header.rest: Op("()", tuple(map(Name, items)))}
            if self.opening is not None:
                refuse_shared_names((header.rest,), game)
                fixed = self.opening._replace(names=self.names, rest=None)
                self.opening = map_rule(fixed, lambda expr: substitute(expr, self.lists, _indexed))
        self._width = len(self.names)
        if heaps is not None:
            if self._width != 1:
                reason = phrase("--heaps needs a game of one coordinate, not ({header})", header=", ".join(self.names))
                raise InputError(reason)
            taken = (*game.parameters, *(parameters(self.opening) if self.opening else ()))
            unused = [letter for letter in ascii_letters if letter not in taken]
            unused += [fresh_name(letter + "_", taken) for letter in ascii_letters]
            self.names = tuple(unused[:heaps])
        refuse_shared_names(self.names, game)

    @property
    def plain(self) -> bool:
        """Whether the coordinates are those of one part."""
        return self.opening is None and self.heaps is None

    @cached_property
    def _open(self) -> Callable[[Part], object]:
        assert self.opening is not None
        return opener(self.opening, self.game)

    def read(self, coordinates: Part) -> Parts | str:
        """The position that `coordinates` name, or else the reason why they name none."""
        parts: list[Part] = []
        for at in range(0, len(coordinates), self._width):
            piece = coordinates[at : at + self._width]
            position: Parts | str
            if self.opening is None:
                position = self.game.fault(piece) or (piece,)
            else:
                position = opened(self.game, self._open(piece))
            if isinstance(position, str):
                return position
            parts += position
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
        lists = self.lists if self.heaps is None else {}
        formula = parse_formula(text, (*self.names, *lists), game.parameters)
        values = {name: literal(value) for name, value in integer_params(game).items() if name not in self.names}
        return substitute(formula, values | lists, _indexed)


def _needs_numbers(header: Ruleset | Rule, arity: int | None) -> str:
    assert header.letters is not None
    length, letter = fresh_name("n", header.names), header.letters[0]
    if isinstance(header, Rule):
        advice = phrase("let --start name numbers")
    else:
        target = ", ".join((*header.names, f'"{letter}"*{length}'))
        start = f"{', '.join((*header.names, length))} -> {f'({target})' if header.names else target}"
        advice = phrase("name some words by numbers, as in --start '{start}'", start=start)
    if arity is not None:
        return phrase(
            "--arity counts the numbers of a list, and {name} is a word: leave it out, or {advice}",
            name=header.rest,
            advice=advice,
        )
    return phrase("{name} is a word, and this needs numbers: {advice}", name=header.rest, advice=advice)


def _indexed(name: str, *args: Expr) -> Expr:
    """A constant index into a tuple of names is looked up, so that `h[0]` is one name again."""
    match name, args:
        case "index", (Op("()", items), Num(at)) if 0 <= at < len(items) and all(isinstance(x, Name) for x in items):
            return items[at]
    return Op(name, args)
