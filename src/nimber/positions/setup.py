"""A game as it was set up: its rule, what it was made from, and how its positions are written."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nimber.formats.text import counted, first_few, plain
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset, header_text, part_text, value_text
from nimber.model.phrases import joined, phrase
from nimber.model.shape import Shape, kind_word
from nimber.rules.evaluator import TreeGame, tree_of

if TYPE_CHECKING:
    from nimber.rules.family import Family
    from nimber.rules.list_family import ListFamily
    from nimber.rules.tree import Rule


class Setup:
    """`start` is the user's family of openings. `opening` is that, or else the catalogue's."""

    def __init__(
        self, rules: Ruleset, spec: Any, start: str | None = None, arity: int | None = None, opening: str | None = None
    ) -> None:
        self.rules, self.spec = rules, spec
        self.start, self.arity, self.opening = start, arity, start or opening
        self.twins: dict[Hashable, Setup] = {}
        """For a Python function: the same game, called in the other ways that positions have asked for."""
        self.placed: tuple[str, ...] = ()
        """The parameters of a Python function that were set by numbers after a position's own."""
        self.lists: ListFamily | None = None
        """The positions as a user writes them, if they are lists or words of any length."""
        if start is not None:
            from nimber.rules.opening import refuse_other_shape

            refuse_other_shape(start, rules)
        if rules.on is not None:
            if arity is not None:
                kind = kind_word(rules.on)
                raise InputError(
                    phrase("--arity does not apply: the {kind} says how many cells a position has", kind=kind)
                )
            return
        if arity is None and (start is not None or rules.rest is not None):
            from nimber.rules.list_family import ListFamily, has_any_length

            self.lists = ListFamily(rules, start=start) if has_any_length(rules, start) else None
        if self.lists is None and (start is not None or arity is not None):
            self.family()

    def family(self, heaps: int | None = None) -> Family:
        from nimber.rules.family import Family

        self.rules.refuse_shape(phrase("table, chart, count, period or law"))
        if self.start is None:
            self.rules.require_numbers()
        return Family(self.rules, start=self.start, arity=self.arity, heaps=heaps)

    @cached_property
    def openings(self) -> Family:
        from nimber.rules.family import Family

        return Family(self.rules, start=self.opening, arity=None if self.header.rest is None else self.arity)

    @cached_property
    def header(self) -> Ruleset | Rule:
        """Whose `names`, `rest` and `letters` a user writes a position in: those of `--start`, or else the game's."""
        from nimber.rules.opening import parse_start

        return self.rules if self.start is None else parse_start(self.start)

    @property
    def rule(self) -> str | None:
        """The game in the rule language, or None for an opaque Python function."""
        from nimber.rules.printer import rule_text

        tree = tree_of(self.rules)
        return None if tree is None else rule_text(tree.written)

    @property
    def named(self) -> bool:
        """Whether the game has a name other than its rule."""
        return "->" not in self.rules.name

    def parts(self, values: Part) -> Parts:
        """The parts that `values` stand for: one part, an opening, or a heap or a word each."""
        rules, header, count = self.rules, self.header, len(values)
        if rules.shape is not None:
            return self._on_shape(rules.shape, values)
        if self.start is not None and header.letters is not None:
            assert self.lists is not None
            openings = self._worded(header, values, strict=True)
            return tuple(part for opening in openings for part in self._opened(self.lists, opening))
        if rules.letters is not None and (self.start is None or any(isinstance(value, str) for value in values)):
            return self._positions(self._worded(rules, values, strict=isinstance(rules, TreeGame)))
        if rules.letters is not None and not all(isinstance(value, int) for value in values):
            raise self._miscounted(header, values)
        if self.start is not None and header.rest is not None:
            if count < len(header.names) or self.arity not in (None, count):
                raise self._miscounted(header, values)
            return self._opened(self.lists or self.openings, values)
        fits = rules.letters is None and rules.takes(count) and self.arity in (None, count)
        if self.opening is not None and (self.start is not None or not fits):
            width = len(self.openings.names)
            if count == width or (width == 1 and count and not fits):
                return self._opened(self.openings, values)
        if not fits and rules.trailing and rules.one_coordinate and count:
            raise InputError(
                phrase(
                    "{game} takes {signature}, and then perhaps {trailing}, got {count} numbers: write a sum with +",
                    game=self._label,
                    signature=rules.signature,
                    trailing=joined(", ", rules.trailing),
                    count=count,
                )
            )
        if not fits and not (rules.one_coordinate and count):
            raise self._miscounted(rules if rules.letters is None else header, values)
        return self._positions((values,) if fits else tuple(zip(values)))

    def _on_shape(self, shape: Shape, values: Part) -> Parts:
        """Where only the leading numbers are given, every cell holds 1."""
        header = self.header
        if header.letters is not None:
            openings = self._worded(header, values, strict=True)
            return tuple(part for opening in openings for part in self._opened(self._shaped_openings, opening))
        if header.rest is not None and len(values) == len(header.names):
            values += (1,) * shape.size
        if header.on is not None and len(values) != len(header.names) + shape.size:
            raise self._miscounted_cells(shape, values)
        if self.start is None:
            return self._positions((values,))
        if len(values) < len(header.names) or (header.rest is None and len(values) > len(header.names)):
            raise self._miscounted(header, values)
        return self._opened(self._shaped_openings, values)

    @cached_property
    def _shaped_openings(self) -> Family | ListFamily:
        from nimber.rules.family import Family
        from nimber.rules.list_family import ListFamily

        kind = Family if self.header.rest is None else ListFamily
        return kind(self.rules, start=self.start)

    @property
    def _label(self) -> str:
        return self.rules.name if self.named else phrase("this rule")

    def _miscounted_cells(self, shape: Shape, values: Part) -> InputError:
        names = self.header.names
        numbers = counted(len(names) + shape.size, "number")
        wanted = phrase("{game} on the {shape} takes {numbers}", game=self._label, shape=shape, numbers=numbers)
        which = phrase("one for each cell")
        if names:
            which = phrase("{names} and one for each cell", names=joined(", ", names))
        got = phrase("got {count}", count=len(values)) if values else phrase("got none")
        return InputError(phrase("{wanted} ({which}), {got}", wanted=wanted, which=which, got=got))

    def _miscounted(self, header: Ruleset | Rule, values: Part) -> InputError:
        signature = header_text(header.names, header.rest, header.letters, header.on)
        shown = first_few(map(value_text, values), 20)
        got = phrase("got {count}: {values}", count=len(values), values=shown) if values else phrase("got none")
        return InputError(phrase("{wanted} ({which}), {got}", wanted=self._wanted(header), which=signature, got=got))

    def _wanted(self, header: Ruleset | Rule) -> str:
        if header.letters is not None:
            if not header.names:
                return phrase("{game} takes a word", game=self._label)
            numbers = counted(len(header.names), "number")
            return phrase("{game} takes {numbers} and a word", game=self._label, numbers=numbers)
        numbers = counted(self.arity or len(header.names), "number")
        if header.rest is not None and self.arity is None:
            return phrase("{game} takes at least {numbers}", game=self._label, numbers=numbers)
        return phrase("{game} takes {numbers}", game=self._label, numbers=numbers)

    def _worded(self, header: Ruleset | Rule, values: Part, *, strict: bool) -> Parts:
        """`values` cut after each word. Unless it is `strict`, any value may stand for one."""
        width = len(header.names) + 1
        if not values or len(values) % width:
            raise self._miscounted(header, values)
        parts = tuple(values[at : at + width] for at in range(0, len(values), width))
        if not strict:
            return parts
        for *numbers, word in parts:
            if not isinstance(word, str):
                raise InputError(
                    phrase(
                        "{name} is a word, so it is given as a str, not as {value}",
                        name=header.rest,
                        value=value_text(word),
                    )
                )
            for name, number in zip(header.names, numbers, strict=True):
                if not isinstance(number, int):
                    raise InputError(
                        phrase("{name} must be an integer, not {value}", name=name, value=value_text(number))
                    )
        return tuple((*part[:-1], plain(part[-1])) for part in parts)

    def _opened(self, family: Family | ListFamily, values: Part) -> Parts:
        if isinstance(opened := family.read(values), str):
            shown = part_text(values) if self.header.letters else value_text(values)
            raise InputError(
                phrase(
                    "{position} is not an opening of {game}: {fault}", position=shown, game=self._label, fault=opened
                )
            )
        return opened

    def _positions(self, parts: Parts) -> Parts:
        for part in parts:
            if (fault := self.rules.fault(part)) is not None:
                raise InputError(
                    phrase(
                        "{position} is not a position of {game}: {fault}",
                        position=first_few(map(value_text, part), 40),
                        game=self._label,
                        fault=fault,
                    )
                )
        return parts

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for games that have the same moves, however their positions are written."""
        rules = self.rules
        return self.spec, rules.params, rules.misere, rules.signed, rules.shape, rules.state

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Setup):
            return NotImplemented
        return (self.key, self.start, self.arity) == (other.key, other.start, other.arity)

    def __str__(self) -> str:
        settings = [f"{name}={value_text(value)}" for name, value in self.rules.params.items()]
        if self.rules.shape is not None:
            settings.insert(0, str(self.rules.shape))
        if self.rules.misere:
            settings.append(phrase("misère"))
        name = " ".join(self.rules.name.split())
        return phrase("{game} ({settings})", game=name, settings=joined(", ", settings)) if settings else name
