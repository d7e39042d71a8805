"""The same game with its large constants left symbolic, so that a law for takes up to 1000 shows at takes up to 5."""

from __future__ import annotations

from itertools import count

from nimber.discovery.lists.guess import Guess
from nimber.discovery.symbolic import region_of, restricted
from nimber.discovery.synthesis.phrasing import plainly
from nimber.proof.list_statement import ListStatement
from nimber.rules.binding import bind, integer_params
from nimber.rules.constants import with_constants
from nimber.rules.evaluator import TreeGame
from nimber.rules.list_family import ListFamily
from nimber.rules.printer import rule_text
from nimber.rules.tree import Expr, Name, Num, map_rule, substitute

MOST_PARAMETERS = 3


class ListTwin:
    """`statement` is the original's, with a new parameter for each of `numbers`, and these in the same order."""

    def __init__(self, original: ListStatement, tree: TreeGame, numbers: list[int]) -> None:
        opening = original.family.opening
        start = None if opening is None else rule_text(bind(opening, integer_params(tree)))
        taken = rule_text(tree.written) + (start or "")
        self._values = dict(
            zip((name for name in map("p{}".format, count()) if name not in taken), numbers, strict=False)
        )
        names: dict[int, Expr] = {value: Name(name) for name, value in self._values.items()}
        rule = map_rule(tree.rule._replace(where=None), lambda expr: with_constants(expr, names.get))
        game = TreeGame(rule._replace(where=tree.rule.where), tree.name, {}, misere=tree.misere, signed=tree.signed)
        game = restricted(game, region_of(self._values, [*self._values]))
        self.statement = ListStatement(ListFamily(game, start=start), grundy=original.grundy)

    def _filled(self, formula: Expr) -> Expr:
        numbers: dict[str, Expr] = {name: Num(value) for name, value in self._values.items()}
        return plainly(substitute(formula, numbers))

    def guess(self, general: Guess) -> Guess:
        """A guess for the twin, at the original's numbers."""
        reading = tuple(
            message._replace(values={key: self._filled_text(value) for key, value in message.values.items()})
            for message in general.reading
        )
        part_value = None if general.part_value is None else self._filled(general.part_value)
        return general._replace(formula=self._filled(general.formula), reading=reading, part_value=part_value)

    def _filled_text(self, value: object) -> object:
        for name, number in self._values.items() if isinstance(value, str) else ():
            value = str(value).replace(name, str(number))
        return value
