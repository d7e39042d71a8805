"""The genus of any position of a rule, by search."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.engines.genus.descent import descend
from nimber.engines.genus.forms import Forms
from nimber.engines.genus.sums import Sums
from nimber.engines.genus.tame_parts import TameParts
from nimber.engines.whole import WholePositions
from nimber.model.budget import current
from nimber.model.game import Part, Parts, Ruleset, counted
from nimber.model.genus import Genus


class GenusSearch:
    """The game's goals and convention are not looked at. Both questions raise `NoGrundyValue` at a cycle.

    What is found is kept, so a search that was stopped loses only its stack.
    """

    def __init__(self, game: Ruleset) -> None:
        self.graph = WholePositions(game)
        self._tame = TameParts(self.graph)
        self._forms = Forms()
        self._sums = Sums(self._forms)
        self._known: dict[Part, int] = {}

    def of_part(self, part: Part) -> Genus:
        return self.if_all_tame(part) or self._forms.genus(self._form(part))

    def if_all_tame(self, part: Part) -> Genus | None:
        """None if play can reach a wild part."""
        return self._tame.genus(part)

    def of_sum(self, parts: Parts) -> Genus:
        """By canonical forms, even where all is tame."""
        return self._forms.genus(self._sums.form(map(self._form, counted(parts))))

    def _form(self, part: Part) -> int:
        if part not in self._known:
            descend(part, self._from_options)
        return self._known[part]

    def _from_options(self, part: Part) -> Iterator[Part]:
        """Yields each part whose form it needs, then stores the form of `part`."""
        known, options, tick = self._known, set(), current().tick
        for result in self.graph.results(part):
            for piece in result:
                if piece not in known:
                    yield piece
            tick(len(result))
            options.add(known[result[0]] if len(result) == 1 else self._sums.form(map(known.__getitem__, result)))
        known[part] = self._forms.with_options(options)
