"""A game as it was set up: its rule, what it was made from, and how its positions are written."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from nimber.formats.text import counted, first_few
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset, value_text
from nimber.rules.evaluator import tree_of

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
        self.lists: ListFamily | None = None
        """The positions as a user writes them, if they are lists or words of any length."""
        if arity is None and (start is not None or rules.rest is not None):
            from nimber.rules.list_family import ListFamily, has_any_length

            self.lists = ListFamily(rules, start=start) if has_any_length(rules, start) else None
        if self.lists is None and (start is not None or arity is not None):
            self.family()

    def family(self, heaps: int | None = None) -> Family:
        from nimber.rules.family import Family

        return Family(self.rules, start=self.start, arity=self.arity, heaps=heaps)

    @cached_property
    def openings(self) -> Family:
        from nimber.rules.family import Family

        return Family(self.rules, start=self.opening)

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
        """The parts that `values` stand for: one part, an opening, or a heap each."""
        rules, count = self.rules, len(values)
        label = rules.name if self.named else "this rule"
        if self.lists is not None and self.start is not None:
            if not self.lists.takes(count):
                raise InputError(f"an opening of {label} is ({self.lists.signature}), and this has {count} coordinates")
            if isinstance(opened := self.lists.read(values), str):
                raise InputError(f"{value_text(values)} is not an opening of {label}: {opened}")
            return opened
        fits = rules.takes(count) and self.arity in (None, count)
        if self.opening is not None and (self.start is not None or not fits):
            width = len(self.openings.names)
            if count == width or (width == 1 and count and not fits):
                if isinstance(opened := self.openings.read(values), str):
                    raise InputError(f"{value_text(values)} is not an opening of {label}: {opened}")
                return opened
        if not fits and not (rules.one_coordinate and count):
            least = "at least " if rules.rest is not None and self.arity is None else ""
            wanted = counted(self.arity or len(rules.names), "number")
            given = f"{count}: {first_few(map(value_text, values), 20)}" if count else "none"
            raise InputError(f"{label} takes {least}{wanted} ({rules.signature}), got {given}")
        parts = (values,) if fits else tuple(zip(values))
        for part in parts:
            if (fault := rules.fault(part)) is not None:
                raise InputError(f"{first_few(map(value_text, part), 40)} is not a position of {label}: {fault}")
        return parts

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for games that have the same moves, however their positions are written."""
        return self.spec, self.rules.params, self.rules.misere, self.rules.signed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Setup):
            return NotImplemented
        return (self.key, self.start, self.arity) == (other.key, other.start, other.arity)

    def __str__(self) -> str:
        settings = [f"{name}={value_text(value)}" for name, value in self.rules.params.items()]
        if self.rules.misere:
            settings.append("misère")
        name = " ".join(self.rules.name.split())
        return f"{name} ({', '.join(settings)})" if settings else name
